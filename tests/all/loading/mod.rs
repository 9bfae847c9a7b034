//! Model files, built in code.

mod allowed;
mod as_saved;
mod limits;
mod mutations;
mod unsound;

use pegbar::Model;
use serde_json::json;

use crate::support::glb::Glb;
use crate::support::{Project, assert_holds, assert_near, crab};

const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// Two quads on two bones, with a blend shape, a texture and the clip `Bend`.
const ARM: &str = include_str!("arm.fbx");

fn triangle() -> Glb {
    let mut file = Glb::new();
    let positions = file.floats(&CORNERS);
    file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
    file.push("nodes", json!({"mesh": 0}));
    file
}

fn textured(uri: &str) -> Glb {
    let mut file = triangle();
    file.push("images", json!({"uri": uri}));
    file.push("textures", json!({"source": 0}));
    file.push("materials", json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    file
}

fn open(file: &Glb) -> Result<Model, pegbar::Error> {
    Model::open(Project::new().write("m.glb", file.bytes()))
}

#[test]
fn eight_weights_that_do_not_sum_to_one_are_all_used_and_normalised() {
    let mut file = triangle();
    for set in 0..2u16 {
        let (joints, weights) =
            (file.shorts(&[[0, 1, 2, 3].map(|joint| joint + 4 * set); 3]), file.floats(&[[0.5; 4]; 3]));
        let attributes = &mut file.json["meshes"][0]["primitives"][0]["attributes"];
        (attributes[format!("JOINTS_{set}")], attributes[format!("WEIGHTS_{set}")]) = (joints.into(), weights.into());
    }
    let joints: Vec<usize> = (0..8).map(|z| file.push("nodes", json!({"translation": [0, 0, z]}))).collect();
    file.json["nodes"][0]["skin"] = file.push("skins", json!({"joints": joints})).into();
    assert_near(open(&file).unwrap().rest_pose().vertices()[1], [1.0, 0.0, 3.5], 1e-6);
}

#[test]
fn the_skinned_rest_pose_equals_the_mesh() {
    let model = Model::open(Project::new().write("crab.vrm", crab::build())).unwrap();
    let shell = &model.rest_pose().meshes()[0];
    assert_near(shell.positions().next().unwrap(), [0.0, 0.48, 0.0], 1e-6);
    assert_near(shell.normals().next().unwrap(), [0.0, 1.0, 0.0], 1e-6);
}

#[test]
fn quantized_and_sparse_positions_are_read() {
    let mut file = triangle();
    let quantized = file.shorts(&[[0, 0, 0], [32_767, 0, 0], [0, -32_767i16 as u16, 0]]);
    let (places, values) = (file.view(&[0]), file.view(&[0, 0, 0, 0, 0xff, 0x7f]));
    let accessor = &mut file.json["accessors"][quantized];
    (accessor["componentType"], accessor["normalized"]) = (5122.into(), true.into());
    accessor["sparse"] =
        json!({"count": 1, "indices": {"bufferView": places, "componentType": 5121}, "values": {"bufferView": values}});
    file.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = quantized.into();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    assert_eq!(open(&file).unwrap().rest_pose().vertices(), [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]]);
}

/// The triangle at z = 2, compressed with meshoptimizer.
fn packed_triangle() -> Glb {
    let mut file = triangle();
    let (vertices, indices) = (
        meshopt::encode_vertex_buffer(&CORNERS.map(|[x, y, _]| [x, y, 2.0f32])).unwrap(),
        meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap(),
    );
    let accessors = [file.accessor(&vertices, 5126, 3, 3), file.accessor(&indices, 5123, 1, 3)];
    for (accessor, (mode, stride)) in accessors.into_iter().zip([("ATTRIBUTES", 12), ("TRIANGLES", 2)]) {
        let view = &mut file.json["bufferViews"][accessor];
        let packed = json!({"buffer": 0, "byteOffset": view["byteOffset"], "byteLength": view["byteLength"], "byteStride": stride, "count": 3, "mode": mode});
        view["extensions"] = json!({"EXT_meshopt_compression": packed});
    }
    file.json["meshes"][0]["primitives"][0] =
        json!({"attributes": {"POSITION": accessors[0]}, "indices": accessors[1]});
    file
}

#[test]
fn meshopt_views_are_unpacked() {
    assert_eq!(open(&packed_triangle()).unwrap().rest_pose().bounds(), Some([[0.0, 0.0, 2.0], [1.0, 1.0, 2.0]]));
}

#[test]
fn a_texture_with_a_dead_path_is_found_nearby_or_reported() {
    let (project, file) = (Project::new(), textured("C:\\art\\Skin.TGA"));
    let path = project.write("m.glb", file.bytes());
    assert_holds(
        &Model::open(&path).unwrap().warnings()[0].to_string(),
        &["`Skin.TGA` is missing", "textures/Skin.TGA"],
    );
    std::fs::create_dir(project.path("Textures")).unwrap();
    image::RgbImage::new(2, 2).save(project.path("Textures/skin.tga")).unwrap();
    assert_eq!(Model::open(&path).unwrap().warnings(), []);
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    type Damage = fn(&mut serde_json::Value);
    let cases: [(Damage, &str); 5] = [
        (|json| json["extensionsRequired"] = json!(["KHR_texture_basisu"]), "KHR_texture_basisu"),
        (|json| json["nodes"][0]["children"] = json!([0]), "its own ancestor"),
        (|json| json["nodes"][0]["mesh"] = 7.into(), "mesh 7"),
        (|json| json["accessors"][0]["count"] = 4.into(), "shorter than it says"),
        (|json| json["accessors"][0]["count"] = 4_000_000_000u32.into(), "limit"),
    ];
    for (damage, cause) in cases {
        let mut file = triangle();
        damage(&mut file.json);
        assert_holds(&open(&file).err().unwrap().to_string(), &[cause]);
    }
}

#[test]
fn no_cut_or_changed_byte_panics() {
    let (project, whole) = (Project::new(), crab::build());
    let json_end = 20 + u32::from_le_bytes(whole[12..16].try_into().unwrap()) as usize;
    let digits = (20..json_end).filter(|&at| whole[at].is_ascii_digit() && whole[at - 1] == b':').step_by(7);
    let changed = (0..20).chain(digits).map(|at| [&whole[..at], b"9", &whole[at + 1..]].concat());
    let cut = [0, 3, 11, 19, json_end, whole.len() - 1].map(|length| whole[..length].to_vec());
    let refused = changed
        .chain(cut)
        .filter(|bytes| Model::open(project.write("m.glb", bytes)).map(|model| model.rest_pose().bounds()).is_err());
    assert!(refused.count() > 30);
}

#[test]
fn an_ascii_fbx_is_converted_to_metres_with_y_up() {
    let text = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "UpAxisSign", "int", "Integer", "",1
  P: "CoordAxis", "int", "Integer", "",0
  P: "CoordAxisSign", "int", "Integer", "",1
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 { a: 0,0,0,100,0,0,100,0,200,0,0,200 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  }
  Model: 2, "Model::wall", "Mesh" { }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
}
"#;
    let project = Project::new();
    let model = Model::open(project.write("wall.FBX", text)).unwrap();
    assert_near(model.rest_pose().bounds().unwrap()[1], [1.0, 2.0, 0.0], 1e-6);
    assert_holds(
        &String::from_utf8(project.run("inspect wall.FBX", 0).stdout).unwrap(),
        &["2.000 tall", "wall: 2 triangles"],
    );
}

#[test]
fn a_model_file_renders_with_no_scene() {
    let project = Project::new();
    project.run("render art/crab.glb --clip wave --scale 0.05 -o #.png", 0);
    assert!(project.path("17.png").exists() && !project.path("18.png").exists());
    assert_ne!(project.read("0.png"), project.read("5.png"));
}

#[test]
fn a_vrm_0_figure_is_turned_to_face_the_camera() {
    let mut file = triangle();
    file.json["extensions"] = json!({"VRM": {}});
    assert_near(open(&file).unwrap().rest_pose().vertices()[1], [-1.0, 0.0, 0.0], 1e-6);
}

#[test]
fn an_empty_take_is_listed_but_is_not_the_default() {
    let mut file = triangle();
    file.keys("Idle", 0, "translation", &[(0.0, [0.0; 3]), (3.0, [0.0; 3])]);
    file.keys("Rise", 0, "translation", &[(0.0, [0.0; 3]), (1.0, [0.0, 1.0, 0.0])]);
    let model = open(&file).unwrap();
    assert_eq!((model.clips()[0].duration, pegbar::Animator::new(&model).clip()), (3.0, Some("Rise")));
}
