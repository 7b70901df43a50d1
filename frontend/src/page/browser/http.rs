//! HTTP requests to the relay.

use gloo_net::http::Request;
use serde::de::DeserializeOwned;

use crate::{connection::parse, shell::Notice};

/// Returns the response's body whatever its status, or an empty one if there was no response.
pub async fn get(url: &str) -> Vec<u8> {
    get_as(url, None).await
}

pub async fn get_json<T: DeserializeOwned>(url: &str) -> Result<T, Notice> {
    parse(&get(url).await)
}

/// Makes the request of [`get`] with `token` as its bearer token.
pub fn get_as(url: &str, token: Option<&str>) -> impl Future<Output = Vec<u8>> + use<> {
    let mut request = Request::get(url);
    // A mistyped link can give a token that no header may hold.
    if let Some(token) = token
        && token.bytes().all(|byte| matches!(byte, b' '..=b'~'))
    {
        request = request.header("Authorization", &format!("Bearer {token}"));
    }
    async move {
        let Ok(response) = request.send().await else { return Vec::new() };
        response.binary().await.unwrap_or_default()
    }
}
