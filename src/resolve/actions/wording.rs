//! Values in words, for exposure sheets.

use crate::base::color::Color;
use crate::face::expression::{LOOKS, Look};
use crate::motion::property::{PropertyName, Unit};
use crate::scene::model::Value;

pub fn look(look: &Look) -> &'static str {
    LOOKS.iter().find(|(_, own)| own == look).map_or("custom", |(name, _)| name)
}

/// To three decimals. Adding zero turns -0 into 0.
pub fn short(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0 + 0.0
}

pub fn list(numbers: &[f64]) -> String {
    format!("[{}]", numbers.iter().map(|&number| short(number).to_string()).collect::<Vec<_>>().join(", "))
}

/// A value of the property of this name. An angle is given in degrees.
pub fn number(property: &str, value: f64) -> String {
    if PropertyName::unit_of(property) == Some(Unit::Angle) {
        format!("{}deg", (value.to_degrees() * 10.0).round() / 10.0 + 0.0)
    } else {
        short(value).to_string()
    }
}

pub fn value(property: &str, value: &Value) -> String {
    match value {
        Value::Number(own) => number(property, *own),
        Value::Color(Color([red, green, blue, _])) => format!("#{red:02x}{green:02x}{blue:02x}"),
        Value::Vector(vector) => list(vector),
        Value::Word { key, .. } => key.name.clone(),
        Value::Rest => "rest".into(),
    }
}
