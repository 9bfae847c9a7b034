//! Feet and arms that neither pop nor slide.

use super::*;

#[test]
fn a_foot_changes_level_gently_as_its_ground_passes_max_step_either_way() {
    for (from, to) in [(-0.15, 0.05), (0.05, -0.15)] {
        let lift = format!("{FLOOR}, {{id: b, kind: box, size: [0.4, 1, 1], position: [0.22, {from}, 0]}}");
        let moving = format!("{{kind: tween, target: b, property: y, to: {to}, duration: 3, easing: linear}}");
        let m = track(3.0, "ik: {feet: true}, clip: none", &lift, &moving);
        let ankle = m.path("foot_l");
        assert!((ankle[0].y - ankle[m.last()].y).abs() > 0.3);
        assert!(longest_step(&ankle) < 0.08 && longest_step(&m.path("shin_l")) < 0.12, "{from}");
    }
}

#[test]
fn a_second_point_takes_the_arm_from_the_first_and_holds_its_own_aim() {
    let point = |toward: &str, start: f64, hold: f64| {
        format!(
            "{{kind: play, target: m/arm_r, animation: point, start: {start},
               args: {{toward: {toward}, raise_duration: 0.5, hold: {hold}, easing: ease_in_out}}}}"
        )
    };
    let second = point("[-1, 2, 2]", 1.0, 1.0);
    let alone = track(4.5, "clip: none", "", &second).path("hand_r");
    // The first is lowering when the second begins, or would outlast it.
    for hold in [0.2, 3.0] {
        let both = track(4.5, "clip: none", "", &format!("{second}, {}", point("[0, 1, 2]", 0.1, hold))).path("hand_r");
        assert!(longest_step(&both) < 0.16, "{hold}");
        assert!((37..both.len()).all(|frame| both[frame].distance(alone[frame]) < 1e-4), "{hold}");
    }
}

#[test]
fn a_planted_toe_holds_on_a_curve() {
    let route = "{kind: play, target: m, animation: walk, args: {to: [[0, 0, 1.5], [1.5, 0, 1.5], [1.5, 0, 0]]}}";
    let worst_slide = |m: Track| {
        let mut worst = 0f32;
        for side in ["l", "r"] {
            let ankles = m.path(&format!("foot_{side}"));
            let toe = |frame: usize| {
                let Some(PoseValue::Points(joints)) = m.0[frame].get("joints") else { panic!("it has no joints") };
                Vec3::from(
                    joints.iter().find(|(name, _)| *name == format!("toes_{side}")).unwrap().1.map(|at| at as f32),
                )
            };
            for frame in (1..=m.last()).filter(|&frame| ankles[frame].distance(ankles[frame - 1]) < 0.002) {
                worst = worst.max((toe(frame) - toe(frame - 1)).with_y(0.0).length());
            }
        }
        worst
    };
    let held = worst_slide(track_2(3.5, "mannequin: {style: classic}", route));
    let swivelled = worst_slide(track(3.5, "", FLOOR, route));
    assert!(held < 0.005 && swivelled > 2.0 * held, "{held} {swivelled}");
}
