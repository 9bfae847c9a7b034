//! Colour and variable fonts, the ends of lines, and users' words in subtitle files and on a terminal.

use pegbar::{Film, Image, SubtitleFormat};

use crate::support::font::Font;
use crate::support::{Inspect, Project, assert_holds, assert_near, one_shot, pixel};

const WHITE: [u8; 4] = [255; 4];

fn set_in(font: &Font, keys: &str) -> Film {
    let project = Project::new();
    project.write("font.ttf", font.bytes());
    project.film(&one_shot(&format!("entities: [{{id: t, kind: text, font: font.ttf, {keys}}}]")))
}

fn count(image: &Image, color: [u8; 4]) -> usize {
    image.rgba().as_chunks().0.iter().filter(|&&own| own == color).count()
}

/// The width of the ink in each line of text, from the top.
fn line_widths(image: &Image) -> Vec<i32> {
    let [width, height] = image.size().map(|side| side as i32);
    let mut rows = Vec::new();
    for y in -height / 2..height / 2 {
        let inked: Vec<i32> = (-width / 2..width / 2).filter(|&x| pixel(image, x, y) != WHITE).collect();
        rows.push(inked.last().map_or(0, |last| last + 1 - inked[0]));
    }
    rows.split(|&width| width == 0).filter_map(|line| line.iter().copied().max()).collect()
}

#[test]
fn an_emoji_has_its_colours_however_its_font_stores_them() {
    let plain = || Font::of_bars(['😀'], 700);
    let halves =
        r#"<rect y="-700" width="700" height="350" fill="red"/><rect y="-350" width="700" height="350" fill="blue"/>"#;
    let document = format!(r#"<svg xmlns="http://www.w3.org/2000/svg"><g id="glyph1">{halves}</g></svg>"#);
    let mut png = std::io::Cursor::new(Vec::new());
    let picture = image::RgbImage::from_fn(70, 70, |_, y| if y < 35 { [255, 0, 0] } else { [0, 0, 255] }.into());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    for font in [plain().with_layers(), plain().with_svg(&document), plain().with_bitmap(100, "png ", png.get_ref())] {
        let film = set_in(&font, "text: 😀, size: 100px");
        assert_eq!(film.warning_text(), "");
        let frame = film.frame(0).unwrap();
        let areas = [[255, 0, 0, 255], [0, 0, 255, 255]].map(|color| count(&frame, color) as u32);
        assert_near(areas, [70 * 35; 2], 300.0);
        let first = frame.rgba().as_chunks::<4>().0.iter().find(|own| own[1] == 0).unwrap();
        assert!(first[0] > first[2], "red is on top");
    }
}

#[test]
fn a_colour_glyph_that_cannot_be_drawn_is_a_warning() {
    let damaged = Font::of_bars(['😀'], 700).with_svg("<svg");
    assert_holds(&set_in(&damaged, "text: 😀").warning_text(), &["font.ttf` cannot draw `😀`"]);
}

#[test]
fn a_variable_font_takes_the_weight_that_is_asked_for() {
    let font = Font::of_bars(['I'], 40).with_weights(320);
    let stem = |keys: &str| line_widths(&set_in(&font, &format!("text: I, size: 100px, {keys}")).frame(0).unwrap())[0];
    assert_near(["", "bold: true", "weight: 100", "weight: 900"].map(stem), [16, 28, 4, 36], 1.0);
    let fixed = set_in(&Font::of_bars(['I'], 40), "text: I, weight: 700");
    assert_holds(&fixed.warning_text(), &["only one weight"]);
}

#[test]
fn thai_and_lao_wrap_between_their_words() {
    let font = Font::of_bars('\u{e01}'..='\u{edf}', 1000);
    // Both have words of three letters, so two fit on a line that has room for seven and a half.
    for words in ["เรามากยาวตอนนอนเรา", "ນອນຍາວຕອນນອນ"] {
        let film = set_in(&font, &format!("text: {words}, size: 10px, max_width: 75px"));
        let widths = line_widths(&film.frame(0).unwrap());
        assert_eq!(widths.len(), words.chars().count() / 6, "{words}");
        assert!(widths.iter().all(|width| (60..=61).contains(width)), "{words}: {widths:?}");
    }
}

#[test]
fn subtitles_wrap_in_balanced_lines_in_format_2_alone() {
    let project = Project::new();
    project.write("font.ttf", Font::of_bars(['a'], 1000).bytes());
    let widths = |format: u32| {
        let subtitles = "{font: font.ttf, size: 10px, max_width: 125px, color: black, stroke_width: 0}";
        let shot = "{duration: 1, dialogue: [{speaker: a, text: aa aa aa aa aa aa, duration: 1}]}";
        let scene = format!(
            "{{pegbar: {format}, size: [160, 120], voices: {{a: en}}, subtitles: {subtitles}, shots: [{shot}]}}"
        );
        line_widths(&project.film(&scene).frame(12).unwrap())
    };
    let [filled, balanced] = [1, 2].map(widths);
    assert!(filled.len() == 2 && filled[0] > 2 * filled[1], "{filled:?}");
    assert!(balanced.len() == 2 && (balanced[0] - balanced[1]).abs() <= 1, "{balanced:?}");
}

#[test]
fn no_line_or_speaker_can_pass_for_a_subtitle_files_own_syntax() {
    let lines = r#"{speaker: a, text: "one\n\n2\n00:00:09,000 --> 00:00:10,000\nmore", duration: 1},
        {speaker: "b>\n\nc", text: "<i>two</i> & {\\an8}", duration: 1}, {speaker: a, text: "nul\0 3 < 4", duration: 1}"#;
    let scene =
        format!(r#"{{pegbar: 1, voices: {{a: en, "b>\n\nc": en}}, shots: [{{duration: 3, dialogue: [{lines}]}}]}}"#);
    let film = Project::new().untidy_film(&scene);
    for (format, blocks) in [(SubtitleFormat::Srt, 3), (SubtitleFormat::WebVtt, 4)] {
        let file = film.subtitles(format);
        assert_eq!(file.trim().split("\n\n").count(), blocks, "{file}");
        assert_eq!(file.matches("-->").count(), 3, "{file}");
        assert!(!file.contains('\0') && !file.contains("<i>"), "{file}");
    }
    assert_holds(&film.subtitles(SubtitleFormat::Srt), &["｛\\an8｝", "3 < 4"]);
    assert_holds(&film.subtitles(SubtitleFormat::WebVtt), &["<v b&gt; c>&lt;i&gt;two&lt;/i&gt; &amp;"]);
}

#[test]
#[cfg(target_os = "linux")]
fn no_name_or_line_can_command_a_terminal() {
    const COMMAND: &str = "\x1b]0;TITLE\x07";
    let project = Project::new();
    let shot = r#"{duration: 3, dialogue: ["a: \e]0;TITLE\a"]}"#;
    project
        .write(&format!("{COMMAND}.yaml"), format!("{{pegbar: 1, size: [8, 8], voices: {{a: en}}, shots: [{shot}]}}"));
    for arguments in ["subtitles *.yaml", "inspect *.yaml", "check *.yaml", "render *.yaml -o a.y4m"] {
        // `script` gives the command a terminal.
        let line = format!("'{}' {arguments}", env!("CARGO_BIN_EXE_pegbar"));
        let mut script = std::process::Command::new("script");
        script.args(["-qec", &line, "/dev/null"]).current_dir(project.path("")).env("TERM", "xterm");
        let ended = script.env("PEGBAR_CACHE_DIR", project.path("cache")).output().unwrap();
        let shown = String::from_utf8_lossy(&ended.stdout);
        assert!(ended.status.success() && !shown.is_empty() && !shown.contains("\x1b]0;"), "{arguments}: {shown:?}");
    }
}
