//! The join link as a QR code, which the operator can show beside the wall or an event.

use snake_shared::wire::RelayInfo;
use yew::prelude::*;

use crate::page::{
    context::use_app,
    hooks::{use_poll_count, use_private_fetch},
    widgets::{Button, IconButton, QrCode, Shape, Snippet},
};

#[derive(PartialEq, Properties)]
pub struct JoinLinkProps {
    /// The relative address to which the link leads those who have joined.
    #[prop_or_default]
    pub address: String,
}

/// This is empty unless the browser has the operator's token. The link is hidden until it is asked
/// for, because a wall may be streamed to people who are only meant to watch.
#[component]
pub fn JoinLink(JoinLinkProps { address }: &JoinLinkProps) -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    let say = shell.phrases();
    let is_open = use_state(|| false);
    // The code may be replaced while it is on the projector.
    let polls = use_poll_count();
    let token = shell.connection.stored_token();
    let info = use_private_fetch::<RelayInfo, _>("api/info", token, is_open.then_some(polls));
    let Some(Ok(RelayInfo { join_link: Some(link), .. })) = &*info else { return html! {} };
    let link = link.replacen('#', &format!("{}#", address.trim_start_matches("./")), 1);
    let toggle = Callback::from({
        let is_open = is_open.clone();
        move |()| is_open.set(!*is_open)
    });
    html! {
        if *is_open {
            <aside class="card join-link">
                <div class="heading">
                    <h2>{say.scan_to_join}</h2>
                    <IconButton class="quiet" icon={Shape::CLOSE} label={say.hide_join_link}
                        sends={toggle} />
                </div>
                <QrCode text={link.clone()} label={say.scan_to_join} />
                <Snippet text={link} copy_label={say.copy_join_link} />
            </aside>
        } else {
            <Button class="show-join-link" icon={Shape::PLUS} label={say.show_join_link}
                sends={toggle} />
        }
    }
}
