//! The lines of a conversation. Whatever a model or a user wrote is shown as plain text.

use std::rc::Rc;

use snake_shared::wire::{ChatContent, ChatEntry};
use yew::prelude::*;

use super::super::model_text::model_text;
use crate::{
    page::{
        context::{use_app, use_phrases},
        widgets::Text,
    },
    screens::play::traffic::reading::{indented, on_one_line},
};

#[derive(PartialEq, Properties)]
pub struct EntriesProps {
    pub entries: Vec<Rc<ChatEntry>>,
    pub is_waiting: bool,
    /// What follows the last entry.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Entries(EntriesProps { entries, is_waiting, children }: &EntriesProps) -> Html {
    let say = &use_phrases().ask;
    html! {
        <div class="scroller from-end">
            <div class="entries">
                <ol role="log" aria-label={say.conversation} translate="no">
                    for entry in entries {
                        <Entry key={entry.id} {entry} />
                    }
                </ol>
                if *is_waiting {
                    <Text class="tag thinking" of={say.waiting} />
                }
                {children.clone()}
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct EntryProps {
    entry: Rc<ChatEntry>,
}

#[component]
fn Entry(EntryProps { entry }: &EntryProps) -> Html {
    let phrases = use_phrases();
    let say = &phrases.ask;
    let (class, content) = match &entry.content {
        ChatContent::Reply { text } | ChatContent::Reasoning { text } if text.is_empty() => {
            return html! {};
        }
        ChatContent::Began { model, room } => {
            ("began", html! { <Began model={model.clone()} room={room.clone()} /> })
        }
        ChatContent::User { text } => ("said by-user", html! { {text} }),
        ChatContent::Reply { text } => ("said", html! { {text} }),
        ChatContent::Reasoning { text } => (
            "hint",
            html! {
                <details><summary>{say.reasoning}</summary><p class="said">{text}</p></details>
            },
        ),
        ChatContent::Call { tool, arguments, result, is_error } => {
            let summary = on_one_line(&serde_json::from_str(arguments).unwrap_or_default());
            let details = html! {
                <details>
                    <summary>
                        <code>{tool}</code><span class="arguments">{summary}</span>
                        if *is_error {
                            <span class="tag bad">{say.refused}</span>
                        } else if result.is_none() {
                            <span class="tag thinking">{phrases.call_running}</span>
                        }
                    </summary>
                    <p class="hint">{phrases.arguments}</p>
                    <pre class="code">{indented(arguments)}</pre>
                    <p class="hint">{phrases.result}</p>
                    {model_text(result.as_deref().unwrap_or("…"))}
                </details>
            };
            ("call", details)
        }
        ChatContent::Note { text } => ("hint", html! { {text} }),
        ChatContent::Retrying => ("hint", html! { {say.retrying} }),
        ChatContent::Stopped => ("hint", html! { {say.stopped} }),
        ChatContent::Failed { fault, detail } => (
            "failed",
            html! {
                <>
                    <p class="problem">{(say.fault)(*fault)}</p>
                    if let Some(detail) = detail { <p class="hint">{detail}</p> }
                </>
            },
        ),
    };
    html! { <li {class} dir="auto">{content}</li> }
}

#[derive(PartialEq, Properties)]
struct BeganProps {
    model: String,
    room: String,
}

/// A player's home is not named, since its name is only an id.
#[component]
fn Began(BeganProps { model, room }: &BeganProps) -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    if shell.connection.membership.home() == Some(room) {
        html! { {model} }
    } else {
        html! { {(shell.phrases().ask.began)(model, room)} }
    }
}
