//! The data folder, and its small files: `relay.json`, which says how to reach the leader, and
//! the token.

use std::{
    fs,
    io::ErrorKind,
    net::SocketAddr,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use snake_system::{
    encoding,
    files::{self, Durability},
    random,
};

use crate::forwarding::PeerProcess;

const CONTACT_FILE: &str = "relay.json";
const TOKEN_FILE: &str = "token";

/// The content of `relay.json`: how to reach the leader.
///
/// Processes of every version read this to name the process that has to be restarted, so no field
/// may be removed or renamed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RelayContact {
    /// The leader's [`crate::forwarding::version::CURRENT`].
    pub version: String,
    pub pid: u32,
    pub address: SocketAddr,
    /// The address of the page, as it is given to people.
    pub url: String,
    /// The address at which other machines reach the page, if that is not `url`.
    #[serde(default)]
    pub url_for_others: Option<String>,
    /// The leader's flags, without their secrets.
    pub flags: Vec<String>,
    pub is_shared: bool,
    /// The bearer token of forwarded requests, which is new each time a relay starts.
    pub secret: String,
}

impl RelayContact {
    pub(super) fn process(&self) -> PeerProcess {
        PeerProcess { pid: self.pid, address: self.address }
    }
}

/// The data folder.
#[derive(Clone)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    /// Creates the folder if it is missing. Only its owner may read it, because the store holds
    /// seeds and seat keys.
    pub fn create(&self) -> anyhow::Result<()> {
        files::owner_only_folder()
            .recursive(true)
            .create(&self.0)
            .with_context(|| cannot_write(&self.0))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The latest leader's contact. A leader that crashed leaves a stale one behind.
    pub fn contact(&self) -> Option<RelayContact> {
        serde_json::from_slice(&fs::read(self.0.join(CONTACT_FILE)).ok()?).ok()
    }

    /// Names the process that runs the relay, for an error message.
    pub(super) fn describe_leader(&self) -> String {
        match self.contact() {
            Some(contact) => contact.process().to_string(),
            None => "another snake-mcp".to_owned(),
        }
    }

    pub(super) fn write_contact(&self, contact: &RelayContact) -> anyhow::Result<()> {
        self.write_file(
            CONTACT_FILE,
            &serde_json::to_string_pretty(contact)?,
            Durability::Unflushed,
        )
    }

    pub(super) fn remove_contact(&self) {
        fs::remove_file(self.0.join(CONTACT_FILE)).ok();
    }

    pub fn token_path(&self) -> PathBuf {
        self.0.join(TOKEN_FILE)
    }

    /// The token in the token file, if there is one. People edit that file, so it may have any
    /// encoding and surrounding space.
    pub fn saved_token(&self) -> anyhow::Result<Option<String>> {
        let path = self.token_path();
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.with_context(|| path.display().to_string())?,
        };
        let token = checked_token(&encoding::decode(&bytes));
        token.map(Some).with_context(|| format!("mend or delete {}", path.display()))
    }

    pub(super) fn saved_or_new_token(&self) -> anyhow::Result<String> {
        if let Some(token) = self.saved_token()? {
            return Ok(token);
        }
        let token = random::secret();
        self.write_file(TOKEN_FILE, &token, Durability::Flushed)?;
        Ok(token)
    }

    /// Atomically replaces the file `name` with `text` and a newline, for its owner only.
    pub(super) fn write_file(
        &self,
        name: &str,
        text: &str,
        durability: Durability,
    ) -> anyhow::Result<()> {
        let path = self.0.join(name);
        files::write_private_atomically(&path, format!("{text}\n").as_bytes(), durability)
            .with_context(|| cannot_write(&path))
    }
}

/// Trims and validates a token. The error never quotes it, so that a near miss stays out of logs.
pub(super) fn checked_token(text: &str) -> anyhow::Result<String> {
    let token = text.trim();
    let fits_a_header = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(fits_a_header, "a token is one word of ASCII letters, digits and punctuation");
    Ok(token.to_owned())
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {} (--data-dir chooses another folder)", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_trimmed_and_must_fit_a_header() {
        let cases = [
            (" open-sesame\r\n", Some("open-sesame")),
            ("x$KEY%", Some("x$KEY%")),
            (" ", None),
            ("two words", None),
            ("芝麻", None),
        ];
        for (text, expected) in cases {
            assert_eq!(checked_token(text).ok().as_deref(), expected, "{text:?}");
        }
    }
}
