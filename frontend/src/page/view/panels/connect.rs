//! The settings that connect an AI to this relay.

use snake_frontend::model::{Action, Model, Setting};
use snake_shared::connect::{Application, Endpoint};
use yew::prelude::*;

use crate::page::{
    browser::address,
    context::{use_model, use_phrases},
    view::widgets::{Choice, ChoiceField, Choices, Snippet},
};

#[component]
pub fn ConnectPanel() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let chosen = model.forms.client;
    let http = http_settings(&model);
    let (takes_http, over_http) = (http.is_some(), http.is_some() && model.forms.over_http);
    let settings = if over_http { http } else { stdio_settings(&model) };
    let sentence = match model.room().room.as_str() {
        "" | "main" => say.sentence.into(),
        room => (say.sentence_in_room)(room),
    };
    html! {
        <div class="stack">
            <Choices class="chips" label={say.mcp_client}>
                for &client in Application::ALL {
                    <Choice label={client.title()} is_chosen={client == chosen}
                        sends={Action::Set(Setting::Client(client))} />
                }
            </Choices>
            if takes_http {
                <ChoiceField label={say.transport}>
                    <Choice label="stdio" is_chosen={!over_http} sends={Action::Set(Setting::OverHttp(false))} />
                    <Choice label="HTTP" is_chosen={over_http} sends={Action::Set(Setting::OverHttp(true))} />
                </ChoiceField>
            }
            <p class="hint">{(say.add_settings_to)(chosen.file())}</p>
            <Snippet class="code" text={settings.unwrap_or_default()} copy_label={say.copy_settings} />
            <p class="hint">{say.restart_and_say}</p>
            <Snippet text={sentence} copy_label={say.copy_sentence} />
        </div>
    }
}

/// `None` for a client that reaches a local server only by stdio.
fn http_settings(model: &Model) -> Option<String> {
    let token = model.keys.token.as_deref().filter(|_| model.is_relay_shared());
    model.forms.client.settings(Endpoint::Http { url: &address::absolute("mcp"), token })
}

fn stdio_settings(model: &Model) -> Option<String> {
    let info = model.info.as_ref();
    let command = info.and_then(|info| info.command.as_deref()).unwrap_or("snake-mcp");
    let args = info.map_or_else(|| vec!["stdio".to_owned()], |info| info.args.clone());
    model.forms.client.settings(Endpoint::Stdio { command, args: &args })
}
