//! Proxies that make a server on loopback as narrow as a simple local one.

use std::{
    net::Ipv4Addr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use axum::{Router, body::Bytes, extract::Request, http::StatusCode, response::IntoResponse};
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
};

/// Serves one connection until its client closes it, and only then accepts the next.
pub async fn one_connection_at_a_time(url: &str) -> String {
    let server = url.trim_start_matches("http://").to_owned();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            let mut server = TcpStream::connect(&server).await.unwrap();
            let _ = copy_bidirectional(&mut client, &mut server).await;
        }
    });
    address
}

/// Answers 503 while it has another request. Returns its address and the number that it rejected.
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
        // Long enough for a request that was sent at the same time to find it busy.
        tokio::time::sleep(Duration::from_millis(5)).await;
        let (head, body) = request.into_parts();
        let body: Bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        let post = super::binary::client().post(format!("{server}{}", head.uri));
        let response = post.headers(head.headers).body(body).send().await.unwrap();
        let kind = response.headers()["content-type"].clone();
        (response.status(), [("content-type", kind)], response.bytes().await.unwrap())
            .into_response()
    };
    (super::serve(Router::new().fallback(forward)).await, rejected)
}
