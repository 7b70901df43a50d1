//! MCP over HTTP+SSE, the transport of revision 2024-11-05. A client listens to an event stream,
//! and posts its messages to the endpoint that the first event names.

use std::{collections::HashMap, convert::Infallible, sync::Arc};

use axum::{
    Extension, Router,
    body::Bytes,
    extract::{Query, State},
    http::{StatusCode, Uri},
    response::{
        IntoResponse,
        sse::{Event, KeepAlive, Sse},
    },
    routing::{get, post},
};
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use snake_game::refusal::Refusal;
use snake_system::random;
use tokio::sync::mpsc;

use crate::{
    forwarding::RelayClient,
    http::{error::HttpError, query::QueryParams},
    mcp::{ClientEnd, Handler, LineTransport, Recorder, Reporter},
    relay::Relay,
    tools::{Caller, Transport},
};

/// The state of these routes.
struct Streams {
    relay: Arc<Relay>,
    /// The channel for the messages of each open session, by its id.
    inputs: Mutex<HashMap<String, mpsc::Sender<Vec<u8>>>>,
}

/// One client's stream. Dropping it ends the session.
struct Session {
    streams: Arc<Streams>,
    id: String,
    output: mpsc::Receiver<String>,
}

pub fn routes<S: Clone + Send + Sync + 'static>(relay: &Arc<Relay>) -> Router<S> {
    let streams = Arc::new(Streams { relay: Arc::clone(relay), inputs: Mutex::default() });
    Router::new()
        .route("/sse", get(listen))
        .route("/sse/", get(listen))
        .route("/message", post(deliver))
        .with_state(streams)
}

async fn listen(
    State(streams): State<Arc<Streams>>,
    Extension(caller): Extension<Caller>,
    Extension(reporter): Extension<Reporter>,
    uri: Uri,
) -> impl IntoResponse {
    let relay = Arc::clone(&streams.relay);
    let caller = Caller { transport: Transport::Sse, ..caller };
    let recorder = Recorder::new(reporter, caller.clone());
    let (transport, ClientEnd { input, output }) = LineTransport::new(recorder);
    tokio::spawn(Handler::serve(RelayClient::of(Arc::clone(&relay)), caller, transport));
    let id = random::secret();
    streams.inputs.lock().insert(id.clone(), input);

    // Under a sub-path the endpoint is relative, so that it works both through the proxy and
    // directly.
    let root = match (relay.url.path(), uri.path()) {
        ("/", _) => "/",
        (_, "/sse/") => "../",
        _ => "",
    };
    let endpoint = Event::default().event("endpoint").data(format!("{root}message?sessionId={id}"));
    let messages = stream::unfold(Session { streams, id, output }, async |mut session| {
        let message = session.output.recv().await?;
        Some((Event::default().event("message").data(message), session))
    });
    let events = stream::iter([endpoint])
        .chain(messages)
        .take_until(relay.services().closing.clone().cancelled_owned())
        .map(Ok::<_, Infallible>);
    // The header stops nginx from buffering the events.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
}

async fn deliver(
    State(streams): State<Arc<Streams>>,
    query: Query<QueryParams>,
    body: Bytes,
) -> Result<StatusCode, HttpError> {
    let gone =
        || Refusal::NotFound("That session has ended. Open /sse again for a new one.".into());
    let id = query.get("sessionId").ok_or_else(gone)?;
    let input = streams.inputs.lock().get(id).cloned().ok_or_else(gone)?;
    input.send(body.into()).await.map_err(|_| gone())?;
    Ok(StatusCode::ACCEPTED)
}

impl Drop for Session {
    fn drop(&mut self) {
        self.streams.inputs.lock().remove(&self.id);
    }
}
