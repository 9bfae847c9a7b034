//! Reads a shot's entities from an `an` project's asset store.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layering::{Staging, layers};
use crate::base::diagnostic::choice_help;
use crate::builtin::backdrop::Backdrop;
use crate::builtin::placeholder;
use crate::import::an;
use crate::import::assets::Loaded;
use crate::input::{Fields, Keys, Named, Node};
use crate::rig2d::rig::Rig;
use crate::scene::context::Context;
use crate::scene::lettering::{self, Text};
use crate::scene::model::{Body, Entity, Layer, default_character_x};
use crate::scene::planes;
use crate::scene::style::{self, Style, Surface};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Character,
    Prop,
    Environment,
}

const KINDS: [(&str, Kind); 3] =
    [("character", Kind::Character), ("prop", Kind::Prop), ("environment", Kind::Environment)];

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

/// A project's `assets` folder.
pub struct Store {
    /// The `scene.md` that it lies beside.
    script: PathBuf,
    files: crate::input::Files,
    pub style: Style,
    environments: Loaded<PathBuf, Environment>,
    props: Loaded<PathBuf, Node>,
}

pub fn read_list(nodes: &[Node], step_hz: Option<f64>, store: &Store, context: &Context) -> (Vec<Entity>, Vec<Layer>) {
    let kind_of = |node: &Node| node.kind("an entity", &KINDS, &["voice"]);
    let character_count = nodes.iter().filter(|node| kind_of(node) == Ok(Kind::Character)).count();
    let mut entities = Vec::new();
    let mut stagings = Vec::new();
    let mut characters_seen = 0;
    for node in nodes {
        let keys = Keys::of("an entity", &["kind", "id", "store", "ref", "stage"]).unlisted(&["overrides"]);
        let Some(fields) = context.fields(node, keys.unsupported(&["library", "joints"])) else { continue };
        let kind = context.report.ok(kind_of(node));
        let Some(id) = fields.required("id", Node::named) else { continue };
        let (mut entity, planes_behind) = match (kind == Some(Kind::Prop))
            .then(|| store.text_descriptor(&fields, context))
            .flatten()
        {
            Some(descriptor) => (text(&descriptor, Entity::new(id, Body::Unreadable, step_hz), &fields, context), None),
            None => {
                let (body, planes_behind) =
                    kind.and_then(|kind| store.body(kind, &fields, &id, context)).unwrap_or((Body::Unreadable, None));
                let surface = if kind == Some(Kind::Environment) { Surface::default() } else { store.style.surface };
                (Entity { surface, ..Entity::new(id, body, step_hz) }, planes_behind)
            }
        };
        if kind == Some(Kind::Character) {
            entity.rest.x = default_character_x(characters_seen, character_count);
            characters_seen += 1;
        }
        let stage =
            fields.get("stage").and_then(|node| context.fields(node, Keys::of("`stage`", &["at", "scale", "after"])));
        let after = stage.and_then(|stage| {
            place(&mut entity, &stage, kind == Some(Kind::Environment), context);
            stage.optional("after", Node::named)
        });
        stagings.push(Staging { planes_behind, after });
        entities.push(entity);
    }
    context.check_entity_ids(&entities);
    let layers = layers(&mut entities, &stagings, context.report);
    (entities, layers)
}

/// Fills in `entity`, whose own keys are `written`.
fn text(descriptor: &Node, entity: Entity, written: &Fields, context: &Context) -> Entity {
    let keys = Keys::of(
        "a text",
        &[
            "text",
            "texts",
            "rest",
            "layer",
            "anchor",
            "unit",
            "size",
            "font",
            "color",
            "stroke_width",
            "stroke_color",
            "align",
            "leading",
            "tracking",
            "max_width",
        ],
    );
    let keys = keys
        .unlisted(&["kind", "schema_version", "name", "description", "source", "metadata", "solid"])
        .unsupported(&["counter", "features"]);
    let Some(Text { body, is_overlay, at }) =
        context.fields(descriptor, keys).and_then(|fields| lettering::read(&fields, context))
    else {
        return entity;
    };
    if let Some(node) = written.get("stage").and_then(|stage| stage.get("at")).filter(|_| at.is_some()) {
        context.report.add(node.place.error("a text cannot have both an `anchor` and `stage.at`", "keep one of them"));
    }
    let at = at.unwrap_or_default();
    Entity { body, is_overlay, rest: entity.rest.clone().x(at.x).y(at.y), ..entity }
}

fn place(entity: &mut Entity, stage: &Fields, is_environment: bool, context: &Context) {
    let at = stage.optional("at", Node::numbers);
    let scale = stage.optional("scale", Node::positive).unwrap_or(1.0);
    if !is_environment {
        [entity.rest.x, entity.rest.y] = at.unwrap_or([entity.rest.x, entity.rest.y]);
        [entity.rest.scale_x, entity.rest.scale_y] = [scale; 2];
    } else if at.is_some_and(|at| at != [0.0; 2]) || scale != 1.0 {
        context
            .report
            .add(stage.place().warning("an environment ignores `at` and `scale`", "move or size its planes instead"));
    }
}

impl Store {
    pub fn beside(scene_file: &Path, style_pack: Option<Named>, context: &Context) -> Self {
        let pack = style_pack.and_then(|pack| {
            context.files.read_document(
                &context.files.resolve(scene_file, &format!("assets/styles/{}.json", pack.name)),
                &pack.place,
                context.report,
            )
        });
        Self {
            style: pack.map(|pack| style::read_pack(&pack, context)).unwrap_or_default(),
            files: context.files.clone(),
            script: scene_file.into(),
            environments: Loaded::default(),
            props: Loaded::default(),
        }
    }

    /// The file that describes the asset `reference`.
    fn path(&self, kind: Kind, reference: &Named) -> PathBuf {
        let (folder, file) = kind.store();
        let name = &reference.name;
        let within = if Path::new(name).is_absolute() { String::new() } else { format!("assets/{folder}/") };
        self.files.resolve(&self.script, &format!("{within}{name}/{file}"))
    }

    /// The prop's description with the entity's overrides, if it is a text.
    fn text_descriptor(&self, fields: &Fields, context: &Context) -> Option<Node> {
        let reference = fields.get("ref")?.named().ok()?;
        let path = Some(self.path(Kind::Prop, &reference)).filter(|path| context.files.has(path))?;
        let document = self
            .props
            .get_or_load(path.clone(), || context.files.read_document(&path, &reference.place, context.report))?;
        let own = fields.get("overrides").filter(|overrides| overrides.is_map());
        (document.get("kind")?.text() == Ok("TextDescriptor"))
            .then(|| own.map_or(Node::clone(&document), |own| own.with_defaults(&document)))
    }

    /// The body, and for an environment how many of its planes lie behind the characters.
    fn body(&self, kind: Kind, fields: &Fields, id: &Named, context: &Context) -> Option<(Body, Option<usize>)> {
        let (folder, _) = kind.store();
        fields.optional("store", |node| node.choice("store for this kind", &[(folder, ())]));
        let reference = fields.required("ref", Node::named)?;
        let path = self.path(kind, &reference);
        let absent = |consequence: &str, built_in: &[&str]| {
            let mut stored = context.files.names_in(&context.files.resolve(&self.script, &format!("assets/{folder}")));
            stored.extend(built_in.iter().map(|name| name.to_string()));
            let mut help = format!("add {}", path.display());
            if !stored.is_empty() {
                help += &format!(", or choose another: {}", choice_help(&reference.name, stored));
            }
            reference
                .place
                .error(format!("`{}` is not among the project's {folder}{consequence}", reference.name), help)
        };
        let loaded = match kind {
            Kind::Character if context.files.has(&path) => {
                (Body::Character(an::character(&path, &reference.place, &id.name, context)?), None)
            }
            Kind::Character => {
                context.report.add(absent(", so a placeholder stands in", &[]).into_warning());
                (Body::Character(an::stand_in(&id.name, placeholder::DEFAULT_PARTS.to_vec(), context)?), None)
            }
            Kind::Prop if context.files.has(&path) => {
                (Body::Scenery(an::prop(&path, &reference.place, context)?), None)
            }
            Kind::Prop => return context.report.ok(Err(absent("", &[]))),
            Kind::Environment => {
                if !context.files.has(&path) && Backdrop::named(&reference.name).is_none() {
                    context.report.add(
                        absent(", so the default stands in", &Backdrop::NAMED.map(|(name, _)| name)).into_warning(),
                    );
                }
                let environment =
                    self.environments.get_or_load(path.clone(), || environment(&path, &reference, context))?;
                (Body::Scenery(environment.rig.clone()), Some(environment.behind))
            }
        };
        // `solid` tells `an` what may be walked through, and changes no picture.
        for (key, _) in
            fields.entries("overrides").iter().filter(|(key, value)| key.name != "solid" && !value.is_empty())
        {
            context.report.add(key.place.unsupported(format!("`{}` in `overrides`", key.name)));
        }
        Some(loaded)
    }
}

fn environment(path: &Path, reference: &Named, context: &Context) -> Option<Environment> {
    let backdrop = Backdrop::named(&reference.name).unwrap_or(Backdrop::DEFAULT);
    let document = match context.files.has(path) {
        true => context.files.read_document(path, &reference.place, context.report)?,
        false => Node::null(reference.place.clone()),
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
