//! Showing text that users, models and servers wrote.

/// `text` without the characters that move a terminal's cursor or reorder a line.
pub fn printable(text: &str) -> String {
    let is_kept = |&c: &char| {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        matches!(c, '\n' | '\t') || !(c.is_control() || reorders)
    };
    text.chars().filter(is_kept).collect()
}
