//! Asking a match's bots for their moves, all at the same time.

use std::{mem::take, sync::Arc};

use futures_util::{FutureExt, future::join_all};
use snake_battlesnake::{BotMove, MatchEvent, Webhook, WebhookError};
use snake_game::{BotReport, PendingMove, RoomGame};
use snake_shared::{
    battlesnake::{Customizations, Request, default_move},
    engine::{Direction, Seed},
    wire::{Game, PlayerKind, RoomState},
};
use snake_solver::bots::{BuiltInBot, Deliberation};
use tokio::{task::JoinSet, time::Instant};

use super::event::ClockEvent;
use crate::room::{cpu_scheduler::CpuShare, services::Services};

/// The bots' moves for the coming turn. Dropping this cancels the requests that are in flight.
#[derive(Default)]
pub struct BotMoves {
    in_flight: JoinSet<(usize, BotAnswer)>,
    choices: Vec<(usize, PendingMove)>,
    /// The snakes whose bots could not be reached.
    absent: Vec<usize>,
    looks: Vec<(usize, Customizations)>,
}

struct BotAnswer {
    /// This is `None` if the bot could not be reached.
    choice: Option<PendingMove>,
    /// How a webhook says that it looks. It is asked only on the first turn.
    look: Option<Customizations>,
}

impl BotMoves {
    /// Asks every bot that has a live snake for its move.
    pub fn ask(&mut self, game: &RoomGame, services: &Services, cpu: &CpuShare) {
        let Some(seed) = game.seed() else { return };
        let state = Arc::new(game.state().clone());
        let introduced =
            introduce(Arc::clone(&state), webhooks(&state, services).collect()).shared();
        for (snake, name) in seated_bots(game.state()) {
            if !state.position.snakes[snake].is_alive() {
                continue;
            }
            if let Some(bot) = BuiltInBot::from_name(name) {
                let direction = deliberate(bot, Arc::clone(&state), snake, seed, cpu.clone());
                self.in_flight.spawn(async move {
                    let choice = direction.await.map(|direction| PendingMove {
                        direction,
                        note: None,
                        bot: None,
                    });
                    (snake, BotAnswer { choice, look: None })
                });
            } else if let Some(webhook) = services.bots.webhook(name) {
                let state = introduced.clone();
                self.in_flight.spawn(async move {
                    (snake, ask_webhook(&webhook, &*state.await, snake).await)
                });
            } else {
                // The match began in a process that had other `--bot` flags.
                self.absent.push(snake);
            }
        }
    }

    /// Waits until every bot that was asked has answered or failed. This is cancel safe.
    pub async fn wait_for_all(&mut self) {
        while let Some(answer) = self.in_flight.join_next().await {
            let Ok((snake, BotAnswer { choice, look })) = answer else { continue };
            self.looks.extend(look.map(|look| (snake, look)));
            match choice {
                Some(choice) => self.choices.push((snake, choice)),
                None => self.absent.push(snake),
            }
        }
    }

    /// Hands the answers over, as the event that resolves the turn.
    pub fn resolve_turn(&mut self) -> ClockEvent {
        ClockEvent::Resolve {
            choices: take(&mut self.choices),
            absent: take(&mut self.absent),
            looks: take(&mut self.looks),
        }
    }
}

/// Tells a finished match's webhook bots that it is over, unless it ended before it had begun.
pub fn notify_webhooks_of_end(state: &RoomState, services: &Services) {
    if state.is_called_off() {
        return;
    }
    for (snake, webhook) in webhooks(state, services) {
        let request = Request::new(state, snake);
        services.tasks.spawn(async move { notify(&webhook, MatchEvent::End, &request).await });
    }
}

/// Runs a built-in bot one slice at a time, so that other rooms can have the core in between.
async fn deliberate(
    bot: BuiltInBot,
    state: Arc<RoomState>,
    snake: usize,
    seed: Seed,
    cpu: CpuShare,
) -> Option<Direction> {
    let mut paused = None;
    loop {
        let state = Arc::clone(&state);
        let slice = move || {
            let mut deliberation: Deliberation =
                paused.unwrap_or_else(|| bot.deliberate(&state.position, snake, seed));
            deliberation.advance().ok_or(deliberation)
        };
        match cpu.clone().run(slice).await? {
            Ok(direction) => return Some(direction),
            Err(deliberation) => paused = Some(deliberation),
        }
    }
}

/// On the first turn, asks the `webhooks` how they look and adds that to `state`, so that each is
/// told of all the others.
async fn introduce(
    mut state: Arc<RoomState>,
    webhooks: Vec<(usize, Arc<Webhook>)>,
) -> Arc<RoomState> {
    if !state.is_on_first_turn() {
        return state;
    }
    let looks = join_all(webhooks.iter().map(|(_, webhook)| webhook.customizations())).await;
    if let Game::Match(arena) = &mut Arc::make_mut(&mut state).game {
        for ((snake, _), look) in webhooks.into_iter().zip(looks) {
            arena.seats[snake].customizations = look.ok();
        }
    }
    state
}

async fn ask_webhook(webhook: &Webhook, state: &RoomState, snake: usize) -> BotAnswer {
    let request = Request::new(state, snake);
    let mut look = None;
    if state.is_on_first_turn() {
        look.clone_from(&state.seats()[snake].customizations);
        notify(webhook, MatchEvent::Start, &request).await;
    }
    let asked_at = Instant::now();
    let answer = webhook.request_move(&request).await;
    let latency_ms = u32::try_from(asked_at.elapsed().as_millis()).unwrap_or(u32::MAX);
    let bot = Some(BotReport { latency_ms, missed: answer.is_err() });
    let choice = match answer
        .inspect_err(|cause| tracing::debug!(snake, "a bot lost its move: {cause}"))
    {
        Ok(BotMove { direction, shout }) => Some(PendingMove { direction, note: shout, bot }),
        Err(WebhookError::Unanswered(_) | WebhookError::Invalid(_)) => {
            Some(PendingMove { direction: default_move(&state.position, snake), note: None, bot })
        }
        Err(WebhookError::Unreachable(_)) => None,
    };
    BotAnswer { choice, look }
}

async fn notify(webhook: &Webhook, event: MatchEvent, request: &Request) {
    if let Err(cause) = webhook.notify(event, request).await {
        tracing::debug!(event = event.path(), "a bot was not told: {cause}");
    }
}

/// The snake and the webhook of each bot in the match that has one.
fn webhooks(state: &RoomState, services: &Services) -> impl Iterator<Item = (usize, Arc<Webhook>)> {
    seated_bots(state).filter_map(|(snake, name)| Some((snake, services.bots.webhook(name)?)))
}

/// The snake and the name of each bot in the match.
fn seated_bots(state: &RoomState) -> impl Iterator<Item = (usize, &str)> {
    state.seats().iter().enumerate().filter_map(|(snake, seat)| {
        let player = seat.player.as_ref()?;
        (player.kind == PlayerKind::Bot).then_some((snake, player.name.as_str()))
    })
}
