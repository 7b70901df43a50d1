//! Compares secrets in constant time, and redacts them from text that is logged or shown.

use subtle::ConstantTimeEq;

/// What is shown in place of a secret.
pub const HIDDEN: &str = "(hidden)";
/// A run of this many key characters is hidden. Ids and the numbers in results are shorter.
const SHORTEST_HIDDEN_WORD: usize = 20;

/// Whether `offered` is the secret, in constant time so that timing tells nothing about it.
pub fn matches(secret: &str, offered: &str) -> bool {
    secret.as_bytes().ct_eq(offered.as_bytes()).into()
}

/// Makes a name that a caller chose safe to log, since people paste keys into the wrong field.
pub fn redacted(name: &str) -> String {
    let mut name = name.to_owned();
    redact(&mut name);
    name
}

/// Replaces everything in `text` that could be a key, or a large part of one.
pub fn redact(text: &mut String) {
    // Keys are in Crockford's base 32, which leaves out four letters. So long words stay readable.
    let could_be_in_a_key = |byte: &u8| {
        matches!(byte, b'0'..=b'9' | b'a'..=b'z') && !matches!(byte, b'i' | b'l' | b'o' | b'u')
    };
    let mut end = text.len();
    // Every tool result is scanned, so this moves a window backwards and jumps to the first byte in
    // it that cannot be in a key, instead of testing each position.
    while let Some(start) = end.checked_sub(SHORTEST_HIDDEN_WORD) {
        let bytes = text.as_bytes();
        match bytes[start..end].iter().position(|byte| !could_be_in_a_key(byte)) {
            Some(offset) => end = start + offset,
            None => {
                let longer = bytes[..start].iter().rev().take_while(|byte| could_be_in_a_key(byte));
                let start = start - longer.count();
                text.replace_range(start..end, HIDDEN);
                end = start;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use snake_system::random;

    use super::*;

    #[test]
    fn keys_are_hidden_and_ids_are_not() {
        let id = random::id();
        let key = random::secret();
        let mut text = format!("{key}蛇 {id}.{key} 9007199254740991 {key:.22}");
        redact(&mut text);
        assert_eq!(text.replace(HIDDEN, "#"), format!("#蛇 {id}.# 9007199254740991 #"));
    }

    #[test]
    fn every_key_is_hidden_whole_and_the_protocol_s_own_name_is_not() {
        for _ in 0..200 {
            assert_eq!(redacted(&random::secret()), HIDDEN);
        }
        let field = "io.modelcontextprotocol/clientInfo";
        assert_eq!(redacted(field), field);
    }

    #[test]
    fn a_word_is_hidden_from_20_characters_wherever_it_lies() {
        for length in 18..45 {
            let word = "a".repeat(length);
            let shown = if length < 20 { &word } else { HIDDEN };
            for width in 0..25 {
                let margin = "蛇 b".repeat(width % 5) + &" ".repeat(width);
                assert_eq!(
                    redacted(&format!("{word}-{margin}-{word}-{margin}")),
                    format!("{shown}-{margin}-{shown}-{margin}")
                );
            }
        }
    }
}
