//! Sound in the output, read back with ffmpeg.

use super::tool;
use crate::support::Project;

/// A tenth of a second of a tone that starts at its peak, at 44.1 kHz so that it must be resampled.
pub fn beep(hertz: f64) -> Vec<u8> {
    let samples =
        (0..4410).map(|at| (16000.0 * libm::cos(std::f64::consts::TAU * hertz * f64::from(at) / 44100.0)) as i16);
    let header = [16, 0x0001_0001, 44100, 88200, 0x0010_0002u32].map(u32::to_le_bytes);
    let data: Vec<u8> = samples.flat_map(i16::to_le_bytes).collect();
    [b"RIFF", &8856u32.to_le_bytes()[..], b"WAVEfmt ", header.as_flattened(), b"data", &8820u32.to_le_bytes(), &data]
        .concat()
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
    project.run("render s.yaml", 0);
    assert_beeps_at(&project, "s.mp4", &starts[..40], starts[40]);
}

#[test]
fn chosen_frames_and_shots_take_their_own_sound() {
    let project = forty_shots();
    project.run("render s.yaml --frames 4-12,25-36 -o frames.mp4", 0);
    assert_beeps_at(&project, "frames.mp4", &[3, 11], 21);
    project.run("render s.yaml --shot s38 -o shot.mp4", 0);
    assert_beeps_at(&project, "shot.mp4", &[0], 13);
}
