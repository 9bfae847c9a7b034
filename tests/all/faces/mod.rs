//! Faces and springs on models, and all that a VRM says of itself.

mod named;
mod springs;
mod vrm;

use glam::{Quat, Vec3};
use pegbar::{Film, PoseValue};
use serde_json::{Value, json};

use crate::humanoids::fleshed_figure;
use crate::support::glb::Glb;
use crate::support::poses::{Pose, poses};
use crate::support::{Inspect, Project, assert_holds};

/// Nodes of the figure.
const HEAD: usize = 4;
const TOP: usize = 17;
const SKIN: usize = 18;

/// A humanoid with morphs of these names, which spaces part.
fn figure(morphs: &str) -> Glb {
    let mut glb = fleshed_figure();
    let names: Vec<&str> = morphs.split_whitespace().collect();
    let offsets = glb.floats(&[[0.0, 0.01, 0.0]; 68]);
    glb.json["meshes"][0]["primitives"][0]["targets"] = names.iter().map(|_| json!({"POSITION": offsets})).collect();
    glb.json["meshes"][0]["extras"] = json!({"targetNames": names});
    glb
}

fn hang(glb: &mut Glb, parent: usize, node: Value) -> usize {
    let index = glb.push("nodes", node);
    glb.json["nodes"][parent]["children"].as_array_mut().unwrap().push(index.into());
    index
}

/// Adds a joint, whose place `pose` then reports.
fn joint(glb: &mut Glb, parent: usize, name: &str, offset: Vec3) -> usize {
    let index = hang(glb, parent, json!({"name": name, "translation": offset.to_array(), "children": []}));
    glb.json["skins"][0]["joints"].as_array_mut().unwrap().push(index.into());
    index
}

/// A node at the head's joint that has the model's axes, since the figure's own bones are rolled.
fn skull(glb: &mut Glb) -> usize {
    let upright = Quat::from_scaled_axis(Vec3::new(0.7, -0.4, 0.2) * HEAD as f32).inverse();
    hang(glb, HEAD, json!({"name": "skull", "rotation": upright.to_array(), "children": []}))
}

/// The model `m` at rest with `keys`, in a shot of two seconds with `more`.
fn scene(format: u8, keys: &str, more: &str) -> String {
    let model = format!("{{id: m, kind: model, file: m.glb, clip: null, {keys}}}");
    format!(
        "pegbar: {format}\nsize: [64, 64]\nlife: false\nshots:\n- {{id: s, duration: 2, entities: [{model}], {more}}}\n"
    )
}

/// A film whose files last as long as it does.
struct Shown {
    film: Film,
    frames: Vec<Pose>,
    _project: Project,
}

#[track_caller]
fn show_with(project: Project, glb: &Glb, scene: &str) -> Shown {
    project.write("m.glb", glb.bytes());
    let film = project.film(scene);
    let frames = poses(&film, "0-");
    Shown { film, frames, _project: project }
}

#[track_caller]
fn show(glb: &Glb, scene: &str) -> Shown {
    show_with(Project::new(), glb, scene)
}

#[track_caller]
fn refusal(glb: &Glb, scene: &str) -> String {
    let project = Project::new();
    project.write("m.glb", glb.bytes());
    Film::open(project.write("scene.yaml", scene)).err().expect("it is refused").to_string()
}

impl Shown {
    #[track_caller]
    fn morph(&self, frame: usize, name: &str) -> f64 {
        match self.frames[frame].get(&format!("m morph.{name}")) {
            Some(&PoseValue::Number(weight)) => weight,
            other => panic!("{name} is {other:?}"),
        }
    }

    #[track_caller]
    fn most(&self, name: &str) -> f64 {
        (0..self.frames.len()).map(|frame| self.morph(frame, name)).fold(0.0, f64::max)
    }

    fn joint(&self, frame: usize, name: &str) -> Vec3 {
        let PoseValue::Points(joints) = &self.frames[frame]["m joints"] else { panic!("it has no joints") };
        joints.iter().find(|(own, _)| own == name).unwrap().1.map(|value| value as f32).into()
    }

    /// The unit vector from one joint to another.
    fn direction(&self, frame: usize, from: &str, to: &str) -> Vec3 {
        (self.joint(frame, to) - self.joint(frame, from)).normalize()
    }
}

const LINE: &str = "dialogue: [{speaker: m, text: 'Ah, who saw papa go', duration: 2, gestures: false}]";
