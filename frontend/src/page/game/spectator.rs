//! The parts that the wall, TV and embeds share.

use snake_shared::engine::Position;
use yew::prelude::*;

use crate::{
    board::{Feed, summary},
    language::Phrases,
    page::{
        context::use_app,
        widgets::{Icon, Shape, Text},
    },
    route::{Route, Screen},
};

/// The classes that give a player its snake's colour, and fade one that is out of a match.
pub fn seat_classes(position: &Position, seat: usize) -> Classes {
    let is_out = position.rules.is_match() && !position.snakes[seat].is_alive();
    classes!(format!("seat-{seat}"), is_out.then_some("out"))
}

/// A player's name, followed by its score or its snake's length.
pub fn name_and_figure(name: &str, position: &Position, seat: usize, say: &Phrases) -> Html {
    html! {
        <>
            <bdi>{name}</bdi>
            <b title={summary::figure_label(position, say)}>{summary::figure(position, seat)}</b>
        </>
    }
}

/// The age of a note on a board that shows `turn`, unless the note is for the latest move.
pub fn note_age(note_turn: Option<u32>, turn: u32, say: &Phrases) -> Html {
    let age = note_turn.map_or(0, |note_turn| turn.saturating_sub(note_turn));
    html! {
        if age > 0 { <small class="note-age">{(say.turns_ago)(age)}</small> }
    }
}

/// The large board, whose attributes say what it shows.
pub fn board(feed: &Feed, canvas: &NodeRef, say: &Phrases) -> Html {
    let state = feed.state();
    html! {
        <div class="frame">
            <canvas id="board" ref={canvas} role="img" aria-label={say.snake_board}
                data-room={state.map(|state| state.room.clone())}
                data-turn={state.map(|state| state.position.turn.to_string())}
                data-score={state.map(|state| state.position.score().to_string())} />
            if let Some(caption) = feed.caption(say) {
                <p class="caption" role="status"><Text of={caption} /></p>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct NothingOnProps {
    /// A further button.
    #[prop_or_default]
    pub children: Html,
}

/// An invitation to start a game, for when nobody is playing.
#[component]
pub fn NothingOn(NothingOnProps { children }: &NothingOnProps) -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    let say = shell.phrases();
    // A player's AI knows its own room. The wall of a shared relay is read by its players, who
    // must not all be sent to the room of the browser that shows it.
    let is_for_players = shell.connection.membership.is_player()
        || (shell.connection.is_relay_shared() && shell.route.screen.is_relay_wide());
    let mut route = Route { screen: Screen::Play, ..shell.route.clone() };
    if route.room.is_empty() {
        route.room = shell.connection.own_room();
    }
    let sentence =
        if is_for_players { say.sentence.into() } else { (say.sentence_in_room)(&route.room) };
    html! {
        <section class="nothing-on">
            <h2>{say.nobody_is_playing}</h2>
            <p>{say.how_to_start}</p>
            <pre>{sentence}</pre>
            <div class="buttons">
                <a class="button primary" href={route.href()}>
                    <Icon shape={Shape::PLAY} />{say.start_a_game}
                </a>
                {children.clone()}
            </div>
        </section>
    }
}
