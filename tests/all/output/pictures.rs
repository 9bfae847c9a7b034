//! GIF, APNG and numbered PNGs.

use super::{cut_outs, report, tool, walker};
use crate::support::assert_holds;

fn decoded(project: &crate::support::Project, file: &str) -> Vec<[u8; 4]> {
    tool(project, "ffmpeg", &format!("-i {file} -vsync passthrough -pix_fmt rgba -f rawvideo -")).as_chunks().0.to_vec()
}

fn drawn(project: &crate::support::Project) -> Vec<[u8; 4]> {
    let film = crate::support::open(project.path("s.yaml")).unwrap();
    (0..film.frame_count()).flat_map(|frame| film.frame(frame).unwrap().rgba().as_chunks().0.to_vec()).collect()
}

#[test]
fn apng_holds_every_pixel_exactly() {
    for project in [walker(), cut_outs()] {
        project.run("render s.yaml -o s.apng", 0);
        assert!(decoded(&project, "s.apng") == drawn(&project));
    }
}

#[test]
fn gif_keeps_flat_colours_exact_in_every_frame_and_keeps_time() {
    let project = walker();
    project.run("render s.yaml -o s.gif", 0);
    let (found, drawn) = (decoded(&project, "s.gif"), drawn(&project));
    assert_eq!(found.len(), drawn.len());
    let is_flat = |&at: &usize| [at - 161, at - 159, at + 159, at + 161].iter().all(|&near| drawn[near] == drawn[at]);
    assert!((161..drawn.len() - 161).filter(is_flat).all(|at| found[at] == drawn[at]));
    assert!(found.as_flattened().iter().zip(drawn.as_flattened()).all(|(a, &b)| a.abs_diff(b) < 24));
    let delays =
        String::from_utf8(tool(&project, "ffprobe", "-show_entries packet=duration -of csv=p=0 s.gif")).unwrap();
    assert_eq!(delays.lines().map(|delay| delay.parse::<u32>().unwrap()).sum::<u32>(), 400);
}

#[test]
fn gif_says_that_its_alpha_is_all_or_nothing() {
    let project = cut_outs();
    assert_holds(&project.stderr("render s.yaml -o s.gif", 0), &["clear or solid"]);
    let row = &decoded(&project, "s.gif")[(2 * 64 + 32) * 128..];
    assert_eq!((row[55][3], row[91]), (0, [255, 255, 0, 255]));
}

#[test]
fn numbered_pngs_that_are_lost_or_torn_come_back_from_the_cache() {
    let project = walker();
    let render = "render s.yaml --step-hz 6 --frames 0-9 -o f/##.png";
    project.run(render, 0);
    let all = || (0..10).map(|frame| project.read(&format!("f/{frame:02}.png"))).collect::<Vec<_>>();
    let before = all();
    std::fs::remove_file(project.path("f/05.png")).unwrap();
    project.write("f/08.png", &before[8][..50]);
    assert_eq!(report(&project, render, 0)["frames_reused"], 10);
    assert!(all() == before && before[0] != before[9]);
}
