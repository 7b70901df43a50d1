//! OpenAI's Chat Completions API, and the ways in which compatible servers differ from it.

mod request;
mod stream;

pub use self::{
    request::{limit_field, write},
    stream::StreamDecoder,
};

/// The field in which DeepSeek, Qwen and llama.cpp send reasoning.
const REASONING_CONTENT: &str = "reasoning_content";
/// The field in which Ollama and OpenRouter send reasoning.
const REASONING: &str = "reasoning";
