//! The JSON body of a request, in whichever API and form the provider takes.

use serde_json::Value;

use super::{
    anthropic,
    message::{Message, Request, Tool},
    openai,
    optional::{Omitted, Part},
    responses, schema,
    settings::{Api, Profile},
};

/// The allowance for what a provider adds to a prompt: its chat template and tool instructions.
const TEMPLATE_TOKENS: u64 = 500;
/// The most that a small picture is known to be billed as.
const PICTURE_TOKENS: u64 = 30_000;

/// `limit` is the most tokens in the reply.
pub fn write(profile: &Profile, request: &Request, omitted: Omitted, limit: Option<u32>) -> Value {
    let mut request = *request;
    let plain_tools: Vec<_>;
    if !omitted.keeps(Part::SchemaLimits) {
        let plain = |it: &Tool| Tool { schema: schema::without_limits(&it.schema), ..it.clone() };
        plain_tools = request.tools.iter().map(plain).collect();
        request.tools = &plain_tools;
    }
    let with_instructions: Vec<_>;
    if !omitted.keeps(Part::SystemRole) {
        let instructions = Message::User(std::mem::take(&mut request.system).to_owned());
        with_instructions = [&[instructions], request.messages].concat();
        request.messages = &with_instructions;
        request.cached_prefixes = request.cached_prefixes.map(|length| Some(length? + 1));
    }
    let without_pictures: Vec<_>;
    if !omitted.keeps(Part::Pictures) {
        let in_words = |length| request.messages[..length].iter().filter_map(Message::in_words);
        without_pictures = in_words(request.messages.len()).collect();
        request.cached_prefixes = request.cached_prefixes.map(|it| Some(in_words(it?).count()));
        request.messages = &without_pictures;
    }
    let mut body = match profile.api {
        Api::Openai => openai::body(profile, &request, omitted, limit),
        Api::Responses => responses::body(profile, &request, omitted, limit),
        Api::Anthropic => anthropic::body(profile, &request, omitted, limit),
    };
    body["stream"] = omitted.keeps(Part::Streaming).into();
    if let Value::Object(fields) = &mut body {
        fields.extend(profile.extra_body.clone());
        if omitted.keeps(Part::ReasoningSummary) {
            match profile.api {
                Api::Openai => {}
                Api::Responses => responses::ask_for_summary(fields),
                Api::Anthropic => anthropic::ask_for_summary(fields),
            }
        }
        fields.retain(|_, value| !value.is_null());
    }
    body
}

/// An upper bound on the input tokens of `request`, written as `body`. No token is under a byte.
pub fn most_input_tokens(request: &Request, body: &Value) -> u64 {
    let pictures = request.messages.iter().flat_map(Message::pictures).count() as u64;
    body.to_string().len() as u64 + TEMPLATE_TOKENS + pictures * PICTURE_TOKENS
}
