//! Connecting to a server over HTTP, whichever transport and protocol revision it speaks.

use anyhow::anyhow;
use reqwest::{Client, Url};
use rmcp::{
    service::{ClientLifecycleMode, ClientServiceExt},
    transport::{
        StreamableHttpClientTransport, streamable_http_client::StreamableHttpClientTransportConfig,
    },
};

use super::{
    handler::{Handler, Service, discover_lifecycle},
    sse::SseTransport,
};
use crate::config::HttpServer;

/// Tries both transports, because AI applications disagree on which one a bare `url` means.
pub async fn connect(server: &HttpServer) -> anyhow::Result<Service> {
    let url = &server.url;
    // A pooled connection that the server has closed would fail a call that cannot be retried.
    let client = snake_http_client::client_for(url, |client| {
        client.default_headers(server.headers.clone()).pool_max_idle_per_host(0)
    })?;
    let initialize = over_streamable_http(&client, url, ClientLifecycleMode::Initialize);
    let sse = over_sse(&client, url);
    if server.prefers_sse {
        first_success(sse, initialize).await
    } else {
        let discover = over_streamable_http(&client, url, discover_lifecycle());
        first_success(first_success(initialize, discover), sse).await
    }
}

async fn over_streamable_http(
    client: &Client,
    url: &Url,
    lifecycle: ClientLifecycleMode,
) -> anyhow::Result<Service> {
    let config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
    let transport = StreamableHttpClientTransport::with_client(client.clone(), config);
    Ok(Handler::default().serve_with_lifecycle(transport, lifecycle).await?)
}

async fn over_sse(client: &Client, url: &Url) -> anyhow::Result<Service> {
    let transport = SseTransport::open(client.clone(), url).await?;
    Ok(Handler::default().serve_with_lifecycle(transport, ClientLifecycleMode::Initialize).await?)
}

/// Runs `second` only if `first` fails. If both fail, the error is the root cause of the first.
async fn first_success(
    first: impl Future<Output = anyhow::Result<Service>>,
    second: impl Future<Output = anyhow::Result<Service>>,
) -> anyhow::Result<Service> {
    let error = match Box::pin(first).await {
        Ok(service) => return Ok(service),
        Err(error) => error,
    };
    Box::pin(second).await.map_err(|_| anyhow!(snake_http_client::root_cause(&*error)))
}
