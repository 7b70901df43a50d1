//! A streaming client for language models that call tools. It speaks OpenAI's Responses and Chat
//! Completions, and Anthropic's Messages.
//!
//! ```
//! use clap::Parser;
//! use snake_llm::{Api, Error, Message, Model, Progress, Provider, Request, Unmetered};
//!
//! /// Prints the model's reply as it streams, and returns the whole text.
//! async fn ask(model: &Model, question: &str) -> Result<String, Error> {
//!     let messages = [Message::User(question.to_owned())];
//!     let request =
//!         Request { system: "", tools: &[], messages: &messages, cached_prefixes: [None; 2] };
//!     let mut print_text = |progress: Progress| {
//!         if let Progress::Text(piece) = progress {
//!             print!("{piece}");
//!         }
//!     };
//!     Ok(model.reply(&request, &Unmetered, &mut print_text).await?.text)
//! }
//!
//! #[derive(Parser)]
//! struct Flags {
//!     #[command(flatten)]
//!     provider: Provider,
//! }
//!
//! // Creating a model resolves its API, address and key, and contacts nothing.
//! let flags = Flags::parse_from(["demo", "--base-url=localhost:11434/v1", "--api=openai"]);
//! let model = Model::new("qwen3", &flags.provider)?;
//! assert_eq!(model.profile.api, Api::Openai);
//! assert_eq!(model.base_url().as_str(), "http://localhost:11434/");
//! # anyhow::Ok(())
//! ```
//!
//! # Design
//!
//! Most of the work is tolerating "compatible" servers and gateways, which provider SDKs leave to
//! the caller: they repeat or renumber tool calls, reject optional fields, and report errors and
//! token counts in places of their own. Replies are therefore read as untyped JSON. Each kind of
//! fault is handled once for all APIs, by what a provider does and not by which provider it is.
//!
//! | File | Decides |
//! |---|---|
//! | `model.rs` | The order of attempts: metering, retries and negotiation |
//! | `apis/` | How each API's request is written, and how its events are read |
//! | `reply/calls.rs` | Which tool calls the fragments of a stream make |
//! | `reply/finish_reason.rs` | Whether a reply is complete, truncated or failed |
//! | `reply/repair.rs` | What becomes of calls that were truncated or given no id |
//! | `reply/text_calls.rs` | Which calls a model wrote as text |
//! | `reply/usage.rs` | The token counts, wherever in a stream they come |
//! | `failure/` | An error's cause, and whether and when to retry |
//! | `negotiation/` | Which optional part to omit from a rejected request, and its token limit |
//! | `settings/keys.rs` | Which API key an address is sent |

mod apis;
mod error;
mod failure;
mod json;
mod message;
mod meter;
mod model;
mod negotiation;
mod overflow;
mod progress;
mod reply;
mod schema;
mod settings;
mod tokens;
mod transport;

pub use self::{
    error::{Error, Explanation},
    json::JsonObject,
    message::{
        Exchange, Message, Picture, Reply, Request, TRUNCATION_NOTICE, Tool, ToolCall, ToolResult,
    },
    meter::{Demand, Meter, OutputDemand, Permit, Unmetered},
    model::Model,
    overflow::ContextOverflow,
    progress::{Listener, Progress},
    schema::flatten_schema_root,
    settings::{Api, KeySource, MODEL_VARIABLE, Profile, Provider, SETUP_HELP, key_variables},
    tokens::Tokens,
};
