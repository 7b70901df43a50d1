//! Timing a webhook so that concurrent matches never make it late.
//!
//! Its server gets one request at a time, and a bot on this machine that takes time to think gets a
//! core to itself. The clock starts only when the request has both.
//!
//! A bot that has shown itself to answer at once needs neither, and would only be slowed down by
//! them. If it is late nevertheless, it is asked again with both.

use std::{
    num::NonZero,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use snake_battlesnake::{Access, BotMove, MatchEvent, Webhook, WebhookError, WebhookFactory};
use snake_shared::battlesnake::{Customizations, Request};
use tokio::{
    runtime::{Builder, Runtime},
    sync::Semaphore,
    time::sleep,
};

use super::deadline::MoveDeadline;

/// A bot that answers within this time after its deadline is only late. One that does not is taken
/// to be down.
const SILENCE_LIMIT: Duration = Duration::from_secs(10);
/// A request for a move is retried, because the bot may be restarting.
const MAX_ATTEMPTS: u32 = 3;
const RETRY_DELAY: Duration = Duration::from_millis(250);

/// One permit for each core. A built-in bot or a local webhook holds one while it thinks.
pub static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get)));

/// Every request runs on this one thread. Time that the tournament or its relay spends on other
/// work is then never counted as a bot's, and requests wake fewer threads.
static REQUESTS: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build();
    runtime.expect("a thread can be started")
});

async fn on_request_thread<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> T {
    REQUESTS.spawn(work).await.expect("a request does not panic")
}

pub struct TimedWebhook {
    webhook: Webhook,
    deadline: MoveDeadline,
    /// How many requests in a row have gone unanswered until the [`SILENCE_LIMIT`]. This lets the
    /// requests that are queued behind them fail at once, instead of each waiting in turn.
    consecutive_silences: AtomicU32,
    streak: Mutex<QuickStreak>,
}

/// A bot's latest unbroken run of quick answers.
#[derive(Default)]
struct QuickStreak {
    answers: u32,
    total: Duration,
}

impl QuickStreak {
    const QUICK: Duration = Duration::from_millis(25);
    /// It takes a long run, because a bot that searches also answers a forced move at once.
    const MIN_ANSWERS: u32 = 50;
    /// This bounds how much the sharing of a server can add to the reported latency.
    const MAX_MEAN: Duration = Duration::from_millis(2);

    fn record(&mut self, elapsed: Duration) {
        self.answers = self.answers.saturating_add(1);
        self.total += elapsed;
        if elapsed >= Self::QUICK {
            *self = Self::default();
        }
    }

    fn access(&self) -> Access {
        let is_instant =
            self.answers >= Self::MIN_ANSWERS && self.total < Self::MAX_MEAN * self.answers;
        if is_instant { Access::Shared } else { Access::Exclusive }
    }
}

/// How long a request is waited for. There is no limit if the deadline is off.
fn patience(deadline: MoveDeadline) -> Option<Duration> {
    deadline.limit().map(|limit| limit + SILENCE_LIMIT)
}

impl TimedWebhook {
    /// The factory for the webhooks that are given to [`Self::new`].
    pub fn factory(deadline: MoveDeadline) -> WebhookFactory {
        WebhookFactory::for_continuous_requests(patience(deadline))
    }

    pub fn new(webhook: Webhook, deadline: MoveDeadline) -> Self {
        Self {
            webhook,
            deadline,
            consecutive_silences: AtomicU32::new(0),
            streak: Mutex::default(),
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
    pub async fn customizations(self: Arc<Self>) -> Option<Customizations> {
        let ask = async move { self.timed(0, self.access(), self.webhook.customizations()).await };
        on_request_thread(ask).await.0.ok()
    }

    /// Tells the bot that a match starts or ends, and returns whether it answered. An error counts
    /// as an answer, because many bots do not handle these events.
    pub async fn notify(self: Arc<Self>, event: MatchEvent, request: Request) -> bool {
        let tell =
            async move { self.timed(0, self.access(), self.webhook.notify(event, &request)).await };
        !is_down(&on_request_thread(tell).await.0)
    }

    /// The bot's answer, and how long the last attempt took.
    pub async fn request_move(
        self: Arc<Self>,
        request: Request,
    ) -> (Result<BotMove, WebhookError>, Duration) {
        on_request_thread(async move { self.ask_with_retries(&request).await }).await
    }

    async fn ask_with_retries(
        &self,
        request: &Request,
    ) -> (Result<BotMove, WebhookError>, Duration) {
        if self.access() == Access::Shared {
            let (answer, elapsed) = self.ask(Access::Shared, request).await;
            if !is_down(&answer) && !self.is_late(elapsed) {
                return (answer, elapsed);
            }
        }
        let mut attempts = 1;
        loop {
            let (answer, elapsed) = self.ask(Access::Exclusive, request).await;
            if !is_down(&answer) || attempts == MAX_ATTEMPTS || self.is_silence(elapsed) {
                return (answer, elapsed);
            }
            attempts += 1;
            sleep(RETRY_DELAY).await;
        }
    }

    async fn ask(
        &self,
        access: Access,
        request: &Request,
    ) -> (Result<BotMove, WebhookError>, Duration) {
        let (answer, elapsed) = self.timed(1, access, self.webhook.request_move(request)).await;
        self.streak.lock().record(elapsed);
        (answer, elapsed)
    }

    fn access(&self) -> Access {
        self.streak.lock().access()
    }

    fn is_silence(&self, elapsed: Duration) -> bool {
        patience(self.deadline).is_some_and(|patience| elapsed >= patience)
    }

    /// Sends and times `request` once it has `access` to the server. It fails without being sent if
    /// more than `tolerated_silences` requests in a row have gone unanswered.
    async fn timed<T>(
        &self,
        tolerated_silences: u32,
        access: Access,
        request: impl Future<Output = Result<T, WebhookError>>,
    ) -> (Result<T, WebhookError>, Duration) {
        let _server = self.webhook.lock(access).await;
        if self.consecutive_silences.load(Relaxed) > tolerated_silences {
            return (Err(WebhookError::timed_out()), patience(self.deadline).unwrap_or_default());
        }
        let needs_core = self.webhook.is_local() && access == Access::Exclusive;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_run_of_instant_answers_shares_a_server() {
        // Each case is runs of answers, as their number and their milliseconds.
        let cases: [(&[(u32, u64)], _); 5] = [
            (&[(49, 0)], Access::Exclusive),
            (&[(50, 1)], Access::Shared),
            (&[(500, 3)], Access::Exclusive),
            (&[(500, 0), (1, 25), (49, 0)], Access::Exclusive),
            (&[(1, 400), (50, 0), (1, 24)], Access::Shared),
        ];
        for (runs, expected) in cases {
            let mut streak = QuickStreak::default();
            for &(answers, ms) in runs {
                (0..answers).for_each(|_| streak.record(Duration::from_millis(ms)));
            }
            assert_eq!(streak.access(), expected, "{runs:?}");
        }
    }
}
