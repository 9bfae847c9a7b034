//! `lighting` and lamps.

use super::*;
use crate::support::{Inspect, assert_holds, assert_near};

#[test]
fn a_lamp_gives_things_their_own_colours_back_and_dims_with_its_alpha() {
    let film = shot(&format!(
        "lighting: {{ambient: '#404080'}}, entities: [{}, {{id: l, kind: lamp, radius: 50, color: white}}],
        actions: [{{kind: set, target: l, property: alpha, value: 0.5, start: 1}}]",
        square("red", "scale: 6")
    ));
    assert_eq!([0, 55, 70].map(|x| color(&film, 0, x, 0)), [RED, [64, 0, 0, 255], [64, 64, 128, 255]]);
    assert_near(color(&film, 24, 0, 0), [160, 0, 0, 255], 1.0);
}

#[test]
fn light_spares_what_is_unlit_and_still_falls_on_what_is_in_front_of_that() {
    let entities =
        [square("white", "scale: 3, lit: false"), square("red", ""), square("blue", "at: [60, 0], layer: overlay")];
    let film = shot(&format!("lighting: {{ambient: '#404080'}}, entities: [{}]", entities.join(", ")));
    assert_eq!([0, 20, 40, 60].map(|x| color(&film, 0, x, 0)), [[64, 0, 0, 255], WHITE, [64, 64, 128, 255], BLUE]);
}

#[test]
fn a_night_backdrop_dims_the_cast_and_not_itself_in_format_2() {
    let keys = format!("entities: [{{id: n, kind: environment, ref: night}}, {}]", square("white", ""));
    let old = shot(&keys);
    let new = project().film(&in_format_2(&keys));
    let unlit = project().film(&in_format_2(&format!("lighting: false, {keys}")));
    assert_eq!([color(&old, 0, 0, 0), color(&unlit, 0, 0, 0)], [WHITE; 2]);
    let [red, _, blue, _] = color(&new, 0, 0, 0);
    assert!(red < 180 && blue > red, "{red} {blue}");
    assert_eq!(color(&new, 0, 50, -40), color(&old, 0, 50, -40));
}

#[test]
fn a_lamp_by_day_is_a_warning_and_too_many_are_refused() {
    assert_holds(&shot("entities: [{id: l, kind: lamp}]").warning_text(), &["no `lighting`"]);
    let lamps: String = (0..257).map(|number| format!("{{id: l{number}, kind: lamp}},")).collect();
    assert_holds(&refusal(&format!("lighting: true, entities: [{lamps}]")), &["limit", "lamps"]);
}
