//! HTTP requests to the relay.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use snake_shared::ids::EventName;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Request, RequestInit, Response};

use super::window;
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
    fetch_body(request(url, token, None))
}

/// Makes the request of [`get`], and returns the response with its body unread.
pub async fn get_response(url: &str) -> Option<Response> {
    fetch(request(url, None, None)).await
}

/// The body of `response`, or an empty one if it cannot be read.
pub async fn body_of(response: &Response) -> Vec<u8> {
    let Ok(promise) = response.array_buffer() else { return Vec::new() };
    let Ok(buffer) = JsFuture::from(promise).await else { return Vec::new() };
    js_sys::Uint8Array::new(&buffer).to_vec()
}

/// Posts `body` as JSON, and reads the answer as JSON.
pub async fn post_json<T: DeserializeOwned>(
    url: &str,
    token: Option<&str>,
    body: &impl Serialize,
) -> Result<T, Notice> {
    let json = serde_json::to_string(body).unwrap_or_default();
    parse(&fetch_body(request(url, token, Some(&json))).await)
}

/// Posts to one of the routes of events, and returns the name of the event that it answers with.
pub async fn post_for_event(
    url: &str,
    token: Option<&str>,
    body: &impl Serialize,
) -> Result<EventName, Notice> {
    #[derive(Deserialize)]
    struct Answer {
        name: EventName,
    }
    post_json(url, token, body).await.map(|Answer { name }| name)
}

/// Makes an MCP request, and returns the whole response, which has a `result` or an `error`.
pub async fn ask_mcp(client: &McpClient, method: &str, params: Value) -> Result<Value, Notice> {
    post_json(&client.url(), client.token.as_deref(), &client.request(method, params)).await
}

/// A `POST` request if it has a `body`, and otherwise a `GET` request.
fn request(url: &str, token: Option<&str>, body: Option<&str>) -> Option<Request> {
    let options = RequestInit::new();
    if let Some(body) = body {
        options.set_method("POST");
        options.set_body(&body.into());
    }
    let request = Request::new_with_str_and_init(url, &options).ok()?;
    // A mistyped link can give a token that no header may hold.
    if let Some(token) = token
        && token.bytes().all(|byte| matches!(byte, b' '..=b'~'))
    {
        request.headers().set("Authorization", &format!("Bearer {token}")).ok()?;
    }
    Some(request)
}

async fn fetch(request: Option<Request>) -> Option<Response> {
    let response = JsFuture::from(window().fetch_with_request(&request?)).await;
    response.ok().map(JsCast::unchecked_into)
}

async fn fetch_body(request: Option<Request>) -> Vec<u8> {
    match fetch(request).await {
        Some(response) => body_of(&response).await,
        None => Vec::new(),
    }
}
