//! Other people's humanoids. `PEGBAR_REFERENCE` names their folder.

use super::*;
use crate::reference::{read_json, reference};

const LIBRARY: &str = "Quaternius_UAL/AnimationLibrary_Godot_Standard.gltf";

fn model(name: &str) -> Model {
    Model::open(reference("models").join(name)).unwrap()
}

#[test]
#[ignore = "needs PEGBAR_REFERENCE"]
fn every_listed_skeleton_maps_as_it_is_labelled() {
    for listed in read_json(&reference("models/skeleton-names.json"))["skeletons"].as_array().unwrap() {
        let Some(labels) = listed["mapping"].as_object() else {
            assert_eq!(model(listed["source"].as_str().unwrap()).humanoid(), None);
            continue;
        };
        // The list has no positions, so each labelled bone is put in a T-pose, and the rest at the hips.
        let bones = listed["names"].as_array().unwrap().iter().zip(listed["parents"].as_array().unwrap()).map(
            |(name, parent)| {
                let role = labels.iter().find(|(_, bone)| *bone == name).map_or("hips", |(role, _)| role);
                (name.as_str().unwrap().into(), parent.as_u64().map(|parent| parent as usize), t_pose(role))
            },
        );
        let found = open(&skeleton(&bones.collect::<Vec<_>>(), 1.0));
        let found = found.humanoid().unwrap_or_else(|| panic!("{} does not map", listed["convention"]));
        for (role, bone) in labels {
            assert_eq!(
                found.iter().find(|(own, _)| own.name() == role).map(|&(_, bone)| bone),
                bone.as_str(),
                "{} {role}",
                listed["convention"]
            );
        }
    }
}

#[test]
#[ignore = "needs PEGBAR_REFERENCE"]
fn borrowed_clips_keep_their_limbs_within_five_degrees() {
    for source in ["pab_walk.fbx", LIBRARY, "RobotExpressive.glb", "Mannequiny.glb"].map(model) {
        for target in ["Mesh2Motion_female.glb", "Quaternius_Robot.fbx"] {
            let borrower = model(target).with_clips_of(&source).unwrap();
            for clip in source.clips().into_iter().filter(|clip| !clip.is_procedural) {
                let [a, b] =
                    [&source, &borrower].map(|model| model.pose_at(&clip.source_name, 0.37 * clip.duration).unwrap());
                assert!(worst_limb_angle(&a, &b) < 5.0, "{} on {target}: {}", clip.name, worst_limb_angle(&a, &b));
            }
        }
    }
}

#[test]
#[ignore = "needs PEGBAR_REFERENCE"]
fn every_humanoid_walks_on_the_floor_falls_and_rests() {
    let names = [
        "CesiumMan.glb",
        "KayKit_Knight.glb",
        "Mannequiny.glb",
        "Mesh2Motion_female.glb",
        "RobotExpressive.glb",
        "RiggedFigure.glb",
        "maya_kenney_character_7700_binary.fbx",
        LIBRARY,
    ];
    for name in names {
        let keys = format!("file: {:?}, height: 1.75, clip: Look", reference("models").join(name));
        let m = track(
            11.0,
            &keys,
            FLOOR,
            "{kind: play, target: m, animation: walk, args: {distance: 2}}, {kind: ragdoll, target: m, impulse: [0, 0, -40], start: 5}",
        );
        assert!(m.role(0, "foot_l").y.min(m.role(0, "foot_r").y) < 0.25, "{name} floats");
        assert!(
            m.role(240, "head").y < 0.7 && m.role(240, "head") == m.role(263, "head"),
            "{name}: {}",
            m.role(240, "head")
        );
    }
}

#[test]
#[ignore = "needs PEGBAR_REFERENCE"]
fn a_walk_climbs_a_mesh_staircase_and_a_fox_can_walk() {
    let stairs = format!(
        "{FLOOR}, {{id: stairs, kind: model, file: {:?}, collider: true, scale: 0.4}}",
        reference("models/KayKit_stairs.glb")
    );
    let m = track(
        7.0,
        "position: [0, 0, 2.5], yaw: 180, ik: {feet: true}",
        &stairs,
        "{kind: play, target: m, animation: walk, args: {to: [0, 0, 0.15]}}",
    );
    assert!((m.bounds(m.last())[0].y - 1.6).abs() < 0.02, "{:?}", m.bounds(m.last()));
    let fox = track(
        5.0,
        &format!("file: {:?}, height: 0.6", reference("models/Fox.glb")),
        "",
        "{kind: play, target: m, animation: walk, args: {to: [2, 0, 0]}}",
    );
    assert_eq!((fox.clip(40), fox.position(fox.last()), fox.number(fox.last(), "yaw")), ("Walk", Vec3::X * 2.0, 90.0));
}
