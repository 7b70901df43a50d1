//! OpenAI's Responses API.
//!
//! The client trims the history itself, so the provider is asked to store nothing. Reasoning then
//! arrives encrypted, and is echoed back with each request.

mod request;
mod stream;

pub use self::{
    request::{ask_for_summary, write},
    stream::StreamDecoder,
};

/// The field of a reply's echo that holds its output items, in their order.
const OUTPUT: &str = "output";
