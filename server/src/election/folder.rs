//! The data folder's small files: how to reach its relay, and its token.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    net::SocketAddr,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use snake_system::{files, random};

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
    pub pid: Option<u32>,
}

impl RelayContact {
    /// Its process, in words by which a person can find it.
    pub fn process(&self) -> String {
        let pid = self.pid.map(|pid| format!(" {pid}")).unwrap_or_default();
        format!("the snake-mcp process{pid} on port {}", self.address.port())
    }
}

/// The data folder.
#[derive(Clone)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    /// Makes the folder. A new one is its owner's alone, since the store holds seeds and seat keys.
    pub fn create(&self) -> anyhow::Result<()> {
        files::owner_only_folder()
            .recursive(true)
            .create(&self.0)
            .with_context(|| cannot_write(&self.0))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn contact(&self) -> Option<RelayContact> {
        serde_json::from_slice(&fs::read(self.0.join(CONTACT)).ok()?).ok()
    }

    /// The process that runs the relay, in words.
    pub fn holder(&self) -> String {
        self.contact().map_or_else(|| "another snake-mcp".to_owned(), |it| it.process())
    }

    pub fn write_contact(&self, contact: &RelayContact) -> anyhow::Result<()> {
        self.replace(CONTACT, &serde_json::to_string_pretty(contact)?, |_| Ok(()))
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
            read => {
                snake_system::encoding::decode(&read.with_context(|| path.display().to_string())?)
            }
        };
        checked_token(&text).map(Some).with_context(|| format!("mend or delete {}", path.display()))
    }

    pub fn kept_or_new_token(&self) -> anyhow::Result<String> {
        if let Some(token) = self.kept_token()? {
            return Ok(token);
        }
        let token = random::secret();
        self.replace_durably(TOKEN, &token)?;
        Ok(token)
    }

    /// Replaces a file atomically, and returns once the new one would survive a power cut.
    pub(super) fn replace_durably(&self, name: &str, line: &str) -> anyhow::Result<()> {
        self.replace(name, line, File::sync_all)?;
        snake_system::files::sync_folder(&self.0);
        Ok(())
    }

    /// Replaces a file atomically, so that no reader meets half of one.
    fn replace(
        &self,
        name: &str,
        line: &str,
        before_rename: impl FnOnce(&File) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let path = self.0.join(name);
        let temporary = self.0.join(format!("{name}.new"));
        let write = || -> io::Result<()> {
            let mut file = files::owner_only().truncate(true).open(&temporary)?;
            file.write_all(format!("{line}\n").as_bytes())?;
            before_rename(&file)?;
            drop(file);
            fs::rename(&temporary, &path)
        };
        write().with_context(|| cannot_write(&path))
    }
}

/// `text` as a token. The error never quotes it, so that a near miss does not end up in a log.
pub fn checked_token(text: &str) -> anyhow::Result<String> {
    let token = text.trim();
    let fits_a_header = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(fits_a_header, "a token is one word of ASCII letters, digits and punctuation");
    Ok(token.to_owned())
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {} (--data-dir chooses another folder)", path.display())
}
