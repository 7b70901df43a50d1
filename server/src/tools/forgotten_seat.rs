//! Catches a call whose model has forgotten to pass its `seat`.
//!
//! Such a call names no game, so it would act on the default room, where someone else may be
//! playing. The relay therefore remembers the seats that each caller has used. If the caller has a
//! live seat in another room, a call that would change a game is refused, and a call that only
//! reads gets a notice.

use snake_game::{
    CommandOutcome,
    refusal::{Refusal, excerpt},
};
use snake_shared::wire::Account;

use super::{call::Call, caller::Caller, spec::Scope};
use crate::{
    relay::{CallerId, CallerMark, Relay},
    room::RoomReply,
};

/// A live seat that a call's caller holds outside its default room.
pub struct ForgottenSeat {
    room_name: String,
    /// The match as that seat sees it.
    reply: RoomReply,
}

impl ForgottenSeat {
    /// Returns the seat that `call` has probably forgotten, if there is one.
    pub async fn find(relay: &Relay, call: &Call, caller: &CallerId) -> Option<Self> {
        let spec = call.tool.spec;
        let acts_on_a_game = spec.changes_a_game() || spec.takes_a_seat();
        if !acts_on_a_game || call.names_a_game() {
            return None;
        }
        let keys = relay.seat_holders.keys_of(caller);
        if keys.is_empty() || means_the_default_room(relay, call, caller).await {
            return None;
        }
        for key in keys {
            let Ok(room) = relay.room_of_key(&key).await else { continue };
            let reply = room.look(Some(key.clone())).await;
            if has_live_seat(&reply) {
                let room_name = reply.state.as_ref()?.room.clone();
                let is_elsewhere = room_name != caller.default_room.as_str();
                return is_elsewhere.then_some(Self { room_name, reply });
            }
            relay.seat_holders.forget(caller, &key);
        }
        None
    }

    /// Refuses a call that would change the default room's game, and shows the match instead.
    pub fn into_refusal(self, call: &Call) -> RoomReply {
        let default_room = call.caller.default_room().to_string();
        let refusal = Refusal::ForgottenSeat { room: self.room_name, default_room };
        self.reply.refused(refusal)
    }

    /// The notice for a call that only reads the default room's game.
    pub fn notice(&self) -> String {
        format!(
            "This is not your match, which is in room {}. To see that, pass your `seat`.",
            self.room_name
        )
    }
}

/// Records where the caller of `call` plays, as far as `reply` shows that.
pub fn observe(relay: &Relay, call: &Call, caller: CallerId, reply: &RoomReply) {
    let Some(state) = &reply.state else { return };
    let issued_key = reply.outcome.as_ref().and_then(CommandOutcome::seat_key).cloned();
    if let Some(key) = issued_key.or_else(|| call.seat_key()) {
        if has_live_seat(reply) {
            relay.seat_holders.remember(caller, key);
        } else {
            relay.seat_holders.forget(&caller, &key);
        }
        return;
    }
    let spec = call.tool.spec;
    let plays_classic = !call.has_key() && (spec.scope == Scope::NewGame || spec.changes_a_game());
    if plays_classic
        && reply.refusal.is_none()
        && state.room == caller.default_room.as_str()
        && let Some(game_id) = &state.game_id
    {
        relay.seat_holders.note_default_game(caller, game_id.clone());
    }
}

/// The key under which a caller's seats are remembered.
pub fn id_of(caller: &Caller, account: Option<&Account>) -> CallerId {
    let mark = match (&caller.connection, account, &caller.name) {
        (Some(connection), ..) => CallerMark::Connection(connection.id.clone()),
        (None, Some(account), _) => CallerMark::Player(account.player_id.clone()),
        (None, None, Some(name)) => CallerMark::Name(name.clone()),
        (None, None, None) => CallerMark::UserAgent(caller.user_agent.as_deref().map(excerpt)),
    };
    CallerId { default_room: caller.default_room(), mark }
}

/// Whether the caller also plays the default room's game, and `call` can be taken to mean that one.
///
/// `move_step` fits both games, so it stays ambiguous. The exception is a caller who is known only
/// by user agent, because the seat may then belong to another caller with the same one.
async fn means_the_default_room(relay: &Relay, call: &Call, caller: &CallerId) -> bool {
    let fits_both_games = call.tool.spec.takes_a_seat() && call.tool.spec.changes_a_game();
    if fits_both_games && !matches!(caller.mark, CallerMark::UserAgent(_)) {
        return false;
    }
    let Some(own_game) = relay.seat_holders.default_game_of(caller) else { return false };
    let reply = relay.rooms.open(&caller.default_room).look(None).await;
    reply.state.is_some_and(|state| state.game_id == Some(own_game))
}

fn has_live_seat(reply: &RoomReply) -> bool {
    let (Some(state), Some(snake)) = (&reply.state, reply.snake) else { return false };
    // A rematch reserves a seat for the same key. That seat has no player until they join again.
    state.has_live_match()
        && state.player_of(snake).is_some()
        && state.position.snakes[snake].is_alive()
}
