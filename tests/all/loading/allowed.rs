//! What the formats allow and exporters write, and the messages for what cannot be read.

use serde_json::{Value, json};

use super::{ARM, CORNERS, open, triangle};
use crate::support::glb::Glb;
use crate::support::{Inspect, Project, assert_holds, assert_near, pixel};

/// The middle of a frame in which `file` stands before a blue background.
fn seen(project: &Project, file: &str, frame: u32) -> [u8; 4] {
    let model = format!("{{id: m, kind: model, file: {file}}}");
    let film = project.film(&format!(
        "{{pegbar: 1, size: [40, 40], shots: [{{duration: 1, background: blue, entities: [{model}]}}]}}"
    ));
    pixel(&film.frame(frame).unwrap(), 0, 0)
}

fn png(color: [u8; 3]) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(2, 2, color.into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

fn refusal(file: &Glb) -> String {
    open(file).err().expect("it is refused").to_string()
}

#[test]
fn what_changes_nothing_leaves_the_model_as_it_is() {
    let additions: [fn(&mut Glb); 6] = [
        |file| file.json["scenes"] = json!([{"nodes": [0]}, {"name": "Spare"}]),
        |file| file.json["asset"] = json!({"version": "2.1", "minVersion": "2.0"}),
        |file| file.json["nodes"][0]["skin"] = json!(-1),
        |file| file.json["nodes"][0]["mesh"] = json!(0.0),
        |file| file.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = json!(-1),
        |file| {
            file.keys("Idle", 0, "translation", &[(0.0, [5.0; 3])]);
            file.json["animations"][0]["channels"][0]["target"] = json!({"path": "translation"});
        },
    ];
    for (index, add) in additions.into_iter().enumerate() {
        let mut file = triangle();
        add(&mut file);
        let model = open(&file).unwrap_or_else(|error| panic!("{index}: {error}"));
        assert_eq!(model.rest_pose().vertices(), CORNERS, "{index}");
        assert!(model.warnings().is_empty(), "{index}");
    }
}

#[test]
fn an_extension_that_is_not_required_is_only_a_warning() {
    for name in ["ACME_unheard_of", "KHR_gaussian_splatting"] {
        let mut file = triangle();
        file.json["extensionsUsed"] = json!([name]);
        assert_holds(&open(&file).unwrap().warnings()[0].to_string(), &[name]);
    }
}

#[test]
fn a_pointer_moves_a_node_and_is_named_if_it_keys_anything_else() {
    let pointing_at = |pointer: &str| {
        let mut file = triangle();
        file.keys("Go", 0, "translation", &[(0.0, [0.0; 3]), (1.0, [2.0, 0.0, 0.0])]);
        file.json["extensionsUsed"] = json!(["KHR_animation_pointer"]);
        file.json["animations"][0]["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        open(&file).unwrap()
    };
    assert_near(pointing_at("/nodes/0/translation").pose_at("Go", 0.5).unwrap().vertices()[0], [1.0, 0.0, 0.0], 1e-6);
    let glowing = pointing_at("/materials/0/emissiveFactor");
    assert_holds(&glowing.warnings()[0].to_string(), &["the clip `Go` animates `/materials/0/emissiveFactor`"]);
}

#[test]
fn primitives_that_share_their_vertices_keep_only_their_own() {
    let mut file = Glb::new();
    let mut corners: Vec<[f32; 3]> = (0..300).map(|index| CORNERS[index % 3]).collect();
    corners.push([0.0, 100.0, 0.0]);
    let positions = file.floats(&corners);
    let mut primitives = Vec::new();
    for first in (0..300).step_by(3) {
        let indices = file.shorts(&[[first], [first + 1], [first + 2]]);
        primitives.push(json!({"attributes": {"POSITION": positions}, "indices": indices}));
    }
    file.push("meshes", json!({"primitives": primitives}));
    file.push("nodes", json!({"mesh": 0}));
    let model = open(&file).unwrap();
    assert_eq!(model.meshes().iter().map(|mesh| mesh.vertices).sum::<usize>(), 300);
    assert_eq!(model.rest_pose().bounds(), Some([[0.0; 3], [1.0, 1.0, 0.0]]));
}

/// An unlit red square.
fn square(alpha: f32) -> Glb {
    let mut file = Glb::new();
    let positions = file.floats(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 2.0, 0.0], [1.0, 2.0, 0.0]]);
    let colors = file.floats(&[[1.0, 0.0, 0.0, alpha]; 4]);
    let uvs = file.floats(&[[0.5; 2]; 4]);
    let attributes = json!({"POSITION": positions, "COLOR_0": colors, "TEXCOORD_0": uvs});
    file.push("meshes", json!({"primitives": [{"attributes": attributes, "mode": 5, "material": 0}]}));
    file.push("materials", json!({"alphaMode": "BLEND", "extensions": {"KHR_materials_unlit": {}}}));
    file.push("nodes", json!({"mesh": 0}));
    file
}

#[test]
fn vertex_alpha_counts_with_an_opaque_texture_or_without() {
    let project = Project::new();
    let mut file = square(0.25);
    project.write("plain.glb", file.bytes());
    project.write("white.png", png([255; 3]));
    file.push("images", json!({"uri": "white.png"}));
    file.push("textures", json!({"source": 0}));
    file.json["materials"][0]["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0}});
    project.write("textured.glb", file.bytes());
    for name in ["plain.glb", "textured.glb"] {
        assert_near(seen(&project, name, 0), [64, 0, 191, 255], 2.0);
    }
}

#[test]
fn a_hidden_node_hides_those_under_it() {
    let mut file = square(1.0);
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    file.push("nodes", json!({"mesh": 0, "translation": [0, 50, 0]}));
    file.push("nodes", json!({"children": [1], "extensions": hidden}));
    file.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    assert_eq!(open(&file).unwrap().rest_pose().bounds(), Some([[-1.0, 0.0, 0.0], [1.0, 2.0, 0.0]]));
}

#[test]
fn an_fbx_materials_transparency_lets_the_background_through() {
    let project = Project::new();
    project.write("maps/cloth.png", png([255, 0, 0]));
    let blue_through = |properties: &str| {
        project.write("m.fbx", ARM.replace(r#"P: "DiffuseColor""#, &format!("{properties}\nP: \"DiffuseColor\"")));
        f64::from(seen(&project, "m.fbx", 0)[2])
    };
    let factor = |value: f64| format!(r#"P: "TransparencyFactor", "Number", "", "A",{value}"#);
    let color = |grey: f64| format!(r#"P: "TransparentColor", "Color", "", "A",{grey},{grey},{grey}"#);
    let solid = blue_through("");
    let clear = 0.75 * 255.0 + 0.25 * solid;
    let found = [
        blue_through(&factor(0.75)),
        blue_through(&format!("{}\n{}", factor(0.75), color(1.0))),
        blue_through(&format!("{}\n{}", factor(1.0), color(0.75))),
        // This is how Maya writes a solid surface.
        blue_through(&format!("{}\n{}", factor(1.0), color(0.0))),
    ];
    assert!(solid < 100.0);
    assert_near(found, [clear, clear, clear, solid], 6.0);
}

#[test]
fn an_fbx_clip_can_hide_a_mesh() {
    let keyed = ARM
        .replace(r#"C: "OP",15,4, "Lcl Rotation""#, r#"C: "OP",15,2, "Visibility""#)
        .replace("d|Z", "d|Visibility")
        .replace("a: 0,46186158000 }", "a: 0,23093079000 }")
        .replace("a: 0,90", "a: 1,0")
        .replace("KeyAttrFlags: *1 { a: 4 }", "KeyAttrFlags: *1 { a: 2 }");
    let project = Project::new();
    project.write("maps/cloth.png", png([255, 0, 0]));
    project.write("m.fbx", keyed);
    assert!(seen(&project, "m.fbx", 11)[0] > 100);
    assert_eq!(seen(&project, "m.fbx", 13), [0, 0, 255, 255]);
}

#[test]
fn an_fbx_clip_that_does_not_state_its_ends_lasts_as_long_as_its_keys() {
    let project = Project::new();
    for left_out in [&["LocalStart"][..], &["LocalStart", "LocalStop"]] {
        let lines: Vec<&str> = ARM.lines().filter(|line| !left_out.iter().any(|name| line.contains(name))).collect();
        let model = pegbar::Model::open(project.write("m.fbx", lines.join("\n"))).unwrap();
        assert_eq!(model.clips()[0].duration, 1.0);
    }
}

#[test]
fn a_version_that_cannot_be_read_is_named() {
    let with_asset = |asset: Value| {
        let mut file = triangle();
        file.json["asset"] = asset;
        refusal(&file)
    };
    assert_holds(&with_asset(json!({"version": "2.1", "minVersion": "2.1"})), &["`minVersion`", "version 2.1"]);
    assert_holds(&with_asset(json!({"version": "3.0"})), &["glTF version 3.0"]);
    let project = Project::new();
    project.write("m.gltf", r#"{"meshes": {"box": {}}, "nodes": {"root": {}}}"#);
    assert_holds(&project.stderr("check m.gltf", 3), &["it is glTF 1", "convert it to glTF 2.0"]);
}

#[test]
fn skinned_vertices_with_no_weight_are_a_warning() {
    let mut file = triangle();
    let joints = file.shorts(&[[0; 4]; 3]);
    let weights = file.floats(&[[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0; 4]]);
    let attributes = &mut file.json["meshes"][0]["primitives"][0]["attributes"];
    attributes["JOINTS_0"] = joints.into();
    attributes["WEIGHTS_0"] = weights.into();
    let bone = file.push("nodes", json!({}));
    file.json["nodes"][0]["skin"] = file.push("skins", json!({"joints": [bone]})).into();
    let project = Project::new();
    project.write("m.glb", file.bytes());
    let film = project.film("{pegbar: 1, shots: [{duration: 1, entities: [{id: m, kind: model, file: m.glb}]}]}");
    assert_holds(&film.warning_text(), &["have no weight"]);
}

#[test]
fn inspect_lists_each_bone_under_its_own_parent() {
    let mut file = triangle();
    for (name, children) in [("root", &[2, 3][..]), ("left", &[4]), ("right", &[]), ("left_tip", &[])] {
        file.push("nodes", json!({"name": name, "children": children}));
    }
    file.push("skins", json!({"joints": [1, 2, 3, 4]}));
    let project = Project::new();
    project.write("m.glb", file.bytes());
    let shown = String::from_utf8(project.run("inspect m.glb", 0).stdout).unwrap();
    let bones: Vec<&str> = shown.lines().skip_while(|line| line.trim() != "root").take(4).collect();
    let margin = bones[0].len() - "root".len();
    assert_eq!(bones.iter().map(|line| &line[margin..]).collect::<Vec<_>>(), ["root", " left", "  left_tip", " right"]);
}

#[test]
fn a_format_that_is_not_read_is_named_with_a_next_step() {
    let project = Project::new();
    for (name, contents, words) in [
        ("m.obj", "v 0 0 0\n", "Wavefront OBJ"),
        ("m.blend", "BLENDER-v400", "Blender file"),
        ("m.usdz", "PK", "USD scene"),
        ("renamed.glb", "solid cube\n", "STL model"),
    ] {
        project.write(name, contents);
        assert_holds(&project.stderr(&format!("inspect {name}"), 3), &[words, "GLB or FBX"]);
    }
}
