//! The board, with what is above, over and below it.

use snake_shared::{
    engine::{Cell, Size},
    wire::Status,
};
use web_sys::Element;
use yew::prelude::*;

use crate::{
    board::Swipes,
    page::{context::use_app, widgets::Text},
};

#[derive(PartialEq, Properties)]
pub struct StageProps {
    /// The value of the board's `data-phase` attribute.
    pub phase: &'static str,
    pub swipes: Swipes,
    /// The [`figure`](super::figure)s above the board.
    pub figures: Html,
    /// The card or banner over the board.
    pub overlay: Html,
    /// What a screen reader says of the board.
    pub announcement: String,
    /// Called when a cell of the board is clicked.
    #[prop_or_default]
    pub on_cell: Option<Callback<Cell>>,
    /// The controls below the board.
    pub children: Html,
}

/// The root component paints the canvas. Its attributes tell tests and agents what is on it.
#[component]
pub fn Stage(props: &StageProps) -> Html {
    let app = use_app();
    let canvas = &app.canvas;
    let app = app.read();
    let shown = app.shown();
    let position = &shown.room.position;
    let head = position.snakes.get(shown.own_snake.unwrap_or(0)).map(|snake| snake.head());
    let size = position.board.size();
    let on_cell = props.on_cell.as_ref();
    let onclick = on_cell.map(|on_cell| on_cell.reform(move |event| cell_under(&event, size)));
    html! {
        <section class="stage">
            <dl class="scores">{props.figures.clone()}</dl>
            <div class="frame" data-swipes={swipes_name(props.swipes)}>
                <canvas id="board" ref={canvas} class="repeats" tabindex="0" role="application"
                    aria-label={app.shell.phrases().snake_board} aria-describedby="announcement"
                    data-status={status_name(shown.room.status)} data-phase={props.phase}
                    data-turn={position.turn.to_string()} data-score={position.score().to_string()}
                    data-head={head.map(|head| format!("{},{}", head.x, head.y))} {onclick} />
                {props.overlay.clone()}
            </div>
            {props.children.clone()}
            <p id="announcement" class="unseen" role="status">
                <Text of={props.announcement.clone()} />
            </p>
        </section>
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
