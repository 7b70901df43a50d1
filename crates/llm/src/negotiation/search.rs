//! The search for the optional parts that a provider rejects.
//!
//! Each attempt changes one part: first those that the rejection seems to name, then those that are
//! cheap to omit. The last attempt omits all of the cheap ones together.

use super::parts::{OmittedParts, PARTS};
use crate::{apis::Body, failure::Failure};

/// The most forms of one request that are sent.
const MAX_ATTEMPTS: usize = 12;

/// The search for a form of one request that the provider accepts.
pub struct PartSearch {
    candidate: OmittedParts,
    /// The form that has got furthest. Its failure is the one to report if no form is accepted.
    best: Option<Rejected>,
    tried: Vec<OmittedParts>,
}

struct Rejected {
    form: OmittedParts,
    failure: Failure,
}

impl PartSearch {
    pub fn starting_at(candidate: OmittedParts) -> Self {
        Self { candidate, best: None, tried: Vec::new() }
    }

    /// The form to send next.
    pub fn candidate(&self) -> OmittedParts {
        self.candidate
    }

    /// Chooses the next candidate after the current one has met `failure`. `write_body` writes the
    /// request in any form. If no candidate is left, this returns the failure to report.
    pub fn advance(
        mut self,
        failure: Failure,
        write_body: impl Fn(OmittedParts) -> Body,
    ) -> Result<Self, Failure> {
        if !failure.may_be_about_a_part() {
            return Err(failure);
        }
        self.tried.push(self.candidate);
        let latest = Rejected { form: self.candidate, failure };
        let best = match self.best {
            Some(best) if !latest.improves_on(&best) => best,
            _ => latest,
        };
        let untried =
            best.candidates(write_body).into_iter().find(|form| !self.tried.contains(form));
        let Some(mut candidate) = untried else { return Err(best.failure) };
        if self.tried.len() >= MAX_ATTEMPTS {
            return Err(best.failure);
        }
        // A vague rejection may be transient, so the same form is sent again before any part is
        // blamed.
        if self.tried.len() == 1 && !best.failure.blames_the_request() {
            candidate = best.form;
        }
        Ok(Self { candidate, best: Some(best), tried: self.tried })
    }
}

impl Rejected {
    /// Whether this form omits a part that the rejection of `earlier` named, and the provider now
    /// objects to something else. Numbers, such as request ids, are ignored in the comparison.
    fn improves_on(&self, earlier: &Self) -> bool {
        let wording = |failure: &Failure| failure.message.replace(char::is_numeric, "");
        let newly_omitted = PARTS.iter().find(|info| {
            earlier.form.keeps(info.part) && earlier.form.toggled(info.part) == self.form
        });
        newly_omitted.is_some_and(|info| earlier.failure.mentions(info.keywords))
            && wording(&earlier.failure) != wording(&self.failure)
    }

    /// The forms to try after this rejection, in order. Toggling may also restore an omitted part.
    /// A part that makes no difference to this request's body is skipped.
    fn candidates(&self, write_body: impl Fn(OmittedParts) -> Body) -> Vec<OmittedParts> {
        let sent = write_body(self.form);
        let relevant = PARTS.iter().filter(|info| write_body(self.form.toggled(info.part)) != sent);
        let (mut suspects, unnamed): (Vec<_>, Vec<_>) =
            relevant.partition(|info| self.failure.mentions(info.keywords));
        if self.failure.is_bad_request() {
            suspects.extend(unnamed.into_iter().filter(|info| info.is_guessed));
        }
        let all_guesses = suspects
            .iter()
            .filter(|info| info.is_guessed && self.form.keeps(info.part))
            .fold(self.form, |form, info| form.toggled(info.part));
        suspects.iter().map(|info| self.form.toggled(info.part)).chain([all_guesses]).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{
        Api, Exchange, Message, Profile, Request, Tool, ToolResult,
        apis::decode,
        negotiation::Part::{self, *},
    };

    /// A reply in `api` that has each kind of reasoning, one tool call and no text.
    fn reply_with_reasoning(api: Api) -> Value {
        match api {
            Api::Openai => json!({ "choices": [{ "message": {
                "reasoning": "Down.",
                "reasoning_content": "Down.",
                "reasoning_details": [{ "data": "sealed" }],
                "tool_calls": [{ "id": "x", "function": { "name": "go", "arguments": "{}" } }],
            } }] }),
            Api::Responses => json!({ "output": [
                { "type": "reasoning", "id": "rs_1", "encrypted_content": "sealed" },
                { "type": "function_call", "id": "fc_1", "call_id": "x", "name": "go" },
            ] }),
            Api::Anthropic => json!({ "type": "message", "content": [
                { "type": "thinking", "thinking": "Down.", "signature": "sealed" },
                { "type": "tool_use", "id": "x", "name": "go", "input": {} },
            ] }),
        }
    }

    /// Negotiates with `provider`, which may reject each body. Returns the parts that the accepted
    /// form omits, or else the reported message, and the number of attempts.
    fn negotiate(
        api: Api,
        mut provider: impl FnMut(&str) -> Option<Failure>,
    ) -> (Result<Vec<Part>, String>, usize) {
        let (reply, _) = decode(api, [&reply_with_reasoning(api)]);
        let exchange =
            Exchange { reply, results: vec![ToolResult::default()], follows_edit: false };
        let messages = [Message::User("Move.".into()), Message::Exchange(exchange)];
        let schema = json!({ "type": "array", "minItems": 1 }).as_object().unwrap().clone();
        let tools = [Tool { name: "go".into(), description: String::new(), schema }];
        let request = Request { system: "Be brief.", tools: &tools, ..Request::example(&messages) };
        let write_body = |form| Body::new(&Profile::example(api), &request, form, Some(99));

        let mut search = PartSearch::starting_at(OmittedParts::NONE);
        let mut attempts = 0;
        loop {
            attempts += 1;
            let form = search.candidate();
            let body = write_body(form).to_json();
            assert!(body.contains("Be brief."), "every form has the system prompt: {body}");
            let Some(failure) = provider(&body) else {
                let omitted = PARTS.iter().map(|info| info.part).filter(|&part| !form.keeps(part));
                return (Ok(omitted.collect()), attempts);
            };
            match search.advance(failure, write_body) {
                Ok(next) => search = next,
                Err(failure) => return (Err(failure.message), attempts),
            }
        }
    }

    fn reject_if(condition: bool, message: &str) -> Option<Failure> {
        condition.then(|| Failure::example(400, message))
    }

    #[test]
    fn the_one_part_that_a_provider_rejects_is_found() {
        use Api::{Anthropic, Openai, Responses};
        let cases = [
            (Openai, r#""content":"","#, "text content blocks must be non-empty", EmptyContent),
            (Openai, r#""content":"","#, "Provider returned error", EmptyContent),
            (
                Openai,
                "reasoning_content",
                "'reasoning_content' is unsupported",
                ReasoningContentField,
            ),
            (Openai, "reasoning_content", "请求参数有误", ReasoningContentField),
            (Openai, "stream_options", "Extra inputs are not permitted", UsageOption),
            (Openai, r#""max_tokens""#, "Use 'max_completion_tokens' instead.", TokenLimitName),
            (Openai, r#""role":"system""#, "Developer instruction is not enabled", SystemRole),
            (Openai, "minItems", "Invalid schema for function 'go'", SchemaLimits),
            (Openai, r#""stream":true"#, "You must be verified to stream", Streaming),
            (Anthropic, "cache_control", "Invalid request", CacheMarks),
            (
                Responses,
                "encrypted_content",
                "Encrypted content is not supported.",
                SignedReasoning,
            ),
            (Responses, r#""id":"rs_"#, "Item with id 'rs_1' not found.", ItemIds),
            (Responses, r#""summary":"auto""#, "Verify to generate summaries.", ReasoningSummary),
            (Responses, r#""strict""#, "Unknown parameter: 'tools[0].strict'.", StrictFlag),
        ];
        for (api, rejected_text, message, part) in cases {
            let (result, _) =
                negotiate(api, |body| reject_if(body.contains(rejected_text), message));
            assert_eq!(result, Ok(vec![part]), "{message}");
        }
    }

    #[test]
    fn a_rejection_that_a_gateway_passes_on_as_a_server_error_is_understood() {
        let provider = |body: &str| {
            body.contains("stream_options")
                .then(|| Failure::example(500, "Unknown field stream_options"))
        };
        assert_eq!(negotiate(Api::Openai, provider), (Ok(vec![UsageOption]), 2));
    }

    #[test]
    fn named_parts_are_omitted_one_after_another() {
        let provider = |body: &str| {
            reject_if(body.contains(r#""reasoning":"#), "'reasoning' is unsupported")
                .or(reject_if(body.contains(r#""content":"","#), "content must not be empty"))
                .or(reject_if(body.contains(r#""system""#), "the system role is not supported"))
        };
        let omitted = vec![EmptyContent, ReasoningField, SystemRole];
        assert_eq!(negotiate(Api::Openai, provider), (Ok(omitted), 4));
    }

    #[test]
    fn a_part_is_found_without_a_hint_and_a_required_one_is_kept() {
        let provider = |body: &str| {
            let is_wrong = body.contains("stream_options") || !body.contains("reasoning_content");
            reject_if(is_wrong, "Invalid request")
        };
        assert_eq!(negotiate(Api::Openai, provider), (Ok(vec![UsageOption]), 3));
    }

    #[test]
    fn two_parts_are_found_without_a_hint() {
        let provider = |body: &str| {
            reject_if(body.contains("stream_options") || body.contains(r#""content":"","#), "No")
        };
        let omitted = negotiate(Api::Openai, provider).0.unwrap();
        assert!(omitted.contains(&UsageOption) && omitted.contains(&EmptyContent), "{omitted:?}");
    }

    #[test]
    fn a_rejection_that_does_not_recur_costs_no_part() {
        for message in ["Upstream error", "System busy", "The reasoning model is unavailable"] {
            let mut rejection = reject_if(true, message);
            assert_eq!(negotiate(Api::Openai, |_| rejection.take()), (Ok(vec![]), 2), "{message}");
        }
    }

    #[test]
    fn a_rejection_that_no_part_explains_is_reported_as_it_came() {
        // The first is sent twice, then without each of five guesses, and then without them all.
        let cases = [("No such model", 8), ("The content exceeds the context length", 1)];
        for (message, attempts) in cases {
            let expected = (Err(format!("HTTP 400 Bad Request: {message}")), attempts);
            assert_eq!(negotiate(Api::Openai, |_| reject_if(true, message)), expected);
        }
    }
}
