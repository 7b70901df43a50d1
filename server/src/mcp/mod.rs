//! The MCP server: one handler, which every transport and every protocol revision reaches.

mod chat_board;
mod handler;
mod line_transport;
#[cfg(unix)]
mod polled;
mod prompts;
mod queue;
mod quotations;
mod resources;
pub mod stdio;
mod unreadable;
mod updates;

pub use self::{
    chat_board::BoardCall,
    handler::{CallContext, Handler, content, model_tools},
    line_transport::{LineTransport, MAX_LINE_BYTES, parse_batch},
    prompts::ReviewText,
    queue::Queue,
    resources::{ReadResource, ResourceRevision},
};
