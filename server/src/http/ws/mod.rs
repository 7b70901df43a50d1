//! Viewers' WebSockets.

mod requests;
mod session;
mod socket;
mod wall;

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    extract::{Query, Request, State},
    response::Response,
    routing::get,
};
use hyper_util::rt::TokioIo;
use snake_game::refusal::Refusal;
use snake_shared::names::RoomName;
use socket2::SockRef;
use tokio::net::TcpStream;
use tungstenite::handshake::server::create_response_with_body;

use super::query::Parameters;
use crate::{
    http::refusals::HttpError,
    relay::Relay,
    room::{Paging, SocketWriter},
};

/// Without a cap the kernel would hold megabytes for each viewer that stops reading.
const SEND_BUFFER_BYTES: usize = 64 * 1024;

type Shared = State<Arc<Relay>>;

/// A bad room or a full relay is refused on the socket, since a page cannot read a failed handshake.
pub fn routes() -> Router<Arc<Relay>> {
    let room = async |State(relay): Shared, query: Query<Parameters>, request| {
        let room = RoomName::parse(query.get("room").unwrap_or_default()).map_err(Refusal::from);
        upgrade(relay, request, |relay, writer, early| socket::serve(relay, writer, room, early))
    };
    let wall = async |State(relay): Shared, query: Query<Parameters>, request| {
        let page = query.number("page")?.unwrap_or(1);
        let paging = match query.get("paging") {
            None | Some("nearest") => Paging::Nearest,
            Some("fixed") => Paging::Fixed,
            Some(_) => {
                return Err(Refusal::BadArgument("paging must be nearest or fixed.".into()).into());
            }
        };
        upgrade(relay, request, move |relay, writer, early| {
            wall::serve(relay, writer, paging, page, early)
        })
    };
    Router::new().route("/ws", get(room)).route("/ws/live", get(wall))
}

/// Answers the handshake, and takes the bare TCP stream back from hyper, with none of its buffers.
///
/// `serve` is given whatever arrived along with the handshake.
fn upgrade<Serving: Future<Output = ()> + Send + 'static>(
    relay: Arc<Relay>,
    mut request: Request,
    serve: impl FnOnce(Arc<Relay>, Arc<SocketWriter>, Vec<u8>) -> Serving + Send + 'static,
) -> Result<Response, HttpError> {
    let response = create_response_with_body(&request, Body::empty).map_err(|error| {
        Refusal::BadMessage(format!("/ws takes a WebSocket handshake: {error}."))
    })?;
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let Ok(Ok(parts)) = upgrade.await.map(|it| it.downcast::<TokioIo<TcpStream>>()) else {
            return;
        };
        let stream = parts.io.into_inner();
        SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES).ok();
        let writer = Arc::new(SocketWriter::new(relay.next_serial(), stream));
        let tasks = relay.services().tasks.clone();
        // A task of its own, so that it is no larger than a viewer needs.
        tasks.spawn(serve(relay, writer, parts.read_buf.to_vec()));
    });
    Ok(response)
}
