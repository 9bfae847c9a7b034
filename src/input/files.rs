//! The one door through which scenes and assets are read.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Place, closest};
use crate::limits;

/// The file that `written` names, relative to the file `beside`. Backslashes separate folders, so
/// that a scene saved on Windows opens anywhere.
pub fn resolve(beside: &Path, written: &str) -> PathBuf {
    beside.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

thread_local! {
    static ASKED_FOR: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
}

/// Runs `work`, and gives every file that it asked for on this thread, whether or not that was there.
pub fn files_read_by<T>(work: impl FnOnce() -> T) -> (T, Vec<PathBuf>) {
    let outer = ASKED_FOR.replace(Some(Vec::new()));
    let result = work();
    let asked_for = ASKED_FOR.take().unwrap_or_default();
    ASKED_FOR.set(outer.map(|outer| [outer, asked_for.clone()].concat()));
    (result, asked_for)
}

/// The whole of `path`. A failure is reported at `named_at`, where the author asked for the file.
pub fn read_bytes(path: &Path, named_at: &Place) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    open_file(path, named_at)?.read_to_end(&mut bytes).map_err(|cause| unreadable(path, named_at, &cause))?;
    Ok(bytes)
}

/// As `read_bytes`, for a file that is read a piece at a time.
pub fn open_file(path: &Path, named_at: &Place) -> Result<File, Diagnostic> {
    ASKED_FOR.with_borrow_mut(|asked_for| asked_for.iter_mut().for_each(|paths| paths.push(path.into())));
    let unreadable = |cause| unreadable(path, named_at, &cause);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // Reading a pipe or a device could block or never end.
    if !metadata.is_file() {
        return Err(named_at.error(format!("`{}` is not a file", path.display()), "name a regular file"));
    }
    if metadata.len() > limits::FILE_BYTES {
        let message = format!("`{}` is over the limit of {} GiB", path.display(), limits::FILE_BYTES >> 30);
        return Err(named_at.error(message, "use a smaller file"));
    }
    File::open(path).map_err(unreadable)
}

pub fn read_text(path: &Path, named_at: &Place) -> Result<String, Diagnostic> {
    decode_text(&read_bytes(path, named_at)?, path)
}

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

fn unreadable(path: &Path, named_at: &Place, cause: &io::Error) -> Diagnostic {
    let absent = [ErrorKind::NotFound, ErrorKind::NotADirectory, ErrorKind::InvalidFilename, ErrorKind::InvalidInput];
    if absent.contains(&cause.kind()) {
        let help = match similar_file(path) {
            Some(name) => format!("did you mean `{name}`?"),
            None => if *named_at.file == *path {
                "check the path"
            } else {
                "check the path, which is relative to this file"
            }
            .into(),
        };
        return named_at.error(format!("cannot find `{}`", path.display()), help);
    }
    let message = format!("cannot read `{}`: {cause}", path.display());
    Diagnostic { transient: true, ..named_at.error(message, "check the file's permissions and its disk") }
}

fn similar_file(path: &Path) -> Option<String> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut names: Vec<String> = fs::read_dir(folder.unwrap_or(Path::new(".")))
        .ok()?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .collect();
    names.sort();
    closest(path.file_name()?.to_str()?, names.iter().map(String::as_str)).map(str::to_owned)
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
