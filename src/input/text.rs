//! Bytes to text.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Place};

/// The bytes of `path` as text, from UTF-8 or from UTF-16 with a byte-order mark.
pub fn decode_text(bytes: &[u8], path: &Path) -> Result<String, Diagnostic> {
    decode(bytes).map_err(|readable| {
        let line = readable.split('\n').count() as u32;
        let column = readable.rsplit('\n').next().map_or(0, |last| last.chars().count()) as u32 + 1;
        Place::start_of(path).at(line, column).error("the file is not UTF-8 text", "save it as UTF-8")
    })
}

/// The text, or as much as could be read before the first bad character.
fn decode(bytes: &[u8]) -> Result<String, String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).try_fold(String::new(), |mut text, decoded| {
            let Ok(character) = decoded else { return Err(text) };
            text.push(character);
            Ok(text)
        })
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => std::str::from_utf8(rest)
            .map(str::to_owned)
            .map_err(|error| String::from_utf8_lossy(&rest[..error.valid_up_to()]).into_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_choose_the_encoding() {
        assert_eq!(decode(b"\xef\xbb\xbfh\xc3\xa9").unwrap(), "hé");
        assert_eq!(decode(b"\xff\xfeh\0\xe9\0").unwrap(), "hé");
        assert_eq!(decode(b"\xfe\xff\0h\0\xe9").unwrap(), "hé");
        assert_eq!(decode(b"one\nh\xe9!").unwrap_err(), "one\nh");
    }
}
