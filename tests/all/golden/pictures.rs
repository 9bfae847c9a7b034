//! Sheets, onion skins, guides, and pictures in a terminal.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pegbar::review::{OverlayOptions, Player, SheetOptions, contact_sheet, overlaid_frame};
use pegbar::{Film, Image};

use crate::support::{Project, assert_holds, assert_near, one_shot, pixel, shot};

const SLIDE: &str = "entities: [{id: box, kind: prop, file: red.svg, at: [-48, 0]}],
    actions: [{kind: tween, target: box, property: x, to: 48, duration: 4, easing: linear}]";

fn changed(film: &Film, frame: u32, options: &OverlayOptions) -> impl Fn(i32, i32) -> bool + use<> {
    let (plain, overlaid) = (film.frame(frame).unwrap(), overlaid_frame(film, frame, options).unwrap());
    move |x, y| pixel(&plain, x, y) != pixel(&overlaid, x, y)
}

#[test]
fn ghosts_are_red_before_and_blue_after_and_leave_the_pose_alone() {
    let options = OverlayOptions::default().onion(2).onion_step(24);
    let image = overlaid_frame(&shot(SLIDE), 48, &options).unwrap();
    let [far, before, now, after] = [-48, -24, 0, 24].map(|x| pixel(&image, x, 0));
    assert!(before[0] > before[2] && after[2] > after[0] && before[1] < far[1] && far[1] < 255, "{before:?} {after:?}");
    assert_eq!((now, pixel(&image, 48, 0), pixel(&image, 0, 30)), ([255, 0, 0, 255], [255; 4], [255; 4]));

    let panning = shot("camera: {move: pan_left}, entities: [{id: box, kind: prop, file: red.svg}]");
    assert!(overlaid_frame(&panning, 48, &options).unwrap() == panning.frame(48).unwrap());
}

#[test]
fn guides_fall_on_pivots_colliders_bones_and_safe_areas() {
    let options = OverlayOptions::default().guides(true);
    let flat = changed(&shot(SLIDE), 72, &options);
    assert!(flat(24, 0) && flat(-72, 20) && !flat(-24, 0));
    let camera = "camera3d: {position: [0, 0, 9], target: [0, 0, 0], view_height: 3}";
    let solid = changed(&shot(&format!("{camera}, entities: [{{id: b, kind: box}}]")), 0, &options);
    assert!(solid(20, 0) && solid(0, -20) && !solid(0, 0));
    let figure =
        changed(&shot(&format!("{camera}, entities: [{{id: m, kind: model, position: [1, -1, 0]}}]")), 0, &options);
    assert!((36..44).any(|x| figure(x, -8)) && !figure(-40, -8));
}

#[test]
fn a_sheet_holds_its_frames_exactly_and_one_of_every_shot() {
    let shots: String =
        (0..25).map(|n| format!("{{id: '<s{n}>', duration: {}f, background: 'rgb({n},0,200)'}},", n * n + 1)).collect();
    let film = Project::new().film(&format!("{{pegbar: 1, size: [40, 30], shots: [{shots}]}}"));
    let count =
        |sheet: &Image, n: u8| sheet.rgba().as_chunks().0.iter().filter(|own| **own == [n, 0, 200, 255]).count();
    let sheet = contact_sheet(&film, &SheetOptions::default().title("a & b")).unwrap();
    assert!((0..25).all(|n| count(&sheet, n) == 40 * 30));
    let chosen = SheetOptions::default().shot("<s3>".to_owned()).frames("0-4".parse().unwrap()).columns(1);
    assert_eq!(count(&contact_sheet(&film, &chosen).unwrap(), 3), 5 * 40 * 30);
    let everything = SheetOptions::default().frames("0-".parse().unwrap()).columns(1);
    assert_holds(contact_sheet(&film, &everything).unwrap_err().message(), &["limit"]);
}

#[test]
fn a_player_gives_the_films_frames_in_any_order() {
    let film = shot(SLIDE);
    let mut player = Player::new(&film);
    assert!([50, 3, 3, 95].into_iter().all(|frame| player.frame(frame).unwrap() == film.frame(frame).unwrap()));
    assert!(player.frame(96).is_err());
}

fn drawn(flags: &str) -> (String, Image) {
    let project = Project::new();
    let film = project.film(&one_shot(&format!("background: '#204080', {SLIDE}")));
    let output = project.run(&format!("still scene.yaml --at 72f{flags}"), 0);
    (String::from_utf8(output.stdout).unwrap(), film.frame(72).unwrap())
}

#[test]
fn kitty_and_iterm_are_sent_the_frame_itself() {
    let decoded =
        |text: &str| image::load_from_memory(&STANDARD.decode(text).unwrap()).unwrap().into_rgba8().into_raw();
    let (kitty, frame) = drawn(" --graphics kitty");
    let chunks: Vec<(&str, &str)> =
        kitty.trim_end().split_terminator("\x1b\\").map(|own| own.split_once(';').unwrap()).collect();
    assert!(chunks[0].0.starts_with("\x1b_Ga=T,f=100") && chunks.last().unwrap().0.ends_with("m=0"));
    assert!(decoded(&chunks.iter().map(|chunk| chunk.1).collect::<String>()) == frame.rgba());
    let (iterm, _) = drawn(" --graphics iterm");
    assert!(iterm.starts_with("\x1b]1337;File=inline=1"));
    assert!(decoded(iterm.split_once(':').unwrap().1.trim_end_matches(['\x07', '\n'])) == frame.rgba());
}

#[test]
fn sixels_decode_to_the_frame() {
    let (text, frame) = drawn(" --graphics sixel");
    let mut rest = text.strip_prefix("\x1bP0;1q\"1;1;160;120").unwrap().strip_suffix("\x1b\\\n").unwrap();
    let (mut palette, mut pixels, mut ink, mut x, mut y) = ([[0; 3]; 256], vec![[999; 3]; 160 * 120], 0, 0, 0);
    let mut repeats = 1;
    while let Some(command) = rest.bytes().next() {
        let length = rest[1..].find(|own: char| !own.is_ascii_digit() && own != ';').unwrap_or(rest.len() - 1);
        let numbers: Vec<usize> = rest[1..=length].split(';').filter_map(|own| own.parse().ok()).collect();
        match (command, &numbers[..]) {
            (b'#', &[index, 2, r, g, b]) => palette[index] = [r, g, b].map(|percent| percent as u32 * 255 / 100),
            (b'#', &[index]) => ink = index,
            (b'!', &[count]) => repeats = count,
            (b'$', _) => x = 0,
            (b'-', _) => (x, y) = (0, y + 6),
            (sixel, _) => {
                let rows = (0..6).filter(|row| (sixel - b'?') >> row & 1 == 1);
                rows.for_each(|row| pixels[(y + row) * 160 + x..][..repeats].fill(palette[ink]));
                (x, repeats) = (x + repeats, 1);
            }
        }
        rest = &rest[1 + length..];
    }
    for (found, [r, g, b, _]) in pixels.into_iter().zip(frame.rgba().as_chunks().0) {
        assert_near(found, [r, g, b].map(|own| u32::from(*own)), 8.0);
    }
}

#[test]
fn with_no_terminal_a_still_is_half_blocks() {
    assert!(drawn("").0.contains("\x1b[48;"));
    let (text, _) = drawn(" --graphics blocks");
    assert_holds(&text, &["48;2;32;64;128m", "48;2;255;0;0m"]);
    assert!(text.lines().all(|line| line.ends_with("\x1b[0m")));
    assert_holds(&drawn(" --graphics blocks-256").0, &["48;5;196m"]);
}
