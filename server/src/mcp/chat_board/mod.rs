//! The board inside the chat (MCP Apps): one HTML resource, and the one tool that it calls.
//!
//! An application's sandbox allows neither wasm nor sockets. So the relay draws each position as
//! SVG, and the HTML, which MCP Apps calls the view, only shows it.

mod call;
mod frame;

use rmcp::model::{ClientCapabilities, MetaObject, ReadResourceResult, Resource, ResourceContents};
use serde_json::{Map, Value, json};

pub use self::call::BoardCall;

pub const EXTENSION: &str = "io.modelcontextprotocol/ui";
pub const URI: &str = "ui://snake/board.html";
pub const TOOL: &str = snake_shared::wire::BOARD_TOOL;
const MIME_TYPE: &str = "text/html;profile=mcp-app";

pub fn resource() -> Resource {
    Resource::new(URI, "board")
        .with_title("Live board")
        .with_description("The board that hosts with MCP Apps show inside the chat.")
        .with_mime_type(MIME_TYPE)
}

pub fn html() -> String {
    let script = concat!("<script type=\"module\">", include_str!("view.js"), "</script>");
    include_str!("view.html")
        .replace("<!-- style -->", concat!("<style>", include_str!("view.css"), "</style>"))
        .replace("<!-- script -->", script)
}

pub fn read() -> ReadResourceResult {
    let meta = MetaObject(Map::from_iter([("ui".to_owned(), json!({"prefersBorder": true}))]));
    let contents = ResourceContents::text(html(), URI).with_mime_type(MIME_TYPE).with_meta(meta);
    ReadResourceResult::new(vec![contents])
}

/// The `_meta` of a tool whose result makes the application show the board.
pub fn opener_meta() -> Value {
    // Applications that follow an early draft of MCP Apps read only the flat key.
    json!({"ui": {"resourceUri": URI}, "ui/resourceUri": URI})
}

/// The definition of the view's tool, unless the client is known not to support MCP Apps. Such a
/// client would offer the tool to its model.
pub fn tool_for(client: Option<&ClientCapabilities>) -> Option<Value> {
    let has_apps = |client: &ClientCapabilities| {
        client.extensions.as_ref().is_some_and(|extensions| extensions.contains_key(EXTENSION))
    };
    client.is_none_or(has_apps).then(|| {
        json!({
            "name": TOOL,
            "title": "Draw the board in the chat",
            "description": "Only for the board shown in the chat. A model never calls this.",
            "inputSchema": call::schema(),
            "outputSchema": frame::schema(),
            "annotations": {
                "readOnlyHint": false,
                "destructiveHint": true,
                "idempotentHint": false,
                "openWorldHint": false,
            },
            "_meta": {"ui": {"visibility": ["app"]}},
        })
    })
}

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;
    use snake_shared::engine::{Cause, EndReason};

    /// The names of an enum's variants, which serde lists when it meets an unknown one.
    fn variants<T: DeserializeOwned>() -> Vec<String> {
        let error = serde_json::from_str::<T>(r#""?""#).err().unwrap().to_string();
        error.split('`').skip(3).step_by(2).map(str::to_owned).collect()
    }

    #[test]
    fn the_view_has_words_for_every_death_and_ending() {
        let names = [variants::<Cause>(), variants::<EndReason>()].concat();
        assert!(names.contains(&"wall".to_owned()), "{names:?}");
        for name in names {
            assert!(include_str!("view.js").contains(&format!("\n  {name}: [")), "{name}");
        }
    }
}
