//! The board, with what is above, over and below it.

mod below;
mod caption;
mod next_steps;
mod overlay;
mod result;
mod scores;

use crate::model::{Action, Phase, PuzzleButton, Swipes};
use snake_shared::{
    engine::{Cell, Size},
    wire::Status,
};
use web_sys::Element;
use yew::prelude::*;

pub use self::below::{ArrowKeys, BelowBoard};
use self::{caption::Caption, overlay::Overlay, scores::Scores};
use super::widgets::Text;
use crate::page::context::{use_dispatch, use_model, use_phrases};

#[derive(PartialEq, Properties)]
pub struct StageProps {
    pub board: NodeRef,
    /// The controls that go below the board.
    pub children: Html,
}

#[component]
pub fn Stage(StageProps { board, children }: &StageProps) -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let caption = Caption::of(&model, say);
    let announcement = caption.spoken(model.shown(), say);
    html! {
        <section class="stage">
            <Scores />
            <div class="frame" data-swipes={swipes_name(model.swipes())}>
                <Board canvas={board} />
                if !below::holds_the_result(&model) {
                    <Overlay {caption} />
                }
            </div>
            {children.clone()}
            <p id="announcement" class="unseen" role="status"><Text of={announcement} /></p>
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct BoardProps {
    canvas: NodeRef,
}

/// The canvas, with attributes that tell tests and agents what the painter has drawn on it.
#[component]
fn Board(BoardProps { canvas }: &BoardProps) -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let shown = model.shown();
    let head = shown.position.snakes.get(model.own_snake_index().unwrap_or(0)).map(|it| it.head());
    let size = shown.position.board.size();
    let choose_cell = use_dispatch().reform(move |event: MouseEvent| {
        Action::Puzzle(PuzzleButton::Cell(cell_under(&event, size))).into()
    });
    let onclick = model.puzzle().is_some().then_some(choose_cell);
    html! {
        <canvas id="board" ref={canvas} class="repeats" tabindex="0" role="application" {onclick}
            aria-label={say.snake_board} aria-describedby="announcement"
            data-status={status_name(shown.status)} data-phase={phase_name(model.phase())}
            data-turn={shown.position.turn.to_string()} data-score={shown.position.score().to_string()}
            data-head={head.map(|head| format!("{},{}", head.x, head.y))} />
    }
}

/// The cell that a click on the canvas was in.
fn cell_under(event: &MouseEvent, size: Size) -> Cell {
    let canvas: Element = event.target_unchecked_into();
    let index = |offset: i32, length: i32, cells: u8| {
        (offset * i32::from(cells) / length.max(1)).clamp(0, i32::from(cells) - 1) as u8
    };
    Cell::new(
        index(event.offset_x(), canvas.client_width(), size.width()),
        index(event.offset_y(), canvas.client_height(), size.height()),
    )
}

fn swipes_name(swipes: Swipes) -> Option<&'static str> {
    match swipes {
        Swipes::All => Some("all"),
        Swipes::Sideways => Some("sideways"),
        Swipes::None => None,
    }
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Ready => "ready",
        Status::Running => "running",
        Status::Over => "over",
    }
}

fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Connecting => "connecting",
        Phase::Refused => "refused",
        Phase::Offline => "offline",
        Phase::Ready => "ready",
        Phase::Lobby => "lobby",
        Phase::Countdown => "countdown",
        Phase::Playing => "playing",
        Phase::Paused => "paused",
        Phase::Unattended => "unattended",
        Phase::Watching => "watching",
        Phase::YourMove => "your-move",
        Phase::Over => "over",
        Phase::Replay => "replay",
        Phase::Puzzle => "puzzle",
    }
}
