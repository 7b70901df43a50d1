//! The Share button and its panel: the link, the code of an embed, and a replay's GIFs.

use yew::prelude::*;

use super::{
    browser::{self, address},
    context::{Message, use_app, use_dispatch},
    hooks::use_dismissal,
    widgets::{DownloadLink, Hint, Icon, Shape, Snippet},
};
use crate::{
    app::{Action, AppState},
    connection::game_url,
    route::{Query, Route},
};

/// The GIF of a moment begins this many turns before it.
const MOMENT_TURNS: u32 = 100;

/// The button copies the link at once, which is all that most people want.
#[component]
pub fn ShareButton() -> Html {
    let app = use_app();
    let app = &*app.read();
    let dispatch = use_dispatch();
    let shell = &app.shell;
    let say = shell.phrases();

    // The panel stays open only for the visit in which it was opened.
    let opened_in = use_state(|| None);
    let screen = app.shared_screen();
    let link = screen.clone().map(|screen| address::public_link(shell, screen));
    let room = app.play.room().room.clone();
    let embed = screen.ok().and_then(|screen| Route { room, screen }.embed_href());
    let is_open = *opened_in == Some(shell.visit) && embed.is_some();
    let setter = opened_in.setter();
    use_dismissal(is_open, "#sharing, .share", Callback::from(move |()| setter.set(None)));
    let message = link.clone().map_or_else(|reason| Action::Notify(reason).into(), Message::Copy);
    let next = (!is_open && embed.is_some()).then_some(shell.visit);
    let onclick = move |_| {
        dispatch.emit(message.clone());
        opened_in.set(next);
    };
    html! {
        <>
            <button type="button" class="quiet share" {onclick}
                aria-expanded={embed.is_some().then(|| is_open.to_string())}>
                <Icon shape={Shape::LINK} /><span class="label">{say.share}</span>
            </button>
            if let (true, Ok(link), Some(embed)) = (is_open, link, embed) {
                <div id="sharing" class="card">
                    <pre class="code" translate="no">{link}</pre>
                    <Hint text={say.embed_the_board} />
                    <Snippet class="code" text={embed_code(&address::for_others(&embed, shell))}
                        copy_label={say.copy_embed_code} />
                    {gif_links(app)}
                </div>
            }
        </>
    }
}

fn embed_code(url: &str) -> String {
    let style = "border:0;max-width:100%;height:auto;aspect-ratio:10/11;color-scheme:light";
    let attributes = format!(r#"title="Snake" width="400" height="440" style="{style}""#);
    format!(r#"<iframe src="{url}" {attributes}></iframe>"#)
}

/// The links that download the replay as a GIF, if it is one that the relay has.
pub fn gif_links(app: &AppState) -> Html {
    let saved = app.replay().and_then(|screen| screen.saved_id().zip(screen.replay()));
    let Some((game_id, replay)) = saved else { return html! {} };
    let theme = if browser::is_dark(app.shell.dark()) { "dark" } else { "light" };
    let whole = || Query::default().with("theme", theme);
    let moment =
        whole().with("from", replay.turn().saturating_sub(MOMENT_TURNS)).with("to", replay.turn());
    html! {
        <div class="buttons even">
            for (label, query) in [("GIF", whole()), (app.shell.phrases().gif_up_to_here, moment)] {
                <DownloadLink url={format!("{}/replay.gif{query}", game_url(game_id))}
                    file_name={format!("snake-{game_id}.gif")} {label} />
            }
        </div>
    }
}
