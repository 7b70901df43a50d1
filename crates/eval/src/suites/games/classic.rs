//! `classic`: a game is one conversation, in which the model reads the relay's own results.

use serde_json::json;
use snake_llm::{ToolCall, ToolResult};
use snake_models::AnswerForm;

use super::model_game::ModelGame;
use crate::{
    models::{
        Instructions, MAX_IDLE_REPLIES,
        prompt::{CLASSIC_RULES, Prompt, mode_rules},
        tools::{self, MOVE_STEP},
    },
    runner::TaskError,
    suites::settings::EvalSettings,
};

pub fn instructions(settings: &EvalSettings, answers: AnswerForm) -> Instructions {
    let means = if answers == AnswerForm::Tools { " through tools" } else { "" };
    let rules = format!(
        "You are playing Snake{means}. Score as much as you can in {} steps.\n{CLASSIC_RULES}{}",
        settings.max_steps.unwrap_or_default(),
        mode_rules(settings.mode)
    );
    Instructions {
        rules,
        how_to_call: "Nobody will answer you. Keep calling move_step or move_path until the game is over.",
        tools: tools::for_conversation(),
        max_idle_replies: MAX_IDLE_REPLIES,
    }
}

pub async fn play(game: &mut ModelGame<'_>, settings: &EvalSettings) -> Result<(), TaskError> {
    let mut start = adapt_for_model(game.start().await?, game, settings);
    let text = format!("Play this game.\n\n{}", start.text);
    game.session.push_prompt(Prompt { text, picture: start.pictures.pop() })?;
    while !game.local.is_over() {
        let reply = game.session.next_reply().await?;
        let mut results = Vec::new();
        for call in &reply.calls {
            if game.local.is_over() {
                break;
            }
            results.push(adapt_for_model(run_call(game, call).await?, game, settings));
        }
        game.session.push_results(reply, results, game.local.log.steps)?;
        if game.session.has_stalled() {
            game.end_stalled().await?;
        }
        game.save();
    }
    Ok(())
}

async fn run_call(game: &mut ModelGame<'_>, call: &ToolCall) -> anyhow::Result<ToolResult> {
    let mut moves = match tools::parse_call(call, game.session.tools()) {
        Ok(moves) => moves,
        Err(refusal) => return Ok(ToolResult::error(refusal)),
    };
    moves.truncate(game.local.steps_left() as usize);
    // The relay is sent the moves as they were parsed here, so that both copies make the same ones.
    let arguments = match moves.first() {
        None => json!({}),
        Some(direction) if call.name == MOVE_STEP => json!({ "direction": direction }),
        Some(_) => json!({ "directions": moves }),
    };
    let reason = game.session.reason_for(call);
    game.play(&call.name, arguments, &moves, reason).await
}

/// Applies `--safe-moves` and the image view to one of the relay's results.
fn adapt_for_model(
    mut result: ToolResult,
    game: &ModelGame,
    settings: &EvalSettings,
) -> ToolResult {
    if !settings.safe_moves {
        let lines = result.text.lines().filter(|line| !line.starts_with("Safe moves:"));
        result.text = lines.collect::<Vec<_>>().join("\n");
    }
    if result.board_of.is_some() {
        let prompt = Prompt::illustrated(result.text, &game.local.position, game.view());
        result.text = prompt.text;
        result.pictures = prompt.picture.into_iter().collect();
    }
    result
}
