//! Following the relay from a component.

use std::{cell::RefCell, rc::Rc, time::Duration};

use snake_shared::wire::{ExtraClientMessage, RoomState};
use wasm_bindgen_futures::spawn_local;
use yew::{platform::time::sleep, prelude::*};

use crate::{
    language::{Language, WatchPhrases},
    model::{Alarm, Marks, Watchdog},
    page::{
        browser::{self, address, http, input, socket::Socket},
        canvas::{Painter, Scene},
    },
    watch::{Feed, Source},
};

const RETRY: Duration = Duration::from_secs(3);

#[hook]
pub fn use_watch_phrases() -> &'static WatchPhrases {
    use_context::<Language>().unwrap_or_default().watch_phrases()
}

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
            Some(Alarm::Probe) => self.socket.send(&ExtraClientMessage::Ping),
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

/// What a component needs to know of the game on its board.
#[derive(Default)]
pub struct Showing {
    pub feed: Feed,
    pub is_offline: bool,
    has_news: bool,
}

/// Paints `source` on `canvas`, and draws the component again as its game goes on.
#[hook]
pub fn use_feed(source: &Source, canvas: &NodeRef) -> Rc<RefCell<Showing>> {
    let showing = use_memo(source.clone(), |_| RefCell::<Showing>::default());
    let (shared, canvas, redraw) = (showing.clone(), canvas.clone(), use_force_update());
    use_effect_with(source.clone(), move |source| {
        let listener = match source.clone() {
            Source::Room(room) => Some(listen(&room, shared.clone())),
            Source::Replay { game_id, from } => {
                spawn_local(download(game_id, from, shared.clone()));
                None
            }
        };
        // Held here, since a hidden tab has no frame in which to let go of it.
        let listener = Rc::new(listener);
        let (wanted, mut painter) = (Rc::downgrade(&listener), Painter::new());
        input::on_frames(move || {
            let Some(listener) = wanted.upgrade() else { return false };
            listener.iter().for_each(|listener| listener.check(browser::now()));
            if paint(&mut shared.borrow_mut(), &mut painter, &canvas) {
                redraw.force_update();
            }
            true
        });
        move || drop(listener)
    });
    showing
}

/// Returns whether anything but the canvas needs drawing again.
fn paint(showing: &mut Showing, painter: &mut Painter, canvas: &NodeRef) -> bool {
    let (now, feed) = (browser::now(), &mut showing.feed);
    let progress = |state: &RoomState| (state.game.turn, state.status);
    let before = feed.state().map(progress);
    feed.advance(now);
    if let Some((state, canvas)) = feed.state().zip(canvas.cast()) {
        let (game, step_ms) = (&state.game, feed.step_ms());
        painter.paint(
            &canvas,
            Scene { game, marks: Marks::default(), own_snake: None, step_ms },
            now,
        );
    }
    std::mem::take(&mut showing.has_news) || before != feed.state().map(progress)
}

fn listen(room: &str, showing: Rc<RefCell<Showing>>) -> Listener {
    Listener::open(address::socket(room), move |text| {
        let mut showing = showing.borrow_mut();
        (showing.is_offline, showing.has_news) = (text.is_none(), true);
        let message = text.and_then(|text| serde_json::from_str(&text).ok());
        message.is_none_or(|message| showing.feed.receive(message, browser::now()).is_ok())
    })
}

/// Asks until there is an answer, and again whenever a running game has been shown to its end.
async fn download(game_id: String, from: u32, showing: Rc<RefCell<Showing>>) {
    // Alone, it has outlived its component.
    while Rc::strong_count(&showing) > 1 {
        let unfinished = showing.borrow().feed.unfinished();
        let turn = unfinished.map_or(from, |(turn, _)| turn);
        if unfinished.is_none_or(|(_, is_shown)| is_shown) {
            let body = http::get(&address::game(&game_id)).await;
            let mut showing = showing.borrow_mut();
            let feed = body.and_then(|body| Feed::of_replay(&body, turn, from, browser::now()));
            (showing.is_offline, showing.has_news) = (feed.is_none(), true);
            if let Some(feed) = feed {
                showing.feed = feed;
                if showing.feed.unfinished().is_none() {
                    return;
                }
            }
        }
        sleep(RETRY).await;
    }
}
