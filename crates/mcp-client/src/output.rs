//! A tool's result, in the forms that a model and this program each need.

use std::fmt;

use anyhow::bail;
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde::Deserialize;
use serde_json::Value;
use snake_llm::{Picture, ToolResult};
use snake_shared::{
    engine::{Cell, EndReason},
    ids::{GameId, HostKey, SeatKey},
    text::name_of,
    wire::{Problem, RefusalCode, Status},
};

const MAX_TEXT_BYTES: usize = 64 << 10;
/// The image types that every provider accepts.
const PICTURE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
/// The limit on a picture's length in base64.
const MAX_PICTURE_BYTES: usize = 5_000_000;

/// What a tool returned.
pub struct ToolOutput {
    /// What the model is told.
    pub result: ToolResult,
    /// The result's `structuredContent`, or `null` if it has none.
    pub structured: Value,
    /// The room's state, if the tool belongs to a snake-mcp relay.
    pub state: Option<ReportedState>,
    /// Whether the relay refused because of a fault of its own, such as a full disk, and not
    /// because of the call.
    pub is_outage: bool,
}

/// The fields of a relay's structured tool result that the client reads.
#[derive(Clone, Debug, Deserialize)]
pub struct ReportedState {
    pub room: String,
    pub game_id: Option<GameId>,
    pub status: Status,
    pub turn: u32,
    pub score: u32,
    pub end_reason: Option<EndReason>,
    /// The snake's cells, head first.
    #[serde(default)]
    pub snake: Vec<Cell>,
    autopilot: Option<String>,
    pub watch_url: Option<String>,
    /// The seat key, if the call took a seat in a match.
    pub seat: Option<SeatKey>,
    /// The host key, if the call opened a match.
    pub host_key: Option<HostKey>,
}

impl ReportedState {
    /// Whether the game is running and the autopilot is steering.
    pub fn is_on_autopilot(&self) -> bool {
        self.status == Status::Running && self.autopilot.as_ref().is_some_and(|mode| mode != "off")
    }
}

/// A summary on one line, such as "score 20, turn 31, autopilot on".
impl fmt::Display for ReportedState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.status == Status::Ready {
            return f.write_str("no game yet");
        }
        if let Some(reason) = self.end_reason {
            write!(f, "game over ({}), ", name_of(reason))?;
        }
        write!(f, "score {}, turn {}", self.score, self.turn)?;
        if self.is_on_autopilot() {
            f.write_str(", autopilot on")?;
        }
        Ok(())
    }
}

impl ToolOutput {
    /// The output of a call that failed before any tool answered it.
    pub fn error(text: impl Into<String>) -> Self {
        Self {
            result: ToolResult::error(text),
            structured: Value::Null,
            state: None,
            is_outage: false,
        }
    }

    /// The room's state after a call that the relay accepted.
    ///
    /// # Errors
    ///
    /// Fails with the first line of the result if the call was refused, or reported no state.
    pub fn accepted(&self) -> anyhow::Result<&ReportedState> {
        match &self.state {
            Some(state) if !self.result.is_error => Ok(state),
            _ => {
                bail!("the relay refused: {}", self.result.text.lines().next().unwrap_or_default())
            }
        }
    }
}

impl From<CallToolResult> for ToolOutput {
    fn from(result: CallToolResult) -> Self {
        let structured = result.structured_content;
        let state = structured.as_ref().and_then(|data| ReportedState::deserialize(data).ok());
        let problem =
            structured.as_ref().and_then(|data| Problem::deserialize(&data["error"]).ok());
        let is_outage =
            problem.is_some_and(|it| it.code.is_outage() || it.code == RefusalCode::RoomLimit);
        let mut pictures = Vec::new();
        let texts = result.content.into_iter().map(|block| read_block(block, &mut pictures));
        let mut text = texts.collect::<Vec<_>>().join("\n");
        if text.trim().is_empty() {
            text = structured.as_ref().map_or("Done, with no output.".into(), Value::to_string);
        }
        let result = ToolResult {
            text: truncated(text),
            is_error: result.is_error == Some(true),
            board_of: state.as_ref().map(|state| state.room.clone()),
            pictures,
        };
        Self { result, structured: structured.unwrap_or_default(), state, is_outage }
    }
}

/// Returns the block's text, or a placeholder for it. A picture is also added to `pictures`.
fn read_block(block: ContentBlock, pictures: &mut Vec<Picture>) -> String {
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

fn truncated(text: String) -> String {
    if text.len() <= MAX_TEXT_BYTES {
        return text;
    }
    let end = (0..=MAX_TEXT_BYTES).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    format!("{}\n[{} more bytes left out]", &text[..end], text.len() - end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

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

    #[test]
    fn a_state_is_summarised_on_one_line() {
        let cases = [
            (json!({ "status": "ready" }), "no game yet"),
            (json!({ "status": "running", "autopilot": "off" }), "score 20, turn 31"),
            (json!({ "status": "running", "autopilot": "on" }), "score 20, turn 31, autopilot on"),
            (
                json!({ "status": "over", "autopilot": "on", "end_reason": "target" }),
                "game over (target), score 20, turn 31",
            ),
        ];
        for (mut fields, summary) in cases {
            fields["room"] = "main".into();
            fields["score"] = 20.into();
            fields["turn"] = 31.into();
            assert_eq!(ReportedState::deserialize(&fields).unwrap().to_string(), summary);
        }
    }
}
