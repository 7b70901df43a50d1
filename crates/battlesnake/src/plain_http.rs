//! One HTTP connection without TLS, whose lifetime its owner decides.
//!
//! Many bots are simple servers that take one connection at a time. Such a server answers nothing
//! while another connection is idle, and a client's own pool cannot be told to close that one.

use std::time::Duration;

use futures_util::{
    FutureExt,
    future::{BoxFuture, Fuse},
};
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
pub struct Connection {
    sender: SendRequest<Body>,
    /// This does the I/O. It is polled with each request, which is cheaper than a task of its own.
    driver: Fuse<BoxFuture<'static, ()>>,
}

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
        Ok(Self { sender, driver: driver.map(drop).boxed().fuse() })
    }

    /// Sends `request`, and returns what `read` makes of the response.
    ///
    /// # Errors
    ///
    /// Fails if the connection breaks before there is a response.
    pub async fn send<T, Read: Future<Output = T>>(
        &mut self,
        request: Request,
        read: fn(Response) -> Read,
    ) -> Result<T, WebhookError> {
        let mut request = hyper::Request::try_from(request)?;
        let uri = std::mem::take(request.uri_mut());
        if let Some(host) = uri.authority().and_then(|it| HeaderValue::from_str(it.as_str()).ok()) {
            request.headers_mut().insert(HOST, host);
        }
        let path = uri.path_and_query().cloned();
        *request.uri_mut() = path.unwrap_or(PathAndQuery::from_static("/")).into();

        let exchange = async {
            self.sender.ready().await.map_err(WebhookError::broken)?;
            let response = self.sender.send_request(request).await.map_err(WebhookError::broken)?;
            Ok(read(response.map(Body::wrap).into()).await)
        };
        let drive = async {
            (&mut self.driver).await;
            // What the connection left behind, be it a response or an error, is still to be read.
            std::future::pending().await
        };
        tokio::select! {
            biased;
            result = exchange => result,
            never = drive => never,
        }
    }
}
