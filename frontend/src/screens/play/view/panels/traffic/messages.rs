//! The list of exchanges, with its filter and its files.

use std::rc::Rc;

use snake_shared::{
    engine::Direction,
    wire::{RpcExchange, RpcPeer},
};
use yew::prelude::*;

use super::{super::model_text::model_text, act, duration};
use crate::{
    app::AppState,
    language::Phrases,
    page::{
        browser::{download, files},
        context::{use_app, use_dispatch, use_phrases},
        format,
        widgets::{Button, FileButton, IconButton, Shape, Snippet, empty, typed},
    },
    screens::play::{TrafficAction, traffic::reading},
};

#[component]
pub fn Messages() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let phrases = shell.phrases();
    let say = &phrases.protocol;
    let traffic = &play.panels.traffic;
    let dispatch = use_dispatch();
    let oninput =
        dispatch.reform(|event: InputEvent| act(TrafficAction::Filter(typed(&event))).into());
    let on_read = dispatch.reform(|bytes| act(TrafficAction::OpenFile(bytes)).into());
    let on_file = Callback::from(move |file| files::read(file, on_read.clone()));
    let export = Callback::from({
        let app = app.clone();
        move |()| {
            download::save_text(&app.read().play.panels.traffic.export(), "mcp-messages.jsonl")
        }
    });
    let rows: Vec<_> = traffic.matching().rev().take(traffic.row_limit() + 1).collect();
    let why_empty = if traffic.is_empty() { phrases.no_traffic_yet } else { say.no_match };
    html! {
        <>
            <div class="toolbar">
                <input type="text" aria-label={say.filter} placeholder={say.filter}
                    spellcheck="false"
                    autocapitalize="off" value={traffic.filter.clone()} {oninput} />
                <IconButton icon={Shape::DOWNLOAD} label={say.export} disabled={rows.is_empty()}
                    sends={export} />
                <FileButton class="bare" label={say.open_log} {on_file} />
            </div>
            if rows.is_empty() {
                {empty(Shape::PLUG, why_empty)}
            } else {
                <div class="traffic scroller" translate="no">
                    <div class="newer">
                        if traffic.unlisted() > 0 {
                            <Button class="primary" icon={Shape::arrow(Direction::Up)}
                                sends={act(TrafficAction::CloseAll)}
                                label={format!("{} ({})", phrases.new_calls, traffic.unlisted())} />
                        }
                    </div>
                    <div>
                        for &exchange in rows.iter().take(traffic.row_limit()) {
                            <Row key={exchange.id} {exchange}
                                is_open={traffic.is_open(exchange.id)} />
                        }
                    </div>
                    if rows.len() > traffic.row_limit() {
                        <Button class="quiet" icon={Shape::PLUS} label={say.older}
                            sends={act(TrafficAction::ListOlder)} />
                    }
                </div>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct RowProps {
    exchange: Rc<RpcExchange>,
    is_open: bool,
}

#[component]
fn Row(RowProps { exchange, is_open }: &RowProps) -> Html {
    let say = use_phrases();
    let RpcExchange { id, method, subject, error, client, transport, .. } = &**exchange;
    let id = *id;
    let onclick = use_dispatch().reform(move |event: MouseEvent| {
        event.prevent_default();
        act(TrafficAction::Toggle(id)).into()
    });
    let direction = match exchange.from {
        RpcPeer::Client => format!("{client} → {}", say.sequence.server),
        RpcPeer::Server => format!("{} → {client}", say.sequence.server),
    };
    let origin = format!("{} · {direction} · {transport}", format::time(exchange.at));
    html! {
        <details open={*is_open} data-method={method.clone()}>
            <summary {onclick}>
                <span class="what">
                    <code>{method}</code>
                    if let Some(subject) = subject { <code class="subject">{subject}</code> }
                    if let Some(code) = error {
                        <span class="tag bad">{code}</span>
                    } else if method.is_empty() {
                        <span class="arguments">
                            {exchange.message.chars().take(100).collect::<String>()}
                        </span>
                    } else {
                        <span class="arguments">{reading::arguments(exchange)}</span>
                    }
                </span>
                <span class="duration">{duration(exchange, say)}</span>
                <bdi class="origin">{origin}</bdi>
            </summary>
            if *is_open { {contents(exchange, say)} }
        </details>
    }
}

fn contents(exchange: &Rc<RpcExchange>, say: &Phrases) -> Html {
    let say = &say.protocol;
    let response = exchange.response.as_deref();
    let parsed = response.and_then(|response| serde_json::from_str(response).ok());
    let json = |heading: &'static str, text: &str| {
        html! {
            <>
                <p class="hint">{heading}</p>
                <Snippet class="code" text={reading::indented(text)}
                    copy_label={say.copy_message} />
            </>
        }
    };
    let is_request = response.is_some() || exchange.is_pending;
    html! {
        <>
            {json(if is_request { say.request } else { say.message }, &exchange.message)}
            if let Some(text) = parsed.as_ref().and_then(reading::for_the_model) {
                <p class="hint">{say.model_reads}</p>
                {model_text(&text)}
            }
            if let Some(response) = response { {json(say.response, response)} }
            <Button class="quiet" icon={Shape::EYE} label={say.show_in_diagram}
                sends={act(TrafficAction::Trace(Some(Rc::clone(exchange))))} />
        </>
    }
}
