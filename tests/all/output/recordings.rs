//! Sound files of every kind: whole, absurd and damaged.

use std::io::Read;

use pegbar::review::Wav;
use pegbar::{Error, ErrorKind, Film, Output, RenderOptions};

use super::sound::beep;
use super::{FILM, tool};
use crate::support::mutation::mutated;
use crate::support::seeded::{for_each_damage, for_each_seed};
use crate::support::{Project, assert_holds, assert_near, wav};

/// A quarter of a second of film under the sound `bytes`, whose cue also has `keys`.
fn mix(project: &Project, bytes: &[u8], keys: &str) -> Result<Vec<[i16; 2]>, Error> {
    project.write("sound", bytes);
    let scene = format!("{{pegbar: 1, size: [2, 2], shots: [{{duration: 6f}}], sounds: [{{file: sound, {keys}}}]}}");
    let film = Film::open(project.write("s.yaml", scene))?;
    film.check_sounds()?;
    let mut file = Vec::new();
    Wav::of(&film).unwrap().reader(0..u64::MAX).read_to_end(&mut file).unwrap();
    Ok(wav::samples(&file))
}

/// The beep in every container and codec that pegbar reads.
fn every_kind(project: &Project) -> Vec<Vec<u8>> {
    let kinds = [
        "-ac 2 -c:a pcm_s24le 24.wav",
        "-c:a pcm_f32le float.wav",
        "-c:a adpcm_ms ms.wav",
        "-c:a adpcm_ima_wav ima.wav",
        "-metadata_header_padding 0 a.flac",
        "-c:a flac a.oga",
        "-ac 2 a.mp3",
        "-ac 2 -c:a libvorbis a.ogg",
        "-ac 2 -c:a aac aac.m4a",
        "-c:a alac alac.m4a",
        "-c:a aac -b:a 160k a.aac",
        "-c:a libopus a.opus",
        "-ac 2 -c:a libopus a.webm",
        "-rf64 always 64.wav",
    ];
    project.write("beep.wav", beep(1000.0));
    tool(project, "ffmpeg", &format!("-i beep.wav -bitexact {}", kinds.join(" -bitexact ")));
    kinds.into_iter().chain(["beep.wav"]).map(|kind| project.read(kind.rsplit(' ').next().unwrap())).collect()
}

#[track_caller]
fn assert_refused_at_its_place(error: &Error) {
    assert_eq!(error.kind(), ErrorKind::Scene, "{error}");
    assert_holds(&error.to_string(), &["s.yaml:1:", "sound`", "help: save it again"]);
}

#[test]
fn every_kind_of_file_is_heard_and_no_damage_to_one_is_worse_than_an_error() {
    let project = Project::new();
    let kinds = every_kind(&project);
    for whole in &kinds {
        let loudest = mix(&project, whole, "").unwrap()[500..4000].iter().map(|sample| sample[0]).max().unwrap();
        assert!((10_000..18_000).contains(&loudest), "{loudest}");
    }
    for_each_damage(600, 25, |rng| {
        let bytes = mutated(rng.choice(&kinds).unwrap(), rng);
        let mixed = mix(&project, &bytes, rng.choice(["", "loop: true, offset: 7"]).unwrap());
        match &mixed {
            Ok(samples) => assert_eq!(samples.len(), 12_000),
            Err(error) => assert_refused_at_its_place(error),
        }
        mixed.is_ok()
    });
}

#[test]
fn absurd_rates_channels_and_lengths_are_refused() {
    let project = Project::new();
    for rate in [0, 1, 999, 768_001, u32::MAX] {
        let error = mix(&project, &wav::mono(rate, [1; 99]), "").unwrap_err();
        assert_refused_at_its_place(&error);
        assert!(rate == 0 || error.to_string().contains("limit"), "{error}");
    }
    let [silent, crowded] = [0, u16::MAX].map(|channels| wav::file(8000, channels, 16, &[1; 400]));
    for bytes in [vec![], b"RIFF".into(), wav::mono(8000, []), wav::file(8000, 1, 0, &[1; 400]), silent, crowded] {
        assert_refused_at_its_place(&mix(&project, &bytes, "").unwrap_err());
    }
}

#[test]
fn any_rate_keeps_its_level_even_in_a_loop_of_one_sample_from_a_day_in() {
    let project = Project::new();
    for rate in [1000, 11_025, 44_101, 48_000, 768_000] {
        let samples = mix(&project, &wav::mono(rate, [9000]), "loop: true, offset: 86000").unwrap();
        samples.into_iter().for_each(|sample| assert_near(sample, [9000; 2], 3.0));
    }
}

#[test]
fn a_loop_entered_late_is_in_step_whether_it_is_short_or_long() {
    let project = Project::new();
    for length in [1001, 70_001] {
        let level = |at: u64| (at % length % 30_000) as i16;
        let samples = mix(&project, &wav::mono(48_000, (0..length).map(level)), "loop: true, offset: 700").unwrap();
        assert!(samples.into_iter().zip(700 * 48_000..).all(|(sample, at)| sample == [level(at); 2]));
    }
}

#[test]
fn each_surround_channel_is_heard_on_its_own_side() {
    let project = Project::new();
    // Left, right, centre, or the bass, which is left out.
    for layout in ["LRC", "LRLR", "LRCLR", "LRC-LR", "LRC-CLR", "LRC-LRLR"] {
        for (channel, side) in layout.chars().enumerate() {
            let instant = (0..layout.len()).flat_map(|own| if own == channel { [0, 32] } else { [0, 0] });
            let file = wav::file(48_000, layout.len() as u16, 16, &Vec::from_iter(instant).repeat(9));
            let heard = mix(&project, &file, "").unwrap()[4].map(|level| level > 0);
            assert_eq!(heard, ["LC".contains(side), "RC".contains(side)], "{channel} of {layout}");
        }
    }
}

#[test]
fn samples_that_are_huge_or_not_numbers_still_make_a_film() {
    let project = Project::new();
    let samples = [f32::MAX, f32::MAX, f32::MIN, f32::MIN, f32::NAN, f32::INFINITY].repeat(1000);
    project
        .write("a.wav", wav::file(44_100, 1, 32, &samples.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>()));
    let sounds = "[{file: a.wav, gain_db: 60}, {file: a.wav, gain_db: 60, start: 0.01, fade_in: 1}]";
    project.write("s.yaml", format!("{{pegbar: 1, size: [16, 16], sounds: {sounds}, shots: [{{duration: 6f}}]}}"));
    project.run(&format!("render s.yaml -o s.{FILM}"), 0);
}

#[test]
fn fades_and_ducking_are_the_same_wherever_the_mix_is_cut() {
    let project = Project::new();
    project.write("beep.wav", beep(1000.0));
    for_each_seed(12, |rng| {
        let [fade_in, fade_out, attack, release, start] = [(); 5].map(|()| f64::from(rng.u8(..4)) * 0.11);
        let duck = format!("duck_db: -9, duck_attack: {attack}, duck_release: {release}");
        let cue = format!("{{file: beep.wav, loop: true, fade_in: {fade_in}, fade_out: {fade_out}, {duck}}}");
        let line = format!("{{speaker: a, text: Hi, start: {}, duration: {}}}", 0.4 + start, 0.01 + rng.f64() / 4.0);
        let shot = format!("{{duration: 1.5, entities: [{{id: a, kind: character}}], dialogue: [{line}]}}");
        let film = project.film(&format!("{{pegbar: 1, size: [2, 2], sounds: [{cue}], shots: [{shot}]}}"));
        // A file is mixed a second at a time, and a preview's sound in far shorter blocks.
        film.render(Output::File(&project.path("s.wav")), &RenderOptions::default(), &()).unwrap();
        let mut streamed = Vec::new();
        Wav::of(&film).unwrap().reader(0..u64::MAX).read_to_end(&mut streamed).unwrap();
        assert!(streamed == project.read("s.wav"), "{cue} {line}");
    });
}
