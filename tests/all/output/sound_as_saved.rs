//! Sound files as recorders, phones and speech services write them.

use std::io::Read;

use pegbar::Film;
use pegbar::review::Wav;

use super::tool;
use crate::support::{Inspect, Project, assert_holds, assert_no_failures, wav};

/// A level that the tone is above, and that what a codec smears around it is not.
const HEARD: i16 = 4000;

/// Seconds of silence, then of a tone, then of silence again.
fn burst(rate: u32, [before, during, after]: [f64; 3]) -> Vec<u8> {
    let level = |at: u32| {
        let time = f64::from(at) / f64::from(rate) - before;
        if (0.0..during).contains(&time) { (16_000.0 * libm::sin(time * 4400.0)) as i16 } else { 0 }
    };
    wav::mono(rate, (0..((before + during + after) * f64::from(rate)).round() as u32).map(level))
}

/// A project whose `tone.wav` lasts a second, and sounds from 0.25 to 0.75 s.
fn studio() -> Project {
    let project = Project::new();
    project.write("tone.wav", burst(44_100, [0.25, 0.5, 0.25]));
    project
}

fn film_under(project: &Project, name: &str) -> Film {
    project.film(&format!("{{pegbar: 1, size: [2, 2], shots: [{{duration: 4}}], sounds: [{{file: {name}}}]}}"))
}

fn mix(film: &Film) -> Vec<[i16; 2]> {
    film.check_sounds().unwrap();
    let mut file = Vec::new();
    Wav::of(film).unwrap().reader(0..u64::MAX).read_to_end(&mut file).unwrap();
    wav::samples(&file)
}

/// The times at which the tone starts and stops, each time that it does.
fn edges(project: &Project, name: &str) -> Vec<f64> {
    let film = film_under(project, name);
    assert_eq!(film.warning_text(), "", "{name}");
    let mut edges = Vec::new();
    let mut was_heard = false;
    for (index, block) in mix(&film).chunks(96).enumerate() {
        let is_heard = block.iter().any(|sample| sample[0].saturating_abs() > HEARD);
        if is_heard != was_heard {
            edges.push(index as f64 * 0.002);
        }
        was_heard = is_heard;
    }
    edges
}

fn mismatch(name: &str, found: &[f64], expected: &[f64], tolerance: f64) -> Option<String> {
    let is_near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    if is_near { None } else { Some(format!("{name} has its edges at {found:?}, and not {expected:?}")) }
}

/// Encodes `tone.wav` through a pipe, so that the writer cannot go back to fill in any length.
fn piped(project: &Project, arguments: &str) -> Vec<u8> {
    tool(project, "ffmpeg", &format!("-i tone.wav {arguments} -"))
}

#[test]
fn an_encoders_priming_is_taken_off_in_every_layout() {
    let project = studio();
    let picture = "-f lavfi -i color=s=16x16:d=1 -i tone.wav -c:v mpeg4 -c:a aac";
    let mut failures = Vec::new();
    for (name, arguments) in [
        ("plain.m4a", "-i tone.wav -c:a aac".to_owned()),
        ("fast.m4a", "-i tone.wav -c:a aac -movflags +faststart".into()),
        ("slow.m4a", "-i tone.wav -c:a aac -ar 22050".into()),
        ("fragments.m4a", "-i tone.wav -c:a aac -movflags frag_keyframe+delay_moov".into()),
        ("picture-first.mp4", picture.into()),
        ("sound-first.mp4", format!("{picture} -map 1 -map 0")),
        ("picture-first.mov", picture.into()),
        ("gapless.mp3", "-i tone.wav".into()),
        ("vorbis.ogg", "-i tone.wav -c:a libvorbis".into()),
        ("note.opus", "-i tone.wav -c:a libopus".into()),
        ("speech.ogg", "-i tone.wav -c:a libopus -application voip -b:a 12k -ar 16000".into()),
        ("stereo.webm", "-i tone.wav -c:a libopus -ac 2".into()),
        ("surround.opus", "-i tone.wav -c:a libopus -af pan=5.1|FL=0.9*c0|FR=0.9*c0".into()),
    ] {
        tool(&project, "ffmpeg", &format!("{arguments} {name}"));
        failures.extend(mismatch(name, &edges(&project, name), &[0.25, 0.75], 0.005));
    }
    project.write("live.webm", piped(&project, "-c:a libopus -f webm -live 1"));
    failures.extend(mismatch("live.webm", &edges(&project, "live.webm"), &[0.25, 0.75], 0.005));
    assert_no_failures(&failures);
}

#[test]
fn apples_tag_gives_the_priming_when_there_is_no_edit_list() {
    let project = studio();
    let counts = "\u{a0}00000000\u{a0}00000400\u{a0}00000000\u{a0}000000000000AC44";
    tool(&project, "ffmpeg", "-i tone.wav -c:a aac -use_editlist 0 -metadata comment=placeholder a.m4a");
    let mut file = project.read("a.m4a");
    let atom = |kind: &str, body: &[u8]| [&(body.len() as u32 + 8).to_be_bytes(), kind.as_bytes(), body].concat();
    let value = [b"\0\0\0\x01\0\0\0\0", counts.replace('\u{a0}', " ").as_bytes()].concat();
    let fields = [atom("mean", b"\0\0\0\0com.apple.iTunes"), atom("name", b"\0\0\0\0iTunSMPB"), atom("data", &value)];
    let tag = atom("----", &fields.concat());
    // The list of tags ends the file, and so do the boxes around it.
    for kind in ["moov", "udta", "meta", "ilst"] {
        let at = file.windows(4).rposition(|bytes| bytes == kind.as_bytes()).unwrap() - 4;
        let size = u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) + tag.len() as u32;
        file[at..at + 4].copy_from_slice(&size.to_be_bytes());
    }
    project.write("apple.m4a", [file, tag].concat());
    assert_eq!(mismatch("apple.m4a", &edges(&project, "apple.m4a"), &[0.25, 0.75], 0.005), None);
}

#[test]
fn streams_joined_end_to_end_play_to_the_last() {
    let project = studio();
    let mut failures = Vec::new();
    // A stream that does not state its priming and padding keeps them, which is up to 80 ms for each.
    for (extension, arguments, tolerance) in [
        ("mp3", "", 0.005),
        ("bare.mp3", "-write_xing 0 -q:a 5 ", 0.16),
        ("aac", "", 0.16),
        ("ogg", "-c:a libvorbis ", 0.005),
        ("opus", "", 0.005),
        ("wav", "", 0.003),
    ] {
        let mut joined = Vec::new();
        for (index, rate) in ["48000", "48000", "24000"].into_iter().enumerate() {
            tool(&project, "ffmpeg", &format!("-i tone.wav -ar {rate} {arguments}{index}.{extension}"));
            joined.extend(project.read(&format!("{index}.{extension}")));
        }
        let name = format!("joined.{extension}");
        project.write(&name, joined);
        failures.extend(mismatch(&name, &edges(&project, &name), &[0.25, 0.75, 1.25, 1.75, 2.25, 2.75], tolerance));
    }
    assert_no_failures(&failures);
}

#[test]
fn a_stream_with_no_length_in_its_header_is_measured() {
    let project = Project::new();
    // A variable rate makes the first frames a poor guide to the rest.
    for (name, lengths) in [("quiet-first", [2.5, 0.5, 0.0]), ("loud-first", [0.0, 0.5, 2.5])] {
        project.write("tone.wav", burst(44_100, lengths));
        for (extension, arguments) in [("mp3", "-q:a 4 -write_xing 0 -f mp3"), ("aac", "-f adts")] {
            let file = format!("{name}.{extension}");
            project.write(&file, piped(&project, arguments));
            let line = format!("{{speaker: a, text: Hi, audio: {file}}}");
            let film = project
                .film(&format!("{{pegbar: 1, voices: {{a: en}}, shots: [{{dialogue: [{line}], duration: 4}}]}}"));
            let length = film.lines()[0].end - film.lines()[0].start;
            assert!((length - 3.03).abs() < 0.04, "{file} lasts {length} s");
        }
    }
}

#[test]
fn a_wav_with_placeholder_sizes_or_in_rf64_is_the_same_as_a_plain_one() {
    let project = studio();
    let plain = mix(&film_under(&project, "tone.wav"));
    let sized = |size: u32| {
        let mut file = project.read("tone.wav");
        file[4..8].copy_from_slice(&size.to_le_bytes());
        file[40..44].copy_from_slice(&size.to_le_bytes());
        file
    };
    tool(&project, "ffmpeg", "-i tone.wav -rf64 always long.wav");
    let piped_rf64 = piped(&project, "-rf64 always -f wav");
    let saved = [
        sized(0),
        sized(u32::MAX),
        sized(0x7fff_ffff),
        piped(&project, "-f wav"),
        project.read("long.wav"),
        piped_rf64,
    ];
    for (index, file) in saved.into_iter().enumerate() {
        project.write("saved.wav", file);
        let film = film_under(&project, "saved.wav");
        assert_eq!(film.warning_text(), "", "{index}");
        assert!(mix(&film) == plain, "{index}");
    }
}

#[test]
fn a_wav_cut_short_plays_what_it_has_and_warns() {
    let project = studio();
    project.write("cut.wav", &project.read("tone.wav")[..44 + 44_100]);
    let film = film_under(&project, "cut.wav");
    assert_holds(&film.warning_text(), &["cut.wav` is cut short", "0.500 s of the 1.000 s"]);
    assert!(mix(&film)[..23_000] == mix(&film_under(&project, "tone.wav"))[..23_000]);
}

#[test]
fn a_downmix_follows_the_channel_mask() {
    let project = studio();
    for (layout, speaker, expected) in [
        ("4.0", "FC", [true, true]),
        ("4.0", "BC", [true, true]),
        ("quad", "BL", [true, false]),
        ("2.1", "LFE", [false, false]),
        ("3.1", "FC", [true, true]),
        ("5.0(side)", "SR", [false, true]),
        ("6.0", "BC", [true, true]),
        ("7.1(wide)", "FLC", [true, false]),
    ] {
        tool(&project, "ffmpeg", &format!("-y -i tone.wav -af pan={layout}|{speaker}=0.9*c0 many.wav"));
        let samples = mix(&film_under(&project, "many.wav"));
        let heard = [0, 1].map(|side| samples.iter().any(|sample| sample[side] > 1000));
        assert_eq!(heard, expected, "{speaker} of {layout}");
    }
}

#[test]
fn slices_of_one_track_in_any_order_are_its_own_samples() {
    let project = Project::new();
    project.write("noise.wav", wav::mono(44_100, (0..4 * 44_100u32).map(|at| (at.wrapping_mul(at) % 9973) as i16)));
    tool(&project, "ffmpeg", "-i noise.wav track.mp3");
    let whole = mix(&film_under(&project, "track.mp3"));
    for order in [[0, 1, 2, 3], [3, 1, 2, 0]] {
        let shot = |second| format!("{{duration: 1, sounds: [{{file: track.mp3, offset: {second}, duration: 1}}]}}");
        let sliced =
            mix(&project.film(&format!("{{pegbar: 1, size: [2, 2], shots: [{}]}}", order.map(shot).join(","))));
        for (slice, second) in sliced.chunks(48_000).zip(order) {
            // The ends of a slice are faded, so that they do not click.
            assert!(slice[2000..46_000] == whole[second * 48_000..][2000..46_000], "{second} of {order:?}");
        }
    }
}

#[test]
#[cfg(feature = "libav")]
fn a_sound_saved_over_during_a_render_is_named_and_never_cached() {
    use pegbar::{Cache, ErrorKind, Output, RenderOptions};

    let project = studio();
    let original = project.read("tone.wav");
    let scene = "{pegbar: 1, size: [16, 16], shots: [{duration: 1}], sounds: [{file: tone.wav}]}";
    let options = RenderOptions::default().cache(Cache::new(project.path("cache"), u64::MAX));
    let film = project.film(scene);
    project.write("tone.wav", burst(44_100, [0.0, 0.25, 0.75]));
    let error = film.render(Output::File(&project.path("a.mp4")), &options, &()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Environment);
    assert_holds(&error.to_string(), &["tone.wav", "changed while pegbar was using it"]);

    project.write("tone.wav", original);
    project.film(scene).render(Output::File(&project.path("a.mp4")), &options, &()).unwrap();
    project.film(scene).render(Output::File(&project.path("cold.mp4")), &RenderOptions::default(), &()).unwrap();
    assert!(project.read("a.mp4") == project.read("cold.mp4"));
}
