//! The mannequin of format 2.

use pegbar::Image;

use super::*;
use crate::support::assert_holds;

fn has_arkit_face(version: u32, keys: &str) -> bool {
    let scene = scene(0.1, &format!("{{id: m, kind: model, {keys}}}"), "");
    let m = Track::of(&Project::new().film(&scene.replace("pegbar: 1", &format!("pegbar: {version}"))));
    m.0[0].get("morph.eyeBlinkLeft").is_some()
}

#[test]
fn the_format_chooses_the_style_unless_a_key_does() {
    assert!(!has_arkit_face(1, "") && !has_arkit_face(1, "mannequin: {hair: bun}"));
    assert!(has_arkit_face(2, "") && !has_arkit_face(2, "mannequin: {style: classic}"));
    for keys in ["style: cartoon", "clothes: dress", "hair: curly"] {
        assert!(has_arkit_face(1, &format!("mannequin: {{{keys}}}")), "{keys}");
    }
    let refused = refusal("{id: m, kind: model, mannequin: {style: classic, clothes: tee}}", "");
    assert_holds(&refused, &["classic", "style: cartoon"]);
}

fn portrait(looks: &str, morphs: &[&str]) -> Image {
    let sets: Vec<String> =
        morphs.iter().map(|morph| format!("{{kind: set, target: m, property: morph.{morph}, value: 1}}")).collect();
    let scene = format!(
        "{{pegbar: 2, life: false, size: [96, 160], background: navy, shots: [{{duration: 1,
          camera3d: {{position: [0, 1.4, 4], target: [0, 1.4, 0], fov: 11}},
          entities: [{{id: m, kind: model, clip: none, mannequin: {{{looks}}}}}], actions: [{}]}}]}}",
        sets.join(", ")
    );
    Project::new().film(&scene).frame(0).unwrap()
}

#[test]
fn lids_cover_the_whites_of_the_eyes_and_fear_shows_more_of_them() {
    let whites = |morphs: &[&str]| {
        let image = portrait("clothes: tee, skin: '#9c6642'", morphs);
        image.rgba().as_chunks::<4>().0.iter().filter(|pixel| pixel[2] > 170 && pixel[0] > 170).count()
    };
    let calm = whites(&[]);
    assert!(calm > 20, "{calm}");
    assert!(whites(&["eyeWideLeft", "eyeWideRight"]) > 2 * calm);
    assert_eq!(whites(&["eyeBlinkLeft", "eyeBlinkRight"]), 0);
    assert_eq!(whites(&["eyeBlinkLeft", "eyeBlinkRight", "eyeSquintLeft", "browDownLeft", "eyeLookDownRight"]), 0);
}

#[test]
fn every_choice_of_clothes_and_hair_looks_different() {
    let clothes = ["tee", "sweater", "stripes", "hoodie", "jacket", "overalls", "dress"];
    let hair = ["bob", "bun", "none", "curly", "long", "ponytail", "pigtails", "spiky"];
    let looks =
        clothes.map(|name| format!("clothes: {name}")).into_iter().chain(hair.map(|name| format!("hair: {name}")));
    let mut seen = std::collections::BTreeSet::new();
    for looks in looks {
        assert!(seen.insert(portrait(&looks, &[]).rgba().to_vec()), "{looks}");
    }
}
