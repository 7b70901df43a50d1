//! Comparing secrets, and keeping them out of what is shown.

use subtle::ConstantTimeEq;

/// What is shown in place of a secret.
pub const HIDDEN: &str = "(hidden)";
/// Longer than an id or any number in a result.
const SHORTEST_HIDDEN_WORD: usize = 20;

/// Whether `offered` is the secret, in constant time so that timing tells nothing about it.
pub fn matches(secret: &str, offered: &str) -> bool {
    secret.as_bytes().ct_eq(offered.as_bytes()).into()
}

/// A name that a caller chose, fit for the log: people paste keys and tokens in the wrong place.
pub fn without_keys(name: &str) -> String {
    let mut name = name.to_owned();
    hide_keys(&mut name);
    name
}

/// Replaces everything in `text` that could be a key, or enough of one to be of use.
pub fn hide_keys(text: &mut String) {
    let could_be_in_a_key = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_lowercase();
    let mut end = text.len();
    // Every result passes here, so this skips ahead: no key spans a byte that cannot be in one.
    while let Some(start) = end.checked_sub(SHORTEST_HIDDEN_WORD) {
        let bytes = text.as_bytes();
        match bytes[start..end].iter().position(|byte| !could_be_in_a_key(byte)) {
            Some(offset) => end = start + offset,
            None => {
                let longer = bytes[..start].iter().rev().take_while(|it| could_be_in_a_key(it));
                let start = start - longer.count();
                text.replace_range(start..end, HIDDEN);
                end = start;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use snake_system::random::{id, secret as key};

    #[test]
    fn keys_are_hidden_and_ids_are_not() {
        let id = id();
        let mut text = format!("{}蛇 {id}.{} 9007199254740991 {:.22}", key(), key(), key());
        hide_keys(&mut text);
        assert_eq!(text.replace(HIDDEN, "#"), format!("#蛇 {id}.# 9007199254740991 #"));
    }

    #[test]
    fn a_word_is_hidden_from_20_characters_wherever_it_lies() {
        for (length, margin) in (18..45).flat_map(|length| (0..25).map(move |it| (length, it))) {
            let (word, margin) =
                ("a".repeat(length), "蛇 b".repeat(margin % 5) + &" ".repeat(margin));
            let shown = if length < 20 { &word } else { HIDDEN };
            assert_eq!(
                without_keys(&format!("{word}-{margin}-{word}-{margin}")),
                format!("{shown}-{margin}-{shown}-{margin}")
            );
        }
    }
}
