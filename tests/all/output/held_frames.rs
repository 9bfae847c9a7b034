//! The H.264 that pegbar writes by default: held frames that it codes itself, even key frames, and sound in pieces.

use super::tool;
use crate::support::{Project, wav};

/// A square that moves in fits and starts, so that holds are of many lengths, and then a second shot.
fn fitful(size: &str) -> Project {
    let project = Project::new();
    let step = |frame: u32| format!("{{kind: set, target: a, property: x, value: {}, start: {frame}f}}", frame % 31);
    let steps = [1, 2, 4, 7, 8, 30, 31, 33, 70].map(step).join(", ");
    let first = format!("{{duration: 80f, entities: [{{id: a, kind: prop, file: red.svg}}], actions: [{steps}]}}");
    project
        .write("s.yaml", format!("{{pegbar: 1, size: {size}, shots: [{first}, {{duration: 2f, background: teal}}]}}"));
    project
}

fn frames(project: &Project, file: &str, count: usize) -> Vec<Vec<u8>> {
    let bytes = tool(project, "ffmpeg", &format!("-err_detect explode -xerror -i {file} -vsync 0 -f rawvideo -"));
    assert_eq!(bytes.len() % count, 0);
    bytes.chunks(bytes.len() / count).map(<[u8]>::to_vec).collect()
}

fn psnr(a: &[u8], b: &[u8]) -> f64 {
    let error: f64 = a.iter().zip(b).map(|(&a, &b)| f64::from(a.abs_diff(b)) * f64::from(a.abs_diff(b))).sum();
    10.0 * libm::log10(255.0 * 255.0 * a.len() as f64 / error.max(1.0))
}

#[test]
fn a_held_frame_decodes_to_exactly_the_one_before_and_costs_a_few_bytes() {
    for (size, quality, least) in [
        ("[16, 16]", "standard", 36.0),
        ("[66, 34]", "standard", 36.0),
        ("[640, 360]", "standard", 50.0),
        ("[66, 34]", "draft", 30.0),
        ("[720, 720]", "draft", 40.0),
    ] {
        let project = fitful(size);
        project.run("render s.yaml -o s.y4m", 0);
        project.run(&format!("render s.yaml --quality {quality}"), 0);
        let drawn = frames(&project, "s.y4m", 82);
        let decoded = frames(&project, "s.mp4", 82);
        let listed = tool(&project, "ffprobe", "-show_entries packet=size,flags -of csv=p=0 s.mp4");
        let packets: Vec<String> = String::from_utf8(listed).unwrap().split_whitespace().map(Into::into).collect();
        assert_eq!(packets.len(), 82);
        for frame in 0..82 {
            assert!(psnr(&drawn[frame], &decoded[frame]) > least, "{size} {quality}, frame {frame}");
            let (bytes, flags) = packets[frame].split_once(',').unwrap();
            if !flags.contains('K') && drawn[frame] == drawn[frame - 1] {
                assert!(decoded[frame] == decoded[frame - 1], "{size} {quality}, frame {frame}");
                assert!(bytes.parse::<u32>().unwrap() < 24, "{size} {quality}, frame {frame} has {bytes} bytes");
            }
        }
    }
}

/// A square that drifts right by a quarter of a pixel in each frame, through three segments.
fn drifting() -> Project {
    let project = Project::new();
    let drift = "{kind: tween, target: a, property: x, to: 7.5, duration: 30f, easing: linear}";
    let shot = format!("{{duration: 30f, entities: [{{id: a, kind: prop, file: red.svg}}], actions: [{drift}]}}");
    project.write("s.yaml", format!("{{pegbar: 1, fps: 3, size: [720, 720], shots: [{shot}]}}"));
    project
}

/// How far across a 720-pixel frame the middle of its ink lies.
fn middle_of(frame: &[u8]) -> f64 {
    let mut moment = 0.0;
    let mut ink = 0.0;
    for y in 340..380 {
        for x in 330..400 {
            let own = f64::from(frame[y * 720 + x].abs_diff(frame[0]));
            moment += own * x as f64;
            ink += own;
        }
    }
    moment / ink
}

#[test]
fn a_large_draft_puts_off_slight_moves_and_keeps_up_with_the_film() {
    let project = drifting();
    project.run("render s.yaml -o s.y4m", 0);
    let drawn = frames(&project, "s.y4m", 30);
    let held_at = |quality: &str| {
        project.run(&format!("render s.yaml --quality {quality}"), 0);
        let decoded = frames(&project, "s.mp4", 30);
        for frame in 0..30 {
            let lag = middle_of(&drawn[frame]) - middle_of(&decoded[frame]);
            assert!(lag.abs() < 1.25, "frame {frame} at {quality} quality lags by {lag} pixels");
        }
        decoded.windows(2).filter(|pair| pair[0] == pair[1]).count()
    };
    assert!(held_at("draft") >= 18);
    assert_eq!(held_at("standard"), 0);
}

#[test]
fn a_large_draft_is_the_same_on_any_threads_and_shares_no_segment_with_another_quality() {
    let project = drifting();
    project.run("render s.yaml --quality draft --threads 1 --no-cache -o alone.mp4", 0);
    project.run("render s.yaml", 0);
    let entries = super::cache::entries(&project).len();
    project.run("render s.yaml --quality draft --shard 1/2", 0);
    project.run("render s.yaml --quality draft --threads 3", 0);
    assert!(project.read("s.mp4") == project.read("alone.mp4"));
    assert_eq!(super::cache::entries(&project).len(), 2 * entries);
}

#[test]
fn frames_are_numbered_with_no_gap() {
    let project = fitful("[64, 48]");
    project.run("render s.yaml", 0);
    let mut command = std::process::Command::new("ffmpeg");
    command.args("-i s.mp4 -c copy -bsf:v trace_headers -f null -".split(' ')).current_dir(project.path(""));
    let trace = String::from_utf8(command.output().unwrap().stderr).unwrap();
    let lines = trace.lines().filter(|line| line.contains(" frame_num "));
    let numbers: Vec<u32> = lines.map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect();
    let expected: Vec<u32> = [0..40, 0..40, 0..2].into_iter().flatten().map(|frame| frame % 16).collect();
    assert_eq!(numbers, expected);
}

#[test]
fn an_unchanging_picture_keeps_its_quality_at_every_key_frame() {
    let project = Project::new();
    let shot = "{duration: 146f, style: {grain: true}, entities: [{id: e, kind: environment, ref: street}]}";
    project.write("s.yaml", format!("{{pegbar: 1, shots: [{shot}]}}"));
    project.run("render s.yaml --scale 0.125 -o s.y4m", 0);
    let drawn = frames(&project, "s.y4m", 146);
    for quality in ["draft", "standard", "final"] {
        project.run(&format!("render s.yaml --scale 0.125 --quality {quality}"), 0);
        let levels: Vec<f64> = frames(&project, "s.mp4", 146).iter().map(|frame| psnr(frame, &drawn[0])).collect();
        let worst_drop = levels.windows(2).map(|pair| pair[0] - pair[1]).fold(0.0, f64::max);
        assert!(worst_drop < 2.0, "{quality} drops by {worst_drop} dB");
    }
}

/// A minute and more of two tones, with a burst of a third just at the first join.
fn long_sound() -> Project {
    let project = Project::new();
    let level = |at: u32| {
        let time = f64::from(at) / 48_000.0;
        let burst = if (30.70..30.73).contains(&time) { 9000.0 * libm::sin(time * 19_000.0) } else { 0.0 };
        (8000.0 * libm::sin(time * 1700.0) + 4000.0 * libm::sin(time * 5900.0) + burst) as i16
    };
    project.write("tones.wav", wav::mono(48_000, (0..64 * 48_000).map(level)));
    project
        .write("s.yaml", "{pegbar: 1, size: [16, 16], fps: 1, sounds: [{file: tones.wav}], shots: [{duration: 64}]}");
    project
}

#[test]
fn sound_has_no_click_where_its_pieces_join() {
    const JOINS: [usize; 2] = [1_474_560, 2_949_120];
    let project = long_sound();
    let samples = |file: &str| -> Vec<i32> {
        let bytes = tool(&project, "ffmpeg", &format!("-i {file} -af pan=mono|c0=c0 -f s16le -"));
        bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair).into()).collect()
    };
    let source = samples("tones.wav");
    for (format, codec) in
        [("mp4", "aac -aac_coder fast -aac_pns 0 -aac_is 0"), ("webm", "libopus"), ("mkv", "pcm_s16le")]
    {
        project.run(&format!("render s.yaml -o s.{format}"), 0);
        tool(
            &project,
            "ffmpeg",
            &format!("-i tones.wav -af pan=stereo|c0=c0|c1=c0 -c:a {codec} -b:a 192k whole.{format}"),
        );
        let [joined, whole] = ["s", "whole"].map(|name| samples(&format!("{name}.{format}")));
        assert!(joined.len().abs_diff(source.len()) < 1024, "{format} has {} samples", joined.len());
        for join in JOINS {
            let worst =
                |heard: &[i32]| (join - 4096..join + 4096).map(|at| (heard[at] - source[at]).abs()).max().unwrap();
            assert!(worst(&joined) <= 2 * worst(&whole), "{format}: {} against {}", worst(&joined), worst(&whole));
        }
    }
}

#[test]
fn a_drafts_sound_is_smaller_keeps_its_time_and_is_not_reused_at_another_quality() {
    let project = long_sound();
    project.run("render s.yaml --frames 0-3 --quality draft -o draft.mp4", 0);
    project.run("render s.yaml --frames 0-3", 0);
    project.run("render s.yaml --frames 0-3 --no-cache -o alone.mp4", 0);
    assert!(project.read("s.mp4") == project.read("alone.mp4"));
    assert!(project.read("draft.mp4").len() < project.read("s.mp4").len());
    let [source, draft] = ["tones.wav", "draft.mp4"]
        .map(|file| tool(&project, "ffmpeg", &format!("-i {file} -af pan=mono|c0=c0 -f s16le -")));
    let pairs = source.as_chunks().0.iter().zip(draft.as_chunks().0).skip(4800).take(180_000);
    let error: u32 = pairs.map(|(&a, &b)| u32::from(i16::from_le_bytes(a).abs_diff(i16::from_le_bytes(b)))).sum();
    // To be one sample late would make the mean error about 300.
    assert!(draft.len() >= 2 * 4 * 48_000 && error / 180_000 < 200, "the mean error is {}", error / 180_000);
}

#[test]
fn shards_share_the_sound_and_give_one_machines_file() {
    let project = long_sound();
    project.run("render s.yaml -o alone.mp4 --no-cache", 0);
    let entries = || super::cache::entries(&project).len();
    // Of so many shards, the last ones have a piece of the sound each, and no frames.
    for (shard, expected) in [(999, 1), (997, 2), (996, 2), (998, 3)] {
        project.run(&format!("render s.yaml --shard {shard}/1000"), 0);
        assert_eq!(entries(), expected, "after shard {shard}");
    }
    project.run("render s.yaml", 0);
    assert!(project.read("s.mp4") == project.read("alone.mp4"));
}
