//! An append-only file of JSON Lines in the results folder, whose first line names its format.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Context;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use snake_system::files::sync_folder;

use super::folder::Format;

/// The file is created when its first line is added.
pub struct Journal {
    path: PathBuf,
    format: &'static Format,
    is_private: bool,
    file: Mutex<Option<Arc<File>>>,
}

impl Journal {
    pub fn at(path: PathBuf, format: &'static Format) -> Self {
        Self { path, format, is_private: false, file: Mutex::new(None) }
    }

    /// A journal that only its owner can read.
    pub fn private(path: PathBuf, format: &'static Format) -> Self {
        Self { is_private: true, ..Self::at(path, format) }
    }

    /// Every line after the header. One that a crash has cut short is skipped.
    pub fn read<Line: DeserializeOwned>(&self) -> anyhow::Result<Vec<Line>> {
        let read = || {
            let bytes = match fs::read(&self.path) {
                Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
                read => read?,
            };
            let text = snake_system::encoding::decode(&bytes);
            let mut lines = Vec::new();
            for (number, line) in (1..).zip(text.lines()) {
                match serde_json::from_str::<Value>(line) {
                    Ok(header) if header["type"] == "header" => self.format.check(&header)?,
                    Ok(line) => lines
                        .push(Line::deserialize(line).with_context(|| format!("line {number}"))?),
                    Err(_) => {}
                }
            }
            anyhow::Ok(lines)
        };
        read().with_context(|| format!("cannot read {}", self.path.display()))
    }

    /// Hands a line to the operating system, so that it survives the end of this process.
    pub fn add(&self, line: &str) -> anyhow::Result<()> {
        let add = || {
            let mut slot = self.file.lock();
            let file = slot.take().map_or_else(|| self.open().map(Arc::new), Ok)?;
            file.as_ref().write_all(format!("{line}\n").as_bytes())?;
            // After a failed write the file is opened again, which ends any partial line.
            *slot = Some(file);
            io::Result::Ok(())
        };
        add().with_context(|| self.cannot_write())
    }

    /// Waits until the lines so far would survive a power cut too.
    pub async fn sync(&self) -> anyhow::Result<()> {
        let Some(file) = self.file.lock().clone() else { return Ok(()) };
        let synced = tokio::task::spawn_blocking(move || file.sync_data()).await?;
        synced.with_context(|| self.cannot_write())
    }

    pub fn remove(&self) {
        self.file.lock().take();
        // There may be no file, and one that stays is only read again.
        let _ = fs::remove_file(&self.path);
    }

    fn open(&self) -> io::Result<File> {
        let mut options = File::options();
        options.read(true).append(true).create(true);
        if self.is_private {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut file = options.open(&self.path)?;
        if file.metadata()?.len() == 0 {
            let Format { name, version, .. } = self.format;
            let header = json!({ "type": "header", "format": name, "version": version });
            file.write_all(format!("{header}\n").as_bytes())?;
            sync_folder(self.path.parent().unwrap_or(Path::new(".")));
        }
        // A crash may have cut the last line, which must not spoil the next.
        let mut last = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
        if last != *b"\n" {
            writeln!(file)?;
        }
        Ok(file)
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}
