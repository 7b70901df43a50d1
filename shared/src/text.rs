//! Putting text from users, models and servers into messages.

/// Whether `c` can move a terminal's cursor, or reorder the text around it.
pub fn is_terminal_control(c: char) -> bool {
    let is_bidi_override = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || is_bidi_override
}

/// At most `max_chars` of `text`, trimmed, with a space for each [terminal control]. It is `None`
/// if nothing is left.
///
/// [terminal control]: is_terminal_control
pub fn one_line(text: &str, max_chars: usize) -> Option<String> {
    let harmless = |c| if is_terminal_control(c) { ' ' } else { c };
    let line: String = text.trim().chars().take(max_chars).map(harmless).collect();
    let line = line.trim();
    (!line.is_empty()).then(|| line.to_owned())
}

/// Cuts `text` to at most `max_bytes`, and ends it with an ellipsis if it was longer.
pub fn truncate(text: &mut String, max_bytes: usize) {
    if text.len() > max_bytes {
        let room = max_bytes.saturating_sub('…'.len_utf8());
        let end = (0..=room).rfind(|&end| text.is_char_boundary(end));
        *text = format!("{}…", &text[..end.unwrap_or(0)]);
    }
}

/// A number and a noun in the right form: "1 game", or "2 games".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Joins words as in "full, brief or image".
pub fn alternatives(words: &[&str]) -> String {
    match words {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// Formats an amount with two decimals, or with more if three significant digits need them.
pub fn format_money(amount: f64) -> String {
    let decimals = if amount > 0.0 { (2.0 - amount.log10().floor()).clamp(2.0, 9.0) } else { 2.0 };
    format!("{amount:.0$}", decimals as usize)
}

/// The end of a pasted link, without punctuation that a chat application took for part of it.
///
/// Chinese has no spaces, so the rest of the sentence may follow the punctuation too.
pub fn without_sentence_end(text: &str) -> &str {
    let link = text.split(|c| "。，、；：！？（）「」『』【】《》“”‘’…～".contains(c)).next();
    link.unwrap_or(text).trim_end_matches(|c| ".,;:!?)]>\"'".contains(c))
}

/// The name that serde gives a unit variant, so that text and JSON use the same word.
pub fn name_of(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_truncated_between_characters() {
        for (max_bytes, expected) in [(9, "贪吃蛇"), (8, "贪…"), (3, "…")] {
            let mut text = "贪吃蛇".to_owned();
            truncate(&mut text, max_bytes);
            assert_eq!(text, expected);
        }
    }

    #[test]
    fn a_small_amount_does_not_read_as_zero() {
        let cases =
            [(0.0, "0.00"), (0.000_012_34, "0.0000123"), (0.5, "0.500"), (123.456, "123.46")];
        for (amount, text) in cases {
            assert_eq!(format_money(amount), text);
        }
    }

    #[test]
    fn a_link_ends_where_its_sentence_goes_on() {
        let cases = [
            ("蛇窝。", "蛇窝"),
            ("den，快来", "den"),
            ("den).", "den"),
            ("a.b-c", "a.b-c"),
            ("。", ""),
        ];
        for (pasted, meant) in cases {
            assert_eq!(without_sentence_end(pasted), meant);
        }
    }
}
