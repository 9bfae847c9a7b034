//! Faces that are known by the names of their morphs and bones, or by a scene's map.

use super::*;

const ARKIT: &str = "eyeBlinkLeft eyeBlinkRight eyeLookOutLeft eyeLookInRight eyeLookInLeft eyeLookOutRight \
                     browInnerUp browDownLeft browDownRight jawOpen mouthPucker mouthSmileLeft mouthSmileRight";

fn feeling(preset: &str) -> String {
    format!("actions: [{{kind: expression, target: m, preset: {preset}}}]")
}

#[test]
fn each_makers_names_are_found_behind_any_prefix() {
    for (morphs, preset, moved) in [
        (ARKIT, "happy", "mouthSmileRight"),
        (ARKIT, "sad", "browInnerUp"),
        ("blendShape1.browDown_L blendShape1.browDown_R", "angry", "blendShape1.browDown_R"),
        ("A02_Brow_Down_Left A03_Brow_Down_Right", "angry", "A02_Brow_Down_Left"),
        ("Face.M_F00_Fcl_MTH_Joy Face.M_F00_Fcl_ALL_Joy", "happy", "Face.M_F00_Fcl_ALL_Joy"),
        ("Sad Surprised", "afraid", "Surprised"),
    ] {
        let shown = show(&figure(morphs), &scene(2, "", &feeling(preset)));
        assert!(shown.morph(12, moved) > 0.5, "{preset} leaves {moved} at {}", shown.morph(12, moved));
    }
    assert_holds(&refusal(&figure("unhappy"), &scene(2, "", &feeling("happy"))), &["no face", "`face: {happy"]);
}

#[test]
fn life_blinks_both_eyes_and_an_authors_morph_outranks_it() {
    let long = |actions| scene(2, "life: true", actions).replace("duration: 2", "duration: 8");
    let free = show(&figure(ARKIT), &long(""));
    assert_eq!([free.most("eyeBlinkLeft"), free.most("eyeBlinkRight")], [1.0; 2]);
    let held = show(&figure(ARKIT), &long("actions: [{kind: set, target: m, property: eyeBlinkLeft, value: 0.25}]"));
    assert_eq!([held.most("eyeBlinkLeft"), held.most("eyeBlinkRight")], [0.25, 1.0]);
}

#[test]
fn the_eyes_lead_a_look_except_in_format_1() {
    let look = "actions: [{kind: look_at, target: m, toward: [3, 1.6, 3], start: 0.5}]";
    let shown = show(&figure(ARKIT), &scene(2, "", look));
    for name in ["eyeLookOutLeft", "eyeLookInRight"] {
        assert_eq!([shown.morph(11, name), shown.morph(12, name)], [0.0, 1.0]);
        assert!(shown.morph(47, name) < 0.1);
    }
    assert_eq!(shown.most("eyeLookInLeft"), 0.0);
    assert_eq!(show(&figure(ARKIT), &scene(1, "", look)).most("eyeLookOutLeft"), 0.0);
}

#[test]
fn one_jaw_is_driven() {
    let twice = show(&figure("A25_Jaw_Open Jaw_Open"), &scene(2, "", LINE));
    assert!(twice.most("Jaw_Open") > 0.9 && twice.most("A25_Jaw_Open") == 0.0);

    let glb = figure("jawOpen browInnerUp viseme_aa viseme_O");
    let both = show(&glb, &scene(2, "", &format!("{LINE}, {}", feeling("surprised"))));
    assert!(both.most("viseme_aa") > 0.9 && both.morph(24, "browInnerUp") > 0.3);
    assert!((4..48).all(|frame| both.morph(frame, "jawOpen") == 0.0));

    assert!(show(&figure(ARKIT), &scene(2, "", LINE)).most("mouthPucker") > 0.3);
    assert_eq!(show(&figure(ARKIT), &scene(1, "", LINE)).most("mouthPucker"), 0.0);
}

#[test]
fn a_line_has_the_mouth_back_once_the_author_has_shut_it() {
    let with = |value: f64| {
        let set = format!("actions: [{{kind: set, target: m, property: jawOpen, value: {value}}}]");
        show(
            &figure(ARKIT),
            &scene(2, "", &format!("{set}, {}", LINE.replace("duration: 2", "start: 0.5, duration: 1"))),
        )
    };
    assert_eq!(with(0.25).most("jawOpen"), 0.25);
    assert!(with(0.0).most("jawOpen") > 0.6);
}

#[test]
fn a_mouth_that_cannot_be_found_is_a_warning_in_format_2_alone() {
    let warnings = |format, keys| show(&figure("Gob"), &scene(format, keys, LINE)).film.warning_text();
    assert_holds(&warnings(2, ""), &["mouth cannot be found", "mouth_open"]);
    assert_eq!([warnings(1, ""), warnings(2, "face: false"), warnings(2, "face: {aa: Gob}")], [""; 3]);
}

#[test]
fn a_map_names_any_other_face() {
    let mut glb = figure("Gob Grin Cheeks");
    let shown = show(&glb, &scene(1, "face: {happy: {Grin: 1, Cheeks: 0.5}}", &feeling("happy")));
    assert_eq!([shown.morph(12, "Grin"), shown.morph(12, "Cheeks")], [1.0, 0.5]);

    let skull = skull(&mut glb);
    let hinge = joint(&mut glb, skull, "hinge", Vec3::ZERO);
    joint(&mut glb, hinge, "chin", Vec3::Z * 0.1);
    let shown = show(&glb, &scene(2, "face: {jaw: hinge}", LINE));
    assert!((0..48).any(|frame| shown.direction(frame, "hinge", "chin").y < -0.2));

    for (map, words) in [
        ("{happy: Grim}", "did you mean `Grin`"),
        ("{hapy: Grin}", "did you mean `happy`"),
        ("{eye_l: hinge}", "eye_r"),
        ("{oh: Gob}", "`aa` or `mouth_open`"),
        ("{aa: Gob, jaw: hinge}", "opened by its morphs"),
    ] {
        assert_holds(&refusal(&glb, &scene(2, &format!("face: {map}"), "")), &[words]);
    }
}

#[test]
fn a_mood_crosses_a_cut_and_a_lines_emotion_ends_with_it() {
    let two_shots = scene(2, "", &feeling("happy")) + "- {continue: s, duration: 1}\n";
    let shown = show(&figure(ARKIT), &two_shots);
    assert!(shown.morph(47, "mouthSmileLeft") > 0.5);
    assert_eq!(shown.morph(48, "mouthSmileLeft"), shown.morph(47, "mouthSmileLeft"));

    let shown = show(&figure(ARKIT), &scene(2, "", "dialogue: [{speaker: m, text: No, emotion: angry, duration: 1}]"));
    assert!(shown.morph(12, "browDownLeft") > 0.5 && shown.morph(30, "browDownLeft") == 0.0);
    assert_eq!(shown.film.warning_text(), "");
}
