//! The browser's side of the page: it turns events into actions, renders the state, and carries out
//! effects. It also holds the components and hooks that screens share.

pub(crate) mod account_name;
pub(crate) mod browser;
pub(crate) mod canvas;
pub(crate) mod context;
pub(crate) mod format;
pub(crate) mod game;
mod header;
pub(crate) mod hooks;
mod prompts;
mod root;
pub(crate) mod share;
mod web_mcp;
pub(crate) mod widgets;

use crate::screens::embed::Embed;

/// Starts the page, in place of the placeholder that the document holds.
///
/// An embed gets a root component of its own, which loads no token or key and sends no command.
pub fn start() {
    if browser::address::is_embed() {
        yew::Renderer::<Embed>::new().render();
    } else {
        yew::Renderer::<root::Root>::new().render();
    }
}
