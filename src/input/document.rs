//! A YAML or JSON document as a tree. Scalars stay text until a reader asks for a type, so `"3"`
//! can be a number and `no` a name.

use std::sync::Arc;

use crate::color::Color;
use crate::diagnostic::{Diagnostic, Place};
use crate::limits;

/// A value and where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub(super) value: Value,
}

/// Collections are shared, so that an alias costs nothing to repeat.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Null,
    Scalar(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(Named, Node)]>),
}

/// A name and where it was written.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub place: Place,
}

impl Node {
    /// A scalar found outside YAML, such as the time in a line of dialogue.
    pub fn scalar(text: &str, place: Place) -> Self {
        Self { place, value: Value::Scalar(text.into()) }
    }

    pub fn null(place: Place) -> Self {
        Self { place, value: Value::Null }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// Null, or an empty text, list or map.
    pub fn is_empty(&self) -> bool {
        match &self.value {
            Value::Null => true,
            Value::Scalar(text) => text.is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Map(entries) => entries.is_empty(),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The value under `key`, unless it is null or this is not a map.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.get_nullable(key).filter(|node| !node.is_null())
    }

    /// The value under `key`, for the few keys where null means something.
    pub fn get_nullable(&self, key: &str) -> Option<&Node> {
        let Value::Map(entries) = &self.value else { return None };
        entries.iter().find(|(name, _)| name.name == key).map(|(_, node)| node)
    }

    /// This map, with the entries of `defaults` for the keys that it lacks.
    pub fn with_defaults(&self, defaults: &Node) -> Node {
        let (Value::Map(own), Value::Map(inherited)) = (&self.value, &defaults.value) else {
            return self.clone();
        };
        let missing = inherited.iter().filter(|(key, _)| self.get_nullable(&key.name).is_none());
        Node { place: self.place.clone(), value: Value::Map(own.iter().chain(missing).cloned().collect()) }
    }

    /// This map, less these keys.
    pub fn without(&self, keys: &[&str]) -> Node {
        let Value::Map(own) = &self.value else { return self.clone() };
        Node {
            place: self.place.clone(),
            value: Value::Map(own.iter().filter(|(key, _)| !keys.contains(&key.name.as_str())).cloned().collect()),
        }
    }

    /// A copy in which `replace` may stand in for any scalar, given the key that it lies under.
    pub fn rewritten(&self, key: &str, replace: &dyn Fn(&str, &Node) -> Option<Node>) -> Node {
        let value = match &self.value {
            Value::List(items) => Value::List(items.iter().map(|item| item.rewritten(key, replace)).collect()),
            Value::Map(entries) => Value::Map(
                entries.iter().map(|(key, node)| (key.clone(), node.rewritten(&key.name, replace))).collect(),
            ),
            _ => return replace(key, self).unwrap_or_else(|| self.clone()),
        };
        Node { place: self.place.clone(), value }
    }

    /// An error saying that this should have been `wanted`, such as "a number".
    pub fn expected(&self, wanted: &str, help: impl Into<String>) -> Diagnostic {
        const MOST_QUOTED: usize = 60;
        let found = match &self.value {
            Value::Null => "nothing".into(),
            Value::Scalar(text) => format!("`{}`", text.chars().take(MOST_QUOTED).collect::<String>()),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Map(_) => "a map".into(),
        };
        self.place.error(format!("expected {wanted}, found {found}"), help)
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        match &self.value {
            Value::Scalar(text) => Ok(text),
            _ => Err(self.expected("text", "write a word, or put the text in quotes")),
        }
    }

    pub fn named(&self) -> Result<Named, Diagnostic> {
        Ok(Named { name: self.text()?.to_owned(), place: self.place.clone() })
    }

    pub fn list(&self) -> Result<&[Node], Diagnostic> {
        match &self.value {
            Value::List(items) => Ok(items),
            Value::Null => Ok(&[]),
            _ => Err(self.expected("a list", "start each item with `- `, or write [a, b]")),
        }
    }

    pub fn entries(&self) -> Result<&[(Named, Node)], Diagnostic> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.expected("a map", "write {key: value}, with a space after each colon")),
        }
    }

    pub fn boolean(&self) -> Result<bool, Diagnostic> {
        match self.text().map(str::to_ascii_lowercase).as_deref() {
            Ok("true" | "yes" | "on") => Ok(true),
            Ok("false" | "no" | "off") => Ok(false),
            _ => Err(self.expected("true or false", "write true or false")),
        }
    }

    pub fn number(&self) -> Result<f64, Diagnostic> {
        self.quantity(&[], "a number", "write it like 12, -3 or 0.5").map(|(number, _)| number)
    }

    /// A finite number, and which of `units` follows it, if any.
    pub fn quantity(
        &self,
        units: &[&'static str],
        wanted: &str,
        help: &str,
    ) -> Result<(f64, Option<&'static str>), Diagnostic> {
        let text = self.text().unwrap_or_default().trim();
        let unit = units.iter().copied().find(|unit| text.ends_with(unit));
        let digits = text[..text.len() - unit.map_or(0, str::len)].trim_end();
        match digits.parse::<f64>() {
            // Adding zero turns -0 into 0, which sorts and prints as one would expect.
            Ok(number) if number.abs() <= limits::NUMBER => Ok((number + 0.0, unit)),
            Ok(number) if number.is_finite() => Err(self.place.error(
                format!("`{text}` is past the limit of ±{:e} for a number", limits::NUMBER),
                "use a smaller value",
            )),
            _ if digits.contains(',') && digits.replace(',', ".").parse::<f64>().is_ok() => {
                Err(self.expected(wanted, "use a point for decimals, and no comma between thousands"))
            }
            _ => Err(self.expected(wanted, help)),
        }
    }

    /// An angle, and its unit if it has one.
    pub fn angle(&self) -> Result<(f64, Option<&'static str>), Diagnostic> {
        self.quantity(&["deg", "°", "rad"], "an angle", "write it like 40deg or 0.18rad")
    }

    /// Degrees, for the few angles that may be bare.
    pub fn degrees(&self) -> Result<f64, Diagnostic> {
        self.angle().map(|(angle, unit)| if unit == Some("rad") { angle.to_degrees() } else { angle })
    }

    pub fn positive(&self) -> Result<f64, Diagnostic> {
        let number = self.number()?;
        if number > 0.0 { Ok(number) } else { Err(self.expected("a number above 0", "use a positive value")) }
    }

    pub fn non_negative(&self) -> Result<f64, Diagnostic> {
        self.within(0.0, limits::NUMBER)
    }

    /// A number from 0 to 1.
    pub fn fraction(&self) -> Result<f64, Diagnostic> {
        self.within(0.0, 1.0)
    }

    pub fn within(&self, least: f64, most: f64) -> Result<f64, Diagnostic> {
        let number = self.number()?;
        if (least..=most).contains(&number) {
            return Ok(number);
        }
        let wanted = match most < limits::NUMBER {
            true => format!("a number from {least} to {most}"),
            false => format!("a number of at least {least}"),
        };
        Err(self.expected(&wanted, "use a value in that range"))
    }

    /// A whole number, 0 or more.
    pub fn count(&self) -> Result<u32, Diagnostic> {
        let number = self.number()?;
        if number >= 0.0 && number.fract() == 0.0 {
            Ok(number as u32)
        } else {
            Err(self.expected("a whole number, 0 or more", "write it like 3"))
        }
    }

    /// A list of exactly `N` values.
    pub fn array<const N: usize>(
        &self,
        read: impl Fn(&Node) -> Result<f64, Diagnostic>,
    ) -> Result<[f64; N], Diagnostic> {
        let Some(items) = self.list().ok().filter(|items| items.len() == N) else {
            let example = ["0"; N].join(", ");
            return Err(self.expected(&format!("a list of {N} numbers"), format!("write it like [{example}]")));
        };
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = read(item)?;
        }
        Ok(numbers)
    }

    pub fn numbers<const N: usize>(&self) -> Result<[f64; N], Diagnostic> {
        self.array(Node::number)
    }

    pub fn color(&self) -> Result<Color, Diagnostic> {
        self.text().ok().and_then(Color::parse).ok_or_else(|| {
            self.expected("a colour", "write it like \"#2e7d4f\", in quotes, or use a CSS name such as teal")
        })
    }

    /// The value paired with this word. `what` is a noun for the message, such as "camera move".
    pub fn choice<T: Clone>(&self, what: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let word = self.text()?;
        match choices.iter().find(|(name, _)| *name == word) {
            Some((_, value)) => Ok(value.clone()),
            None => Err(self.place.unknown(what, word, choices.iter().map(|(name, _)| name))),
        }
    }

    /// The value paired with this map's `kind`. `what` names the map, such as "an action".
    pub fn kind<T: Clone>(&self, what: &str, kinds: &[(&str, T)], unsupported: &[&str]) -> Result<T, Diagnostic> {
        self.entries()?;
        let Some(kind) = self.get("kind") else {
            let names: Vec<&str> = kinds.iter().map(|(name, _)| *name).collect();
            return Err(self.place.error(format!("{what} needs `kind`"), format!("add one of: {}", names.join(", "))));
        };
        match kind.text()? {
            name if unsupported.contains(&name) => Err(kind.place.unsupported(format!("{what} of kind `{name}`"))),
            _ => kind.choice("kind", kinds),
        }
    }
}
