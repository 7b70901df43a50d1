//! A socket to the relay, which reconnects by itself.

use std::{cell::RefCell, future::poll_fn, rc::Rc, task::Poll, time::Duration};

use futures_util::{SinkExt, StreamExt};
use gloo_net::websocket::{Message, futures::WebSocket};
use serde::Serialize;
use wasm_bindgen_futures::spawn_local;
use yew::{Callback, platform::time::sleep};

const FIRST_RETRY_MS: u32 = 250;
const LONGEST_RETRY_MS: u32 = 4000;

#[derive(Default)]
struct Shared {
    /// Present from the relay's first message, so that nothing is sent on an unopened socket.
    open: Option<WebSocket>,
    is_closed: bool,
}

#[derive(Clone, Default)]
pub struct Socket(Rc<RefCell<Shared>>);

impl Socket {
    /// `on_text` gets each message, and `None` whenever the connection is lost.
    pub fn connect(&self, url: String, on_text: Callback<Option<String>>) {
        spawn_local(self.clone().keep_connected(url, on_text));
    }

    /// Drops the message if there is no connection: the next one begins with the true state.
    pub fn send(&self, message: &impl Serialize) {
        if let (Some(open), Ok(text)) =
            (&mut self.0.borrow_mut().open, serde_json::to_string(message))
        {
            let _ = open.start_send_unpin(Message::Text(text));
        }
    }

    /// Replaces the connection. Dropping it fires its close event, which wakes the loop that reconnects.
    pub fn reconnect(&self) {
        let open = self.0.borrow_mut().open.take();
        drop(open);
    }

    /// Stops reconnecting.
    pub fn close(&self) {
        self.0.borrow_mut().is_closed = true;
    }

    async fn keep_connected(self, url: String, on_text: Callback<Option<String>>) {
        let deliver = |message| {
            if let Message::Text(text) = message {
                on_text.emit(Some(text));
            }
        };
        let mut retry_ms = FIRST_RETRY_MS;
        while !self.0.borrow().is_closed {
            if let Ok(mut socket) = WebSocket::open(&url)
                && let Some(Ok(first)) = socket.next().await
                && !self.0.borrow().is_closed
            {
                self.0.borrow_mut().open = Some(socket);
                deliver(first);
                while let Some(message) = self.next().await {
                    retry_ms = FIRST_RETRY_MS;
                    deliver(message);
                }
                self.0.borrow_mut().open = None;
            }
            on_text.emit(None);
            // The spread keeps a crowd from returning to a restarted relay all at once.
            let wait_ms = f64::from(retry_ms) * (0.5 + js_sys::Math::random());
            sleep(Duration::from_millis(wait_ms as u64)).await;
            retry_ms = (retry_ms * 2).min(LONGEST_RETRY_MS);
        }
    }

    /// Borrows the socket only while polling it, which leaves it free for `send`.
    async fn next(&self) -> Option<Message> {
        let next = poll_fn(|context| match &mut self.0.borrow_mut().open {
            Some(open) => open.poll_next_unpin(context),
            None => Poll::Ready(None),
        });
        next.await?.ok()
    }
}
