//! Keeps the outlines of strokes, so that art which moves or turns is not stroked again for each frame.
//!
//! tiny-skia makes an outline in the path's own space, as finely as the transform's scale calls for, and then fills
//! it. So an outline depends only on its path and that scale, and filling a kept one gives the same bytes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use resvg::usvg::{self, Tree};
use tiny_skia::{Path, PathStroker, Transform};

/// The bytes of outlines in each of the two generations.
const GENERATION_BYTES: usize = 4 << 20;

/// The outlines that one painter has lately used.
#[derive(Default)]
pub struct Strokes(Mutex<Generations>);

/// When `recent` is full it takes the place of `older`. An outline that is still in use has moved back by then.
#[derive(Default)]
struct Generations {
    recent: HashMap<Key, Outline>,
    recent_bytes: usize,
    older: HashMap<Key, Outline>,
}

/// The tree and the path go by their addresses, and the scale by its bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    tree: usize,
    path: usize,
    scale: u32,
}

struct Outline {
    path: Arc<Path>,
    /// No other tree can take the address while this lives, and yet the tree's paths can be dropped.
    _tree: Weak<Tree>,
}

impl Strokes {
    /// The shape that stroking `path`, which is in `tree`, would fill. It is `None` if the stroke must be left to
    /// tiny-skia.
    pub(super) fn outline(&self, tree: &Arc<Tree>, path: &usvg::Path, transform: Transform) -> Option<Arc<Path>> {
        let stroke = path.stroke()?;
        if may_be_hairline(stroke.width().get(), transform) {
            return None;
        }
        let scale = PathStroker::compute_resolution_scale(&transform);
        let key = Key { tree: Arc::as_ptr(tree).addr(), path: std::ptr::from_ref(path).addr(), scale: scale.to_bits() };
        if let Some(kept) = self.lock().find(key) {
            return Some(kept);
        }
        let stroke = stroke.to_tiny_skia();
        let outline = Arc::new(match &stroke.dash {
            Some(dash) => path.data().dash(dash, scale)?.stroke(&stroke, scale)?,
            None => path.data().stroke(&stroke, scale)?,
        });
        self.lock().add(key, Outline { path: outline.clone(), _tree: Arc::downgrade(tree) });
        Some(outline)
    }

    fn lock(&self) -> MutexGuard<'_, Generations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// tiny-skia draws a stroke of up to a pixel's width as a faint line, which has no outline.
fn may_be_hairline(width: f32, Transform { sx, kx, ky, sy, .. }: Transform) -> bool {
    width * sx.abs().max(kx.abs()).max(ky.abs()).max(sy.abs()) <= 1.0
}

impl Generations {
    fn find(&mut self, key: Key) -> Option<Arc<Path>> {
        if let Some(outline) = self.recent.get(&key) {
            return Some(outline.path.clone());
        }
        let outline = self.older.remove(&key)?;
        let path = outline.path.clone();
        self.add(key, outline);
        Some(path)
    }

    fn add(&mut self, key: Key, outline: Outline) {
        let bytes = outline.bytes();
        if bytes > GENERATION_BYTES {
            return;
        }
        if self.recent_bytes + bytes > GENERATION_BYTES {
            self.older = std::mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += bytes;
        self.recent.insert(key, outline);
    }
}

impl Outline {
    /// With allowances for its place in the table, and for the spare room in a path that was built by growing.
    fn bytes(&self) -> usize {
        256 + 2 * (size_of_val(self.path.points()) + self.path.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve() -> Arc<Tree> {
        let text =
            r#"<svg xmlns="http://www.w3.org/2000/svg"><path d="M1 1Q40 0 9 30" stroke="red" stroke-width="3"/></svg>"#;
        Arc::new(Tree::from_str(text, &usvg::Options::default(), &usvg::Resolvers::default()).unwrap())
    }

    fn outline_of(tree: &Arc<Tree>, strokes: &Strokes, transform: Transform) -> Arc<Path> {
        let usvg::Node::Path(path) = &tree.root().children()[0] else { panic!("it is not a path") };
        strokes.outline(tree, path, transform).unwrap()
    }

    #[test]
    fn an_outline_is_kept_for_a_move_or_a_mirror_but_not_for_a_zoom() {
        let tree = curve();
        let strokes = Strokes::default();
        let first = outline_of(&tree, &strokes, Transform::identity());
        assert!(Arc::ptr_eq(&first, &outline_of(&tree, &strokes, Transform::from_translate(3.5, 1.0))));
        assert!(Arc::ptr_eq(&first, &outline_of(&tree, &strokes, Transform::from_scale(-1.0, 1.0))));
        assert!(!Arc::ptr_eq(&first, &outline_of(&tree, &strokes, Transform::from_scale(1.01, 1.01))));
    }

    #[test]
    fn a_long_zoom_keeps_within_the_bound_and_drives_out_nothing_that_is_in_use() {
        let tree = curve();
        let strokes = Strokes::default();
        let steady = outline_of(&tree, &strokes, Transform::identity());
        for step in 1..30_000 {
            outline_of(&tree, &strokes, Transform::from_scale(1.0 + step as f32 / 1e4, 1.0));
            assert!(Arc::ptr_eq(&steady, &outline_of(&tree, &strokes, Transform::identity())));
        }
        let kept = strokes.lock();
        let bytes: usize = kept.recent.values().chain(kept.older.values()).map(Outline::bytes).sum();
        assert!(!kept.older.is_empty() && bytes <= 2 * GENERATION_BYTES);
    }
}
