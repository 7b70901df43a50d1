//! A mock MCP server with features that the relay lacks. It requires a key, lists one tool on each
//! page, and has `anyOf` at the root of its schemas.
//!
//! Its tool `hang` never answers, `fail` returns a protocol error, and `unlock` adds `notes.read`
//! to the list.

use std::{borrow::Cow, sync::Arc};

use axum::{
    Router,
    extract::Request,
    http::StatusCode,
    middleware::{Next, from_fn},
    response::IntoResponse,
};
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, JsonObject,
        ListToolsResult, PaginatedRequestParams, ProtocolVersion, ServerCapabilities, ServerConfig,
        SubscriptionFilter, Tool,
    },
    service::{NotificationContext, RequestContext, SubscriptionContext},
    transport::streamable_http_server::{
        StreamableHttpService, session::local::LocalSessionManager,
    },
};
use serde_json::json;
use tokio::sync::watch;

pub const NOTES_KEY: &str = "notes-key-123";

#[derive(Clone)]
pub struct Notes {
    pub url: String,
    version: ProtocolVersion,
    calls: watch::Sender<Vec<String>>,
}

impl Notes {
    /// Starts a server that speaks only `version`.
    pub async fn start(version: ProtocolVersion) -> Self {
        let notes = Self { url: String::new(), version, calls: watch::Sender::default() };
        let handler = notes.clone();
        let sessions = Arc::new(LocalSessionManager::default());
        let service =
            StreamableHttpService::new(move || Ok(handler.clone()), sessions, Default::default());
        let guard = from_fn(async |request: Request, next: Next| {
            match request.headers().get("authorization").and_then(|key| key.to_str().ok()) {
                Some(key) if key == format!("Bearer {NOTES_KEY}") => next.run(request).await,
                key => (StatusCode::FORBIDDEN, format!("{key:?} is not the key")).into_response(),
            }
        });
        let url = super::serve(Router::new().route_service("/mcp", service).layer(guard)).await;
        Self { url: url + "/mcp", ..notes }
    }

    /// Adds `notes.read` without a call from the client.
    pub fn unlock(&self) {
        self.calls.send_modify(|calls| calls.push("unlock".into()));
    }

    /// The names of the tools that have been called.
    pub fn calls(&self) -> Vec<String> {
        self.calls.borrow().clone()
    }
}

fn is_unlocked(calls: &[String]) -> bool {
    calls.iter().any(|call| call == "unlock")
}

impl ServerHandler for Notes {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        ServerConfig::new(capabilities.build()).with_instructions("Notes are private.")
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        vec![self.version.clone()].into()
    }

    fn accepted_subscription_filter(
        &self,
        wanted: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(wanted.clone())
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let _ = self.calls.subscribe().wait_for(|calls| is_unlocked(calls)).await;
        let _ = context.peer.notify_tool_list_changed().await;
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let _ = self.calls.subscribe().wait_for(|calls| is_unlocked(calls)).await;
        let _ = context.sink().notify_tool_list_changed().await;
        context.cancelled().await;
        Ok(())
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut names = vec!["unlock", "hang", "fail"];
        names.extend(is_unlocked(&self.calls()).then_some("notes.read"));
        let page =
            request.and_then(|request| request.cursor).map_or(0, |page| page.parse().unwrap());
        let text = json!({ "type": "string" });
        let by = |name: &str| json!({ "properties": { name: text }, "required": [name] });
        let schema = JsonObject::from_iter([("anyOf".into(), json!([by("title"), by("id")]))]);
        let mut listed = ListToolsResult::with_all_items(vec![Tool::new(names[page], "", schema)]);
        listed.next_cursor = (page + 1 < names.len()).then(|| (page + 1).to_string());
        Ok(listed)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.calls.send_modify(|calls| calls.push(request.name.to_string()));
        match &*request.name {
            "hang" => context.ct.cancelled().await,
            "fail" => return Err(ErrorData::internal_error("the disk is full", None)),
            _ => {}
        }
        let text = ContentBlock::text(format!("{} \u{1b}[2Jdone", request.name));
        Ok(CallToolResult::success(vec![text]).into())
    }
}
