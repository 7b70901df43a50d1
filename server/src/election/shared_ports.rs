//! The ports on which a folder's relay has been shared.
//!
//! A proxy or a tunnel outlives the process that it was set up for. So whichever process listens
//! on such a port next asks for the token too, whatever its own flags are.

use std::{collections::BTreeMap, fs, io::ErrorKind};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use snake_system::{encoding, files::Durability};

use super::folder::{Folder, RelayContact, cannot_write, checked_token};
use crate::relay::Settings;

const FILE_NAME: &str = "shared-ports.json";
const VERSION: u32 = 1;

/// The content of `shared-ports.json`. This is a stored format.
#[derive(Serialize, Deserialize)]
pub struct SharedPorts {
    version: u32,
    /// The `--token` of each port, or `None` where it uses the folder's token file.
    ports: BTreeMap<u16, Option<String>>,
}

impl SharedPorts {
    /// Reads the record. A missing file is an empty record.
    ///
    /// # Errors
    /// Fails on a file that cannot be read, because it may name the port that is about to open.
    pub fn read(folder: &Folder) -> anyhow::Result<Self> {
        let path = folder.path().join(FILE_NAME);
        let read = || match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Ok(Self { version: VERSION, ports: BTreeMap::new() })
            }
            bytes => {
                // The parser's own error could quote a token.
                let record = serde_json::from_str(&encoding::decode(&bytes?)).ok();
                let record: Self = record.context("it is damaged")?;
                ensure!(record.version == VERSION, "it is from a newer snake-mcp");
                Ok(record)
            }
        };
        read().with_context(|| {
            format!("cannot read {} (`snake-mcp unshare` forgets the shared ports)", path.display())
        })
    }

    /// The token that `port` needs, if it has been shared.
    pub fn token_of(&self, folder: &Folder, port: u16) -> anyhow::Result<Option<String>> {
        match self.ports.get(&port) {
            None => Ok(None),
            Some(None) => folder.saved_or_new_token().map(Some),
            Some(Some(token)) => checked_token(token).map(Some),
        }
    }

    /// Deletes the record, even a damaged one, and returns the ports that it named.
    pub(super) fn forget(folder: &Folder) -> anyhow::Result<Vec<u16>> {
        let ports = Self::read(folder).map(|record| record.ports.into_keys().collect());
        let path = folder.path().join(FILE_NAME);
        if path.exists() {
            fs::remove_file(&path).with_context(|| cannot_write(&path))?;
        }
        // A contact that a crashed leader left would still say that its port is shared.
        folder.remove_contact();
        Ok(ports.unwrap_or_default())
    }

    /// Records the previous leader's port if it was shared. The file lacks that port only if it
    /// was deleted while the leader ran, and a proxy may still forward to it.
    pub(super) fn inherit(&mut self, folder: &Folder, relay: &RelayContact) -> anyhow::Result<()> {
        let port = relay.address.port();
        if relay.is_shared && !self.ports.contains_key(&port) {
            self.record(folder, port, None)?;
        }
        Ok(())
    }

    /// Records `port` if `settings` share it, and returns the token that the port then needs.
    pub(super) fn register(
        &mut self,
        folder: &Folder,
        settings: &Settings,
        port: u16,
    ) -> anyhow::Result<Option<String>> {
        if settings.is_shared() && self.ports.get(&port) != Some(&settings.token) {
            self.record(folder, port, settings.token.clone())?;
        }
        if !settings.is_shared() && self.ports.contains_key(&port) {
            tracing::warn!(
                "port {port} has been shared, so driving from a page or over HTTP still needs its \
                 token. Once nothing forwards to it, `snake-mcp unshare` ends that"
            );
        }
        self.token_of(folder, port)
    }

    fn record(&mut self, folder: &Folder, port: u16, token: Option<String>) -> anyhow::Result<()> {
        self.ports.insert(port, token);
        folder.write_file(FILE_NAME, &serde_json::to_string_pretty(self)?, Durability::Flushed)
    }
}
