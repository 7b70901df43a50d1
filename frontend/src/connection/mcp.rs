//! The page as an MCP client of its relay, for the console and for WebMCP.
//!
//! Streamable HTTP is stateless here, so each request stands alone and needs no handshake.

use serde_json::{Value, json};

use crate::route::Query;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct McpClient {
    /// The name under which it plays, and which the protocol view shows.
    pub name: &'static str,
    pub room: String,
    pub token: Option<String>,
}

impl McpClient {
    /// The relative URL to which requests are posted.
    pub fn url(&self) -> String {
        format!("mcp{}", Query::default().with("room", &self.room))
    }

    /// A JSON-RPC request. It states that the client has no capabilities, so that it is not offered
    /// the tool of the chat board.
    pub fn request(&self, method: &str, mut params: Value) -> Value {
        let client_info = json!({"name": self.name, "version": env!("CARGO_PKG_VERSION")});
        params["_meta"] = json!({
            "io.modelcontextprotocol/clientInfo": client_info,
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    }

    /// The command with which a POSIX shell calls `tool`, where `url` is [`Self::url`] in full.
    pub fn curl(&self, url: &str, tool: &str, arguments: &Value) -> String {
        let params = json!({"name": tool, "arguments": arguments});
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let header = self.token.as_ref().map(|token| format!("Authorization: Bearer {token}"));
        let header = header.map_or(String::new(), |header| format!(" -H {}", quoted(&header)));
        format!("curl {}{header} -d {}", quoted(url), quoted(&body.to_string()))
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_in_a_shell() {
        assert_eq!(quoted("it's $(x)"), r"'it'\''s $(x)'");
    }
}
