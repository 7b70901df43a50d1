//! The error that a caller gets when a model gives no reply.

use std::fmt;

use reqwest::Url;
use snake_shared::wire::ModelFault;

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
    Declined(Explanation),
    /// The request failed for a cause that may be particular to it.
    #[error("{0}")]
    Request(Explanation),
    /// The key, the address, the quota or the settings are at fault, so other requests would fail.
    #[error("{0}")]
    Provider(Explanation),
    /// The caller's [`Meter`](crate::Meter) did not admit an attempt.
    #[error(transparent)]
    NotAdmitted(anyhow::Error),
}

/// A failure, in words for the user.
#[derive(Debug)]
pub struct Explanation {
    pub fault: ModelFault,
    /// What happened, with the provider's own words.
    pub cause: String,
    /// Which flag or variable to change.
    advice: Option<String>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.advice.iter().try_for_each(|advice| write!(f, "\n{advice}"))
    }
}

impl Error {
    /// Words the last failure of a request to `url` for the user, with advice if there is any.
    pub(crate) fn explain(failure: &Failure, profile: &Profile, key: &Key, url: &Url) -> Self {
        let times = match failure.attempts {
            ..=1 => String::new(),
            attempts => format!(" {attempts} times"),
        };
        let cause = snake_http_client::redacted_line(&failure.message, &key.secret);
        let explanation = Explanation {
            fault: fault(failure),
            cause: format!("{} failed{times}: {cause}", profile.hostname),
            advice: advice(failure, profile.api, key, url),
        };
        match failure.scope {
            Scope::Declined => Self::Declined(explanation),
            Scope::Request => Self::Request(explanation),
            Scope::Provider => Self::Provider(explanation),
        }
    }
}

/// Which of the user's settings is most likely to be wrong.
fn fault(failure: &Failure) -> ModelFault {
    const UNKNOWN: [&str; 7] =
        ["not exist", "not found", "unknown", "invalid model", "no model", "not a valid", "不存在"];
    let names_the_model = failure.mentions(&["model", "模型"]);
    match failure.status.map(|status| status.as_u16()) {
        _ if failure.scope == Scope::Declined => ModelFault::Declined,
        Some(401 | 403) => ModelFault::Key,
        Some(402 | 429) => ModelFault::Quota,
        _ if failure.is_prompt_too_long() => ModelFault::TooLong,
        Some(400) if failure.mentions(&["api key", "api_key"]) => ModelFault::Key,
        // OpenRouter answers with 404.
        Some(400 | 404 | 422) if rejects_tools(failure) => ModelFault::NoTools,
        // llama.cpp answers with 500, but so does an outage that says "contact support".
        Some(500 | 501)
            if rejects_tools(failure) && failure.mentions(&["requires --", "not support"]) =>
        {
            ModelFault::NoTools
        }
        Some(404) if names_the_model => ModelFault::Model,
        Some(400 | 422) if names_the_model && failure.mentions(&UNKNOWN) => ModelFault::Model,
        Some(300..=399 | 404 | 405) => ModelFault::Address,
        None if failure.scope == Scope::Provider => ModelFault::Address,
        _ => ModelFault::Other,
    }
}

/// Whether the model or its server takes no tools at all.
fn rejects_tools(failure: &Failure) -> bool {
    const TOOLS: [&str; 4] = ["tool", "function call", "function_call", "工具"];
    const REFUSALS: [&str; 8] = [
        "support",
        "unsupported",
        "not enabled",
        "not permitted",
        "requires --",
        "unknown field",
        "unrecognized",
        "不支持",
    ];
    failure.mentions(&TOOLS)
        && failure.mentions(&REFUSALS)
        && !failure.mentions(&["schema"])
        && !asks_for_responses(failure)
}

fn asks_for_responses(failure: &Failure) -> bool {
    failure.mentions(&["v1/responses", "responses api"])
}

fn advice(failure: &Failure, api: Api, key: &Key, url: &Url) -> Option<String> {
    if matches!(fault(failure), ModelFault::Declined | ModelFault::NoTools) {
        return None;
    }
    let wants_responses = api == Api::Openai && asks_for_responses(failure);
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
    fn the_fault_is_the_setting_that_the_user_should_check() {
        let cases = [
            (401, "Incorrect API key provided", ModelFault::Key),
            (400, "API key not valid.", ModelFault::Key),
            (402, "Insufficient Balance", ModelFault::Quota),
            (404, "model 'qwen9' not found", ModelFault::Model),
            (400, "Model Not Exist", ModelFault::Model),
            (404, "404 page not found", ModelFault::Address),
            (400, "gemma does not support tools", ModelFault::NoTools),
            (404, "No endpoints found that support tool use.", ModelFault::NoTools),
            (400, "Unsupported parameter: 'tools'", ModelFault::NoTools),
            (400, "Function calling is not enabled for models/gemma", ModelFault::NoTools),
            (400, r#""auto" tool choice requires --enable-auto-tool-choice"#, ModelFault::NoTools),
            (500, "tools param requires --jinja flag", ModelFault::NoTools),
            (400, "该模型不支持工具调用", ModelFault::NoTools),
            (400, "Function tools are not supported here. Use /v1/responses.", ModelFault::Other),
            (400, "Unsupported keyword in the schema of tools[0]", ModelFault::Other),
            (400, "This model's maximum context length is 4096", ModelFault::TooLong),
            (403, "Flagged by moderation", ModelFault::Declined),
            (500, "Error in the tool router. Please contact support.", ModelFault::Other),
        ];
        for (status, cause, expected) in cases {
            assert_eq!(fault(&Failure::example(status, cause)), expected, "{cause}");
        }
        assert_eq!(fault(&Failure::unreachable("Connection refused")), ModelFault::Address);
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
