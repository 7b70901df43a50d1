//! The tabbed card beside the board.

mod arena;
mod ask;
mod connect;
mod model_text;
mod traffic;

use snake_shared::engine::Direction;
use yew::prelude::*;

use self::{arena::arena_panel, ask::ask_panel, connect::connect_panel, traffic::traffic_panel};
use crate::{
    app::{Action, AppState},
    page::{
        game::moves_list,
        widgets::{Choice, Choices, IconButton, Shape},
    },
    screens::play::{Panel, PanelAction},
};

pub fn panels_card(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let Some(open) = play.open_panel(shell) else { return html! {} };
    let label = |panel| match panel {
        Panel::Ask => say.ask.tab,
        Panel::Moves => say.moves,
        Panel::Arena => say.arena,
        Panel::Connect => say.connect_ai,
        Panel::Traffic => say.traffic,
    };
    // Each panel's `div` has a key, so that Yew does not reuse its elements for the next panel.
    let content = match open {
        Panel::Ask => ask_panel(app),
        Panel::Moves => moves_list(app),
        Panel::Arena => arena_panel(app),
        Panel::Connect => connect_panel(app),
        Panel::Traffic => traffic_panel(app),
    };
    let is_enlarged = play.panels.is_enlarged;
    let (direction, resize) = if is_enlarged {
        (Direction::Down, say.shrink_panel)
    } else {
        (Direction::Up, say.enlarge_panel)
    };
    html! {
        <section class="card panels">
            <Choices class="tabs" label={say.panels}>
                for panel in play.tabs(shell) {
                    <Choice label={label(panel)} is_chosen={panel == open}
                        sends={Action::Panel(PanelAction::Open(panel))} />
                }
                if !shell.is_compact {
                    <IconButton icon={Shape::arrow(direction)} label={resize}
                        sends={Action::Panel(PanelAction::Enlarge(!is_enlarged))} />
                }
            </Choices>
            <div class="panel" tabindex="-1">{content}</div>
        </section>
    }
}
