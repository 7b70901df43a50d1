//! The rmcp server: it works out who sent each request, and passes it to the module for its method.

use axum::http::request::Parts;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CustomRequest, CustomResult, ErrorCode,
        GetPromptRequestParams, GetPromptResponse, Implementation, InitializeRequestParams,
        InitializeResult, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
        ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse,
        ServerCapabilities, ServerConfig, SubscribeRequestParams, SubscriptionFilter,
        UnsubscribeRequestParams,
    },
    service::{RequestContext, SubscriptionContext},
};
use serde_json::Map;
use snake_shared::names::player_name;
use tokio_util::sync::CancellationToken;

use super::{
    chat_board, errors,
    line_transport::LineTransport,
    prompts, resources, tool_calls,
    updates::{self, Subscriptions},
};
use crate::{
    forwarding::RelayClient,
    relay::Credential,
    tools::{Caller, Transport},
};

type Context = RequestContext<RoleServer>;

/// The server of one connection, or of one request over Streamable HTTP.
pub struct Handler {
    relay: RelayClient,
    /// The client of a persistent connection. Over Streamable HTTP each request carries its own
    /// caller.
    connected_caller: Option<Caller>,
    subscriptions: Subscriptions,
    hung_up: CancellationToken,
}

impl Handler {
    /// A handler for Streamable HTTP, which finds its [`Caller`] in the HTTP request's extensions.
    pub fn stateless(relay: RelayClient) -> Self {
        Self {
            relay,
            connected_caller: None,
            subscriptions: Subscriptions::default(),
            hung_up: CancellationToken::new(),
        }
    }

    /// Serves one connection until its client hangs up.
    ///
    /// No handshake is required, so a client can carry on after the relay restarts.
    pub async fn serve(relay: RelayClient, caller: Caller, transport: LineTransport) {
        let handler = Self {
            relay,
            connected_caller: Some(caller.connected()),
            subscriptions: Subscriptions::default(),
            hung_up: transport.hung_up(),
        };
        rmcp::service::serve_directly(handler, transport, None).waiting().await.ok();
    }

    fn is_stateless(&self) -> bool {
        self.connected_caller.is_none()
    }

    fn caller(&self, context: &Context) -> Caller {
        let of_request = || context.extensions.get::<Parts>()?.extensions.get::<Caller>();
        let caller = self.connected_caller.as_ref().or_else(of_request).cloned();
        // With no handshake on record, `context.client_info()` would give rmcp's own name.
        let client =
            if self.is_stateless() { context.meta.client_info() } else { context.client_info() };
        Caller {
            name: client.and_then(|client| player_name(&client.name)),
            ..caller.unwrap_or_else(|| Caller::over(Transport::Http, Credential::None))
        }
    }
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
        // `resources/subscribe` needs a persistent connection to send its notifications on.
        if self.is_stateless()
            && let Some(resources) = &mut result.capabilities.resources
        {
            resources.subscribe = None;
        }
        Ok(result)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        // A stateless handler knows a client's capabilities only if this request states them.
        let capabilities = if self.is_stateless() {
            context.meta.client_capabilities()
        } else {
            context.client_capabilities()
        };
        tool_calls::list(&self.caller(&context), capabilities.as_ref())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let caller = self.caller(&context);
        tokio::select! {
            biased;
            result = tool_calls::call(&self.relay, request, caller, &context, &self.hung_up) => {
                result.map(Into::into)
            }
            () = context.ct.cancelled() => Err(ErrorData::internal_error("cancelled", None)),
        }
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        let default_room = self.caller(&context).default_room();
        Ok(ListPromptsResult::with_all_items(prompts::list(&default_room)))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let caller = self.caller(&context);
        let prompt = prompts::get(&self.relay, &request.name, &arguments, &caller).await;
        prompt.map(Into::into).map_err(errors::invalid_params)
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let default_room = self.caller(&context).default_room();
        Ok(ListResourcesResult::with_all_items(resources::list(&default_room)))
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
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let links = self.caller(&context).links;
        resources::read(&self.relay, request.uri, links).await.map(Into::into)
    }

    fn accepted_subscription_filter(
        &self,
        asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(updates::accept(asked))
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        // rmcp waits for open requests before it stops, and this one would never finish by itself.
        self.hung_up.run_until_cancelled(updates::listen(&self.relay, &subscription)).await;
        Ok(())
    }

    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        context: Context,
    ) -> Result<(), ErrorData> {
        if self.is_stateless() {
            let advice =
                "Over Streamable HTTP, use subscriptions/listen; or connect by stdio or SSE.";
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, advice, None));
        }
        self.subscriptions.add(&self.relay, request.uri, context.peer).await
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        _: Context,
    ) -> Result<(), ErrorData> {
        self.subscriptions.remove(&request.uri);
        Ok(())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: Context,
    ) -> Result<CustomResult, ErrorData> {
        // Only the revisions without a handshake name themselves in each request.
        let has_handshake = context.meta.protocol_version().is_none();
        Err(errors::unmatched_request(&request.method, has_handshake))
    }
}
