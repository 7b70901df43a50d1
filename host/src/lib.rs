//! The client side of MCP, which the protocol calls a host: a chat, a model evaluation, a
//! tournament and a traffic tap.

pub mod battlesnake;
pub mod chat;
pub mod columns;
mod contest;
mod conversation;
pub mod disk;
pub mod eval;
mod http;
mod mcp;
mod model;
pub mod path;
mod process;
mod settings_file;
pub mod tap;
pub mod terminal;
pub mod tournament;

/// The exit code after Ctrl-C, as a shell gives it.
const INTERRUPTED: u8 = 130;

/// An MCP connection to the relay that this process joined or started.
pub struct LocalRelay {
    /// Newline-delimited JSON-RPC.
    pub stream: tokio::io::DuplexStream,
    /// The page's link.
    pub url: String,
    /// Whether the relay runs in this process, and so stops with it.
    pub is_own: bool,
}
