//! The client side of MCP, which the protocol calls a host: a chat and a traffic tap.

pub mod chat;
pub mod conversation;
pub mod mcp;
mod process;
pub mod settings_file;
pub mod tap;

/// The exit code after Ctrl-C, as a shell gives it.
pub const INTERRUPTED: u8 = 130;

/// An MCP connection to the relay that this process joined or started.
pub struct LocalRelay {
    /// Newline-delimited JSON-RPC.
    pub stream: tokio::io::DuplexStream,
    /// The page's link.
    pub url: String,
    /// Whether the relay runs in this process, and so stops with it.
    pub is_own: bool,
}
