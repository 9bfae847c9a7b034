//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::Error;

/// A hidden file beside its destination. It is removed if it is dropped before `publish`.
pub struct PendingFile {
    temporary: NamedTempFile,
    destination: PathBuf,
}

/// The folder that will hold `destination`, made if it is missing.
pub fn folder_for(destination: &Path) -> Result<&Path, Error> {
    let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(|cause| Error::writing(destination, cause))?;
    Ok(folder)
}

impl PendingFile {
    pub fn beside(destination: &Path) -> Result<Self, Error> {
        // Renaming over a link would replace the link and leave its file stale.
        let destination = if destination.is_symlink() {
            destination.canonicalize().unwrap_or(destination.into())
        } else {
            destination.into()
        };
        if destination.exists() && !destination.is_file() {
            return Err(Error::usage(format!("{} is not a regular file; choose another name", destination.display())));
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(".pegbar-").suffix(".part");
        // Temporary files are private by default, and a film should be as readable as any new file.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let temporary = builder
            .tempfile_in(folder_for(&destination)?)
            .map_err(|cause| Error::writing(&destination, cause.kind()))?;
        Ok(Self { temporary, destination })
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
        let Self { temporary, destination } = self;
        temporary.as_file().sync_data().map_err(|cause| Error::writing(&destination, cause))?;
        temporary.persist(&destination).map(drop).map_err(|failure| Error::writing(&destination, failure.error))
    }
}

pub fn write_whole(destination: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut pending = PendingFile::beside(destination)?;
    pending.file().write_all(bytes).map_err(|cause| Error::writing(destination, cause))?;
    pending.publish()
}
