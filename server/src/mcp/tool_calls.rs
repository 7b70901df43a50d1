//! `tools/list` and `tools/call`: ordering, progress notifications and cancellation around a call.

use std::{convert::Infallible, time::Duration};

use axum::http::request::Parts;
use rmcp::{
    ErrorData, Peer, RoleServer,
    model::{
        CallToolRequestParams, CallToolResult, ClientCapabilities, ContentBlock, ListToolsResult,
        ProgressNotificationParam, ProgressToken,
    },
    service::RequestContext,
};
use serde_json::Value;
use snake_game::refusal::Refusal;
use tokio_util::sync::CancellationToken;

use super::{
    call_queue::Ticket,
    chat_board::{self, BoardCall},
    errors, resources,
};
use crate::{
    forwarding::RelayClient,
    tools::{Call, Caller, RawArguments, Tool, ToolResult},
};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// After its client hangs up, a call that waits gets this long in case its result is nearly ready.
const HANG_UP_GRACE: Duration = Duration::from_secs(1);

/// The definitions of the tools that a model may call.
pub fn model_tools(caller: &Caller) -> Vec<Value> {
    let define = |tool: &Tool| {
        let mut definition = tool.definition(caller.room.as_ref());
        if tool.spec.opens_chat_board {
            definition["_meta"] = chat_board::opener_meta();
        }
        definition
    };
    Tool::ALL.iter().map(define).collect()
}

/// Lists the model's tools, and the chat board's tool for a client that may need it.
pub fn list(
    caller: &Caller,
    capabilities: Option<&ClientCapabilities>,
) -> Result<ListToolsResult, ErrorData> {
    let mut definitions = model_tools(caller);
    definitions.extend(chat_board::tool_for(capabilities));
    let tools = serde_json::from_value(definitions.into())
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
    Ok(ListToolsResult::with_all_items(tools))
}

/// Runs one call. A refusal is a result with `isError`; only an unknown tool is a JSON-RPC error.
pub async fn call(
    relay: &RelayClient,
    request: CallToolRequestParams,
    caller: Caller,
    context: &RequestContext<RoleServer>,
    hung_up: &CancellationToken,
) -> Result<CallToolResult, ErrorData> {
    let arguments = request.arguments.unwrap_or_default();
    let result = if request.name == chat_board::TOOL {
        // The board polls all the time, and must not hold up the model's calls.
        if let Some(ticket) = ticket(context) {
            ticket.leave_queue();
        }
        call_chat_board(relay, arguments, &caller).await
    } else {
        let call = Call::new(&request.name, arguments, caller).map_err(errors::invalid_params)?;
        call_in_order(relay, &call, context, hung_up).await
    };
    Ok(to_mcp(result.unwrap_or_else(ToolResult::of_refusal)))
}

/// The `content` of a result: its text, and then its picture if it has one.
pub fn content_blocks(text: String, png: Option<String>) -> Vec<ContentBlock> {
    let mut blocks = vec![ContentBlock::text(text)];
    blocks.extend(png.map(|png| ContentBlock::image(png, "image/png")));
    blocks
}

async fn call_chat_board(
    relay: &RelayClient,
    arguments: RawArguments,
    caller: &Caller,
) -> Result<ToolResult, Refusal> {
    relay.ask(&BoardCall::new(arguments, caller)?).await
}

async fn call_in_order(
    relay: &RelayClient,
    call: &Call,
    context: &RequestContext<RoleServer>,
    hung_up: &CancellationToken,
) -> Result<ToolResult, Refusal> {
    let may_wait = call.may_wait();
    if let Some(ticket) = ticket(context) {
        ticket.wait_for_turn().await;
        // The event that this call waits for may be the client's very next call.
        if may_wait {
            ticket.leave_queue();
        }
    }
    let abandoned = async {
        hung_up.cancelled().await;
        tokio::time::sleep(HANG_UP_GRACE).await;
    };
    let progress = async {
        match context.meta.get_progress_token() {
            Some(token) if call.caller.accepts_notifications => {
                report_progress(relay, call, token, &context.peer).await
            }
            _ => std::future::pending().await,
        }
    };
    tokio::select! {
        biased;
        result = relay.ask(call) => result,
        () = abandoned, if may_wait => Err(Refusal::Unavailable),
        never = progress => match never {},
    }
}

/// The call's place in its client's queue. A lone request over Streamable HTTP has none.
fn ticket(context: &RequestContext<RoleServer>) -> Option<&Ticket> {
    let of_http_batch = || context.extensions.get::<Parts>()?.extensions.get();
    context.extensions.get().or_else(of_http_batch)
}

/// Tells the client, once a second, how long it has waited and how the game stands.
async fn report_progress(
    relay: &RelayClient,
    call: &Call,
    token: ProgressToken,
    client: &Peer<RoleServer>,
) -> Infallible {
    let mut seconds = 0.0;
    loop {
        tokio::time::sleep(PROGRESS_INTERVAL).await;
        seconds += 1.0;
        let message = turn_and_score(relay, call).await;
        let progress = ProgressNotificationParam::new(token.clone(), seconds)
            .with_message(message.unwrap_or_else(|| "waiting for the other snakes".to_owned()));
        client.notify_progress(progress).await.ok();
    }
}

/// Describes the game that `call` waits on, unless the call is for a seat in a match.
async fn turn_and_score(relay: &RelayClient, call: &Call) -> Option<String> {
    if call.has_key() || call.waits_for_a_duel() {
        return None;
    }
    let room = call.chosen_room().ok()?.unwrap_or_default();
    let state = resources::room_state(relay, room).await.ok()?;
    Some(format!("turn {}, score {}", state["turn"], state["score"]))
}

fn to_mcp(ToolResult { text, structured, is_error, png }: ToolResult) -> CallToolResult {
    let content = content_blocks(text, png);
    let mut result =
        if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) };
    result.structured_content = Some(structured);
    result
}
