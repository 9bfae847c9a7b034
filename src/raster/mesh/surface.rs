//! Meshes deformed into the world, ready to be seen by the camera and the lights.

use glam::Vec3;
use rayon::prelude::*;

use super::scene::{Figure, MeshScene, View};
use crate::model3d::{Alpha, Bounds, Material, Mesh, Vertex, deform};

pub struct Surface<'a> {
    pub mesh: &'a Mesh,
    pub vertices: Vec<Vertex>,
    pub bounds: Bounds,
    pub look: Look<'a>,
    /// Its transform mirrors it, so its triangles wind the other way.
    pub mirrored: bool,
    pub visible_faces: Faces,
    pub casts_shadow: bool,
    /// It shows nothing but the shadows that fall on it.
    pub catches_shadow: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Faces {
    Front,
    Back,
    Both,
}

/// Everything about a surface that its shading needs. Pixels that agree in this are shaded together.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub material: &'a Material,
    pub toon_bands: Option<f32>,
    pub has_colors: bool,
}

impl Look<'_> {
    /// Nothing that depends on the eye shows on it.
    pub fn is_matt(&self) -> bool {
        let material = self.material;
        self.toon_bands.is_some()
            || (material.roughness >= 1.0 && material.metallic <= 0.0 && material.metal_map.is_none())
    }
}

impl PartialEq for Look<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.material, other.material)
            && (self.toon_bands, self.has_colors) == (other.toon_bands, other.has_colors)
    }
}

/// What outlines and shadow floors are made of, which no model owns.
pub struct Extras {
    inks: Vec<Option<Material>>,
    floor: Mesh,
    floor_material: Material,
}

impl Extras {
    pub fn new(scene: &MeshScene) -> Self {
        let floor = Mesh { triangles: vec![[0, 2, 1], [1, 2, 3]], ..Mesh::default() };
        let ink = |figure: &Figure| {
            figure
                .toon
                .filter(|toon| toon.outline > 0.0)
                .map(|toon| Material { unlit: true, ..Material::plain(toon.ink) })
        };
        Self {
            inks: scene.figures.iter().map(ink).collect(),
            floor,
            floor_material: Material { alpha: Alpha::Blend, ..Material::plain(Vec3::ZERO) },
        }
    }
}

pub fn gather<'a>(scene: &'a MeshScene, extras: &'a Extras) -> Vec<Surface<'a>> {
    let meshes = scene
        .figures
        .iter()
        .zip(&extras.inks)
        .flat_map(|(figure, ink)| figure.meshes().map(move |mesh| (figure, ink, mesh)));
    let surfaces = meshes.collect::<Vec<_>>().into_par_iter().flat_map_iter(|(figure, ink, mesh)| {
        let own = of_mesh(figure, mesh);
        let mut hull = None;
        if let Some(ink) = ink
            && let Some(toon) = figure.toon
            && own.look.material.alpha == Alpha::Opaque
        {
            hull = Some(outline(&own, ink, toon.outline, &scene.view));
        }
        [Some(own), hull].into_iter().flatten()
    });
    let mut surfaces: Vec<Surface> = surfaces.collect();
    for floor in scene.shadow_floors() {
        surfaces.push(Surface {
            mesh: &extras.floor,
            // The box is flat, so its four lower corners make the floor.
            vertices: floor
                .corners()
                .enumerate()
                .filter(|(index, _)| index & 2 == 0)
                .map(|(_, corner)| Vertex::new(corner, Vec3::Y))
                .collect(),
            bounds: floor,
            look: Look { material: &extras.floor_material, toon_bands: None, has_colors: false },
            mirrored: false,
            visible_faces: Faces::Front,
            casts_shadow: false,
            catches_shadow: true,
        });
    }
    surfaces
}

fn of_mesh<'a>(figure: &'a Figure, mesh: &'a Mesh) -> Surface<'a> {
    let asset = &*figure.asset;
    let world_pose = &figure.placement;
    let material = &asset.materials[mesh.material];
    Surface {
        mesh,
        vertices: deform(asset, mesh, world_pose),
        bounds: world_pose.loose_bounds(asset, mesh),
        look: Look { material, toon_bands: figure.toon.map(|toon| toon.bands), has_colors: !mesh.colors.is_empty() },
        mirrored: world_pose.joint_matrix(asset, mesh, mesh.reach[0].0).matrix3.determinant() < 0.0,
        visible_faces: if material.double_sided { Faces::Both } else { Faces::Front },
        casts_shadow: figure.casts_shadow,
        catches_shadow: false,
    }
}

/// The inside of a slightly larger copy, which shows around the edge of the surface.
fn outline<'a>(own: &Surface<'a>, ink: &'a Material, pixels: f32, view: &View) -> Surface<'a> {
    // Vertices that share a position must move together, or the copy cracks along hard edges.
    let welded = &own.mesh.welded;
    let mut normals = vec![Vec3::ZERO; welded.len()];
    for triangle in &own.mesh.triangles {
        let [a, b, c] = triangle.map(|vertex| own.vertices[vertex as usize].position());
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for &vertex in triangle {
            normals[welded[vertex as usize] as usize] += if own.mirrored { -normal } else { normal };
        }
    }
    let vertices = own.vertices.iter().zip(welded).map(|(vertex, &first)| {
        let position = vertex.position();
        let outwards = normals[first as usize].normalize_or_zero();
        let width = pixels * view.pixel_size_at(position);
        let to_eye = (view.eye.truncate() - position * view.eye.w).normalize_or_zero();
        // The copy is also pushed away from the eye, so that it does not hide a thin surface seen from behind.
        Vertex::new(position + (outwards - 1.5 * to_eye) * width, outwards)
    });
    let vertices: Vec<Vertex> = vertices.collect();
    Surface {
        bounds: Bounds::around(vertices.iter().map(Vertex::position)),
        vertices,
        look: Look { material: ink, toon_bands: None, has_colors: false },
        visible_faces: Faces::Back,
        casts_shadow: false,
        ..*own
    }
}
