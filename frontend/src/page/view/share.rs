//! What Share opens: the link, the code for another site's page, and a replay's GIF.

use yew::prelude::*;

use super::widgets::{DownloadLink, Hint, Icon, Shape, Snippet};
use crate::{
    language::Phrases,
    model::{Action, Model, Screen},
    page::{
        browser::{self, address},
        context::Message,
    },
};

/// How far back the GIF of a moment begins.
const MOMENT_TURNS: u32 = 100;

/// The button copies the link at once, which is all that most people want.
pub fn share_button(model: &Model, say: &Phrases, dispatch: &Callback<Message>) -> Html {
    let screen = model.shared_screen();
    let link = screen.clone().map(|screen| address::public_link(model, screen));
    let embedded = screen.and_then(|screen| embed_query(model, &screen));
    let is_open = model.forms.is_share_open && embedded.is_some();
    let messages: Vec<Message> = match &link {
        Some(link) => {
            let toggle = Action::ShowShare(!is_open && embedded.is_some());
            vec![Message::Copy(link.clone()), toggle.into()]
        }
        None => vec![Action::ShareWithoutLink.into()],
    };
    let dispatch = dispatch.clone();
    let onclick = move |_| messages.iter().for_each(|message| dispatch.emit(message.clone()));
    let frame = |query| {
        let url = address::for_others(&format!("embed?{query}"), model);
        format!(
            r#"<iframe src="{url}" title="Snake" width="400" height="440" style="border:0;max-width:100%;height:auto;aspect-ratio:10/11;color-scheme:light"></iframe>"#
        )
    };
    html! {
        <>
            <button type="button" class="quiet share" {onclick}
                aria-expanded={embedded.is_some().then(|| is_open.to_string())}>
                <Icon shape={Shape::LINK} /><span class="label">{say.share}</span>
            </button>
            if let (true, Some(link), Some(query)) = (is_open, link, embedded) {
                <div id="sharing" class="card">
                    <pre class="code" translate="no">{link}</pre>
                    <Hint text={say.embed_the_board} />
                    <Snippet class="code" text={frame(query)} copy_label={say.copy_embed_code} />
                    {gif_links(model, say)}
                </div>
            }
        </>
    }
}

/// The query of the embed that shows `screen`, if that is a room or a replay.
fn embed_query(model: &Model, screen: &Screen) -> Option<String> {
    match screen {
        Screen::Play => Some(format!("room={}", address::encode(&model.room().room))),
        Screen::Replay { game_id, turn } => {
            let turn = turn.map(|turn| format!("&turn={turn}")).unwrap_or_default();
            Some(format!("replay={}{turn}", address::encode(game_id.as_str())))
        }
        _ => None,
    }
}

pub fn gif_links(model: &Model, say: &Phrases) -> Html {
    let Some(replay) = model.open_replay().filter(|_| model.is_replay_saved()) else {
        return html! {};
    };
    let (game_id, turn) = (&replay.record.game_id, replay.turn());
    let theme = if browser::is_dark(&model.settings) { "dark" } else { "light" };
    let link = |label: &'static str, range: &str| {
        let url = format!("{}/replay.gif?theme={theme}{range}", address::game(game_id));
        html! { <DownloadLink {url} file_name={format!("snake-{game_id}.gif")} {label} /> }
    };
    html! {
        <div class="buttons even">
            {link("GIF", "")}
            {link(say.gif_up_to_here, &format!("&from={}&to={turn}", turn.saturating_sub(MOMENT_TURNS)))}
        </div>
    }
}
