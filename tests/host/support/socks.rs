//! A SOCKS5 proxy that leads every connection to one server on loopback.

use std::net::Ipv4Addr;

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional},
    net::{TcpListener, TcpStream},
};

/// Returns the proxy's address, without a scheme.
pub async fn socks_proxy_to(url: &str) -> String {
    let server = url.trim_start_matches("http://").to_owned();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(forward(client, server.clone()));
        }
    });
    address
}

async fn forward(mut client: TcpStream, server: String) -> std::io::Result<()> {
    // The client waits for the answer to its greeting, and then to its request.
    for answer in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
        let mut message = [0; 512];
        assert!(client.read(&mut message).await? > 0 && message[0] == 5);
        client.write_all(answer).await?;
    }
    copy_bidirectional(&mut client, &mut TcpStream::connect(server).await?).await.map(drop)
}
