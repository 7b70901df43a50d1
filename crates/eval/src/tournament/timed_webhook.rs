//! Timing a webhook so that concurrent matches never make it late.
//!
//! Its server gets one request at a time, and a bot on this machine that takes time to think gets a
//! core to itself. The clock starts only when the request has both.

use std::{
    num::NonZero,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use snake_battlesnake::{BotMove, MatchEvent, Webhook, WebhookError, WebhookFactory};
use snake_shared::battlesnake::{Customizations, Request};
use tokio::{sync::Semaphore, time::sleep};

use super::deadline::MoveDeadline;

/// A bot that answers within this time after its deadline is only late. One that does not is taken
/// to be down.
const SILENCE_LIMIT: Duration = Duration::from_secs(10);
/// A request for a move is retried, because the bot may be restarting.
const MAX_ATTEMPTS: u32 = 3;
const RETRY_DELAY: Duration = Duration::from_millis(250);
/// A bot that needs less than one part in this many of its time cannot be made late by sharing a
/// core.
const FAST_ANSWER_DIVISOR: u32 = 20;
/// It takes this many such answers in a row, because a bot that searches answers a forced move at
/// once.
const FAST_STREAK: u32 = 100;

/// One permit for each core. A built-in bot or a local webhook holds one while it thinks.
pub static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get)));

pub struct TimedWebhook {
    webhook: Webhook,
    deadline: MoveDeadline,
    /// How many requests in a row have gone unanswered until the [`SILENCE_LIMIT`]. This lets the
    /// requests that are queued behind them fail at once, instead of each waiting in turn.
    consecutive_silences: AtomicU32,
    /// How many moves in a row have come so quickly that the bot needs no core to itself.
    fast_answers: AtomicU32,
}

/// How long a request is waited for. There is no limit if the deadline is off.
fn patience(deadline: MoveDeadline) -> Option<Duration> {
    deadline.limit().map(|limit| limit + SILENCE_LIMIT)
}

impl TimedWebhook {
    /// The factory for the webhooks that are given to [`Self::new`].
    pub fn factory(deadline: MoveDeadline) -> WebhookFactory {
        WebhookFactory::for_exclusive_requests(patience(deadline))
    }

    pub fn new(webhook: Webhook, deadline: MoveDeadline) -> Self {
        Self {
            webhook,
            deadline,
            consecutive_silences: AtomicU32::new(0),
            fast_answers: AtomicU32::new(0),
        }
    }

    /// Whether an answer that took `elapsed` came after the deadline.
    pub fn is_late(&self, elapsed: Duration) -> bool {
        self.deadline.limit().is_some_and(|limit| elapsed > limit)
    }

    pub fn fingerprint(&self) -> String {
        self.webhook.fingerprint()
    }

    /// How the bot looks, if it says.
    pub async fn customizations(&self) -> Option<Customizations> {
        self.timed(0, self.webhook.customizations()).await.0.ok()
    }

    /// Tells the bot that a match starts or ends, and returns whether it answered. An error counts
    /// as an answer, because many bots do not handle these events.
    pub async fn notify(&self, event: MatchEvent, request: &Request) -> bool {
        let (answer, _) = self.timed(0, self.webhook.notify(event, request)).await;
        !is_down(&answer)
    }

    /// The bot's answer, and how long the last attempt took.
    pub async fn request_move(
        self: Arc<Self>,
        request: Request,
    ) -> (Result<BotMove, WebhookError>, Duration) {
        let mut attempts = 1;
        loop {
            let (answer, elapsed) = self.timed(1, self.webhook.request_move(&request)).await;
            if self.is_late(elapsed * FAST_ANSWER_DIVISOR) {
                self.fast_answers.store(0, Relaxed);
            } else {
                self.fast_answers.fetch_add(1, Relaxed);
            }
            if !is_down(&answer) || attempts == MAX_ATTEMPTS || self.is_silence(elapsed) {
                return (answer, elapsed);
            }
            attempts += 1;
            sleep(RETRY_DELAY).await;
        }
    }

    fn is_silence(&self, elapsed: Duration) -> bool {
        patience(self.deadline).is_some_and(|patience| elapsed >= patience)
    }

    /// Sends and times `request` once it has the server to itself. It fails without being sent if
    /// more than `tolerated_silences` requests in a row have gone unanswered.
    async fn timed<T>(
        &self,
        tolerated_silences: u32,
        request: impl Future<Output = Result<T, WebhookError>>,
    ) -> (Result<T, WebhookError>, Duration) {
        let _server = self.webhook.exclusive().await;
        if self.consecutive_silences.load(Relaxed) > tolerated_silences {
            return (Err(WebhookError::timed_out()), patience(self.deadline).unwrap_or_default());
        }
        let needs_core = self.webhook.is_local() && self.fast_answers.load(Relaxed) < FAST_STREAK;
        let _core = if needs_core { CORES.acquire().await.ok() } else { None };
        let sent_at = Instant::now();
        let result = request.await;
        let elapsed = sent_at.elapsed();
        if self.is_silence(elapsed) {
            self.consecutive_silences.fetch_add(1, Relaxed);
        } else {
            self.consecutive_silences.store(0, Relaxed);
        }
        (result, elapsed)
    }
}

fn is_down<T>(answer: &Result<T, WebhookError>) -> bool {
    matches!(answer, Err(WebhookError::Unreachable(_) | WebhookError::Unanswered(_)))
}
