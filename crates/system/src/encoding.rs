//! Turning the bytes of a file or a message into text.

/// Decodes UTF-8, or UTF-16 with a byte order mark. Malformed bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _encoding, _is_malformed) = encoding_rs::UTF_8.decode(bytes);
    text.into_owned()
}

/// Decodes UTF-8, or UTF-16 with a byte order mark, and never guesses at another encoding.
///
/// # Errors
///
/// Fails if any byte is malformed.
pub fn decode_strict(bytes: &[u8]) -> Result<String, MalformedText> {
    let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed { Err(MalformedText) } else { Ok(text.into_owned()) }
}

/// The error for bytes that are neither UTF-8 nor UTF-16 with a byte order mark.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not valid UTF-8 text; save it as UTF-8")]
pub struct MalformedText;

/// Decodes a JSON message, and replaces each escaped lone surrogate with U+FFFD.
///
/// JavaScript and Python write lone surrogates when they cut a string, and serde rejects them.
pub fn decode_json(bytes: &[u8]) -> String {
    const ESCAPE_LENGTH: usize = r"\u0000".len();
    let mut json = decode(bytes);
    let unit_at = |json: &str, at: usize| {
        u16::from_str_radix(json.get(at..at + ESCAPE_LENGTH)?.strip_prefix(r"\u")?, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = json.as_bytes().iter().skip(at).position(|&byte| byte == b'\\') {
        at += offset;
        match (unit_at(&json, at), unit_at(&json, at + ESCAPE_LENGTH)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => at += ESCAPE_LENGTH,
            (Some(0xd800..=0xdfff), _) => json.replace_range(at..at + ESCAPE_LENGTH, r"\ufffd"),
            _ => {}
        }
        // The escaped character is skipped too, because it may be a backslash.
        at += 2;
    }
    json
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_strict_decoder_rejects_malformed_text() {
        let cases: [(&[u8], &str, bool); 5] = [
            ("蛇".as_bytes(), "蛇", true),
            (b"\xEF\xBB\xBFa", "a", true),
            (b"\xFF\xFEa\0", "a", true),
            (b"\xFE\xFF\0a", "a", true),
            (b"mod\xE8le", "mod\u{fffd}le", false),
        ];
        for (bytes, text, is_valid) in cases {
            assert_eq!(decode(bytes), text);
            assert_eq!(decode_strict(bytes).ok().as_deref(), is_valid.then_some(text));
        }
    }

    #[test]
    fn a_lone_surrogate_is_replaced_and_a_pair_is_kept() {
        let cases = [
            (r#""a\ud83d""#, "a\u{fffd}"),
            (r#""\uDC0D\ud83d\ud83d\udc0d蛇""#, "\u{fffd}\u{fffd}🐍蛇"),
            (r#""\\ud83d\n""#, "\\ud83d\n"),
        ];
        for (json, text) in cases {
            let read: String = serde_json::from_str(&decode_json(json.as_bytes())).unwrap();
            assert_eq!(read, text);
        }
        assert_eq!(decode_json(r"\蛇\u蛇蛇\".as_bytes()), r"\蛇\u蛇蛇\");
    }
}
