//! As much of Markdown as the manual uses.

use crate::support::own;

pub struct Page {
    /// From the top of the repository.
    pub path: String,
    pub blocks: Vec<Block>,
    /// The lines that are in no block or comment, with their numbers.
    pub prose: Vec<(usize, String)>,
}

pub struct Block {
    pub line: usize,
    /// What follows the opening fence.
    pub info: String,
    /// The HTML comments between it and the prose or block before it.
    pub comments: Vec<String>,
    pub text: String,
}

/// The README, and every page in `docs/`.
pub fn manual() -> Vec<Page> {
    let names = own("docs").read_dir().unwrap().map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let mut paths: Vec<String> = names.filter(|name| name.ends_with(".md")).chain(["README.md".into()]).collect();
    paths.sort();
    paths.iter().map(|path| Page::parse(path, &std::fs::read_to_string(own(path)).unwrap())).collect()
}

impl Page {
    pub fn parse(path: &str, markdown: &str) -> Self {
        let mut page = Self { path: path.into(), blocks: Vec::new(), prose: Vec::new() };
        let (mut lines, mut comments) = ((1..).zip(markdown.lines()).peekable(), Vec::new());
        let mut in_paragraph = false;
        while let Some((line, start)) = lines.next() {
            let fence = ["````", "```", "~~~"].into_iter().find(|fence| start.trim_start().starts_with(fence));
            let mut block = |info: &str, text| {
                page.blocks.push(Block { line, info: info.into(), comments: std::mem::take(&mut comments), text });
            };
            if let Some(fence) = fence {
                let inside = lines.by_ref().take_while(|(_, text)| text.trim() != fence);
                block(&start.trim()[fence.len()..], inside.map(|(_, text)| format!("{text}\n")).collect());
            } else if start.starts_with("    ") && !in_paragraph {
                let rest = std::iter::from_fn(|| lines.next_if(|(_, text)| text.starts_with("    ")));
                block("text", rest.fold(start.to_owned(), |all, (_, text)| all + "\n" + text));
            } else if let Some(comment) = start.strip_prefix("<!--") {
                let mut comment = comment.to_owned();
                while !comment.ends_with("-->") {
                    comment = comment + "\n" + lines.next().expect("a comment should end its line").1;
                }
                comments.push(comment.trim_end_matches("-->").trim().to_owned());
            } else {
                in_paragraph = !start.is_empty();
                assert!(!in_paragraph || comments.is_empty(), "{path}:{line}: a comment is above no block");
                page.prose.push((line, start.into()));
            }
        }
        page
    }
}
