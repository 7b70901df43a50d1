//! One room on the wall.

use std::rc::Rc;

use snake_shared::wire::{Status, WallBoard};
use yew::prelude::*;

use crate::{
    board::summary,
    page::{
        browser, canvas,
        context::use_phrases,
        game::spectator,
        widgets::{Icon, Shape, Text},
    },
    route::Route,
};

#[derive(PartialEq, Properties)]
pub struct TileProps {
    pub board: Rc<WallBoard>,
    /// The side of the board, in CSS pixels.
    pub side: f64,
}

#[component]
pub fn Tile(TileProps { board, side }: &TileProps) -> Html {
    let canvas = use_node_ref();
    let say = use_phrases();
    let position = board.position();
    let players: Vec<_> = board.snakes.iter().map(|snake| snake.player.as_ref()).collect();
    let names = summary::names(&players, say);
    let caption = match board.status {
        Status::Ready => Some(say.waiting_for_players.into()),
        _ => summary::result(&position, &names, say),
    };
    let (seats, others) = summary::seats_to_name(&position);
    let standing = |seat: usize| Standing {
        classes: spectator::seat_classes(&position, seat),
        name: names[seat].clone(),
        figure: summary::figure(&position, seat),
    };
    let players: Vec<_> = seats.into_iter().map(standing).collect();
    let shape = (position.board.height() > position.board.width()).then_some("tall");
    let target = canvas.clone();
    let pixels = (side * browser::window().device_pixel_ratio()) as u32;
    use_effect(move || {
        if let Some(canvas) = target.cast() {
            canvas::sketch(&canvas, &position, pixels);
        }
    });
    let href = use_memo(board.room.clone(), |room| AttrValue::from(Route::play_in(room).href()));
    html! {
        <a href={&*href} data-room={board.room.clone()} data-turn={board.turn.to_string()}>
            <div class="small-board">
                <canvas ref={canvas} class={shape} />
                if let Some(caption) = caption { <p class="caption"><Text of={caption} /></p> }
            </div>
            <Details room={say.in_mode(board.rules, &board.room)} {players} {others}
                viewers={board.viewers} note={board.note.clone()} note_snake={board.note_snake}
                note_age={spectator::note_age(board.note_turn, board.turn, say)} />
        </a>
    }
}

#[derive(PartialEq)]
struct Standing {
    classes: Classes,
    name: String,
    figure: usize,
}

#[derive(PartialEq, Properties)]
struct DetailsProps {
    room: String,
    players: Vec<Standing>,
    /// The number of living snakes that are not among `players`.
    others: usize,
    viewers: u32,
    note: Option<String>,
    note_snake: Option<usize>,
    note_age: Html,
}

/// The text below a board. It is a component of its own, because most steps change none of it.
#[component]
fn Details(props: &DetailsProps) -> Html {
    let DetailsProps { room, players, others, viewers, note, note_snake, note_age } = props;
    let say = use_phrases();
    let author = note_snake.map(|seat| format!("of-seat seat-{seat}"));
    html! {
        <>
            <div class="line standings" translate="no">
                for player in players {
                    <span class={player.classes.clone()}>
                        <bdi>{&player.name}</bdi><b>{player.figure}</b>
                    </span>
                }
                if *others > 0 { <span class="others">{format!("+{others}")}</span> }
            </div>
            <div class="line hint" translate="no">
                <bdi>{room}</bdi>
                <Icon shape={Shape::EYE} />{viewers}
                <span class="unseen">{say.after_viewer_count}</span>
            </div>
            <p class={classes!("latest-note", author)} dir="auto" translate="no">
                {note_age.clone()}{note.clone()}
            </p>
        </>
    }
}
