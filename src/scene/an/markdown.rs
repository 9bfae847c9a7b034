//! Splits `scene.md` into its blocks. Only shot headings and fences matter; the rest is prose.

use crate::base::diagnostic::{Place, Report, closest};
use crate::input::typography::{lines, plain};
use crate::input::{Named, Node, parse_document};

const BLOCKS: [&str; 5] = ["yaml meta", "yaml shot", "yaml entities", "yaml actions", "dialogue"];

/// Blocks that are absent are null nodes.
pub struct Script {
    pub meta: Node,
    pub shots: Vec<ShotSection>,
}

pub struct ShotSection {
    pub id: Named,
    pub renderer: Option<Node>,
    pub settings: Node,
    pub entities: Node,
    pub actions: Node,
    pub dialogue: Vec<Node>,
}

pub fn split(text: &str, start: &Place, report: &Report) -> Script {
    let mut script = Script { meta: Node::null(start.clone()), shots: Vec::new() };
    let mut lines = lines(text).zip(1..);
    // The latest heading, if it looks like a shot's but is not.
    let mut near_miss: Option<Place> = None;
    while let Some((line, number)) = lines.next() {
        let place = start.at(number, 1);
        if let Some(info) = line.strip_prefix("```") {
            let mut closed = false;
            let mut body = Vec::new();
            for (line, _) in lines.by_ref() {
                if line.starts_with("```") && line.trim_matches('`').trim().is_empty() {
                    closed = true;
                    break;
                }
                body.push(line);
            }
            if !closed {
                report.add(place.error("this block is never closed", "end it with ``` on a line of its own"));
            }
            let info = info.split_whitespace().collect::<Vec<_>>().join(" ");
            let belongs_to_a_shot = BLOCKS[1..].contains(&info.as_str());
            if belongs_to_a_shot && let Some(heading) = near_miss.take() {
                let help = "write it exactly like `## Shot first`, with plain spaces";
                report.add(heading.warning("this heading opens no shot, so the blocks under it are not its own", help));
            }
            script.add_block(&info, &body, &place, report);
        } else if let Some(heading) = line.strip_prefix("## Shot")
            && !heading.starts_with(char::is_alphanumeric)
        {
            script.shots.push(ShotSection::open(heading.trim(), place, report));
            near_miss = None;
        } else if let Some(heading) = plain(line).strip_prefix('#') {
            let word = heading.trim_start_matches(['#', ' ', '\t', '*']).split(|c: char| !c.is_alphabetic()).next();
            let says_shot = word.is_some_and(|word| word.eq_ignore_ascii_case("shot"));
            near_miss = if says_shot { Some(place) } else { None };
        } else if let Some(block) = BLOCKS.iter().find(|block| line.trim().strip_prefix("~~~") == Some(block)) {
            report.add(place.warning(format!("a `{block}` block between `~~~` is ignored"), "fence it with ```"));
        } else if let Some(block) = BLOCKS.iter().find(|block| line.trim().strip_prefix("```") == Some(block)) {
            report.add(place.warning(format!("an indented `{block}` block is ignored"), "start its fence in column 1"));
        }
    }
    script
}

impl ShotSection {
    /// `heading` is `id` or `id (renderer)`.
    fn open(heading: &str, place: Place, report: &Report) -> Self {
        let (id, renderer) = match heading.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
            Some((id, renderer)) => (id.trim(), Some(Node::scalar(renderer.trim(), place.clone()))),
            None => (heading, None),
        };
        if id.is_empty() {
            report.add(place.error("this shot has no id", "write the heading like `## Shot first`"));
        }
        let absent = || Node::null(place.clone());
        let id = Named { name: id.into(), place: place.clone() };
        Self { id, renderer, settings: absent(), entities: absent(), actions: absent(), dialogue: Vec::new() }
    }
}

impl Script {
    fn add_block(&mut self, info: &str, body: &[&str], fence: &Place, report: &Report) {
        let ignored =
            |why: &str, help: &str| report.add(fence.warning(format!("this `{info}` block is ignored: {why}"), help));
        let slot = match (info, self.shots.last_mut()) {
            ("yaml world", _) => return report.add(fence.unsupported("the `yaml world` block")),
            ("yaml meta", None) => &mut self.meta,
            ("yaml meta", Some(_)) => return ignored("it is inside a shot", "move it above the first shot"),
            ("yaml shot", Some(shot)) => &mut shot.settings,
            ("yaml entities", Some(shot)) => &mut shot.entities,
            ("yaml actions", Some(shot)) => &mut shot.actions,
            ("dialogue", Some(shot)) => {
                for (line, number) in body.iter().zip(fence.line + 1..) {
                    let text = line.trim();
                    if !text.is_empty() && !text.starts_with('#') {
                        shot.dialogue.push(Node::scalar(line, fence.at(number, 1)));
                    }
                }
                return;
            }
            (_, None) if BLOCKS.contains(&info) => {
                return ignored("it is not in a shot", "put a `## Shot ID` heading above it");
            }
            _ => {
                if closest(info, BLOCKS).is_some() || info.starts_with("yaml ") {
                    ignored("it has no known name", &format!("the blocks are: {}", BLOCKS.join(", ")));
                }
                return;
            }
        };
        if !slot.is_null() {
            return ignored("only the first of its kind is read", "merge it into the first");
        }
        if let Some(node) = parse_document(&body.join("\n"), &fence.at(fence.line + 1, 1), report) {
            *slot = node;
        }
    }
}
