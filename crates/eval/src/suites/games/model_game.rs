//! A model's game on the relay.
//!
//! Each move that the relay accepts is also made in a local copy. The copy gives the figures, and
//! shows at once if anyone else has touched the game, which then must not be scored.

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use snake_llm::ToolResult;
use snake_mcp_client::ToolOutput;
use snake_shared::{engine::Direction, wire::Status};

use super::{
    log::{Ending, GameLog},
    scored_game::ScoredGame,
};
use crate::{
    models::{
        Instructions, ModelSession, TaskLabel, TestedModel, View, saved_name,
        tools::{GET_STATE, MAX_DIRECTIONS, MOVE_PATH},
    },
    runner::{Room, Worker},
};

pub struct ModelGame<'a> {
    pub local: ScoredGame<'a>,
    pub session: ModelSession<'a>,
    room: Room<'a>,
    save: &'a dyn Fn(&GameLog),
}

impl<'a> ModelGame<'a> {
    pub fn new(
        local: ScoredGame<'a>,
        model: &'a TestedModel,
        instructions: Instructions,
        worker: Worker<'a>,
        save: &'a dyn Fn(&GameLog),
    ) -> anyhow::Result<Self> {
        let room = worker.room()?;
        let GameLog { seed, repeat, steps, usage, .. } = local.log;
        let label = TaskLabel::Game { seed, repeat };
        let session = ModelSession::begin(model, worker, instructions, label, steps, usage)?;
        Ok(Self { local, session, room, save })
    }

    pub fn view(&self) -> View {
        self.session.model().setup.variant.view
    }

    /// Starts the game on the relay, and repeats there any moves of an earlier run. Returns the
    /// relay's description of the position. [`Self::close`] must follow, even after an error.
    pub async fn start(&mut self) -> anyhow::Result<ToolResult> {
        let arguments = json!({
            "mode": self.local.position.rules.mode(),
            "width": self.local.position.board.width(),
            "height": self.local.position.board.height(),
            "seed": self.local.log.seed,
            "player": saved_name(self.session.model().name()),
        });
        let (game_id, mut output) =
            self.room.start_game("start_game", arguments, self.view()).await?;
        self.local.log.game_id = Some(game_id);
        let moves: Vec<Direction> = self.local.log.directions().collect();
        // `move_path` stops at each food, so catching up can take many calls.
        loop {
            let turn = output.accepted()?.turn;
            let remaining = moves.get(turn as usize..).unwrap_or_default();
            if remaining.is_empty() {
                return self.ensure_untouched(output).await;
            }
            let path = &remaining[..remaining.len().min(MAX_DIRECTIONS)];
            output =
                self.call(MOVE_PATH, json!({ "directions": path, "expect_turn": turn })).await?;
        }
    }

    /// Calls a tool whose `arguments` ask for `moves`, and makes as many of them locally as the
    /// relay made. `reason` is the model's reason for them.
    pub async fn play(
        &mut self,
        tool: &str,
        mut arguments: Value,
        moves: &[Direction],
        reason: Option<String>,
    ) -> anyhow::Result<ToolResult> {
        let turn = self.local.log.steps;
        if tool != GET_STATE {
            arguments["expect_turn"] = json!(turn);
            arguments["note"] = json!(reason);
        }
        let output = self.call(tool, arguments).await?;
        let steps_made = output.accepted().map_or(0, |state| state.turn.saturating_sub(turn));
        if let Some(reason) = reason
            && steps_made > 0
        {
            self.local.log.reasons.insert(turn, reason);
        }
        for &direction in moves.iter().take(steps_made as usize) {
            self.local.step(direction)?;
        }
        self.ensure_untouched(output).await
    }

    /// Ends the game of a model that has stopped moving. A snake that is shut in goes straight on,
    /// so that its death is counted and reviewed.
    pub async fn end_stalled(&mut self) -> anyhow::Result<()> {
        let position = &self.local.position;
        if position.safe_moves(0).is_empty() {
            let moves = [position.snakes[0].direction];
            self.play(MOVE_PATH, json!({ "directions": moves }), &moves, None).await?;
        } else {
            self.local.end(Ending::Stalled);
        }
        Ok(())
    }

    pub fn save(&mut self) {
        let log = &mut self.local.log;
        log.usage = self.session.usage();
        if let Some(parts) = self.session.model().client.omitted_parts() {
            log.sent_without = Some(parts);
        }
        (self.save)(log);
    }

    /// Saves the game, and ends it on the relay if it is still running there.
    pub async fn close(&mut self) {
        self.save();
        self.room.end_game().await;
    }

    /// How the game went, with a link to its replay. A death's link opens on its last safe turn.
    pub fn summary(&self) -> String {
        let log @ GameLog { score, steps, game_id, death, .. } = &self.local.log;
        let mut summary = format!("score {score} in {steps} steps, {}.", log.ending_label());
        if let Some(game_id) = game_id {
            summary += &format!(" {}", self.room.replay_url(game_id));
            if let Some(turn) = death.as_ref().and_then(|death| death.review.last_safe_turn) {
                summary += &format!("&turn={turn}");
            }
        }
        summary
    }

    /// Returns the result for the model, provided that the relay's game matches the local copy.
    async fn ensure_untouched(&self, output: ToolOutput) -> anyhow::Result<ToolResult> {
        let ToolOutput { result, state, .. } = output;
        let state = match state {
            Some(state) => Some(state),
            None => self.call(GET_STATE, json!({})).await?.state,
        };
        let state = state.with_context(|| format!("the relay refused: {}", result.text))?;
        let ScoredGame { position, log, .. } = &self.local;
        ensure!(
            state.game_id == log.game_id
                && state.turn == position.turn
                && position.snakes[0].body == state.snake
                && (state.status == Status::Over) == position.is_over()
                && !state.is_on_autopilot(),
            "someone else has played in the room {}",
            self.room.name
        );
        Ok(result)
    }

    async fn call(&self, tool: &str, mut arguments: Value) -> anyhow::Result<ToolOutput> {
        if let Some(game_id) = &self.local.log.game_id {
            arguments["game_id"] = json!(game_id);
        }
        self.room.call(tool, arguments, self.view()).await
    }
}
