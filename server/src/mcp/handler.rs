//! What each MCP request does.

use std::{convert::Infallible, time::Duration};

use axum::http::request::Parts;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest,
        CustomResult, ErrorCode, GetPromptRequestParams, GetPromptResponse, Implementation,
        InitializeRequestParams, InitializeResult, ListPromptsResult, ListResourceTemplatesResult,
        ListResourcesResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
        ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig,
        SubscribeRequestParams, SubscriptionFilter, UnsubscribeRequestParams,
    },
    service::{RequestContext, SubscriptionContext},
};
use serde_json::{Map, Value};
use snake_shared::text::player_name;
use tokio_util::sync::CancellationToken;

use super::{
    chat_board::{self, Visit},
    line_transport::Lines,
    prompts,
    queue::Ticket,
    resources,
    updates::{self, Subscriptions},
};
use crate::{
    refusal::{Refusal, excerpt},
    relay::Desk,
    secret,
    tools::{Call, Caller, Report, Tool, Transport},
};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
const LAST_WORDS: Duration = Duration::from_secs(1);

type Context = RequestContext<RoleServer>;

/// Who is on the line, and what the line can carry.
#[derive(Clone)]
pub struct Line {
    pub caller: Caller,
    /// False for an HTTP caller that accepts only JSON.
    pub carries_notifications: bool,
}

pub struct Handler {
    desk: Desk,
    /// Absent for Streamable HTTP, where each request brings its own.
    line: Option<Line>,
    subscriptions: Subscriptions,
    hung_up: CancellationToken,
}

impl Handler {
    /// For a transport with one lasting connection to its client.
    pub fn connected(desk: Desk, caller: Caller) -> Self {
        let caller = Caller { connection: Some(secret::id()), ..caller };
        Self { line: Some(Line { caller, carries_notifications: true }), ..Self::stateless(desk) }
    }

    pub fn stateless(desk: Desk) -> Self {
        let (subscriptions, hung_up) = Default::default();
        Self { desk, line: None, subscriptions, hung_up }
    }

    /// Serves `lines` until the client goes. It asks for no handshake, so that a client can go on
    /// after the relay restarts.
    pub async fn serve(self, lines: Lines) {
        let handler = Self { hung_up: lines.hung_up(), ..self };
        rmcp::service::serve_directly(handler, lines, None).waiting().await.ok();
    }

    fn line(&self, context: &Context) -> Line {
        let of_request = || context.extensions.get::<Parts>()?.extensions.get::<Line>().cloned();
        let unknown =
            || Line { caller: Caller::over(Transport::Http), carries_notifications: false };
        let mut line = self.line.clone().or_else(of_request).unwrap_or_else(unknown);
        // Without connection state rmcp puts its own name in place of an older client's.
        let client =
            if self.line.is_some() { context.client_info() } else { context.meta.client_info() };
        line.caller.name = client.and_then(|client| player_name(&client.name));
        line
    }

    async fn run_tool(
        &self,
        name: &str,
        arguments: Map<String, Value>,
        context: &Context,
    ) -> Result<Report, ErrorData> {
        let line = self.line(context);
        let of_batch = || context.extensions.get::<Parts>()?.extensions.get::<Ticket>();
        let ticket = context.extensions.get::<Ticket>().or_else(of_batch);
        let report = if name == chat_board::TOOL {
            ticket.inspect(|ticket| ticket.give_up());
            async { self.desk.ask(&Visit::new(arguments, &line.caller)?).await }.await
        } else {
            let tool = Tool::named(name).map_err(|refusal| invalid(&refusal))?;
            let call = Call { tool, arguments, caller: line.caller.clone(), forwarded: None };
            if let Some(ticket) = ticket {
                ticket.wait_for_turn().await;
                // What it waits for may be the very next call.
                if call.may_wait() {
                    ticket.give_up();
                }
            }
            tokio::select! {
                biased;
                report = self.desk.ask(&call) => report,
                () = self.abandonment(), if call.may_wait() => Err(Refusal::Unavailable),
                never = self.report_progress(&call, &line, context) => match never {},
            }
        };
        Ok(report.unwrap_or_else(Report::of_refusal))
    }

    /// A moment after the client has hung up: time for an answer that is nearly ready, and no more.
    async fn abandonment(&self) {
        self.hung_up.cancelled().await;
        tokio::time::sleep(LAST_WORDS).await;
    }

    /// Tells the client how long it has waited and how the game stands.
    async fn report_progress(&self, call: &Call, line: &Line, context: &Context) -> Infallible {
        let token = context.meta.get_progress_token().filter(|_| line.carries_notifications);
        if let Some(token) = token {
            for seconds in 1u32.. {
                tokio::time::sleep(PROGRESS_INTERVAL).await;
                let standing = resources::standing(&self.desk, call).await;
                let progress = ProgressNotificationParam::new(token.clone(), seconds.into())
                    .with_message(
                        standing.unwrap_or_else(|| "waiting for the other snakes".into()),
                    );
                context.peer.notify_progress(progress).await.ok();
            }
        }
        std::future::pending().await
    }
}

/// A model's tools, as `tools/list` gives them.
pub fn tool_definitions() -> Vec<Value> {
    let definition = |tool: Tool| {
        let mut definition = tool.definition();
        if tool.opens_chat_board() {
            definition["_meta"] = chat_board::opener_meta();
        }
        definition
    };
    Tool::ALL.into_iter().map(definition).collect()
}

fn tool_result(report: Report) -> CallToolResult {
    let content = vec![ContentBlock::text(report.text)];
    let mut result = if report.is_error {
        CallToolResult::error(content)
    } else {
        CallToolResult::success(content)
    };
    result.structured_content = Some(report.structured);
    result
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_resources()
            .enable_resources_subscribe()
            .enable_tools()
            .build();
        capabilities.extensions = Some([(chat_board::EXTENSION.to_owned(), Map::new())].into());
        ServerConfig::new(capabilities)
            .with_server_info(
                Implementation::new("snake-mcp", env!("CARGO_PKG_VERSION")).with_title("Snake"),
            )
            .with_instructions(include_str!("instructions.md"))
    }

    async fn initialize(
        &self,
        mut request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        let mut result = self.negotiate_initialize(&request)?;
        request.protocol_version = result.protocol_version.clone();
        context.peer.set_peer_info(request);
        // The older subscriptions need a connection, which Streamable HTTP has not got here.
        if let (None, Some(resources)) = (&self.line, &mut result.capabilities.resources) {
            resources.subscribe = None;
        }
        Ok(result)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        // Without connection state, an older client's capabilities are unknown.
        let client = match self.line {
            Some(_) => context.client_capabilities(),
            None => context.meta.client_capabilities(),
        };
        let tools = tool_definitions().into_iter().chain(chat_board::tool_for(client.as_ref()));
        let tools = serde_json::from_value(tools.collect());
        let tools = tools.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        tokio::select! {
            biased;
            report = self.run_tool(&request.name, arguments, &context) => {
                Ok(tool_result(report?).into())
            }
            () = context.ct.cancelled() => Err(ErrorData::internal_error("cancelled", None)),
        }
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let prompt = prompts::get(&self.desk, &request.name, &arguments).await;
        prompt.map(Into::into).map_err(|refusal| invalid(&refusal))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(resources::list()))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        resources::read(&self.desk, request.uri).await.map(Into::into)
    }

    fn accepted_subscription_filter(
        &self,
        asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(updates::accept(asked))
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        // rmcp waits for open requests before it stops, and this one would never finish.
        self.hung_up.run_until_cancelled(updates::listen(&self.desk, &subscription)).await;
        Ok(())
    }

    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        context: Context,
    ) -> Result<(), ErrorData> {
        if self.line.is_none() {
            let advice =
                "Over Streamable HTTP, use subscriptions/listen; or connect by stdio or SSE.";
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, advice, None));
        }
        self.subscriptions.add(&self.desk, request.uri, context.peer).await
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        _: Context,
    ) -> Result<(), ErrorData> {
        self.subscriptions.remove(&request.uri);
        Ok(())
    }

    /// A known method whose parameters have the wrong shape arrives here too.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: Context,
    ) -> Result<CustomResult, ErrorData> {
        // A request names its own revision only from 2026-07-28, which removed some methods.
        let is_older = context.meta.protocol_version().is_none();
        let shape = match request.method.as_str() {
            "initialize" if is_older => {
                r#"{"protocolVersion": text, "capabilities": object, "clientInfo": object}"#
            }
            "resources/subscribe" | "resources/unsubscribe" if is_older => r#"{"uri": text}"#,
            "resources/read" => r#"{"uri": text}"#,
            "prompts/get" => r#"{"name": text, "arguments": object}"#,
            "subscriptions/listen" => r#"{"notifications": {"resourceSubscriptions": [uri]}}"#,
            other => {
                return Err(ErrorData::new(
                    ErrorCode::METHOD_NOT_FOUND,
                    format!("There is no method {}.", excerpt(other)),
                    None,
                ));
            }
        };
        Err(ErrorData::invalid_params(
            format!("The params of {} are {shape}.", request.method),
            None,
        ))
    }
}

fn invalid(refusal: &Refusal) -> ErrorData {
    ErrorData::invalid_params(refusal.to_string(), None)
}
