//! Asking one player for its moves in one match.

use std::sync::Arc;

use anyhow::{Context, anyhow};
use serde_json::json;
use snake_battlesnake::{BotMove, MatchEvent, WebhookError};
use snake_shared::{
    engine::Seed,
    names,
    wire::{RoomState, WEBHOOK_TIMEOUT_MS},
};
use snake_solver::bots::BuiltInBot;
use tokio::task::spawn_blocking;

use super::{
    duel::{MatchLog, Miss, Move},
    player::Player,
    timed_webhook::{CORES, TimedWebhook},
};
use crate::contest::{
    Briefing, Dialogue, Effort, Job, MAX_IDLE_REPLIES, Stop, View, calls, prompt,
};

const RULES: &str = "You are playing Snake against one rival, by Battlesnake's rules. Be the last alive.\n\
    Cell (0,0) is top left; up is y - 1. Both snakes move at once, and tails move out of the way. A wall \
    or a body kills, and a snake cannot reverse. Head to head the shorter snake dies, or both if they are \
    as long: such a move is listed as risky. Health falls by 1 a turn, and at 0 the snake dies. Food \
    restores it to 100 and grows the snake. After 1000 turns the longer snake wins.\n\
    Answer with one call of move_step.";

pub struct Seat<'a> {
    index: usize,
    occupant: Occupant<'a>,
    job: Job<'a>,
    /// Of a webhook's last answer.
    pub latency_ms: u32,
}

enum Occupant<'a> {
    Model(Box<Dialogue<'a>>, View),
    BuiltIn(BuiltInBot, Seed),
    Webhook(&'a str, &'a Arc<TimedWebhook>),
}

impl<'a> Seat<'a> {
    pub fn new(
        index: usize,
        player: &'a Player,
        log: &MatchLog,
        job: Job<'a>,
    ) -> Result<Self, Stop> {
        let occupant = match player {
            Player::Model(entrant) => {
                let tools = vec![calls::move_step()];
                let briefing =
                    Briefing { system: RULES.into(), tools, max_idle_replies: MAX_IDLE_REPLIES };
                let game = json!({ "seed": log.seed, "seat": index, "rival": log.seats[1 - index].player });
                let effort = log.seats[index].effort;
                let dialogue = Dialogue::begin(entrant, job, briefing, game, log.turns, effort)?;
                Occupant::Model(dialogue.into(), entrant.setup.view)
            }
            Player::BuiltIn(bot) => Occupant::BuiltIn(*bot, log.seed),
            Player::Webhook { name, webhook } => Occupant::Webhook(name, webhook),
        };
        Ok(Self { index, occupant, job, latency_ms: 0 })
    }

    pub fn is_model(&self) -> bool {
        matches!(self.occupant, Occupant::Model(..))
    }

    pub fn effort(&self) -> Option<Effort> {
        let Occupant::Model(dialogue, _) = &self.occupant else { return None };
        dialogue.effort
    }

    /// Tells a webhook of the match's `start` or `end`.
    pub async fn notify(&self, event: MatchEvent, state: &RoomState) {
        if let Occupant::Webhook(_, webhook) = self.occupant {
            let _ = self.job.unless_stopped(webhook.notify(event, state, self.index)).await;
        }
    }

    pub async fn choose(
        &mut self,
        state: &Arc<RoomState>,
        latencies: [u32; 2],
    ) -> Result<Move, Stop> {
        let (index, snake) = (self.index, &state.position.snakes[self.index]);
        let straight_on = |miss, cause: &str| Move {
            direction: snake.direction,
            words: names::note(&format!("({cause}, so it went straight on)")),
            miss: Some(miss),
        };
        match self.occupant {
            Occupant::Model(ref mut dialogue, view) => {
                let shown = prompt::position(&state.position, index, view, true);
                Ok(
                    match dialogue
                        .choose(state.position.turn, shown, &state.position, index)
                        .await?
                        .first()
                    {
                        Some(&direction) => {
                            Move { direction, words: dialogue.latest_words(), miss: None }
                        }
                        None => straight_on(Miss::BadAnswer, "it made no valid move"),
                    },
                )
            }
            Occupant::BuiltIn(bot, seed) => {
                let state = Arc::clone(state);
                let thinking = async {
                    let _core = CORES.acquire().await;
                    spawn_blocking(move || bot.choose_in_match(&state.position, index, seed)).await
                };
                let direction = self.job.unless_stopped(thinking).await?.context("a bot failed")?;
                Ok(Move { direction, words: None, miss: None })
            }
            Occupant::Webhook(name, webhook) => {
                // A task of its own, so that time spent here on saving is not counted as the bot's.
                let asking =
                    tokio::spawn(Arc::clone(webhook).choose(Arc::clone(state), index, latencies));
                let (answer, took) =
                    self.job.unless_stopped(asking).await?.context("a bot failed")?;
                self.latency_ms = took.as_millis() as u32;
                match answer {
                    Err(WebhookError::Unreachable(cause) | WebhookError::Unanswered(cause)) => {
                        Err(Stop::Player(name.into(), anyhow!("{name} cannot be reached: {cause}")))
                    }
                    _ if self.latency_ms > WEBHOOK_TIMEOUT_MS => {
                        Ok(straight_on(Miss::Timeout, &format!("it took {} ms", self.latency_ms)))
                    }
                    Err(WebhookError::Invalid(cause)) => Ok(straight_on(Miss::BadAnswer, &cause)),
                    Ok(BotMove { direction, shout }) => {
                        Ok(Move { direction, words: shout, miss: None })
                    }
                }
            }
        }
    }
}
