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
    /// A subject, or a list of them.
    Route,
    Time,
    Clip,
    Number,
    /// The name of an entity, mark, part or bone, or a point.
    Subject,
    /// An entity's id.
    Name,
    Switch,
    Hand,
    Side,
    TurnStyle,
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

const ROUTE: SceneArgument = argument(
    "to",
    Form::Route,
    Figures::All,
    "Where to go: a point, an entity, a mark, off_left or off_right, or several in turn.",
);
const UNTIL: SceneArgument = argument("until", Form::Time, Figures::All, "When it arrives.");
const MOVING: SceneArgument = argument("moving", Form::Switch, Figures::All, "It is at full speed from the start.");
const TURN_TO_GO: SceneArgument =
    argument("turn", Form::Switch, Figures::Flat, "It turns to face its way. A walk does so by default in format 2.");

const AVOID: SceneArgument = argument(
    "avoid",
    Form::Switch,
    Figures::Models,
    "It goes round colliders and standing figures. A walk does so by default in format 2.",
);

const WALK: &[SceneArgument] = &[
    ROUTE,
    UNTIL,
    MOVING,
    TURN_TO_GO,
    argument("planted", Form::Switch, Figures::Flat, "Its feet do not slide. On for jointed legs in format 2."),
    AVOID,
    argument("clip", Form::Clip, Figures::Models, "The clip that it walks with; by default its walk or its run."),
    argument("speed", Form::Number, Figures::Models, "Its speed over the ground; by default its clip's."),
];

const TURN_STYLE: SceneArgument = argument(
    "style",
    Form::TurnStyle,
    Figures::Flat,
    "Whether it goes through the rig's views, as in format 2, or narrows to nothing and widens again.",
);

const FACE_TOWARD: &[SceneArgument] = &[
    TURN_STYLE,
    argument("toward", Form::Subject, Figures::All, "The entity, bone or point to face, in place of `other`."),
    argument("within", Form::Number, Figures::Models, "It keeps facing the other while that is this near."),
];

const POINT: &[SceneArgument] =
    &[argument("toward", Form::Subject, Figures::Models, "The entity, bone or point that it points at.")];

const fn of_act(name: &'static str, form: Form, description: &'static str) -> SceneArgument {
    argument(name, form, Figures::All, description)
}

const INSTANT: SceneArgument = of_act("instant", Form::Switch, "It skips to the pose in which it ends.");
const HAND: SceneArgument = of_act("hand", Form::Hand, "The hand to use; by default the nearer free one.");
const TOWARD: SceneArgument = of_act("toward", Form::Subject, "Whom or what it is for.");
const WHAT: SceneArgument = of_act("what", Form::Name, "The thing; by default the one that it holds.");
const WITH: SceneArgument = of_act("with", Form::Name, "The other figure; it must be given.");

const RUN: &[SceneArgument] = &[
    ROUTE,
    of_act("distance", Form::Number, "How far to go; negative is left. With no destination it runs on the spot."),
    UNTIL,
    MOVING,
    TURN_TO_GO,
    AVOID,
    INSTANT,
];
const SIT: &[SceneArgument] = &[
    of_act("on", Form::Subject, "The seat: an entity, a mark or a point. By default it sits on the floor."),
    of_act("direction", Form::Side, "The way that it faces on the flat stage; by default the way that it came from."),
    INSTANT,
];
const REACH: &[SceneArgument] =
    &[of_act("to", Form::Subject, "An entity, a mark, a part or a point; null lets the arm fall."), HAND, INSTANT];
const PICK_UP: &[SceneArgument] = &[of_act("what", Form::Name, "The thing; it must be given."), HAND, INSTANT];
const PUT_DOWN: &[SceneArgument] =
    &[WHAT, of_act("on", Form::Subject, "An entity, a mark or a point; by default the floor."), HAND, INSTANT];
const WIPE: &[SceneArgument] =
    &[of_act("on", Form::Subject, "An entity, a mark or a point; it must be given."), HAND, INSTANT];
const GIVE: &[SceneArgument] = &[WHAT, of_act("to", Form::Name, "Who takes it; it must be given."), HAND, INSTANT];

/// The arguments that the preset or the act of this name has in a scene alone.
pub fn scene_arguments(preset: &str) -> &'static [SceneArgument] {
    match preset {
        "walk" => WALK,
        "turn" => &[TURN_STYLE],
        "face_toward" => FACE_TOWARD,
        "point" => POINT,
        "run" => RUN,
        "sit" => SIT,
        "stand" => &[INSTANT],
        "reach" => REACH,
        "pick_up" => PICK_UP,
        "put_down" => PUT_DOWN,
        "give" => GIVE,
        "wipe" => WIPE,
        "drink" => &[WHAT, HAND, INSTANT],
        "handshake" => &[WITH, HAND, INSTANT],
        "hug" => &[WITH, INSTANT],
        "wave" | "think" => &[TOWARD, HAND, INSTANT],
        "shrug" | "laugh" | "shake_head" | "cheer" | "double_take" => &[TOWARD, INSTANT],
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
