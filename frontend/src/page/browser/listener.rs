//! A read-only connection to the relay, for the wall, TV and embeds.

use std::{cell::RefCell, ops::ControlFlow, rc::Rc};

use serde::de::DeserializeOwned;
use snake_shared::wire::ClientMessage;

use super::{now, socket::Socket};
use crate::connection::{Alarm, Watchdog};

/// A [`Socket`] that sends nothing but pings, and that is replaced when it goes silent.
pub struct Listener {
    socket: Socket,
    watchdog: Rc<RefCell<Watchdog>>,
}

impl Listener {
    /// `on_message` is called as [`Socket::open`] describes.
    pub fn open<M: DeserializeOwned + 'static>(
        url: String,
        mut on_message: impl FnMut(Option<M>) -> ControlFlow<()> + 'static,
    ) -> Self {
        let watchdog = Rc::new(RefCell::new(Watchdog::default()));
        watchdog.borrow_mut().hear(now());
        let socket = Socket::open(url, {
            let watchdog = watchdog.clone();
            move |message| {
                watchdog.borrow_mut().hear(now());
                on_message(message)
            }
        });
        Self { socket, watchdog }
    }

    /// Runs the watchdog. The owner calls this on every frame.
    pub fn tick(&self) {
        let alarm = self.watchdog.borrow_mut().check(false, now());
        match alarm {
            Some(Alarm::Probe) => self.socket.send(&ClientMessage::Ping),
            Some(Alarm::Dead) => self.socket.reconnect(),
            None => {}
        }
    }
}
