//! The folder that holds a run's results, from which it also resumes.

use std::{
    fs::{self, File, TryLockError},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use snake_system::encoding;
use snake_system::files::sync_folder;

const RESULTS_FILE: &str = "results.json";
const REPORT_FILE: &str = "report.html";

/// A kind of file in the results folder.
pub struct Format {
    pub name: &'static str,
    /// The newest version. Every one from 1 is read.
    pub version: u64,
    /// As in "it is not a snake-mcp …".
    pub noun: &'static str,
}

impl Format {
    /// Checks the `format` and `version` that a file states.
    pub(super) fn check(&self, stated: &Value) -> anyhow::Result<()> {
        let Self { name, version: newest, noun } = self;
        ensure!(stated["format"] == *name, "it is not a snake-mcp {noun}");
        let version = &stated["version"];
        ensure!(
            version.as_u64().is_some_and(|version| (1..=*newest).contains(&version)),
            "it has format version {version}, and this snake-mcp reads up to {newest}"
        );
        Ok(())
    }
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
        let stored = Self::read(&self.path, self.format);
        stored.and_then(|stored| stored.map_or(Ok(T::default()), resume)).map_err(|error| {
            let path = self.path.join(RESULTS_FILE);
            let advice = "To start afresh, choose another --out";
            anyhow!("cannot go on from {}: {error:#}. {advice}", path.display())
        })
    }

    /// The results in the folder at `path`, if it has any. The folder is neither made nor locked.
    pub fn read<Stored: DeserializeOwned>(
        path: &Path,
        format: &Format,
    ) -> anyhow::Result<Option<Stored>> {
        let bytes = match fs::read(path.join(RESULTS_FILE)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read?,
        };
        let file: Value = serde_json::from_str(&encoding::decode_strict(&bytes)?)?;
        format.check(&file)?;
        Ok(Some(serde_json::from_value(file)?))
    }

    /// Returns the JSON that it wrote.
    pub async fn write_results(&self, results: &impl Serialize) -> anyhow::Result<String> {
        let json = serde_json::to_string_pretty(results)? + "\n";
        self.write(RESULTS_FILE, json.clone()).await.map(|_| json)
    }

    pub async fn write_report(&self, html: String) -> anyhow::Result<PathBuf> {
        self.write(REPORT_FILE, html).await
    }

    /// Replaces a file atomically and durably. Games go on while it waits for the disk.
    async fn write(&self, name: &'static str, content: String) -> anyhow::Result<PathBuf> {
        let folder = self.path.clone();
        let write = move || {
            let draft = folder.join(format!(".{name}.new"));
            let mut file = File::create(&draft)?;
            file.write_all(content.as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, folder.join(name)).map(|()| sync_folder(&folder))
        };
        let path = self.path.join(name);
        let written = tokio::task::spawn_blocking(write).await?;
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}
