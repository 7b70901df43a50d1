//! The wire formats of the three APIs. Each has a request writer and a stream decoder.

mod anthropic;
mod body;
mod chat_completions;
mod responses;

use reqwest::RequestBuilder;
use serde_json::Value;

pub use self::body::Body;
use crate::{Api, Listener, Reply};

/// Builds one reply from the events of one API. A body that was not streamed counts as one event.
pub trait Decoder: Send {
    fn read(&mut self, event: &Value, listener: &mut Listener);

    /// Whether the API's own closing event has come. Like `[DONE]`, it gives no finish reason.
    fn is_closed(&self) -> bool {
        false
    }

    /// The reply, and the finish reasons that the provider gave. There are none if the provider
    /// never ended the reply.
    fn finish(self: Box<Self>) -> (Reply, Vec<String>);
}

pub fn decoder(api: Api) -> Box<dyn Decoder> {
    match api {
        Api::Openai => Box::<chat_completions::StreamDecoder>::default(),
        Api::Responses => Box::<responses::StreamDecoder>::default(),
        Api::Anthropic => Box::<anthropic::StreamDecoder>::default(),
    }
}

/// Adds the API key, and any other header that `api` requires.
pub fn with_headers(api: Api, request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
    let request = match api {
        Api::Openai | Api::Responses => request,
        Api::Anthropic => request.header("anthropic-version", anthropic::VERSION),
    };
    let Some(key) = key else { return request };
    match api {
        Api::Openai | Api::Responses => request.bearer_auth(key),
        Api::Anthropic => request.header("x-api-key", key),
    }
}

/// Decodes `events` at once.
#[cfg(test)]
pub fn decode<'a>(api: Api, events: impl IntoIterator<Item = &'a Value>) -> (Reply, Vec<String>) {
    let mut decoder = decoder(api);
    for event in events {
        decoder.read(event, &mut |_| {});
    }
    decoder.finish()
}
