//! MCP over Streamable HTTP. It is stateless: there are no sessions, and each request stands alone.

use std::sync::Arc;

use axum::{
    Extension, Json, Router,
    body::{Body, Bytes, to_bytes},
    extract::State,
    http::{HeaderValue, Request, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
    routing::post,
};
use futures_util::{TryStreamExt, future::join_all};
use rmcp::{
    ErrorData,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde_json::{Value, json};
use snake_system::encoding::decode_json;

use crate::{
    forwarding::RelayClient,
    http::headers::{header_text, is_event_stream},
    mcp::{CallQueue, Handler, Recorder, Reporter, split_batch},
    relay::Relay,
    tools::Caller,
};

type Service = StreamableHttpService<Handler, NeverSessionManager>;

pub fn routes<S: Clone + Send + Sync + 'static>(relay: &Arc<Relay>) -> Router<S> {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        // The guard has checked `Host` already, and knows about --public-url.
        .disable_allowed_hosts()
        .with_cancellation_token(relay.services().closing.child_token());
    let client = RelayClient::of(Arc::clone(relay));
    let service =
        Service::new(move || Ok(Handler::stateless(client.clone())), Arc::default(), config);
    let methods = post(serve).fallback(explain_methods);
    Router::new().route("/mcp", methods.clone()).route("/mcp/", methods).with_state(service)
}

/// Clients act on the status. The text is for a person who has configured the wrong transport.
async fn explain_methods() -> impl IntoResponse {
    let advice = "This is MCP over Streamable HTTP, which takes POST. HTTP+SSE is at /sse.\n";
    (StatusCode::METHOD_NOT_ALLOWED, advice)
}

async fn serve(
    State(service): State<Service>,
    Extension(caller): Extension<Caller>,
    Extension(reporter): Extension<Reporter>,
    parts: Parts,
    body: Bytes,
) -> Response {
    let body = decode_json(&body);
    let mut recorder = Recorder::new(reporter, caller.clone());
    recorder.client_sent(&body);
    recorded(respond(&service, caller, parts, body).await, recorder).await
}

/// Passes the messages in `response` to `recorder`, which lasts as long as the response does.
async fn recorded(response: Response, mut recorder: Recorder) -> Response {
    let is_stream = is_event_stream(response.headers());
    let (parts, body) = response.into_parts();
    if is_stream {
        // rmcp writes each event as one chunk.
        let events = body.into_data_stream().inspect_ok(move |event| {
            for line in String::from_utf8_lossy(event).lines() {
                if let Some(message) = line.strip_prefix("data: ").filter(|it| !it.is_empty()) {
                    recorder.server_sent(message);
                }
            }
        });
        return Response::from_parts(parts, Body::from_stream(events));
    }
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    if !body.is_empty() {
        recorder.server_sent(&String::from_utf8_lossy(&body));
    }
    Response::from_parts(parts, Body::from(body))
}

async fn respond(service: &Service, caller: Caller, mut parts: Parts, body: String) -> Response {
    let batch = split_batch(&body);
    let accepted = header_text(&parts.headers, header::ACCEPT).unwrap_or_default();
    let accepts_notifications = accepted.contains("text/event-stream") && batch.is_none();
    parts.extensions.insert(Caller { accepts_notifications, ..caller });
    // rmcp requires exactly these two headers, which requests written by hand seldom have.
    let both = HeaderValue::from_static("application/json, text/event-stream");
    parts.headers.insert(header::ACCEPT, both);
    parts.headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    if let Some(members) = batch {
        return serve_batch(service, &parts, &members).await;
    }
    let mut response = service.handle(Request::from_parts(parts, Body::from(body))).await;
    // The header stops nginx from buffering a stream of notifications.
    response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    response.into_response()
}

/// rmcp has no batches, so each member is given to it as a request of its own.
async fn serve_batch(service: &Service, parts: &Parts, members: &[&str]) -> Response {
    let mut queue = CallQueue::default();
    let mut pending = Vec::new();
    for member in members {
        let mut parts = parts.clone();
        parts.extensions.insert(queue.ticket());
        pending.push(serve_member(service, parts, member));
    }
    let responses: Vec<Value> = join_all(pending).await.into_iter().flatten().collect();
    if responses.is_empty() {
        StatusCode::ACCEPTED.into_response()
    } else {
        Json(responses).into_response()
    }
}

/// Returns the member's JSON-RPC response. A notification has none.
async fn serve_member(service: &Service, parts: Parts, member: &str) -> Option<Value> {
    let response = service.handle(Request::from_parts(parts, Body::from(member.to_owned()))).await;
    if response.status() == StatusCode::ACCEPTED {
        return None;
    }
    if is_event_stream(response.headers()) {
        return Some(invalid_request(member, "A stream cannot be part of a batch."));
    }
    let body = to_bytes(Body::new(response.into_body()), usize::MAX).await.unwrap_or_default();
    // rmcp refuses some headers with a body of plain text.
    let from_text = |_| invalid_request(member, &String::from_utf8_lossy(&body));
    Some(serde_json::from_slice(&body).unwrap_or_else(from_text))
}

fn invalid_request(member: &str, message: &str) -> Value {
    let request: Value = serde_json::from_str(member).unwrap_or_default();
    let error = ErrorData::invalid_request(message.to_owned(), None);
    json!({"jsonrpc": "2.0", "id": request["id"], "error": error})
}
