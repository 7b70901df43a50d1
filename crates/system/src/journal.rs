//! An append-only JSON Lines file, whose first line is a header that states its format.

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

use crate::{
    encoding,
    files::{owner_only, sync_folder},
    format::Format,
};

/// A journal's file is created when its first line is appended.
pub struct Journal {
    path: PathBuf,
    format: &'static Format,
    is_private: bool,
    file: Mutex<Option<Arc<File>>>,
}

impl Journal {
    pub fn new(path: PathBuf, format: &'static Format) -> Self {
        Self { path, format, is_private: false, file: Mutex::new(None) }
    }

    /// A journal that only its owner can read.
    pub fn private(path: PathBuf, format: &'static Format) -> Self {
        Self { is_private: true, ..Self::new(path, format) }
    }

    /// Every line after the header. A line that is not JSON was cut short by a crash, and is
    /// skipped.
    ///
    /// # Errors
    ///
    /// Fails if the file is unreadable, has another format, or has JSON that is not a `Line`.
    pub fn read<Line: DeserializeOwned>(&self) -> anyhow::Result<Vec<Line>> {
        self.read_lines().with_context(|| format!("cannot read {}", self.path.display()))
    }

    fn read_lines<Line: DeserializeOwned>(&self) -> anyhow::Result<Vec<Line>> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            read => read?,
        };
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(encoding::decode(&bytes).lines()) {
            let Ok(json) = serde_json::from_str::<Value>(text) else { continue };
            if json["type"] == "header" {
                self.format.check(&json)?;
            } else {
                lines.push(Line::deserialize(json).with_context(|| format!("line {number}"))?);
            }
        }
        Ok(lines)
    }

    /// Hands a line to the operating system, so that it survives a crash of this process.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written.
    pub fn append(&self, line: &str) -> anyhow::Result<()> {
        let mut slot = self.file.lock();
        // A failed write leaves the slot empty. The next one then reopens the file, which
        // terminates any partial line.
        let file = match slot.take() {
            Some(file) => file,
            None => Arc::new(self.open().with_context(|| self.cannot_write())?),
        };
        let line = format!("{line}\n");
        file.as_ref().write_all(line.as_bytes()).with_context(|| self.cannot_write())?;
        *slot = Some(file);
        Ok(())
    }

    /// Waits until the lines that were appended would also survive a power cut.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be flushed.
    pub async fn sync(&self) -> anyhow::Result<()> {
        let Some(file) = self.file.lock().clone() else { return Ok(()) };
        let synced = tokio::task::spawn_blocking(move || file.sync_data()).await?;
        synced.with_context(|| self.cannot_write())
    }

    /// Deletes the file, if it exists and can be deleted. One that stays is merely read again.
    pub fn remove(&self) {
        self.file.lock().take();
        let _ = fs::remove_file(&self.path);
    }

    fn open(&self) -> io::Result<File> {
        let mut options = if self.is_private { owner_only() } else { File::options() };
        let mut file = options.read(true).append(true).create(true).open(&self.path)?;
        if file.metadata()?.len() == 0 {
            let Format { name, version, .. } = self.format;
            let header = json!({ "type": "header", "format": name, "version": version });
            file.write_all(format!("{header}\n").as_bytes())?;
            sync_folder(self.path.parent().unwrap_or(Path::new(".")));
        }
        // A crash may have cut the last line short. Terminating it keeps the next line readable.
        let mut last_byte = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last_byte)?;
        if last_byte != *b"\n" {
            writeln!(file)?;
        }
        Ok(file)
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}
