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
    /// Whether a request repeats the earlier ones.
    pub keeps_history: bool,
    /// How many finished tasks make a fair sample of the rest.
    pub fair_sample: usize,
}

impl TaskOutline {
    /// All the text of a first request: the system prompt, the tools and the start position.
    pub fn first_request(&self, variant: &Variant) -> String {
        let Self { ref instructions, ref start, shows_safe_moves, steps_left, .. } = *self;
        let question = Question { position: start, seat: 0, shows_safe_moves, steps_left };
        let parts = [
            instructions.system_prompt(variant),
            json!(instructions.offered_tools(variant)).to_string(),
            question.prompt(variant.view).text,
        ];
        parts.join("\n")
    }

    /// A hash that changes with any wording that a model reads in its first request.
    pub fn prompt_hash(&self, variant: &Variant) -> String {
        format!("sha256:{}", &sha256(&self.first_request(variant))[..PROMPT_HASH_DIGITS])
    }
}
