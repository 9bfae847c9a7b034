//! Links between the pages, and from them to the repository's files.

use std::path::{Path, PathBuf};

use super::page::{Page, manual};
use crate::support::own;

/// The anchors that GitHub gives to the page's headings.
fn anchors(page: &Page) -> impl Iterator<Item = String> {
    page.prose.iter().filter(|(_, text)| text.starts_with('#')).map(|(_, heading)| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    })
}

/// The targets of the page's relative links and pictures, with their lines.
fn links(page: &Page) -> impl Iterator<Item = (usize, &str)> {
    let all = page.prose.iter().flat_map(|(line, text)| {
        text.split("](").skip(1).filter_map(move |rest| Some((*line, rest.split_once(')')?.0)))
    });
    all.filter(|(_, target)| !target.starts_with("https://"))
}

fn file_of(page: &Page, target: &str) -> Option<PathBuf> {
    match target.split('#').next()? {
        "" => own(&page.path),
        file => own(&page.path).with_file_name(file),
    }
    .canonicalize()
    .ok()
}

fn is_at(page: &Page, file: &Path) -> bool {
    file_of(page, "").is_some_and(|own| own == file)
}

fn broken_links(page: &Page, manual: &[Page]) -> Vec<String> {
    let resolves = |target: &str| {
        let Some(file) = file_of(page, target) else { return false };
        let Some((_, anchor)) = target.split_once('#') else { return true };
        manual.iter().filter(|page| is_at(page, &file)).flat_map(anchors).any(|own| own == anchor)
    };
    let broken = links(page).filter(|(_, target)| !resolves(target));
    broken.map(|(line, target)| format!("{}:{line}: {target}", page.path)).collect()
}

#[test]
fn every_link_and_anchor_resolves() {
    let manual = manual();
    let broken: Vec<String> = manual.iter().flat_map(|page| broken_links(page, &manual)).collect();
    assert!(broken.is_empty(), "these lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn the_readme_links_to_every_page() {
    let manual = manual();
    let (readme, pages) = manual.split_first().unwrap();
    let linked: Vec<PathBuf> = links(readme).filter_map(|(_, target)| file_of(readme, target)).collect();
    for page in pages {
        assert!(linked.iter().any(|file| is_at(page, file)), "{} does not link to {}", readme.path, page.path);
    }
}

#[test]
fn a_missing_file_or_anchor_is_found() {
    let page = Page::parse("README.md", "[a](docs/commands.md#exit-codes) [b](docs/commands.md#exits)\n![c](no.png)");
    assert_eq!(broken_links(&page, &manual()), ["README.md:1: docs/commands.md#exits", "README.md:2: no.png"]);
}
