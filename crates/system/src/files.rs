//! Private and durable files, for the folders that hold seeds, keys, tokens and results.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

/// Options that create a file for its owner alone.
pub fn owner_only() -> fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true);
    options
}

/// A builder that creates a folder for its owner alone.
pub fn owner_only_folder() -> fs::DirBuilder {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
}

/// Takes away what others may do with the file at `path`.
#[cfg(unix)]
pub fn keep_to_owner(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path)?.permissions().mode();
    if mode & 0o077 != 0 {
        fs::set_permissions(path, fs::Permissions::from_mode(mode & !0o077))?;
    }
    Ok(())
}

/// On Windows a file's folder decides what others may do with it.
#[cfg(not(unix))]
pub fn keep_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Flushes the names in `folder`, so that a new or renamed file survives a power cut.
///
/// Errors are ignored, because Windows and some network file systems cannot flush a folder.
pub fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// `path` with `suffix` after its whole name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Which file a path leads to. That changes when the file is deleted and made again.
///
/// On Windows all are equal, which serves for a store: it cannot be deleted while it is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId(#[cfg(unix)] (u64, u64));

impl FileId {
    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }

    #[cfg(unix)]
    pub fn of(metadata: &fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self((metadata.dev(), metadata.ino()))
    }

    #[cfg(not(unix))]
    pub fn of(_: &fs::Metadata) -> Self {
        Self()
    }
}
