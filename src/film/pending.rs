//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{NamedTempFile, TempDir};

use crate::base::error::Error;

/// Begin and end the name of whatever is unfinished.
const PREFIX: &str = ".pegbar-";
const SUFFIX: &str = ".part";

/// A hidden file beside its destination. It is removed if it is dropped before `publish`.
pub struct PendingFile {
    temporary: NamedTempFile,
    destination: PathBuf,
    _workspace: Option<Workspace>,
}

/// The folder that will hold `destination`, made if it is missing.
pub fn folder_for(destination: &Path) -> Result<&Path, Error> {
    let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(|cause| Error::writing(destination, cause))?;
    Ok(folder)
}

/// The file that a link leads to. Renaming over the link would replace it and leave its file stale.
pub fn resolved(destination: &Path) -> PathBuf {
    if destination.is_symlink() { destination.canonicalize().unwrap_or(destination.into()) } else { destination.into() }
}

impl PendingFile {
    pub fn beside(destination: &Path) -> Result<Self, Error> {
        let pending = Self::new(resolved(destination), None)?;
        // The lock tells `sweep` that the file is in use. Where there are no locks, `sweep` removes nothing.
        let _ = pending.temporary.as_file().lock();
        Ok(pending)
    }

    /// One for a library to open by its path. Over SMB a lock would shut that library out, so it lies
    /// in a workspace instead.
    #[cfg(feature = "libav")]
    pub fn to_reopen(destination: &Path) -> Result<Self, Error> {
        let destination = resolved(destination);
        let workspace = Workspace::new(folder_for(&destination)?);
        let workspace = workspace.map_err(|cause| Error::writing(&destination, cause))?;
        Self::new(destination, Some(workspace))
    }

    fn new(destination: PathBuf, workspace: Option<Workspace>) -> Result<Self, Error> {
        if destination.exists() && !destination.is_file() {
            return Err(Error::usage(format!("{} is not a regular file; choose another name", destination.display())));
        }
        // A name that is too long would otherwise fail only at the renaming, when the work has been done.
        if let Err(cause) = destination.metadata()
            && cause.kind() == io::ErrorKind::InvalidFilename
        {
            return Err(Error::usage(format!("cannot write {}: {cause}; choose another name", destination.display())));
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).suffix(SUFFIX);
        // Temporary files are private by default, and a film should be as readable as any new file.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let temporary = builder
            .tempfile_in(workspace.as_ref().map_or(folder_for(&destination)?, Workspace::path))
            .map_err(|cause| Error::writing(&destination, cause.kind()))?;
        Ok(Self { temporary, destination, _workspace: workspace })
    }

    #[cfg(feature = "libav")]
    pub fn path(&self) -> &Path {
        self.temporary.path()
    }

    pub fn file(&mut self) -> &mut File {
        self.temporary.as_file_mut()
    }

    /// Renames it into place, once its bytes would survive a power cut.
    pub fn publish(self) -> Result<(), Error> {
        let Self { temporary, destination, _workspace } = self;
        temporary.as_file().sync_data().map_err(|cause| Error::writing(&destination, cause))?;
        temporary.persist(&destination).map(drop).map_err(|failure| Error::writing(&destination, failure.error))
    }
}

/// Saves a file as pegbar saves its own: missing folders are made, a link is followed, and an earlier
/// file is untouched until the new one is whole and on the disk.
///
/// It fails with [`Usage`](crate::ErrorKind::Usage) if `destination` is a folder, a pipe or a device.
pub fn write_whole(destination: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    let destination = destination.as_ref();
    let mut pending = PendingFile::beside(destination)?;
    pending.file().write_all(bytes).map_err(|cause| Error::writing(destination, cause))?;
    pending.publish()
}

/// In a workspace, the file that its process keeps locked. Others may try its lock, but never read it.
pub const CLAIM: &str = "claim";

/// A hidden folder that is removed when it is dropped, or by `sweep` once its process has died.
pub struct Workspace {
    /// The system unlocks it however the process ends. It is closed before its folder is removed.
    _claim: File,
    folder: TempDir,
}

impl Workspace {
    pub fn new(parent: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).tempdir_in(parent);
        // tempfile would add the folder's random name to the message.
        let folder = folder.map_err(|cause| io::Error::from(cause.kind()))?;
        let mut claim = File::create(folder.path().join(CLAIM))?;
        let _ = claim.lock();
        // A claim is never left empty, so that it can be told from one that is about to be locked.
        claim.write_all(b"\n")?;
        // On a network file system, other machines see only what has been flushed.
        claim.sync_data()?;
        Ok(Self { _claim: claim, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the pending files and workspaces in `folder` whose processes have died.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let path = entry.path();
        if !name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
            continue;
        }
        // What cannot be removed now does no harm, and is tried again by the next render.
        match entry.file_type() {
            Ok(kind) if kind.is_dir() && is_abandoned_workspace(&path) => drop(fs::remove_dir_all(&path)),
            Ok(kind) if kind.is_file() && is_abandoned(&path) => drop(fs::remove_file(&path)),
            _ => {}
        }
    }
}

/// A folder is made before its claim, so a new one that has none may be about to.
fn is_abandoned_workspace(folder: &Path) -> bool {
    let claim = folder.join(CLAIM);
    match claim.metadata() {
        Ok(found) if found.is_file() => is_abandoned(&claim),
        // Another user's folder may be closed to this one, and still be in use.
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => false,
        _ => folder.metadata().is_ok_and(|folder| is_old(&folder)),
    }
}

/// A file is locked before anything is written to it, so a new and empty one may be about to be.
fn is_abandoned(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let Ok(metadata) = file.metadata() else { return false };
    (metadata.len() > 0 || is_old(&metadata)) && file.try_lock_shared().is_ok()
}

fn is_old(file: &fs::Metadata) -> bool {
    let Ok(modified) = file.modified() else { return false };
    modified.elapsed().is_ok_and(|age| age > Duration::from_secs(60))
}
