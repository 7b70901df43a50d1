//! The tabbed card beside the board.

mod arena;
mod connect;
mod traffic;

use yew::prelude::*;

use self::{arena::ArenaPanel, connect::ConnectPanel, traffic::TrafficPanel};
use crate::{
    app::{Action, AppState},
    page::{
        context::use_app,
        game::MovesList,
        widgets::{Choice, Choices},
    },
    screens::play::{Panel, PanelAction},
};

#[component]
pub fn PanelsCard() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let say = shell.phrases();
    let mut tabs = Vec::new();
    if !play.shown(shell).room.is_match() {
        tabs.push((Panel::Moves, say.moves));
    }
    if shell.connection.can_drive() {
        tabs.push((Panel::Arena, say.arena));
        tabs.push((Panel::Connect, say.connect_ai));
        tabs.push((Panel::Traffic, say.traffic));
    }
    let chosen = tabs.iter().find(|(panel, _)| *panel == play.panels.open);
    let Some(&(open, _)) = chosen.or(tabs.first()) else { return html! {} };
    let content = match open {
        Panel::Moves => html! { <MovesList /> },
        Panel::Arena => html! { <ArenaPanel /> },
        Panel::Connect => html! { <ConnectPanel /> },
        Panel::Traffic => html! { <TrafficPanel /> },
    };
    html! {
        <section class="card panels">
            <Choices class="tabs" label={say.panels}>
                for (panel, label) in tabs {
                    <Choice {label} is_chosen={panel == open}
                        sends={Action::Panel(PanelAction::Open(panel))} />
                }
            </Choices>
            <div class="panel" tabindex="-1">{content}</div>
        </section>
    }
}
