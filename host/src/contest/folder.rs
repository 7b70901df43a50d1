//! The folder that holds a run's results, from which it also resumes.

use std::{
    fs::{self, File, TryLockError},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

const RESULTS_FILE: &str = "results.json";
const REPORT_FILE: &str = "report.html";

/// A kind of results file.
pub struct Format {
    pub name: &'static str,
    /// The newest version. Every one from 1 is read.
    pub version: u64,
    /// As in "it is not a snake-mcp …".
    pub noun: &'static str,
}

/// The output folder, held by one run at a time.
pub struct Folder {
    pub path: PathBuf,
    format: &'static Format,
    _lock: File,
}

impl Folder {
    /// Where results go unless `--out` says otherwise.
    pub fn default_path(name: &str) -> PathBuf {
        let name = name.trim_matches('.').replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
        Path::new("snake-eval").join(name)
    }

    pub fn open(path: &Path, format: &'static Format) -> anyhow::Result<Self> {
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::create(path.join(".lock")))
            .with_context(|| format!("cannot write to {}", path.display()))?;
        // On a file system without locks the run goes ahead.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another {} is using {}; choose another --out", format.noun, path.display());
        }
        Ok(Self { path: path.to_owned(), format, _lock: lock })
    }

    /// What `resume` makes of the results that are there, or the default if there are none.
    pub fn resume<Stored: DeserializeOwned, T: Default>(
        &self,
        resume: impl FnOnce(Stored) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let path = self.path.join(RESULTS_FILE);
        let resumed = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(T::default()),
            read => read.map_err(Into::into).and_then(|bytes| resume(self.parse(&bytes)?)),
        };
        let advice = "To start afresh, choose another --out";
        resumed
            .map_err(|error| anyhow!("cannot go on from {}: {error:#}. {advice}", path.display()))
    }

    fn parse<Stored: DeserializeOwned>(&self, bytes: &[u8]) -> anyhow::Result<Stored> {
        let Format { name, version: newest, noun } = self.format;
        let file: Value = serde_json::from_str(&snake_shared::text::decode(bytes))?;
        ensure!(file["format"] == *name, "it is not a snake-mcp {noun}");
        let version = &file["version"];
        ensure!(
            version.as_u64().is_some_and(|version| (1..=*newest).contains(&version)),
            "it has format version {version}, and this snake-mcp reads up to {newest}"
        );
        Ok(serde_json::from_value(file)?)
    }

    /// Returns the JSON that it wrote.
    pub fn write_results(&self, results: &impl Serialize) -> anyhow::Result<String> {
        let json = serde_json::to_string_pretty(results)? + "\n";
        self.write(RESULTS_FILE, &json).map(|_| json)
    }

    pub fn write_report(&self, html: &str) -> anyhow::Result<PathBuf> {
        self.write(REPORT_FILE, html)
    }

    /// Replaces a file whole, so that a crash leaves either the old one or the new.
    fn write(&self, name: &str, content: &str) -> anyhow::Result<PathBuf> {
        let (path, draft) = (self.path.join(name), self.path.join(format!(".{name}.new")));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(content.as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}
