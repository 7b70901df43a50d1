//! The WebSockets: `/ws` for the viewers of one room, and `/ws/live` for the wall.
//!
//! [`socket`] handles the frames of both. For a room, [`session`] acts on each message, and
//! [`requests`] translates those that are commands. [`viewer`] holds who the page is, and
//! [`player`] follows its account. [`absence`] notices that a seated person has gone, and [`feeds`]
//! are what it has subscribed to. [`wall`] only sends.

mod absence;
mod feeds;
mod player;
mod requests;
mod session;
mod socket;
mod viewer;
mod wall;

use std::sync::Arc;

use axum::{
    Extension, Router,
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

use self::session::Site;
use super::{error::HttpError, page_url::page_url, query::QueryParams};
use crate::{
    ask::Assistant,
    events::canonical_name,
    relay::{Links, Relay},
    room::{Paging, SocketWriter},
};

/// Without this limit the kernel would hold megabytes for each viewer that stops reading.
const SEND_BUFFER_BYTES: usize = 64 * 1024;

/// A connection whose WebSocket handshake is complete.
struct Upgraded {
    relay: Arc<Relay>,
    writer: Arc<SocketWriter>,
    /// The bytes that arrived behind the handshake, which are the start of the first frames.
    read_ahead: Vec<u8>,
}

pub fn routes(assistant: Arc<Assistant>) -> Router<Arc<Relay>> {
    Router::new()
        .route("/ws", get(open_room).layer(Extension(assistant)))
        .route("/ws/live", get(open_wall))
}

async fn open_room(
    State(relay): State<Arc<Relay>>,
    Extension(assistant): Extension<Arc<Assistant>>,
    query: Query<QueryParams>,
    request: Request,
) -> Result<Response, HttpError> {
    // A bad name is refused on the socket, since a page cannot read the body of a failed handshake.
    let room = RoomName::parse(query.get("room").unwrap_or_default()).map_err(Refusal::from);
    let links = Links::under(&page_url(&relay, request.headers()));
    let site = room.map(|room| Box::new(Site { room, links, assistant }));
    upgrade(relay, request, |upgraded| socket::serve(upgraded, site))
}

async fn open_wall(
    State(relay): State<Arc<Relay>>,
    query: Query<QueryParams>,
    request: Request,
) -> Result<Response, HttpError> {
    let selection = match query.get("event") {
        Some(name) => wall::Selection::Event(canonical_name(name)?),
        None => wall::Selection::Page(query.number("page")?.unwrap_or(1)),
    };
    let paging =
        query.choice("paging", &[("nearest", Paging::Nearest), ("fixed", Paging::Fixed)])?;
    upgrade(relay, request, move |upgraded| wall::serve(upgraded, paging, selection))
}

/// Answers the handshake, and then runs `serve` on the bare TCP stream.
///
/// The stream is taken back from hyper so that a viewer keeps none of hyper's buffers alive.
fn upgrade<Serving: Future<Output = ()> + Send + 'static>(
    relay: Arc<Relay>,
    mut request: Request,
    serve: impl FnOnce(Upgraded) -> Serving + Send + 'static,
) -> Result<Response, HttpError> {
    let response = create_response_with_body(&request, Body::empty).map_err(|error| {
        Refusal::BadMessage(format!("/ws takes a WebSocket handshake: {error}."))
    })?;
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let Ok(connection) = upgrade.await else { return };
        let Ok(parts) = connection.downcast::<TokioIo<TcpStream>>() else { return };
        let stream = parts.io.into_inner();
        SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES).ok();
        let writer = Arc::new(SocketWriter::new(relay.next_serial(), stream));
        let tasks = relay.services().tasks.clone();
        // A second task frees the memory of this one for as long as the viewer stays.
        tasks.spawn(serve(Upgraded { relay, writer, read_ahead: parts.read_buf.to_vec() }));
    });
    Ok(response)
}
