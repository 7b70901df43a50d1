//! The MCP server, for every transport and every revision of the protocol.
//!
//! [`Handler`] receives each request from rmcp and passes it to [`tool_calls`], [`resources`],
//! [`prompts`] or [`updates`]. Those reach the relay through a
//! [`RelayClient`](crate::forwarding::RelayClient), so they work whichever process runs it.
//!
//! Stdio and HTTP+SSE share [`LineTransport`]. The HTTP routes are in `http::mcp`. Every
//! transport passes its messages to a [`Recorder`].

mod batch;
mod call_queue;
mod chat_board;
mod errors;
mod handler;
mod line_transport;
mod malformed;
mod prompts;
mod recording;
mod resources;
pub mod stdio;
mod tool_calls;
mod updates;

pub use self::{
    batch::split_batch,
    call_queue::CallQueue,
    chat_board::BoardCall,
    handler::Handler,
    line_transport::{ClientEnd, LineTransport, MAX_LINE_BYTES},
    prompts::ReviewText,
    recording::{PendingReport, Recorder, Reporter, Reports},
    resources::{ReadResource, ResourceRevision},
    tool_calls::{content_blocks, model_tools},
};
