//! Finds the file that an author means, on whichever system the path was typed.

use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::door::{ask_for, barred_by};

/// The file that `written` names, relative to the file `beside`. Backslashes separate folders.
///
/// Windows and macOS ignore letter case, macOS stores accents apart from their letters, and
/// exporters differ over `%` escapes. So a name that is missing finds the one name in its folder
/// that differs only in those ways.
pub fn resolve(beside: &Path, written: &str) -> PathBuf {
    let folder = beside.parent().unwrap_or(Path::new(""));
    let written = written.replace('\\', "/");
    let exact = folder.join(&written);
    if exact.exists() {
        return exact;
    }
    let step = |found: PathBuf, component: Component| match component {
        Component::Normal(name) if !found.join(name).exists() => {
            let wanted = folded(name.to_str()?);
            let mut alike = names_in(&found).into_iter().filter(|own| folded(own) == wanted);
            alike.next().filter(|_| alike.next().is_none()).map(|own| found.join(own))
        }
        _ => Some(found.join(component)),
    };
    Path::new(&written).components().try_fold(folder.to_owned(), step).unwrap_or(exact)
}

fn folded(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().to_lowercase().nfc().collect()
}

/// Whether something is at `path`, for files that are read if they are there. One outside the
/// root is said to be, so that reading it gives the reason.
pub fn is_present(path: &Path) -> bool {
    ask_for(path);
    barred_by(path).is_some() || path.exists()
}

/// What `folder` holds, in order; nothing, if it cannot or may not be read.
pub fn names_in(folder: &Path) -> Vec<String> {
    let folder = Path::new(".").join(folder);
    let entries = barred_by(&folder).is_none().then(|| folder.read_dir()).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    names
}
