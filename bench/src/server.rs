//! A server that listens on loopback: the relay or a peer.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    process::Command,
};

use anyhow::{Context, Result, ensure};
use nix::{
    sched::{CpuSet, sched_getaffinity, sched_setaffinity},
    unistd::Pid,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{self, Process};

pub struct Server {
    pub process: Process,
    pub http: Http,
    /// Fields drop in order, so the folder is removed only after the process has been killed.
    _data_dir: Option<TempDir>,
}

impl Server {
    /// Starts the relay, with no saved games.
    pub fn relay(binary: &Path) -> Result<Self> {
        let data_dir = process::data_dir()?;
        let server = Self::start(process::relay(binary, "serve", data_dir.path()))?;
        Ok(Self { _data_dir: Some(data_dir), ..server })
    }

    /// Starts the relay, confined to one of the cores that this process may use.
    pub fn relay_on_one_core(binary: &Path) -> Result<Self> {
        let this_thread = Pid::from_raw(0);
        let allowed = sched_getaffinity(this_thread)?;
        let core = (0..CpuSet::count()).find(|&core| allowed.is_set(core) == Ok(true));
        let mut one = CpuSet::new();
        one.set(core.context("no core")?)?;
        // A child inherits the CPU affinity of the thread that spawns it.
        sched_setaffinity(this_thread, &one)?;
        let server = Self::relay(binary);
        sched_setaffinity(this_thread, &allowed)?;
        server
    }

    /// Runs a server whose first line of output ends with its URL.
    pub fn start(mut command: Command) -> Result<Self> {
        let mut process = Process::start(&mut command)?;
        let line = process.read_line()?;
        let port = line.trim_end().trim_end_matches('/').rsplit(':').next().map(str::parse);
        let port = port.and_then(Result::ok).with_context(|| format!("no URL in {line:?}"))?;
        let agent = ureq::Agent::config_builder().proxy(None).max_idle_connections_per_host(10);
        let http =
            Http { address: (Ipv4Addr::LOCALHOST, port).into(), agent: agent.build().into() };
        Ok(Self { process, http, _data_dir: None })
    }
}

/// A blocking HTTP client for one server.
#[derive(Clone)]
pub struct Http {
    pub address: SocketAddr,
    agent: ureq::Agent,
}

impl Http {
    pub fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        Ok(serde_json::from_str(&self.text(route)?)?)
    }

    pub fn metric(&self, name: &str) -> Result<f64> {
        let metrics = self.text("metrics")?;
        let value = metrics.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        Ok(value.with_context(|| format!("no metric {name}"))?.parse()?)
    }

    /// Calls a tool over MCP, and returns the state.
    pub fn call(&self, tool: &str, arguments: Value) -> Result<Value> {
        let mut result = result_of(&self.post("mcp", &tool_call(1, tool, arguments))?)?;
        Ok(result["structuredContent"].take())
    }

    pub fn post(&self, route: &str, json: &str) -> Result<String> {
        let request = self.agent.post(self.url(route)).content_type("application/json");
        Ok(request.send(json)?.body_mut().read_to_string()?)
    }

    pub fn text(&self, route: &str) -> Result<String> {
        Ok(self.agent.get(self.url(route)).call()?.body_mut().read_to_string()?)
    }

    pub fn download(&self, route: &str) -> Result<Vec<u8>> {
        Ok(self.agent.get(self.url(route)).call()?.body_mut().read_to_vec()?)
    }

    pub fn url(&self, route: &str) -> String {
        format!("http://{}/{route}", self.address)
    }
}

pub fn tool_call(id: u32, tool: &str, arguments: Value) -> String {
    let params = json!({"name": tool, "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}).to_string()
}

/// The result in a JSON-RPC response. A refusal is an error, so that it is never timed as real
/// work.
pub fn result_of(response: &str) -> Result<Value> {
    let result = serde_json::from_str::<Value>(response)?["result"].take();
    ensure!(result.is_object() && result["isError"] != true, "refused: {response}");
    Ok(result)
}
