//! The strip along the scrub bar: the foods, the wasted steps and the lost stretch.

use std::rc::Rc;

use yew::prelude::*;

use crate::board::Timeline;

#[derive(PartialEq, Properties)]
pub struct StripProps {
    pub timeline: Rc<Timeline>,
}

/// The strip does not read the app's state, so it is rendered once however the replay moves.
#[component]
pub fn Strip(StripProps { timeline }: &StripProps) -> Html {
    let (first, last) = timeline.turns.clone().into_inner();
    let stretch = |from: u32, to: u32| format!("M{from} 0H{to}V1H{from}z");
    let tick = |turn: u32| format!("M{turn} 0V1");
    let meals = timeline.meals.iter();
    let wasted = meals.clone().map(|meal| stretch(meal.turn - meal.wasted_steps, meal.turn));
    html! {
        <svg class="timeline" viewBox={format!("{first} 0 {} 1", (last - first).max(1))}
            preserveAspectRatio="none" aria-hidden="true">
            <path class="wasted" d={wasted.collect::<String>()} />
            <path class="lost" d={timeline.lost_turn.map(|turn| stretch(turn, last))} />
            <path class="food" d={meals.map(|meal| tick(meal.turn)).collect::<String>()} />
            <path class="mistake" d={timeline.last_safe_turns.iter().copied().map(tick).collect::<String>()} />
        </svg>
    }
}
