//! Sound in the output, read back with ffmpeg.

use super::tool;
use crate::support::{Project, assert_holds, assert_near, wav};

const FORMATS: &[&str] = if cfg!(feature = "libav") { &["wav", "mp4", "mov", "webm", "mkv"] } else { &["wav"] };

/// A tenth of a second of a tone that starts at its peak, at 44.1 kHz so that it must be resampled.
pub fn beep(hertz: f64) -> Vec<u8> {
    let samples =
        (0..4410).map(|at| (16000.0 * libm::cos(std::f64::consts::TAU * hertz * f64::from(at) / 44100.0)) as i16);
    wav::mono(44100, samples)
}

/// The seconds at which each beep starts, counted from the first picture, and at which the sound ends.
fn beeps(project: &Project, file: &str) -> (Vec<f64>, f64) {
    let first_time = |stream: &str| {
        let arguments = format!("-select_streams {stream} -show_entries frame=pts_time -of default=nw=1:nk=1 {file}");
        let times = String::from_utf8(tool(project, "ffprobe", &arguments)).unwrap();
        times.lines().next().map_or(0.0, |time| time.parse::<f64>().unwrap())
    };
    let lead = first_time("a") - first_time("v");
    let decoded = tool(project, "ffmpeg", &format!("-i {file} -map 0:a -f f32le -"));
    let left: Vec<f32> = decoded.as_chunks().0.iter().step_by(2).map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let loud: Vec<usize> = (0..left.len()).filter(|&at| left[at].abs() > 0.2).collect();
    let seconds = |sample: usize| lead + sample as f64 / 48000.0;
    (loud.chunk_by(|a, b| b - a < 1000).map(|beep| seconds(beep[0])).collect(), seconds(left.len()))
}

fn frames_of(shot: u32) -> u32 {
    7 + 2 * (shot % 5)
}

/// Forty shots of odd lengths at 29.97 fps, each of which opens with a beep.
fn forty_shots() -> Project {
    let project = Project::new();
    project.write("beep.wav", beep(1000.0));
    let shots = (0..40)
        .map(|shot| format!("- {{id: s{shot}, duration: {}f, sounds: [{{file: beep.wav}}]}}\n", frames_of(shot)));
    project.write("s.yaml", format!("pegbar: 1\nfps: 29.97\nsize: [32, 32]\nshots:\n{}", shots.collect::<String>()));
    project
}

#[track_caller]
fn assert_beeps_at(project: &Project, file: &str, frames: &[u32], length: u32) {
    let ((found, end), seconds) = (beeps(project, file), |frame: u32| f64::from(frame) * 1.001 / 30.0);
    assert_eq!(found.len(), frames.len(), "{file}: {found:?}");
    for (found, &frame) in found.iter().zip(frames) {
        assert!((found - seconds(frame)).abs() < 0.005, "{file}: {found} s for frame {frame}");
    }
    // A decoder may give the whole of the last packet.
    assert!((-0.002..0.024).contains(&(end - seconds(length))), "{file} ends at {end} s");
}

#[test]
fn sound_keeps_within_five_milliseconds_of_picture_over_forty_shots() {
    let project = forty_shots();
    let starts: Vec<u32> = (0..=40).map(|shot| (0..shot).map(frames_of).sum()).collect();
    for format in FORMATS {
        project.run(&format!("render s.yaml --format {format}"), 0);
        assert_beeps_at(&project, &format!("s.{format}"), &starts[..40], starts[40]);
    }
}

#[test]
fn chosen_frames_and_shots_take_their_own_sound() {
    let project = forty_shots();
    for format in FORMATS.iter().take(2) {
        project.run(&format!("render s.yaml --frames 4-12,25-36 -o frames.{format}"), 0);
        assert_beeps_at(&project, &format!("frames.{format}"), &[3, 11], 21);
        project.run(&format!("render s.yaml --shot s38 -o shot.{format}"), 0);
        assert_beeps_at(&project, &format!("shot.{format}"), &[0], 13);
    }
}

#[test]
fn sound_is_neither_dropped_nor_invented_without_a_word() {
    let project = forty_shots();
    for output in ["s.gif", "s.apng", "s.y4m", "-", "##.png"] {
        let said = project.stderr(&format!("render s.yaml --frames 0-1 -o {output} --progress none"), 0);
        assert!(said.contains("cannot hold the film's sound") && said.lines().count() == 1, "{said}");
    }
    assert_holds(&super::walker().stderr("render s.yaml -o s.wav", 3), &["no sound"]);
}

#[test]
#[cfg(feature = "libav")]
fn new_music_draws_nothing_and_old_music_is_not_encoded_again() {
    let project = forty_shots();
    project.run("render s.yaml", 0);
    let (before, entries) = (project.read("s.mp4"), super::cache::entries(&project));
    project.write("beep.wav", beep(500.0));
    let report = super::report(&project, "render s.yaml", 0);
    project.run("render s.yaml --no-cache -o cold.mp4", 0);
    assert_eq!(report["frames_reused"], report["frames"]);
    assert!(project.read("s.mp4") != before && project.read("s.mp4") == project.read("cold.mp4"));
    // An entry that is made again is a new file, which a second name for the old one does not follow.
    let linked = |index: usize| project.path(&format!("link{index}"));
    entries.iter().enumerate().for_each(|(index, entry)| std::fs::hard_link(entry, linked(index)).unwrap());
    project.write("beep.wav", beep(1000.0));
    project.run("render s.yaml", 0);
    assert!(project.read("s.mp4") == before);
    for (index, entry) in entries.iter().enumerate() {
        std::fs::write(linked(index), "").unwrap();
        assert_eq!(entry.metadata().unwrap().len(), 0);
    }
}

#[test]
fn a_looped_cue_keeps_its_pitch_and_takes_its_gain_pan_and_fade() {
    let project = Project::new();
    project.write("beep.wav", beep(1000.0));
    let cue = "{file: beep.wav, start: 0.25, loop: true, gain_db: -6, pan: 0.5, fade_out: 0.25}";
    project.write("s.yaml", format!("{{pegbar: 1, size: [2, 2], sounds: [{cue}], shots: [{{duration: 1}}]}}"));
    project.run("render s.yaml -o s.wav", 0);
    let samples = wav::samples(&project.read("s.wav"));
    assert_eq!(samples.len(), 48000);
    assert!(samples[..12000].iter().all(|&sample| sample == [0; 2]));
    // The tone's sudden start rings for a moment in the resampler.
    for (at, &sides) in samples.iter().enumerate().skip(12050) {
        let seconds = at as f64 / 48000.0;
        let tone = 8019.0 * libm::cos(std::f64::consts::TAU * 1000.0 * seconds) * (4.0 * (1.0 - seconds)).min(1.0);
        assert_near(sides.map(f64::from), [tone / 2.0, tone], 4.0);
    }
}
