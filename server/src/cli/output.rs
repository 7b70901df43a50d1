//! Writing to a file that the user has named, or else to standard output.

use std::{
    fs::File,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, ensure};
use snake_store::admin::{self, Staging};
use tempfile::NamedTempFile;

use super::interruption::Interruption;
use crate::election::folder::Folder;

const EXISTS: &str = "it exists already, and --force overwrites it";

#[derive(clap::Args)]
pub struct Output {
    /// The file to write, which PowerShell's `>` would garble [default: standard output]
    #[arg(long, short, value_name = "FILE", value_parser = snake_system::path::parser())]
    out: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

impl Output {
    pub async fn write(self, data_folder: &Folder, bytes: Vec<u8>) -> anyhow::Result<()> {
        self.stream(data_folder, move |out| Ok(out.write_all(&bytes)?)).await
    }

    /// Has `fill` write the output. A file appears only once it is complete.
    pub async fn stream<T: Send + 'static>(
        self,
        data_folder: &Folder,
        fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let Some(path) = self.out else { return fill(&mut std::io::stdout()) };
        write_file(data_folder, &path, self.force, |file| fill(&mut File::create(file)?)).await
    }
}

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
        // This is checked again at the end, but filling the file can take a long time.
        ensure!(may_overwrite || !path.exists(), EXISTS);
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
            ErrorKind::AlreadyExists => anyhow!(EXISTS),
            _ => failure.error.into(),
        })?;
        snake_system::files::sync_folder(folder);
        Ok(value)
    };
    write.await.with_context(|| format!("cannot write {}", path.display()))
}
