//! A model's game on the relay.
//!
//! The same moves are played here too. That gives the figures, and shows at once if anyone else
//! has touched the game, which then must not be scored.

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use snake_llm::ToolResult;
use snake_mcp_client::ToolOutput;
use snake_shared::engine::Direction;
use snake_shared::wire::Status;

use super::attempt::{Attempt, GameLog};
use crate::contest::{
    Briefing, Dialogue, Entrant, Job, Room, Stop,
    calls::{MAX_DIRECTIONS, MOVE_PATH},
};

pub const GET_STATE: &str = "get_state";

pub struct ModelGame<'a> {
    pub attempt: Attempt<'a>,
    pub dialogue: Dialogue<'a>,
    pub entrant: &'a Entrant,
    room: Room<'a>,
    save: &'a dyn Fn(&GameLog),
}

impl<'a> ModelGame<'a> {
    pub fn new(
        attempt: Attempt<'a>,
        entrant: &'a Entrant,
        room: Room<'a>,
        briefing: Briefing,
        job: Job<'a>,
        save: &'a dyn Fn(&GameLog),
    ) -> Result<Self, Stop> {
        let GameLog { seed, steps, effort, .. } = attempt.log;
        let dialogue =
            Dialogue::begin(entrant, job, briefing, json!({ "seed": seed }), steps, effort)?;
        Ok(Self { attempt, dialogue, entrant, room, save })
    }

    /// Starts the game and makes the moves of an earlier run. Returns the position.
    pub async fn start(&mut self) -> anyhow::Result<ToolResult> {
        let Attempt { game, log, .. } = &mut self.attempt;
        let start = json!({
            "width": game.board.width(),
            "height": game.board.height(),
            "seed": log.seed,
            "player": self.entrant.name(),
        });
        let moves = Vec::from_iter(log.directions());
        let mut output = self.room.start_game("start_game", start, self.entrant.setup.view).await?;
        self.attempt.log.game_id = output.state.as_ref().and_then(|state| state.game_id.clone());
        loop {
            let turn = output.accepted()?.turn;
            let rest = moves.get(turn as usize..).unwrap_or_default();
            if rest.is_empty() {
                return self.checked(output).await;
            }
            let path = &rest[..rest.len().min(MAX_DIRECTIONS)];
            output =
                self.call(MOVE_PATH, json!({ "directions": path, "expect_turn": turn })).await?;
        }
    }

    /// Calls a tool that asks for `moves`, and makes here as many of them as the relay made.
    pub async fn play(
        &mut self,
        tool: &str,
        mut arguments: Value,
        moves: &[Direction],
        words: Option<String>,
    ) -> anyhow::Result<ToolResult> {
        let turn = self.attempt.log.steps;
        if tool != GET_STATE {
            (arguments["expect_turn"], arguments["note"]) = (json!(turn), json!(words));
        }
        let output = self.call(tool, arguments).await?;
        let taken = output.accepted().map_or(0, |state| state.turn.saturating_sub(turn));
        self.attempt.log.words.extend(words.filter(|_| taken > 0).map(|words| (turn, words)));
        moves.iter().take(taken as usize).try_for_each(|&way| self.attempt.step(way))?;
        self.checked(output).await
    }

    pub fn save(&mut self) {
        let log = &mut self.attempt.log;
        log.effort = self.dialogue.effort;
        log.sent_without = self.entrant.model.omitted_parts().or(log.sent_without.take());
        (self.save)(log);
    }

    /// Saves it, and ends it on the relay. One that has ended there already is left as it is.
    pub async fn close(&mut self) {
        self.save();
        self.room.end_game().await;
    }

    /// How it went, with a link to its replay: for a death, at the losing move.
    pub fn summary(&self) -> String {
        let log @ GameLog { score, steps, game_id, death, .. } = &self.attempt.log;
        let url = game_id.as_ref().map(|game_id| self.room.replay_url(game_id)).unwrap_or_default();
        let turn = death.as_ref().and_then(|death| death.review.last_safe_turn);
        let turn = turn.map(|turn| format!("&turn={turn}")).unwrap_or_default();
        format!("score {score} in {steps} steps, {}. {url}{turn}", log.outcome())
    }

    /// The result for the model, provided that the relay's game is the one played here.
    async fn checked(&self, output: ToolOutput) -> anyhow::Result<ToolResult> {
        let ToolOutput { result, state, .. } = output;
        let state = match state {
            Some(state) => Some(state),
            None => self.call(GET_STATE, json!({})).await?.state,
        };
        let state = state.with_context(|| format!("the relay refused: {}", result.text))?;
        let Attempt { game, log, .. } = &self.attempt;
        ensure!(
            state.game_id == log.game_id
                && state.turn == game.turn
                && game.snakes[0].body == state.snake
                && (state.status == Status::Over) == game.is_over()
                && !state.is_on_autopilot(),
            "someone else has played in the room {}",
            self.room.name
        );
        Ok(result)
    }

    async fn call(&self, tool: &str, mut arguments: Value) -> anyhow::Result<ToolOutput> {
        if let Some(game_id) = &self.attempt.log.game_id {
            arguments["game_id"] = json!(game_id);
        }
        self.room.call(tool, arguments, self.entrant.setup.view).await
    }
}
