//! Where the handler takes its questions: to the relay in this process, or to the one in another.

use std::{borrow::Cow, net::SocketAddr, sync::Arc, time::Duration};

use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};

use super::running::Relay;
use crate::refusal::Refusal;

/// How long a question waits for some process to take the relay over.
const HAND_OVER: Duration = Duration::from_secs(15);
const RETRY_INTERVAL: Duration = Duration::from_millis(100);
/// Longer than any call waits.
const PEER_TIMEOUT: Duration = Duration::from_secs(35);

/// Something that only the relay can answer.
pub trait Question: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    type Answer: Serialize + DeserializeOwned + Send;
    /// The route by which another process asks it.
    const ROUTE: &'static str;

    /// Fails only if the relay stops first.
    fn answer(&self, relay: &Relay) -> impl Future<Output = Result<Self::Answer, Refusal>> + Send;

    /// Makes it safe to ask again if this attempt goes unanswered.
    fn prepare_to_forward(&mut self) {}

    /// Whether it goes on waiting once it has taken effect. Any other is answered even by a
    /// relay that is stopping, so within one process it needs no receipt.
    fn outlasts_its_effect(&self) -> bool {
        false
    }
}

#[derive(Clone, Default)]
pub enum Target {
    #[default]
    Nobody,
    Here(Arc<Relay>),
    Peer(Arc<Peer>),
}

#[derive(Clone)]
pub struct Desk(watch::Receiver<Target>);

impl Desk {
    pub fn following(targets: watch::Receiver<Target>) -> Self {
        Self(targets)
    }

    pub fn of(relay: Arc<Relay>) -> Self {
        Self(watch::channel(Target::Here(relay)).1)
    }

    /// Asks whoever has the relay, and again if that changes hands meanwhile.
    pub async fn ask<Q: Question>(&self, question: &Q) -> Result<Q::Answer, Refusal> {
        let (mut targets, mut question) = (self.0.clone(), Cow::Borrowed(question));
        let mut failing_since = None;
        loop {
            let target = targets.borrow_and_update().clone();
            let answer = match target {
                Target::Nobody => None,
                Target::Here(relay) => {
                    if failing_since.is_some() || question.outlasts_its_effect() {
                        question.to_mut().prepare_to_forward();
                    }
                    question.answer(&relay).await.ok()
                }
                Target::Peer(peer) => {
                    question.to_mut().prepare_to_forward();
                    peer.ask(&*question).await
                }
            };
            if let Some(answer) = answer {
                return Ok(answer);
            }
            let is_overdue = failing_since.get_or_insert_with(Instant::now).elapsed() > HAND_OVER;
            if is_overdue || matches!(timeout(RETRY_INTERVAL, targets.changed()).await, Ok(Err(_)))
            {
                return Err(Refusal::Unavailable);
            }
        }
    }
}

/// The relay of another process.
pub struct Peer {
    address: SocketAddr,
    secret: String,
    client: reqwest::Client,
}

impl Peer {
    pub fn new(address: SocketAddr, secret: String) -> reqwest::Result<Self> {
        let client = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .redirect(reqwest::redirect::Policy::none())
            .pool_idle_timeout(Duration::from_secs(10))
            .timeout(PEER_TIMEOUT);
        Ok(Self { address, secret, client: client.build()? })
    }

    async fn ask<Q: Question>(&self, question: &Q) -> Option<Q::Answer> {
        let request = self.client.post(format!("http://{}{}", self.address, Q::ROUTE));
        let response = request.bearer_auth(&self.secret).json(question).send().await.ok()?;
        response.error_for_status().ok()?.json().await.ok()
    }
}
