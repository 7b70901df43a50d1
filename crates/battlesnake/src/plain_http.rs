//! One HTTP connection without TLS, whose lifetime its owner decides.
//!
//! Many bots are simple servers that take one connection at a time. A pool may open a second
//! connection while its first is idle, and such a server then answers nothing until that one
//! closes.

use std::time::Duration;

use hyper::{
    Uri,
    client::conn::http1::{self, SendRequest},
    header::{HOST, HeaderValue},
    http::uri::PathAndQuery,
};
use hyper_util::client::legacy::connect::HttpConnector;
use reqwest::{Body, Request, Response, Url};
use snake_http_client::root_cause;
use tower_service::Service;

use crate::WebhookError;

/// This is less than the time for a move, so that an absent bot can be told from a slow one.
pub const CONNECT_TIMEOUT: Duration = Duration::from_millis(400);

/// An open connection. Dropping it closes it.
pub struct Connection(SendRequest<Body>);

impl Connection {
    /// Connects to the host of `url`.
    pub async fn open(url: &Url) -> Result<Self, WebhookError> {
        let unreachable = |cause: &(dyn std::error::Error + 'static)| {
            WebhookError::Unreachable(root_cause(cause))
        };
        let origin: Uri =
            url.origin().ascii_serialization().parse().map_err(|it| unreachable(&it))?;
        let mut connector = HttpConnector::new();
        connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
        connector.set_nodelay(true);
        // IPv4 and IPv6 are tried at once. Windows takes seconds to refuse a connection, so trying
        // `::1` first would delay every request to a bot on `localhost` by the usual 300 ms.
        connector.set_happy_eyeballs_timeout(Some(Duration::ZERO));
        let stream = connector.call(origin).await.map_err(|it| unreachable(&it))?;
        let (sender, driver) = http1::handshake(stream).await.map_err(WebhookError::broken)?;
        tokio::spawn(driver);
        Ok(Self(sender))
    }

    /// Sends `request`. The connection can be used again once the response has been read.
    pub async fn send(&mut self, request: Request) -> Result<Response, WebhookError> {
        let mut request = hyper::Request::try_from(request)?;
        let uri = std::mem::take(request.uri_mut());
        if let Some(host) = uri.authority().and_then(|it| HeaderValue::from_str(it.as_str()).ok()) {
            request.headers_mut().insert(HOST, host);
        }
        let path = uri.path_and_query().cloned();
        *request.uri_mut() = path.unwrap_or(PathAndQuery::from_static("/")).into();

        self.0.ready().await.map_err(WebhookError::broken)?;
        let response = self.0.send_request(request).await.map_err(WebhookError::broken)?;
        Ok(response.map(Body::wrap).into())
    }
}
