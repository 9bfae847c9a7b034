//! Times that are given relative to something else, such as `line.end+6f`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::context::Context;
use crate::base::diagnostic::Diagnostic;
use crate::input::{Named, Node};

/// The name of the end of the shot, or of the film.
pub const END: &str = "end";

/// When each id starts and ends, as far as is known.
#[derive(Default)]
pub struct Anchors {
    pub spans: RefCell<BTreeMap<String, [f64; 2]>>,
    pub end: Cell<f64>,
    /// The time of each anchor that has been asked for, in turn.
    pub asked: RefCell<Vec<f64>>,
}

/// An instant, and the anchor that it hangs from, as in `line.end`.
#[derive(Clone, Default)]
pub struct Moment {
    pub seconds: f64,
    pub anchor: Option<Named>,
}

/// The anchor that `text` starts with, and the offset after it.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let edges =
        [".start", ".end"].into_iter().flat_map(|edge| text.match_indices(edge).map(move |(at, _)| at + edge.len()));
    let lengths = edges.chain(text.starts_with(END).then_some(END.len()));
    lengths
        .map(|length| (&text[..length], text[length..].trim_start()))
        .find(|(_, rest)| rest.is_empty() || rest.starts_with(['+', '-']))
}

impl Context<'_> {
    /// A time, or an anchor with an offset.
    pub fn moment(&self, node: &Node) -> Result<Moment, Diagnostic> {
        let Some(((name, offset), anchors)) = node.text().ok().map(str::trim).and_then(split).zip(self.anchors) else {
            let seconds = self.time(node).map_err(|mut error| {
                if self.anchors.is_some() && node.text().is_ok_and(|text| text.starts_with(char::is_alphabetic)) {
                    error.help.push_str(", or an anchor such as ID.start, ID.end+6f or end-0.5");
                }
                error
            })?;
            return Ok(Moment { seconds, anchor: None });
        };
        let spans = anchors.spans.borrow();
        let at = match name.rsplit_once('.') {
            None => anchors.end.get(),
            Some((id, edge)) => {
                spans.get(id).ok_or_else(|| node.place.unknown("id", id, spans.keys()))?[usize::from(edge == END)]
            }
        };
        anchors.asked.borrow_mut().push(at);
        let offset = match offset.split_at_checked(1) {
            Some((sign, size)) => {
                self.time(&Node::scalar(size.trim(), node.place.clone()))? * if sign == "-" { -1.0 } else { 1.0 }
            }
            None => 0.0,
        };
        if at + offset < -1e-9 {
            self.report.add(node.place.error(
                format!("this comes to {:.3} s, which is before the start", at + offset),
                "use a smaller offset",
            ));
        }
        Ok(Moment {
            seconds: (at + offset).max(0.0),
            anchor: Some(Named { name: name.into(), place: node.place.clone() }),
        })
    }

    pub fn instant(&self, node: &Node) -> Result<f64, Diagnostic> {
        self.moment(node).map(|moment| moment.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_anchor_ends_where_its_offset_begins() {
        let texts = ["end", "end - 0.5", "take-it.end+6f", "ending.start", "a.ending.end-1", "endless", "1.5"];
        let expected = [
            Some(("end", "")),
            Some(("end", "- 0.5")),
            Some(("take-it.end", "+6f")),
            Some(("ending.start", "")),
            Some(("a.ending.end", "-1")),
            None,
            None,
        ];
        assert_eq!(texts.map(split), expected);
    }
}
