//! What a transport knows about the client that calls a tool.

use serde::{Deserialize, Serialize};
use snake_game::{
    Fingerprint, Identity, Sender,
    refusal::{Refusal, excerpt},
};
use snake_shared::{
    names::{LABEL_SEPARATOR, RoomName},
    text::one_line,
    wire::{Account, UNNAMED_CLIENT},
};
use snake_system::{clock::unix_ms, random};

use super::arguments::{RawArguments, common::ROOM};
use crate::relay::{Authority, Credential, Links, Relay};

const MAX_SHOWN_NAME_CHARS: usize = 64;

/// The client that makes a call, as its transport knows it.
///
/// This is the one description of a client above the rooms. A room gets only the part that decides
/// who is credited with a move, as a [`Sender`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Caller {
    pub transport: Transport,
    /// The name that the client gives in MCP. It plays under this name unless it passes `player`.
    pub name: Option<String>,
    pub user_agent: Option<String>,
    pub credential: Credential,
    /// Present on the transports that keep one connection for all of a client's calls.
    pub connection: Option<Connection>,
    /// The room for calls that name none, if the client was given one, or is a player's.
    pub room: Option<RoomName>,
    /// The links that work from the client's address, if it came over HTTP.
    pub links: Option<Links>,
    /// Whether the client can be sent notifications, such as progress, before a call's result.
    /// Only the process that the client talks to needs this, so it is not forwarded.
    #[serde(skip)]
    pub accepts_notifications: bool,
}

/// One persistent connection from a client.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Connection {
    pub id: String,
    /// Unix time in milliseconds.
    opened_at: i64,
}

/// How a call arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Transport {
    Stdio,
    /// Streamable HTTP.
    Http,
    /// HTTP+SSE.
    Sse,
    /// Plain JSON, without MCP.
    Plain,
    /// A pipe from the client behind the page's Ask panel.
    InProcess,
}

impl Caller {
    /// A caller about whom nothing but the transport and the credential is known.
    pub fn over(transport: Transport, credential: Credential) -> Self {
        Self {
            transport,
            name: None,
            user_agent: None,
            credential,
            connection: None,
            room: None,
            links: None,
            accepts_notifications: false,
        }
    }

    /// This caller on a connection that has just been opened.
    pub fn connected(self) -> Self {
        let connection = Connection { id: random::id(), opened_at: unix_ms() };
        Self { connection: Some(connection), accepts_notifications: true, ..self }
    }

    pub fn default_room(&self) -> RoomName {
        self.room.clone().unwrap_or_default()
    }

    /// The room that `arguments` name, or else the caller's own room, if it has one.
    pub(super) fn chosen_room(
        &self,
        arguments: &RawArguments,
    ) -> Result<Option<RoomName>, Refusal> {
        match ROOM.read::<String>(arguments)? {
            Some(name) => Ok(Some(RoomName::parse(&name)?)),
            None => Ok(self.room.clone()),
        }
    }

    /// `account` is the one that the caller's key belongs to, if it has a key.
    pub fn identity(&self, account: Option<&Account>) -> Identity {
        if let Some(account) = account {
            return Identity::Player(account.player_id.clone());
        }
        let connection = self.connection.as_ref();
        Identity::Anonymous(Fingerprint {
            application: self.name.clone().or_else(|| self.user_agent.as_deref().map(excerpt)),
            connection: connection.map(|connection| connection.id.clone()),
            connected_at: connection.map_or(0, |connection| connection.opened_at),
        })
    }

    /// The name that logs give this client: its own or its user agent's, after its player's.
    pub fn shown_name(&self, relay: &Relay) -> String {
        let name = self.name.as_ref().or(self.user_agent.as_ref()).cloned().unwrap_or_default();
        let name = one_line(&relay.without_secrets(name), MAX_SHOWN_NAME_CHARS);
        let name = name.unwrap_or_else(|| UNNAMED_CLIENT.to_owned());
        match relay.authenticate(&self.credential) {
            Ok(Authority { account: Some(player), .. }) => {
                [player.name, name].join(LABEL_SEPARATOR)
            }
            _ => name,
        }
    }

    pub(super) fn sender(&self, account: Option<&Account>) -> Sender {
        Sender::Client { name: self.name.clone(), identity: self.identity(account) }
    }
}

impl Transport {
    /// The name that the protocol view and the log show.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::Http => "http",
            Self::Sse => "sse",
            Self::Plain => "plain",
            Self::InProcess => "in-process",
        }
    }
}
