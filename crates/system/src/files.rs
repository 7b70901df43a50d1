//! Private, durable and atomically replaced files.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Whether a write waits for the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// The file and its folder are flushed, so the new content survives a power cut.
    Flushed,
    /// Nothing is flushed. This suits a file that means nothing once its writer has exited.
    Unflushed,
}

/// Replaces the file at `path` atomically and durably: a reader sees the old content or the new,
/// and the new content survives a power cut. The file gets the default permissions.
///
/// # Errors
///
/// Fails if the folder is missing or cannot be written. The old file is then unchanged.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, File::options().write(true), Durability::Flushed)
}

/// Replaces the file at `path` atomically with one that only its owner can read.
///
/// # Errors
///
/// Fails if the folder is missing or cannot be written. The old file is then unchanged.
pub fn write_private_atomically(
    path: &Path,
    bytes: &[u8],
    durability: Durability,
) -> io::Result<()> {
    replace(path, bytes, &mut owner_only(), durability)
}

/// Writes a temporary file beside `path` and renames it. A failure removes the temporary file.
fn replace(
    path: &Path,
    bytes: &[u8],
    options: &mut OpenOptions,
    durability: Durability,
) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let create = |temporary: &Path| options.create_new(true).open(temporary);
    let (mut file, mut temporary) = tempfile::Builder::new().make_in(folder, create)?.into_parts();
    file.write_all(bytes)?;
    if durability == Durability::Flushed {
        file.sync_all()?;
    }
    drop(file);
    // On Windows `fs::rename` can replace a file that a reader has open, and `persist` cannot.
    fs::rename(&temporary, path)?;
    temporary.disable_cleanup(true);
    if durability == Durability::Flushed {
        sync_folder(folder);
    }
    Ok(())
}

/// Options that open a file to read and write, and create it for its owner alone if it is missing.
pub fn owner_only() -> OpenOptions {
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

/// Removes the group's and other users' permissions from the file at `path`.
///
/// # Errors
///
/// Fails if the file is missing or its permissions cannot be changed.
#[cfg(unix)]
pub fn keep_to_owner(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path)?.permissions().mode();
    if mode & 0o077 != 0 {
        fs::set_permissions(path, fs::Permissions::from_mode(mode & !0o077))?;
    }
    Ok(())
}

/// Does nothing, because on Windows a file inherits its permissions from its folder.
///
/// # Errors
///
/// Never fails.
#[cfg(not(unix))]
pub fn keep_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Flushes the entries of `folder`, so that a new or renamed file survives a power cut.
///
/// Errors are ignored, because Windows and some network file systems cannot flush a folder.
pub fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

/// `path` with `suffix` appended to its whole name, including any extension.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A file's device and inode, which change when the file is deleted and created again.
///
/// On Windows all ids are equal. That is enough for a database, which Windows does not let anyone
/// delete while it is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId(#[cfg(unix)] (u64, u64));

impl FileId {
    /// The id of the file at `path`, if there is one.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_atomic_write_replaces_the_file_and_leaves_nothing_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.json");
        write_atomically(&path, b"a long first draft").unwrap();
        write_atomically(&path, b"second").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_failed_atomic_write_removes_its_temporary_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a-folder");
        fs::create_dir(&path).unwrap();
        assert!(write_atomically(&path, b"text").is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn only_a_private_write_restricts_the_permissions() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let mode = |name| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
        fs::write(path("plain"), "").unwrap();
        write_atomically(&path("atomic"), b"").unwrap();
        write_private_atomically(&path("private"), b"", Durability::Unflushed).unwrap();
        assert_eq!(mode("atomic"), mode("plain"));
        assert_eq!(mode("private"), 0o600);
    }
}
