//! Asking a match's bots for their moves, all at the same time.

use std::{mem::take, sync::Arc, time::Duration};

use snake_battlesnake::{BotMove, MatchEvent, Webhook, WebhookError};
use snake_game::{PendingMove, RoomGame};
use snake_shared::wire::{PlayerKind, RoomState};
use snake_solver::bots::BuiltInBot;
use tokio::{task::JoinSet, time::Instant};

use super::event::ClockEvent;
use crate::room::{cpu_scheduler::CpuShare, services::Services};

/// The bots' moves for the coming turn. Dropping this cancels the requests that are in flight.
pub struct BotMoves {
    in_flight: JoinSet<BotAnswer>,
    choices: Vec<(usize, PendingMove)>,
    /// The snakes whose bots could not be reached.
    absent: Vec<usize>,
    /// How long each snake's last answer took, which the Battlesnake API reports to webhooks.
    latencies_ms: Vec<u32>,
}

struct BotAnswer {
    snake: usize,
    choice: Result<PendingMove, WebhookError>,
    latency: Duration,
}

impl BotMoves {
    pub fn new(snakes: usize) -> Self {
        Self {
            in_flight: JoinSet::new(),
            choices: Vec::new(),
            absent: Vec::new(),
            latencies_ms: vec![0; snakes],
        }
    }

    /// Asks every bot that has a live snake for its move.
    pub fn ask(&mut self, game: &RoomGame, services: &Services, cpu: &CpuShare) {
        let Some(seed) = game.seed() else { return };
        let state = Arc::new(game.state().clone());
        for (snake, name) in seated_bots(game.state()) {
            if !state.position.snakes[snake].is_alive() {
                continue;
            }
            let state = Arc::clone(&state);
            if let Some(bot) = BuiltInBot::from_name(name) {
                let direction =
                    cpu.clone().run(move || bot.choose_in_match(&state.position, snake, seed));
                let choice = async {
                    let panicked = || WebhookError::Unanswered("it panicked".into());
                    Ok(PendingMove { direction: direction.await.ok_or_else(panicked)?, note: None })
                };
                self.in_flight.spawn(timed(snake, choice));
            } else if let Some(webhook) = services.bots.webhook(name) {
                self.in_flight.spawn(ask_webhook(webhook, state, snake, self.latencies_ms.clone()));
            } else {
                // The match began in a process that had other `--bot` flags.
                self.absent.push(snake);
            }
        }
    }

    /// Waits until every bot that was asked has answered or failed. This is cancel safe.
    pub async fn wait_for_all(&mut self) {
        while let Some(answer) = self.in_flight.join_next().await {
            let Ok(BotAnswer { snake, choice, latency }) = answer else { continue };
            self.latencies_ms[snake] = u32::try_from(latency.as_millis()).unwrap_or(u32::MAX);
            match choice {
                Ok(choice) => self.choices.push((snake, choice)),
                Err(WebhookError::Unreachable(_)) => self.absent.push(snake),
                Err(WebhookError::Unanswered(_) | WebhookError::Invalid(_)) => {}
            }
        }
    }

    /// Hands the answers over, as the event that resolves the turn.
    pub fn resolve_turn(&mut self) -> ClockEvent {
        ClockEvent::Resolve { choices: take(&mut self.choices), absent: take(&mut self.absent) }
    }
}

/// Tells a finished match's webhook bots that it is over, unless it ended before its first turn.
pub fn notify_webhooks_of_end(state: &RoomState, services: &Services) {
    if state.position.turn == 0 {
        return;
    }
    for (snake, name) in seated_bots(state) {
        if let Some(webhook) = services.bots.webhook(name) {
            let state = state.clone();
            services
                .tasks
                .spawn(async move { notify(&webhook, MatchEvent::End, &state, snake).await });
        }
    }
}

async fn ask_webhook(
    webhook: Arc<Webhook>,
    state: Arc<RoomState>,
    snake: usize,
    latencies_ms: Vec<u32>,
) -> BotAnswer {
    if state.position.turn == 0 {
        notify(&webhook, MatchEvent::Start, &state, snake).await;
    }
    let choice = async {
        let BotMove { direction, shout } =
            webhook.request_move(&state, snake, &latencies_ms).await?;
        Ok(PendingMove { direction, note: shout })
    };
    timed(snake, choice).await
}

async fn notify(webhook: &Webhook, event: MatchEvent, state: &RoomState, snake: usize) {
    if let Err(cause) = webhook.notify(event, state, snake).await {
        tracing::debug!(event = event.path(), "a bot was not told: {cause}");
    }
}

async fn timed(
    snake: usize,
    choice: impl Future<Output = Result<PendingMove, WebhookError>>,
) -> BotAnswer {
    let asked_at = Instant::now();
    let choice = choice.await;
    if let Err(cause) = &choice {
        tracing::debug!(snake, "a bot lost its move: {cause}");
    }
    BotAnswer { snake, choice, latency: asked_at.elapsed() }
}

/// The snake and the name of each bot in the match.
fn seated_bots(state: &RoomState) -> impl Iterator<Item = (usize, &str)> {
    state.seats().iter().enumerate().filter_map(|(snake, seat)| {
        let player = seat.player.as_ref()?;
        (player.kind == PlayerKind::Bot).then_some((snake, player.name.as_str()))
    })
}
