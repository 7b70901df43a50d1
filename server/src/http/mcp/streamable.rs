//! MCP over Streamable HTTP, without connection state.

use std::sync::Arc;

use axum::{
    Extension, Router,
    body::{Body, Bytes, to_bytes},
    extract::State,
    http::{HeaderValue, Request, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
    routing::post,
};
use futures_util::future::join_all;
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
    http::headers::header_text,
    mcp::{CallContext, Handler, Queue, parse_batch},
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

/// Clients know the status; the words are for whoever set one up for the wrong transport.
async fn explain_methods() -> impl IntoResponse {
    let advice = "This is MCP over Streamable HTTP, which takes POST. HTTP+SSE is at /sse.\n";
    (StatusCode::METHOD_NOT_ALLOWED, advice)
}

async fn serve(
    State(service): State<Service>,
    Extension(caller): Extension<Caller>,
    mut parts: Parts,
    body: Bytes,
) -> Response {
    let body = decode_json(&body);
    let batch = parse_batch(body.as_bytes());
    let accepted = header_text(&parts.headers, header::ACCEPT).unwrap_or_default();
    let carries_notifications = accepted.contains("text/event-stream") && batch.is_none();
    parts.extensions.insert(CallContext { caller, carries_notifications });
    // rmcp insists on these exactly, and people write neither.
    let both = HeaderValue::from_static("application/json, text/event-stream");
    parts.headers.insert(header::ACCEPT, both);
    parts.headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    match batch {
        Some(members) => serve_batch(&service, &parts, members).await,
        None => {
            let mut response = service.handle(Request::from_parts(parts, Body::from(body))).await;
            response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
            response.into_response()
        }
    }
}

async fn serve_batch(service: &Service, parts: &Parts, members: Vec<Vec<u8>>) -> Response {
    let mut queue = Queue::default();
    let answers = members.into_iter().map(|member| {
        let mut parts = parts.clone();
        parts.extensions.insert(queue.ticket());
        serve_member(service, parts, member)
    });
    let answers: Vec<Value> = join_all(answers).await.into_iter().flatten().collect();
    if answers.is_empty() {
        StatusCode::ACCEPTED.into_response()
    } else {
        axum::Json(answers).into_response()
    }
}

async fn serve_member(service: &Service, parts: Parts, member: Vec<u8>) -> Option<Value> {
    let id = serde_json::from_slice::<Value>(&member).unwrap_or_default()["id"].clone();
    let invalid = |cause: String| json!({"jsonrpc": "2.0", "id": id, "error": ErrorData::invalid_request(cause, None)});
    let response = service.handle(Request::from_parts(parts, Body::from(member))).await;
    if response.status() == StatusCode::ACCEPTED {
        return None;
    }
    if header_text(response.headers(), header::CONTENT_TYPE) == Some("text/event-stream") {
        return Some(invalid("A stream cannot be part of a batch.".to_owned()));
    }
    let body = to_bytes(Body::new(response.into_body()), usize::MAX).await.unwrap_or_default();
    // rmcp refuses some headers in plain text.
    let refusal = |_| invalid(String::from_utf8_lossy(&body).into_owned());
    Some(serde_json::from_slice(&body).unwrap_or_else(refusal))
}
