//! Requests and replies, independent of the API that carries them.

use serde::Serialize;
use serde_json::Value;
use snake_system::encoding::decode_json;

use crate::{JsonObject, Tokens};

/// What to tell a model whose reply was truncated before it made a tool call.
pub const TRUNCATION_NOTICE: &str = "\
Your last reply was cut off at the token limit, and no call in it was run. Think and write less, \
and make your call early.";

/// The definition of a tool that a model may call.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of the tool's arguments.
    pub schema: JsonObject,
}

/// Everything that a model is sent for one reply.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The system prompt, which is empty if there is none.
    pub system: &'a str,
    pub tools: &'a [Tool],
    pub messages: &'a [Message],
    /// The lengths of the prefixes of `messages` that the next request will repeat unchanged, and
    /// that are therefore worth writing to the provider's prompt cache.
    pub cached_prefixes: [Option<usize>; 2],
}

impl<'a> Request<'a> {
    /// Whether the message at `index` is the last of a prefix that is to be cached.
    pub(crate) fn ends_cached_prefix(&self, index: usize) -> bool {
        self.cached_prefixes.contains(&Some(index + 1))
    }

    /// A request with only `messages`.
    #[cfg(test)]
    pub(crate) fn example(messages: &'a [Message]) -> Self {
        Self { system: "", tools: &[], messages, cached_prefixes: [None; 2] }
    }
}

/// One entry of a conversation's history.
#[derive(Clone, Debug)]
pub enum Message {
    User(String),
    /// A picture from the user, which belongs with the text before it.
    Picture(Picture),
    Exchange(Exchange),
}

impl Message {
    /// The pictures in this message, whether the user or a tool supplied them.
    pub fn pictures(&self) -> Vec<&Picture> {
        match self {
            Self::User(_) => Vec::new(),
            Self::Picture(picture) => vec![picture],
            Self::Exchange(exchange) => exchange.pictures().collect(),
        }
    }

    /// This message without its pictures, or `None` if it is only a picture.
    pub(crate) fn without_pictures(&self) -> Option<Self> {
        let mut message = self.clone();
        match &mut message {
            Self::User(_) => {}
            Self::Picture(_) => return None,
            Self::Exchange(exchange) => exchange.drop_pictures(),
        }
        Some(message)
    }
}

/// An image for a model that has vision.
#[derive(Clone, Debug)]
pub struct Picture {
    pub mime_type: String,
    pub base64: String,
}

impl Picture {
    pub(crate) fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.mime_type, self.base64)
    }
}

/// A model's reply and the results of its tool calls. They are one entry of the history, because
/// providers reject a call without its result, and a result without its call.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub reply: Reply,
    /// One result for each of the reply's calls, in the same order.
    pub results: Vec<ToolResult>,
    /// Whether anything before the reply has changed since the model wrote it. That can invalidate
    /// the signature of its reasoning.
    pub follows_edit: bool,
}

impl Exchange {
    /// The pictures in the results.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.results.iter().flat_map(|result| &result.pictures)
    }

    /// Removes the pictures from the results, and says so in each result that had any.
    pub fn drop_pictures(&mut self) {
        for result in self.results.iter_mut().filter(|result| !result.pictures.is_empty()) {
            result.pictures.clear();
            result.text += "\n[picture left out]";
        }
    }
}

/// What a model answered: text, tool calls, or both.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Fields in the provider's own format, such as reasoning and signatures, that are echoed back
    /// with this reply in later requests.
    pub echo: JsonObject,
    /// The provider's token counts, if it reported any.
    pub tokens: Option<Tokens>,
    /// The name under which the provider says that it served the model.
    pub served_model: Option<String>,
    /// Whether the reply stopped at a token limit.
    pub is_truncated: bool,
    /// Whether the stream closed without a finish reason, so that the reply's end may be missing.
    pub is_unconfirmed: bool,
}

impl Reply {
    /// Whether the reply has neither text nor a tool call.
    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty() && self.calls.is_empty()
    }

    /// Whether the reply was truncated at `limit` tokens, and not at a lower limit of the provider.
    pub(crate) fn was_truncated_at(&self, limit: u32) -> bool {
        // A provider's count can fall a few tokens short of the limit at which it stopped.
        let threshold = u64::from(limit) * 9 / 10;
        self.is_truncated && self.tokens.is_some_and(|tokens| tokens.output >= threshold)
    }
}

/// A model's call of a tool.
#[derive(Clone, Debug, Default)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// The arguments as the model wrote them, which may not be valid JSON.
    pub arguments: String,
    /// Fields in the provider's own format that are echoed back with this call.
    pub echo: JsonObject,
}

impl ToolCall {
    /// The parsed arguments, or an empty object if they are invalid. The history holds this form,
    /// because servers parse earlier calls, and invalid arguments would fail every later request.
    pub fn valid_arguments(&self) -> Value {
        self.parse_arguments().unwrap_or_default().into()
    }

    /// Parses the arguments. Blank text and `null` count as an empty object.
    ///
    /// # Errors
    ///
    /// Returns a message for the model if the arguments are not a JSON object.
    pub fn parse_arguments(&self) -> Result<JsonObject, String> {
        let parse = |text: &str| match text.trim() {
            "" => Ok(Value::Null),
            text => serde_json::from_str(&decode_json(text.as_bytes())),
        };
        let parsed = match parse(&self.arguments) {
            // Some models encode the object twice.
            Ok(Value::String(inner)) => parse(&inner),
            parsed => parsed,
        };
        let cause = match parsed {
            Ok(Value::Object(arguments)) => return Ok(arguments),
            Ok(Value::Null) => return Ok(JsonObject::new()),
            Ok(_) => "are not a JSON object".to_owned(),
            Err(error) => format!("are not valid JSON ({error})"),
        };
        let written: String = self.arguments.chars().take(200).collect();
        Err(format!(
            "The arguments {cause}, so nothing was done. Call it again with one JSON object. \
             You wrote: {written}"
        ))
    }
}

/// What a model is told that a tool call returned.
#[derive(Clone, Debug, Default)]
pub struct ToolResult {
    pub text: String,
    pub is_error: bool,
    /// The room whose board is drawn in `text`, if any. A history uses it to drop old boards.
    pub board_of: Option<String>,
    pub pictures: Vec<Picture>,
}

impl ToolResult {
    pub fn error(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: true, ..Self::default() }
    }

    /// The text, which starts with `Error: ` if the call failed. OpenAI's APIs have no error flag.
    pub(crate) fn text_with_error_prefix(&self) -> String {
        if self.is_error { format!("Error: {}", self.text) } else { self.text.clone() }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(arguments: &str) -> Result<Value, String> {
        ToolCall { arguments: arguments.into(), ..ToolCall::default() }
            .parse_arguments()
            .map(Value::from)
    }

    #[test]
    fn loose_arguments_are_read_as_meant() {
        for nothing in ["", " ", "null", "{}"] {
            assert_eq!(parse(nothing), Ok(json!({})));
        }
        assert_eq!(parse(r#""{\"a\":1}""#), Ok(json!({ "a": 1 })));
    }

    #[test]
    fn broken_arguments_are_quoted_back() {
        assert!(parse(r#"{"a":"#).unwrap_err().ends_with(r#"You wrote: {"a":"#));
        assert!(parse("[1]").unwrap_err().contains("not a JSON object"));
    }
}
