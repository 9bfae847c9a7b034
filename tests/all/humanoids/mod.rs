//! Humanoids: finding their bones, and everything that can be asked of them.

mod acting;
mod bvh;
mod cartoon;
mod extremes;
mod other_rigs;
mod ragdolls;
mod skeletons;
mod smoothness;
mod walking;
mod weight;

use glam::{Mat4, Quat, Vec3};
use pegbar::{Film, Model, ModelPose, NodePose, PoseValue, Role};
use serde_json::json;

use crate::support::Project;
use crate::support::glb::Glb;

const FLOOR: &str = "{id: floor, kind: box, size: [40, 1, 40], position: [0, -0.5, 0]}";

fn scene(seconds: f64, entities: &str, actions: &str) -> String {
    format!(
        "pegbar: 1\nsize: [160, 120]\nshots:\n- duration: {seconds}\n  entities: [{entities}]\n  actions: [{actions}]\n"
    )
}

/// As [`track`], in format 2 with no life, on a floor.
#[track_caller]
fn track_2(seconds: f64, keys: &str, actions: &str) -> Track {
    let scene = scene(seconds, &format!("{{id: m, kind: model, {keys}}}, {FLOOR}"), actions);
    Track::of(&Project::new().film(&scene.replace("pegbar: 1", "pegbar: 2\nlife: false")))
}

/// The farthest that a point moves from one frame to the next.
fn longest_step(path: &[Vec3]) -> f32 {
    path.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max)
}

/// The model `m`, frame by frame.
struct Track(Vec<NodePose>);

/// `m` is a model with `keys`, among `others`.
#[track_caller]
fn track(seconds: f64, keys: &str, others: &str, actions: &str) -> Track {
    Track::of(&Project::new().film(&scene(seconds, &format!("{{id: m, kind: model, {keys}}}, {others}"), actions)))
}

#[track_caller]
fn refusal(entities: &str, actions: &str) -> String {
    crate::support::open(Project::new().write("scene.yaml", scene(2.0, entities, actions)))
        .err()
        .expect("it is refused")
        .to_string()
}

impl Track {
    fn of(film: &Film) -> Self {
        let poses = film.poses(&Default::default(), None).unwrap();
        Self(poses.map(|(_, nodes)| nodes.into_iter().find(|node| node.path == "m").unwrap()).collect())
    }

    fn last(&self) -> usize {
        self.0.len() - 1
    }

    fn role(&self, frame: usize, role: &str) -> Vec3 {
        let Some(PoseValue::Points(roles)) = self.0[frame].get("roles") else { panic!("it has no roles") };
        roles.iter().find(|(name, _)| name == role).unwrap().1.map(|part| part as f32).into()
    }

    fn path(&self, role: &str) -> Vec<Vec3> {
        (0..self.0.len()).map(|frame| self.role(frame, role)).collect()
    }

    fn gaze(&self, frame: usize) -> Vec3 {
        let Some(PoseValue::Vector(gaze)) = self.0[frame].get("gaze") else { panic!("it has no gaze") };
        gaze.map(|part| part as f32).into()
    }

    fn number(&self, frame: usize, property: &str) -> f32 {
        let Some(&PoseValue::Number(number)) = self.0[frame].get(property) else { panic!("it has no {property}") };
        number as f32
    }

    fn position(&self, frame: usize) -> Vec3 {
        ["x", "y", "z"].map(|axis| self.number(frame, axis)).into()
    }

    fn clip(&self, frame: usize) -> &str {
        let Some(PoseValue::Key(clip)) = self.0[frame].get("clip") else { panic!("it has no clip") };
        clip
    }

    fn bounds(&self, frame: usize) -> [Vec3; 2] {
        let Some(PoseValue::Bounds(corners)) = self.0[frame].get("bounds") else { panic!("it has no bounds") };
        corners.map(|corner| corner.map(|part| part as f32).into())
    }

    /// The farthest that an ankle moves while it stays within 8 mm of its usual height on the floor.
    fn worst_slide(&self) -> f32 {
        let slide = |ankles: Vec<Vec3>| {
            let mut heights: Vec<f32> = ankles.iter().map(|ankle| ankle.y).collect();
            heights.sort_by(f32::total_cmp);
            let is_down = |ankle: &Vec3| ankle.y < heights[heights.len() / 10] + 0.008;
            let stances = ankles.split(|ankle| !is_down(ankle));
            stances
                .flat_map(|stance| stance.iter().map(|ankle| (ankle - stance[0]).with_y(0.0).length()))
                .fold(0.0, f32::max)
        };
        slide(self.path("foot_l")).max(slide(self.path("foot_r")))
    }
}

/// No number in any pose of `film` is NaN or infinite. `scene` is shown if one is.
#[track_caller]
pub fn assert_finite(film: &Film, scene: &str) {
    for (frame, nodes) in film.poses(&Default::default(), None).unwrap() {
        for (node, (name, value)) in nodes.iter().flat_map(|node| node.values.iter().map(move |value| (node, value))) {
            let numbers = match value {
                PoseValue::Number(number) => vec![*number],
                PoseValue::Vector(vector) => vector.to_vec(),
                PoseValue::Bounds(corners) => corners.concat(),
                PoseValue::Points(points) => points.iter().flat_map(|(_, point)| *point).collect(),
                _ => Vec::new(),
            };
            assert!(
                numbers.iter().all(|number| number.is_finite()),
                "{} {name} at frame {frame} of {scene}",
                node.path
            );
        }
    }
}

fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    a.angle_between(b).to_degrees()
}

fn at(pose: &ModelPose, role: Role) -> Vec3 {
    pose.role(role).unwrap().into()
}

/// The largest angle between the same limb bone of two poses.
fn worst_limb_angle(a: &ModelPose, b: &ModelPose) -> f32 {
    let bones = Role::ALL[5..].chunks(3).flat_map(|limb| limb.windows(2));
    bones
        .map(|ends| degrees_between(at(a, ends[1]) - at(a, ends[0]), at(b, ends[1]) - at(b, ends[0])))
        .fold(0.0, f32::max)
}

/// Where a role's joint is in a T-pose.
fn t_pose(role: &str) -> Vec3 {
    let side = if role.ends_with("_r") { -1.0 } else { 1.0 };
    let [x, y] = match role.trim_end_matches("_l").trim_end_matches("_r") {
        "hips" => [0.0, 0.95],
        "spine" => [0.0, 1.05],
        "chest" => [0.0, 1.3],
        "neck" => [0.0, 1.5],
        "head" => [0.0, 1.6],
        "upper_arm" => [0.2, 1.45],
        "forearm" => [0.5, 1.45],
        "hand" => [0.75, 1.45],
        "thigh" => [0.1, 0.9],
        "shin" => [0.1, 0.5],
        _ => [0.1, 0.08],
    };
    Vec3::new(side * x, y, 0.0)
}

fn roll(bone: usize) -> Quat {
    Quat::from_scaled_axis(Vec3::new(0.7, -0.4, 0.2) * bone as f32)
}

/// A file of bones alone: each a name, a parent, and a place in the world. Every bone has a different
/// roll, and all hang from a root of this `scale`.
fn skeleton(bones: &[(String, Option<usize>, Vec3)], scale: f32) -> Glb {
    let mut glb = Glb::new();
    let children = |parent| (0..bones.len()).filter(|&child| bones[child].1 == parent).collect::<Vec<_>>();
    for (index, (name, parent, place)) in bones.iter().enumerate() {
        let (undo, origin) =
            parent.map_or((Quat::IDENTITY, Vec3::ZERO), |parent| (roll(parent).inverse(), bones[parent].2));
        let (translation, rotation) = ((undo * (place - origin) / scale).to_array(), (undo * roll(index)).to_array());
        glb.push(
            "nodes",
            json!({"name": name, "translation": translation, "rotation": rotation, "children": children(Some(index))}),
        );
    }
    glb.push("nodes", json!({"scale": [scale, scale, scale], "children": children(None)}));
    glb.push("skins", json!({"joints": (0..bones.len()).collect::<Vec<_>>()}));
    glb.keys("Still", bones.len(), "translation", &[(0.0, [0.0; 3])]);
    glb
}

/// The seventeen roles in a T-pose, in the order of [`Role::ALL`].
fn plain_bones(name: impl Fn(&str) -> String) -> Vec<(String, Option<usize>, Vec3)> {
    let parent = |index: usize| match index {
        0 => None,
        5 | 11 => Some(2),
        8 | 14 => Some(0),
        _ => Some(index - 1),
    };
    Role::ALL.iter().enumerate().map(|(index, role)| (name(role.name()), parent(index), t_pose(role.name()))).collect()
}

/// A humanoid that is quick to load and to draw: a tetrahedron is skinned to each bone.
pub fn fleshed_figure() -> Glb {
    let bones = plain_bones(str::to_owned);
    let mut glb = skeleton(&bones, 1.0);
    let corners = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]].map(Vec3::from);
    let positions: Vec<_> =
        bones.iter().flat_map(|bone| corners.map(|corner| (bone.2 + 0.08 * corner).to_array())).collect();
    let numbers = || 0..bones.len() as u16;
    let joints: Vec<_> = numbers().flat_map(|bone| [[bone, 0, 0, 0]; 4]).collect();
    let indices: Vec<_> =
        numbers().flat_map(|bone| [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2].map(|corner| [4 * bone + corner])).collect();
    let binds =
        bones.iter().enumerate().map(|(index, bone)| Mat4::from_rotation_translation(roll(index), bone.2).inverse());
    glb.json["skins"][0]["inverseBindMatrices"] =
        glb.floats(&binds.map(|bind| bind.to_cols_array()).collect::<Vec<_>>()).into();
    let weights = glb.floats(&vec![[1.0, 0.0, 0.0, 0.0]; positions.len()]);
    let attributes = json!({"POSITION": glb.floats(&positions), "JOINTS_0": glb.shorts(&joints), "WEIGHTS_0": weights});
    let mesh = json!({"primitives": [{"attributes": attributes, "indices": glb.shorts(&indices)}]});
    glb.push("meshes", mesh);
    glb.push("nodes", json!({"mesh": 0, "skin": 0}));
    glb
}

fn open(glb: &Glb) -> Model {
    Model::open(Project::new().write("model.glb", glb.bytes())).unwrap()
}
