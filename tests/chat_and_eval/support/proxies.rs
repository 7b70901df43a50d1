//! Proxies in front of a mock server. Each function takes the server's URL and returns the proxy's.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use axum::{Router, body::Bytes, extract::Request, http::StatusCode, response::IntoResponse};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional},
    net::TcpStream,
};

use super::http::{client, listen, serve};

/// Serves one connection until its client closes it, and only then accepts the next.
pub async fn one_connection_at_a_time(url: &str) -> String {
    let server = url.trim_start_matches("http://").to_owned();
    let (listener, address) = listen().await;
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let mut server = TcpStream::connect(&server).await.unwrap();
            let _ = copy_bidirectional(&mut client, &mut server).await;
        }
    });
    address
}

/// Answers 503 while another request is under way, and counts the requests that it rejects.
pub async fn one_request_at_a_time(url: &str) -> (String, Arc<AtomicUsize>) {
    let rejected = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&rejected);
    let busy = Arc::new(tokio::sync::Mutex::new(()));
    let server = url.to_owned();
    let forward = async move |request: Request| {
        let Ok(_turn) = busy.try_lock() else {
            count.fetch_add(1, SeqCst);
            return StatusCode::SERVICE_UNAVAILABLE.into_response();
        };
        // This pause lets a request that was sent at the same time find the proxy busy.
        tokio::time::sleep(Duration::from_millis(5)).await;
        let (head, body) = request.into_parts();
        let body: Bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        let post = client().post(format!("{server}{}", head.uri));
        let response = post.headers(head.headers).body(body).send().await.unwrap();
        let kind = response.headers()["content-type"].clone();
        (response.status(), [("content-type", kind)], response.bytes().await.unwrap())
            .into_response()
    };
    (serve(Router::new().fallback(forward)).await, rejected)
}

/// A SOCKS5 proxy that leads to the server at `url`, whatever address its client asks for.
pub async fn socks_proxy_to(url: &str, scheme: &str) -> String {
    let server = url.trim_start_matches("http://").to_owned();
    let (listener, address) = listen().await;
    let address = address.replace("http", scheme);
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(forward_socks(client, server.clone()));
        }
    });
    address
}

async fn forward_socks(mut client: TcpStream, server: String) -> std::io::Result<()> {
    // The client waits for the answer to its greeting, and then to its request.
    for answer in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
        let mut message = [0; 512];
        assert!(client.read(&mut message).await? > 0 && message[0] == 5);
        client.write_all(answer).await?;
    }
    copy_bidirectional(&mut client, &mut TcpStream::connect(server).await?).await.map(drop)
}
