//! The folder to which a run writes its results, and from which a later run resumes.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use snake_system::{encoding, files::write_atomically, format::Format};

const RESULTS_FILE: &str = "results.json";
const REPORT_FILE: &str = "report.html";
const SPREADSHEET_FILE: &str = "games.csv";

/// A results folder, locked against other runs until this is dropped.
pub struct ResultsFolder {
    path: PathBuf,
    format: &'static Format,
    _lock: Option<File>,
}

/// Results that were read without the folder's lock, so that another run may since have changed
/// them.
pub struct Snapshot<T> {
    bytes: Vec<u8>,
    pub results: T,
}

impl<T: DeserializeOwned> Snapshot<T> {
    /// Reads the results in `folder`, which is neither created nor locked. Returns `None` if they
    /// are missing or unreadable; [`ResultsFolder::read_results`] reports the cause.
    pub fn read(folder: &Path, format: &Format) -> Option<Self> {
        let bytes = fs::read(folder.join(RESULTS_FILE)).ok()?;
        let results = parse(&bytes, format).ok()?;
        Some(Self { bytes, results })
    }
}

impl ResultsFolder {
    /// Where the results called `name` go unless `--out` is given.
    pub fn default_path(name: &str) -> PathBuf {
        let name = name.trim_matches('.').replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
        Path::new("snake-eval").join(name)
    }

    /// Creates the folder if necessary, and locks it.
    ///
    /// # Errors
    ///
    /// Fails if the folder cannot be written, or another run holds its lock.
    pub fn open(path: &Path, format: &'static Format) -> anyhow::Result<Self> {
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::create(path.join(".lock")))
            .with_context(|| format!("cannot write to {}", path.display()))?;
        // Any other error means a file system without locks, on which the run goes ahead.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another {} is using {}; choose another --out", format.noun, path.display());
        }
        Ok(Self { path: path.to_owned(), format, _lock: Some(lock) })
    }

    /// A folder that will only be read, and so is neither created nor locked.
    pub fn read_only(path: &Path, format: &'static Format) -> Self {
        Self { path: path.to_owned(), format, _lock: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The results of an earlier run, if there are any. If the file still has the content of
    /// `snapshot`, it is not parsed again.
    ///
    /// # Errors
    ///
    /// Fails if the file is unreadable, is damaged, or has another format or a newer version.
    pub fn read_results<T: DeserializeOwned>(
        &self,
        snapshot: Option<Snapshot<T>>,
    ) -> anyhow::Result<Option<T>> {
        let bytes = match fs::read(self.path.join(RESULTS_FILE)) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(self.cannot_resume(error.into())),
        };
        match snapshot {
            Some(snapshot) if snapshot.bytes == bytes => Ok(Some(snapshot.results)),
            _ => parse(&bytes, self.format).map(Some).map_err(|error| self.cannot_resume(error)),
        }
    }

    /// Adds the file's path and some advice to a reason why these results cannot be resumed.
    pub fn cannot_resume(&self, cause: anyhow::Error) -> anyhow::Error {
        let path = self.path.join(RESULTS_FILE);
        anyhow!(
            "cannot go on from {}: {cause:#}. To start afresh, choose another --out",
            path.display()
        )
    }

    /// Replaces `results.json`, and returns the JSON that was written.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written. The old file is then intact.
    pub async fn write_results(&self, results: &impl Serialize) -> anyhow::Result<String> {
        let json = serde_json::to_string_pretty(results)? + "\n";
        write(self.path.join(RESULTS_FILE), json).await
    }

    /// Replaces `report.html`, and returns its path.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written. The old file is then intact.
    pub async fn write_report(&self, html: String) -> anyhow::Result<PathBuf> {
        let path = self.path.join(REPORT_FILE);
        write(path.clone(), html).await?;
        Ok(path)
    }

    /// Replaces `games.csv`, and returns its path.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written. The old file is then intact.
    pub async fn write_spreadsheet(&self, csv: Vec<u8>) -> anyhow::Result<PathBuf> {
        let path = self.path.join(SPREADSHEET_FILE);
        write(path.clone(), csv).await?;
        Ok(path)
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8], format: &Format) -> anyhow::Result<T> {
    let file: Value = serde_json::from_str(&encoding::decode_strict(bytes)?)?;
    format.check(&file)?;
    Ok(serde_json::from_value(file)?)
}

/// Writes on a blocking thread, so that games go on meanwhile. Hands `content` back.
async fn write<T: AsRef<[u8]> + Send + 'static>(path: PathBuf, content: T) -> anyhow::Result<T> {
    let context = format!("cannot write {}", path.display());
    let write = move || -> io::Result<T> {
        write_atomically(&path, content.as_ref())?;
        Ok(content)
    };
    tokio::task::spawn_blocking(write).await?.context(context)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const FORMAT: Format = Format { name: "test", version: 2, noun: "test" };

    #[test]
    fn results_that_changed_after_a_snapshot_are_read_again() {
        let directory = tempfile::tempdir().unwrap();
        let write = |version: u64| {
            let results = json!({ "format": "test", "version": version });
            fs::write(directory.path().join(RESULTS_FILE), results.to_string()).unwrap();
        };
        write(1);
        let snapshot = Snapshot::<Value>::read(directory.path(), &FORMAT);
        assert!(snapshot.is_some());
        write(2);
        let folder = ResultsFolder::open(directory.path(), &FORMAT).unwrap();
        assert_eq!(folder.read_results(snapshot).unwrap().unwrap()["version"], 2);
    }
}
