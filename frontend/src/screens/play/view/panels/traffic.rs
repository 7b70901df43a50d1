//! The room's MCP calls, as they happen.

use std::rc::Rc;

use snake_shared::{engine::Direction, wire::ToolCallLog};
use yew::prelude::*;

use crate::{
    app::{Action, AppState},
    page::{
        context::{use_app, use_dispatch, use_phrases},
        format,
        widgets::{Button, Empty, Shape},
    },
    screens::play::PanelAction,
};

#[component]
pub fn TrafficPanel() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let say = shell.phrases();
    let traffic = &play.panels.traffic;
    if traffic.listed().is_empty() {
        return html! { <Empty icon={Shape::PLUG} text={say.no_traffic_yet} /> };
    }
    html! {
        <div class="traffic" translate="no">
            <div class="newer">
                if traffic.unlisted() > 0 {
                    <Button class="primary" icon={Shape::arrow(Direction::Up)}
                        sends={Action::Panel(PanelAction::CloseCalls)}
                        label={format!("{} ({})", say.new_calls, traffic.unlisted())} />
                }
            </div>
            <div>
                for call in traffic.listed().iter().rev() {
                    <Call key={call.id} {call} is_open={traffic.is_open(call.id)} />
                }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct CallProps {
    call: Rc<ToolCallLog>,
    is_open: bool,
}

#[component]
fn Call(CallProps { call, is_open }: &CallProps) -> Html {
    let say = use_phrases();
    let id = call.id;
    let onclick = use_dispatch().reform(move |event: MouseEvent| {
        event.prevent_default();
        Action::Panel(PanelAction::ToggleCall(id)).into()
    });
    let duration = match call.duration_us {
        None => say.call_running.into(),
        Some(us @ ..1_000_000) => format::tenths(us as f64 / 1e3) + " ms",
        Some(us) => format::tenths(us as f64 / 1e6) + " s",
    };
    let origin = format!("{} · {} · {}", format::time(call.at), call.client, call.transport);
    html! {
        <details open={*is_open}>
            <summary {onclick}>
                <code>{&call.tool}</code>
                if let Some(code) = &call.error {
                    <span class="tag bad">{code}</span>
                } else {
                    <span class="arguments">{call.arguments.replace(['"', '{', '}'], "")}</span>
                }
                <span class="duration">{duration}</span>
                <bdi class="origin">{origin}</bdi>
            </summary>
            <p class="hint">{say.arguments}</p>
            <pre class="code">{&call.arguments}</pre>
            <p class="hint">{say.result}</p>
            <pre class="code">{call.result.as_deref().unwrap_or("…")}</pre>
        </details>
    }
}
