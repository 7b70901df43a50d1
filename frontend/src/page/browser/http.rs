//! HTTP requests to the relay.

use gloo_net::http::{Request, RequestBuilder};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    connection::{McpClient, parse},
    shell::Notice,
};

/// Returns the response's body whatever its status, or an empty one if there was no response.
pub async fn get(url: &str) -> Vec<u8> {
    get_as(url, None).await
}

pub async fn get_json<T: DeserializeOwned>(url: &str) -> Result<T, Notice> {
    parse(&get(url).await)
}

/// Makes the request of [`get`] with `token` as its bearer token.
pub fn get_as(url: &str, token: Option<&str>) -> impl Future<Output = Vec<u8>> + use<> {
    body_of(with_bearer(Request::get(url), token).build())
}

/// Posts `body` as JSON, and reads the answer as JSON.
pub async fn post_json<T: DeserializeOwned>(
    url: &str,
    token: Option<&str>,
    body: &impl Serialize,
) -> Result<T, Notice> {
    let json = serde_json::to_string(body).unwrap_or_default();
    parse(&body_of(with_bearer(Request::post(url), token).body(json)).await)
}

/// Makes an MCP request, and returns the whole response, which has a `result` or an `error`.
pub async fn ask_mcp(client: &McpClient, method: &str, params: Value) -> Result<Value, Notice> {
    post_json(&client.url(), client.token.as_deref(), &client.request(method, params)).await
}

fn with_bearer(request: RequestBuilder, token: Option<&str>) -> RequestBuilder {
    match token {
        // A mistyped link can give a token that no header may hold.
        Some(token) if token.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
            request.header("Authorization", &format!("Bearer {token}"))
        }
        _ => request,
    }
}

async fn body_of(request: Result<Request, gloo_net::Error>) -> Vec<u8> {
    let Ok(request) = request else { return Vec::new() };
    let Ok(response) = request.send().await else { return Vec::new() };
    response.binary().await.unwrap_or_default()
}
