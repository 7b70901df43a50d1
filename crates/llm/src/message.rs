//! What is said to and by a model, whichever API carries it.

use serde::Serialize;
use serde_json::{Map, Value};
use snake_system::encoding::decode_json;

use super::tokens::Tokens;

pub type JsonObject = Map<String, Value>;

/// A tool, as a model is told of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub schema: JsonObject,
}

/// All that a model is sent for one reply.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Empty if there is none.
    pub system: &'a str,
    pub tools: &'a [Tool],
    pub messages: &'a [Message],
    /// The lengths of the prefixes of `messages` that the next request will repeat unchanged, and
    /// that are therefore worth writing to the provider's cache.
    pub cached_prefixes: [Option<usize>; 2],
}

impl Request<'_> {
    /// Whether the message at `index` is the last of a prefix that is to be cached.
    pub fn ends_cached_prefix(&self, index: usize) -> bool {
        self.cached_prefixes.contains(&Some(index + 1))
    }
}

#[derive(Clone, Debug)]
pub enum Message {
    User(String),
    /// Shown by the user, with the words before it.
    Picture(Picture),
    /// A reply and the result of each of its calls. Providers refuse one without the other.
    Exchange(Exchange),
}

impl Message {
    pub fn pictures(&self) -> Vec<&Picture> {
        match self {
            Self::User(_) => Vec::new(),
            Self::Picture(picture) => vec![picture],
            Self::Exchange(step) => step.pictures().collect(),
        }
    }

    /// What is left of it without pictures.
    pub fn in_words(&self) -> Option<Self> {
        let mut message = self.clone();
        match &mut message {
            Self::User(_) => {}
            Self::Picture(_) => return None,
            Self::Exchange(step) => step.results.iter_mut().for_each(ToolResult::drop_pictures),
        }
        Some(message)
    }
}

/// An image, for a model that sees.
#[derive(Clone, Debug)]
pub struct Picture {
    pub mime_type: String,
    pub base64: String,
}

impl Picture {
    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.mime_type, self.base64)
    }
}

/// A model's reply, and the results of its calls.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub reply: Reply,
    pub results: Vec<ToolResult>,
    /// Whether anything before the reply has changed since the model wrote it.
    pub follows_edit: bool,
}

impl Exchange {
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.results.iter().flat_map(|result| &result.pictures)
    }
}

/// What a model answered: text, calls, or both.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// What the provider wants back with this reply, in its own form: reasoning and signatures.
    pub echo: JsonObject,
    pub tokens: Option<Tokens>,
    /// The name that the provider gave the model which wrote it.
    pub served_model: Option<String>,
    /// Whether it ran into the limit on tokens.
    pub is_truncated: bool,
    /// Whether its stream closed with no reason given, so that its end may be missing.
    pub is_unconfirmed: bool,
}

impl Reply {
    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty() && self.calls.is_empty()
    }

    /// Whether it was cut at `limit` tokens, and not at some lower limit of the provider's.
    pub(super) fn has_reached(&self, limit: u32) -> bool {
        // A provider's count can fall a few tokens short of the limit at which it stopped.
        let nearly = u64::from(limit) * 9 / 10;
        self.is_truncated && self.tokens.is_some_and(|tokens| tokens.output >= nearly)
    }
}

/// A model's call of a tool.
#[derive(Clone, Debug, Default)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// As the model wrote them, so not always JSON.
    pub arguments: String,
    pub echo: JsonObject,
}

impl ToolCall {
    /// The arguments as the history has them. Servers parse those, so broken ones would fail
    /// every later request.
    pub fn valid_arguments(&self) -> Value {
        self.parse_arguments().unwrap_or_default().into()
    }

    /// The arguments, or what to tell the model about them.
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

#[derive(Clone, Debug, Default)]
pub struct ToolResult {
    pub text: String,
    pub is_error: bool,
    /// The room whose board is in the text.
    pub board_of: Option<String>,
    pub pictures: Vec<Picture>,
}

impl ToolResult {
    pub fn error(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: true, ..Self::default() }
    }

    /// Leaves a word in their place.
    pub fn drop_pictures(&mut self) {
        if !std::mem::take(&mut self.pictures).is_empty() {
            self.text += "\n[picture left out]";
        }
    }

    /// For an API that has no flag for an error.
    pub fn marked_text(&self) -> String {
        format!("{}{}", if self.is_error { "Error: " } else { "" }, self.text)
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
