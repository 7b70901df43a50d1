//! The settings that connect an AI to this relay.

use crate::model::{Action, Field, Model};
use snake_shared::connect::{Application, Endpoint};
use yew::prelude::*;

use crate::page::{
    browser::address,
    context::{use_model, use_phrases},
    view::widgets::{Choice, ChoiceField, Choices, Hint, Snippet},
};

#[component]
pub fn ConnectPanel() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let chosen = model.forms.client;
    let http = http_settings(&model);
    // The relay's own command is of no use on another machine.
    let (is_beside_relay, over_http) = (address::is_loopback(), model.forms.over_http);
    let (has_a_choice, needs_bridge) =
        (is_beside_relay && http.is_some(), !is_beside_relay && http.is_none());
    let settings = match http {
        None if needs_bridge => bridge_settings(&model),
        Some(_) if over_http || !is_beside_relay => http,
        _ => stdio_settings(&model),
    };
    // It names the room too, for an AI that was set up before.
    let sentence = room(&model).map_or(say.sentence.into(), say.sentence_in_room);
    html! {
        <div class="stack">
            <Choices class="chips" label={say.mcp_client}>
                for &client in Application::ALL {
                    <Choice label={client.title()} is_chosen={client == chosen}
                        sends={Action::Fill(Field::Client(client))} />
                }
            </Choices>
            if has_a_choice {
                <ChoiceField label={say.transport}>
                    <Choice label="stdio" is_chosen={!over_http} sends={Action::Fill(Field::OverHttp(false))} />
                    <Choice label="HTTP" is_chosen={over_http} sends={Action::Fill(Field::OverHttp(true))} />
                </ChoiceField>
            }
            if needs_bridge {
                <Hint text={say.needs_node} />
            }
            <Hint text={(say.add_settings_to)(chosen.file())} />
            <Snippet class="code" text={settings.unwrap_or_default()} copy_label={say.copy_settings} />
            <Hint text={say.restart_and_say} />
            <Snippet text={sentence} copy_label={say.copy_sentence} />
        </div>
    }
}

/// The page's room, unless that is the default.
fn room(model: &Model) -> Option<&str> {
    Some(model.room().room.as_str()).filter(|room| !matches!(*room, "" | "main"))
}

fn mcp_url(model: &Model) -> String {
    address::absolute(&room(model).map_or("mcp".into(), |room| format!("mcp?room={room}")))
}

fn token(model: &Model) -> Option<&str> {
    model.token().filter(|_| model.is_relay_shared())
}

/// `None` for a client that reaches a local server only by stdio.
fn http_settings(model: &Model) -> Option<String> {
    let (url, token) = (&mcp_url(model), token(model));
    model.forms.client.settings(Endpoint::Http { url, token })
}

/// For such a client: a program that it can launch, and that speaks HTTP to the relay.
fn bridge_settings(model: &Model) -> Option<String> {
    let url = mcp_url(model);
    let bearer = token(model).map(|token| format!("Authorization: Bearer {token}"));
    let mut args = vec!["-y", "mcp-remote", &url];
    args.extend(url.starts_with("http:").then_some("--allow-http"));
    args.extend(bearer.iter().flat_map(|bearer| ["--header", bearer]));
    let args = Vec::from_iter(args.into_iter().map(str::to_owned));
    model.forms.client.settings(Endpoint::Stdio { command: "npx", args: &args })
}

fn stdio_settings(model: &Model) -> Option<String> {
    let info = model.info.as_ref();
    let command = info.and_then(|info| info.command.as_deref()).unwrap_or("snake-mcp");
    let mut args = info.map_or_else(|| vec!["stdio".to_owned()], |info| info.args.clone());
    args.extend(room(model).into_iter().flat_map(|room| ["--room".into(), room.into()]));
    model.forms.client.settings(Endpoint::Stdio { command, args: &args })
}
