//! The JSON body of a request, in whichever API and form the provider accepts.

use serde::Serialize;
use serde_json::Value;

use super::{anthropic, chat_completions, responses};
use crate::{
    Api, JsonObject, Message, Profile, Request, Tool,
    negotiation::{OmittedParts, Part},
    schema,
};

/// The allowance for what a provider adds to a prompt: its chat template and tool instructions.
const TEMPLATE_TOKENS: u64 = 500;
/// The most tokens that a small picture is known to be billed as.
const PICTURE_TOKENS: u64 = 30_000;

/// The body of a request. It is written once, and only its token limit changes between attempts.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Body {
    fields: JsonObject,
    /// The field that holds the token limit, or `None` if the user's extra body controls it.
    #[serde(skip)]
    limit_field: Option<&'static str>,
}

/// Two bodies are equal if they send the same fields.
impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        self.fields == other.fields
    }
}

impl Body {
    /// Writes `request` without the `omitted` parts, and then applies the user's extra body.
    pub fn new(
        profile: &Profile,
        request: &Request,
        omitted: OmittedParts,
        token_limit: Option<u32>,
    ) -> Self {
        let mut fields = write_api_fields(profile, request, omitted);
        let limit_field = match profile.api {
            Api::Openai => chat_completions::limit_field(profile, omitted),
            Api::Responses => "max_output_tokens",
            Api::Anthropic => "max_tokens",
        };
        fields.insert(limit_field.into(), token_limit.into());
        fields.insert("stream".into(), omitted.keeps(Part::Streaming).into());
        fields.extend(profile.extra_body.clone());
        if omitted.keeps(Part::ReasoningSummary) {
            match profile.api {
                Api::Openai => {}
                Api::Responses => responses::ask_for_summary(&mut fields),
                Api::Anthropic => anthropic::ask_for_summary(&mut fields),
            }
        }
        fields.retain(|_, value| !value.is_null());
        let is_overridden = profile.extra_body.contains_key(limit_field);
        Self { fields, limit_field: (!is_overridden).then_some(limit_field) }
    }

    /// Sets or removes the limit on the reply's tokens, unless the user's extra body does either.
    pub fn set_token_limit(&mut self, limit: Option<u32>) {
        let Some(field) = self.limit_field else { return };
        match limit {
            Some(limit) => self.fields.insert(field.into(), limit.into()),
            None => self.fields.shift_remove(field),
        };
    }

    /// An upper bound on the input tokens of this body, which was written from `request`. It counts
    /// one token for each byte, because no token is shorter.
    pub fn max_input_tokens(&self, request: &Request) -> u64 {
        let pictures = request.messages.iter().flat_map(Message::pictures).count() as u64;
        self.to_json().len() as u64 + TEMPLATE_TOKENS + pictures * PICTURE_TOKENS
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a JSON object can be serialised")
    }
}

/// Removes the omitted parts that all APIs share, and has the API's own writer do the rest.
fn write_api_fields(profile: &Profile, request: &Request, omitted: OmittedParts) -> JsonObject {
    let mut request = *request;
    let simple_tools: Vec<_>;
    if !omitted.keeps(Part::SchemaLimits) {
        let simplify =
            |tool: &Tool| Tool { schema: schema::without_limits(&tool.schema), ..tool.clone() };
        simple_tools = request.tools.iter().map(simplify).collect();
        request.tools = &simple_tools;
    }
    let with_instructions: Vec<_>;
    if !omitted.keeps(Part::SystemRole) {
        let instructions = Message::User(request.system.to_owned());
        with_instructions = [&[instructions], request.messages].concat();
        request.system = "";
        request.messages = &with_instructions;
        request.cached_prefixes = request.cached_prefixes.map(|length| Some(length? + 1));
    }
    let without_pictures: Vec<_>;
    if !omitted.keeps(Part::Pictures) {
        let prefix =
            |length| request.messages[..length].iter().filter_map(Message::without_pictures);
        without_pictures = prefix(request.messages.len()).collect();
        request.cached_prefixes =
            request.cached_prefixes.map(|length| Some(prefix(length?).count()));
        request.messages = &without_pictures;
    }
    let fields = match profile.api {
        Api::Openai => chat_completions::write(profile, &request, omitted),
        Api::Responses => responses::write(profile, &request, omitted),
        Api::Anthropic => anthropic::write(profile, &request, omitted),
    };
    match fields {
        Value::Object(fields) => fields,
        _ => unreachable!("every API's body is an object"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_token_limit_has_the_apis_name_and_yields_to_the_extra_body() {
        let cases = [
            (Api::Openai, json!({}), "max_tokens", json!(50)),
            (Api::Responses, json!({}), "max_output_tokens", json!(50)),
            (Api::Anthropic, json!({}), "max_tokens", json!(50)),
            (Api::Anthropic, json!({ "max_tokens": 7 }), "max_tokens", json!(7)),
            (Api::Openai, json!({ "max_tokens": null }), "max_tokens", Value::Null),
        ];
        for (api, extra, field, expected) in cases {
            let extra_body = extra.as_object().unwrap().clone();
            let profile = Profile { extra_body, ..Profile::example(api) };
            let write =
                |limit| Body::new(&profile, &Request::example(&[]), OmittedParts::NONE, limit);
            for initial in [None, Some(128_000)] {
                let mut body = write(initial);
                body.set_token_limit(Some(50));
                assert_eq!(json!(body)[field], expected, "{api:?} {extra}");
                assert!(body == write(Some(50)), "{api:?} {extra}");
                body.set_token_limit(None);
                assert!(body == write(None), "{api:?} {extra}");
            }
        }
    }

    #[test]
    fn a_reasoning_summary_is_requested_beside_the_users_own_settings() {
        let cases = [
            (Api::Responses, "reasoning", json!({ "effort": "low" }), Some(("summary", "auto"))),
            (Api::Responses, "reasoning", json!({ "summary": "concise" }), None),
            (
                Api::Anthropic,
                "thinking",
                json!({ "type": "adaptive" }),
                Some(("display", "summarized")),
            ),
            (Api::Anthropic, "thinking", json!({ "type": "disabled" }), None),
        ];
        for (api, field, mut settings, added) in cases {
            let extra_body = JsonObject::from_iter([(field.into(), settings.clone())]);
            let profile = Profile { extra_body, ..Profile::example(api) };
            let body = Body::new(&profile, &Request::example(&[]), OmittedParts::NONE, None);
            if let Some((name, value)) = added {
                settings[name] = value.into();
            }
            assert_eq!(json!(body)[field], settings);
        }
    }
}
