//! What is said of an act that cannot be done.

use super::{act, in_turn};
use crate::support::{Project, assert_holds, open};

const CAST: &str = "{id: ada, kind: character}, {id: bo, kind: character, at: [400, 0]}, {id: mae, kind: model},
    {id: a, kind: prop, file: red.svg, at: [90, -10], marks: {knob: [0, 0]}}, {id: b, kind: prop, file: red.svg},
    {id: c, kind: prop, file: red.svg}, {id: blob, kind: character, file: blob.svg},
    {id: far, kind: box, position: [0, 0, 1e6]}, {id: crab, kind: model, file: art/crab.glb}";

#[test]
fn an_act_that_cannot_be_done_says_why_and_where() {
    let takes = |who: &str, what: &str| act(who, "pick_up", &format!("what: {what}"));
    let cases: [(&[String], &[&str]); 12] = [
        (&[act("ada", "pick_up", "")], &["`pick_up` needs `what`"]),
        (&[act("ada", "reach", "to: a/nob")], &["nob", "its marks are knob"]),
        (&[act("ada", "hug", "with: ada")], &["takes two figures"]),
        (&[act("ada", "hug", "with: mae")], &["not both on the flat stage"]),
        (&[act("ada", "sit", "on: ada")], &["cannot sit on itself"]),
        (&[act("ada", "wave", "hand: both")], &["both"]),
        (&[act("blob", "wave", "")], &["`blob` has no", "arm"]),
        (&[act("crab", "shrug", "")], &["`shrug` needs a humanoid"]),
        (&[takes("ada", "a"), takes("bo", "a")], &["held by `ada`", "give"]),
        (&[takes("ada", "a"), takes("ada", "b"), takes("ada", "c")], &["no hand free"]),
        (&[takes("mae", "far")], &["limit of 600 seconds"]),
        (&[act("ada", "run", "to: [1e9, 0]")], &["limit"]),
    ];
    let project = Project::new();
    project
        .write("blob.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"><rect id="torso" width="9" height="9"/></svg>"#);
    for (actions, words) in cases {
        let error = open(project.write("scene.yaml", in_turn(CAST, actions))).err();
        let error = error.unwrap_or_else(|| panic!("{actions:?} is accepted")).to_string();
        assert_holds(&error, words);
        assert_holds(&error, &["scene.yaml:7:"]);
    }
}
