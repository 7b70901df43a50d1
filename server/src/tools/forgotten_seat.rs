//! Catching a call that forgets its `seat`, and so lands in someone's game in the default room.

use snake_game::{CommandOutcome, refusal::Refusal};
use snake_shared::wire::RoomState;

use super::{
    call::Call,
    definition::{GAME_ID, Impact, ROOM, Scope, Tool},
};
use crate::{
    relay::{CallerId, CallerMark, Relay},
    room::{RoomHandle, RoomReply},
};

/// The match in which the caller has a live seat.
pub struct ForgottenSeat {
    room: RoomHandle,
    room_name: String,
    state: RoomReply,
}

impl ForgottenSeat {
    /// The seat, if `call` names no game and its caller is playing a match elsewhere.
    pub async fn find(relay: &Relay, call: &Call) -> Option<Self> {
        let names_a_game = [ROOM, GAME_ID].iter().any(|it| it.read(&call.arguments) != Ok(None));
        let is_on_a_game = changes_a_game(call.tool) || call.takes_a_seat();
        if !is_on_a_game || call.key().is_some() || names_a_game {
            return None;
        }
        let caller = call.caller.id();
        let keys = relay.seat_holders.keys_of(&caller);
        if keys.is_empty() || means_the_default_room(relay, call, &caller).await {
            return None;
        }
        for key in keys {
            let Ok(room) = relay.room_of_key(&key).await else { continue };
            let state = room.look(Some(key.clone())).await;
            if has_live_seat(&state) {
                let room_name = state.state.as_ref()?.room.clone();
                let is_elsewhere = room_name != call.caller.default_room().as_str();
                return is_elsewhere.then_some(Self { room, room_name, state });
            }
            relay.seat_holders.forget(&caller, &key);
        }
        None
    }

    /// The refusal of a call that would change the other game. It shows the caller's match.
    pub fn into_refusal(self, call: &Call) -> (RoomHandle, RoomReply) {
        let default_room = call.caller.default_room().to_string();
        let refusal = Some(Refusal::ForgottenSeat { room: self.room_name, default_room });
        (self.room, RoomReply { refusal, ..self.state })
    }

    /// The notice for a call that only looks at the other game.
    pub fn notice(&self) -> String {
        format!(
            "This is not your match, which is in room {}. To see that, pass your `seat`.",
            self.room_name
        )
    }
}

/// Notes what a reply shows of where its caller plays.
pub fn learn(relay: &Relay, call: &Call, reply: &RoomReply) {
    let Some(state) = &reply.state else { return };
    let issued = reply.outcome.as_ref().and_then(CommandOutcome::seat_key).cloned();
    match (issued.or_else(|| call.key().map(Into::into)), &state.game_id) {
        (Some(key), _) if has_live_seat(reply) => {
            relay.seat_holders.remember(call.caller.id(), key);
        }
        (Some(key), _) => relay.seat_holders.forget(&call.caller.id(), &key),
        (None, Some(game_id))
            if reply.refusal.is_none()
                && (call.tool.spec.scope == Scope::NewGame || changes_a_game(call.tool))
                && state.room == call.caller.default_room().as_str() =>
        {
            relay.seat_holders.note_default_game(call.caller.id(), game_id.clone());
        }
        (None, _) => {}
    }
}

/// Whether the caller is playing there too. That leaves `move_step`, which serves both games, in
/// doubt, unless the seat may be that of another caller who looks the same.
async fn means_the_default_room(relay: &Relay, call: &Call, caller: &CallerId) -> bool {
    let serves_both = call.takes_a_seat() && changes_a_game(call.tool);
    if serves_both && !matches!(caller.mark, CallerMark::UserAgent(_)) {
        return false;
    }
    let Some(own_game) = relay.seat_holders.default_game_of(caller) else { return false };
    let reply = relay.rooms.open(&call.caller.default_room()).look(None).await;
    reply.state.is_some_and(|state| state.game_id == Some(own_game))
}

/// Whether it acts on a game that is already there.
pub fn changes_a_game(tool: Tool) -> bool {
    matches!(tool.spec.scope, Scope::Game | Scope::GameOrSeat) && tool.spec.impact != Impact::Reads
}

fn has_live_seat(reply: &RoomReply) -> bool {
    let seated = reply.state.as_ref().zip(reply.snake);
    // A rematch keeps a seat for the same key, which is not taken until its player joins again.
    let is_playing = |(state, snake): (&RoomState, usize)| {
        state.player_of(snake).is_some() && state.position.snakes[snake].is_alive()
    };
    reply.has_live_match() && seated.is_some_and(is_playing)
}
