//! What a glTF file's URIs lead to.

use base64::Engine;
use percent_encoding::percent_decode_str;

use crate::import::model::images::Stored;

pub fn follow(uri: &str) -> Result<Stored<'static>, String> {
    if let Some((_, data)) = after_scheme(uri, "data:").and_then(|rest| rest.split_once(',')) {
        let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(data.trim_end_matches('='));
        let bytes = decoded.map_err(|error| format!("its embedded data is damaged: {error}"))?;
        return Ok(Stored::Inside(bytes.into()));
    }
    let written = after_scheme(uri, "file://").unwrap_or(uri);
    let unescaped = String::from_utf8(percent_decode_str(written).collect());
    // Old exporters escape Latin-1, and many escape nothing, so a `%` may be part of the name.
    let unescaped = unescaped.unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
    let mut names = vec![unescaped, written.to_owned()];
    names.dedup();
    Ok(Stored::Linked(names))
}

fn after_scheme<'a>(uri: &'a str, scheme: &str) -> Option<&'a str> {
    uri.split_at_checked(scheme.len()).filter(|(own, _)| own.eq_ignore_ascii_case(scheme)).map(|(_, rest)| rest)
}
