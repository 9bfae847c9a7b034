//! Model files as people's programs save them, and the files that they link to.

use pegbar::Model;
use serde_json::json;

use super::{ARM, CORNERS, textured, triangle};
use crate::support::{Project, assert_holds, assert_near};

/// A `.gltf` whose triangle is in the buffer at `uri`.
fn linked(uri: &str) -> String {
    let mut json = triangle().json;
    json["buffers"] = json!([{"uri": uri, "byteLength": 36}]);
    json["nodes"][0]["name"] = "tête".into();
    serde_json::to_string_pretty(&json).unwrap()
}

fn corner_bytes() -> Vec<u8> {
    CORNERS.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn png() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(2, 2).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn encodings(text: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.into_bytes()]
}

#[test]
fn text_models_open_in_any_encoding_and_under_upper_case_extensions() {
    let project = Project::new();
    project.write("m.bin", corner_bytes());
    for bytes in encodings(&linked("m.bin")) {
        let model = Model::open(project.write("M.GLTF", bytes)).unwrap();
        assert_eq!((model.rest_pose().vertices(), model.meshes()[0].name.as_str()), (CORNERS.to_vec(), "tête"));
    }
    project.run("check M.GLTF --strict", 0);
    for bytes in encodings(ARM) {
        let bent = Model::open(project.write("ARM.FBX", bytes)).unwrap().pose_at("Bend", 1.0).unwrap();
        assert_near(*bent.vertices().last().unwrap(), [-1.0, 1.0, 0.0], 1e-5);
    }
}

#[test]
fn a_glb_may_pad_its_json_with_zeros() {
    let mut file = triangle();
    let padded = (1..5).find_map(|length| {
        file.json["asset"]["generator"] = "x".repeat(length).into();
        let mut bytes = file.bytes();
        let last = 19 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        (std::mem::replace(&mut bytes[last], 0) == b' ').then_some(bytes)
    });
    assert_eq!(Model::open(Project::new().write("m.glb", padded.unwrap())).unwrap().rest_pose().vertices(), CORNERS);
}

#[test]
fn linked_files_are_found_however_their_names_are_escaped() {
    let spellings = [
        ("my art/é t.x", "my%20art/%C3%A9%20t.x"),
        ("my art/é t.x", "my art\\é t.x"),
        ("my art/é t.x", "./my%20art%5C%E9 t.x"),
        ("100%.x", "100%25.x"),
        ("100%.x", "100%.x"),
        ("50%de%20.x", "50%de%20.x"),
        ("a#1?.x", "a#1?.x"),
    ];
    for (name, uri) in spellings {
        let project = Project::new();
        project.write(name, corner_bytes());
        assert_eq!(Model::open(project.write("m.gltf", linked(uri))).unwrap().rest_pose().vertices(), CORNERS, "{uri}");
        let absolute = format!("file://{}", project.write(name, png()).display());
        for uri in [uri, &absolute] {
            assert_eq!(Model::open(project.write("m.glb", textured(uri).bytes())).unwrap().warnings(), [], "{uri}");
        }
    }
    let project = Project::new();
    project.write("my maps/é 100%.PNG", png());
    let arm = project.write("arm.fbx", ARM.replace("maps\\cloth.png", "my maps\\é 100%.PNG"));
    assert_eq!(Model::open(arm).unwrap().warnings(), []);
}

#[test]
fn nothing_is_fetched_from_a_network() {
    let (project, server) = (Project::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("http://{}/m.bin", server.local_addr().unwrap());
    project.write("m.gltf", linked(&address));
    assert_holds(&project.stderr("check m.gltf", 3), &[&address, "never reaches a network", "download"]);
    project.write("m.glb", textured(&address).bytes());
    assert_holds(&project.stderr("check m.glb --strict", 3), &[&address, "network", "textures/m.bin"]);
    server.set_nonblocking(true).unwrap();
    assert_eq!(server.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn a_root_confines_what_a_model_links_to() {
    let project = Project::new();
    project.write("m.bin", corner_bytes());
    project.write("skin.png", png());
    project.write("inner/m.gltf", linked("../m.bin"));
    project.write("inner/m.glb", textured("../skin.png").bytes());
    project.run("check inner/m.gltf --root .", 0);
    project.run("check inner/m.glb --strict --root .", 0);
    assert_holds(&project.stderr("check inner/m.gltf --root inner", 3), &["outside the root"]);
    assert_holds(&project.stderr("check inner/m.glb --strict --root inner", 3), &["`skin.png` is missing"]);
}

#[test]
fn a_file_that_is_no_model_says_what_it_is() {
    let project = Project::new();
    let refusal = |text: &str| Model::open(project.write("m.glb", text)).err().unwrap().to_string();
    assert_holds(&refusal(""), &["empty"]);
    assert_holds(&refusal("version https://git-lfs.github.com/spec/v1\n"), &["git lfs pull"]);
    project.write("mesh.bin", corner_bytes());
    assert_holds(&refusal(&linked("mess.bin")), &["cannot find", "did you mean `mesh.bin`"]);
}
