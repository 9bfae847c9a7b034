//! MP4, MOV, WebM and MKV, read back with ffmpeg.

use super::{cut_outs, stray_files, tool, walker};
use crate::support::{Project, assert_holds, assert_near};

/// Each codec, its file, and what ffprobe says of it.
const CODECS: [(&str, &str, [&str; 2]); 8] = [
    ("h264", "s.mp4", ["codec_name=h264", "pix_fmt=yuv420p\n"]),
    ("h264-444", "s.mp4", ["codec_name=h264", "pix_fmt=yuv444p\n"]),
    ("hevc", "s.mp4", ["codec_name=hevc", "codec_tag_string=hvc1"]),
    ("av1", "s.mp4", ["codec_name=av1", "pix_fmt=yuv420p\n"]),
    ("prores", "s.mov", ["codec_tag_string=apcn", "pix_fmt=yuv422p10le"]),
    ("prores-4444", "s.mov", ["codec_tag_string=ap4h", "pix_fmt=yuv444p"]),
    ("vp9", "s.webm", ["codec_name=vp9", "pix_fmt=yuv420p\n"]),
    ("ffv1", "s.mkv", ["codec_name=ffv1", "pix_fmt=bgr0"]),
];

fn probe(project: &Project, arguments: &str) -> String {
    String::from_utf8(tool(project, "ffprobe", arguments)).unwrap()
}

fn four_colours() -> Project {
    let project = Project::new();
    let shots = [("a", 1, "#008800"), ("b", 2, "white"), ("c", 100, "black"), ("d", 1, "white")];
    let listed = shots.map(|(id, frames, color)| format!("{{id: {id}, duration: {frames}f, background: '{color}'}}"));
    project.write("s.yaml", format!("{{pegbar: 1, fps: 29.97, size: [32, 32], shots: [{}]}}", listed.join(",")));
    project
}

#[test]
fn segments_of_any_length_join_with_every_frame_in_order() {
    let project = four_colours();
    project.run("render s.yaml", 0);
    let stream = probe(&project, "-select_streams v -count_frames -show_streams s.mp4");
    let tags =
        ["color_space=bt709", "color_primaries=bt709", "color_transfer=bt709", "color_range=tv", "start_time=0.0"];
    assert_holds(&stream, &tags);
    assert_holds(&stream, &["nb_read_frames=104\n", "r_frame_rate=30000/1001", "avg_frame_rate=30000/1001"]);
    let decoded = tool(&project, "ffmpeg", "-i s.mp4 -f rawvideo -");
    let frames: Vec<&[u8]> = decoded.chunks(32 * 32 * 3 / 2).collect();
    assert_near([frames[0][0], frames[0][1024], frames[0][1535]], [99, 82, 74], 1.0);
    assert_near([1, 2, 3, 102, 103].map(|frame| frames[frame][0]), [235, 235, 16, 16, 235], 1.0);
    let file = project.read("s.mp4");
    let find = |name: &[u8]| file.windows(4).position(|window| window == name).unwrap();
    assert!(find(b"moov") < find(b"mdat"));
}

#[test]
fn every_codec_holds_every_frame_in_its_colour_with_shots_as_chapters() {
    let project = four_colours();
    for (codec, file, described) in CODECS {
        assert_eq!(project.stderr(&format!("render s.yaml --codec {codec} --progress none"), 0), "");
        assert_holds(&probe(&project, &format!("-select_streams v -show_streams {file}")), &described);
        let chapters =
            probe(&project, &format!("-show_entries chapter=start_time:chapter_tags=title -of csv=p=0 {file}"));
        let chapters: Vec<_> = chapters.lines().map(|line| (&line[..4], &line[line.len() - 1..])).collect();
        assert_eq!(chapters, [("0.00", "a"), ("0.03", "b"), ("0.10", "c"), ("3.43", "d")], "{codec}");
        let decoded = tool(&project, "ffmpeg", &format!("-i {file} -vsync passthrough -pix_fmt rgb24 -f rawvideo -"));
        let firsts: Vec<[u8; 3]> = decoded.as_chunks().0.iter().copied().step_by(32 * 32).collect();
        assert_eq!(firsts.len(), 104, "{codec}");
        for (frame, color) in
            [(0, [0, 136, 0]), (1, [255; 3]), (2, [255; 3]), (3, [0; 3]), (102, [0; 3]), (103, [255; 3])]
        {
            assert_near(firsts[frame], color, 4.0);
        }
    }
}

#[test]
fn each_file_is_the_same_on_any_number_of_threads_and_from_the_cache() {
    let project = walker();
    for (codec, file, _) in CODECS {
        let [cold, filling, warm] = ["--threads 1 --no-cache", "--threads 4", "--memory 1"].map(|flags| {
            project.run(&format!("render s.yaml --frames 0-95:1 --scale 0.4 --step-hz 6 --codec {codec} {flags}"), 0);
            project.read(file)
        });
        assert!(cold == filling && cold == warm, "{codec}");
    }
    assert_eq!(stray_files(&project), 0);
}

#[test]
fn alpha_is_kept_with_no_dark_rim() {
    let project = cut_outs();
    for (file, decoder, tolerance) in [("s.mov", "prores", 1.0), ("s.webm", "libvpx-vp9", 2.0), ("s.mkv", "ffv1", 0.0)]
    {
        project.run(&format!("render s.yaml -o {file}"), 0);
        let decoded = tool(&project, "ffmpeg", &format!("-c:v {decoder} -i {file} -pix_fmt rgba -f rawvideo -"));
        assert_eq!(decoded.len(), 3 * 128 * 64 * 4);
        let last: &[[u8; 4]] = &decoded.as_chunks().0[2 * 128 * 64..];
        assert_near(last[32 * 128 + 8], [255, 0, 0, 128], tolerance);
        assert_eq!([8, 55, 91].map(|x| last[32 * 128 + x][3]), [128, 0, 255], "{file}");
        let darkest = last.iter().filter(|pixel| pixel[3] > 16).map(|pixel| pixel[0]).min();
        assert!(darkest > Some(240), "{file}: {darkest:?}");
    }
}

#[test]
fn what_a_format_cannot_hold_is_refused_with_the_fix() {
    let project = cut_outs();
    for codec in ["h264", "h264-444", "hevc", "av1", "prores"] {
        assert_holds(&project.stderr(&format!("render s.yaml --codec {codec}"), 3), &["transparent", "ProRes 4444"]);
    }
    project.write("odd.yaml", "{pegbar: 1, size: [33, 33], shots: [{duration: 2f}]}");
    for codec in ["h264", "hevc", "av1", "vp9"] {
        assert_holds(&project.stderr(&format!("render odd.yaml --codec {codec}"), 3), &["odd size", "use 34 x 34"]);
    }
    assert!(!project.path("cache").exists());
    for flags in ["--codec h264-444", "--codec prores-4444", "--codec ffv1", "--scale 1"] {
        project.run(&format!("render odd.yaml {flags}"), 0);
    }
    assert_holds(&project.stderr("render odd.yaml --codec vp9 -o a.mp4", 2), &["NAME.webm"]);
}

#[test]
fn each_quality_is_closer_to_the_drawn_frames_than_the_last() {
    let project = walker();
    project.run("render s.yaml --frames 0-11 -o drawn.y4m", 0);
    let pixels = |file| tool(&project, "ffmpeg", &format!("-i {file} -f rawvideo -"));
    let drawn = pixels("drawn.y4m");
    let errors = ["draft", "standard", "final"].map(|quality| {
        project.run(&format!("render s.yaml --frames 0-11 --quality {quality}"), 0);
        pixels("s.mp4").iter().zip(&drawn).map(|(a, &b)| u64::from(a.abs_diff(b)).pow(2)).sum::<u64>()
    });
    assert!(errors[0] > errors[1] && errors[1] > errors[2], "{errors:?}");
}

#[test]
fn streams_say_that_they_are_progressive_and_where_their_chroma_lies() {
    let project = four_colours();
    for (codec, file, _) in CODECS {
        project.run(&format!("render s.yaml --frames 0-2 --codec {codec}"), 0);
        // AV1 and ProRes have no way to say "centre", and the rest of these share no chroma among pixels.
        let siting = if ["h264", "hevc", "vp9"].contains(&codec) { "center" } else { "unspecified" };
        let tags =
            probe(&project, &format!("-select_streams v -show_entries stream=field_order,chroma_location {file}"));
        assert!(tags.contains("field_order=progressive"), "{codec}: {tags}");
        // FFmpeg reports H.264's default even where it has no meaning.
        assert!(codec == "h264-444" || tags.contains(&format!("chroma_location={siting}")), "{codec}: {tags}");
    }
}
