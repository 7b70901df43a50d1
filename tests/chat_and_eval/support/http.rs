//! HTTP servers and clients on loopback.

use std::net::Ipv4Addr;

use axum::serve::ListenerExt;
use serde_json::Value;
use tokio::net::TcpListener;

/// Listens on a free port, and returns the listener with its URL.
pub async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

/// Serves `app` on a free port until the test ends, and returns its URL.
pub async fn serve(app: axum::Router) -> String {
    let (listener, url) = listen().await;
    // Without this option, each streamed reply waits for a delayed acknowledgement.
    let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap());
    tokio::spawn(async move { axum::serve(listener, app).await });
    url
}

pub fn client() -> reqwest::Client {
    #[expect(deprecated, reason = "it is the provider that the binary uses")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}

/// Fetches JSON.
pub async fn get(url: &str) -> Value {
    let response = client().get(url).send().await.unwrap();
    response.error_for_status().unwrap().json().await.unwrap()
}
