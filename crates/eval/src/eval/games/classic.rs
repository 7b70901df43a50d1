//! `classic`: a game is one conversation, in which the model calls the relay's own tools.

use serde_json::json;
use snake_llm::{Tool, ToolCall, ToolResult};

use super::{
    attempt::Ending,
    model_game::{GET_STATE, ModelGame},
};
use crate::{
    contest::{
        Briefing, MAX_IDLE_REPLIES, Room, Stop,
        calls::{self, MOVE_PATH, MOVE_STEP},
        prompt::{self, CLASSIC_RULES, Prompt},
    },
    eval::settings::Settings,
};

/// The evaluation fills these in, or leaves them out, whatever the model sends.
const RESERVED: [&str; 5] = ["room", "game_id", "seat", "expect_turn", "view"];

/// The relay's own descriptions speak of seats, the autopilot and safe moves.
const DESCRIPTIONS: [(&str, &str); 3] = [
    (MOVE_STEP, "Move one cell and get the state after it."),
    (
        MOVE_PATH,
        "Move one cell for each direction, in order. Stops after eating. A list with a reversal \
         is refused whole.",
    ),
    (GET_STATE, "Get the state. Changes nothing."),
];

/// The model can move and look, in its own game only.
pub fn briefing(settings: &Settings, room: &Room) -> Briefing {
    let offer = |(name, description): (&str, &str)| {
        let mut schema = room.tools().iter().find(|tool| tool.name == name)?.schema.clone();
        let properties = schema.get_mut("properties")?.as_object_mut()?;
        properties.retain(|name, _| !RESERVED.contains(&name.as_str()));
        Some(Tool { name: name.into(), description: description.into(), schema })
    };
    let system = format!(
        "You are playing Snake through tools. Score as much as you can in {} steps.\n\
         {CLASSIC_RULES}\n\
         Nobody will answer you. Keep calling move_step or move_path until the game is over.",
        settings.max_steps.unwrap_or_default()
    );
    let tools = DESCRIPTIONS.into_iter().filter_map(offer).collect();
    Briefing { system, tools, max_idle_replies: MAX_IDLE_REPLIES }
}

pub async fn play(game: &mut ModelGame<'_>, settings: &Settings) -> Result<(), Stop> {
    let ToolResult { text, mut pictures, .. } = shown(game.start().await?, game, settings);
    let text = format!("Play this game.\n\n{text}");
    game.dialogue.show(Prompt { text, picture: pictures.pop() })?;
    while !game.attempt.is_over() {
        let reply = game.dialogue.ask().await?;
        let mut results = Vec::new();
        for call in &reply.calls {
            if !game.attempt.is_over() {
                results.push(shown(run(game, call).await?, game, settings));
            }
        }
        game.dialogue.answer(reply, results, game.attempt.log.steps)?;
        if game.dialogue.has_stalled() {
            game.attempt.end(Ending::Stalled);
        }
        game.save();
    }
    Ok(())
}

async fn run(game: &mut ModelGame<'_>, call: &ToolCall) -> anyhow::Result<ToolResult> {
    let (mut arguments, mut moves) = match calls::read(call, game.dialogue.tools()) {
        Ok(read) => read,
        Err(refusal) => return Ok(ToolResult::error(refusal)),
    };
    arguments.retain(|name, _| !RESERVED.contains(&name.as_str()));
    moves.truncate(game.attempt.steps_left() as usize);
    // The relay gets the moves as they were read here.
    match (&*call.name, &moves[..]) {
        (_, []) => None,
        (MOVE_STEP, [step]) => arguments.insert("direction".into(), json!(step)),
        (_, path) => arguments.insert("directions".into(), json!(path)),
    };
    game.play(&call.name, arguments.into(), &moves, game.dialogue.words_for(call)).await
}

fn shown(mut result: ToolResult, game: &ModelGame, settings: &Settings) -> ToolResult {
    if !settings.safe_moves {
        let lines = result.text.lines().filter(|line| !line.starts_with("Safe moves:"));
        result.text = Vec::from_iter(lines).join("\n");
    }
    if result.board_of.is_some() {
        let shown = prompt::illustrated(result.text, &game.attempt.game, game.entrant.setup.view);
        (result.text, result.pictures) = (shown.text, Vec::from_iter(shown.picture));
    }
    result
}
