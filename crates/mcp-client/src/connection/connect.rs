//! Reaching a server, whichever transport and protocol revision it speaks.

use std::{
    io::ErrorKind,
    process::Stdio,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Context, anyhow, bail};
use futures_util::future::BoxFuture;
use rmcp::{
    ClientHandler, RoleClient,
    model::{ClientCapabilities, ClientConfig, Implementation, ProtocolVersion},
    service::{
        ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext,
        RunningService,
    },
    transport::{
        StreamableHttpClientTransport, TokioChildProcess,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use tokio::{
    io::{AsyncReadExt, DuplexStream},
    process::{ChildStderr, Command},
};

use super::sse::SseTransport;
use crate::{config::Address, process};

/// How much of a program's last words are kept, to say why it did not start.
const STDERR_TAIL_BYTES: usize = 300;

pub type Service = RunningService<RoleClient, Handler>;

#[derive(Default)]
pub struct Handler {
    pub tools_changed: Arc<AtomicBool>,
}

impl ClientHandler for Handler {
    fn get_info(&self) -> ClientConfig {
        let identity = Implementation::new("snake-mcp", env!("CARGO_PKG_VERSION"));
        ClientConfig::new(ClientCapabilities::default(), identity)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _context: NotificationContext<RoleClient>) {
        self.tools_changed.store(true, Relaxed);
    }
}

fn discover() -> ClientLifecycleMode {
    ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] }
}

// Both ways in are boxed so that rmcp's client is compiled in this crate. A bare `async fn` is
// compiled where it is awaited: in the binary, with all of its optimisation.

pub fn to_relay(stream: DuplexStream) -> BoxFuture<'static, anyhow::Result<Service>> {
    Box::pin(async { Ok(Handler::default().serve_with_lifecycle(stream, discover()).await?) })
}

pub fn to(address: &Address) -> BoxFuture<'_, anyhow::Result<Service>> {
    Box::pin(try_each_way(address))
}

/// Tries `initialize` before `server/discover`: an old server may ignore a method that it does
/// not know, or exit, while a new one answers `initialize` with an error.
async fn try_each_way(address: &Address) -> anyhow::Result<Service> {
    match address {
        Address::Program { command, args, env, cwd } => {
            if let Some(cwd) = cwd.as_ref().filter(|cwd| !cwd.is_dir()) {
                bail!("its \"cwd\" {} is not a folder", cwd.display());
            }
            let program = || {
                let mut program = process::command(command);
                // The model's key is not the server's business, unless its `env` says so.
                snake_llm::key_variables()
                    .fold(&mut program, Command::env_remove)
                    .args(args)
                    .envs(env);
                cwd.iter().fold(&mut program, Command::current_dir);
                program
            };
            match start(program(), ClientLifecycleMode::Initialize).await {
                Err(error) if is_refusal(&error) => start(program(), discover()).await,
                started => started,
            }
        }
        Address::Web { url, headers, is_sse } => {
            // A pooled connection that the server has closed would fail a call that cannot be retried.
            let client = snake_http_client::client_for(url, |client| {
                client.default_headers(headers.clone()).pool_max_idle_per_host(0)
            })?;
            let streamable = async |lifecycle| {
                let config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
                let transport = StreamableHttpClientTransport::with_client(client.clone(), config);
                anyhow::Ok(Handler::default().serve_with_lifecycle(transport, lifecycle).await?)
            };
            let sse = async || {
                let transport = SseTransport::open(client.clone(), url).await?;
                let lifecycle = ClientLifecycleMode::Initialize;
                anyhow::Ok(Handler::default().serve_with_lifecycle(transport, lifecycle).await?)
            };
            // Applications disagree on what a bare `url` means, so both transports get a try.
            let initialize = streamable(ClientLifecycleMode::Initialize);
            match is_sse {
                true => or_else(sse(), initialize).await,
                false => or_else(or_else(initialize, streamable(discover())), sse()).await,
            }
        }
    }
}

/// If both fail, the first error is the one to report.
async fn or_else(
    first: impl Future<Output = anyhow::Result<Service>>,
    second: impl Future<Output = anyhow::Result<Service>>,
) -> anyhow::Result<Service> {
    match Box::pin(first).await {
        Err(error) => {
            Box::pin(second).await.or(Err(anyhow!(snake_http_client::root_cause(&*error))))
        }
        connected => connected,
    }
}

fn is_refusal(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(ClientInitializeError::JsonRpcError(_)))
}

async fn start(program: Command, lifecycle: ClientLifecycleMode) -> anyhow::Result<Service> {
    let name = program.as_std().get_program().display().to_string();
    let (transport, stderr) = TokioChildProcess::builder(program)
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound if name.contains(' ') => anyhow!(
                "there is no program named \"{name}\": \"command\" is the program alone, and its \
                 arguments go in \"args\""
            ),
            _ => anyhow!("cannot run {name}: {error}"),
        })?;
    let last_words = tokio::spawn(tail(stderr.context("it has no stderr")?));
    match Handler::default().serve_with_lifecycle(transport, lifecycle).await {
        Ok(service) => Ok(service),
        Err(refusal @ ClientInitializeError::JsonRpcError(_)) => Err(refusal.into()),
        Err(error) => match tokio::time::timeout(Duration::from_secs(2), last_words).await {
            Ok(Ok(words)) if !words.trim().is_empty() => {
                Err(anyhow!("it stopped, saying: {words}"))
            }
            _ => Err(error.into()),
        },
    }
}

/// Reads to the end, so that a talkative server neither blocks nor writes over the chat.
async fn tail(mut stderr: ChildStderr) -> String {
    let mut tail = Vec::new();
    while let Ok(1..) = stderr.read_buf(&mut tail).await {
        tail.drain(..tail.len().saturating_sub(STDERR_TAIL_BYTES));
        tail.reserve(4096);
    }
    String::from_utf8_lossy(&tail).into_owned()
}
