//! A read-only connection to the relay.

use std::{cell::RefCell, rc::Rc};

use snake_shared::wire::ClientMessage;

use crate::{
    model::{Alarm, Watchdog},
    page::browser::{self, socket::Socket},
};

/// A socket that only listens, and is replaced when it goes silent. Dropping it closes it.
pub struct Listener {
    socket: Socket,
    watchdog: Rc<RefCell<Watchdog>>,
}

impl Listener {
    /// `on_text` gets `None` when the connection is lost, and returns whether that is still of use.
    pub fn open(url: String, on_text: impl Fn(Option<String>) -> bool + 'static) -> Self {
        let (socket, watchdog) = (Socket::default(), Rc::new(RefCell::new(Watchdog::default())));
        watchdog.borrow_mut().hear(browser::now());
        let (own, heard) = (socket.clone(), watchdog.clone());
        let hear = move |text| {
            heard.borrow_mut().hear(browser::now());
            if !on_text(text) {
                own.reconnect();
            }
        };
        socket.connect(url, hear.into());
        Self { socket, watchdog }
    }

    pub fn check(&self, now: f64) {
        let alarm = self.watchdog.borrow_mut().check(false, now);
        match alarm {
            Some(Alarm::Probe) => self.socket.send(&ClientMessage::Ping),
            Some(Alarm::Dead) => self.socket.reconnect(),
            None => {}
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.socket.close();
        self.socket.reconnect();
    }
}
