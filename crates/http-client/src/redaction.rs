//! Keeping secrets out of messages.

use std::error::Error;

use snake_shared::text::one_line;

/// A shorter "secret" is a placeholder such as "x" or "none", and hiding it would garble the text.
const MIN_SECRET_BYTES: usize = 6;
const MAX_LINE_CHARS: usize = 500;

/// The message of the innermost cause. It names the fault and, unlike the outer ones, not the URL.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

/// `text` with `[hidden]` in place of each of `secrets`.
pub fn redact(text: &str, secrets: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let secrets = secrets.into_iter().filter(|secret| secret.as_ref().len() >= MIN_SECRET_BYTES);
    secrets.fold(text.to_owned(), |text, secret| text.replace(secret.as_ref(), "[hidden]"))
}

/// A server's error message, [redacted](redact) and shortened to one printable line.
pub fn redacted_line(text: &str, secrets: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    one_line(&redact(text, secrets), MAX_LINE_CHARS).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_and_a_placeholder_is_not() {
        let line = redacted_line("none of\nsk-123456 works", ["none", "sk-123456"]);
        assert_eq!(line, "none of [hidden] works");
    }
}
