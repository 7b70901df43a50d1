//! A tool's result, as a model and this program each need it.

use anyhow::Context;
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde::Deserialize;
use snake_llm::{Picture, ToolResult};
use snake_shared::{
    engine::{Cell, EndReason},
    ids::{GameId, HostKey, SeatKey},
    wire::{Problem, RefusalCode, Status},
};

const MAX_TEXT_BYTES: usize = 64 << 10;
/// What every provider takes.
const PICTURE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const MAX_PICTURE_BYTES: usize = 5_000_000;

/// What a tool returned.
pub struct ToolOutput {
    pub result: ToolResult,
    /// Present if the tool is one of a snake-mcp relay's.
    pub state: Option<ReportedState>,
    /// The relay refused for a cause of its own, such as a full disk, and not for the call's.
    pub is_outage: bool,
}

/// The part of a room's state that the client reads.
#[derive(Clone, Debug, Deserialize)]
pub struct ReportedState {
    pub room: String,
    pub game_id: Option<GameId>,
    pub status: Status,
    pub turn: u32,
    pub score: u32,
    pub end_reason: Option<EndReason>,
    #[serde(default)]
    pub snake: Vec<Cell>,
    autopilot: Option<String>,
    pub watch_url: Option<String>,
    /// The keys that the call was given, in a match.
    pub seat: Option<SeatKey>,
    pub host_key: Option<HostKey>,
}

impl ReportedState {
    pub fn is_on_autopilot(&self) -> bool {
        self.status == Status::Running && self.autopilot.as_ref().is_some_and(|mode| mode != "off")
    }
}

impl std::fmt::Display for ReportedState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.status == Status::Ready {
            return f.write_str("no game yet");
        }
        if let Some(reason) = self.end_reason {
            write!(f, "game over ({}), ", serde_json::json!(reason).as_str().unwrap_or_default())?;
        }
        write!(f, "score {}, turn {}", self.score, self.turn)?;
        f.write_str(if self.is_on_autopilot() { ", autopilot on" } else { "" })
    }
}

impl ToolOutput {
    pub fn error(text: impl Into<String>) -> Self {
        Self { result: ToolResult::error(text), state: None, is_outage: false }
    }

    /// The state after a call to the relay, unless that was refused.
    pub fn accepted(&self) -> anyhow::Result<&ReportedState> {
        let cause = self.result.text.lines().next().unwrap_or_default();
        let state = self.state.as_ref().filter(|_| !self.result.is_error);
        state.with_context(|| format!("the relay refused: {cause}"))
    }
}

impl From<CallToolResult> for ToolOutput {
    fn from(result: CallToolResult) -> Self {
        let structured = result.structured_content;
        let state = structured.as_ref().and_then(|state| ReportedState::deserialize(state).ok());
        let problem = structured.as_ref().and_then(|it| Problem::deserialize(&it["error"]).ok());
        let is_outage = matches!(
            problem.map(|problem| problem.code),
            Some(RefusalCode::Storage | RefusalCode::Unavailable | RefusalCode::RoomLimit)
        );
        let mut pictures = Vec::new();
        let texts = result.content.into_iter().map(|block| read(block, &mut pictures));
        let mut text = texts.collect::<Vec<_>>().join("\n");
        if text.trim().is_empty() {
            text = structured.map_or("Done, with no output.".into(), |data| data.to_string());
        }
        if text.len() > MAX_TEXT_BYTES
            && let Some(end) = (0..=MAX_TEXT_BYTES).rfind(|&end| text.is_char_boundary(end))
        {
            text = format!("{}\n[{} more bytes left out]", &text[..end], text.len() - end);
        }
        let board_of = state.as_ref().map(|state| state.room.clone());
        let is_error = result.is_error == Some(true);
        Self { result: ToolResult { text, is_error, board_of, pictures }, state, is_outage }
    }
}

/// The block's text. A picture is added to `pictures`.
fn read(block: ContentBlock, pictures: &mut Vec<Picture>) -> String {
    match block {
        ContentBlock::Image(image)
            if PICTURE_TYPES.contains(&&*image.mime_type)
                && image.data.len() <= MAX_PICTURE_BYTES =>
        {
            pictures.push(Picture { mime_type: image.mime_type, base64: image.data });
            "[a picture]".into()
        }
        ContentBlock::Text(block) => block.text,
        ContentBlock::ResourceLink(link) => format!("[a link to {}]", link.uri),
        ContentBlock::Resource(block) => match block.resource {
            ResourceContents::TextResourceContents { text, .. } => text,
            _ => "[a file, which this host cannot show]".into(),
        },
        _ => "[an image or a sound, which this host cannot show]".into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn text(result: Value) -> String {
        ToolOutput::from(serde_json::from_value::<CallToolResult>(result).unwrap()).result.text
    }

    #[test]
    fn the_model_always_gets_some_text_and_never_too_much() {
        assert_eq!(text(json!({ "content": [], "structuredContent": { "a": 1 } })), r#"{"a":1}"#);
        let image = json!({ "type": "image", "data": "AAAA", "mimeType": "image/tiff" });
        assert!(text(json!({ "content": [image] })).starts_with("[an image"));
        let long = text(json!({ "content": [{ "type": "text", "text": "蛇".repeat(30_000) }] }));
        assert!(long.ends_with("蛇\n[24465 more bytes left out]"));
    }
}
