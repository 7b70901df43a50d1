//! The error that a caller gets when a model gives no reply.

use reqwest::Url;

use crate::{
    Api, Profile,
    failure::{Failure, Scope},
    settings::Key,
};

/// Why a model gave no reply, classified by which other requests would fail too. No message
/// contains the API key.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The model or its provider's content filter declined this request. Others may be answered.
    #[error("{0}")]
    Declined(String),
    /// The request failed for a cause that may be particular to it.
    #[error("{0}")]
    Request(String),
    /// The key, the address, the quota or the settings are at fault, so other requests would fail.
    #[error("{0}")]
    Provider(String),
    /// The caller's [`Meter`](crate::Meter) did not admit an attempt.
    #[error(transparent)]
    NotAdmitted(anyhow::Error),
}

impl Error {
    /// Words the last failure of a request to `url` for the user, with advice if there is any.
    pub(crate) fn explain(failure: &Failure, profile: &Profile, key: &Key, url: &Url) -> Self {
        let times = match failure.attempts {
            ..=1 => String::new(),
            attempts => format!(" {attempts} times"),
        };
        let cause = snake_http_client::redacted_line(&failure.message, &key.secret);
        let mut message = format!("{} failed{times}: {cause}", profile.hostname);
        if let Some(advice) = advice(failure, profile.api, key, url) {
            message = format!("{message}\n{advice}");
        }
        match failure.scope {
            Scope::Declined => Self::Declined(message),
            Scope::Request => Self::Request(message),
            Scope::Provider => Self::Provider(message),
        }
    }
}

fn advice(failure: &Failure, api: Api, key: &Key, url: &Url) -> Option<String> {
    if failure.scope == Scope::Declined {
        return None;
    }
    let wants_responses =
        api == Api::Openai && failure.mentions(&["v1/responses", "responses api"]);
    Some(match failure.status.map(|status| status.as_u16()) {
        Some(401 | 403) if key.secret.is_some() => format!("Check the key in {}.", key.source),
        Some(401 | 403) => format!(
            "No key was sent: set {}. A provider's own key goes only to that provider.",
            key.source
        ),
        _ if wants_responses => "Try --api responses.".into(),
        Some(300..=399 | 404 | 405) => {
            format!("Check --model, --api and --base-url: the path was {}.", url.path())
        }
        Some(400 | 413) if failure.is_prompt_too_long() => {
            "A lower --history-kib sends less.".into()
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explain(failure: &Failure, secret: Option<&str>) -> String {
        let key = Key { secret: secret.map(str::to_owned), source: "MY_KEY".into() };
        let url = "https://a.example/v1/chat/completions".parse().unwrap();
        Error::explain(failure, &Profile::example(Api::Openai), &key, &url).to_string()
    }

    #[test]
    fn advice_follows_from_the_status_and_the_cause() {
        let cases = [
            (401, "Bad key", Some("Check the key in MY_KEY.")),
            (400, "For function tools, use /v1/responses.", Some("Try --api responses.")),
            (
                404,
                "Not here",
                Some("Check --model, --api and --base-url: the path was /v1/chat/completions."),
            ),
            (400, "The prompt is too long", Some("A lower --history-kib sends less.")),
            (403, "Flagged by moderation", None),
            (500, "Oops", None),
        ];
        for (status, cause, advice) in cases {
            let message = explain(&Failure::example(status, cause), Some("sk-secret"));
            assert_eq!(message.lines().nth(1), advice, "{message}");
        }
        let without_key = explain(&Failure::example(401, ""), None);
        assert!(without_key.contains("\nNo key was sent: set MY_KEY."), "{without_key}");
    }

    #[test]
    fn the_message_counts_the_attempts_and_hides_the_key() {
        let mut failure = Failure::example(503, "sk-secret is over its limit");
        failure.attempts = 2;
        assert_eq!(
            explain(&failure, Some("sk-secret")),
            "a.example failed 2 times: HTTP 503 Service Unavailable: [hidden] is over its limit"
        );
    }
}
