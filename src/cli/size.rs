//! Sizes in bytes, as people write them.

const UNITS: [(&str, f64); 5] = [("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3), ("B", 1.0)];

/// Reads `500MB`, `1.5G` or a bare count of bytes.
pub fn parse(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let is_unit = |name: &str| unit.eq_ignore_ascii_case(name) || unit.eq_ignore_ascii_case(name.trim_end_matches('B'));
    if let Some((_, each)) = UNITS.iter().find(|(name, _)| is_unit(name))
        && let Ok(count) = number.trim().parse::<f64>()
    {
        let bytes = (each * count).round();
        if bytes >= 0.0 {
            return Ok(bytes as u64);
        }
    }
    Err(format!("`{text}` is not a size; write one like 500MB or 20GB"))
}

pub fn show(bytes: u64) -> String {
    match UNITS[..4].iter().find(|(_, each)| bytes as f64 >= *each) {
        Some((name, each)) => format!("{:.1} {name}", bytes as f64 / each),
        None => format!("{bytes} B"),
    }
}
