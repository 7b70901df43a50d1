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
use snake_game::refusal::{Refusal, excerpt};
use snake_shared::names::{RoomName, player_name};
use snake_system::{clock::unix_ms, random};
use tokio_util::sync::CancellationToken;

use super::{
    chat_board::{self, BoardCall},
    line_transport::LineTransport,
    prompts,
    queue::Ticket,
    resources,
    updates::{self, Subscriptions},
};
use crate::{
    forwarding::RelayClient,
    tools::{Call, Caller, Tool, ToolResult, Transport},
};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
const HANG_UP_GRACE: Duration = Duration::from_secs(1);

type McpContext = RequestContext<RoleServer>;

/// Who makes a call, and what their transport can carry.
#[derive(Clone)]
pub struct CallContext {
    pub caller: Caller,
    /// False for an HTTP caller that accepts only JSON.
    pub carries_notifications: bool,
}

/// The server of one connection, or of one request over Streamable HTTP.
pub struct Handler {
    relay: RelayClient,
    /// Absent for Streamable HTTP, where each request brings its own.
    connection: Option<CallContext>,
    subscriptions: Subscriptions,
    hung_up: CancellationToken,
}

impl Handler {
    /// A handler for a transport with one lasting connection to its client.
    pub fn connected(relay: RelayClient, caller: Caller) -> Self {
        let caller = Caller { connection: Some(random::id()), connected_at: unix_ms(), ..caller };
        Self {
            connection: Some(CallContext { caller, carries_notifications: true }),
            ..Self::stateless(relay)
        }
    }

    pub fn stateless(relay: RelayClient) -> Self {
        let (subscriptions, hung_up) = Default::default();
        Self { relay, connection: None, subscriptions, hung_up }
    }

    /// Serves `transport` until the client goes. It asks for no handshake, so that a client can go on
    /// after the relay restarts.
    pub async fn serve(self, transport: LineTransport) {
        let handler = Self { hung_up: transport.hung_up(), ..self };
        rmcp::service::serve_directly(handler, transport, None).waiting().await.ok();
    }

    fn call_context(&self, context: &McpContext) -> CallContext {
        let of_request =
            || context.extensions.get::<Parts>()?.extensions.get::<CallContext>().cloned();
        let unknown =
            || CallContext { caller: Caller::over(Transport::Http), carries_notifications: false };
        let mut call_context = self.connection.clone().or_else(of_request).unwrap_or_else(unknown);
        // Without connection state rmcp puts its own name in place of an older client's.
        let client = if self.connection.is_some() {
            context.client_info()
        } else {
            context.meta.client_info()
        };
        call_context.caller.name = client.and_then(|client| player_name(&client.name));
        call_context
    }

    fn own_room(&self, context: &McpContext) -> RoomName {
        self.call_context(context).caller.default_room()
    }

    async fn run_tool(
        &self,
        name: &str,
        arguments: Map<String, Value>,
        context: &McpContext,
    ) -> Result<ToolResult, ErrorData> {
        let call_context = self.call_context(context);
        let of_batch = || context.extensions.get::<Parts>()?.extensions.get::<Ticket>();
        let ticket = context.extensions.get::<Ticket>().or_else(of_batch);
        let result = if name == chat_board::TOOL {
            ticket.inspect(|ticket| ticket.leave_queue());
            async { self.relay.ask(&BoardCall::new(arguments, &call_context.caller)?).await }.await
        } else {
            let call = Call::admit(&self.relay, name, arguments, call_context.caller.clone()).await;
            let call = call.map_err(|refusal| invalid(&refusal))?;
            if let Some(ticket) = ticket {
                ticket.wait_for_turn().await;
                // What it waits for may be the very next call.
                if call.may_wait() {
                    ticket.leave_queue();
                }
            }
            tokio::select! {
                biased;
                result = self.relay.ask(&call) => result,
                () = self.client_gone(), if call.may_wait() => Err(Refusal::Unavailable),
                never = self.report_progress(&call, &call_context, context) => match never {},
            }
        };
        Ok(result.unwrap_or_else(ToolResult::of_refusal))
    }

    /// Returns a moment after the client has hung up: time for an answer that is nearly ready, and no more.
    async fn client_gone(&self) {
        self.hung_up.cancelled().await;
        tokio::time::sleep(HANG_UP_GRACE).await;
    }

    /// Tells the client how long it has waited and how the game stands.
    async fn report_progress(
        &self,
        call: &Call,
        call_context: &CallContext,
        context: &McpContext,
    ) -> Infallible {
        let token =
            context.meta.get_progress_token().filter(|_| call_context.carries_notifications);
        if let Some(token) = token {
            for seconds in 1u32.. {
                tokio::time::sleep(PROGRESS_INTERVAL).await;
                let message = resources::progress_message(&self.relay, call).await;
                let progress = ProgressNotificationParam::new(token.clone(), seconds.into())
                    .with_message(message.unwrap_or_else(|| "waiting for the other snakes".into()));
                context.peer.notify_progress(progress).await.ok();
            }
        }
        std::future::pending().await
    }
}

/// A model's tools, as `tools/list` gives them.
pub fn model_tools(caller: &Caller) -> Vec<Value> {
    let listing = |tool: &Tool| {
        let mut listing = tool.listing(caller.room.as_ref());
        if tool.spec.opens_chat_board {
            listing["_meta"] = chat_board::opener_meta();
        }
        listing
    };
    Tool::ALL.iter().map(listing).collect()
}

pub fn content(text: String, png: Option<String>) -> Vec<ContentBlock> {
    let picture = png.map(|png| ContentBlock::image(png, "image/png"));
    [ContentBlock::text(text)].into_iter().chain(picture).collect()
}

fn tool_result(ToolResult { text, structured, is_error, png }: ToolResult) -> CallToolResult {
    let content = content(text, png);
    let mut result =
        if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) };
    result.structured_content = Some(structured);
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
        context: McpContext,
    ) -> Result<InitializeResult, ErrorData> {
        let mut result = self.negotiate_initialize(&request)?;
        request.protocol_version = result.protocol_version.clone();
        context.peer.set_peer_info(request);
        // The older subscriptions need a connection, which Streamable HTTP has not got here.
        if let (None, Some(resources)) = (&self.connection, &mut result.capabilities.resources) {
            resources.subscribe = None;
        }
        Ok(result)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: McpContext,
    ) -> Result<ListToolsResult, ErrorData> {
        // Without connection state, an older client's capabilities are unknown.
        let client = match self.connection {
            Some(_) => context.client_capabilities(),
            None => context.meta.client_capabilities(),
        };
        let tools = model_tools(&self.call_context(&context).caller)
            .into_iter()
            .chain(chat_board::tool_for(client.as_ref()));
        let tools = serde_json::from_value(tools.collect());
        let tools = tools.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: McpContext,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        tokio::select! {
            biased;
            result = self.run_tool(&request.name, arguments, &context) => {
                Ok(tool_result(result?).into())
            }
            () = context.ct.cancelled() => Err(ErrorData::internal_error("cancelled", None)),
        }
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: McpContext,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list(&self.own_room(&context))))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: McpContext,
    ) -> Result<GetPromptResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let caller = self.call_context(&context).caller;
        let prompt = prompts::get(&self.relay, &request.name, &arguments, &caller).await;
        prompt.map(Into::into).map_err(|refusal| invalid(&refusal))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: McpContext,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(resources::list(&self.own_room(&context))))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: McpContext,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: McpContext,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let links = self.call_context(&context).caller.links;
        resources::read(&self.relay, request.uri, links).await.map(Into::into)
    }

    fn accepted_subscription_filter(
        &self,
        asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(updates::accept(asked))
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        // rmcp waits for open requests before it stops, and this one would never finish.
        self.hung_up.run_until_cancelled(updates::listen(&self.relay, &subscription)).await;
        Ok(())
    }

    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        context: McpContext,
    ) -> Result<(), ErrorData> {
        if self.connection.is_none() {
            let advice =
                "Over Streamable HTTP, use subscriptions/listen; or connect by stdio or SSE.";
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, advice, None));
        }
        self.subscriptions.add(&self.relay, request.uri, context.peer).await
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        _: McpContext,
    ) -> Result<(), ErrorData> {
        self.subscriptions.remove(&request.uri);
        Ok(())
    }

    /// Refuses what rmcp could not place. A known method whose parameters have the wrong shape arrives here too.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: McpContext,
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
