//! The data folder's small files: the locks that elect one relay, how to reach it, and its token.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Write},
    net::SocketAddr,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use crate::random;

const CONTACT: &str = "relay.json";
const TOKEN: &str = "token";

/// How to reach the relay that holds the folder. Other versions read it, so only add to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RelayContact {
    pub version: String,
    pub address: SocketAddr,
    pub url: String,
    pub flags: Vec<String>,
    pub is_shared: bool,
    pub secret: String,
}

/// The data folder.
#[derive(Clone)]
pub struct Folder(PathBuf);

/// A lock file. The system frees it when its process dies, however that happens.
pub struct Lock(File);

impl Folder {
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    /// Makes the folder. A new one is its owner's alone, since the store holds seeds and seat keys.
    pub fn create(&self) -> anyhow::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.0).with_context(|| cannot_write(&self.0))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn lock(&self, name: &str) -> anyhow::Result<Lock> {
        let path = self.0.join(name);
        let file = owner_only().truncate(false).open(&path).with_context(|| cannot_write(&path))?;
        Ok(Lock(file))
    }

    pub fn contact(&self) -> Option<RelayContact> {
        serde_json::from_slice(&fs::read(self.0.join(CONTACT)).ok()?).ok()
    }

    pub fn write_contact(&self, contact: &RelayContact) -> anyhow::Result<()> {
        self.replace(CONTACT, &serde_json::to_string_pretty(contact)?)
    }

    pub fn remove_contact(&self) {
        fs::remove_file(self.0.join(CONTACT)).ok();
    }

    pub fn token_path(&self) -> PathBuf {
        self.0.join(TOKEN)
    }

    /// The token that is kept here. People edit this file, so any encoding and spacing will do.
    pub fn kept_token(&self) -> anyhow::Result<Option<String>> {
        let path = self.token_path();
        let text = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => snake_shared::text::decode(&read.with_context(|| path.display().to_string())?),
        };
        checked_token(&text).map(Some).with_context(|| format!("mend or delete {}", path.display()))
    }

    pub fn kept_or_new_token(&self) -> anyhow::Result<String> {
        if let Some(token) = self.kept_token()? {
            return Ok(token);
        }
        let token = random::secret();
        self.replace(TOKEN, &token)?;
        Ok(token)
    }

    /// Writes a file, whole or not at all, so that no reader meets half a file.
    fn replace(&self, name: &str, line: &str) -> anyhow::Result<()> {
        let (path, temporary) = (self.0.join(name), self.0.join(format!("{name}.new")));
        let write = || -> io::Result<()> {
            owner_only()
                .truncate(true)
                .open(&temporary)?
                .write_all(format!("{line}\n").as_bytes())?;
            fs::rename(&temporary, &path)
        };
        write().with_context(|| cannot_write(&path))
    }
}

impl Lock {
    pub fn try_take(&self) -> anyhow::Result<bool> {
        took(self.0.try_lock())
    }

    pub fn is_held_by_another(&self) -> anyhow::Result<bool> {
        let is_free = took(self.0.try_lock_shared())?;
        if is_free {
            self.release();
        }
        Ok(!is_free)
    }

    pub fn release(&self) {
        self.0.unlock().ok();
    }
}

/// `text` as a token. The error never quotes it, so that a near miss does not end up in a log.
pub fn checked_token(text: &str) -> anyhow::Result<String> {
    let token = text.trim();
    let fits_a_header = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(fits_a_header, "a token is one word of ASCII letters, digits and punctuation");
    Ok(token.to_owned())
}

fn took(attempt: Result<(), TryLockError>) -> anyhow::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock the data folder"),
    }
}

fn owner_only() -> fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true);
    options
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {} (--data-dir chooses another folder)", path.display())
}
