//! Timing a webhook so that concurrent matches never make it late.
//!
//! Its server gets one request at a time, and a bot on this machine that takes time to think gets a
//! core to itself. The clock starts only when the request has both.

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

/// A bot that answers within this time is at worst late. One that does not is taken to be down.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// A request for a move is retried, because the bot may be restarting.
const MAX_ATTEMPTS: u32 = 3;
const RETRY_DELAY: Duration = Duration::from_millis(250);
/// A bot that answers within this time cannot be made late by sharing a core.
const FAST_ANSWER: Duration = Duration::from_millis(25);

/// One permit for each core. A built-in bot or a local webhook holds one while it thinks.
pub static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get)));

pub struct TimedWebhook {
    webhook: Webhook,
    /// How many requests in a row have reached [`REQUEST_TIMEOUT`]. This lets the requests that are
    /// queued behind them fail at once, instead of each waiting in turn.
    consecutive_timeouts: AtomicU32,
    /// Whether the latest move came within [`FAST_ANSWER`].
    is_fast: AtomicBool,
}

impl TimedWebhook {
    pub fn new(webhook: Webhook) -> Self {
        Self { webhook, consecutive_timeouts: AtomicU32::new(0), is_fast: AtomicBool::new(false) }
    }

    pub fn fingerprint(&self) -> String {
        self.webhook.fingerprint()
    }

    /// Tells the bot that a match starts or ends. Failures are ignored, because many bots do not
    /// handle these events.
    pub async fn notify(&self, event: MatchEvent, state: &RoomState, seat: usize) {
        let _ = self.timed(0, self.webhook.notify(event, state, seat)).await;
    }

    /// The bot's answer, and how long the last attempt took.
    pub async fn request_move(
        self: Arc<Self>,
        state: Arc<RoomState>,
        seat: usize,
        latencies: [u32; 2],
    ) -> (Result<BotMove, WebhookError>, Duration) {
        let mut attempts = 1;
        loop {
            let request = self.webhook.request_move(&state, seat, &latencies);
            let (answer, elapsed) = self.timed(1, request).await;
            self.is_fast.store(elapsed < FAST_ANSWER, Relaxed);
            let is_down =
                matches!(answer, Err(WebhookError::Unreachable(_) | WebhookError::Unanswered(_)));
            if !is_down || attempts == MAX_ATTEMPTS || elapsed >= REQUEST_TIMEOUT {
                return (answer, elapsed);
            }
            attempts += 1;
            sleep(RETRY_DELAY).await;
        }
    }

    /// Sends and times `request` once it has the server to itself. It fails without being sent if
    /// more than `tolerated_timeouts` requests in a row have timed out.
    async fn timed<T>(
        &self,
        tolerated_timeouts: u32,
        request: impl Future<Output = Result<T, WebhookError>>,
    ) -> (Result<T, WebhookError>, Duration) {
        let _server = self.webhook.exclusive().await;
        if self.consecutive_timeouts.load(Relaxed) > tolerated_timeouts {
            return (Err(WebhookError::timed_out()), REQUEST_TIMEOUT);
        }
        let needs_core = self.webhook.is_local() && !self.is_fast.load(Relaxed);
        let _core = if needs_core { CORES.acquire().await.ok() } else { None };
        let sent_at = Instant::now();
        let result = request.await;
        let elapsed = sent_at.elapsed();
        if elapsed >= REQUEST_TIMEOUT {
            self.consecutive_timeouts.fetch_add(1, Relaxed);
        } else {
            self.consecutive_timeouts.store(0, Relaxed);
        }
        (result, elapsed)
    }
}
