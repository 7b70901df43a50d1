//! Anthropic's Messages API.

mod request;
mod stream;

pub use self::{
    request::{ask_for_summary, mark_for_cache, write},
    stream::StreamDecoder,
};

/// The value of the `anthropic-version` header.
pub const VERSION: &str = "2023-06-01";
/// The field of a reply's echo that holds its content blocks, in their order.
const CONTENT: &str = "content";
