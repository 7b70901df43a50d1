//! Asking one competitor for its moves in one match.

use std::sync::Arc;

use anyhow::{Context, anyhow};
use snake_battlesnake::{BotMove, MatchEvent, WebhookError};
use snake_shared::{
    battlesnake::{Customizations, Request, default_move},
    engine::{ARENA_MAX_TURNS, Direction, Seed},
    ids::GameId,
    names,
    wire::RoomState,
};
use snake_solver::bots::BuiltInBot;
use tokio::task::spawn_blocking;

use super::{
    competitor::Competitor,
    local_match::{Miss, SeatMove},
    log::MatchLog,
    schedule::TournamentSettings,
    timed_webhook::{CORES, TimedWebhook},
};
use crate::{
    cost::Usage,
    models::{
        Instructions, MAX_IDLE_REPLIES, ModelSession, TaskLabel, TaskOutline,
        prompt::{Question, mode_rules},
        tools,
    },
    runner::{TaskError, Worker},
};

/// What a match is like for a model.
pub fn outline(settings: &TournamentSettings) -> anyhow::Result<TaskOutline> {
    Ok(TaskOutline {
        instructions: instructions(settings),
        start: settings.start(Seed::from_bits(0))?,
        shows_safe_moves: true,
        steps_left: None,
        most_requests: ARENA_MAX_TURNS,
        is_conversation: false,
        fair_sample: 10,
    })
}

fn instructions(settings: &TournamentSettings) -> Instructions {
    let (rivals, goal, movers, longest) = match settings.seats {
        1 => ("alone".to_owned(), "Stay alive", "All", "longest"),
        2 => ("against one rival".to_owned(), "Be the last alive", "Both", "longer"),
        seats => (format!("against {} rivals", seats - 1), "Be the last alive", "All", "longest"),
    };
    let rules = format!(
        "You are playing Snake {rivals}, by Battlesnake's rules. {goal}.\n\
         Cell (0,0) is top left; up is y - 1. {movers} snakes move at once, and tails move out of \
         the way. A wall or a body kills, and a snake cannot reverse. Head to head the shorter \
         snake dies, or both if they are as long: such a move is listed as risky. Health falls by \
         1 a turn, and at 0 the snake dies. Food restores it to 100 and grows the snake. After \
         1000 turns the {longest} snake wins.{}",
        mode_rules(settings.mode)
    );
    Instructions {
        rules,
        how_to_call: "Answer with one call of move_step.",
        tools: vec![tools::move_step()],
        max_idle_replies: MAX_IDLE_REPLIES,
    }
}

/// Drives the snake in one seat.
pub struct SeatDriver<'a> {
    seat: usize,
    source: MoveSource<'a>,
    worker: Worker<'a>,
}

enum MoveSource<'a> {
    Model(Box<ModelSession<'a>>),
    BuiltIn { bot: BuiltInBot, seed: Seed },
    Webhook { name: &'a str, webhook: &'a Arc<TimedWebhook> },
}

impl<'a> SeatDriver<'a> {
    pub fn new(
        seat: usize,
        competitor: &'a Competitor,
        log: &MatchLog,
        settings: &TournamentSettings,
        worker: Worker<'a>,
    ) -> anyhow::Result<Self> {
        let source = match competitor {
            Competitor::Model(model) => {
                let instructions = instructions(settings);
                let rivals = log.group().into_iter().filter(|&name| name != model.name());
                let rival = Vec::from_iter(rivals).join(", ");
                let label = TaskLabel::Match { seed: log.seed, repeat: log.repeat, seat, rival };
                let usage = log.seats[seat].usage;
                let session =
                    ModelSession::begin(model, worker, instructions, label, log.turns, usage)?;
                MoveSource::Model(Box::new(session))
            }
            Competitor::BuiltIn { bot, .. } => MoveSource::BuiltIn { bot: *bot, seed: log.seed },
            Competitor::Webhook { name, webhook } => MoveSource::Webhook { name, webhook },
        };
        Ok(Self { seat, source, worker })
    }

    pub fn is_model(&self) -> bool {
        matches!(self.source, MoveSource::Model(_))
    }

    pub fn is_webhook(&self) -> bool {
        matches!(self.source, MoveSource::Webhook { .. })
    }

    /// What a model has used in this match. A bot has no usage.
    pub fn usage(&self) -> Option<Usage> {
        let MoveSource::Model(session) = &self.source else { return None };
        session.usage()
    }

    /// How a webhook says that it looks.
    pub async fn customizations(&self) -> Option<Customizations> {
        let MoveSource::Webhook { webhook, .. } = self.source else { return None };
        Arc::clone(webhook).customizations().await
    }

    /// Tells a webhook that the match starts or ends, and returns whether it answered. Other
    /// competitors are not told.
    pub async fn notify(&self, event: MatchEvent, state: &RoomState) -> bool {
        let MoveSource::Webhook { webhook, .. } = self.source else { return false };
        Arc::clone(webhook).notify(event, Request::new(state, self.seat)).await
    }

    /// The move for this turn.
    ///
    /// # Errors
    ///
    /// Fails if the run stops, or the competitor cannot be reached. A late or invalid answer is not
    /// an error: a move is then made for the competitor.
    pub async fn choose(&mut self, state: &RoomState) -> Result<SeatMove, TaskError> {
        let seat = self.seat;
        let run = self.worker.run;
        let position = &state.position;
        match &mut self.source {
            MoveSource::Model(session) => {
                let question =
                    Question { position, seat, shows_safe_moves: true, steps_left: None };
                // Boxing keeps the future of a bot's move small, and there are thousands a second.
                Ok(match Box::pin(session.choose_moves(&question)).await?.first() {
                    Some(&direction) => {
                        SeatMove { note: session.latest_reason(), ..direction.into() }
                    }
                    None => missed(
                        position.snakes[seat].direction,
                        Miss::BadAnswer,
                        "it made no valid move",
                    ),
                })
            }
            &mut MoveSource::BuiltIn { bot, seed } => {
                let position = position.clone();
                let thinking = async {
                    let _core = CORES.acquire().await;
                    spawn_blocking(move || bot.deliberate(&position, seat, seed).finish()).await
                };
                Ok(run.unless_stopped(thinking).await?.context("a bot failed")?.into())
            }
            MoveSource::Webhook { name, webhook } => {
                let request = Arc::clone(webhook).request_move(Request::new(state, seat));
                let (answer, elapsed) = run.unless_stopped(request).await?;
                let latency_ms = u32::try_from(elapsed.as_millis()).unwrap_or(u32::MAX);
                let late_after_ms = webhook.is_late(elapsed).then_some(latency_ms);
                let judged = judge_webhook(answer, late_after_ms, default_move(position, seat));
                let made = judged.map_err(|cause| unavailable(name, &cause, state))?;
                Ok(SeatMove { latency_ms: Some(latency_ms), ..made })
            }
        }
    }
}

/// Turns a webhook's answer into a move. `late_after_ms` is its latency if it missed the deadline,
/// and `fallback` is the move that is made for it if it gave none in time. An error is the cause of
/// an outage.
fn judge_webhook(
    answer: Result<BotMove, WebhookError>,
    late_after_ms: Option<u32>,
    fallback: Direction,
) -> Result<SeatMove, String> {
    match (answer, late_after_ms) {
        (Err(WebhookError::Unreachable(cause) | WebhookError::Unanswered(cause)), _) => Err(cause),
        (_, Some(ms)) => Ok(missed(fallback, Miss::Timeout, &format!("it took {ms} ms"))),
        (Err(WebhookError::Invalid(cause)), None) => Ok(missed(fallback, Miss::BadAnswer, &cause)),
        (Ok(BotMove { direction, shout }), None) => {
            Ok(SeatMove { note: shout, ..direction.into() })
        }
    }
}

/// A bot that crashes often just drops the connection, so the error says how to repeat the request.
fn unavailable(name: &str, cause: &str, state: &RoomState) -> TaskError {
    let turn = state.position.turn;
    let game_id = state.game_id.as_ref().map_or("", GameId::as_str);
    let cause = anyhow!(
        "{name} cannot be reached: {cause}. Its request for that move is printed by: \
         snake-mcp request {game_id} --turn {turn} --snake {name:?}"
    );
    TaskError::PlayerUnavailable { player: name.into(), cause }
}

fn missed(direction: Direction, miss: Miss, cause: &str) -> SeatMove {
    let note = names::note(&format!("({cause}, so it went {direction})"));
    SeatMove { note, miss: Some(miss), ..direction.into() }
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::Direction::{Left, Up};

    use super::*;

    #[test]
    fn a_late_or_invalid_answer_gets_the_fallback_and_an_outage_is_no_move() {
        let left = || Ok(BotMove { direction: Left, shout: None });
        let failure = |kind: fn(String) -> WebhookError| Err(kind("cause".into()));
        let late = Some(501);
        let cases = [
            (left(), None, Some((Left, None))),
            (left(), late, Some((Up, Some(Miss::Timeout)))),
            (failure(WebhookError::Invalid), None, Some((Up, Some(Miss::BadAnswer)))),
            (failure(WebhookError::Invalid), late, Some((Up, Some(Miss::Timeout)))),
            (failure(WebhookError::Unreachable), None, None),
            (failure(WebhookError::Unanswered), late, None),
        ];
        for (index, (answer, late_after_ms, expected)) in cases.into_iter().enumerate() {
            let judged = judge_webhook(answer, late_after_ms, Up).ok();
            assert_eq!(judged.map(|made| (made.direction, made.miss)), expected, "case {index}");
        }
    }
}
