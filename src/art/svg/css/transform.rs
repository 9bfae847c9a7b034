//! CSS transforms, which have units, in the spelling of SVG's `transform` attribute, which has none.

use cssparser::Token;

use super::syntax::terms;

/// The pixels or degrees in each unit.
const UNITS: [(&str, f64); 10] = [
    ("px", 1.0),
    ("in", 96.0),
    ("cm", 96.0 / 2.54),
    ("mm", 96.0 / 25.4),
    ("pt", 96.0 / 72.0),
    ("pc", 16.0),
    ("deg", 1.0),
    ("grad", 0.9),
    ("rad", 180.0 / std::f64::consts::PI),
    ("turn", 360.0),
];

/// The same transform as SVG spells it, unless it needs a box to measure against or a third dimension.
pub fn respelt(css: &str) -> Option<String> {
    let mut steps = Vec::new();
    for term in terms(css).filter(|term| !term.is_blank()) {
        match &term.token {
            Token::Ident(word) if word.eq_ignore_ascii_case("none") => steps.push("scale(1)".into()),
            Token::Function(name) => steps.push(step(&name.to_ascii_lowercase(), term.inside)?),
            _ => return None,
        }
    }
    Some(steps.join(" "))
}

fn step(function: &str, arguments: &str) -> Option<String> {
    let mut numbers = Vec::new();
    for term in terms(arguments).filter(|term| !term.is_blank() && term.token != Token::Comma) {
        numbers.push(match &term.token {
            Token::Number { value, .. } => f64::from(*value),
            Token::Percentage { unit_value, .. } if function.starts_with("scale") || *unit_value == 0.0 => {
                f64::from(*unit_value)
            }
            Token::Dimension { value, unit, .. } => {
                f64::from(*value) * UNITS.iter().find(|(name, _)| unit.eq_ignore_ascii_case(name))?.1
            }
            _ => return None,
        });
    }
    let slope = |degrees: f64| libm::tan(degrees.to_radians());
    Some(match (function, numbers.as_slice()) {
        ("translate" | "translatex", [x]) => format!("translate({x})"),
        ("translatey", [y]) => format!("translate(0 {y})"),
        ("translate", [x, y]) | ("translate3d", [x, y, _]) => format!("translate({x} {y})"),
        // With no perspective, depth changes nothing.
        ("translatez" | "scalez", [_]) => "scale(1)".into(),
        ("scale", [both]) => format!("scale({both})"),
        ("scalex", [x]) => format!("scale({x} 1)"),
        ("scaley", [y]) => format!("scale(1 {y})"),
        ("scale", [x, y]) | ("scale3d", [x, y, _]) => format!("scale({x} {y})"),
        ("rotate" | "rotatez", [angle]) => format!("rotate({angle})"),
        ("skew" | "skewx", [x]) => format!("skewX({x})"),
        ("skewy", [y]) => format!("skewY({y})"),
        ("skew", &[x, y]) => format!("matrix(1 {} {} 1 0 0)", slope(y), slope(x)),
        ("matrix", [a, b, c, d, e, f]) => format!("matrix({a} {b} {c} {d} {e} {f})"),
        _ => return None,
    })
}
