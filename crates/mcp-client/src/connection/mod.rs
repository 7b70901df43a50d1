//! One connected server.

mod connect;
mod sse;

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use anyhow::{Context, anyhow};
use rmcp::{
    ServiceError,
    model::{CallToolRequestParams, ProtocolVersion, SubscriptionFilter},
};
use serde_json::{Value, json};
use snake_llm::{JsonObject, Tool, schema};
use tokio::time::timeout;

use self::connect::Service;
use crate::{
    ToolOutput,
    config::{Address, DEFAULT_TIMEOUT, Settings},
};

const MAX_TOOL_PAGES: usize = 100;
/// Long enough for rmcp to close a program's input, then ask it to end, then kill it.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(10);

/// A stream to the relay that this process has joined or started.
pub struct LocalRelay {
    /// The stream, which carries newline-delimited JSON-RPC.
    pub stream: tokio::io::DuplexStream,
    /// The URL of the relay's page.
    pub url: String,
    /// Whether the relay runs in this process, and so stops with it.
    pub is_in_process: bool,
}

/// One connected MCP server, with its tools.
pub struct Connection {
    pub name: String,
    /// Under the names that the server knows them by.
    pub tools: Vec<Tool>,
    /// Whether it stops when this process does.
    pub is_own: bool,
    /// The local relay has none.
    settings: Option<Settings>,
    service: Service,
}

impl Connection {
    pub async fn to_relay(relay: LocalRelay) -> anyhow::Result<Self> {
        let connect = async {
            let service = connect::to_relay(relay.stream).await?;
            Self {
                name: "snake".into(),
                tools: vec![],
                is_own: relay.is_in_process,
                settings: None,
                service,
            }
            .started()
            .await
        };
        within(DEFAULT_TIMEOUT, connect).await.context("cannot reach the relay")
    }

    pub async fn connect(name: String, settings: Settings) -> anyhow::Result<Self> {
        let connect = async {
            let service = connect::to(&settings.address).await?;
            let is_own = matches!(settings.address, Address::Program { .. });
            let settings = Some(settings.clone());
            Self { name, tools: vec![], is_own, settings, service }.started().await
        };
        let connected = within(settings.timeout, connect).await;
        connected.map_err(|error| {
            anyhow!(snake_http_client::redact(&format!("{error:#}"), &settings.secrets))
        })
    }

    async fn started(mut self) -> anyhow::Result<Self> {
        // From 2026-07-28 on, a server announces changes only to those who listen.
        let version = self.service.peer_info().map(|info| info.protocol_version.clone());
        if self.announces_changes() && version == Some(ProtocolVersion::LATEST) {
            let filter = SubscriptionFilter::builder().tools_list_changed().build();
            if let Ok(mut changes) = self.service.listen(filter).await {
                let changed = self.service.service().tools_changed.clone();
                tokio::spawn(async move {
                    while let Ok(Some(_)) = changes.next().await {
                        changed.store(true, Relaxed);
                    }
                });
            }
        }
        self.list_tools().await?;
        Ok(self)
    }

    fn announces_changes(&self) -> bool {
        let tools = self.service.peer_info().and_then(|info| info.capabilities.tools.clone());
        tools.is_some_and(|tools| tools.list_changed == Some(true))
    }

    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    pub fn instructions(&self) -> Option<String> {
        self.service.peer_info()?.instructions.clone()
    }

    pub fn is_down(&self) -> bool {
        self.service.is_transport_closed()
    }

    /// Connects afresh. `None` for the local relay, which cannot be.
    pub async fn reconnect(&self) -> Option<anyhow::Result<Self>> {
        Some(Self::connect(self.name.clone(), self.settings.clone()?).await)
    }

    fn timeout(&self) -> Duration {
        self.settings.as_ref().map_or(DEFAULT_TIMEOUT, |settings| settings.timeout)
    }

    fn redact(&self, text: &str) -> String {
        snake_http_client::redact(text, self.settings.iter().flat_map(|settings| &settings.secrets))
    }

    /// Lists the tools again if they may have changed. On an error the old list stays.
    pub async fn follow_changes(&mut self) -> anyhow::Result<()> {
        if !self.service.service().tools_changed.swap(false, Relaxed) || self.is_down() {
            return Ok(());
        }
        let listed = within(self.timeout(), self.list_tools()).await;
        listed.map_err(|error| anyhow!(self.redact(&snake_http_client::root_cause(&*error))))
    }

    async fn list_tools(&mut self) -> anyhow::Result<()> {
        if self.service.peer_info().is_some_and(|info| info.capabilities.tools.is_none()) {
            return Ok(());
        }
        let listed = self.service.list_all_tools_with_max_pages(MAX_TOOL_PAGES).await?;
        self.tools = listed.items.into_iter().filter(is_for_models).map(offered).collect();
        if let Some(settings) = &self.settings {
            self.tools.retain(|tool| settings.tools.admits(&tool.name));
        }
        Ok(())
    }

    /// Calls a tool, once. An error means that no answer came, so it may have taken effect.
    pub async fn call(&self, tool: &str, arguments: JsonObject) -> anyhow::Result<ToolOutput> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let answer =
            within(self.timeout(), async { Ok(self.service.call_tool(request).await) }).await;
        // If this call changed the tools, word of it may come after the model's next request.
        self.service.service().tools_changed.fetch_or(self.announces_changes(), Relaxed);
        match answer? {
            Ok(result) => Ok(ToolOutput::from(result)),
            Err(ServiceError::McpError(error)) => {
                Ok(ToolOutput::error(self.redact(&error.message)))
            }
            Err(ServiceError::TransportClosed) => Err(anyhow!("the connection has closed")),
            Err(error) => Err(anyhow!(self.redact(&snake_http_client::root_cause(&error)))),
        }
    }

    /// Calls a tool with arguments written in the code.
    pub async fn call_json(&self, tool: &str, arguments: Value) -> anyhow::Result<ToolOutput> {
        self.call(tool, serde_json::from_value(arguments)?).await
    }

    pub async fn close(mut self) {
        let _ = self.service.close_with_timeout(CLOSE_TIMEOUT).await;
    }
}

async fn within<T>(
    limit: Duration,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    let late = |_| anyhow!("no answer came within {}", humantime::format_duration(limit));
    timeout(limit, work).await.map_err(late)?
}

/// MCP Apps can keep a tool for its own view.
fn is_for_models(tool: &rmcp::model::Tool) -> bool {
    let visibility = tool.meta.as_ref().and_then(|meta| meta.get("ui")?["visibility"].as_array());
    visibility.is_none_or(|audience| audience.contains(&json!("model")))
}

fn offered(tool: rmcp::model::Tool) -> Tool {
    let schema = schema::with_plain_root(&tool.input_schema);
    let description = tool.description.map(String::from).or(tool.title).unwrap_or_default();
    Tool { name: tool.name.into(), description, schema }
}
