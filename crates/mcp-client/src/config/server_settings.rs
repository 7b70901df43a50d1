//! One server's settings, after their variables have been expanded.
//!
//! These types hold secrets, so they do not implement `Debug`.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use reqwest::{Url, header::HeaderMap};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct ServerSettings {
    pub address: Address,
    /// The time allowed for connecting, and for each call.
    pub timeout: Duration,
    /// Which of the server's tools the model is offered.
    pub tools: NameFilter,
    /// The values to hide in error messages.
    pub secrets: Vec<String>,
}

/// How a server is reached.
#[derive(Clone)]
pub enum Address {
    Stdio(StdioServer),
    Http(HttpServer),
}

/// A server that runs as a child process.
#[derive(Clone)]
pub struct StdioServer {
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: Option<PathBuf>,
}

/// A server that is reached by Streamable HTTP or by HTTP+SSE.
#[derive(Clone)]
pub struct HttpServer {
    pub url: Url,
    pub headers: HeaderMap,
    /// Whether HTTP+SSE is tried first.
    pub prefers_sse: bool,
}

/// An allow list and a deny list of tools or of servers. The default admits every name.
#[derive(Clone, Default)]
pub struct NameFilter {
    pub(super) allowed: Option<Vec<String>>,
    pub(super) denied: Vec<String>,
}

impl NameFilter {
    pub fn admits(&self, name: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|listed| listed == name);
        self.allowed.as_deref().is_none_or(is_in) && !is_in(&self.denied)
    }
}
