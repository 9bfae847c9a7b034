//! Bones that swing.

use super::*;

const STEP: &str = "actions: [{kind: tween, target: m, property: x, to: 1, start: 0.2, duration: 0.4}]";

/// A figure with three joints that hang from nothing that life moves, and the first of them.
fn tailed() -> (Glb, usize) {
    let mut glb = figure("");
    let root = joint(&mut glb, TOP, "root", Vec3::Y);
    let middle = joint(&mut glb, root, "middle", Vec3::NEG_Y * 0.2);
    joint(&mut glb, middle, "tip", Vec3::NEG_Y * 0.2);
    (glb, root)
}

/// The same on VRM 1's springs. `settings` are each joint's.
fn sprung(settings: Value) -> Glb {
    let (mut glb, root) = tailed();
    let mut joints = vec![settings; 3];
    for (index, joint) in joints.iter_mut().enumerate() {
        joint["node"] = (root + index).into();
    }
    glb.json["extensions"] = json!({"VRMC_springBone": {"springs": [{"joints": joints}]}});
    glb
}

fn lean(shown: &Shown, frame: usize) -> f32 {
    shown.direction(frame, "root", "tip").x
}

fn widest(shown: &Shown) -> f32 {
    (0..shown.frames.len()).map(|frame| lean(shown, frame).abs()).fold(0.0, f32::max)
}

#[test]
fn a_loose_chain_lags_overshoots_and_comes_to_rest() {
    let text = scene(1, "springs: {root: floppy}", STEP).replace("duration: 2", "duration: 6");
    let shown = show(&tailed().0, &text);
    assert!(lean(&shown, 10) < -0.2 && (14..30).any(|frame| lean(&shown, frame) > 0.1));
    assert!(lean(&shown, 143).abs() < 0.005);
    assert!((shown.joint(10, "tip").distance(shown.joint(10, "middle")) - 0.2).abs() < 1e-4);

    assert_holds(&refusal(&tailed().0, &scene(2, "springs: {rot: soft}", "")), &["did you mean `root`"]);
    assert_holds(&show(&tailed().0, &scene(2, "springs: {tip: soft}", "")).film.warning_text(), &["no far end"]);
}

#[test]
fn a_vrms_springs_swing_while_life_is_on_and_unless_they_are_centred_or_held() {
    let mut glb = sprung(json!({}));
    assert!(lean(&show(&glb, &scene(2, "life: true", STEP)), 9) < -0.1);
    assert!(widest(&show(&glb, &scene(2, "", STEP))) < 1e-5);
    assert!(widest(&show(&glb, &scene(2, "life: true, springs: {root: false}", STEP))) < 1e-5);
    let jump = "actions: [{kind: set, target: m, property: x, value: 9, start: 1}]";
    assert!(widest(&show(&glb, &scene(2, "life: true", jump))) < 1e-3);
    glb.json["extensions"]["VRMC_springBone"]["springs"][0]["center"] = TOP.into();
    assert!(widest(&show(&glb, &scene(2, "life: true", STEP))) < 1e-3);
}

#[test]
fn gravity_and_colliders_have_had_their_way_by_the_first_frame() {
    let blown = sprung(json!({"gravityDir": [1, 0, 0], "gravityPower": 1}));
    let pulled = show(&blown, &scene(2, "life: true", "")).direction(0, "root", "middle");
    assert!(pulled.abs_diff_eq(Vec3::new(1.0, -1.0, 0.0).normalize(), 0.02), "{pulled}");

    let mut glb = sprung(json!({"hitRadius": 0.02}));
    let table = &mut glb.json["extensions"]["VRMC_springBone"];
    let capsule = json!({"offset": [-0.03, 0.8, -1], "tail": [-0.03, 0.8, 1], "radius": 0.08});
    table["colliders"] = json!([{"node": TOP, "shape": {"capsule": capsule}}]);
    table["colliderGroups"] = json!([{"colliders": [0]}]);
    table["springs"][0]["colliderGroups"] = json!([0]);
    let middle = show(&glb, &scene(2, "life: true", "")).joint(0, "middle");
    assert!((middle.distance(Vec3::new(-0.03, 0.8, 0.0)) - 0.1).abs() < 0.005, "{middle}");
}

#[test]
fn vrm_0_has_its_colliders_in_unitys_axes() {
    let (mut glb, root) = tailed();
    let colliders = json!([{"node": TOP, "colliders": [{"offset": {"x": 0, "y": 0.8, "z": 0.03}, "radius": 0.08}]}]);
    let groups = json!([{"bones": [root], "center": -1, "colliderGroups": [0], "stiffiness": 1}]);
    glb.json["extensions"] =
        json!({"VRM": {"secondaryAnimation": {"boneGroups": groups, "colliderGroups": colliders}}});
    // Unity's +z is ahead of the figure, so the bone is pushed behind it.
    assert!(show(&glb, &scene(2, "life: true", "")).joint(0, "middle").z < -0.05);
}

#[test]
fn a_swing_is_the_same_drawn_alone_and_across_a_block_or_a_cut() {
    let glb = sprung(json!({"dragForce": 0.1, "stiffness": 0.3}));
    for keys in ["life: true", "springs: {root: floppy}"] {
        let late = STEP.replace("0.2", "9.5");
        let text = |seconds: &str| scene(2, keys, &late).replace("duration: 2", seconds);
        let whole = show(&glb, &text("duration: 11"));
        let cut = show(&glb, &(text("duration: 10") + "- {continue: s, duration: 1}\n"));
        assert!((240..250).any(|frame| lean(&whole, frame).abs() > 0.1));
        for frame in 238..260 {
            assert!((lean(&whole, frame) - lean(&cut, frame)).abs() < 0.01, "{keys} at {frame}");
        }
        let project = Project::new();
        project.write("m.glb", glb.bytes());
        assert_eq!(poses(&project.film(&text("duration: 11")), "255")[0], whole.frames[255]);
    }
}
