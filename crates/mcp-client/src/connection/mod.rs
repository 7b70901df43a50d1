//! A connection to one MCP server.

mod handler;
mod http;
mod sse;
mod stdio;

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use anyhow::{Context, anyhow};
use futures_util::future::BoxFuture;
use rmcp::{
    ServiceError,
    model::{CallToolRequestParams, ProtocolVersion, SubscriptionFilter},
    service::ClientServiceExt,
};
use serde_json::{Value, json};
use snake_http_client::{redacted_line, root_cause};
use snake_llm::{JsonObject, Tool, flatten_schema_root};
use tokio::io::DuplexStream;

use self::handler::{Handler, Service, discover_lifecycle};
use crate::{
    ToolOutput,
    config::{Address, DEFAULT_TIMEOUT, ServerSettings},
};

const MAX_TOOL_PAGES: usize = 100;
/// This is long enough for rmcp to close a program's input, ask it to end, and then kill it.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(10);

/// A stream to the relay that this process has joined or started.
pub struct LocalRelay {
    /// The stream, which carries newline-delimited JSON-RPC.
    pub stream: DuplexStream,
    /// The URL of the relay's page.
    pub url: String,
    /// Whether the relay runs in this process, and so stops with it.
    pub is_in_process: bool,
}

/// A connected MCP server, with its tools. Its errors never quote a secret from its settings.
pub struct Connection {
    name: String,
    origin: Origin,
    service: Service,
    tools: Vec<Tool>,
}

/// How a connection was made.
enum Origin {
    LocalRelay { is_in_process: bool },
    SettingsFile(Box<ServerSettings>),
}

impl Connection {
    /// Connects to the local relay, and lists its tools.
    ///
    /// # Errors
    ///
    /// Fails if the relay does not complete the handshake or list its tools in time.
    pub async fn to_relay(relay: LocalRelay) -> anyhow::Result<Self> {
        Self::over_stream(relay.stream, relay.is_in_process, Handler::default()).await
    }

    /// Connects to a relay in this process, as a client that gives its name as `client_name`.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::to_relay`] does.
    pub async fn to_own_relay(stream: DuplexStream, client_name: &str) -> anyhow::Result<Self> {
        let handler = Handler { name: Some(client_name.to_owned()), ..Handler::default() };
        Self::over_stream(stream, true, handler).await
    }

    async fn over_stream(
        stream: DuplexStream,
        is_in_process: bool,
        handler: Handler,
    ) -> anyhow::Result<Self> {
        let origin = Origin::LocalRelay { is_in_process };
        let connect =
            async { Self::new("snake".into(), origin, serve_relay(stream, handler).await?).await };
        within(DEFAULT_TIMEOUT, connect).await.context("cannot reach the relay")
    }

    /// Starts or connects to a server from a settings file, and lists its tools.
    pub(crate) async fn open(name: String, settings: ServerSettings) -> anyhow::Result<Self> {
        let origin = Origin::SettingsFile(Box::new(settings.clone()));
        let connect = async { Self::new(name, origin, serve(&settings.address).await?).await };
        within(settings.timeout, connect)
            .await
            .map_err(|error| anyhow!(redacted_line(&format!("{error:#}"), &settings.secrets)))
    }

    async fn new(name: String, origin: Origin, service: Service) -> anyhow::Result<Self> {
        let mut connection = Self { name, origin, service, tools: Vec::new() };
        connection.subscribe_to_tool_changes().await;
        connection.list_tools().await?;
        Ok(connection)
    }

    /// The server's name in its settings file, or "snake" for the local relay.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The server's tools for models, under the server's own names.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// Calls a tool exactly once. An error that the server reports is a successful call, whose
    /// result is marked as an error.
    ///
    /// # Errors
    ///
    /// Fails if no answer comes. The call may then have taken effect, so it is never retried.
    pub async fn call(&self, tool: &str, arguments: JsonObject) -> anyhow::Result<ToolOutput> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let response =
            within(self.timeout(), async { Ok(self.service.call_tool(request).await) }).await;
        // If this call changed the tools, the notification may come after the model's next request.
        self.service.service().tools_changed.fetch_or(self.announces_tool_changes(), Relaxed);
        match response? {
            Ok(result) => Ok(ToolOutput::from(result)),
            Err(ServiceError::McpError(error)) => {
                Ok(ToolOutput::error(self.redact(&error.message)))
            }
            Err(ServiceError::TransportClosed) => Err(anyhow!("the connection has closed")),
            Err(error) => Err(anyhow!(self.redact(&root_cause(&error)))),
        }
    }

    /// Calls a tool as [`Self::call`] does, with arguments that were built by `json!`.
    ///
    /// # Errors
    ///
    /// Fails if `arguments` is not an object, or if no answer comes.
    pub async fn call_json(&self, tool: &str, arguments: Value) -> anyhow::Result<ToolOutput> {
        self.call(tool, serde_json::from_value(arguments)?).await
    }

    /// Closes the connection, which stops a server that this process started.
    pub async fn close(mut self) {
        let _ = self.service.close_with_timeout(CLOSE_TIMEOUT).await;
    }

    /// The instructions that the server gives to models.
    pub(crate) fn instructions(&self) -> Option<String> {
        self.service.peer_info()?.instructions.clone()
    }

    pub(crate) fn is_down(&self) -> bool {
        self.service.is_transport_closed()
    }

    pub(crate) fn stops_with_this_process(&self) -> bool {
        match &self.origin {
            Origin::LocalRelay { is_in_process } => *is_in_process,
            Origin::SettingsFile(settings) => matches!(settings.address, Address::Stdio(_)),
        }
    }

    /// Opens a new connection to the same server. It is `None` for the local relay, whose stream
    /// cannot be opened again.
    pub(crate) async fn reconnect(&self) -> Option<anyhow::Result<Self>> {
        Some(Self::open(self.name.clone(), self.settings()?.clone()).await)
    }

    /// Lists the tools again if they may have changed. After an error the old list stays.
    pub(crate) async fn refresh_tools(&mut self) -> anyhow::Result<()> {
        if !self.service.service().tools_changed.swap(false, Relaxed) || self.is_down() {
            return Ok(());
        }
        let listed = within(self.timeout(), self.list_tools()).await;
        listed.map_err(|error| anyhow!(self.redact(&root_cause(&*error))))
    }

    async fn list_tools(&mut self) -> anyhow::Result<()> {
        if self.service.peer_info().is_some_and(|info| info.capabilities.tools.is_none()) {
            return Ok(());
        }
        let mut tools = self.service.list_all_tools_with_max_pages(MAX_TOOL_PAGES).await?.items;
        tools.retain(is_visible_to_models);
        if let Some(settings) = self.settings() {
            tools.retain(|tool| settings.tools.admits(&tool.name));
        }
        self.tools = tools.into_iter().map(definition_for_models).collect();
        Ok(())
    }

    /// From revision 2026-07-28 on, a server announces changes only to clients that subscribe.
    async fn subscribe_to_tool_changes(&self) {
        let version = self.service.peer_info().map(|info| info.protocol_version.clone());
        if !self.announces_tool_changes() || version != Some(ProtocolVersion::LATEST) {
            return;
        }
        let filter = SubscriptionFilter::builder().tools_list_changed().build();
        let Ok(mut changes) = self.service.listen(filter).await else { return };
        let tools_changed = self.service.service().tools_changed.clone();
        tokio::spawn(async move {
            while let Ok(Some(_)) = changes.next().await {
                tools_changed.store(true, Relaxed);
            }
        });
    }

    fn announces_tool_changes(&self) -> bool {
        let tools = self.service.peer_info().and_then(|info| info.capabilities.tools.clone());
        tools.is_some_and(|tools| tools.list_changed == Some(true))
    }

    fn settings(&self) -> Option<&ServerSettings> {
        match &self.origin {
            Origin::LocalRelay { .. } => None,
            Origin::SettingsFile(settings) => Some(settings),
        }
    }

    fn timeout(&self) -> Duration {
        self.settings().map_or(DEFAULT_TIMEOUT, |settings| settings.timeout)
    }

    fn redact(&self, text: &str) -> String {
        redacted_line(text, self.settings().into_iter().flat_map(|settings| &settings.secrets))
    }
}

// These two futures are boxed so that rmcp's client is compiled in this crate. A bare `async fn` is
// compiled where it is awaited, which would lengthen the build of the binary.

fn serve_relay(
    stream: DuplexStream,
    handler: Handler,
) -> BoxFuture<'static, anyhow::Result<Service>> {
    Box::pin(async { Ok(handler.serve_with_lifecycle(stream, discover_lifecycle()).await?) })
}

fn serve(address: &Address) -> BoxFuture<'_, anyhow::Result<Service>> {
    match address {
        Address::Stdio(server) => Box::pin(stdio::connect(server)),
        Address::Http(server) => Box::pin(http::connect(server)),
    }
}

async fn within<T>(
    limit: Duration,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    let timed_out = |_| anyhow!("no answer came within {}", humantime::format_duration(limit));
    tokio::time::timeout(limit, work).await.map_err(timed_out)?
}

/// An MCP App can reserve a tool for its own view.
fn is_visible_to_models(tool: &rmcp::model::Tool) -> bool {
    let visibility = tool.meta.as_ref().and_then(|meta| meta.get("ui")?["visibility"].as_array());
    visibility.is_none_or(|audience| audience.contains(&json!("model")))
}

fn definition_for_models(tool: rmcp::model::Tool) -> Tool {
    let schema = flatten_schema_root(&tool.input_schema);
    let description = tool.description.map(String::from).or(tool.title).unwrap_or_default();
    Tool { name: tool.name.into(), description, schema }
}
