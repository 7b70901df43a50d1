//! `classic`: a game is one conversation, in which the model calls the relay's own tools.

use serde_json::json;
use snake_llm::{Tool, ToolCall, ToolResult};

use super::{log::Ending, model_game::ModelGame};
use crate::{
    models::{
        Instructions, MAX_IDLE_REPLIES,
        prompt::{CLASSIC_RULES, Prompt, mode_rules},
        tools::{self, GET_STATE, MOVE_PATH, MOVE_STEP, ParsedCall},
    },
    runner::TaskError,
    suites::settings::EvalSettings,
};

/// The arguments that a model is not offered. Any that it sends anyway are dropped, so that it can
/// reach only its own game.
const RESERVED_ARGUMENTS: [&str; 5] = ["room", "game_id", "seat", "expect_turn", "view"];

/// The tools that a model is offered. They get descriptions of their own, because the relay's
/// mention seats, the autopilot and safe moves.
const OFFERED_TOOLS: [(&str, &str); 3] = [
    (MOVE_STEP, "Move one cell and get the state after it."),
    (
        MOVE_PATH,
        "Move one cell for each direction, in order. Stops after eating. A list with a reversal \
         is refused whole.",
    ),
    (GET_STATE, "Get the state. Changes nothing."),
];

pub fn instructions(settings: &EvalSettings, relay_tools: &[Tool]) -> Instructions {
    let offer = |(name, description): (&str, &str)| {
        let mut schema = relay_tools.iter().find(|tool| tool.name == name)?.schema.clone();
        let properties = schema.get_mut("properties")?.as_object_mut()?;
        properties.retain(|name, _| !RESERVED_ARGUMENTS.contains(&name.as_str()));
        Some(Tool { name: name.into(), description: description.into(), schema })
    };
    let system = format!(
        "You are playing Snake through tools. Score as much as you can in {} steps.\n\
         {CLASSIC_RULES}{}\n\
         Nobody will answer you. Keep calling move_step or move_path until the game is over.",
        settings.max_steps.unwrap_or_default(),
        mode_rules(settings.mode)
    );
    let tools = OFFERED_TOOLS.into_iter().filter_map(offer).collect();
    Instructions { system, tools, max_idle_replies: MAX_IDLE_REPLIES }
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
            game.local.end(Ending::Stalled);
        }
        game.save();
    }
    Ok(())
}

async fn run_call(game: &mut ModelGame<'_>, call: &ToolCall) -> anyhow::Result<ToolResult> {
    let ParsedCall { mut arguments, mut moves } =
        match tools::parse_call(call, game.session.tools()) {
            Ok(parsed) => parsed,
            Err(refusal) => return Ok(ToolResult::error(refusal)),
        };
    arguments.retain(|name, _| !RESERVED_ARGUMENTS.contains(&name.as_str()));
    moves.truncate(game.local.steps_left() as usize);
    // The relay is sent the moves as they were parsed here, so that both copies make the same ones.
    if let Some(first) = moves.first() {
        if call.name == MOVE_STEP {
            arguments.insert("direction".into(), json!(first));
        } else {
            arguments.insert("directions".into(), json!(moves));
        }
    }
    let reason = game.session.reason_for(call);
    game.play(&call.name, arguments.into(), &moves, reason).await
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
