//! What every watching screen says of a game.

use snake_shared::{engine::Position, wire::Player};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{hooks::use_watch_phrases, showing::Showing};
use crate::{
    language::Phrases,
    model::own_room,
    page::{
        browser::{address, storage},
        context::use_phrases,
        view::widgets::{Icon, Shape, Text},
    },
    watch::Feed,
};

/// One for each snake.
pub fn names<'a>(players: impl Iterator<Item = Option<&'a Player>>, say: &Phrases) -> Vec<String> {
    let players = Vec::from_iter(players);
    let names = say.names_of(players.iter().copied()).into_iter().zip(players);
    names.map(|(name, player)| player.map_or("…".into(), |_| name)).collect()
}

/// What a player's figure counts.
pub fn figure_label(game: &Position, say: &Phrases) -> &'static str {
    if game.rules.is_classic() { say.score } else { say.length }
}

/// The classes that give a player its snake's colour, and fade one that is out of a match.
pub fn seat_classes(game: &Position, seat: usize) -> Classes {
    let is_out = game.rules.is_match() && !game.snakes[seat].is_alive();
    classes!(format!("seat-{seat}"), is_out.then_some("out"))
}

/// The age of a note on a board that shows `turn`, unless the note is for the latest move.
pub fn note_age(note_turn: Option<u32>, turn: u32, say: &Phrases) -> Html {
    let age = note_turn.map_or(0, |note_turn| turn.saturating_sub(note_turn));
    html! {
        if age > 0 { <small class="note-age">{(say.turns_ago)(age)}</small> }
    }
}

/// Sets a CSS property on an element. The content security policy forbids a `style` attribute.
pub fn set_style(element: &NodeRef, name: &str, value: &str) {
    if let Some(element) = element.cast::<HtmlElement>() {
        let _ = element.style().set_property(name, value);
    }
}

/// How the game ended, if it has.
pub fn result(game: &Position, names: &[String], say: &Phrases) -> Option<String> {
    let winner = game.winner().and_then(|seat| names.get(seat));
    let reason = game.end_reason?;
    Some(winner.map_or((say.end_reason)(reason).into(), |name| (say.wins)(name)))
}

/// What to write over the board, if anything.
pub fn caption(showing: &Showing, say: &Phrases) -> Option<String> {
    match (&showing.feed, showing.feed.state()) {
        (Feed::Failed(problem), _) => Some(say.problem(problem)),
        _ if showing.is_offline => Some(say.offline.into()),
        (_, None) => Some(say.loading.into()),
        (_, Some(state)) if state.game_id.is_none() => Some(say.no_game_yet.into()),
        (_, Some(state))
            if state.has_live_match() && state.seats().iter().any(|it| it.player.is_none()) =>
        {
            Some(say.waiting_for_players.into())
        }
        (_, Some(state)) => {
            result(&state.position, &names(showing.players().into_iter(), say), say)
        }
    }
}

/// The large board, whose attributes say what it shows.
pub fn board(showing: &Showing, canvas: &NodeRef, say: &Phrases) -> Html {
    let state = showing.feed.state();
    html! {
        <div class="frame">
            <canvas id="board" ref={canvas} role="img" aria-label={say.snake_board}
                data-room={state.map(|it| it.room.clone())}
                data-turn={state.map(|it| it.position.turn.to_string())}
                data-score={state.map(|it| it.position.score().to_string())} />
            if let Some(caption) = caption(showing, say) {
                <p class="caption" role="status"><Text of={caption} /></p>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct NothingOnProps {
    /// One more thing to do.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn NothingOn(NothingOnProps { children }: &NothingOnProps) -> Html {
    let (say, tell) = (use_phrases(), use_watch_phrases());
    let room = address::parameter("room").unwrap_or_else(|| own_room(&storage::browser_id()));
    html! {
        <section class="nothing-on">
            <h2>{tell.nobody_is_playing}</h2>
            <p>{tell.how_to_start}</p>
            <pre>{(say.sentence_in_room)(&room)}</pre>
            <div class="buttons">
                <a class="button primary" href={format!("./?room={}", address::encode(&room))}>
                    <Icon shape={Shape::PLAY} />{tell.start_a_game}
                </a>
                {children.clone()}
            </div>
        </section>
    }
}
