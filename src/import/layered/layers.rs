//! A rig as its artist organised it: named layers, and the pieces of art within them. Points are
//! pixels on the page.

use std::collections::HashMap;

use glam::DVec2;
use resvg::usvg::roxmltree::Node;

use super::groups::FoundGroup;
use super::names::{Choice, Meaning, fault_in, is_refused, meaning};
use crate::art::{Step, SvgSource, link_of};
use crate::base::diagnostic::{Diagnostic, Place, Report};
use crate::base::limits;
use crate::import::psd::Canvas;
use crate::motion::sides;
use crate::rig2d::compositing::Compositing;
use crate::rig2d::face::{EYELID, VISEME};
use crate::rig2d::rig::{Drawing, VIEW};

/// The layer that holds all others.
pub const PAGE: usize = 0;

const GROUPS: [&str; 4] = ["g", "a", "svg", "switch"];
const SHAPES: [&str; 10] = ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "text", "image", "use"];

pub struct Layers<'a> {
    /// Parents first.
    pub layers: Vec<Layer>,
    pub parts: Vec<PartName>,
    pub choices: Vec<Choice>,
    /// Back to front.
    pub pieces: Vec<Piece<'a>>,
    /// Each `origin` marker, with its layer.
    pub origins: Vec<(usize, DVec2)>,
    /// Whether any layer has a name such as `<Group>`, which says only how it was drawn.
    pub has_descriptive_names: bool,
    /// The groups whose effects act on several parts as one. Outer ones come first.
    pub groups: Vec<FoundGroup>,
    by_name: HashMap<(Option<usize>, String), usize>,
}

#[derive(Default)]
pub struct Layer {
    pub parent: usize,
    /// The part that its art belongs to.
    pub part: Option<usize>,
    /// Set on a swap drawing. Any other layer but the page is one appearance of its part.
    pub choice: Option<usize>,
    /// The swap drawings directly inside it.
    pub swaps: Vec<usize>,
    pub marker: Option<DVec2>,
    pub hidden: bool,
}

/// Layers of one name in one part are one part, which is how each view can draw it again.
pub struct PartName {
    pub name: String,
    pub parent: Option<usize>,
    pub first_layer: usize,
    /// Its mask is an index into the same list as it is in.
    pub compositing: Compositing,
}

pub struct Piece<'a> {
    pub layer: usize,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    /// Each with the steps that lead to it.
    Elements(Vec<Vec<Step<'a>>>),
    /// A file of its own, placed on the page.
    Picture(Drawing),
    /// Layers of a PSD, composited and cropped to their ink.
    Pixels(Canvas),
    /// A part with no art here, which stands in this place with its art from the rest view.
    Borrowed,
}

impl<'a> Layers<'a> {
    pub fn new() -> Self {
        Self {
            layers: vec![Layer::default()],
            parts: Vec::new(),
            choices: Vec::new(),
            pieces: Vec::new(),
            origins: Vec::new(),
            has_descriptive_names: false,
            groups: Vec::new(),
            by_name: HashMap::new(),
        }
    }

    /// Unless it `keeps_groups`, a group's effects are applied to each of its parts separately.
    pub fn read(source: &SvgSource<'a>, keeps_groups: bool, report: &Report) -> Option<Self> {
        let mut walk = Walk {
            source,
            report,
            found: Self::new(),
            steps: Vec::new(),
            elements: 0,
            mirrored: false,
            keeps_groups,
            sealed: 0,
        };
        for element in source.root().children() {
            report.ok(walk.visit(element, PAGE))?;
        }
        Some(walk.found)
    }

    /// Adds an appearance of the part `name` within the layer `parent`.
    pub fn add_part(&mut self, name: &str, parent: usize) -> usize {
        let above = self.layers[parent].part;
        let first_layer = self.layers.len();
        let part = *self.by_name.entry((above, name.into())).or_insert_with(|| {
            self.parts.push(PartName {
                name: name.into(),
                parent: above,
                first_layer,
                compositing: Compositing::default(),
            });
            self.parts.len() - 1
        });
        self.layers.push(Layer { parent, part: Some(part), ..Layer::default() });
        first_layer
    }

    pub fn add_swap(&mut self, choice: Choice, parent: usize) -> usize {
        let choice = Some(self.choice(choice));
        let index = self.layers.len();
        self.layers[parent].swaps.push(index);
        self.layers.push(Layer { parent, part: self.layers[parent].part, choice, ..Layer::default() });
        index
    }

    /// As `add_swap`, for a drawing that the artist may have left hidden.
    pub fn add_drawing(&mut self, choice: Choice, parent: usize, is_hidden: bool) -> usize {
        // A face's sets rest on a fixed key, whichever is visible.
        let hidden = ![VISEME, EYELID].contains(&choice.family()) && is_hidden;
        let layer = self.add_swap(choice, parent);
        self.layers[layer].hidden = hidden;
        layer
    }

    /// Views may nest with any other set, but not with each other, and no two other sets may nest.
    pub fn fault_in_nesting(&self, choice: &Choice, parent: usize, place: impl Fn() -> Place) -> Option<Diagnostic> {
        let outer = if choice.set != VIEW {
            self.family_of(parent)?
        } else if self.is_in_a_view(parent) {
            VIEW
        } else {
            return None;
        };
        let message = format!("`{}={}` lies inside a drawing of `{outer}`", choice.set, choice.key);
        Some(place().error(message, "move it out; swap drawings can nest only with a `view`"))
    }

    /// Marks a pivot or an origin. The error is a warning and its help.
    pub fn add_marker(
        &mut self,
        layer: usize,
        point: DVec2,
        is_origin: bool,
    ) -> Result<(), (&'static str, &'static str)> {
        let owner = &mut self.layers[layer];
        if is_origin || layer == PAGE {
            self.origins.push((layer, point));
        }
        // An origin inside a part marks the whole rig, and is not that part's pivot.
        if is_origin && layer != PAGE && owner.choice.is_none() {
            return Ok(());
        }
        if *owner.marker.get_or_insert(point) != point {
            return Err((
                "its layer already has a marker, so this one has no effect",
                "remove one, or name the group around it",
            ));
        }
        Ok(())
    }

    /// The index of `choice`, which is added if it is new.
    pub fn choice(&mut self, choice: Choice) -> usize {
        if let Some(index) = self.choices.iter().position(|known| *known == choice) {
            return index;
        }
        self.choices.push(choice);
        self.choices.len() - 1
    }

    /// `layer` and each layer around it, short of the page.
    pub fn lineage(&self, layer: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(layer), |&layer| Some(self.layers[layer].parent)).take_while(|&layer| layer != PAGE)
    }

    pub fn choice_of(&self, layer: usize) -> Option<&Choice> {
        self.layers[layer].choice.map(|choice| &self.choices[choice])
    }

    /// Whether `layer` is the drawing of a view, or lies inside one.
    pub fn is_in_a_view(&self, layer: usize) -> bool {
        self.lineage(layer).any(|above| self.choice_of(above).is_some_and(|choice| choice.set == VIEW))
    }

    /// The set other than `view`, if any, that decides whether `layer` shows.
    pub fn family_of(&self, layer: usize) -> Option<&str> {
        self.lineage(layer).filter_map(|layer| self.choice_of(layer)).map(Choice::family).find(|&family| family != VIEW)
    }
}

struct Walk<'w, 'a> {
    source: &'w SvgSource<'a>,
    report: &'w Report,
    found: Layers<'a>,
    /// From the root to the element in hand.
    steps: Vec<Step<'a>>,
    elements: usize,
    /// Inside a clone of the other side's limb, whose parts change sides with it.
    mirrored: bool,
    keeps_groups: bool,
    /// This many pieces can take no more elements, since a shared group began or ended after them.
    sealed: usize,
}

impl<'a> Walk<'_, 'a> {
    fn visit(&mut self, element: Node<'a, 'a>, layer: usize) -> Result<(), Diagnostic> {
        let tag = element.tag_name().name();
        if !GROUPS.contains(&tag) && !SHAPES.contains(&tag) {
            return Ok(());
        }
        self.elements += 1;
        // Clones of clones multiply, so these are counted as they are drawn.
        let counts = [
            (self.steps.len(), limits::NESTING, "levels of groups"),
            (self.found.layers.len(), limits::PARTS, "named layers"),
            (self.elements, limits::RIG_ELEMENTS, "elements"),
        ];
        for (count, most, what) in counts {
            if count >= most {
                let message = format!("the rig is past the limit of {most} {what}");
                let help = "ungroup or simplify it, and unlink clones of clones";
                return Err(self.source.place_of(element).error(message, help));
            }
        }
        let outer = self.steps.clone();
        let first_piece = self.found.pieces.len();
        self.steps.push(Step { element, revealed: false, overrides: "" });
        let meaning = meaning(element, self.source);
        let shared = self.begin_group(element, &meaning, layer);
        match meaning {
            Meaning::Guide => {}
            Meaning::Pivot => self.mark(element, layer, false),
            Meaning::Origin => self.mark(element, layer, true),
            Meaning::Swap(choice) => self.swap(choice, element, layer)?,
            // Within one mouth or one hand, `teeth` and `thumb` are only the names of shapes.
            Meaning::Part(name)
                if self.found.family_of(layer).is_none() || name.contains("pupil") || self.has_pivot(element) =>
            {
                if let Some(shared) = shared {
                    self.found.groups[shared].layer = self.found.layers.len();
                }
                self.part(&name, element, layer)?;
            }
            Meaning::Part(_) | Meaning::Plain => self.contents(element, layer)?,
            Meaning::Descriptive => {
                self.found.has_descriptive_names = true;
                self.contents(element, layer)?;
            }
        }
        self.steps = outer;
        if let Some(shared) = shared {
            self.sealed = self.found.pieces.len();
            self.found.groups[shared].pieces.end = self.sealed;
        }
        self.warn_of_shared_effect(element, first_piece, shared);
        Ok(())
    }

    /// Takes the effects off `element`, which is the last of the steps, if they reach past one part.
    fn begin_group(&mut self, element: Node<'a, 'a>, own: &Meaning, layer: usize) -> Option<usize> {
        if !self.keeps_groups || matches!(own, Meaning::Guide | Meaning::Pivot | Meaning::Origin) {
            return None;
        }
        let is_part = |node: Node| node.is_element() && matches!(meaning(node, self.source), Meaning::Part(_));
        let holds_parts = self.cloned_layers(element).unwrap_or(element).descendants().skip(1).any(is_part);
        // Within a swap drawing, most names are only those of shapes.
        let is_a_part = matches!(own, Meaning::Part(_)) && self.found.family_of(layer).is_none();
        if !holds_parts && !is_a_part {
            return None;
        }
        let lifted = self.source.lift(&self.steps, holds_parts)?;
        self.steps.last_mut()?.overrides = lifted.overrides;
        self.sealed = self.found.pieces.len();
        // A group that is still being read has no end yet.
        let parent = self.found.groups.iter().rposition(|group| group.pieces.end == usize::MAX);
        self.found.groups.push(FoundGroup::new(lifted, parent, layer, self.sealed..usize::MAX));
        Some(self.found.groups.len() - 1)
    }

    /// Each part is drawn alone, so an effect that is left on a group cannot act on several as one.
    fn warn_of_shared_effect(&self, group: Node, first_piece: usize, shared: Option<usize>) {
        let shared = shared.map(|shared| &self.found.groups[shared]);
        // The last rule in `style` wins, and any rule there beats the attribute.
        let written = |name: &str| {
            let styled =
                group.attribute("style").unwrap_or_default().split(';').filter_map(|rule| rule.split_once(':'));
            styled.rev().find(|(own, _)| own.trim() == name).map(|(_, value)| value.trim()).or(group.attribute(name))
        };
        let is_faded =
            written("opacity").and_then(|value| value.parse::<f64>().ok()).is_some_and(|opacity| opacity < 1.0);
        let effect = if is_faded && !shared.is_some_and(|group| group.has_its_opacity) {
            "opacity"
        } else if written("filter").is_some_and(|filter| filter != "none")
            && !shared.is_some_and(|group| group.has_its_filter)
        {
            "filter"
        } else {
            return;
        };
        let mut parts = self.found.pieces[first_piece..].iter().map(|piece| self.found.layers[piece.layer].part);
        if parts.next().is_some_and(|first| parts.any(|part| part != first)) {
            let message = format!("this group's {effect} is applied to each of its parts separately");
            let help = "put it on the shapes instead; a scene's `alpha` fades parts as one";
            self.report.add(self.source.place_of(group).warning(message, help));
        }
    }

    fn has_pivot(&self, element: Node) -> bool {
        element.children().any(|child| meaning(child, self.source) == Meaning::Pivot)
    }

    fn part(&mut self, name: &str, element: Node<'a, 'a>, parent: usize) -> Result<(), Diagnostic> {
        let name = match sides::opposite(name) {
            Some(opposite) if self.mirrored => opposite,
            _ => name.into(),
        };
        let layer = self.found.add_part(&name, parent);
        let pieces = self.found.pieces.len();
        let first = self.found.layers[layer].part.map_or(layer, |part| self.found.parts[part].first_layer);
        self.found.layers[layer].hidden = self.source.hides(&self.steps);
        // A part that starts hidden can be faded in. One that shows elsewhere is just absent here.
        if self.found.layers[first].hidden {
            self.reveal();
        }
        self.contents(element, layer)?;
        // An empty layer stands for the part as the rest view draws it.
        if self.found.pieces.len() == pieces {
            self.found.pieces.push(Piece { layer, content: Content::Borrowed });
        }
        Ok(())
    }

    fn swap(&mut self, choice: Choice, element: Node<'a, 'a>, parent: usize) -> Result<(), Diagnostic> {
        let nested = self.found.fault_in_nesting(&choice, parent, || self.source.place_of(element));
        if is_refused(nested.or_else(|| fault_in(&choice, || self.source.place_of(element))), self.report) {
            return Ok(());
        }
        let layer = self.found.add_drawing(choice, parent, self.source.hides(&self.steps));
        self.reveal();
        self.contents(element, layer)
    }

    fn reveal(&mut self) {
        for step in &mut self.steps {
            step.revealed = true;
        }
    }

    fn mark(&mut self, element: Node, layer: usize, is_origin: bool) {
        let warn = |message: &str, help: &str| self.report.add(self.source.place_of(element).warning(message, help));
        let Some(found) = self.source.measure(&[(&self.steps, DVec2::ZERO)]) else {
            return warn("this marker has no shape, so it marks nothing", "make it a small circle");
        };
        // Single precision leaves noise in the last digits.
        let point = ((found.min + found.max) * 500.0).round() / 1000.0;
        if let Err((message, help)) = self.found.add_marker(layer, point, is_origin) {
            warn(message, help);
        }
    }

    /// `element` is the last of the steps.
    fn contents(&mut self, element: Node<'a, 'a>, layer: usize) -> Result<(), Diagnostic> {
        if GROUPS.contains(&element.tag_name().name()) {
            for child in element.children() {
                self.visit(child, layer)?;
            }
            return Ok(());
        }
        if let Some(original) = self.cloned_layers(element) {
            let was_mirrored = self.mirrored;
            if let [Meaning::Part(own), Meaning::Part(copied)] =
                [element, original].map(|node| meaning(node, self.source))
            {
                self.mirrored ^= sides::opposite(&copied) == Some(own);
            }
            let revealed = self.steps.last().is_some_and(|step| step.revealed);
            self.steps.push(Step { element: original, revealed, overrides: "" });
            for child in original.children() {
                self.visit(child, layer)?;
            }
            self.mirrored = was_mirrored;
            return Ok(());
        }
        if self.source.is_page_sized(element) && self.source.art(&[(&self.steps, DVec2::ZERO)]).is_some() {
            let help = "if it is the page's background, remove it, or start its name with `_`";
            self.report.add(
                self.source.place_of(element).warning("this rectangle fills the page, and moves with the rig", help),
            );
        }
        // Neighbouring elements of one layer make one piece.
        match self.found.pieces[self.sealed..].last_mut() {
            Some(Piece { layer: last, content: Content::Elements(elements) }) if *last == layer => {
                elements.push(self.steps.clone())
            }
            _ => self.found.pieces.push(Piece { layer, content: Content::Elements(vec![self.steps.clone()]) }),
        }
        Ok(())
    }

    /// The group that a `use` clones, whose markers and parts are then the clone's too.
    fn cloned_layers(&self, element: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
        if !element.has_tag_name("use") {
            return None;
        }
        self.source.element(link_of(element)?).filter(|original| original.has_tag_name("g"))
    }
}
