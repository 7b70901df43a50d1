//! Viewers' WebSockets.

mod requests;
mod session;
mod socket;

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{Query, Request, State},
    response::Response,
};
use hyper_util::rt::TokioIo;
use snake_shared::text::RoomName;
use tokio::net::TcpStream;
use tungstenite::handshake::server::create_response_with_body;

use super::query::Parameters;
use crate::{refusal::Refusal, relay::Relay, room::SocketWriter};

/// Answers the handshake, and takes the bare TCP stream back from hyper, with none of its buffers.
///
/// A bad room or a full relay is refused on the socket, since a page cannot read a failed handshake.
pub async fn upgrade(
    State(relay): State<Arc<Relay>>,
    query: Query<Parameters>,
    mut request: Request,
) -> Result<Response, Refusal> {
    let response = create_response_with_body(&request, Body::empty).map_err(|error| {
        Refusal::BadMessage(format!("/ws takes a WebSocket handshake: {error}."))
    })?;
    let room = RoomName::parse(query.get("room").unwrap_or_default());
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let Ok(Ok(parts)) = upgrade.await.map(|it| it.downcast::<TokioIo<TcpStream>>()) else {
            return;
        };
        let writer = Arc::new(SocketWriter::new(relay.next_serial(), parts.io.into_inner()));
        let tasks = relay.services().tasks.clone();
        // A task of its own, so that it is no larger than a viewer needs.
        tasks.spawn(socket::serve(
            relay,
            writer,
            room.map_err(Refusal::from),
            parts.read_buf.to_vec(),
        ));
    });
    Ok(response)
}
