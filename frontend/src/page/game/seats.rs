//! The seats of the match on the board, live or replayed.

use snake_shared::{
    engine::{Death, FULL_HEALTH, Snake},
    wire::Status,
};
use yew::prelude::*;

use super::notes::note_of_seat;
use crate::{
    app::AppState,
    board::SeatNote,
    language::Phrases,
    page::widgets::{Hint, Shape, Text, avatar},
};

/// One item of an `<ol class="seats">`, which ends with `button`. It says `vacancy` while the seat
/// has no player.
pub fn seat_row(app: &AppState, index: usize, vacancy: String, button: Html) -> Html {
    let room = app.shown().room;
    let has_note = SeatNote::of(room, index).is_some();
    html! {
        <li class={classes!(format!("seat-{index}"), has_note.then_some("noted"))}>
            if room.player_of(index).is_some() {
                {taken_seat(app, index)}
            } else {
                {avatar(Shape::PLUS, false)}
                <div class="who"><Hint text={vacancy} /></div>
            }
            {button}
        </li>
    }
}

fn taken_seat(app: &AppState, index: usize) -> Html {
    let say = app.shell.phrases();
    let room = app.shown().room;
    let Some((seat, player)) = room.seats().get(index).zip(room.player_of(index)) else {
        return html! {};
    };
    let snake = if room.status == Status::Ready { None } else { room.position.snakes.get(index) };
    let is_alive = snake.is_none_or(Snake::is_alive);
    html! {
        <>
            {avatar(Shape::player(player.kind), is_alive)}
            <div class="who">
                <div class="title">
                    <bdi class="name" translate="no">{say.seat_name(room, index)}</bdi>
                    if app.shown().own_snake == Some(index) {
                        <Text class="tag" of={say.you} />
                    }
                    if room.position.winner() == Some(index) {
                        <Text class="tag gold" of={say.winner} />
                    } else if seat.thinking && is_alive && room.status == Status::Running {
                        <Text class="tag thinking" of={say.thinking} />
                    }
                    if let Some(snake) = snake {
                        <Text class="length" of={(say.length_of)(snake.body.len())} />
                    }
                </div>
                if let Some(death) = snake.and_then(|snake| snake.death) {
                    {elimination(app, index, death)}
                } else if let Some(snake) = snake {
                    {health(snake.health, seat.latency_ms, say)}
                } else {
                    <Hint text={(say.player_kind)(player.kind)} />
                }
                {note_of_seat(app, index)}
            </div>
        </>
    }
}

fn health(value: u8, latency_ms: Option<u32>, say: &Phrases) -> Html {
    html! {
        <div class="vitals">
            <progress max={FULL_HEALTH.to_string()} value={value.to_string()} aria-hidden="true" />
            if let Some(ms) = latency_ms {
                <span class="latency" translate="no">{format!("{ms} ms")}</span>
            }
            <Text of={(say.health_of)(value)} />
        </div>
    }
}

fn elimination(app: &AppState, index: usize, death: Death) -> Html {
    let say = app.shell.phrases();
    let room = app.shown().room;
    let cause = (say.cause)(death.cause);
    let rival = death.by.map(|by| (say.by_rival)(&say.seat_name(room, by))).unwrap_or_default();
    let replay = app.replay().and_then(|screen| screen.replay());
    let doubt = if replay.is_some_and(|it| it.is_death_guessed(index)) { say.probably } else { "" };
    let turn = (say.on_turn)(death.turn);
    let latency =
        room.seats()[index].latency_ms.map(|ms| format!(" · {ms} ms")).unwrap_or_default();
    html! { <Hint text={format!("{cause}{rival}{doubt} · {turn}{latency}")} /> }
}
