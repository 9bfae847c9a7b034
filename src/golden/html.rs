//! A comparison as one page that needs no other file.

use std::collections::HashSet;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::comparison::{Comparison, Difference, DifferenceKind, SceneComparison, frames_text};
use super::evidence::Illustration;
use crate::art::escaped;

pub fn page(comparison: &Comparison) -> String {
    let (failed, passed): (Vec<_>, Vec<_>) =
        comparison.scenes.iter().enumerate().partition(|(_, scene)| !scene.differences.is_empty());
    let headline = match (failed.len(), comparison.scenes.len()) {
        (0, _) => "The golden frames match".into(),
        (1, 1) => "The scene differs from its baseline".into(),
        (1, all) => format!("1 of {all} scenes differs"),
        (some, all) => format!("{some} of {all} scenes differ"),
    };
    let advice =
        if failed.is_empty() { "" } else { "If these changes are meant, run <code>pegbar golden accept</code>." };
    let sections: String = failed.into_iter().chain(passed).map(|(number, scene)| section(number, scene)).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{headline}</title>\n<style>\n{}</style>\n<h1>{headline}</h1>\n<p class=\"note\">{advice}</p>\n\
         {sections}<script type=\"module\">\n{}</script>\n</html>\n",
        include_str!("report.css"),
        include_str!("report.js"),
    )
}

fn section(number: usize, scene: &SceneComparison) -> String {
    let class = if scene.differences.is_empty() { "passed" } else { "failed" };
    let name = scene.scene.display();
    let timeline = if scene.differences.is_empty() { String::new() } else { timeline(number, scene) };
    let articles: String =
        scene.differences.iter().enumerate().map(|(index, own)| article(&format!("d{number}-{index}"), own)).collect();
    format!(
        "<section class=\"{class}\">\n<h2>{} <small>{}</small></h2>\n{timeline}{articles}</section>\n",
        escaped(&name.to_string()),
        scene.verdict()
    )
}

/// The shots in a row, and under them a mark for each run of changed frames that leads to its difference.
fn timeline(number: usize, scene: &SceneComparison) -> String {
    let percent = |frames: u32| 100.0 * f64::from(frames) / f64::from(scene.frame_count());
    let span = |own: &Range<u32>| format!("left:{:.3}%;width:{:.3}%", percent(own.start), percent(own.len() as u32));
    let flagged: HashSet<&String> =
        scene.differences.iter().filter_map(|difference| difference.shot.as_ref()).collect();
    let shots = scene.shots.iter().map(|shot| {
        let class = if flagged.contains(&shot.id) { "shot flagged" } else { "shot" };
        let id = escaped(&shot.id);
        format!("<span class=\"{class}\" style=\"{}\" title=\"{id}\">{id}</span>", span(&shot.frames))
    });
    let marks = scene.differences.iter().enumerate().flat_map(|(index, difference)| {
        difference.frames.iter().map(move |run| {
            let title = frames_text(std::slice::from_ref(run));
            format!("<a class=\"changed\" href=\"#d{number}-{index}\" style=\"{}\" title=\"{title}\"></a>", span(run))
        })
    });
    format!(
        "<div class=\"timeline\">{}</div>\n<p class=\"ruler\"><span>frame 0</span><span>{}</span></p>\n",
        shots.chain(marks).collect::<String>(),
        scene.frame_count() - 1
    )
}

fn article(anchor: &str, difference: &Difference) -> String {
    let subject = difference.shot.as_ref().map_or("The film".into(), |shot| format!("Shot <q>{}</q>", escaped(shot)));
    let nodes: String = difference.nodes.iter().map(|node| format!(" <code>{}</code>", escaped(node))).collect();
    let nodes = if nodes.is_empty() { nodes } else { format!("<p class=\"nodes\">Posed differently:{nodes}</p>\n") };
    let mut illustrations: String = difference.illustrations.iter().map(illustration).collect();
    if illustrations.is_empty() && !difference.frames.is_empty() && difference.kind != DifferenceKind::Sound {
        illustrations = "<p class=\"note\">Its pictures are left out, to keep this page small.</p>\n".into();
    }
    format!(
        "<article id=\"{anchor}\">\n<h3>{subject}: <span>{}</span></h3>\n{nodes}{illustrations}</article>\n",
        escaped(&difference.message)
    )
}

fn figure(name: &str, png: &[u8]) -> String {
    format!(
        "<figure><img class=\"{name}\" alt=\"{name}\" src=\"data:image/png;base64,{}\"><figcaption>{name}</figcaption></figure>",
        STANDARD.encode(png)
    )
}

fn illustration(Illustration { frame, actual, against }: &Illustration) -> String {
    let (remark, figures) = match against {
        Some(against) => (
            format!("{} pixels differ, by up to {} of 255 levels", against.pixels, against.levels),
            [("expected", &against.expected), ("actual", actual), ("difference", &against.difference)]
                .map(|(name, png)| figure(name, png))
                .concat()
                + "<figure class=\"slider\"><div><img alt=\"\"><img alt=\"\"></div>\
                   <input type=\"range\" aria-label=\"Expected on the left, actual on the right\">\
                   <figcaption>expected | actual</figcaption></figure>",
        ),
        None => ("the baseline has no picture of it to show".into(), figure("actual", actual)),
    };
    format!("<div class=\"exhibit\"><h4>Frame {frame} <small>{remark}</small></h4>\n{figures}</div>\n")
}
