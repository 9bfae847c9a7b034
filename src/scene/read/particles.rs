//! Reads particles, and holds their presets.

use glam::DVec2;
use std::sync::Arc;

use super::context::Context;
use super::cutouts::{LAYER, PLACING};
use super::effects::{self, FINISH};
use super::entity::COMMON;
use crate::base::color::Color;
use crate::base::limits;
use crate::input::{Fields, Named, Node};
use crate::raster::SpeckShape;
use crate::scene::keys::{KeyTable, Shape, key, words};
use crate::scene::model::{EntityKind, Particles, Surface};

/// The presets' lengths are for a stage whose shorter side is this many pixels.
const SIDE: f64 = 1080.0;

type Preset = fn() -> Particles;

const PRESETS: [(&str, Preset); 6] =
    [("rain", rain), ("snow", snow), ("confetti", confetti), ("sparks", sparks), ("smoke", smoke), ("dust", dust)];

pub static PARTICLES: KeyTable = KeyTable {
    name: "Entity.particles",
    what: "particles",
    groups: &[
        COMMON,
        PLACING,
        &[
            key("preset", Shape::Word(|| words(&PRESETS)), "How they look and move."),
            key("file", Shape::Text, "A picture for each, in place of the preset's shape."),
            key("rate", Shape::Number, "How many are born in a second."),
            key("lifetime", Shape::Quantity, "How long each lasts."),
            key("color", Shape::OneOrMore(&Shape::Color), "One colour, or several to choose among."),
            key("size", Shape::Number, "The length of the largest, in pixels."),
            key("area", Shape::NUMBERS, "The width and height of the box in which they are born."),
            key("speed", Shape::Number, "The pixels a second at which they are thrown."),
            key("direction", Shape::Quantity, "The way that they are thrown, clockwise from straight up."),
            key("spread", Shape::Quantity, "The angle of the fan in which they are thrown."),
            key("fall", Shape::Number, "The pixels a second at which they come to fall; below 0 they rise."),
            key("wind", Shape::Number, "The pixels a second at which they come to drift right."),
            key("seed", Shape::Integer, "Chooses the pattern."),
            LAYER,
        ],
        FINISH,
    ],
};

fn snow() -> Particles {
    Particles {
        shape: SpeckShape::Disc,
        art: None,
        colors: vec![Color([255, 255, 255, 240])],
        rate: None,
        usual_rate: 55.0,
        lifetime: 6.0,
        fades: [0.08, 0.08],
        size: 12.0,
        aspect: 1.0,
        growth: 1.0,
        is_weather: true,
        area: DVec2::ZERO,
        is_thrown: false,
        speed: 600.0,
        direction: 0.0,
        spread: 360f64.to_radians(),
        drift: DVec2::new(25.0, 140.0),
        drag: 3.0,
        sway: 24.0,
        spin: 1.5,
        tumbles: false,
        seed: 0,
    }
}

fn rain() -> Particles {
    Particles {
        shape: SpeckShape::Streak,
        colors: vec![Color([0xe6, 0xf0, 0xff, 240])],
        usual_rate: 560.0,
        lifetime: 0.5,
        fades: [0.0, 0.0],
        size: 64.0,
        aspect: 0.055,
        drift: DVec2::new(240.0, 2000.0),
        sway: 0.0,
        ..snow()
    }
}

fn dust() -> Particles {
    Particles {
        shape: SpeckShape::Puff,
        colors: vec![Color([0xff, 0xf3, 0xd6, 220])],
        usual_rate: 20.0,
        lifetime: 7.0,
        fades: [0.3, 0.4],
        size: 15.0,
        speed: 300.0,
        drift: DVec2::new(14.0, -7.0),
        sway: 14.0,
        ..snow()
    }
}

fn confetti() -> Particles {
    Particles {
        shape: SpeckShape::Square,
        colors: [0xf2495c, 0xffc233, 0x2ec4a0, 0x3d8bfd, 0xb55ef0, 0xff8fc0].map(Color::hex).into(),
        lifetime: 4.0,
        fades: [0.02, 0.1],
        size: 26.0,
        aspect: 0.55,
        is_thrown: true,
        speed: 2900.0,
        spread: 75f64.to_radians(),
        drift: DVec2::new(0.0, 260.0),
        sway: 30.0,
        spin: 7.0,
        tumbles: true,
        ..snow()
    }
}

fn sparks() -> Particles {
    Particles {
        shape: SpeckShape::Streak,
        colors: [0xfff6c8, 0xffd257, 0xff9a2e].map(Color::hex).into(),
        usual_rate: 110.0,
        lifetime: 0.8,
        fades: [0.0, 0.45],
        size: 44.0,
        aspect: 0.13,
        growth: 0.5,
        is_weather: false,
        is_thrown: true,
        speed: 1500.0,
        spread: 120f64.to_radians(),
        drift: DVec2::new(0.0, 1000.0),
        drag: 1.6,
        sway: 0.0,
        ..snow()
    }
}

fn smoke() -> Particles {
    Particles {
        shape: SpeckShape::Puff,
        colors: vec![Color([0x8a, 0x8a, 0x94, 130]), Color([0xb4, 0xb2, 0xba, 130])],
        usual_rate: 16.0,
        lifetime: 3.5,
        fades: [0.06, 0.8],
        size: 70.0,
        growth: 4.5,
        is_weather: false,
        is_thrown: true,
        speed: 260.0,
        spread: 30f64.to_radians(),
        drift: DVec2::new(40.0, -130.0),
        drag: 0.9,
        sway: 16.0,
        ..snow()
    }
}

pub fn read(fields: &Fields, _: &Named, _: Surface, context: &Context) -> Option<EntityKind> {
    if fields.get("preset").is_none() && fields.get("file").is_none() {
        fields.missing("preset");
    }
    let usual = fields.optional("preset", |node| node.choice("particle preset", &PRESETS)).unwrap_or(snow)();
    let scale = f64::from(context.size[0].min(context.size[1])) / SIDE;
    let art =
        fields.optional("file", Node::named).and_then(|file| context.art(&context.files.locate(&file), &file.place));
    let mut colors: Vec<Color> =
        fields.one_or_more("color").iter().filter_map(|node| context.report.ok(node.color())).collect();
    if colors.is_empty() {
        colors = if art.is_some() { vec![Color::WHITE] } else { usual.colors.clone() };
    }
    let usual_size = art.as_ref().map_or(usual.size * scale, |art| art.size.max_element());
    let area = fields.optional("area", |node| node.array(Node::non_negative)).map(DVec2::from);
    let is_weather = usual.is_weather && area.is_none() && fields.get("at").is_none();
    let particles = Particles {
        art,
        colors,
        rate: fields.optional("rate", Node::non_negative),
        lifetime: fields
            .optional("lifetime", |node| context.off_the_grid(|| context.duration(node)))
            .unwrap_or(usual.lifetime),
        size: fields.optional("size", |node| node.within(0.1, limits::SIDE.into())).unwrap_or(usual_size),
        is_weather,
        area: area.unwrap_or_default(),
        is_thrown: (usual.is_thrown && !is_weather)
            || ["speed", "direction", "spread"].iter().any(|key| fields.has(key)),
        speed: fields.optional("speed", Node::non_negative).unwrap_or(usual.speed * scale),
        direction: fields.optional("direction", |node| context.angle(node)).unwrap_or(usual.direction),
        spread: fields.optional("spread", |node| context.angle(node)).unwrap_or(usual.spread),
        drift: DVec2::new(
            fields.optional("wind", Node::number).unwrap_or(usual.drift.x * scale),
            fields.optional("fall", Node::number).unwrap_or(usual.drift.y * scale),
        ),
        sway: usual.sway * scale,
        seed: fields.optional("seed", Node::count).unwrap_or(0),
        ..usual
    };
    let mut flat = effects::without_art(fields, context)?;
    // Sparks give their own light.
    if fields.get("preset").is_some_and(|preset| preset.text() == Ok("sparks")) {
        flat.finish.is_lit.get_or_insert(false);
    }
    flat.finish.particles = Some(Arc::new(particles));
    Some(EntityKind::Flat(flat))
}
