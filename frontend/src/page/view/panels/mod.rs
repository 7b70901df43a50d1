//! The tabbed card beside the board.

mod arena;
mod connect;
mod moves;
mod traffic;

use crate::model::{Action, Field, Panel};
use yew::prelude::*;

pub use self::moves::MovesPanel;
use self::{arena::ArenaPanel, connect::ConnectPanel, traffic::TrafficPanel};
use super::widgets::{Choice, Choices};
use crate::page::context::{use_model, use_phrases};

#[component]
pub fn Panels() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let mut tabs = Vec::new();
    if !model.shown().is_match() {
        tabs.push((Panel::Moves, say.moves));
    }
    if model.can_drive {
        tabs.push((Panel::Arena, say.arena));
        tabs.push((Panel::Connect, say.connect_ai));
        tabs.push((Panel::Traffic, say.traffic));
    }
    let chosen = tabs.iter().find(|(panel, _)| *panel == model.forms.panel);
    let Some(&(open, _)) = chosen.or(tabs.first()) else { return html! {} };
    let content = match open {
        Panel::Moves => html! { <MovesPanel /> },
        Panel::Arena => html! { <ArenaPanel /> },
        Panel::Connect => html! { <ConnectPanel /> },
        Panel::Traffic => html! { <TrafficPanel /> },
    };
    html! {
        <section class="card panels">
            <Choices class="tabs" label={say.panels}>
                for (panel, label) in tabs {
                    <Choice {label} is_chosen={panel == open} sends={Action::Fill(Field::Panel(panel))} />
                }
            </Choices>
            <div class="panel" tabindex="-1">{content}</div>
        </section>
    }
}
