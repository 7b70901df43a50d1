//! Asking a webhook so that the time it takes is its own.
//!
//! Its server gets one request at a time, and a bot on this machine that takes time to think gets
//! a core to itself. Waiting for either is not counted.

use std::{
    num::NonZero,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use snake_battlesnake::{BotMove, MatchEvent, Webhook, WebhookError};
use snake_shared::wire::RoomState;
use tokio::{sync::Semaphore, time::sleep};

/// A bot that answers within this is slow. One that does not is taken to be down.
pub const SILENCE: Duration = Duration::from_secs(10);
/// The bot may be restarting.
const TRIES: u32 = 3;
const BETWEEN_TRIES: Duration = Duration::from_millis(250);
/// A bot that answers within this cannot be made late by sharing a core.
const INSTANT: Duration = Duration::from_millis(25);

/// A permit for each core, which a built-in bot or a local webhook holds while it thinks.
pub static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get)));

pub struct TimedWebhook {
    webhook: Webhook,
    /// How many requests in a row it has left unanswered for [`SILENCE`]. Those in the queue behind
    /// them are not each waited out in turn.
    silences: AtomicU32,
    /// Whether its latest move came at once.
    is_instant: AtomicBool,
}

impl TimedWebhook {
    pub fn new(webhook: Webhook) -> Self {
        Self { webhook, silences: AtomicU32::new(0), is_instant: AtomicBool::new(false) }
    }

    pub fn fingerprint(&self) -> String {
        self.webhook.fingerprint()
    }

    /// Tells it of a match's `start` or `end`. Many bots do not listen.
    pub async fn notify(&self, event: MatchEvent, state: &RoomState, seat: usize) {
        let _ = self.alone(0, self.webhook.notify(event, state, seat)).await;
    }

    /// Its answer, and how long its last try took.
    pub async fn choose(
        self: Arc<Self>,
        state: Arc<RoomState>,
        seat: usize,
        latencies: [u32; 2],
    ) -> (Result<BotMove, WebhookError>, Duration) {
        let mut tries = 1;
        loop {
            let (answer, took) =
                self.alone(1, self.webhook.request_move(&state, seat, &latencies)).await;
            self.is_instant.store(took < INSTANT, Relaxed);
            let is_down =
                matches!(answer, Err(WebhookError::Unreachable(_) | WebhookError::Unanswered(_)));
            if !is_down || tries == TRIES || took >= SILENCE {
                return (answer, took);
            }
            tries += 1;
            sleep(BETWEEN_TRIES).await;
        }
    }

    /// Sends `request` when its turn comes, unless more than `most_silences` have gone before it.
    async fn alone<T>(
        &self,
        most_silences: u32,
        request: impl Future<Output = Result<T, WebhookError>>,
    ) -> (Result<T, WebhookError>, Duration) {
        let _turn = self.webhook.exclusive().await;
        if self.silences.load(Relaxed) > most_silences {
            return (Err(WebhookError::timed_out()), SILENCE);
        }
        let needs_core = self.webhook.is_local() && !self.is_instant.load(Relaxed);
        let _core = if needs_core { CORES.acquire().await.ok() } else { None };
        let asked_at = Instant::now();
        let outcome = request.await;
        let took = asked_at.elapsed();
        let silences = if took >= SILENCE { self.silences.load(Relaxed) + 1 } else { 0 };
        self.silences.store(silences, Relaxed);
        (outcome, took)
    }
}
