//! The standings, and the podium with which an event ends.

use snake_shared::wire::{EventReport, Standing};
use yew::prelude::*;

use crate::{
    language::Phrases,
    page::widgets::{PageLink, Shape, Text, empty, player_name},
    route::Screen,
    screens::event::EventView,
};

/// A column of this many rows fills a projector's screen.
const ROWS_PER_COLUMN: usize = 16;

pub fn standings(view: &EventView, say: &Phrases) -> Html {
    let rows = &view.report.standings;
    let columns = rows.len().div_ceil(ROWS_PER_COLUMN).min(3).to_string();
    html! {
        <section class="card table" data-columns={columns}>
            if rows.is_empty() {
                {empty(Shape::TROPHY, say.events.nobody_yet)}
            } else {
                <ol aria-label={say.events.standings}>
                    for (index, row) in rows.iter().enumerate() {
                        <li class={(view.you.row == Some(index)).then_some("own")}>
                            {linked(row, row_content(row, say))}
                        </li>
                    }
                </ol>
            }
        </section>
    }
}

fn row_content(row: &Standing, say: &Phrases) -> Html {
    let detail = match (row.steps, row.record) {
        (Some(steps), _) => (say.step_count)(steps),
        (_, Some([wins, draws, losses])) => format!("{wins}–{draws}–{losses}"),
        (None, None) => String::new(),
    };
    html! {
        <>
            <span class="rank" translate="no">{row.place}</span>
            {player_name(row.kind, name_of(row, say))}
            <Text class="hint" of={detail} />
            <b translate="no">{row.score}</b>
        </>
    }
}

/// The first three rows. Entrants who tie stand equally high.
pub fn podium(report: &EventReport, say: &Phrases) -> Html {
    let step = |row: &Standing| {
        html! {
            <>
                <bdi translate="no">{name_of(row, say)}</bdi>
                <Text class="hint" of={(say.events.points)(row.score)} />
                <b translate="no">{row.place}</b>
            </>
        }
    };
    html! {
        <ol class="podium">
            for row in report.standings.iter().take(3) {
                <li data-place={row.place.to_string()}>{linked(row, step(row))}</li>
            }
        </ol>
    }
}

pub fn name_of(row: &Standing, say: &Phrases) -> String {
    say.translated_name(row.kind, &row.name).to_owned()
}

/// `content` as a link to the row's replay, if it has one.
fn linked(row: &Standing, content: Html) -> Html {
    match row.game_id.clone() {
        Some(game_id) => {
            html! { <PageLink to={Screen::Replay { game_id, turn: None }}>{content}</PageLink> }
        }
        None => html! { <div>{content}</div> },
    }
}
