//! Refusing a call that forgets its `seat`, and would land in someone's game in the default room.

use snake_shared::text::RoomName;

use super::{Call, Tool, is_live_match};
use crate::{
    refusal::Refusal,
    relay::Relay,
    room::{Answer, RoomHandle},
    seat_holders::CallerId,
};

/// The caller's match and the refusal to give there, if `call` is such a call.
pub async fn check(relay: &Relay, call: &Call) -> Option<(RoomHandle, Answer)> {
    let names = |argument| !matches!(call.text(argument), Ok(None));
    if !changes_a_game(call.tool) || call.key().is_some() || names("room") || names("game_id") {
        return None;
    }
    let caller = call.caller.id();
    let keys = relay.seat_holders.keys_of(&caller);
    if keys.is_empty() || means_the_default_room(relay, call.tool, &caller).await {
        return None;
    }
    for key in keys {
        let Ok(room) = relay.room_of_key(&key).await else { continue };
        let answer = room.look(Some(key.clone())).await;
        match answer.state.as_ref().filter(|_| has_live_seat(&answer)) {
            // That room refuses the call itself.
            Some(state) if state.room == RoomName::default().as_str() => return None,
            Some(state) => {
                let refusal = Some(Refusal::ForgottenSeat { room: state.room.clone() });
                return Some((room, Answer { refusal, ..answer }));
            }
            None => relay.seat_holders.forget(&caller, &key),
        }
    }
    None
}

/// Notes what an answer shows of where its caller plays.
pub fn learn(relay: &Relay, call: &Call, answer: &Answer) {
    let Some(state) = &answer.state else { return };
    match (answer.effect.seat.clone().or_else(|| call.key()), &state.game_id) {
        (Some(key), _) if has_live_seat(answer) => {
            relay.seat_holders.remember(call.caller.id(), key);
        }
        (Some(key), _) => relay.seat_holders.forget(&call.caller.id(), &key),
        (None, Some(game_id))
            if answer.refusal.is_none()
                && (call.tool == Tool::StartGame || changes_a_game(call.tool))
                && state.room == RoomName::default().as_str() =>
        {
            relay.seat_holders.note_default_game(call.caller.id(), game_id.clone());
        }
        (None, _) => {}
    }
}

/// Whether the caller is playing there too. That leaves `move_step`, which serves both games, in
/// doubt, unless the seat may be that of another caller who looks the same.
async fn means_the_default_room(relay: &Relay, tool: Tool, caller: &CallerId) -> bool {
    if tool == Tool::MoveStep && !matches!(caller, CallerId::UserAgent(_)) {
        return false;
    }
    let Some(own_game) = relay.seat_holders.default_game_of(caller) else { return false };
    let answer = relay.rooms.open(&RoomName::default()).look(None).await;
    answer.state.is_some_and(|state| state.game_id == Some(own_game))
}

fn changes_a_game(tool: Tool) -> bool {
    matches!(tool, Tool::MoveStep | Tool::MovePath | Tool::AutoPathFind | Tool::EndGame)
}

fn has_live_seat(answer: &Answer) -> bool {
    let seated = answer.state.as_ref().zip(answer.effect.snake);
    let snake = seated.and_then(|(state, snake)| state.game.snakes.get(snake));
    is_live_match(answer) && snake.is_some_and(|snake| snake.is_alive())
}
