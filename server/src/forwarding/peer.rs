//! Forwarding a request over HTTP to the relay of another process.

use std::{
    fmt,
    net::SocketAddr,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use reqwest::StatusCode;
use snake_game::refusal::Refusal;

use super::{request::RelayRequest, version};

/// This is longer than any call may wait.
const CALL_TIMEOUT: Duration = Duration::from_secs(35);
/// A call that waits looks like a call to a suspended process, so pings tell the two apart.
const PING_INTERVAL: Duration = Duration::from_secs(2);
const PING_TIMEOUT: Duration = Duration::from_secs(4);

/// The process that runs the relay. Its `Display` gives the pid and the port, for error messages.
#[derive(Clone, Copy)]
pub struct PeerProcess {
    pub pid: u32,
    pub address: SocketAddr,
}

impl PeerProcess {
    /// The refusal for every request while the peer runs `its_version`, which is not ours.
    /// It names whichever of the two processes is out of date.
    pub fn version_mismatch(self, its_version: &str) -> Refusal {
        let out_of_date =
            if version::is_newer(its_version) { std::process::id() } else { self.pid };
        Refusal::OtherVersion(format!(
            "The relay runs in {self}, which is another version: {its_version}, not {}. \
             Restart process {out_of_date}, which is the older one",
            version::CURRENT
        ))
    }
}

impl fmt::Display for PeerProcess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the snake-mcp process {} on port {}", self.pid, self.address.port())
    }
}

/// A connection to the relay of another process.
pub struct Peer {
    process: PeerProcess,
    secret: String,
    client: reqwest::Client,
    missed_last_ping: AtomicBool,
}

impl Peer {
    pub fn new(process: PeerProcess, secret: String) -> reqwest::Result<Self> {
        let client = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .redirect(reqwest::redirect::Policy::none())
            .pool_idle_timeout(Duration::from_secs(10))
            .timeout(CALL_TIMEOUT)
            .build()?;
        Ok(Self { process, secret, client, missed_last_ping: AtomicBool::new(false) })
    }

    /// The peer's answer to `request`, or `None` if its relay has stopped.
    ///
    /// # Errors
    /// Fails if the peer misses a ping, or does not speak this protocol.
    pub async fn forward<R: RelayRequest>(
        &self,
        request: &R,
    ) -> Result<Option<R::Answer>, Refusal> {
        if let Some(tool) = request.tool_name() {
            let relay = self.process.address;
            tracing::debug!(tool, %relay, "call passed to the process with the relay");
        }
        // Calls must not pile up at a suspended process, which would apply them all on resuming.
        if self.missed_last_ping.load(Ordering::Relaxed) {
            self.ping().await?;
        }
        tokio::select! {
            answer = self.post(request) => answer,
            refusal = self.until_unresponsive() => Err(refusal),
        }
    }

    async fn post<R: RelayRequest>(&self, request: &R) -> Result<Option<R::Answer>, Refusal> {
        let post = self.client.post(self.url(R::ROUTE)).bearer_auth(&self.secret);
        let post = post.header(version::HEADER, version::CURRENT).json(request);
        let Ok(response) = post.send().await else { return Ok(None) };
        let status = response.status();
        let Ok(body) = response.bytes().await else { return Ok(None) };
        match status {
            StatusCode::OK => match serde_json::from_slice(&body) {
                Ok(answer) => Ok(Some(answer)),
                Err(_) => Err(self.protocol_mismatch()),
            },
            StatusCode::BAD_REQUEST => Err(self.protocol_mismatch()),
            _ => Ok(None),
        }
    }

    /// The refusal for a peer that states our version and still cannot be understood, which
    /// happens between two builds from different source. A retry would not help.
    fn protocol_mismatch(&self) -> Refusal {
        Refusal::OtherVersion(format!(
            "The relay runs in {}, which is another build. Restart that process",
            self.process
        ))
    }

    async fn until_unresponsive(&self) -> Refusal {
        loop {
            tokio::time::sleep(PING_INTERVAL).await;
            if let Err(refusal) = self.ping().await {
                return refusal;
            }
        }
    }

    /// Fails only on a timeout. A refused connection means a hand-over, which the client handles.
    async fn ping(&self) -> Result<(), Refusal> {
        let response = self.client.get(self.url("/healthz")).timeout(PING_TIMEOUT).send().await;
        let is_missed = response.is_err_and(|error| error.is_timeout());
        self.missed_last_ping.store(is_missed, Ordering::Relaxed);
        if is_missed { Err(Refusal::Unresponsive(self.process.to_string())) } else { Ok(()) }
    }

    fn url(&self, route: &str) -> String {
        format!("http://{}{route}", self.process.address)
    }
}
