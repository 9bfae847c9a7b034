//! Recognising skeletons, and moving clips between them.

use super::*;
use crate::support::assert_holds;

fn bone_of(model: &Model, role: Role) -> Option<String> {
    model.humanoid()?.into_iter().find(|&(own, _)| own == role).map(|(_, bone)| bone.into())
}

#[test]
fn bones_with_meaningless_names_are_found_by_their_shape() {
    let number = |role: &str| Role::ALL.iter().position(|own| own.name() == role).unwrap();
    let model = open(&skeleton(&plain_bones(|role| format!("Bone.{:03}", number(role))), 1.0));
    for (index, &role) in Role::ALL.iter().enumerate() {
        assert_eq!(bone_of(&model, role), Some(format!("Bone.{index:03}")));
    }
}

#[test]
fn a_figure_on_all_fours_is_no_humanoid_whatever_its_names() {
    let mut bones = plain_bones(str::to_owned);
    for (name, _, place) in &mut bones {
        *place = match place.x.abs() {
            0.0 => Vec3::new(0.0, 0.9, place.y - 0.95),
            out if name.contains("arm") || name.contains("hand") => {
                Vec3::new(0.1 * place.x.signum(), 1.15 - 1.4 * out, 0.5)
            }
            _ => *place,
        };
    }
    assert_eq!(open(&skeleton(&bones, 1.0)).humanoid(), None);
}

#[test]
fn a_vrm_table_outranks_names_in_both_versions() {
    let names = "hips spine chest neck head leftUpperArm leftLowerArm leftHand leftUpperLeg leftLowerLeg leftFoot \
                 rightUpperArm rightLowerArm rightHand rightUpperLeg rightLowerLeg rightFoot";
    let by_key =
        serde_json::Value::from_iter(names.split(' ').enumerate().map(|(node, name)| (name, json!({"node": node}))));
    let listed = names.split(' ').enumerate().map(|(node, name)| json!({"bone": name, "node": node})).collect();
    for (extension, table) in [("VRMC_vrm", by_key), ("VRM", listed)] {
        let mut glb =
            skeleton(&plain_bones(|role| role.replace("_l", "_x").replace("_r", "_l").replace("_x", "_r")), 1.0);
        glb.json["extensions"] = json!({extension: {"humanoid": {"humanBones": table}}});
        assert_eq!(bone_of(&open(&glb), Role::HandL).as_deref(), Some("hand_r"));
    }
}

#[test]
fn missing_bones_are_named_and_can_be_chosen() {
    let project = Project::new();
    project.write("odd.glb", skeleton(&plain_bones(|role| role.replace("head", "noggin")), 1.0).bytes());
    let film = |keys: &str| {
        let text = scene(
            1.0,
            &format!("{{id: m, kind: model, file: odd.glb, {keys}}}"),
            "{kind: look_at, target: m, toward: [1, 1, 1]}",
        );
        crate::support::open(project.write("scene.yaml", text))
    };
    assert_holds(
        &film("").err().unwrap().to_string(),
        &["`look_at` needs a humanoid", "no bone for head", "humanoid:"],
    );
    assert_holds(&film("humanoid: {head: nogin}").err().unwrap().to_string(), &["nogin", "did you mean `noggin`"]);
    assert!(Track::of(&film("humanoid: {head: noggin}").unwrap()).gaze(5).x > 0.5);
    let chosen = Model::open(project.path("odd.glb")).unwrap().with_roles(&[(Role::Head, "noggin")]).unwrap();
    assert_eq!(bone_of(&chosen, Role::Chest).as_deref(), Some("chest"));
}

#[test]
fn what_needs_bones_is_refused_on_a_crab() {
    let crab = "{id: m, kind: model, file: art/crab.glb}";
    for action in [
        "kind: ragdoll",
        "kind: play, animation: nod",
        "kind: play, animation: point",
        "kind: play, clip: Sit",
        "kind: play, clip: Wave, body: upper",
    ] {
        assert_holds(&refusal(crab, &format!("{{target: m, {action}}}")), &["humanoid", "hips", "hand_l"]);
    }
}

/// In an A-pose, with short legs, other names and other units, and a clip that bends every joint.
fn dancer() -> Glb {
    let mut bones = plain_bones(|role| format!("rig:{}", role.replace("upper_arm", "Bicep").replace("shin", "Calf")));
    for (_, _, place) in &mut bones {
        place.y = place.y.min(0.9) * 0.6 + (place.y - 0.9).max(0.0) - (place.x.abs() - 0.2).max(0.0) * 0.8;
    }
    let mut glb = skeleton(&bones, 0.01);
    for bone in 0..bones.len() {
        let rest = Quat::from_array(serde_json::from_value(glb.json["nodes"][bone]["rotation"].clone()).unwrap());
        let bent = rest * Quat::from_scaled_axis(Vec3::new(0.5, 0.1 * (bone % 5) as f32, -0.4));
        glb.keys("Dance", bone, "rotation", &[(0.0, rest.to_array()), (1.0, bent.to_array())]);
    }
    glb
}

#[test]
fn a_borrowed_clip_points_every_limb_the_same_way() {
    let mut astray = plain_bones(str::to_owned);
    // Feet under the root, and arms under the neck.
    [astray[10].1, astray[16].1, astray[5].1, astray[11].1] = [None, None, Some(3), Some(3)];
    let source = open(&dancer());
    for target in
        [Model::mannequin(), open(&skeleton(&plain_bones(str::to_owned), 100.0)), open(&skeleton(&astray, 1.0))]
    {
        let target = target.with_clips_of(&source).unwrap();
        for time in [0.0, 0.4, 1.0] {
            let angle =
                worst_limb_angle(&source.pose_at("Dance", time).unwrap(), &target.pose_at("Dance", time).unwrap());
            assert!(angle < 0.5, "{angle} degrees at {time} s");
        }
    }
}

#[test]
fn a_clip_that_binds_no_bone_is_refused_and_one_with_the_same_names_plays() {
    assert_holds(
        &refusal("{id: m, kind: model, clips: [art/crab.glb]}", ""),
        &["scene.yaml:5:", "crab.glb", "moves no bone"],
    );
    let crab = Model::open(crate::support::own("scenes/art/crab.glb")).unwrap();
    let doubled = crab.with_clips_of(&crab).unwrap();
    assert_eq!(doubled.clips().len(), 2 * crab.clips().len());
    assert_eq!(doubled.pose_at("Wave", 0.3).unwrap().joints(), crab.pose_at("Wave", 0.3).unwrap().joints());
}

#[test]
fn every_act_loops_with_no_seam_and_keeps_its_limbs_whole() {
    for model in [Model::mannequin(), open(&dancer())] {
        let acts: Vec<_> = model.clips().into_iter().filter(|clip| clip.is_procedural).collect();
        assert_eq!(acts.len(), 8);
        let shin = |pose: &ModelPose| at(pose, Role::ShinL).distance(at(pose, Role::FootL));
        for act in acts {
            let [first, next, before, last] =
                [0.0, 0.002, act.duration - 0.002, act.duration].map(|time| model.pose_at(&act.name, time).unwrap());
            for &role in Role::ALL {
                let jolt = (at(&next, role) - at(&first, role)).distance(at(&last, role) - at(&before, role)) / 0.002;
                let is_landing = ["Walk", "Run"].contains(&act.name.as_str());
                assert!(
                    at(&first, role).distance(at(&last, role)) < 1e-4 && (jolt < 0.05 || is_landing),
                    "{} {role:?}: {jolt}",
                    act.name
                );
            }
            assert!((shin(&next) - shin(&model.rest_pose())).abs() < 1e-4);
        }
    }
}

#[test]
fn a_stride_scales_with_the_legs() {
    let speed = |size: f32| {
        let bones: Vec<_> =
            plain_bones(str::to_owned).into_iter().map(|(name, parent, place)| (name, parent, place * size)).collect();
        open(&skeleton(&bones, 1.0)).ground_velocity("Walk").unwrap().unwrap()[2]
    };
    assert!((speed(3.0) / speed(1.0) - 3.0).abs() < 0.01 && (1.0..1.3).contains(&speed(1.0)), "{}", speed(1.0));
    assert_eq!(Model::mannequin().ground_velocity("Idle").unwrap(), None);
}

#[test]
fn a_clip_that_keys_only_an_arm_leaves_the_hips_where_they_are() {
    let mut lender = skeleton(&plain_bones(str::to_owned), 1.0);
    for list in ["skins", "animations"] {
        lender.json.as_object_mut().unwrap().remove(list);
    }
    let raised = roll(2).inverse() * Quat::from_rotation_z(1.0) * roll(5);
    for (bone, turn) in [(5, raised), (6, roll(5).inverse() * roll(6))] {
        lender.keys("Up", bone, "rotation", &[(0.0, turn.to_array()), (1.0, turn.to_array())]);
    }
    let model = Model::mannequin().with_clips_of(&open(&lender)).unwrap();
    let pose = model.pose_at("Up", 0.5).unwrap();
    assert!(at(&pose, Role::Hips).distance(at(&model.rest_pose(), Role::Hips)) < 0.03);
    assert!(at(&pose, Role::HandL).y > at(&pose, Role::UpperArmL).y + 0.2);
}
