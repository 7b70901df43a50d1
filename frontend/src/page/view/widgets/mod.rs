//! The small parts that every screen is built from.

mod button;
mod choice;
mod header_parts;
mod icon;
mod link;
mod parts;
mod text;

use web_sys::{Event, HtmlInputElement};
use yew::TargetCast;

pub use self::{
    button::{Button, IconButton, KeyButton, Switch},
    choice::{Choice, ChoiceField, Choices},
    header_parts::{brand, language_buttons},
    icon::{Icon, Shape},
    link::{DownloadLink, PageLink},
    parts::{Avatar, Empty, Snippet},
    text::{Hint, Text},
};

/// The value of the field that `event` came from.
pub fn typed(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}
