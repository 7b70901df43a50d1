//! The form that calls a tool by hand.

use serde_json::{Value, json};
use yew::prelude::*;

use super::{super::model_text::model_text, act};
use crate::{
    app::AppState,
    connection::Load,
    language::Phrases,
    page::{
        browser::{address, http, task},
        context::{Message, use_app, use_dispatch},
        hooks::use_task,
        widgets::{Button, Hint, Icon, Shape, Text, typed},
    },
    screens::play::{
        TrafficAction,
        traffic::{
            console::{CLIENT_NAME, Console, Field},
            reading,
        },
    },
};

#[component]
pub fn ConsoleForm() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let phrases = shell.phrases();
    let say = &phrases.protocol;
    let dispatch = use_dispatch();
    let console = &play.panels.traffic.console;
    let client = play.mcp_client(CLIENT_NAME, shell);

    let listing = use_state(Load::<Value>::default);
    let set_listing = listing.setter();
    use_task(client.clone(), |client| {
        let client = client.clone();
        async move {
            let Some(client) = client else { return };
            let response = http::ask_mcp(&client, "tools/list", json!({})).await;
            set_listing.set(response.map_or_else(Load::Failed, Load::Ready));
        }
    });
    let Some(client) = client else { return html! { <Hint text={phrases.unreachable} /> } };
    let tools = listing.ready().and_then(|response| response["result"]["tools"].as_array());
    let chosen = tools.and_then(|tools| {
        tools.iter().find(|tool| tool["name"] == *console.tool).or(tools.first())
    });
    let (Some(tools), Some(tool)) = (tools, chosen) else { return response(&listing, phrases) };

    let name_of = |tool: &Value| tool["name"].as_str().unwrap_or_default().to_owned();
    let arguments = console.arguments(tool);
    let curl = client.curl(&address::absolute(&client.url()), &name_of(tool), &arguments);
    let has_secret = client.token.is_some();
    let latest = console.response.as_ref().and_then(Load::ready);
    let is_refused = latest.is_some_and(|response| response["result"]["isError"] == true);
    let is_calling = console.response.as_ref().is_some_and(Load::is_pending);
    let onchange =
        dispatch.reform(|event: Event| act(TrafficAction::ChooseTool(typed(&event))).into());
    let params = json!({"name": tool["name"], "arguments": arguments});
    let report = dispatch.reform(|response| act(TrafficAction::Response(response)).into());
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        report.emit(None);
        let report = report.clone();
        let client = client.clone();
        let params = params.clone();
        task::spawn(async move {
            report.emit(Some(http::ask_mcp(&client, "tools/call", params).await));
        });
    };
    html! {
        <form class="console scroller stack" {onsubmit}>
            <div class="toolbar">
                <select aria-label={say.tool} translate="no" {onchange}>
                    for other in tools {
                        <option value={name_of(other)} selected={other == tool}>
                            {name_of(other)}
                        </option>
                    }
                </select>
                <button type="submit" class="primary" disabled={is_calling}>
                    <Icon shape={Shape::PLAY} />{say.call}
                </button>
                <Button icon={Shape::COPY} label={say.copy_curl} sends={Message::Copy(curl)} />
            </div>
            if has_secret { <Hint text={say.curl_has_key} /> }
            <Hint text={tool["description"].as_str().unwrap_or_default().to_owned()} />
            <div class="stack" key={name_of(tool)} translate="no">
                for field in Field::all_of(tool) { {input(&field, console, &dispatch)} }
            </div>
            if let Some(latest) = &console.response {
                <div class={classes!("response", is_refused.then_some("refused"))} role="status">
                    {response(latest, phrases)}
                </div>
            }
        </form>
    }
}

fn input(field: &Field, console: &Console, dispatch: &Callback<Message>) -> Html {
    let name = field.name.to_owned();
    let fill = dispatch.reform(move |text| act(TrafficAction::Fill(name.clone(), text)).into());
    let text = console.text_of(field.name);
    let choices = field.choices();
    html! {
        <label class="argument">
            <code>{field.name}{if field.is_required { " *" } else { "" }}</code>
            if choices.is_empty() {
                <input type="text" spellcheck="false" autocapitalize="off" value={text.to_owned()}
                    placeholder={field.placeholder()}
                    oninput={fill.reform(|event: InputEvent| typed(&event))} />
            } else {
                <select onchange={fill.reform(|event: Event| typed(&event))}>
                    for choice in [""].into_iter().chain(choices) {
                        <option value={choice.to_owned()} selected={choice == text}>
                            {choice}
                        </option>
                    }
                </select>
            }
            if let Some(description) = field.description() {
                <span class="hint">{description}</span>
            }
        </label>
    }
}

/// The text that a model would read of a response, or why there is none.
fn response(response: &Load<Value>, phrases: &Phrases) -> Html {
    let text = match response {
        Load::Pending => phrases.call_running.to_owned(),
        Load::Failed(notice) => notice.text(phrases),
        Load::Ready(response) => match reading::for_the_model(response) {
            Some(text) => return model_text(&text),
            None => response["error"]["message"].as_str().unwrap_or_default().to_owned(),
        },
    };
    html! { <p class="hint"><Text of={text} /></p> }
}
