//! Small files that stand for huge models are refused before those are built.

use std::process::Command;

use serde_json::{Value, json};

use super::{ARM, CORNERS, textured, triangle};
use crate::support::glb::Glb;
use crate::support::{Project, assert_holds};

/// The command refuses the file for passing a limit on `what`, within 400 MB of address space.
#[track_caller]
fn assert_refused_in(project: &Project, file: impl AsRef<[u8]>, what: &str) {
    project.write("model.glb", file);
    let capped = r#"ulimit -v 400000; exec "$0" check model.glb"#;
    let mut command = Command::new("sh");
    command.args(["-c", capped, env!("CARGO_BIN_EXE_pegbar")]).current_dir(project.path(""));
    let output = command.env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "1").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(3), "{said}");
    assert_holds(&said, &["model.glb:1:1", "limit", what]);
}

#[track_caller]
fn assert_refused(file: &Glb, what: &str) {
    assert_refused_in(&Project::new(), file.bytes(), what);
}

fn copies(count: usize, item: Value) -> Value {
    vec![item; count].into()
}

/// An accessor with no data, which stands for zeros.
fn zeros(file: &mut Glb, shape: &str, count: u64) -> usize {
    file.push("accessors", json!({"componentType": 5126, "type": shape, "count": count}))
}

fn primitive(file: &mut Glb) -> &mut Value {
    &mut file.json["meshes"][0]["primitives"][0]
}

#[test]
fn every_instance_of_a_mesh_is_counted() {
    let instanced = |change: &dyn Fn(&mut Glb)| {
        let mut file = triangle();
        file.json["nodes"] = copies(2000, json!({"mesh": 0}));
        change(&mut file);
        file
    };
    assert_refused(
        &instanced(&|file| primitive(file)["attributes"]["POSITION"] = zeros(file, "VEC3", 900_000).into()),
        "vertices",
    );
    assert_refused(
        &instanced(&|file| primitive(file)["indices"] = zeros(file, "SCALAR", 3_000_000).into()),
        "triangles",
    );
    assert_refused(
        &instanced(&|file| primitive(file)["attributes"]["NORMAL"] = zeros(file, "VEC3", 900_000).into()),
        "values",
    );
    assert_refused(&instanced(&|file| primitive(file)["targets"] = copies(2000, json!({}))), "morph targets");
    assert_refused(
        &instanced(&|file| file.json["meshes"][0]["primitives"] = copies(2000, primitive(file).clone())),
        "meshes",
    );
    let long_named = |file: &mut Glb| {
        file.json["meshes"][0] =
            json!({"name": "n".repeat(50_000), "primitives": copies(400, primitive(file).clone())});
    };
    assert_refused(&instanced(&long_named), "bytes");
}

#[test]
fn morph_targets_that_share_their_data_are_each_counted() {
    let mut file = triangle();
    let shared = file.floats(&[[1.0; 3]; 30_000]);
    *primitive(&mut file) =
        json!({"attributes": {"POSITION": shared}, "targets": copies(5000, json!({"POSITION": shared}))});
    assert_refused(&file, "moved by morph targets");
}

#[test]
fn nodes_their_depth_and_joints_are_limited() {
    let nodes = "{},".repeat(3_000_000);
    assert_refused_in(
        &Project::new(),
        format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}{{}}]}}"#),
        "nodes",
    );

    let chain = |depth: usize| {
        let mut file = triangle();
        (1..depth).for_each(|above| _ = file.push("nodes", json!({"children": [above - 1]})));
        file
    };
    assert!(super::open(&chain(1000)).is_ok());
    assert_refused(&chain(1001), "levels of nodes");

    let mut file = triangle();
    file.push("skins", json!({"joints": vec![0; 70_000]}));
    assert_refused(&file, "joints in a skin");
    file.json["skins"][0]["joints"] = vec![0; 60_000].into();
    file.json["nodes"] = copies(2000, json!({"mesh": 0, "skin": 0}));
    assert_refused(&file, "joints over all its meshes");
}

#[test]
fn clips_their_keys_and_their_length_are_limited() {
    let animated = |end: f32| {
        let mut file = triangle();
        file.keys("Slide", 0, "translation", &[(0.0, [0.0; 3]), (end, [1.0; 3])]);
        file
    };
    assert_refused(&animated(1e20), "seconds");

    let mut file = animated(1.0);
    let (input, output) = (zeros(&mut file, "SCALAR", 1_000_000), zeros(&mut file, "VEC3", 1_000_000));
    let clip = &mut file.json["animations"][0];
    (clip["samplers"], clip["channels"]) =
        (json!([{"input": input, "output": output}]), copies(200, clip["channels"][0].clone()));
    assert_refused(&file, "keys");

    let mut file = animated(1.0);
    primitive(&mut file)["targets"] = copies(4000, json!({}));
    file.json["animations"][0]["channels"] =
        copies(4000, json!({"sampler": 0, "target": {"node": 0, "path": "weights"}}));
    assert_refused(&file, "curves");

    let mut file = triangle();
    file.json["nodes"] = copies(11_000, json!({}));
    file.json["animations"] = copies(11_000, json!({"samplers": [], "channels": []}));
    assert_refused(&file, "clips times its nodes");
}

#[test]
fn compressed_data_is_measured_before_it_is_unpacked() {
    let mut file = triangle();
    let length = meshopt::encode_vertex_buffer(&CORNERS).unwrap().len();
    let packed =
        json!({"buffer": 0, "byteLength": length, "byteStride": 12, "count": 30_000_000, "mode": "ATTRIBUTES"});
    let view = json!({"buffer": 0, "byteLength": length, "extensions": {"EXT_meshopt_compression": packed}});
    file.json["bufferViews"] = copies(100, view);
    assert_refused(&file, "bytes");

    // An Edgebreaker header that promises 2^26 vertices and faces, under an accessor of three.
    let (mut file, many) = (triangle(), [0x80, 0x80, 0x80, 0x20]);
    let view = file.view(&[&b"DRACO\x02\x02\x01\x01\0\0\0"[..], &many, &many, &[0], &many, &[0; 64]].concat());
    primitive(&mut file)["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}});
    assert_refused(&file, "Draco");
}

#[test]
fn a_linked_file_counts_each_time_that_it_is_named() {
    let (project, mut file) = (Project::new(), triangle());
    std::fs::File::create(project.path("big.bin")).unwrap().set_len(100 << 20).unwrap();
    file.json["buffers"] = copies(100, json!({"uri": "big.bin", "byteLength": 36}));
    assert_refused_in(&project, file.json.to_string(), "bytes");
}

/// The header of a run-length TGA, and nothing else.
fn square_tga(side: u16) -> Vec<u8> {
    [&[0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &side.to_le_bytes(), &side.to_le_bytes(), &[24, 0]].concat()
}

#[test]
fn textures_are_measured_before_any_is_decoded() {
    let (project, mut file) = (Project::new(), triangle());
    project.write("big.tga", square_tga(16_000));
    for index in 0..8 {
        file.push("images", json!({"uri": "big.tga"}));
        file.push("textures", json!({"source": index}));
        file.push("materials", json!({"emissiveTexture": {"index": index}}));
    }
    assert_refused_in(&project, file.bytes(), "pixels of textures");

    project.write("wide.tga", square_tga(40_000));
    let model = pegbar::Model::open(project.write("m.glb", textured("wide.tga").bytes())).unwrap();
    assert_holds(&model.warnings()[0].to_string(), &["`wide.tga` is left out", "limit"]);
}

/// The arm, with a model `id` for each of `parents`, which may hold its geometry.
fn arm_with(parents: impl Iterator<Item = (usize, usize)>, hold_geometry: bool) -> String {
    let (mut models, mut links) = (String::from("Objects: {\n"), String::from("Connections: {\n"));
    for (id, parent) in parents {
        models += &format!("Model: {id}, \"Model::\", \"Mesh\" {{ }}\n");
        links += &format!("C: \"OO\",{id},{parent}\n");
        links.extend(hold_geometry.then(|| format!("C: \"OO\",1,{id}\n")));
    }
    ARM.replace("Objects: {\n", &models).replace("Connections: {\n", &links)
}

#[test]
fn an_fbx_is_held_to_the_same_limits() {
    let project = Project::new();
    let chain = (100..1200).map(|id| (id, if id == 100 { 0 } else { id - 1 }));
    assert_refused_in(&project, arm_with(chain, false), "levels of nodes");

    let forest = arm_with((100..3100).map(|id| (id, 0)), true);
    assert_refused_in(
        &project,
        forest.replace("*18 { a: ", &format!("*30018 {{ a: {}", "0,".repeat(30_000))),
        "vertices",
    );

    // A binary file whose one array claims that 16 bytes inflate to 8 GB.
    let record = |end: u32, properties: &[u8], count: u32, name: &str| {
        let sizes = [end, count, properties.len() as u32].map(u32::to_le_bytes);
        [sizes.as_flattened(), &[name.len() as u8], name.as_bytes(), properties].concat()
    };
    let array = [&b"d"[..], [1_000_000_000, 1, 16].map(u32::to_le_bytes).as_flattened(), &[0; 16]].concat();
    let (header, end) = (b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0", 27 + 20 + 21 + 21 + 29);
    let records = [record(end, &[], 0, "Objects"), record(end, &[], 0, "Geometry"), record(end, &array, 1, "Vertices")];
    assert_refused_in(&project, [&header[..], &records.concat(), &[0; 200]].concat(), "once unpacked");
}
