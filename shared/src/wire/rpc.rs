//! MCP's JSON-RPC messages, as the protocol view lists them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::one_line;

/// The tool by which the board inside a chat polls its game. No model calls it.
pub const BOARD_TOOL: &str = "app_board";
/// The `error` of a request that got no response.
pub const CANCELLED: &str = "cancelled";

const CLIENT_INFO_KEY: &str = "io.modelcontextprotocol/clientInfo";
const MAX_PER_KIND: usize = 100;
const MAX_LABEL_CHARS: usize = 100;

/// One end of an MCP connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RpcPeer {
    #[default]
    Client,
    Server,
}

/// A request with its response, or a message that stands alone, such as a notification.
///
/// The protocol view exports these, so the field names are also a stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RpcExchange {
    /// Identifies the exchange. A later one has a higher id.
    pub id: u64,
    /// Unix time in milliseconds.
    pub at: i64,
    pub client: String,
    /// `stdio`, `http`, `sse`, `plain` or `in-process`. A tap's log also has `stderr`.
    pub transport: String,
    /// The sender of `message`.
    pub from: RpcPeer,
    /// Empty if `message` names none.
    pub method: String,
    /// The tool, the prompt or the resource that the message names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The message as text, which is JSON unless it was malformed or has been truncated.
    pub message: String,
    /// Whether a response has yet to come.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_pending: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub response: Option<String>,
    /// The code of a refusal or of a JSON-RPC error, or [`CANCELLED`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_us: Option<u64>,
}

/// A log keeps the latest exchanges of each kind, so that a game's moves do not push out the
/// handshake, and polling does not push out the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RpcKind {
    /// Pings, polls, and the server's notifications.
    Background,
    ToolCall,
    Other,
}

impl RpcExchange {
    /// An exchange with the method and the subject of `message`. The caller fills in the rest.
    pub fn describing(message: &Value) -> Self {
        let label = |value: &Value| one_line(value.as_str()?, MAX_LABEL_CHARS);
        let params = &message["params"];
        Self {
            method: label(&message["method"]).unwrap_or_default(),
            subject: label(&params["name"]).or_else(|| label(&params["uri"])),
            is_pending: message["method"].is_string() && message.get("id").is_some(),
            error: error_code(message),
            ..Self::default()
        }
    }

    /// The name that a client gives itself in `message`, in its handshake or in the request's
    /// `_meta`.
    pub fn client_name_in(message: &Value) -> Option<&str> {
        let params = &message["params"];
        params.get("clientInfo").unwrap_or(&params["_meta"][CLIENT_INFO_KEY])["name"].as_str()
    }

    /// Adds the `response`, which is shown as `text`.
    pub fn answer(&mut self, response: &Value, text: String, duration_us: u64) {
        self.is_pending = false;
        self.response = Some(text);
        self.error = error_code(response);
        self.duration_us = Some(duration_us);
    }

    /// Records that no response will come.
    pub fn cancel(&mut self, duration_us: u64) {
        self.is_pending = false;
        self.error = Some(CANCELLED.to_owned());
        self.duration_us = Some(duration_us);
    }

    pub fn kind(&self) -> RpcKind {
        match (self.method.as_str(), self.subject.as_deref()) {
            ("tools/call", Some(BOARD_TOOL)) | ("ping", _) => RpcKind::Background,
            ("tools/call", _) => RpcKind::ToolCall,
            _ if self.from == RpcPeer::Server => RpcKind::Background,
            _ => RpcKind::Other,
        }
    }
}

impl RpcKind {
    /// The index in `log` of the oldest exchange of this kind, if there are more than a log keeps.
    pub fn surplus<'a>(self, log: impl Iterator<Item = &'a RpcExchange>) -> Option<usize> {
        let mut of_this_kind = log.enumerate().filter(|(_, exchange)| exchange.kind() == self);
        let (oldest, _) = of_this_kind.next()?;
        of_this_kind.nth(MAX_PER_KIND - 1).map(|_| oldest)
    }
}

/// The code of a JSON-RPC error, or of a tool's refusal.
fn error_code(response: &Value) -> Option<String> {
    let result = &response["result"];
    let code = match response.get("error") {
        Some(error) => &error["code"],
        None if result["isError"] == true => &result["structuredContent"]["error"]["code"],
        None => return None,
    };
    match code {
        Value::String(code) => one_line(code, MAX_LABEL_CHARS),
        Value::Number(code) => Some(code.to_string()),
        _ => Some("error".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_response_has_the_code_of_its_error_or_its_refusal() {
        let refusal = json!({"isError": true, "structuredContent": {"error": {"code": "no_game"}}});
        let cases = [
            (json!({"result": {}}), None),
            (json!({"error": {"code": -32601}}), Some("-32601")),
            (json!({"result": refusal}), Some("no_game")),
            (json!({"result": {"isError": true}}), Some("error")),
        ];
        for (response, expected) in cases {
            assert_eq!(error_code(&response).as_deref(), expected, "{response}");
        }
    }

    #[test]
    fn only_the_oldest_of_a_kind_that_is_over_its_limit_is_surplus() {
        let exchange = |method| RpcExchange::describing(&json!({"method": method}));
        let mut log = vec![exchange("initialize")];
        log.extend(vec![exchange("tools/call"); MAX_PER_KIND]);
        assert_eq!(RpcKind::ToolCall.surplus(log.iter()), None);
        log.push(exchange("tools/call"));
        assert_eq!(RpcKind::ToolCall.surplus(log.iter()), Some(1));
        assert_eq!(RpcKind::Other.surplus(log.iter()), None);
    }
}
