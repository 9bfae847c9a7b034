//! Models and their animator for programs that have no scene.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::{Asset, Bounds, Placement, Posture, Take, Vertex, blend, deform};
use crate::diagnostic::{Diagnostic, Place, Report, Severity};
use crate::error::Error;

/// A glTF, GLB, VRM or FBX file, in metres with Y up. Clones share their data.
#[derive(Clone)]
pub struct Model {
    asset: Arc<Asset>,
    warnings: Arc<[Diagnostic]>,
}

/// One of a model's animations.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipInfo {
    /// Without the exporter's decoration: `Rig|Walk` is `Walk`.
    pub name: String,
    /// As the file has it; `#N` for unnamed animation N.
    pub source_name: String,
    /// Seconds.
    pub duration: f64,
    /// It ends in its starting pose somewhere else, so it plays in place by default.
    pub is_travelling_cycle: bool,
}

/// A set of triangles with one material.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshInfo {
    /// The name of its node, by which a scene can hide it.
    pub name: String,
    /// How many vertices it has.
    pub vertices: usize,
    /// How many triangles it has.
    pub triangles: usize,
}

/// A model in one pose, in its own space.
#[derive(Clone)]
pub struct ModelPose {
    asset: Arc<Asset>,
    placement: Placement,
}

impl Model {
    /// Reads a model and its textures.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let report = Report::default();
        let asset = super::load(path.as_ref(), &Place::start_of(path.as_ref()), &report);
        let diagnostics = report.into_sorted();
        match asset.filter(|_| diagnostics.iter().all(|found| found.severity == Severity::Warning)) {
            Some(asset) => Ok(Self { asset: Arc::new(asset), warnings: diagnostics.into() }),
            None => Err(Error::from_diagnostics(diagnostics)),
        }
    }

    /// What in the file is not drawn, such as a texture that could not be found.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// In the file's order.
    pub fn clips(&self) -> Vec<ClipInfo> {
        let clips = self.asset.clips.iter().map(|clip| ClipInfo {
            name: clip.name.clone(),
            source_name: clip.source_name.clone(),
            duration: clip.duration,
            is_travelling_cycle: clip.travel.is_cycle,
        });
        clips.collect()
    }

    /// In the file's order.
    pub fn meshes(&self) -> Vec<MeshInfo> {
        let name = |node: usize| self.asset.nodes[node].name.clone();
        let meshes = self.asset.meshes.iter();
        meshes
            .map(|mesh| MeshInfo {
                name: name(mesh.node),
                vertices: mesh.positions.len(),
                triangles: mesh.triangles.len(),
            })
            .collect()
    }

    /// The names of its morph weights.
    pub fn morphs(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for morph in &self.asset.morphs {
            if !names.contains(&morph.name.as_str()) {
                names.push(&morph.name);
            }
        }
        names
    }

    /// Each joint's name, and the index in this list of the nearest joint above it. Parents come first.
    pub fn skeleton(&self) -> Vec<(&str, Option<usize>)> {
        let Asset { nodes, joints, .. } = &*self.asset;
        let parent = |joint: usize| {
            std::iter::successors(nodes[joint].parent, |&node| nodes[node].parent)
                .find_map(|node| joints.binary_search(&node).ok())
        };
        joints.iter().map(|&joint| (nodes[joint].name.as_str(), parent(joint))).collect()
    }

    /// With no clip playing.
    pub fn rest_pose(&self) -> ModelPose {
        self.posed(&Posture::rest(&self.asset))
    }

    /// `time` seconds into a clip, exactly as it was authored: not looped, and not held in place.
    pub fn pose_at(&self, clip: &str, time: f64) -> Result<ModelPose, Error> {
        let mut posture = Posture::rest(&self.asset);
        self.asset.clips[self.find_clip(clip)?].sample(time as f32, &mut posture);
        Ok(self.posed(&posture))
    }

    fn find_clip(&self, name: &str) -> Result<usize, Error> {
        self.asset.find_clip(name).map_err(|help| Error::usage(format!("the model has no clip `{name}`; {help}")))
    }

    fn posed(&self, posture: &Posture) -> ModelPose {
        ModelPose { asset: self.asset.clone(), placement: self.asset.place(posture, Affine3A::IDENTITY) }
    }
}

/// One mesh of a [`ModelPose`], morphed and skinned.
#[derive(Clone)]
pub struct PosedMesh {
    vertices: Vec<Vertex>,
    has_normals: bool,
}

impl PosedMesh {
    /// Each vertex's position.
    pub fn positions(&self) -> impl Iterator<Item = [f32; 3]> {
        self.vertices.iter().map(|vertex| vertex.position().into())
    }

    /// Each vertex's unit normal, or none if the file gives none.
    pub fn normals(&self) -> impl Iterator<Item = [f32; 3]> {
        self.vertices.iter().filter(|_| self.has_normals).map(|vertex| vertex.normal().normalize_or_zero().into())
    }
}

impl ModelPose {
    /// Deforms each mesh, in the order of [`Model::meshes`].
    pub fn meshes(&self) -> Vec<PosedMesh> {
        let meshes = self.asset.meshes.iter();
        meshes
            .map(|mesh| PosedMesh {
                vertices: deform(&self.asset, mesh, &self.placement),
                has_normals: !mesh.normals.is_empty(),
            })
            .collect()
    }

    /// Each joint's name and position, in the order of [`Model::skeleton`].
    pub fn joints(&self) -> Vec<(String, [f32; 3])> {
        self.placement.joints(&self.asset).into_iter().map(|(name, position)| (name, position.into())).collect()
    }

    /// Every vertex, morphed and skinned.
    pub fn vertices(&self) -> Vec<[f32; 3]> {
        self.placement.vertices(&self.asset, &[]).into_iter().map(Vec3::into).collect()
    }

    /// The least and greatest corners of the box around its vertices, if it has any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        let bounds = Bounds::around(self.placement.vertices(&self.asset, &[]));
        (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()])
    }
}

/// Plays a model's clips, cross-fading from one to the next, as a scene does.
///
/// ```
/// let model = pegbar::Model::open("scenes/art/crab.glb")?;
/// let mut animator = pegbar::Animator::new(&model);
/// animator.play("Scuttle")?;
/// animator.speed = 2.0;
/// animator.advance(0.125);
/// assert_eq!((animator.clip(), animator.time()), (Some("Scuttle"), 0.25));
/// let joints = animator.pose().joints();
/// # Ok::<(), pegbar::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Animator {
    /// Multiplies time; 0 pauses. Changing it never makes the pose jump. The default is 1.
    pub speed: f64,
    /// Whether the clip's time passes. The default is `true`.
    pub playing: bool,
    /// Whether the next clip to be played repeats, or holds its last frame. The default is `true`.
    pub looping: bool,
    /// Whether the next clip's travel is removed. By default only a travelling cycle's is.
    pub in_place: Option<bool>,
    /// Seconds over which the next clip fades in; 0 is instant. The default is 0.25.
    pub fade: f64,
    model: Model,
    /// Oldest first and never empty, each with the length of its fade.
    takes: Vec<(Take, f64)>,
}

impl Animator {
    /// Starts on the model's idle clip, or else its first that moves, or else at rest.
    pub fn new(model: &Model) -> Self {
        let first = Take {
            clip: model.asset.default_clip(),
            elapsed: 0.0,
            looping: true,
            in_place: None,
            origin: Vec3::ZERO,
            fade: 1.0,
        };
        Self {
            speed: 1.0,
            playing: true,
            looping: true,
            in_place: None,
            fade: Take::DEFAULT_FADE,
            model: model.clone(),
            takes: vec![(first, 0.0)],
        }
    }

    /// Starts a clip from its beginning, fading it in over whatever is showing.
    pub fn play(&mut self, clip: &str) -> Result<(), Error> {
        let (clip, origin) = (Some(self.model.find_clip(clip)?), self.current().reached(&self.model.asset));
        let fade = if self.fade > 0.0 { 0.0 } else { 1.0 };
        self.takes.push((
            Take { clip, elapsed: 0.0, looping: self.looping, in_place: self.in_place, origin, fade },
            self.fade,
        ));
        Ok(())
    }

    /// Lets `seconds` pass. Fades run on even while the clip is paused.
    pub fn advance(&mut self, seconds: f64) {
        for (take, fade) in &mut self.takes {
            take.elapsed += if self.playing { seconds * self.speed } else { 0.0 };
            take.fade = if *fade > 0.0 { (take.fade + (seconds / *fade) as f32).clamp(0.0, 1.0) } else { 1.0 };
        }
        self.takes.drain(..self.takes.iter().rposition(|(take, _)| take.fade >= 1.0).unwrap_or(0));
    }

    /// The model's clips.
    pub fn clips(&self) -> Vec<ClipInfo> {
        self.model.clips()
    }

    /// The name of the clip that was played last.
    pub fn clip(&self) -> Option<&str> {
        self.current().clip.map(|clip| self.model.asset.clips[clip].name.as_str())
    }

    /// Seconds into that clip's current pass.
    pub fn time(&self) -> f64 {
        self.current().progress(&self.model.asset).1
    }

    /// The pose that is showing.
    pub fn pose(&self) -> ModelPose {
        let takes: Vec<Take> = self.takes.iter().map(|&(take, _)| take).collect();
        self.model.posed(&blend(&self.model.asset, &takes))
    }

    fn current(&self) -> &Take {
        &self.takes[self.takes.len() - 1].0
    }
}
