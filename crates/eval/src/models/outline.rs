//! What is known of a contest's tasks before any is played.

use serde_json::json;
use snake_shared::engine::Position;

use super::{Instructions, Variant, instructions::sha256, prompt::Question};

const PROMPT_HASH_DIGITS: usize = 16;

/// The outline of one task, from which its prompt's hash and its cost are worked out.
pub struct TaskOutline {
    pub instructions: Instructions,
    /// A start position. It is the same whichever seeds are played.
    pub start: Position,
    pub shows_safe_moves: bool,
    /// The steps within which the first food must be reached, if the model is told of a limit.
    pub steps_left: Option<u32>,
    /// The requests of a task that is played to its end, with one move in each reply.
    pub most_requests: u32,
    /// Whether each request repeats the earlier ones, and the relay words the positions.
    pub is_conversation: bool,
    /// How many finished tasks make a fair sample of the rest.
    pub fair_sample: usize,
}

impl TaskOutline {
    /// The parts of a first request: the system prompt, the tools and the start position. In a
    /// conversation the relay sends its own text for the position, so the third part only stands
    /// for its length.
    pub fn first_request(&self, variant: &Variant) -> [String; 3] {
        let Self { ref instructions, ref start, shows_safe_moves, steps_left, .. } = *self;
        let question = Question { position: start, seat: 0, shows_safe_moves, steps_left };
        [
            instructions.system_prompt(variant),
            json!(instructions.offered_tools(variant)).to_string(),
            question.prompt(variant.view).text,
        ]
    }

    /// A hash of the first request. It leaves out a position that the relay would describe.
    pub fn prompt_hash(&self, variant: &Variant) -> String {
        let parts = self.first_request(variant);
        let own_parts = if self.is_conversation { &parts[..2] } else { &parts };
        format!("sha256:{}", &sha256(&own_parts.join("\n"))[..PROMPT_HASH_DIGITS])
    }
}
