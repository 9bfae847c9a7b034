//! A VRM's expressions, look-at and constraints, and VRM animations.

use super::*;

const BONES: &str = "hips spine chest neck head leftUpperArm leftLowerArm leftHand leftUpperLeg leftLowerLeg leftFoot \
                     rightUpperArm rightLowerArm rightHand rightUpperLeg rightLowerLeg rightFoot";

fn humanoid() -> Value {
    json!({"humanBones": Value::from_iter(BONES.split(' ').enumerate().map(|(node, name)| (name, json!({"node": node}))))})
}

/// Its morphs are `k0` to `k3`, and `presets` have one each, in order.
fn vrm(presets: &[&str]) -> Glb {
    let mut glb = figure("k0 k1 k2 k3");
    let mut table = json!({"humanoid": humanoid()});
    for (index, name) in presets.iter().enumerate() {
        table["expressions"]["preset"][name] =
            json!({"morphTargetBinds": [{"node": SKIN, "index": index, "weight": 1}]});
    }
    glb.json["extensions"] = json!({"VRMC_vrm": table});
    glb
}

fn preset<'a>(glb: &'a mut Glb, name: &str) -> &'a mut Value {
    &mut glb.json["extensions"]["VRMC_vrm"]["expressions"]["preset"][name]
}

fn happy(intensity: f64) -> String {
    format!("actions: [{{kind: expression, target: m, preset: happy, blend: 0, intensity: {intensity}}}]")
}

#[test]
fn an_expression_may_be_binary_and_may_hold_back_the_mouth() {
    let mut glb = vrm(&["aa", "happy"]);
    let most = |glb: &Glb, intensity| {
        let shown = show(glb, &scene(2, "", &format!("{LINE}, {}", happy(intensity))));
        ["k0", "k1"].map(|name| (shown.most(name) * 100.0).round())
    };
    assert_eq!(most(&glb, 0.25), [100.0, 25.0]);
    preset(&mut glb, "happy")["overrideMouth"] = "blend".into();
    assert_eq!(most(&glb, 0.25), [75.0, 25.0]);
    preset(&mut glb, "happy")["isBinary"] = true.into();
    assert_eq!([most(&glb, 0.25), most(&glb, 0.75)], [[100.0, 0.0], [0.0, 100.0]]);
}

#[test]
fn vrm_0_has_percentages_and_its_morphs_keep_their_numbers() {
    let mut glb = figure("first second");
    let mesh = &mut glb.json["meshes"][0];
    mesh["primitives"][0]["extras"] = mesh["extras"].take();
    mesh["name"] = "Face".into();
    let joy = json!({"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 1, "weight": 50}]});
    glb.json["extensions"] = json!({"VRM": {"blendShapeMaster": {"blendShapeGroups": [joy]}}});
    assert_eq!(show(&glb, &scene(2, "", &happy(1.0))).morph(5, "second"), 0.5);
    let set = "actions: [{kind: set, target: m, property: morph.Face.0, value: 1}]";
    assert_eq!(show(&glb, &scene(1, "", set)).morph(5, "first"), 1.0);
}

#[test]
fn a_colour_bind_is_drawn_and_one_of_mtoons_is_named() {
    let mut glb = vrm(&[]);
    let unlit = json!({"KHR_materials_unlit": {}});
    glb.push("materials", json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}, "extensions": unlit}));
    glb.json["meshes"][0]["primitives"][0]["material"] = 0.into();
    let bind = |kind: &str| json!({"material": 0, "type": kind, "targetValue": [1, 0, 0, 1]});
    *preset(&mut glb, "happy") = json!({"materialColorBinds": [bind("color"), bind("rimColor")]});
    let shown = show(&glb, &scene(2, "", &happy(1.0).replace("blend", "start: 1, blend")).replace("64", "200"));
    let has = |frame, color: [u8; 4]| shown.film.frame(frame).unwrap().rgba().as_chunks().0.contains(&color);
    let [red, blue] = [[255, 0, 0, 255], [0, 0, 255, 255]];
    assert_eq!([has(0, blue), has(0, red), has(30, blue), has(30, red)], [true, false, false, true]);
    assert_holds(&shown.film.warning_text(), &["`happy`", "`rimColor`", "not drawn"]);
    assert_eq!(show(&glb, &scene(1, "", "")).film.warning_text(), "");
}

#[test]
fn eye_bones_turn_by_their_inner_and_outer_maps() {
    let mut glb = vrm(&[]);
    let skull = skull(&mut glb);
    for (name, x) in [("left", 0.03), ("right", -0.03)] {
        let eye = joint(&mut glb, skull, name, Vec3::new(x, 0.05, 0.05));
        joint(&mut glb, eye, &format!("{name} pupil"), Vec3::Z * 0.1);
        glb.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][format!("{name}Eye")] = json!({"node": eye});
    }
    let map = |output: f64| json!({"inputMaxValue": 90, "outputScale": output});
    glb.json["extensions"]["VRMC_vrm"]["lookAt"] =
        json!({"type": "bone", "rangeMapHorizontalInner": map(10.0), "rangeMapHorizontalOuter": map(20.0)});
    let gaze = "actions: [{kind: expression, target: m, axes: {gaze_x: 0.5}}]";
    let shown = show(&glb, &scene(2, "", gaze));
    let degrees = ["left", "right"].map(|eye| {
        let direction = shown.direction(12, eye, &format!("{eye} pupil"));
        libm::atan2f(direction.x, direction.z).to_degrees()
    });
    crate::support::assert_near(degrees, [10.0, 5.0], 0.05);
}

/// Joints `a` and `b`, each with a child along x, under a clip that turns `a` by `turn`.
fn constrained(constraint: impl Fn(usize) -> Value, turn: Quat) -> Glb {
    let mut glb = vrm(&[]);
    let [a, b] = [("a", 0.0), ("b", 1.0)].map(|(name, y)| {
        let node = joint(&mut glb, TOP, name, Vec3::Y * y);
        joint(&mut glb, node, &format!("{name} end"), Vec3::X);
        node
    });
    glb.json["nodes"][b]["extensions"] = json!({"VRMC_node_constraint": {"constraint": constraint(a)}});
    glb.keys("Turn", a, "rotation", &[(0.0, turn.to_array())]);
    glb
}

#[test]
fn each_kind_of_constraint_turns_its_node() {
    let direction = |constraint: &dyn Fn(usize) -> Value, turn| {
        let text = scene(2, "", "").replace("clip: null", "clip: Turn");
        show(&constrained(constraint, turn), &text).direction(0, "b", "b end")
    };
    let twist = Quat::from_rotation_y(1.0);
    let both = Quat::from_rotation_z(0.5) * twist;
    for (found, expected) in [
        (direction(&|a| json!({"rotation": {"source": a}}), both), both * Vec3::X),
        (direction(&|a| json!({"roll": {"source": a, "rollAxis": "Y"}}), both), twist * Vec3::X),
        (
            direction(&|a| json!({"roll": {"source": a, "rollAxis": "Y", "weight": 0.5}}), both),
            Quat::from_rotation_y(0.5) * Vec3::X,
        ),
        (direction(&|a| json!({"aim": {"source": a, "aimAxis": "NegativeX"}}), both), Vec3::Y),
    ] {
        assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
    }
}

#[test]
fn an_unsound_table_is_refused_in_format_2_and_left_out_in_format_1() {
    let with = |name: &str, table: Value| {
        let mut glb = vrm(&[]);
        glb.json["extensions"][name] = table;
        glb
    };
    let chain = |joints: Value| with("VRMC_springBone", json!({"springs": [{"joints": joints}]}));
    let expression = |table: Value| with("VRMC_vrm", json!({"expressions": {"preset": {"aa": table}}}));
    for (glb, words) in [
        (constrained(|a| json!({"rotation": {"source": a + 2}}), Quat::IDENTITY), "circle of sources"),
        (constrained(|a| json!({"roll": {"source": a, "rollAxis": "W"}}), Quat::IDENTITY), "an axis such as `X`"),
        (chain(json!([{"node": 0}, {"node": 99}])), "node 99"),
        (chain(json!([{"node": 4}, {"node": 0}])), "`hips` does not hang from `head`"),
        (chain(json!([{"node": 3, "stiffness": 1e30}, {"node": 4}])), "`stiffness`"),
        (expression(json!({"morphTargetBinds": 3})), "the list `morphTargetBinds`"),
        (expression(json!({"overrideBlink": "maybe"})), "none, block or blend"),
    ] {
        assert_holds(&refusal(&glb, &scene(2, "", "")), &["cannot use", "m.glb", words]);
        assert_holds(&show(&glb, &scene(1, "", "")).film.warning_text(), &["left out", words]);
    }
    let many = Value::from_iter((0..10_001).map(|number| (number.to_string(), json!({}))));
    let crowded = with("VRMC_vrm", json!({"expressions": {"custom": many}}));
    assert_holds(&refusal(&crowded, &scene(1, "", "")), &["limit of 10000 expressions"]);
}

/// A VRM animation whose bones' names mean nothing. It raises `happy`, looks 45° left, and bends a finger.
fn animation() -> Glb {
    let mut glb = fleshed_figure();
    for key in ["meshes", "skins", "animations"] {
        glb.json.as_object_mut().unwrap().remove(key);
    }
    let nodes = glb.json["nodes"].as_array_mut().unwrap();
    nodes.pop();
    for (index, node) in nodes.iter_mut().enumerate() {
        node["name"] = format!("n{index}").into();
    }
    let [happy, look] = [0; 2].map(|_| glb.push("nodes", json!({})));
    let mut humanoid = humanoid();
    let finger = hang(&mut glb, 7, json!({"rotation": hand_roll().inverse().to_array()}));
    humanoid["humanBones"]["leftRingProximal"] = json!({"node": finger});
    glb.keys("Act", happy, "translation", &[(0.0, [0.0; 3]), (2.0, [2.0, 0.0, 0.0])]);
    glb.keys("Act", look, "rotation", &[(0.0, Quat::from_rotation_y(45f32.to_radians()).to_array())]);
    let bends = [0.0, -1.0].map(|angle| (hand_roll().inverse() * Quat::from_rotation_z(angle)).to_array());
    glb.keys("Act", finger, "rotation", &[(0.0, bends[0]), (1.0, bends[1])]);
    let expressions = json!({"preset": {"happy": {"node": happy}}});
    let table = json!({"humanoid": humanoid, "expressions": expressions, "lookAt": {"node": look}});
    glb.json["extensions"] = json!({"VRMC_vrm_animation": table});
    glb
}

/// The rest orientation of the figure's left hand.
fn hand_roll() -> Quat {
    Quat::from_scaled_axis(Vec3::new(0.7, -0.4, 0.2) * 7.0)
}

#[test]
fn a_vrm_animation_moves_fingers_expressions_and_eyes() {
    let play = |glb: &Glb| {
        let project = Project::new();
        project.write("act.vrma", animation().bytes());
        show_with(project, glb, &scene(2, "clips: act.vrma", "").replace("clip: null", "clip: Act"))
    };
    let mut glb = vrm(&["happy", "lookLeft"]);
    let finger = joint(&mut glb, 7, "knuckle", Vec3::ZERO);
    joint(&mut glb, finger, "nail", hand_roll().inverse() * Vec3::X * 0.05);
    let table = &mut glb.json["extensions"]["VRMC_vrm"];
    table["humanoid"]["humanBones"]["leftRingProximal"] = json!({"node": finger});
    table["lookAt"] = json!({"type": "expression"});
    let shown = play(&glb);
    assert_eq!(shown.film.warning_text(), "");
    crate::support::assert_near(
        [shown.morph(12, "k0"), shown.morph(40, "k0"), shown.morph(0, "k1")],
        [0.5, 1.0, 0.5],
        1e-3,
    );
    let [straight, bent] = [0, 24].map(|frame| shown.direction(frame, "knuckle", "nail"));
    assert!(bent.abs_diff_eq(Quat::from_rotation_z(-1.0) * straight, 1e-2), "{straight} to {bent}");

    let arkit = play(&figure("mouthSmileLeft eyeLookOutLeft"));
    assert!(arkit.morph(24, "mouthSmileLeft") > 0.5 && arkit.morph(24, "eyeLookOutLeft") == 1.0);
}
