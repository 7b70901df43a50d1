//! The figures above the board.

use yew::prelude::*;

use crate::page::{
    context::{use_model, use_phrases},
    view::widgets::Text,
};

#[component]
pub fn Scores() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let game = &model.shown().position;
    let longest = game.snakes.iter().map(|snake| snake.body.len() as u32).max().unwrap_or(0);
    let is_lockstep = model.replay.is_none() && !model.room().is_real_time();
    let time_left = model.seconds_left().filter(|_| is_lockstep);
    html! {
        <dl class="scores">
            if let Some(board) = model.puzzle() {
                <Figure class="lead" label={say.streak} value={model.settings.puzzles.streak} />
                <Figure label={say.depth} value={board.puzzle.depth()} />
                <Figure class="best" label={say.best_streak} value={model.settings.puzzles.best_streak} />
            } else if game.rules.is_classic() {
                <Figure class="lead" label={say.score} value={game.score()} />
                <Figure label={say.length} value={longest} />
                <Figure label={say.steps} value={game.turn} />
                if model.replay.is_none() {
                    <Figure class="best" label={say.your_best} value={model.settings.best} />
                }
            } else {
                <Figure class="lead" label={say.turn} value={game.turn} />
                <Figure label={say.alive} value={game.living().count() as u32} />
                <Figure label={say.longest} value={longest} />
                if let Some(seconds) = time_left {
                    <Figure class="time-left" label={say.time_left} value={seconds} />
                }
            }
        </dl>
    }
}

#[derive(PartialEq, Properties)]
struct FigureProps {
    #[prop_or_default]
    class: Classes,
    label: AttrValue,
    value: u32,
}

#[component]
fn Figure(FigureProps { class, label, value }: &FigureProps) -> Html {
    html! {
        <div class={class.clone()}><dt><Text of={label} /></dt><dd translate="no">{*value}</dd></div>
    }
}
