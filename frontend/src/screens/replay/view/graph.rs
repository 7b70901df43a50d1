//! The graph of who was ahead in a match.

use yew::prelude::*;

use crate::{board::Timeline, language::Phrases};

/// A line for each snake, in its colour, and a cursor on `turn`.
pub fn graph(timeline: &Timeline, turn: u32, say: &Phrases) -> Html {
    let Some(start) = timeline.estimates.first() else { return html! {} };
    let (first, last) = timeline.turns.clone().into_inner();
    let line = |seat: usize| -> String {
        let points = timeline.estimates.iter();
        points.map(|it| format!("{},{} ", it.turn, 100 - it.percents[seat].min(100))).collect()
    };
    html! {
        <figure class="lead-graph">
            <svg viewBox={format!("{first} 0 {} 100", (last - first).max(1))}
                preserveAspectRatio="none" role="img" aria-label={say.who_was_ahead}>
                <path class="level" d={format!("M{first} 50H{last}")} />
                for seat in 0..start.percents.len() {
                    <polyline class={format!("seat-{seat}")} points={line(seat)} />
                }
                <path class="cursor" d={format!("M{turn} 0V100")} />
            </svg>
            <figcaption class="hint">{say.who_was_ahead}</figcaption>
        </figure>
    }
}
