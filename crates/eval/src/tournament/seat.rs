//! Asking one competitor for its moves in one match.

use std::sync::Arc;

use anyhow::{Context, anyhow};
use snake_battlesnake::{BotMove, MatchEvent, WebhookError};
use snake_shared::{
    engine::{Direction, Seed},
    names,
    wire::{RoomState, WEBHOOK_TIMEOUT_MS},
};
use snake_solver::bots::BuiltInBot;
use tokio::task::spawn_blocking;

use super::{
    competitor::Competitor,
    local_match::{Miss, SeatMove},
    log::MatchLog,
    timed_webhook::{CORES, TimedWebhook},
};
use crate::{
    cost::Usage,
    models::{Instructions, MAX_IDLE_REPLIES, ModelSession, TaskLabel, prompt::Question, tools},
    runner::{TaskError, Worker},
};

const SYSTEM_PROMPT: &str = "You are playing Snake against one rival, by Battlesnake's rules. Be \
    the last alive.\n\
    Cell (0,0) is top left; up is y - 1. Both snakes move at once, and tails move out of the way. \
    A wall or a body kills, and a snake cannot reverse. Head to head the shorter snake dies, or \
    both if they are as long: such a move is listed as risky. Health falls by 1 a turn, and at 0 \
    the snake dies. Food restores it to 100 and grows the snake. After 1000 turns the longer \
    snake wins.\n\
    Answer with one call of move_step.";

/// Drives the snake in one seat.
pub struct SeatDriver<'a> {
    seat: usize,
    source: MoveSource<'a>,
    worker: Worker<'a>,
}

enum MoveSource<'a> {
    Model(Box<ModelSession<'a>>),
    BuiltIn { bot: BuiltInBot, seed: Seed },
    Webhook { name: &'a str, webhook: &'a Arc<TimedWebhook>, latency_ms: u32 },
}

impl<'a> SeatDriver<'a> {
    pub fn new(
        seat: usize,
        competitor: &'a Competitor,
        log: &MatchLog,
        worker: Worker<'a>,
    ) -> anyhow::Result<Self> {
        let source = match competitor {
            Competitor::Model(model) => {
                let instructions = Instructions {
                    system: SYSTEM_PROMPT.into(),
                    tools: vec![tools::move_step()],
                    max_idle_replies: MAX_IDLE_REPLIES,
                };
                let rival = log.seats[1 - seat].player.clone();
                let label = TaskLabel::Match { seed: log.seed, seat, rival };
                let usage = log.seats[seat].usage;
                let session =
                    ModelSession::begin(model, worker, instructions, label, log.turns, usage)?;
                MoveSource::Model(Box::new(session))
            }
            Competitor::BuiltIn(bot) => MoveSource::BuiltIn { bot: *bot, seed: log.seed },
            Competitor::Webhook { name, webhook } => {
                MoveSource::Webhook { name, webhook, latency_ms: 0 }
            }
        };
        Ok(Self { seat, source, worker })
    }

    pub fn is_model(&self) -> bool {
        matches!(self.source, MoveSource::Model(_))
    }

    /// What a model has used in this match. A bot has no usage.
    pub fn usage(&self) -> Option<Usage> {
        let MoveSource::Model(session) = &self.source else { return None };
        session.usage()
    }

    /// How long a webhook's latest answer took. It is 0 for any other competitor.
    pub fn latency_ms(&self) -> u32 {
        let MoveSource::Webhook { latency_ms, .. } = self.source else { return 0 };
        latency_ms
    }

    /// Tells a webhook that the match starts or ends. Other competitors are not told.
    pub async fn notify(&self, event: MatchEvent, state: &RoomState) {
        if let MoveSource::Webhook { webhook, .. } = self.source {
            let _ = self.worker.run.unless_stopped(webhook.notify(event, state, self.seat)).await;
        }
    }

    /// The move for this turn. `latencies` are both seats' latest, which a webhook's request
    /// reports.
    ///
    /// # Errors
    ///
    /// Fails if the run stops, or the competitor cannot be reached. A late or invalid answer is not
    /// an error: the snake goes straight on.
    pub async fn choose(
        &mut self,
        state: &Arc<RoomState>,
        latencies: [u32; 2],
    ) -> Result<SeatMove, TaskError> {
        let seat = self.seat;
        let run = self.worker.run;
        let position = &state.position;
        let heading = position.snakes[seat].direction;
        match &mut self.source {
            MoveSource::Model(session) => {
                let question =
                    Question { position, seat, shows_safe_moves: true, steps_left: None };
                Ok(match session.choose_moves(&question).await?.first() {
                    Some(&direction) => {
                        SeatMove { direction, note: session.latest_reason(), miss: None }
                    }
                    None => straight_on(heading, Miss::BadAnswer, "it made no valid move"),
                })
            }
            &mut MoveSource::BuiltIn { bot, seed } => {
                let state = Arc::clone(state);
                let thinking = async {
                    let _core = CORES.acquire().await;
                    spawn_blocking(move || bot.choose_in_match(&state.position, seat, seed)).await
                };
                let direction = run.unless_stopped(thinking).await?.context("a bot failed")?;
                Ok(SeatMove { direction, note: None, miss: None })
            }
            MoveSource::Webhook { name, webhook, latency_ms } => {
                // The request is a task of its own, so that the time which this task spends on
                // saving is not counted as the bot's.
                let request = Arc::clone(webhook).request_move(Arc::clone(state), seat, latencies);
                let (answer, elapsed) =
                    run.unless_stopped(tokio::spawn(request)).await?.context("a bot failed")?;
                *latency_ms = elapsed.as_millis() as u32;
                judge_webhook(name, answer, *latency_ms, heading)
            }
        }
    }
}

/// Turns a webhook's answer into a move for a snake that has this `heading`.
fn judge_webhook(
    name: &str,
    answer: Result<BotMove, WebhookError>,
    latency_ms: u32,
    heading: Direction,
) -> Result<SeatMove, TaskError> {
    match answer {
        Err(WebhookError::Unreachable(cause) | WebhookError::Unanswered(cause)) => {
            let cause = anyhow!("{name} cannot be reached: {cause}");
            Err(TaskError::PlayerUnavailable { player: name.into(), cause })
        }
        _ if latency_ms > WEBHOOK_TIMEOUT_MS => {
            Ok(straight_on(heading, Miss::Timeout, &format!("it took {latency_ms} ms")))
        }
        Err(WebhookError::Invalid(cause)) => Ok(straight_on(heading, Miss::BadAnswer, &cause)),
        Ok(BotMove { direction, shout }) => Ok(SeatMove { direction, note: shout, miss: None }),
    }
}

fn straight_on(heading: Direction, miss: Miss, cause: &str) -> SeatMove {
    let note = names::note(&format!("({cause}, so it went straight on)"));
    SeatMove { direction: heading, note, miss: Some(miss) }
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::Direction::{Left, Up};

    use super::*;

    #[test]
    fn a_late_or_invalid_answer_goes_straight_on_and_an_outage_is_no_move() {
        let left = || Ok(BotMove { direction: Left, shout: None });
        let failure = |kind: fn(String) -> WebhookError| Err(kind("cause".into()));
        let late = WEBHOOK_TIMEOUT_MS + 1;
        // An answer and its latency, and the move of a snake that is heading up.
        let cases = [
            (left(), WEBHOOK_TIMEOUT_MS, Some((Left, None))),
            (left(), late, Some((Up, Some(Miss::Timeout)))),
            (failure(WebhookError::Invalid), 0, Some((Up, Some(Miss::BadAnswer)))),
            (failure(WebhookError::Invalid), late, Some((Up, Some(Miss::Timeout)))),
            (failure(WebhookError::Unreachable), 0, None),
            (failure(WebhookError::Unanswered), late, None),
        ];
        for (index, (answer, latency_ms, expected)) in cases.into_iter().enumerate() {
            let judged = judge_webhook("bot", answer, latency_ms, Up).ok();
            assert_eq!(judged.map(|made| (made.direction, made.miss)), expected, "case {index}");
        }
    }
}
