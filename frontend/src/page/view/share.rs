//! What Share opens: the link, the code for another site's page, and a replay's GIF.

use yew::prelude::*;

use super::widgets::{Hint, Icon, Shape, Snippet};
use crate::{
    language::Phrases,
    model::{Model, Screen},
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
    let link = address::public_link(model, screen.clone());
    let copy = Message::Copy(link.clone());
    let onclick = dispatch.reform(move |_| copy.clone());
    let embedded = match &screen {
        Screen::Play => Some(format!("room={}", address::encode(&model.room().room))),
        Screen::Replay { game_id, .. } => Some(format!("replay={}", address::encode(game_id))),
        _ => None,
    };
    let frame = |query| {
        let url = address::for_others(&format!("embed?{query}"), model);
        format!(
            r#"<iframe src="{url}" title="Snake" width="400" height="440" style="border:0;max-width:100%;height:auto;aspect-ratio:10/11;color-scheme:light"></iframe>"#
        )
    };
    html! {
        <>
            <button type="button" class="quiet share" popovertarget="sharing" {onclick}>
                <Icon shape={Shape::LINK} /><span class="label">{say.share}</span>
            </button>
            if let Some(query) = embedded {
                <div id="sharing" class="card" popover="auto">
                    <pre class="code" translate="no">{link}</pre>
                    <Hint text={say.embed_the_board} />
                    <Snippet class="code" text={frame(query)} copy_label={say.copy_embed_code} />
                    {gif_links(model, say)}
                </div>
            }
        </>
    }
}

pub fn gif_links(model: &Model, say: &Phrases) -> Html {
    let Some(replay) = model.open_replay().filter(|_| model.is_replay_saved()) else {
        return html! {};
    };
    let (game_id, turn) = (&replay.record.game_id, replay.turn());
    let theme = if browser::is_dark(&model.settings) { "dark" } else { "light" };
    let link = |label: &'static str, range: &str| {
        let href = format!("{}/replay.gif?theme={theme}{range}", address::game(game_id));
        html! {
            <a class="button" {href} download={format!("snake-{game_id}.gif")}>
                <Icon shape={Shape::DOWNLOAD} />{label}
            </a>
        }
    };
    html! {
        <div class="buttons even">
            {link("GIF", "")}
            {link(say.gif_up_to_here, &format!("&from={}&to={turn}", turn.saturating_sub(MOMENT_TURNS)))}
        </div>
    }
}
