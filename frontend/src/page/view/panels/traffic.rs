//! The room's MCP calls, as they happen.

use std::rc::Rc;

use snake_shared::wire::ToolCallLog;
use yew::prelude::*;

use crate::page::{
    browser,
    context::{use_model, use_phrases},
    view::widgets::{Empty, Shape},
};

#[component]
pub fn TrafficPanel() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    if model.traffic.is_empty() {
        return html! { <Empty icon={Shape::PLUG} text={say.no_traffic_yet} /> };
    }
    html! {
        <div class="traffic">
            for call in model.traffic.iter().rev() {
                <Call key={call.id} {call} />
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct CallProps {
    call: Rc<ToolCallLog>,
}

#[component]
fn Call(CallProps { call }: &CallProps) -> Html {
    let say = use_phrases();
    let duration = match call.duration_us {
        None => say.call_running.into(),
        Some(us @ ..1_000_000) => format!("{:.1} ms", us as f64 / 1e3),
        Some(us) => format!("{:.1} s", us as f64 / 1e6),
    };
    let origin = format!("{} · {} · {}", browser::time_text(call.at), call.client, call.transport);
    html! {
        <details>
            <summary>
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
