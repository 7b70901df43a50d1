//! Showing text that users, models and servers wrote.

use snake_shared::text::is_terminal_control;

/// `text` without the characters that move a terminal's cursor or reorder a line. Line breaks and
/// tabs stay.
pub fn printable(text: &str) -> String {
    text.chars().filter(|&c| matches!(c, '\n' | '\t') || !is_terminal_control(c)).collect()
}
