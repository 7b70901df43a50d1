//! Interpreting a bot's reply.

use reqwest::StatusCode;
use serde_json::Value;
use snake_shared::{battlesnake::Customizations, engine::Direction, names};
use snake_system::encoding::decode_json;

use crate::WebhookError;

const MAX_REPLY_BYTES: usize = 64 << 10;

/// A bot's move.
#[derive(Debug, PartialEq, Eq)]
pub struct BotMove {
    pub direction: Direction,
    /// The bot's remark, shortened to a note.
    pub shout: Option<String>,
}

/// Rejects a status that is not a success.
pub fn check_status(status: StatusCode) -> Result<(), WebhookError> {
    match status.as_u16() {
        200..300 => Ok(()),
        // These come from a bot whose own code failed.
        400 | 422 | 500 => Err(WebhookError::Invalid(format!("HTTP {status}"))),
        // Any other comes from a proxy or a login page, or shows that the address is wrong.
        _ => Err(WebhookError::Unreachable(format!("HTTP {status}"))),
    }
}

/// Rejects a body, or the start of one, that is a web page or is too long.
pub fn check_body(body: &[u8], is_labelled_html: bool) -> Result<(), WebhookError> {
    // Flask labels any string as HTML, so the label alone does not show a web page.
    if is_labelled_html && body.trim_ascii_start().starts_with(b"<") {
        return Err(WebhookError::Unreachable("it answered with a web page".into()));
    }
    if body.len() > MAX_REPLY_BYTES {
        return Err(WebhookError::Invalid("its reply is over 64 KiB".into()));
    }
    Ok(())
}

/// Parses the reply to a `move` request. Directions need no conversion: requests flip the y axis,
/// so Battlesnake's `up` is up on the screen too.
pub fn parse_move(body: &[u8]) -> Result<BotMove, WebhookError> {
    let reply = parse_json(body)?;
    let Some(direction) = reply["move"].as_str().and_then(Direction::parse) else {
        return Err(WebhookError::Invalid(r#"it sent nothing like {"move":"up"}"#.into()));
    };
    Ok(BotMove { direction, shout: reply["shout"].as_str().and_then(names::note) })
}

/// Parses the reply to `GET /`.
pub fn parse_info(body: &[u8]) -> Result<Customizations, WebhookError> {
    let info = parse_json(body)?;
    Ok(Customizations::new(info["color"].as_str(), info["head"].as_str(), info["tail"].as_str()))
}

fn parse_json(body: &[u8]) -> Result<Value, WebhookError> {
    serde_json::from_str(&decode_json(body))
        .map_err(|error| WebhookError::Invalid(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict<T>(result: Result<T, WebhookError>) -> &'static str {
        match result {
            Ok(_) => "accepted",
            Err(WebhookError::Invalid(_)) => "invalid",
            Err(WebhookError::Unreachable(_)) => "unreachable",
            Err(WebhookError::Unanswered(_)) => "unanswered",
        }
    }

    #[test]
    fn only_a_status_from_the_bots_own_code_is_its_fault() {
        let cases: [(&[u16], &str); 3] = [
            (&[200, 204], "accepted"),
            (&[400, 422, 500], "invalid"),
            (&[302, 401, 403, 404, 405, 429, 502, 503], "unreachable"),
        ];
        for (statuses, expected) in cases {
            for &status in statuses {
                let result = check_status(StatusCode::from_u16(status).unwrap());
                assert_eq!(verdict(result), expected, "{status}");
            }
        }
    }

    #[test]
    fn a_web_page_needs_both_the_label_and_the_markup() {
        let too_long = " ".repeat(MAX_REPLY_BYTES + 1);
        let cases = [
            ("\n<!doctype html>", true, "unreachable"),
            ("<!doctype html>", false, "accepted"),
            (r#"{"move":"up"}"#, true, "accepted"),
            (too_long.as_str(), false, "invalid"),
        ];
        for (body, is_labelled_html, expected) in cases {
            assert_eq!(verdict(check_body(body.as_bytes(), is_labelled_html)), expected);
        }
    }

    #[test]
    fn a_move_is_read_with_any_shout() {
        let cases = [
            (r#"{"move":"up"}"#, Direction::Up, None),
            (r#"{"move":"left","shout":" hi "}"#, Direction::Left, Some("hi")),
            (r#"{"move":"down","shout":7}"#, Direction::Down, None),
            ("\u{feff}{\"move\":\"up\",\"shout\":\"\\ud83d\"}", Direction::Up, Some("\u{fffd}")),
        ];
        for (body, direction, shout) in cases {
            let expected = BotMove { direction, shout: shout.map(String::from) };
            assert_eq!(parse_move(body.as_bytes()).unwrap(), expected);
        }
    }

    #[test]
    fn a_reply_without_a_move_is_invalid() {
        for body in ["", "up", "[]", "{}", r#"{"move":"forward"}"#, r#"{"move":1}"#] {
            assert_eq!(verdict(parse_move(body.as_bytes())), "invalid", "{body}");
        }
    }
}
