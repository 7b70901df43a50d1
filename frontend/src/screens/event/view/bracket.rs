//! A league's knockout, with a column for each stage.

use snake_shared::wire::{DuelReport, EventReport};
use yew::prelude::*;

use super::standings::{linked, name_of};
use crate::{language::Phrases, page::widgets::Text, screens::event::round};

/// This is empty until the knockout has begun.
pub fn bracket(report: &EventReport, say: &Phrases) -> Html {
    let Some(league) = report.league.as_ref().filter(|league| league.round > league.rounds) else {
        return html! {};
    };
    let stage = |stage: u32| {
        let number = league.rounds + 1 + stage;
        let duels: Vec<_> = league.duels.iter().filter(|duel| duel.round == number).collect();
        // A drawn tie is played again. It keeps its place in the column, and shows its latest duel.
        let latest = |first: &DuelReport| duels.iter().copied().rfind(|it| it.rows == first.rows);
        let shown = |index: usize| duels.get(index).and_then(|first| latest(first));
        let ties = league.knockout >> (stage + 1);
        html! {
            <div>
                <h3><Text of={round(league, number, say)} /></h3>
                <ol>
                    for index in 0..ties as usize {
                        <li>{tie(shown(index), report, say)}</li>
                    }
                </ol>
            </div>
        }
    };
    let stages = league.knockout.max(1).ilog2();
    html! { <section class="bracket">{for (0..stages).map(stage)}</section> }
}

fn tie(duel: Option<&DuelReport>, report: &EventReport, say: &Phrases) -> Html {
    let Some(duel) = duel else { return html! { <div /> } };
    let names = html! {
        for &row in &duel.rows {
            <bdi translate="no" class={(duel.winner == Some(row)).then_some("won")}>
                {report.standings.get(row).map(|row| name_of(row, say))}
            </bdi>
        }
    };
    linked(duel.game_id.clone(), names)
}
