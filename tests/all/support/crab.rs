//! The source of `scenes/art/crab.glb`: a skinned, textured crab with three clips and a morph.

use std::f32::consts::{PI, TAU};
use std::io::Cursor;

use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use super::glb::Glb;

/// The columns of the texture, each shading from its first colour at the top to its second.
const PALETTE: [[[u8; 3]; 2]; 4] =
    [[[236, 92, 66], [255, 190, 140]], [[255; 3], [240; 3]], [[36, 28, 40]; 2], [[226, 84, 62], [240, 120, 84]]];
const SHELL: usize = 0;
const WHITE: usize = 1;
const DARK: usize = 2;
const LIMB: usize = 3;

#[derive(Default)]
struct Crab {
    /// Each joint's name, parent and position.
    joints: Vec<(String, usize, Vec3)>,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    bones: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
    puff: Vec<[f32; 3]>,
    indices: Vec<[u16; 1]>,
}

impl Crab {
    fn joint(&mut self, name: String, parent: usize, at: Vec3) -> usize {
        self.joints.push((name, parent, at));
        self.joints.len() - 1
    }

    /// An egg from `top` to `bottom`, whose lower end leans on the second of `joints`.
    fn blob(&mut self, [top, bottom]: [Vec3; 2], [wide, deep]: [f32; 2], color: usize, joints: [usize; 2]) {
        let (rings, sides) = if color == SHELL { (12, 24) } else { (7, 10) };
        let (centre, first) = ((top + bottom) / 2.0, self.positions.len());
        let (turn, radii) =
            (Quat::from_rotation_arc(Vec3::Y, (top - bottom).normalize()), Vec3::new(wide, top.distance(centre), deep));
        for (ring, side) in (0..=rings).flat_map(|ring| (0..=sides).map(move |side| (ring, side))) {
            let down = ring as f32 / rings as f32;
            let ((across, up), (x, z)) =
                (libm::sincosf(down * PI), libm::sincosf((side % sides) as f32 / sides as f32 * TAU));
            let unit = Vec3::new(across.abs() * x, up, across.abs() * z);
            self.positions.push((centre + turn * (unit * radii)).into());
            self.normals.push((turn * (unit / radii)).normalize().into());
            self.uvs.push([(color as f32 + 0.5) / PALETTE.len() as f32, down]);
            self.bones.push([joints[0] as u16, if joints[1] == joints[0] { 0 } else { joints[1] as u16 }, 0, 0]);
            let lean = if joints[0] == joints[1] { 0.0 } else { 0.5 * down * down };
            self.weights.push([1.0 - lean, lean, 0.0, 0.0]);
            self.puff.push(if color == SHELL { (unit * 0.05).into() } else { [0.0; 3] });
            if ring < rings && side < sides {
                let here = first + ring * (sides + 1) + side;
                self.indices.extend([0, sides + 1, 1, 1, sides + 1, sides + 2].map(|step| [(here + step) as u16]));
            }
        }
    }

    fn side(&mut self, suffix: &str, outwards: f32) {
        let at = |x: f32, y, z| Vec3::new(x * outwards, y, z);
        let eye = self.joint(format!("eye.{suffix}"), 0, at(0.1, 0.42, 0.12));
        self.blob([at(0.125, 0.6, 0.14), at(0.09, 0.36, 0.11)], [0.024; 2], LIMB, [eye, 0]);
        self.blob([at(0.125, 0.68, 0.15), at(0.125, 0.53, 0.15)], [0.068; 2], WHITE, [eye; 2]);
        self.blob([at(0.118, 0.645, 0.2), at(0.118, 0.565, 0.2)], [0.035, 0.026], DARK, [eye; 2]);
        self.blob([at(0.085, 0.345, 0.238), at(-0.02, 0.305, 0.25)], [0.011; 2], DARK, [0; 2]);
        let arm = self.joint(format!("arm.{suffix}"), 0, at(0.27, 0.31, 0.12));
        let claw = self.joint(format!("claw.{suffix}"), arm, at(0.42, 0.4, 0.22));
        self.blob([at(0.22, 0.28, 0.09), at(0.47, 0.43, 0.25)], [0.042; 2], LIMB, [arm, claw]);
        self.blob([at(0.5, 0.66, 0.27), at(0.44, 0.37, 0.23)], [0.075, 0.06], LIMB, [claw; 2]);
        self.blob([at(0.33, 0.59, 0.27), at(0.44, 0.39, 0.23)], [0.04; 2], LIMB, [claw; 2]);
        for (number, z) in [0.1, -0.02, -0.14].into_iter().enumerate() {
            let (hip, knee, toe) = (at(0.24, 0.25, z), at(0.44, 0.23, 1.5 * z), at(0.52, 0.0, 1.9 * z));
            let leg = self.joint(format!("leg{number}.{suffix}"), 0, hip);
            let shin = self.joint(format!("shin{number}.{suffix}"), leg, knee);
            self.blob([hip.lerp(knee, -0.2), hip.lerp(knee, 1.2)], [0.036; 2], LIMB, [leg, shin]);
            self.blob([knee.lerp(toe, -0.15), toe], [0.032; 2], LIMB, [shin; 2]);
        }
    }

    /// One cycle of `clip`, in which each joint swings about z as `swing` says: a bias, a size and a phase.
    fn animate(
        &self,
        file: &mut Glb,
        clip: &str,
        seconds: f32,
        [travel, bob]: [f32; 2],
        swing: impl Fn(&str) -> Option<[f32; 3]>,
    ) {
        let steps = || (0..=12).map(|step| step as f32 / 12.0);
        let body = steps().map(|at| {
            (at * seconds, (self.joints[0].2 + Vec3::new(travel * at, bob * libm::sinf(at * TAU), 0.0)).into())
        });
        file.keys::<3>(clip, 0, "translation", &body.collect::<Vec<_>>());
        for (joint, [bias, size, phase]) in
            self.joints.iter().enumerate().filter_map(|(joint, (name, ..))| Some((joint, swing(name)?)))
        {
            let turn = |at: f32| {
                Quat::from_rotation_z(self.joints[joint].2.x.signum() * (bias + size * libm::sinf((at + phase) * TAU)))
            };
            file.keys(
                clip,
                joint,
                "rotation",
                &steps().map(|at| (at * seconds, turn(at).to_array())).collect::<Vec<_>>(),
            );
        }
    }
}

pub fn build() -> Vec<u8> {
    let (mut crab, mut file) = (Crab::default(), Glb::new());
    crab.joint("body".into(), 0, Vec3::Y * 0.3);
    crab.blob([Vec3::Y * 0.48, Vec3::Y * 0.14], [0.34, 0.25], SHELL, [0; 2]);
    crab.side("L", 1.0);
    crab.side("R", -1.0);
    for (joint, (name, parent, at)) in crab.joints.iter().enumerate() {
        let offset = if joint == 0 { *at } else { at - crab.joints[*parent].2 };
        let children: Vec<usize> = (1..crab.joints.len()).filter(|&child| crab.joints[child].1 == joint).collect();
        file.push("nodes", json!({"name": name, "translation": offset.to_array()}));
        if !children.is_empty() {
            file.json["nodes"][joint]["children"] = children.into();
        }
    }
    let binds: Vec<[f32; 16]> =
        crab.joints.iter().map(|(.., at)| Mat4::from_translation(-at).to_cols_array()).collect();
    let skin = json!({"joints": Vec::from_iter(0..binds.len()), "inverseBindMatrices": file.floats(&binds)});
    let attributes = json!({
        "POSITION": file.floats(&crab.positions), "NORMAL": file.floats(&crab.normals), "TEXCOORD_0": file.floats(&crab.uvs),
        "JOINTS_0": file.shorts(&crab.bones), "WEIGHTS_0": file.floats(&crab.weights),
    });
    let primitive = json!({"attributes": attributes, "indices": file.shorts(&crab.indices), "material": 0, "targets": [{"POSITION": file.floats(&crab.puff)}]});
    let (skin, mesh) = (
        file.push("skins", skin),
        file.push("meshes", json!({"primitives": [primitive], "extras": {"targetNames": ["Puff"]}})),
    );
    let node = file.push("nodes", json!({"name": "crab", "mesh": mesh, "skin": skin}));
    file.push("scenes", json!({"nodes": [0, node]}));

    let texture = image::RgbImage::from_fn(64, 64, |x, y| {
        let ([top, bottom], share) = (PALETTE[x as usize / 16], ((y as f32 - 28.0) / 14.0).clamp(0.0, 1.0));
        image::Rgb(
            [0, 1, 2]
                .map(|channel| (f32::from(top[channel]) * (1.0 - share) + f32::from(bottom[channel]) * share) as u8),
        )
    });
    let mut png = Cursor::new(Vec::new());
    texture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let image = json!({"bufferView": file.view(png.get_ref()), "mimeType": "image/png"});
    file.push("images", image);
    file.push("samplers", json!({"wrapS": 33071, "wrapT": 33071}));
    file.push("textures", json!({"source": 0, "sampler": 0}));
    file.push("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.45}}));

    let stride = |name: &str| if name.contains('1') == name.ends_with('L') { 0.0 } else { 0.5 };
    crab.animate(&mut file, "Scuttle", 0.5, [-0.5, 0.012], |name| match &name[..3] {
        "leg" => Some([0.14, 0.2, stride(name)]),
        "shi" => Some([-0.1, 0.35, stride(name) + 0.25]),
        "arm" => Some([0.1, 0.1, 0.0]),
        _ => None,
    });
    crab.animate(&mut file, "Idle", 2.0, [0.0, 0.004], |name| match &name[..3] {
        "eye" => Some([0.0, 0.08, 0.2]),
        "cla" => Some([0.0, 0.12, 0.0]),
        _ => None,
    });
    crab.animate(&mut file, "Wave", 0.75, [0.0, 0.008], |name| match name {
        "arm.L" => Some([0.5, 0.2, 0.0]),
        "claw.L" => Some([-0.55, 0.45, -0.1]),
        "eye.L" | "eye.R" => Some([-0.08, 0.1, 0.0]),
        _ => None,
    });
    file.bytes()
}
