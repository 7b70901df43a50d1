//! The small parts that every screen is built from.

mod button;
mod choice;
mod icon;
mod link;
mod list;
mod parts;
mod qr_code;
mod rows;
mod text;

use web_sys::{Event, HtmlInputElement};
use yew::TargetCast;

pub use self::{
    button::{Button, FileButton, IconButton, KeyButton, Switch},
    choice::{Choice, ChoiceField, Choices},
    icon::{Icon, Shape},
    link::{DownloadLink, PageLink},
    list::{ReplayRow, heading, not_loaded, player_name, row_figure},
    parts::{Snippet, avatar, empty},
    qr_code::QrCode,
    rows::{GameRow, RatingRow},
    text::{Hint, Text},
};

/// The value of the field or the `select` that `event` came from.
pub fn typed(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}
