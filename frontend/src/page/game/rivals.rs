//! A match's seats in a line or two, for under the board of a phone.

use yew::prelude::*;

use super::notes::note_of_seat;
use crate::{app::AppState, board::SeatNote, page::widgets::Text};

/// The strip has a fixed height, so that a note never moves the keys below it.
const LINES: usize = 3;
const NAMES_IN_A_LINE: usize = 3;

pub fn rivals(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let room = app.shown().room;
    let own_snake = app.shown().own_snake;
    let name = |index| {
        if own_snake == Some(index) { say.you.to_owned() } else { say.seat_name(room, index) }
    };
    // Every snake is named. The lines that this leaves go to the newest notes.
    let living: Vec<_> = room.position.living().map(|(index, _)| index).collect();
    let lines_with = |notes: usize| notes + (living.len() - notes).div_ceil(NAMES_IN_A_LINE);
    let mut noted = living.clone();
    noted.retain(|&index| SeatNote::of(room, index).is_some());
    let age = |&index: &usize| SeatNote::of(room, index).map(|note| note.age);
    while lines_with(noted.len()) > LINES
        && let Some(oldest) = noted.iter().copied().max_by_key(age)
    {
        noted.retain(|&index| index != oldest);
    }
    let is_tight = lines_with(noted.len()) + noted.len() > LINES;
    let classes_of =
        |index| classes!(format!("seat-{index}"), noted.contains(&index).then_some("noted"));
    html! {
        <ol class={classes!("rivals", is_tight.then_some("tight"))}>
            for (index, snake) in room.position.living() {
                <li class={classes_of(index)}>
                    <bdi><Text of={name(index)} /></bdi>
                    <span class="hint" translate="no">{format!("♥ {}", snake.health)}</span>
                    if noted.contains(&index) { {note_of_seat(app, index)} }
                </li>
            }
        </ol>
    }
}
