//! Particles and their bursts.

use super::*;
use crate::support::assert_holds;

fn inked(film: &Film, frame: u32) -> usize {
    film.frame(frame).unwrap().rgba().as_chunks::<4>().0.iter().filter(|&&own| own != BLACK).count()
}

#[test]
fn every_preset_is_running_as_its_shot_opens_and_moves() {
    for preset in ["rain", "snow", "confetti", "sparks", "smoke", "dust"] {
        let film = shot(&format!("background: black, entities: [{{id: p, kind: particles, preset: {preset}}}]"));
        assert!(inked(&film, 0) > 30 && film.frame(0).unwrap() != film.frame(1).unwrap(), "{preset}");
    }
}

#[test]
fn rain_is_as_thick_after_an_hour_and_far_along_a_pan() {
    let keys = "background: black, camera: {keys: [{start: 0}, {start: 3600, x: 90000}]},
        entities: [{id: p, kind: particles, preset: rain}]";
    let film = project().film(&one_shot(keys).replace("duration: 4", "duration: 3600"));
    let ratio = inked(&film, 86_000) as f64 / inked(&film, 0) as f64;
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
}

#[test]
fn a_burst_comes_and_goes_and_starts_no_stream_in_the_next_shot() {
    let keys = "background: black, entities: [{id: p, kind: particles, preset: confetti, lifetime: 1}],
        actions: [{kind: burst, target: p, start: 1}]";
    let film = project().film(&(one_shot(keys) + "- {continue: s, duration: 1}\n"));
    assert_eq!([23, 28, 49, 100].map(|frame| inked(&film, frame) > 0), [false, true, false, false]);
}

#[test]
fn too_many_particles_and_a_burst_of_a_prop_are_refused() {
    let rain = |keys: &str| format!("entities: [{{id: p, kind: particles, preset: rain, {keys}}}]");
    assert_holds(&refusal(&rain("rate: 1e9")), &["limit of 50000 particles"]);
    assert_holds(&refusal(&rain("size: 9000")), &["limit of covering"]);
    assert_holds(&refusal(&(rain("") + ", actions: [{kind: burst, target: p, count: 60000}]")), &["limit"]);
    let prop = format!("entities: [{}], actions: [{{kind: burst, target: red}}]", square("red", ""));
    assert_holds(&refusal(&prop), &["no particles to burst"]);
}
