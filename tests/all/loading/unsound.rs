//! Models whose numbers would make a pose NaN or a picture blank.

use pegbar::Model;
use serde_json::json;

use super::{ARM, open, triangle};
use crate::humanoids::assert_finite;
use crate::support::glb::Glb;
use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot};

fn changed(change: impl FnOnce(&mut Glb)) -> Glb {
    let mut file = triangle();
    change(&mut file);
    file
}

#[test]
fn numbers_too_large_to_pose_are_refused() {
    let refusal = |change: fn(&mut Glb)| open(&changed(change)).err().expect("it is refused").to_string();
    assert_holds(&refusal(|file| file.json["nodes"][0]["scale"] = json!([1e39, 1, 1])), &["not a number"]);
    assert_holds(&refusal(|file| file.json["nodes"][0]["translation"] = json!([1e20, 0, 0])), &["position", "limit"]);
    let swelling = |file: &mut Glb| {
        let parent = file.push("nodes", json!({"children": [0]}));
        for node in [0, parent] {
            file.keys("Swell", node, "scale", &[(0.0, [1.0; 3]), (1.0, [1e8; 3]), (2.0, [1.0; 3])]);
        }
    };
    assert_holds(&refusal(swelling), &["`Swell`", "`#0`", "limit"]);
    let glowing = |file: &mut Glb| {
        file.json["meshes"][0]["primitives"][0]["material"] =
            file.push("materials", json!({"emissiveFactor": [1e39, 0, 0]})).into();
    };
    assert_holds(&refusal(glowing), &["material", "not a number"]);
}

#[test]
fn what_is_not_a_number_in_an_fbx_is_left_out_or_refused() {
    let open = |from: &str, to: &str| Model::open(Project::new().write("arm.fbx", ARM.replace(from, to)));
    let warnings = |model: &Model| model.warnings().iter().map(ToString::to_string).collect::<String>();
    assert_holds(&warnings(&open("a: 0,0,1,0,0,1 }", "a: 0,0,1,nan,0,1 }").unwrap()), &["normals", "`sleeve`"]);
    let text = ARM.replace("15,4, \"Lcl Rotation", "15,4, \"Lcl Translation").replace("a: 0,90", "a: 0,inf");
    let keyless = Model::open(Project::new().write("arm.fbx", text)).unwrap();
    assert_holds(&warnings(&keyless), &["`Bend`", "not numbers"]);
    assert_eq!(keyless.pose_at("Bend", 1.0).unwrap().joints(), keyless.rest_pose().joints());
    assert_holds(&open("a: 1,1,0.5,0.5", "a: inf,1,0.5,0.5").err().unwrap().to_string(), &["not a number"]);
}

#[test]
fn a_model_that_cannot_be_seen_says_why() {
    let warnings = |change: fn(&mut Glb)| {
        pegbar::Film::open(Project::new().write("m.glb", changed(change).bytes())).unwrap().warning_text()
    };
    assert_holds(&warnings(|file| file.json["nodes"][0]["scale"] = json!([0, 1, 1])), &["can be seen", "no area"]);
    assert_holds(
        &warnings(|file| file.json["nodes"][0]["scale"] = json!([1e-20, 1e-20, 1e-20])),
        &["1e-20 across", "`height`"],
    );
    let clear = |file: &mut Glb| {
        let material = json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}});
        file.json["meshes"][0]["primitives"][0]["material"] = file.push("materials", material).into();
    };
    assert_holds(&warnings(clear), &["transparent"]);
    let popping_in = |file: &mut Glb| {
        file.json["nodes"][0]["scale"] = json!([0, 0, 0]);
        file.keys("Pop", 0, "scale", &[(0.0, [0.0; 3]), (1.0, [1.0; 3])]);
    };
    assert_eq!(warnings(popping_in), "");
}

#[test]
fn a_height_that_would_make_a_flat_model_vast_is_refused() {
    let project = Project::new();
    project.write("m.glb", changed(|file| file.json["nodes"][0]["scale"] = json!([1, 1e-25, 1])).bytes());
    project.write("s.yaml", one_shot("entities: [{id: m, kind: model, file: m.glb, height: 2}]"));
    assert_holds(&project.stderr("check s.yaml", 3), &["limit", "`scale`"]);
}

#[test]
fn a_joint_with_no_size_draws_its_skin_in_under_dual_quaternions() {
    let text =
        ARM.replace(r#"P: "InheritType", "enum", "", "",2"#, r#"P: "Lcl Scaling", "Lcl Scaling", "", "A",0,0,0"#);
    let vertices = Model::open(Project::new().write("arm.fbx", text)).unwrap().rest_pose().vertices();
    assert_near(vertices[1], [1.0, 0.0, 0.0], 1e-6);
    assert_near(vertices[vertices.len() - 1], [0.0, 1.0, 0.0], 1e-6);
}

#[test]
fn a_clip_of_next_to_no_length_can_be_looped_and_walked_on() {
    for end in [1e-30, 1e-44] {
        let project = Project::new();
        project.write(
            "m.glb",
            changed(|file| file.keys("Blip", 0, "translation", &[(0.0, [0.0; 3]), (end, [1e9; 3])])).bytes(),
        );
        let scene = one_shot(
            "entities: [{id: m, kind: model, file: m.glb}], actions: [{kind: play, target: m, clip: Blip, in_place: false},
             {kind: play, target: m, animation: walk, start: 2, duration: 1, args: {distance: 1, clip: Blip}}]",
        );
        assert_finite(&project.film(&scene), &scene);
    }
}
