//! The client side of MCP, which the protocol calls a host: it connects a language model to the
//! tools of MCP servers.
//!
//! | Item | Is |
//! |---|---|
//! | [`Connection`] | One connected MCP server |
//! | [`Toolbox`] | The tools of several servers, under the names that a model sees |
//! | [`Conversation`] | A model's history, trimmed to a budget |
//! | [`ChatLoop`] | The loop of replies and tool calls, which knows nothing of its front end |
//! | [`chat`] | `snake-mcp chat`: that loop in a terminal, with the servers of a settings file |
//! | [`tap`] | `snake-mcp tap`: a proxy that logs a stdio server's traffic |
//!
//! A conversation is valid wherever a turn is stopped, because every tool call has a result:
//!
//! ```
//! use snake_llm::{Message, Reply, ToolCall, ToolResult};
//! use snake_mcp_client::Conversation;
//!
//! let mut conversation = Conversation::new(32);
//! conversation.push_user("Move twice.");
//!
//! let call = ToolCall { name: "move_step".into(), ..ToolCall::default() };
//! let results = conversation.push_reply(Reply { calls: vec![call; 2], ..Reply::default() });
//! results[0] = ToolResult { text: "Moved.".into(), ..ToolResult::default() };
//!
//! let request = conversation.request("You play snake.", &[]);
//! let Message::Exchange(exchange) = &request.messages[1] else { unreachable!() };
//! assert_eq!(exchange.results[0].text, "Moved.");
//! assert_eq!(exchange.results[1].text, "Not run: the turn was stopped.");
//! ```

pub mod chat;
mod chat_loop;
mod config;
mod connection;
mod conversation;
mod output;
mod process;
pub mod tap;
mod toolbox;

pub use self::{
    chat_loop::{ChatEvent, ChatLoop, TurnError},
    connection::{Connection, LocalRelay},
    conversation::Conversation,
    output::{ReportedState, ToolOutput},
    toolbox::{Toolbox, unknown_tool_message},
};
