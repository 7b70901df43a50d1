//! `survival`: a game is played to its end, and each request shows only the present position.
//!
//! The position is all that a player needs, and a history would be most of the cost.

use anyhow::anyhow;
use serde_json::json;

use super::{attempt::Ending, model_game::ModelGame};
use crate::{
    contest::{
        Briefing, MAX_IDLE_REPLIES, Stop,
        calls::{self, MAX_DIRECTIONS, MOVE_PATH},
        prompt::{self, CLASSIC_RULES},
    },
    eval::settings::Settings,
};

pub fn briefing(settings: &Settings) -> Briefing {
    let cap = settings.max_steps.map(|steps| format!(", or after {steps} in all"));
    let system = format!(
        "You are playing Snake. Stay alive and eat until the snake fills the board.\n\
         {CLASSIC_RULES} The game also ends after {} steps without food{}.\n\
         Answer with a call of move_step or move_path.",
        settings.max_steps_per_food.unwrap_or_default(),
        cap.unwrap_or_default()
    );
    let tools = vec![calls::move_step(), calls::move_path()];
    Briefing { system, tools, max_idle_replies: MAX_IDLE_REPLIES }
}

pub async fn play(game: &mut ModelGame<'_>, settings: &Settings) -> Result<(), Stop> {
    game.start().await?;
    while !game.attempt.is_over() {
        let (position, steps_left) = (&game.attempt.game, game.attempt.steps_left());
        let mut shown = prompt::position(position, 0, game.entrant.setup.view, settings.safe_moves);
        shown.text += &format!("\nSteps left to reach the food: {steps_left}.");
        let mut moves = game.dialogue.choose(position.turn, shown, position, 0).await?;
        moves.truncate(MAX_DIRECTIONS.min(steps_left as usize));
        if moves.is_empty() {
            game.attempt.end(Ending::Stalled);
        } else {
            let (path, words) = (json!({ "directions": moves }), game.dialogue.latest_words());
            let result = game.play(MOVE_PATH, path, &moves, words).await?;
            if result.is_error {
                return Err(anyhow!("the relay refused: {}", result.text).into());
            }
        }
        game.save();
    }
    Ok(())
}
