//! Writing a file that the user has named.

use std::{io::ErrorKind, path::Path};

use anyhow::{Context, anyhow, ensure};
use snake_store::admin::{self, Staging};
use tempfile::NamedTempFile;

use super::interruption::Interruption;
use crate::election::folder::Folder;

/// Writes `path` atomically: `fill` writes a temporary file, which is flushed and then renamed. A
/// failure or a signal leaves nothing behind.
pub async fn write_file<T: Send + 'static>(
    data_folder: &Folder,
    path: &Path,
    may_overwrite: bool,
    fill: impl FnOnce(&Path) -> anyhow::Result<T> + Send + 'static,
) -> anyhow::Result<T> {
    let write = async {
        ensure!(!admin::is_part_of_store(data_folder.path(), path), "that is the store itself");
        ensure!(!path.is_dir(), "that is a folder: name a file");
        let path = std::path::absolute(path)?;
        let folder =
            path.parent().filter(|parent| parent.is_dir()).context("its folder does not exist")?;

        let mut interruption = Interruption::listen()?;
        let staging = Staging::create(data_folder.path(), folder)?;
        let file = NamedTempFile::new_in(staging.path())?;
        let fill_and_flush = move || {
            let value = fill(file.path())?;
            file.as_file().sync_all()?;
            Ok((file, value))
        };
        let (file, value) = interruption.run_blocking(fill_and_flush).await?;

        let renamed =
            if may_overwrite { file.persist(&path) } else { file.persist_noclobber(&path) };
        renamed.map_err(|failure| match failure.error.kind() {
            ErrorKind::AlreadyExists => anyhow!("it exists already, and --force overwrites it"),
            _ => failure.error.into(),
        })?;
        snake_system::files::sync_folder(folder);
        Ok(value)
    };
    write.await.with_context(|| format!("cannot write {}", path.display()))
}
