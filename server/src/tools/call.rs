//! One call of a tool, and who makes it.
//!
//! Processes of different versions forward these to each other, so their fields keep their names.

use serde::{Deserialize, Serialize};
use snake_game::{
    Identity, Sender,
    refusal::{Refusal, excerpt},
};
use snake_shared::names::RoomName;

use super::{
    arguments::{Given, Secrecy, loose},
    definition::{GAME_ID, ROOM, SEAT, Scope, Tool, VIEW, Waits},
    result::View,
};
use crate::{
    relay::{CallerId, CallerMark, Links},
    room::{Forwarded, Request},
};

/// A call, with its arguments as they came.
#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub tool: Tool,
    pub arguments: Given,
    pub caller: Caller,
    pub forwarded: Option<Forwarded>,
}

/// What a transport knows about whoever calls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Caller {
    pub transport: Transport,
    /// What the client calls itself in MCP. It plays under this name unless it gives a `player`.
    pub name: Option<String>,
    pub user_agent: Option<String>,
    /// The seat key with which a guest got in, instead of the token.
    pub invitation: Option<String>,
    /// The id of its connection, on a transport that has one.
    pub connection: Option<String>,
    /// When that connection began, as Unix time in milliseconds.
    #[serde(default)]
    pub connected_at: i64,
    /// The room of its calls that name none, if it was given one.
    #[serde(default)]
    pub room: Option<RoomName>,
    /// The links that work for it, if it came over HTTP.
    pub links: Option<Links>,
}

/// How a call arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Transport {
    Stdio,
    Http,
    Sse,
    Plain,
}

impl Caller {
    pub fn over(transport: Transport) -> Self {
        Self {
            transport,
            name: None,
            user_agent: None,
            invitation: None,
            connection: None,
            connected_at: 0,
            room: None,
            links: None,
        }
    }

    pub fn default_room(&self) -> RoomName {
        self.room.clone().unwrap_or_default()
    }

    /// The room that `arguments` name, or else the one that it was given.
    pub(super) fn room_in(&self, arguments: &Given) -> Result<Option<RoomName>, Refusal> {
        let named = ROOM.read(arguments)?.as_deref().map(RoomName::parse).transpose()?;
        Ok(named.or_else(|| self.room.clone()))
    }

    fn sender(&self) -> Sender {
        let identity = Identity {
            application: self.name.clone().or_else(|| self.user_agent.as_deref().map(excerpt)),
            connection: self.connection.clone(),
            connected_at: self.connected_at,
        };
        Sender::Client { name: self.name.clone(), identity }
    }

    pub(super) fn id(&self) -> CallerId {
        let mark = match (&self.connection, &self.name) {
            (Some(connection), _) => CallerMark::Connection(connection.clone()),
            (None, Some(name)) => CallerMark::Name(name.clone()),
            (None, None) => CallerMark::UserAgent(self.user_agent.as_deref().map(excerpt)),
        };
        CallerId { default_room: self.default_room(), mark }
    }
}

impl Call {
    /// Whether its result can depend on what others do next.
    pub fn may_wait(&self) -> bool {
        match self.tool.spec.waits {
            Waits::Never => false,
            Waits::WithASeat => self.key().is_some(),
            Waits::Always => true,
        }
    }

    /// The seat or host key that it comes with, which also names its match.
    pub fn key(&self) -> Option<String> {
        let key = self.tool.parameters().find(|parameter| parameter.secrecy == Secrecy::Key);
        self.caller.invitation.clone().or_else(|| loose::text(key?.value_in(&self.arguments)?))
    }

    /// The room that it names, or that its caller was given.
    pub fn room(&self) -> Result<Option<RoomName>, Refusal> {
        self.caller.room_in(&self.arguments)
    }

    pub(super) fn takes_a_seat(&self) -> bool {
        self.tool.spec.scope == Scope::GameOrSeat
    }

    pub(super) fn view(&self) -> Result<View, Refusal> {
        Ok(VIEW.read(&self.arguments)?.unwrap_or_default())
    }

    pub(super) fn refuse_guests(&self) -> Result<(), Refusal> {
        let is_closed = self.caller.invitation.is_some() && !self.tool.spec.is_open_to_guests;
        if is_closed { Err(Tool::refusal_for_guests()) } else { Ok(()) }
    }

    /// The request that its common arguments make, for its tool to complete.
    pub(super) fn base_request(&self) -> Result<Request, Refusal> {
        let Self { arguments, caller, forwarded, .. } = self;
        Ok(Request::by(caller.sender())
            .for_seat(caller.invitation.clone().or(SEAT.read(arguments)?).map(Into::into))
            .for_game(GAME_ID.read(arguments)?.map(Into::into))
            .idempotent(forwarded.clone()))
    }
}
