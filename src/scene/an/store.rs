//! An `an` project's `assets` folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, choice_help};
use crate::builtin::backdrop::Backdrop;
use crate::builtin::placeholder;
use crate::import::an;
use crate::import::assets::Loaded;
use crate::input::{Fields, Keys, Named, Node};
use crate::rig2d::rig::Rig;
use crate::scene::model::Style;
use crate::scene::read::context::Context;
use crate::scene::read::{planes, style};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Character,
    Prop,
    Environment,
}

impl Kind {
    /// The folder under `assets`, and the file that describes each asset in it.
    fn store(self) -> (&'static str, &'static str) {
        match self {
            Self::Character => ("characters", "character.json"),
            Self::Prop => ("props", "prop.json"),
            Self::Environment => ("environments", "meta.json"),
        }
    }
}

struct Environment {
    rig: Arc<Rig>,
    /// How many of its planes lie behind the characters.
    behind: usize,
}

pub struct Store {
    /// The `scene.md` that it lies beside.
    script: PathBuf,
    pub style: Style,
    environments: Loaded<PathBuf, Environment>,
    props: Loaded<PathBuf, Node>,
}

impl Store {
    pub fn beside(script: &Path, style_pack: Option<Named>, context: &Context) -> Self {
        let mut style = Style::default();
        if let Some(pack) = style_pack {
            let path = context.files.resolve(script, &format!("assets/styles/{}.json", pack.name));
            if let Some(document) = context.files.read_document(&path, &pack.place, context.report) {
                style = style::read_pack(&document, context);
            }
        }
        Self { script: script.into(), style, environments: Loaded::default(), props: Loaded::default() }
    }

    /// The file that describes the asset `reference`.
    fn path(&self, kind: Kind, reference: &Named, context: &Context) -> PathBuf {
        let (folder, file) = kind.store();
        let name = &reference.name;
        let within = if Path::new(name).is_absolute() { String::new() } else { format!("assets/{folder}/") };
        context.files.resolve(&self.script, &format!("{within}{name}/{file}"))
    }

    /// The prop's description with the entity's overrides, if it is a text.
    pub fn text_descriptor(&self, fields: &Fields, context: &Context) -> Option<Node> {
        let reference = fields.get("ref")?.named().ok()?;
        let path = self.path(Kind::Prop, &reference, context);
        if !context.files.has(&path) {
            return None;
        }
        let read = || context.files.read_document(&path, &reference.place, context.report);
        let document = self.props.get_or_load(path.clone(), read)?;
        if document.get("kind")?.text() != Ok("TextDescriptor") {
            return None;
        }
        match fields.get("overrides") {
            Some(overrides) if overrides.is_map() => Some(overrides.with_defaults(&document)),
            _ => Some(Node::clone(&document)),
        }
    }

    /// The rig that an entity refers to, and for an environment how many of its planes lie behind the characters.
    pub fn rig(&self, kind: Kind, fields: &Fields, id: &Named, context: &Context) -> Option<(Arc<Rig>, Option<usize>)> {
        let (folder, _) = kind.store();
        fields.optional("store", |node| node.choice("store for this kind", &[(folder, ())]));
        let reference = fields.required("ref", Node::named)?;
        let path = self.path(kind, &reference, context);
        let is_stored = context.files.has(&path);
        let absent = |consequence| self.absent(kind, &reference, consequence, context);
        match kind {
            Kind::Character if is_stored => Some((an::character(&path, &reference.place, &id.name, context)?, None)),
            Kind::Character => {
                context.report.add(absent(", so a placeholder stands in").into_warning());
                Some((an::stand_in(&id.name, placeholder::DEFAULT_PARTS.to_vec(), context)?, None))
            }
            Kind::Prop if is_stored => Some((an::prop(&path, &reference.place, context)?, None)),
            Kind::Prop => {
                context.report.add(absent(""));
                None
            }
            Kind::Environment => {
                if !is_stored && Backdrop::named(&reference.name).is_none() {
                    context.report.add(absent(", so the default stands in").into_warning());
                }
                let environment =
                    self.environments.get_or_load(path.clone(), || environment(&path, &reference, context))?;
                Some((environment.rig.clone(), Some(environment.behind)))
            }
        }
    }

    /// An error for an asset that the project lacks. `consequence` ends its message.
    fn absent(&self, kind: Kind, reference: &Named, consequence: &str, context: &Context) -> Diagnostic {
        let (folder, _) = kind.store();
        let mut others = context.files.names_in(&context.files.resolve(&self.script, &format!("assets/{folder}")));
        if kind == Kind::Environment {
            others.extend(Backdrop::NAMED.map(|(name, _)| name.to_owned()));
        }
        let mut help = format!("add {}", self.path(kind, reference, context).display());
        if !others.is_empty() {
            help += &format!(", or choose another: {}", choice_help(&reference.name, others));
        }
        reference.place.error(format!("`{}` is not among the project's {folder}{consequence}", reference.name), help)
    }
}

fn environment(path: &Path, reference: &Named, context: &Context) -> Option<Environment> {
    let backdrop = Backdrop::named(&reference.name).unwrap_or(Backdrop::DEFAULT);
    let document = if context.files.has(path) {
        context.files.read_document(path, &reference.place, context.report)?
    } else {
        Node::null(reference.place.clone())
    };
    let keys = Keys::of("an environment", &["planes", "characters_after", "sky_color", "ground_color", "ground_y"])
        .unlisted(&["kind", "schema_version", "name", "display_name", "description", "anchors", "source", "metadata"]);
    let fields = context.fields(&document, keys)?;
    let rig = match fields.list("planes") {
        [] => planes::recoloured(backdrop, &fields),
        nodes => planes::read(nodes, context),
    };
    let last_behind = fields.optional("characters_after", |node| {
        let name = node.text()?;
        rig.part(name).ok_or_else(|| node.place.unknown("plane", name, rig.parts.iter().map(|part| &part.name)))
    });
    Some(Environment { behind: last_behind.map_or(rig.parts.len(), |plane| plane + 1), rig: Arc::new(rig) })
}
