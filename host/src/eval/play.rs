//! A model plays one game on the relay.
//!
//! The same moves are played here too. That gives the figures, and shows at once if anyone else
//! has touched the game, which then must not be scored.

use std::time::Instant;

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};
use snake_shared::engine::Direction;

use super::{
    attempt::{Attempt, Effort, Ending, GameLog},
    settings::Settings,
    tools::{self, GET_STATE, MAX_DIRECTIONS, MOVE_PATH},
};
use crate::{
    conversation::Conversation,
    mcp::{Output, Server, Status},
    model::{CUT_SHORT, Call, Model, Progress, Reply, Request, Tokens, Tool, ToolResult},
};

/// After this many replies in a row without a step, the game ends as stalled.
const MAX_IDLE_REPLIES: u32 = 8;
/// Cut, empty and unended replies are not the model's choice, so this many leave the game unscored.
const MAX_LOST_REPLIES: u32 = 8;
const NUDGE: &str = "The game is still running. Make your next move with a tool.";

/// What carries a model's moves to one room of the relay.
pub struct Referee<'a> {
    pub model: &'a Model,
    pub relay: &'a Server,
    pub settings: &'a Settings,
    pub room: &'a str,
}

/// Hears of a game's progress.
pub trait Observer: Sync {
    fn saw(&self, game: &GameLog);
    fn tell(&self, text: &str);
}

impl Referee<'_> {
    /// Plays `attempt` to its end. An error leaves it unfinished, to be resumed.
    pub async fn play(
        &self,
        attempt: &mut Attempt,
        observer: &impl Observer,
    ) -> anyhow::Result<()> {
        let tools = tools::offered(&self.relay.tools);
        let system = system_prompt(self.settings);
        let mut conversation = Conversation::new(self.model.profile.history_kib);
        let position = self.set_up(attempt).await?;
        conversation.push_user(format!("Play this game.\n\n{}", position.text));

        let (mut idle_replies, mut lost_replies) = (0, 0);
        while !attempt.is_over() {
            let request =
                Request { system: &system, tools: &tools, messages: conversation.trimmed() };
            let reply = self.ask_model(&request, attempt, observer).await?;
            let was_cut = reply.is_cut_short && reply.calls.is_empty();
            let is_lost =
                was_cut || reply.is_empty() || (reply.is_unconfirmed && reply.calls.is_empty());
            let (calls, steps_before) = (reply.calls.clone(), attempt.log.steps);
            for (call, result) in calls.iter().zip(conversation.push_reply(reply)) {
                if !attempt.is_over() {
                    *result = self.run(call, &tools, attempt).await?;
                    attempt.log.effort.get_or_insert_default().refused +=
                        u32::from(result.is_error);
                }
            }
            if was_cut {
                observer.tell("A reply was cut before its move; --max-tokens raises the limit.");
                conversation.push_user(format!("{CUT_SHORT} {NUDGE}"));
            } else if calls.is_empty() {
                conversation.push_user(NUDGE);
            }
            if attempt.log.steps > steps_before {
                (idle_replies, lost_replies) = (0, 0);
            } else if is_lost {
                lost_replies += 1;
            } else {
                idle_replies += 1;
            }
            if lost_replies == MAX_LOST_REPLIES {
                ensure!(!was_cut, "its replies are cut at the token limit before they make a move");
                bail!("the provider sends only empty replies, or ones that it never ends");
            } else if idle_replies == MAX_IDLE_REPLIES {
                attempt.log.ending = Some(Ending::Stalled);
            }
            observer.saw(&attempt.log);
        }
        Ok(())
    }

    /// Ends the game on the relay, which saves it. One that has ended already is left as it is.
    pub async fn close(&self, attempt: &Attempt) {
        if attempt.log.game_id.is_some() {
            let _ = self.call(attempt, "end_game", json!({})).await;
        }
    }

    /// Starts the game and makes the moves of an earlier run. Returns the position.
    async fn set_up(&self, attempt: &mut Attempt) -> anyhow::Result<ToolResult> {
        let size = self.settings.size;
        let start = json!({
            "room": self.room,
            "width": size.width(),
            "height": size.height(),
            "seed": attempt.log.seed,
            "player": self.model.profile.name,
        });
        let mut output = self.relay.ask("start_game", start).await?;
        attempt.log.game_id = output.state.as_ref().and_then(|state| state.game_id.clone());
        let moves: Vec<_> = attempt.log.directions().collect();
        loop {
            let Output { result, state, .. } = &output;
            let state = state.as_ref().filter(|_| !result.is_error);
            let turn = state.with_context(|| format!("the relay refused: {}", result.text))?.turn;
            let rest = moves.get(turn as usize..).unwrap_or_default();
            if rest.is_empty() {
                return self.checked(output, attempt).await;
            }
            let path = &rest[..rest.len().min(MAX_DIRECTIONS)];
            let arguments = json!({ "directions": path, "expect_turn": turn });
            output = self.call(attempt, MOVE_PATH, arguments).await?;
        }
    }

    async fn ask_model(
        &self,
        request: &Request<'_>,
        attempt: &mut Attempt,
        observer: &impl Observer,
    ) -> anyhow::Result<Reply> {
        let mut started = Instant::now();
        let mut listener = |progress: Progress| match progress {
            Progress::Retry { cause, wait } => {
                observer.tell(&format!("{cause}; trying again in {:.1} s", wait.as_secs_f64()));
                started = Instant::now() + wait;
            }
            Progress::Warning(text) => observer.tell(text),
            Progress::Text(_) | Progress::Reasoning(_) => {}
        };
        let reply = self.model.reply(request, &mut listener).await?;
        attempt.log.sent_without = self.model.omitted_parts().or(attempt.log.sent_without.take());
        let fresh = Effort { tokens: Some(Tokens::default()), ..Effort::default() };
        let effort = attempt.log.effort.get_or_insert(fresh);
        effort.replies = effort.replies.saturating_add(1);
        effort.cut_replies = effort.cut_replies.saturating_add(reply.is_cut_short.into());
        effort.milliseconds =
            effort.milliseconds.saturating_add(started.elapsed().as_millis() as u64);
        effort.tokens = effort.tokens.zip(reply.tokens).map(|(before, more)| before + more);
        Ok(reply)
    }

    async fn run(
        &self,
        call: &Call,
        tools: &[Tool],
        attempt: &mut Attempt,
    ) -> anyhow::Result<ToolResult> {
        let (mut arguments, moves) = match tools::admit(call, tools, attempt.steps_left()) {
            Ok(admitted) => admitted,
            Err(refusal) => return Ok(ToolResult::error(refusal)),
        };
        if call.name != GET_STATE {
            arguments.insert("expect_turn".into(), attempt.log.steps.into());
        }
        let output = self.call(attempt, &call.name, arguments.into()).await?;
        if let Some(state) = output.state.as_ref().filter(|_| !output.result.is_error) {
            let taken = state.turn.saturating_sub(attempt.log.steps) as usize;
            moves.into_iter().take(taken).try_for_each(|way: Direction| attempt.step(way))?;
        }
        self.checked(output, attempt).await
    }

    /// The result for the model, provided that the relay's game is the one played here.
    async fn checked(&self, output: Output, attempt: &Attempt) -> anyhow::Result<ToolResult> {
        let Output { mut result, state, .. } = output;
        let state = match state {
            Some(state) => Some(state),
            None => self.call(attempt, GET_STATE, json!({})).await?.state,
        };
        let state = state.with_context(|| format!("the relay refused: {}", result.text))?;
        ensure!(
            state.game_id == attempt.log.game_id
                && state.turn == attempt.game.turn
                && attempt.game.snakes[0].body == state.snake
                && (state.status == Status::Over) == attempt.game.is_over()
                && !state.is_on_autopilot(),
            "someone else has played in the room {}",
            self.room
        );
        if !self.settings.safe_moves {
            result.text = tools::without_safe_moves(&result.text);
        }
        Ok(result)
    }

    async fn call(
        &self,
        attempt: &Attempt,
        tool: &str,
        mut arguments: Value,
    ) -> anyhow::Result<Output> {
        arguments["room"] = json!(self.room);
        arguments["game_id"] = json!(attempt.log.game_id);
        let output = self.relay.ask(tool, arguments).await.context("the relay failed")?;
        // The model must not be charged with it.
        ensure!(!output.is_outage, "the relay refused: {}", output.result.text);
        Ok(output)
    }
}

fn system_prompt(settings: &Settings) -> String {
    format!(
        "You are playing Snake through tools. Score as much as you can in {} steps.\n\
         Cell (0,0) is top left; up is y - 1. Food scores 10 and grows the snake. A wall or any \
         cell of the body kills, even the one that the tail is about to leave. The snake cannot \
         reverse.\n\
         Nobody will answer you. Keep calling move_step or move_path until the game is over.",
        settings.max_steps
    )
}
