//! `survival`: a game is played to its end, and each request shows only the current position.
//!
//! The position is all that a player needs, and a history would be most of the cost.

use anyhow::anyhow;
use serde_json::json;

use super::model_game::ModelGame;
use crate::{
    models::{
        Instructions, MAX_IDLE_REPLIES,
        prompt::{CLASSIC_RULES, Question, mode_rules},
        tools::{self, MAX_DIRECTIONS, MOVE_PATH},
    },
    runner::TaskError,
    suites::settings::EvalSettings,
};

pub fn instructions(settings: &EvalSettings) -> Instructions {
    let total_cap = settings.max_steps.map(|steps| format!(", or after {steps} in all"));
    let rules = format!(
        "You are playing Snake. Stay alive and eat until the snake fills the board.\n\
         {CLASSIC_RULES}{} The game also ends after {} steps without food{}.",
        mode_rules(settings.mode),
        settings.max_steps_per_food.unwrap_or_default(),
        total_cap.unwrap_or_default()
    );
    Instructions {
        rules,
        how_to_call: "Answer with a call of move_step or move_path.",
        tools: vec![tools::move_step(), tools::move_path()],
        max_idle_replies: MAX_IDLE_REPLIES,
    }
}

pub async fn play(game: &mut ModelGame<'_>, settings: &EvalSettings) -> Result<(), TaskError> {
    game.start().await?;
    while !game.local.is_over() {
        let steps_left = game.local.steps_left();
        let question = Question {
            position: &game.local.position,
            seat: 0,
            shows_safe_moves: settings.safe_moves,
            steps_left: Some(steps_left),
        };
        let mut moves = game.session.choose_moves(&question).await?;
        moves.truncate(MAX_DIRECTIONS.min(steps_left as usize));
        if moves.is_empty() {
            game.end_stalled().await?;
        } else {
            let reason = game.session.latest_reason();
            let result =
                game.play(MOVE_PATH, json!({ "directions": moves }), &moves, reason).await?;
            if result.is_error {
                return Err(anyhow!("the relay refused: {}", result.text).into());
            }
        }
        game.save();
    }
    Ok(())
}
