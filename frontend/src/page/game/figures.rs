//! The figures above the board.

use snake_shared::engine::{GameKind, Position};
use yew::prelude::*;

use crate::{language::Phrases, page::widgets::Text};

/// The three figures that sum up a position.
pub fn game_figures(position: &Position, say: &Phrases) -> Html {
    let longest = position.snakes.iter().map(|snake| snake.body.len() as u32).max().unwrap_or(0);
    let [lead, second, third] = match position.rules.kind() {
        GameKind::Classic => {
            [(say.score, position.score()), (say.length, longest), (say.steps, position.turn)]
        }
        GameKind::Match => {
            let alive = position.living().count() as u32;
            [(say.turn, position.turn), (say.alive, alive), (say.longest, longest)]
        }
    };
    html! {
        for (class, (label, value)) in [(Some("lead"), lead), (None, second), (None, third)] {
            {figure(class, label, value)}
        }
    }
}

pub fn figure(class: Option<&'static str>, label: &'static str, value: u32) -> Html {
    html! {
        <div {class}>
            <dt><Text of={label} /></dt><dd translate="no">{value}</dd>
        </div>
    }
}
