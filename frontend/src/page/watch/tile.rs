//! One room on the wall.

use std::{cmp::Reverse, rc::Rc};

use snake_shared::wire::{Status, WallBoard};
use yew::prelude::*;

use super::parts;
use crate::{
    model::{Route, Screen},
    page::{
        browser::address,
        canvas,
        context::use_phrases,
        view::widgets::{Icon, Shape, Text},
    },
};

#[derive(PartialEq, Properties)]
pub struct TileProps {
    pub board: Rc<WallBoard>,
    pub hues: Rc<[i32]>,
}

#[component]
pub fn Tile(TileProps { board, hues }: &TileProps) -> Html {
    let (canvas, say, game) = (use_node_ref(), use_phrases(), board.game());
    let names = parts::names(board.snakes.iter().map(|snake| snake.player.as_ref()), say);
    let caption = match board.status {
        Status::Ready => Some(say.waiting_for_players.into()),
        _ => parts::result(&game, &names, say),
    };
    // There is room for few names, so a crowd is told by its longest living snake.
    let is_named = |&(seat, _): &(usize, _)| game.snakes.len() <= 2 || game.snakes[seat].is_alive();
    let mut players = Vec::from_iter(names.into_iter().enumerate().filter(is_named));
    let others = if players.len() > 2 { players.len() - 1 } else { 0 };
    if others > 0 {
        players.sort_by_key(|&(seat, _)| Reverse(parts::figure(&game, seat)));
        players.truncate(1);
    }
    let score = (0..game.snakes.len()).map(|seat| parts::figure(&game, seat)).max().unwrap_or(0);
    let shape = (game.size.height() > game.size.width()).then_some("tall");
    let (target, hues) = (canvas.clone(), hues.clone());
    use_effect(move || target.cast().into_iter().for_each(|it| canvas::sketch(&it, &game, &hues)));
    let href = use_memo(board.room.clone(), |room| {
        AttrValue::from(address::href(&Route { room: room.clone(), screen: Screen::Play }))
    });
    html! {
        <a href={&*href} data-room={board.room.clone()} data-turn={board.turn.to_string()}>
            <div class="small-board">
                <canvas ref={canvas} class={shape} />
                if let Some(caption) = caption { <p class="caption"><Text of={caption} /></p> }
            </div>
            <Details room={board.room.clone()} {players} {others} {score}
                viewers={board.viewers} note={board.note.clone()} />
        </a>
    }
}

#[derive(PartialEq, Properties)]
struct DetailsProps {
    room: String,
    /// Seats and names.
    players: Vec<(usize, String)>,
    others: usize,
    /// In a match, the greatest length.
    score: usize,
    viewers: u32,
    note: Option<String>,
}

/// A component of its own, since most steps change none of it.
#[component]
fn Details(DetailsProps { room, players, others, score, viewers, note }: &DetailsProps) -> Html {
    let say = use_phrases();
    html! {
        <>
            <div class="line" translate="no">
                <span class="names">
                    for (seat, name) in players { <bdi class={format!("seat-{seat}")}>{name}</bdi> }
                    if *others > 0 { <span>{format!("+{others}")}</span> }
                </span>
                <b>{score}</b>
            </div>
            <div class="line hint" translate="no">
                <bdi class="names">{room}</bdi>
                <Icon shape={Shape::EYE} />{viewers}<span class="unseen">{say.after_viewer_count}</span>
            </div>
            <p class="latest-note" dir="auto" translate="no">{note.clone()}</p>
        </>
    }
}
