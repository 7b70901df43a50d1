//! Writing a file that the user has named.

use std::{io::ErrorKind, path::Path};

use anyhow::{Context, anyhow, ensure};
use tempfile::NamedTempFile;

use crate::{election::folder::Folder, store::care};

/// Has `fill` write a temporary file, which then becomes `path`: whole, or not at all.
pub fn write_file<T>(
    data_folder: &Folder,
    path: &Path,
    may_overwrite: bool,
    fill: impl FnOnce(&Path) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let write = || {
        ensure!(!care::is_part_of_store(data_folder.path(), path), "that is the store itself");
        ensure!(!path.is_dir(), "that is a folder: name a file");
        let path = std::path::absolute(path)?;
        let folder = path.parent().filter(|it| it.is_dir()).context("its folder does not exist")?;
        let file = NamedTempFile::new_in(folder)?;
        let value = fill(file.path())?;
        file.as_file().sync_all()?;
        match if may_overwrite { file.persist(&path) } else { file.persist_noclobber(&path) } {
            Ok(_) => Ok(value),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
                Err(anyhow!("it exists already, and --force overwrites it"))
            }
            Err(failure) => Err(failure.error.into()),
        }
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
