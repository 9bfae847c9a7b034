//! Bytes to text.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Place};

/// The bytes of `path` as text. They are UTF-8, unless a byte-order mark says otherwise.
pub fn decode_text(bytes: &[u8], path: &Path) -> Result<String, Diagnostic> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if !is_damaged {
        return Ok(text.into_owned());
    }
    let readable = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    let line = readable.split('\n').count() as u32;
    let column = readable.rsplit('\n').next().unwrap_or_default().chars().count() as u32 + 1;
    Err(Place::start_of(path).at(line, column).error("the file is not UTF-8 text", "save it as UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_choose_the_encoding() {
        let decode = |bytes| decode_text(bytes, Path::new("a.yaml"));
        assert_eq!(decode(b"\xef\xbb\xbfh\xc3\xa9").unwrap(), "hé");
        assert_eq!(decode(b"\xff\xfeh\0\xe9\0").unwrap(), "hé");
        assert_eq!(decode(b"\xfe\xff\0h\0\xe9").unwrap(), "hé");
        assert_eq!(decode(b"one\nh\xe9!").unwrap_err().place.to_string(), "a.yaml:2:2");
    }
}
