//! The protocol view, and the choice among its three parts.

mod console;
mod diagram;
mod messages;

use snake_shared::wire::RpcExchange;
use yew::prelude::*;

use self::{console::ConsoleForm, diagram::diagram, messages::Messages};
use crate::{
    app::{Action, AppState},
    language::Phrases,
    page::{
        format,
        widgets::{Button, Choice, Choices, Hint, Shape},
    },
    screens::play::{PanelAction, TrafficAction, traffic::TrafficView},
};

fn act(action: TrafficAction) -> Action {
    Action::Panel(PanelAction::Traffic(action))
}

pub fn traffic_panel(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = &shell.phrases().protocol;
    let traffic = &play.panels.traffic;
    let mut views =
        vec![(TrafficView::Messages, say.messages), (TrafficView::Diagram, say.diagram)];
    let has_console = play.may_call_tools(shell) && !traffic.shows_a_file();
    views.extend(has_console.then_some((TrafficView::Console, say.console)));
    let content = match traffic.view {
        TrafficView::Diagram => diagram(app),
        TrafficView::Console if has_console => html! { <ConsoleForm /> },
        _ => html! { <Messages /> },
    };
    html! {
        <div key="traffic" class="protocol">
            <Choices class="segments" label={shell.phrases().traffic}>
                for (view, label) in views {
                    <Choice {label} is_chosen={view == traffic.view}
                        sends={act(TrafficAction::View(view))} />
                }
            </Choices>
            if traffic.shows_a_file() {
                <div class="toolbar">
                    <Hint text={say.showing_a_file} />
                    <Button icon={Shape::CLOSE} label={say.close_file}
                        sends={act(TrafficAction::CloseFile)} />
                </div>
            }
            {content}
        </div>
    }
}

/// How long an exchange took, or that it is still running. A notification has neither.
fn duration(exchange: &RpcExchange, say: &Phrases) -> String {
    match exchange.duration_us {
        None if exchange.is_pending => say.call_running.into(),
        None => String::new(),
        Some(us @ ..1_000_000) => format::tenths(us as f64 / 1e3) + " ms",
        Some(us) => format::tenths(us as f64 / 1e6) + " s",
    }
}
