//! The standings, and the podium with which an event ends.

use snake_shared::{
    ids::GameId,
    wire::{EventReport, Standing},
};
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
    let duels = view.report.league.iter().flat_map(|league| &league.duels);
    let in_duels: Vec<_> =
        duels.filter(|duel| duel.result.is_none()).flat_map(|duel| &duel.rows).collect();
    let is_in_duel = |row: usize| in_duels.contains(&&row);
    html! {
        <section class="card table" data-columns={columns}>
            if rows.is_empty() {
                {empty(Shape::TROPHY, say.events.nobody_yet)}
            } else {
                <ol aria-label={say.events.standings}>
                    for (index, row) in rows.iter().enumerate() {
                        <li class={(view.you.row == Some(index)).then_some("own")}>
                            {linked(row.game_id.clone(), row_content(row, is_in_duel(index), say))}
                        </li>
                    }
                </ol>
            }
        </section>
    }
}

/// `is_in_duel` shows whom a round is waiting for.
fn row_content(row: &Standing, is_in_duel: bool, say: &Phrases) -> Html {
    let detail = match (row.steps, row.record) {
        _ if is_in_duel => say.events.in_duel.to_owned(),
        (Some(steps), _) => (say.step_count)(steps),
        (_, Some([wins, draws, losses])) => format!("{wins}–{draws}–{losses}"),
        (None, None) => String::new(),
    };
    html! {
        <>
            <span class="rank" translate="no">{row.place}</span>
            {player_name(row.kind, name_of(row, say))}
            <Text class={if is_in_duel { "hint in-duel" } else { "hint" }} of={detail} />
            <b translate="no">{row.score}</b>
        </>
    }
}

/// The first three rows. Entrants who tie stand equally high.
pub fn podium(report: &EventReport, say: &Phrases) -> Html {
    // A knockout's winner may have fewer points than the runner-up.
    let has_knockout = report.league.as_ref().is_some_and(|league| league.knockout > 0);
    let step = |row: &Standing| {
        html! {
            <>
                <bdi translate="no">{name_of(row, say)}</bdi>
                if !has_knockout { <Text class="hint" of={(say.events.points)(row.score)} /> }
                <b translate="no">{row.place}</b>
            </>
        }
    };
    html! {
        <ol class="podium">
            for row in report.standings.iter().take(3) {
                <li data-place={row.place.to_string()}>{linked(row.game_id.clone(), step(row))}</li>
            }
        </ol>
    }
}

pub fn name_of(row: &Standing, say: &Phrases) -> String {
    say.translated_name(row.kind, &row.name).to_owned()
}

/// `content` as a link to the game's replay, if there is a game.
pub fn linked(game_id: Option<GameId>, content: Html) -> Html {
    match game_id {
        Some(game_id) => {
            html! { <PageLink to={Screen::Replay { game_id, turn: None }}>{content}</PageLink> }
        }
        None => html! { <div>{content}</div> },
    }
}
