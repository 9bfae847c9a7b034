//! The names that give a part its side, and those that a drawing program made up.

use pegbar::{Film, RigInfo};

use super::layered::{acting, group, page, square};
use crate::support::{Inspect, Project, assert_holds};

const WALK: &str = "{kind: play, target: a, animation: walk, args: {distance: 80}}";

fn figure(parts: &[&str], actions: &str) -> Film {
    let project = Project::new();
    let parts: Vec<String> = (0..).zip(parts).map(|(x, name)| group(name, &[&square(12 * x - 30, 0, "red")])).collect();
    project.write("rig.svg", page(&parts.concat()));
    acting(&project, "rig.svg", actions)
}

fn parts_of(contents: &str) -> Vec<String> {
    let project = Project::new();
    let rig = RigInfo::open(project.write("rig.svg", page(&group("torso", &[contents])))).unwrap();
    rig.parts.into_iter().map(|part| part.path).collect()
}

#[test]
fn every_spelling_of_a_side_walks_and_looks_alike() {
    let frames = |[left, right]: [&str; 2]| {
        let names = ["leg", "arm", "pupil"].map(|stem| [left.replace('*', stem), right.replace('*', stem)]);
        let film = figure(&names.as_flattened().iter().map(String::as_str).collect::<Vec<_>>(), WALK);
        assert_eq!(film.warning_text(), "", "{left}");
        [3, 7, 60].map(|frame| film.frame(frame).unwrap().rgba().to_vec())
    };
    let usual = frames(["*_l", "*_r"]);
    for spelling in [["l_*", "r_*"], ["*-left", "*-right"], ["Left *", "Right *"], ["*.L", "*.R"], ["left*", "right*"]]
    {
        assert!(frames(spelling) == usual, "{spelling:?}");
    }
}

#[test]
fn a_figure_with_legs_that_would_glide_is_a_warning() {
    assert_holds(&figure(&["torso", "leg1", "leg2"], WALK).warning_text(), &["`a` glides", "`leg1`", "`leg_l`"]);
    assert_eq!(figure(&["torso", "legend"], WALK).warning_text(), "");
    for argument in ["gait: glide", "legs: [leg1, leg2]", "legs: []"] {
        assert_eq!(figure(&["torso", "leg1", "leg2"], &WALK.replace("distance: 80", argument)).warning_text(), "");
    }
}

#[test]
fn a_name_that_a_program_made_up_is_art_of_the_part_around_it() {
    for attributes in [
        r#"id="_Group_" data-name="&lt;Group&gt;""#,
        r#"id="_Path_-2""#,
        r#"id="_x3C_Compound_Path_x3E__1_""#,
        r#"id="_Слой_1""#,
        r#"id="_2034118560""#,
        r#"id="Vector 3 (Stroke)""#,
        r#"id="Path + Path + Oval Mask_2""#,
        r#"id="Combined-Shape""#,
        r#"id="Fill-12""#,
        r#"id="Oval""#,
        r#"data-name="Tracé 41""#,
        r#"id="Layer0_0_FILL""#,
        r#"id="shape-0b1d2c3e-aaaa-80f1-8002-123456789abc""#,
    ] {
        let project = Project::new();
        let shape = square(0, 0, "red").replace("<rect", &format!("<rect {attributes}"));
        assert_eq!(parts_of(&shape), ["torso"], "{attributes}");
        project.write("rig.svg", page(&shape.replace("red", "blue")));
        let frame = acting(&project, "rig.svg", "").frame(0).unwrap();
        assert_eq!(crate::support::pixel(&frame, 0, 0), super::BLUE, "{attributes}");
    }
    let masking = r#"<path id="Mask" d="M0 0H9V9Z"/><mask id="m"/>"#;
    assert_eq!(parts_of(masking), ["torso"]);
}

#[test]
fn an_artists_name_is_kept_even_as_figma_writes_it() {
    let named = |id: &str| parts_of(&format!(r#"<g id="{id}">{}</g>{}"#, square(0, 0, "red"), square(9, 9, "red")));
    for (id, name) in
        [("t&#195;&#170;te", "tête"), ("tête", "tête"), ("Mask", "mask"), ("Eye Mask", "eye_mask"), ("clip", "clip")]
    {
        assert_eq!(named(id), ["torso".into(), format!("torso/{name}")]);
    }
    assert_eq!(named("_sketch_"), ["torso"]);
}
