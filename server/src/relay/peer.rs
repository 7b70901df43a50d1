//! The relay of another process.

use std::{
    net::SocketAddr,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};
use snake_game::refusal::Refusal;

/// Longer than any call waits.
const CALL_TIMEOUT: Duration = Duration::from_secs(35);
/// A call that waits and one to a suspended process look alike, so a ping tells them apart.
const PING_INTERVAL: Duration = Duration::from_secs(2);
const PING_TIMEOUT: Duration = Duration::from_secs(4);

/// The way to a relay that another process runs.
pub struct Peer {
    pub(super) address: SocketAddr,
    secret: String,
    /// Its process, in words.
    process: String,
    client: reqwest::Client,
    missed_last_ping: AtomicBool,
}

impl Peer {
    pub fn new(address: SocketAddr, secret: String, process: String) -> reqwest::Result<Self> {
        let client = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .redirect(reqwest::redirect::Policy::none())
            .pool_idle_timeout(Duration::from_secs(10))
            .timeout(CALL_TIMEOUT)
            .build()?;
        Ok(Self { address, secret, process, client, missed_last_ping: false.into() })
    }

    /// Its answer, or `None` if it has gone. Fails if it is there and answers nothing at all.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        route: &str,
        request: &impl Serialize,
    ) -> Result<Option<T>, Refusal> {
        // Calls must not pile up, to take effect all at once when it resumes.
        if self.missed_last_ping.load(Ordering::Relaxed) {
            self.ping().await?;
        }
        let post = self.client.post(format!("http://{}{route}", self.address));
        let answer = async {
            let response = post.bearer_auth(&self.secret).json(request).send().await.ok()?;
            response.error_for_status().ok()?.json().await.ok()
        };
        tokio::select! {
            answer = answer => Ok(answer),
            refusal = self.until_unresponsive() => Err(refusal),
        }
    }

    async fn until_unresponsive(&self) -> Refusal {
        loop {
            tokio::time::sleep(PING_INTERVAL).await;
            if let Err(refusal) = self.ping().await {
                return refusal;
            }
        }
    }

    async fn ping(&self) -> Result<(), Refusal> {
        let ping = self.client.get(format!("http://{}/healthz", self.address));
        let is_missed = ping.timeout(PING_TIMEOUT).send().await.is_err_and(|it| it.is_timeout());
        self.missed_last_ping.store(is_missed, Ordering::Relaxed);
        if is_missed { Err(Refusal::Unresponsive(self.process.clone())) } else { Ok(()) }
    }
}
