//! A VRM's table of expressions, and the rules by which some hold others back.

use glam::{Vec2, Vec3, Vec4};

pub struct Expression {
    pub name: String,
    /// Each morph, with its weight when the expression is whole.
    pub morphs: Vec<(usize, f32)>,
    pub materials: Vec<MaterialBind>,
    /// It shows wholly above a weight of a half, and otherwise not at all.
    pub is_binary: bool,
    /// What it does to each [`Procedure`].
    pub overrides: [Override; 3],
}

pub struct MaterialBind {
    pub material: usize,
    pub change: MaterialChange,
}

/// What a material has when the expression is whole. Colours are linear.
#[derive(Clone, Copy)]
pub enum MaterialChange {
    Color(Vec4),
    Emission(Vec3),
    Texture { scale: Vec2, offset: Vec2 },
}

/// The kinds of expression that a program works by itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Procedure {
    Mouth,
    Blink,
    LookAt,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Override {
    #[default]
    None,
    /// Any weight at all stops the procedure.
    Block,
    /// The procedure fades as the weight rises.
    Blend,
}

impl Expression {
    pub fn procedure(&self) -> Option<Procedure> {
        match self.name.as_str() {
            "aa" | "ih" | "ou" | "ee" | "oh" => Some(Procedure::Mouth),
            "blink" | "blinkLeft" | "blinkRight" => Some(Procedure::Blink),
            "lookUp" | "lookDown" | "lookLeft" | "lookRight" => Some(Procedure::LookAt),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.morphs.is_empty() && self.materials.is_empty()
    }
}

/// Turns the `weights` that are asked of `expressions` into those that show. Returns the share of each
/// [`Procedure`] that is left.
pub fn weigh(expressions: &[Expression], weights: &mut [f32]) -> [f32; 3] {
    let mut left = [1.0f32; 3];
    for (expression, weight) in expressions.iter().zip(weights.iter_mut()) {
        *weight = weight.clamp(0.0, 1.0);
        if expression.is_binary {
            *weight = if *weight > 0.5 { 1.0 } else { 0.0 };
        }
        for (procedure, rule) in expression.overrides.into_iter().enumerate() {
            // An expression cannot override its own kind.
            if *weight == 0.0 || expression.procedure().is_some_and(|own| own as usize == procedure) {
                continue;
            }
            left[procedure] = match rule {
                Override::None => left[procedure],
                Override::Block => 0.0,
                Override::Blend => (left[procedure] - *weight).max(0.0),
            };
        }
    }
    for (expression, weight) in expressions.iter().zip(weights) {
        if let Some(procedure) = expression.procedure() {
            let share = left[procedure as usize];
            *weight *= if expression.is_binary { share.floor() } else { share };
        }
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blink_under_happy(rule: Override, [happy_is_binary, blink_is_binary]: [bool; 2], happy: f32) -> f32 {
        let expression = |name: &str, is_binary| Expression {
            name: name.into(),
            morphs: Vec::new(),
            materials: Vec::new(),
            is_binary,
            overrides: [Override::None, rule, Override::None],
        };
        let mut weights = [happy, 1.0];
        weigh(&[expression("happy", happy_is_binary), expression("blink", blink_is_binary)], &mut weights);
        weights[1]
    }

    #[test]
    fn an_override_blocks_or_blends_but_never_its_own_kind() {
        assert_eq!(blink_under_happy(Override::Block, [false; 2], 0.0), 1.0);
        assert_eq!(blink_under_happy(Override::Block, [false; 2], 0.25), 0.0);
        assert_eq!(blink_under_happy(Override::Blend, [false; 2], 0.25), 0.75);
        assert_eq!(blink_under_happy(Override::None, [false; 2], 1.0), 1.0);
    }

    #[test]
    fn a_binary_expression_overrides_and_is_overridden_wholly() {
        assert_eq!(blink_under_happy(Override::Block, [true, false], 0.5), 1.0);
        assert_eq!(blink_under_happy(Override::Blend, [true, false], 0.6), 0.0);
        assert_eq!(blink_under_happy(Override::Blend, [false, true], 0.1), 0.0);
    }
}
