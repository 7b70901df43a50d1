//! Comparing secrets, and keeping them out of what is shown.

use subtle::ConstantTimeEq;

/// Longer than an id or any number in a result.
const SHORTEST_HIDDEN_WORD: usize = 20;

/// Whether `offered` is the secret, in constant time so that timing tells nothing about it.
pub fn matches(secret: &str, offered: &str) -> bool {
    secret.as_bytes().ct_eq(offered.as_bytes()).into()
}

/// Replaces everything in `text` that could be a key, or enough of one to be of use.
pub fn hide_keys(text: &mut String, with: &str) {
    let could_be_in_a_key = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_lowercase();
    let mut end = text.len();
    while end > 0 {
        let length =
            text.as_bytes()[..end].iter().rev().take_while(|b| could_be_in_a_key(b)).count();
        if length >= SHORTEST_HIDDEN_WORD {
            text.replace_range(end - length..end, with);
        }
        end -= length.max(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{id, secret as key};

    #[test]
    fn keys_are_hidden_and_ids_are_not() {
        let id = id();
        let mut text = format!("{}蛇 {id}.{} 9007199254740991 {:.22}", key(), key(), key());
        hide_keys(&mut text, "#");
        assert_eq!(text, format!("#蛇 {id}.# 9007199254740991 #"));
    }
}
