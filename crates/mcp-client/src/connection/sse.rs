//! A client for the 2024-11-05 HTTP+SSE transport, which rmcp lacks and many settings still name.

use anyhow::{Context, ensure};
use futures_util::{StreamExt, TryStreamExt, stream::BoxStream};
use reqwest::{Client, Url, header::ACCEPT};
use rmcp::{
    RoleClient,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::Transport,
};
use sse_stream::{Sse, SseStream};

pub struct SseTransport {
    client: Client,
    /// The URL to which messages are posted.
    endpoint: Url,
    events: BoxStream<'static, Result<Sse, sse_stream::Error>>,
}

impl SseTransport {
    /// Opens the event stream at `url`, and waits for the server to name its endpoint.
    pub async fn open(client: Client, url: &Url) -> anyhow::Result<Self> {
        let request = client.get(url.clone()).header(ACCEPT, "text/event-stream");
        let response = request.send().await?.error_for_status()?;
        let mut events = SseStream::from_bytes_stream(response.bytes_stream()).boxed();
        let endpoint = loop {
            let event = events.try_next().await?.context("it named no endpoint")?;
            if event.event.as_deref() == Some("endpoint") {
                break url.join(event.data.unwrap_or_default().trim())?;
            }
        };
        // The headers hold keys that are meant for this server alone.
        ensure!(endpoint.origin() == url.origin(), "it named an endpoint on another origin");
        Ok(Self { client, endpoint, events })
    }
}

impl Transport<RoleClient> for SseTransport {
    type Error = reqwest::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = reqwest::Result<()>> + Send + 'static {
        let request = self.client.post(self.endpoint.clone()).json(&message);
        async move { request.send().await?.error_for_status().map(drop) }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            let data = self.events.next().await?.ok()?.data.unwrap_or_default();
            if let Ok(message) = serde_json::from_str(&data) {
                return Some(message);
            }
        }
    }

    async fn close(&mut self) -> reqwest::Result<()> {
        Ok(())
    }
}
