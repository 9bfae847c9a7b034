//! What a scene adds to the presets' own arguments, and which arguments a model takes.

/// The figures for which an argument means something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Figures {
    /// Cut-outs and models alike.
    All,
    /// Cut-outs and other flat entities.
    Flat,
    /// Models.
    Models,
}

/// How a scene writes a [`SceneArgument`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A point, or a list of them.
    Route,
    Time,
    Clip,
    Number,
    /// The name of an entity, part or bone, or a point.
    Subject,
}

/// An argument that names a thing, a place or a time in a scene, so that only a scene can give it.
pub struct SceneArgument {
    pub name: &'static str,
    pub form: Form,
    pub figures: Figures,
    pub description: &'static str,
}

const fn argument(name: &'static str, form: Form, figures: Figures, description: &'static str) -> SceneArgument {
    SceneArgument { name, form, figures, description }
}

const WALK: &[SceneArgument] = &[
    argument("to", Form::Route, Figures::All, "The point to walk to, or several in turn."),
    argument("until", Form::Time, Figures::All, "When it arrives."),
    argument("clip", Form::Clip, Figures::Models, "The clip that it walks with; by default its walk or its run."),
    argument("speed", Form::Number, Figures::Models, "Its speed over the ground; by default its clip's."),
];

const FACE_TOWARD: &[SceneArgument] = &[
    argument("toward", Form::Subject, Figures::Models, "The entity, bone or point to face, in place of `other`."),
    argument("within", Form::Number, Figures::Models, "It keeps facing the other while that is this near."),
];

const POINT: &[SceneArgument] =
    &[argument("toward", Form::Subject, Figures::Models, "The entity, bone or point that it points at.")];

/// The arguments that the preset of this name has in a scene alone.
pub fn scene_arguments(preset: &str) -> &'static [SceneArgument] {
    match preset {
        "walk" => WALK,
        "face_toward" => FACE_TOWARD,
        "point" => POINT,
        _ => &[],
    }
}

/// The figures that take this argument of this preset.
pub fn figures_of(preset: &str, argument: &str) -> Figures {
    if let Some(added) = scene_arguments(preset).iter().find(|added| added.name == argument) {
        return added.figures;
    }
    // A model walks and turns by its clips and its yaw, so gaits and views mean nothing to it.
    let taken_by_models: &[&str] = match preset {
        "walk" => &["distance", "to_x", "direction", "steps"],
        "turn" => &["to", "direction", "duration"],
        "face_toward" => &["other", "duration"],
        "crawl" => &[],
        _ => return Figures::All,
    };
    if taken_by_models.contains(&argument) { Figures::All } else { Figures::Flat }
}
