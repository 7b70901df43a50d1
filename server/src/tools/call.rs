//! One call of a tool, and what its common arguments say.

use serde::{Deserialize, Serialize};
use snake_game::{
    refusal::{Refusal, excerpt},
    secret,
};
use snake_shared::{
    ids::{GameId, HostKey, SeatKey},
    names::RoomName,
    wire::PlayMethod,
};

use super::{
    Transport,
    arguments::{
        RawArguments,
        common::{EVENT, GAME_ID, HOST_KEY, ROOM, SEAT, VIEW},
    },
    caller::Caller,
    result::View,
    spec::Waits,
    tool::Tool,
};
use crate::{
    relay::Authority,
    room::{IdempotencyKey, Request},
};

/// A call of a tool that exists. Its arguments have not been checked yet.
#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub tool: Tool,
    pub arguments: RawArguments,
    pub caller: Caller,
    pub idempotency_key: Option<IdempotencyKey>,
}

impl Call {
    /// # Errors
    /// Fails if there is no tool `name`.
    pub fn new(name: &str, arguments: RawArguments, caller: Caller) -> Result<Self, Refusal> {
        let tool = Tool::named(name).inspect_err(|_| {
            tracing::debug!(tool = excerpt(&secret::redacted(name)), "unknown tool called");
        })?;
        Ok(Self { tool, arguments, caller, idempotency_key: None })
    }

    /// Whether the call may wait for what others do next.
    pub fn may_wait(&self) -> bool {
        match self.tool.spec.waits {
            Waits::Never => false,
            Waits::WithASeat => self.seat_key().is_some(),
            Waits::WithAnEvent => EVENT.is_given(&self.arguments),
            Waits::Always => true,
        }
    }

    /// Whether the call waits for a league's next duel, which is in no room that it names.
    pub fn waits_for_a_duel(&self) -> bool {
        matches!(self.tool.spec.waits, Waits::WithAnEvent) && self.may_wait()
    }

    /// Whether the call comes with a seat key or a host key, and so is meant for a match.
    pub fn has_key(&self) -> bool {
        self.seat_key().is_some() || self.host_key().is_some()
    }

    /// The room that the call names, or else the caller's own room, if it has one.
    pub fn chosen_room(&self) -> Result<Option<RoomName>, Refusal> {
        self.caller.chosen_room(&self.arguments)
    }

    /// A guest's invitation, or else the `seat` argument if the tool takes it and it can be read.
    pub(super) fn seat_key(&self) -> Option<SeatKey> {
        if let Some(invitation) = self.caller.credential.seat_key() {
            return Some(invitation.clone());
        }
        self.tool.spec.parameter(SEAT.name)?.read(&self.arguments).ok()?
    }

    fn host_key(&self) -> Option<HostKey> {
        self.tool.spec.parameter(HOST_KEY.name)?.read(&self.arguments).ok()?
    }

    /// The match that the call's key claims to belong to, unless the key is absent or malformed.
    pub fn match_of_key(&self) -> Option<GameId> {
        match self.seat_key() {
            Some(seat_key) => seat_key.game_id(),
            None => self.host_key()?.game_id(),
        }
    }

    /// Whether any argument says which game the call is for.
    pub(super) fn names_a_game(&self) -> bool {
        ROOM.is_given(&self.arguments) || GAME_ID.is_given(&self.arguments) || self.has_key()
    }

    pub(super) fn view(&self) -> Result<View, Refusal> {
        Ok(VIEW.read(&self.arguments)?.unwrap_or_default())
    }

    /// Refuses the call if it comes from a guest and its tool is not open to guests.
    pub(super) fn check_access(&self) -> Result<(), Refusal> {
        if self.caller.credential.seat_key().is_some() && !self.tool.spec.is_open_to_guests {
            return Err(Tool::refusal_for_guests());
        }
        Ok(())
    }

    /// The read-only request that the common arguments make, which the tool then completes.
    pub(super) fn base_request(&self, authority: &Authority) -> Result<Request, Refusal> {
        let seat_key = SEAT.read(&self.arguments)?;
        let mut request = Request::by(self.caller.sender(authority.account.as_ref()))
            .in_role(authority.role)
            .for_seat(self.caller.credential.seat_key().cloned().or(seat_key))
            .for_game(GAME_ID.read(&self.arguments)?)
            .idempotent(self.idempotency_key.clone());
        if self.caller.transport == Transport::Plain {
            request.play_method = PlayMethod::Bot;
        }
        Ok(request)
    }
}
