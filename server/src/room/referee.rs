//! A match's clock: it asks the bots, keeps the deadline, and closes an abandoned lobby.

use std::{mem::take, sync::Arc, time::Duration};

use snake_battlesnake::{BotMove, MatchEvent, Webhook, WebhookError};
use snake_game::{PendingMove, RoomGame};
use snake_shared::{
    engine::EndReason,
    wire::{Player, PlayerKind, RoomState, Status},
};
use tokio::{task::JoinSet, time::Instant};

use super::{
    deadline::{Deadline, Outcome, TurnDeadline},
    event::ClockEvent,
    planning::Planner,
    services::Services,
};

const LOBBY_LIFETIME: Duration = Duration::from_secs(10 * 60);
/// Time for people to find their snake whenever real time begins.
const COUNTDOWN: Duration = Duration::from_secs(3);
/// The same after a restart, when a page may wait six seconds before it connects again.
const COUNTDOWN_AFTER_RESTART: Duration = Duration::from_secs(10);
/// Every lockstep turn and countdown is this long, and no turn in real time is.
const SHORTEST_SHOWN_WAIT: Duration = Duration::from_secs(1);

/// The clock of one match, with the bots' moves for the coming turn.
pub struct Referee {
    stage: Stage,
    was_real_time: bool,
    deadline: Deadline,
    thinking: JoinSet<BotAnswer>,
    choices: Vec<(usize, PendingMove)>,
    absent: Vec<usize>,
    latencies: Vec<u32>,
}

/// How far the match had come when its clock last looked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Unseen,
    Lobby { players: usize },
    Turn(u32),
}

struct BotAnswer {
    snake: usize,
    choice: Result<PendingMove, WebhookError>,
    took: Duration,
}

impl Referee {
    pub fn new(game: &RoomGame, services: &Services, planner: &Planner) -> Self {
        let mut referee = Self {
            stage: Stage::Unseen,
            was_real_time: false,
            deadline: Deadline::new(LOBBY_LIFETIME, LOBBY_LIFETIME, &services.store.health),
            thinking: JoinSet::new(),
            choices: Vec::new(),
            absent: Vec::new(),
            latencies: vec![0; game.position().snakes.len()],
        };
        referee.follow(game, services, planner);
        referee
    }

    /// Starts the clock, and the bots, whenever the match reaches a new stage.
    pub fn follow(&mut self, game: &RoomGame, services: &Services, planner: &Planner) {
        let state = game.state();
        let Some(arena) = state.arena() else { return };
        let stage = match state.status {
            Status::Ready => Stage::Lobby { players: players(state).count() },
            _ => Stage::Turn(state.position.turn),
        };
        let last_stage = std::mem::replace(&mut self.stage, stage);
        if last_stage == stage {
            return;
        }
        let was_real_time = std::mem::replace(&mut self.was_real_time, arena.pace_ms.is_some());
        let has_people = players(state).any(|(snake, player)| {
            player.kind == PlayerKind::Person && state.position.snakes[snake].is_alive()
        });
        let length = match (stage, arena.pace_ms) {
            (Stage::Lobby { .. }, _) => LOBBY_LIFETIME,
            (_, None) => Duration::from_secs(arena.turn_timeout_s.into()),
            (_, Some(pace_ms)) => Duration::from_millis(pace_ms.into()),
        };
        // People come to a match through its lobby, so one that begins without it was restored.
        let countdown =
            if last_stage == Stage::Unseen { COUNTDOWN_AFTER_RESTART } else { COUNTDOWN };
        let opening = if has_people && arena.pace_ms.is_some() { countdown } else { length };
        let length = if was_real_time { length } else { opening };
        self.deadline = Deadline::new(length, opening, &services.store.health);
        if state.status == Status::Running {
            self.ask_bots(game, services, planner);
        }
    }

    pub fn turn_deadline(&self) -> Option<TurnDeadline> {
        let Stage::Turn(turn) = self.stage else { return None };
        let Deadline { length, due, .. } = self.deadline;
        (length >= SHORTEST_SHOWN_WAIT).then_some(TurnDeadline { turn, due })
    }

    pub async fn next(&mut self, game: &RoomGame) -> ClockEvent {
        if let Stage::Lobby { .. } = self.stage {
            return match self.deadline.wait().await {
                Outcome::Passed => ClockEvent::Finish(EndReason::Expired),
                Outcome::Renewed => ClockEvent::TimeRenewed,
            };
        }
        // Every bot is bounded in time, and waiting here keeps a busy relay from costing it a move.
        while let Some(answer) = self.thinking.join_next().await {
            let Ok(BotAnswer { snake, choice, took }) = answer else { continue };
            self.latencies[snake] = u32::try_from(took.as_millis()).unwrap_or(u32::MAX);
            match choice {
                Ok(choice) => self.choices.push((snake, choice)),
                Err(WebhookError::Unreachable(_)) => self.absent.push(snake),
                Err(WebhookError::Unanswered(_) | WebhookError::Invalid(_)) => {}
            }
        }
        let state = game.state();
        let waits = state.is_real_time()
            || (0..state.position.snakes.len()).any(|snake| game.awaits(snake));
        if waits && self.deadline.wait().await == Outcome::Renewed {
            return ClockEvent::TimeRenewed;
        }
        ClockEvent::Resolve { choices: take(&mut self.choices), absent: take(&mut self.absent) }
    }

    fn ask_bots(&mut self, game: &RoomGame, services: &Services, planner: &Planner) {
        let Some(seed) = game.seed() else { return };
        let state = Arc::new(game.state().clone());
        for (snake, name) in
            bots(&state).filter(|&(snake, _)| state.position.snakes[snake].is_alive())
        {
            let state = Arc::clone(&state);
            if let Some(bot) = services.bots.built_in(name) {
                let direction =
                    planner.clone().run(move || bot.choose_in_match(&state.position, snake, seed));
                let choice = async {
                    let panicked = || WebhookError::Unanswered("it panicked".into());
                    Ok(PendingMove { direction: direction.await.ok_or_else(panicked)?, note: None })
                };
                self.thinking.spawn(timed(snake, choice));
            } else if let Some(webhook) = services.bots.webhook(name) {
                self.thinking.spawn(ask_webhook(webhook, state, snake, self.latencies.clone()));
            } else {
                // The match began in a process that had other `--bot` flags.
                self.absent.push(snake);
            }
        }
    }
}

/// Tells the webhook bots of a finished match that it is over.
pub fn tell_bots_of_end(game: &RoomGame, services: &Services) {
    for (snake, name) in bots(game.state()).filter(|_| game.position().turn > 0) {
        if let Some(webhook) = services.bots.webhook(name) {
            let state = game.state().clone();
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
    latencies: Vec<u32>,
) -> BotAnswer {
    if state.position.turn == 0 {
        notify(&webhook, MatchEvent::Start, &state, snake).await;
    }
    let choice = async {
        let BotMove { direction, shout } = webhook.request_move(&state, snake, &latencies).await?;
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
    BotAnswer { snake, choice, took: asked_at.elapsed() }
}

fn players(state: &RoomState) -> impl Iterator<Item = (usize, &Player)> {
    let seats = state.seats().iter().enumerate();
    seats.filter_map(|(snake, seat)| Some((snake, seat.player.as_ref()?)))
}

fn bots(state: &RoomState) -> impl Iterator<Item = (usize, &str)> {
    let bots = players(state).filter(|(_, player)| player.kind == PlayerKind::Bot);
    bots.map(|(snake, player)| (snake, player.name.as_str()))
}
