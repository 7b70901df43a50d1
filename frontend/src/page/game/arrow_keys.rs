//! The on-screen arrow keys.

use snake_shared::engine::Direction;
use yew::prelude::*;

use crate::{
    app::{Action, Key},
    language::Phrases,
    page::widgets::{IconButton, KeyButton, Shape},
};

/// The keys, in the order in which the style sheet expects them.
pub const ARROW_KEYS: [Direction; 4] =
    [Direction::Left, Direction::Up, Direction::Down, Direction::Right];

/// With `waits_for_click`, the keys act on a click, so that a drag which starts on one scrolls the
/// page. Otherwise they act as they go down, which steering needs.
pub fn arrow_keys(enabled: &[Direction], waits_for_click: bool, say: &Phrases) -> Html {
    let key = |direction| {
        let icon = Shape::arrow(direction);
        let label = (say.direction)(direction);
        let sends = Action::Key(Key::Arrow(direction));
        let disabled = !enabled.contains(&direction);
        if waits_for_click {
            html! { <IconButton {icon} {label} {sends} {disabled} /> }
        } else {
            html! { <KeyButton {icon} {label} {sends} {disabled} /> }
        }
    };
    html! { <div class="pad">{for ARROW_KEYS.map(key)}</div> }
}
