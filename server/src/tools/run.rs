//! Runs a call on the relay: finds its room, checks it, carries it out and logs it.

use std::borrow::Cow;

use serde_json::Value;
use snake_game::refusal::Refusal;
use snake_shared::names::RoomName;
use snake_system::random;

use super::{
    arguments::UnknownArguments,
    call::Call,
    call_log::LogEntry,
    event_notice,
    forgotten_seat::{self, ForgottenSeat},
    result::{RoomContent, ToolResult, View},
    spec::{Impact, Scope},
    tool::{Action, BuildRequest, LookUp, LookupContext},
};
use crate::{
    forwarding::RelayRequest,
    relay::{Authority, Links, Relay},
    room::{Detour, IdempotencyKey, Request, RoomHandle, RoomReply, Rooms},
};

/// Runs `call`. A refusal is a result like any other, with `is_error` set.
///
/// # Errors
/// Fails with [`Refusal::Unavailable`] if the relay stopped first, so that the call can be retried
/// on the next relay.
pub async fn run(relay: &Relay, call: &Call) -> Result<ToolResult, Refusal> {
    let authority = match relay.authenticate(&call.caller.credential) {
        Ok(authority) => authority,
        Err(refusal) => return Ok(ToolResult::of_refusal(refusal)),
    };
    // A process that could not reach the relay at its start does not know its player's home.
    let mut call = Cow::Borrowed(call);
    if let (None, Some(account)) = (&call.caller.room, &authority.account) {
        call.to_mut().caller.room = RoomName::parse(&account.room).ok();
    }
    let running = run_as(relay, &call, authority);
    let Some(key_hash) = call.caller.credential.key_hash() else { return running.await };
    // A call that is waiting ends as soon as its key is revoked.
    tokio::select! {
        biased;
        result = running => result,
        () = relay.services().players.revoked(key_hash) => {
            Ok(ToolResult::of_refusal(Refusal::RevokedKey))
        }
    }
}

async fn run_as(relay: &Relay, call: &Call, authority: Authority) -> Result<ToolResult, Refusal> {
    let log = LogEntry::begin(relay, call);
    let execution = Execution {
        relay,
        call,
        authority,
        links: relay.links(call.caller.links.as_ref()),
        unknown: UnknownArguments::of(call.tool.spec, &call.arguments),
    };
    let (refusal, result) = match call.tool.action {
        Action::Request(build) => execution.run_room_tool(build).await,
        Action::Lookup(look_up) => execution.run_lookup(look_up).await,
    };
    if refusal == Some(Refusal::Unavailable) {
        return Err(Refusal::Unavailable);
    }
    let metrics = &relay.services().metrics;
    metrics.tool_calls.add(1);
    metrics.tool_refusals.add(result.is_error.into());
    log.finish(&result);
    Ok(result)
}

/// A room's state with the fields that `get_state` gives. This is not logged or counted as a call.
pub async fn peek(relay: &Relay, links: &Links, room: &RoomName) -> Result<Value, Refusal> {
    let reply = relay.rooms.open(room).look(None).await;
    match reply.refusal {
        Some(refusal) => Err(refusal),
        None => Ok(RoomContent::of(&reply, links, View::Full).to_json()),
    }
}

/// A call that is being run.
struct Execution<'a> {
    relay: &'a Relay,
    call: &'a Call,
    authority: Authority,
    links: Links,
    unknown: UnknownArguments<'a>,
}

impl Execution<'_> {
    async fn run_room_tool(&self, build: BuildRequest) -> (Option<Refusal>, ToolResult) {
        let caller = forgotten_seat::id_of(&self.call.caller, self.authority.account.as_ref());
        let (reply, notice) = match ForgottenSeat::find(self.relay, self.call, &caller).await {
            Some(seat) if self.call.tool.spec.changes_a_game() => {
                (seat.into_refusal(self.call), None)
            }
            seat => (self.ask_room(build).await, seat.map(|seat| seat.notice())),
        };
        forgotten_seat::observe(self.relay, self.call, caller, &reply);

        let view = self.call.view().unwrap_or_default();
        let mut content = RoomContent::of(&reply, &self.links, view);
        content.notices.extend(notice);
        content.notices.extend(event_notice::of(self.relay, &reply).await);
        content.ignored_arguments = self.unknown.ignored();
        let mut result = ToolResult::of_room(&content);
        if view == View::Image
            && let Some(state) = &reply.state
        {
            result.add_picture(state.position.clone()).await;
        }
        (reply.refusal, result)
    }

    async fn run_lookup(&self, look_up: LookUp) -> (Option<Refusal>, ToolResult) {
        let context = LookupContext {
            relay: self.relay,
            links: &self.links,
            default_room: self.call.caller.default_room(),
        };
        let report = match self.check() {
            Ok(()) => look_up(&self.call.arguments, context).await,
            Err(refusal) => Err(refusal),
        };
        let refusal = report.as_ref().err().cloned();
        (refusal, ToolResult::of_report(report, self.unknown.ignored()))
    }

    /// The room is found before the arguments are checked, so that a refusal can show its state.
    async fn ask_room(&self, build: BuildRequest) -> RoomReply {
        let room = match self.find_room().await {
            Ok(room) => room,
            Err(refusal) => return refusal.into(),
        };
        match self.request(build).await {
            Ok(mut request) => match request.detour.take() {
                Some(Detour::PastTurn(turn)) => {
                    self.look_back(&room, request, turn).await.unwrap_or_else(Into::into)
                }
                Some(Detour::NextDuel { league, player }) => {
                    match self.relay.events.next_duel(&league, &request, player).await {
                        // A model may repeat the id of its last duel, which this call moves on from.
                        Ok(Some(room)) => room.ask(request.for_game(None)).await,
                        Ok(None) => RoomReply { timed_out: Some(true), ..RoomReply::default() },
                        Err(refusal) => refusal.into(),
                    }
                }
                None => room.ask(request).await,
            },
            Err(refusal) => {
                let takes_a_seat = self.call.tool.spec.takes_a_seat();
                let seat_key = if takes_a_seat { self.call.seat_key() } else { None };
                RoomReply { refusal: Some(refusal), ..room.look(seat_key).await }
            }
        }
    }

    /// A saved turn of the game that `request` names, or else of the room's game. A seat key limits
    /// its caller to the match that it opens.
    async fn look_back(
        &self,
        room: &RoomHandle,
        request: Request,
        turn: u32,
    ) -> Result<RoomReply, Refusal> {
        let (game_id, snake) = match (request.game_id(), request.seat_key()) {
            (Some(game_id), None) => (game_id.clone(), None),
            _ => match room.ask(request).await {
                RoomReply { refusal: Some(refusal), .. } => return Err(refusal),
                RoomReply { state, snake, .. } => {
                    (state.and_then(|state| state.game_id).ok_or(Refusal::NoGame)?, snake)
                }
            },
        };
        let state = self.relay.saved_games.state_on(&game_id, turn).await?;
        Ok(RoomReply { state: Some(state), snake, is_past: true, ..RoomReply::default() })
    }

    async fn request(&self, build: BuildRequest) -> Result<Request, Refusal> {
        self.check()?;
        let request =
            build(&self.call.arguments, self.call.base_request(&self.authority)?, self.relay)
                .await?;
        // A bad `view` must be refused before the game changes.
        self.call.view()?;
        Ok(request)
    }

    fn check(&self) -> Result<(), Refusal> {
        self.unknown.refuse_mistakes()?;
        self.call.check_access()
    }

    async fn find_room(&self) -> Result<RoomHandle, Refusal> {
        let chosen = self.call.chosen_room()?;
        // A malformed key names no match. The chosen room then refuses it, and shows its own state.
        if let Some(game_id) = self.call.match_of_key() {
            return self.relay.room_of_match(game_id).await;
        }
        let room = match (chosen, self.call.tool.spec.scope) {
            (Some(room), _) => room,
            (None, Scope::NewMatch) => new_match_room(self.call.idempotency_key.as_ref())?,
            (None, _) => RoomName::default(),
        };
        Ok(self.relay.rooms.open(&room))
    }
}

/// Names a room for a new match. A forwarded call's room is named after its idempotency key, so
/// that a retry reaches the room that holds its receipt.
fn new_match_room(idempotency_key: Option<&IdempotencyKey>) -> Result<RoomName, Refusal> {
    let id = idempotency_key.map_or_else(random::id, |key| key.call_id.clone());
    Rooms::name_for_match(&id)
}

impl RelayRequest for Call {
    type Answer = ToolResult;
    const ROUTE: &'static str = "/peer/v1/call";

    async fn answer(&self, relay: &Relay) -> Result<ToolResult, Refusal> {
        run(relay, self).await
    }

    fn waits_after_taking_effect(&self) -> bool {
        self.tool.spec.impact != Impact::Reads && self.may_wait()
    }

    fn prepare_to_forward(&mut self) {
        IdempotencyKey::begin_attempt(&mut self.idempotency_key);
    }

    fn tool_name(&self) -> Option<&'static str> {
        Some(self.tool.spec.name)
    }
}
