//! The client side of MCP, which the protocol calls a host: a chat and a traffic tap.

pub mod chat;
mod config;
mod connection;
mod conversation;
mod output;
mod process;
pub mod tap;
mod toolbox;

pub use self::{
    connection::{Connection, LocalRelay},
    conversation::Conversation,
    output::{ReportedState, ToolOutput},
    toolbox::{Toolbox, unknown_tool_message},
};
