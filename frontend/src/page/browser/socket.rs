//! A WebSocket that carries JSON, and that reconnects with exponential backoff.

use std::{cell::RefCell, future::poll_fn, ops::ControlFlow, rc::Rc, task::Poll, time::Duration};

use futures_util::{SinkExt, StreamExt, future::AbortHandle};
use gloo_net::websocket::{Message, futures::WebSocket};
use serde::de::DeserializeOwned;
use snake_shared::wire::ClientMessage;
use yew::platform::time::sleep;

use super::task;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(4);

/// The current connection. It is stored only from the relay's first message on, so that nothing is
/// sent on a socket that has not opened.
type Current = Rc<RefCell<Option<WebSocket>>>;

/// Takes the text of each message, and `None` whenever the connection is lost.
type OnText = Box<dyn FnMut(Option<&str>) -> ControlFlow<()>>;

/// Dropping a socket closes it for good.
pub struct Socket {
    current: Current,
    task: AbortHandle,
}

impl Socket {
    /// `on_message` gets each message, and `None` whenever the connection is lost. It returns
    /// `Break` to have the connection replaced. A message that is not an `M` is skipped.
    pub fn open<M: DeserializeOwned + 'static>(
        url: String,
        mut on_message: impl FnMut(Option<M>) -> ControlFlow<()> + 'static,
    ) -> Self {
        let on_text: OnText = Box::new(move |text| match text.map(serde_json::from_str) {
            Some(Err(_)) => ControlFlow::Continue(()),
            message => on_message(message.and_then(Result::ok)),
        });
        let current = Current::default();
        let task = task::spawn_abortable(keep_connected(url, current.clone(), on_text));
        Self { current, task }
    }

    /// Drops the message if there is no connection, because the next one begins with the true
    /// state.
    pub fn send(&self, message: &ClientMessage) {
        if let Some(socket) = &mut *self.current.borrow_mut()
            && let Ok(text) = serde_json::to_string(message)
        {
            let _ = socket.start_send_unpin(Message::Text(text));
        }
    }

    /// Replaces the connection. Dropping it fires its close event, which wakes the reconnecting
    /// task.
    pub fn reconnect(&self) {
        self.current.take();
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.task.abort();
        self.current.take();
    }
}

async fn keep_connected(url: String, current: Current, mut on_text: OnText) {
    let mut retry = FIRST_RETRY;
    loop {
        if let Ok(mut socket) = WebSocket::open(&url)
            && let Some(Ok(first)) = socket.next().await
        {
            current.replace(Some(socket));
            announce_connection();
            let mut flow = deliver(first, &mut on_text);
            // A refusal is a connection's only message, so only a second one resets the backoff.
            while flow.is_continue()
                && let Some(message) = next_message(&current).await
            {
                retry = FIRST_RETRY;
                flow = deliver(message, &mut on_text);
            }
            current.take();
        }
        let _ = on_text(None);
        // The jitter keeps a crowd from returning to a restarted relay all at once.
        sleep(retry.mul_f64(0.5 + js_sys::Math::random())).await;
        retry = LONGEST_RETRY.min(retry * 2);
    }
}

/// Tells upgrade.js, because a relay that has been reached anew may be a new version.
fn announce_connection() {
    if let Ok(event) = web_sys::Event::new("relay-connected") {
        let _ = super::window().dispatch_event(&event);
    }
}

fn deliver(message: Message, on_text: &mut OnText) -> ControlFlow<()> {
    match message {
        Message::Text(text) => on_text(Some(&text)),
        Message::Bytes(_) => ControlFlow::Continue(()),
    }
}

/// Borrows the connection only while polling it, which leaves it free for [`Socket::send`].
async fn next_message(current: &Current) -> Option<Message> {
    let next = poll_fn(|context| match &mut *current.borrow_mut() {
        Some(socket) => socket.poll_next_unpin(context),
        None => Poll::Ready(None),
    });
    next.await?.ok()
}
