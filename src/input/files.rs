//! Opens the files of scenes and assets, and says why when it cannot.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::door::{ask_for, barred_by};
use super::paths::names_in;
use super::text::decode_text;
use crate::base::diagnostic::{Diagnostic, Place, closest};
use crate::base::limits;

/// The whole of `path`. A failure is reported at `named_at`, where the author asked for the file.
pub fn read_bytes(path: &Path, named_at: &Place) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    open_file(path, named_at)?.read_to_end(&mut bytes).map_err(|cause| unreadable(path, named_at, &cause))?;
    Ok(bytes)
}

/// As `read_bytes`, for a file that is read a piece at a time.
pub fn open_file(path: &Path, named_at: &Place) -> Result<File, Diagnostic> {
    ask_for(path);
    if let Some(root) = barred_by(path) {
        let message = format!("`{}` lies outside the root `{}`", path.display(), root.display());
        return Err(named_at.error(message, "move the file into that folder, or give a wider `--root`"));
    }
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

fn unreadable(path: &Path, named_at: &Place, cause: &io::Error) -> Diagnostic {
    let absent = [ErrorKind::NotFound, ErrorKind::NotADirectory, ErrorKind::InvalidFilename, ErrorKind::InvalidInput];
    // A link that leads to itself has no error kind of its own.
    if absent.contains(&cause.kind())
        || (path.is_symlink() && cause.kind() != ErrorKind::PermissionDenied && !path.exists())
    {
        return missing(path, named_at);
    }
    let message = format!("cannot read `{}`: {cause}", path.display());
    Diagnostic { transient: true, ..named_at.error(message, "check the file's permissions and its disk") }
}

fn missing(path: &Path, named_at: &Place) -> Diagnostic {
    let written = named_at.file.parent().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    let written = written.to_string_lossy();
    let scheme = written.split_once(":/").map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains('/'));
    let names = names_in(path.parent().unwrap_or(path));
    let similar = path.file_name().and_then(|name| closest(name.to_str()?, names.iter().map(String::as_str)));
    let help = match (scheme.map(str::len), similar) {
        (Some(1), _) => "that is a path on one Windows machine; write it relative to this file".into(),
        (Some(_), _) => {
            let message = format!("`{written}` is a URL, and a scene never reaches the network");
            return named_at.error(message, "download the file, and give its path");
        }
        (None, Some(name)) => format!("did you mean `{name}`?"),
        (None, None) if written.contains(char::is_control) => {
            "in double quotes a backslash starts an escape; write the path with `/`, or in single quotes".into()
        }
        (None, None) if *named_at.file == *path => "check the path".into(),
        (None, None) => "check the path, which is relative to this file".into(),
    };
    named_at.error(format!("cannot find `{}`", path.display()), help)
}
