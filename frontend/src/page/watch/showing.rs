//! Follows one game, live or replayed, and paints it on a large board.

use std::{cell::RefCell, rc::Rc, time::Duration};

use snake_shared::{
    ids::GameId,
    record::Record,
    wire::{Player, RoomState},
};
use wasm_bindgen_futures::spawn_local;
use yew::{platform::time::sleep, prelude::*};

use super::listener::Listener;
use crate::{
    model::Marks,
    page::{
        browser::{self, address, http, input},
        canvas::{Painter, Scene},
    },
    watch::{Feed, Source},
};

const RETRY: Duration = Duration::from_secs(3);

/// What a component needs to know of the game on its board.
#[derive(Default)]
pub struct Showing {
    pub feed: Feed,
    pub is_offline: bool,
    has_news: bool,
    /// A classic game has no driver once it is over or its driver has gone, but is still theirs.
    last_driver: Option<Player>,
    /// The game that `last_driver` belongs to.
    game_id: Option<GameId>,
}

impl Showing {
    /// Who plays each snake.
    pub fn players(&self) -> Vec<Option<&Player>> {
        match self.feed.state() {
            Some(state) if state.is_match() => {
                state.seats().iter().map(|seat| seat.player.as_ref()).collect()
            }
            Some(state) => vec![state.control().driver.as_ref().or(self.last_driver.as_ref())],
            None => Vec::new(),
        }
    }

    /// Records the driver. Returns the id of a live classic game that was first seen without one.
    fn follow_driver(&mut self) -> Option<GameId> {
        let state = self.feed.state()?;
        let is_new = self.game_id != state.game_id;
        if is_new {
            self.game_id.clone_from(&state.game_id);
        }
        if is_new || state.control().driver.is_some() {
            self.last_driver.clone_from(&state.control().driver);
        }
        let is_unknown = is_new && !state.is_match() && self.last_driver.is_none();
        match &self.feed {
            _ if !is_unknown => None,
            Feed::Replay { replay, .. } => {
                let played = replay.turn() - replay.first_turn();
                self.last_driver = driver_after(&replay.record, played as usize);
                None
            }
            _ => self.game_id.clone(),
        }
    }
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
            let has_changed = paint(&mut shared.borrow_mut(), &mut painter, &canvas);
            let game_without_driver = shared.borrow_mut().follow_driver();
            if has_changed {
                redraw.force_update();
            }
            if let Some(game_id) = game_without_driver {
                spawn_local(look_up_driver(game_id, shared.clone()));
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
    let progress = |state: &RoomState| (state.position.turn, state.status);
    let before = feed.state().map(progress);
    feed.advance(now);
    if let Some((state, canvas)) = feed.state().zip(canvas.cast()) {
        let (game, step_ms) = (&state.position, feed.step_ms());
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

/// Finds the last driver of a room's game in its saved record.
async fn look_up_driver(game_id: GameId, showing: Rc<RefCell<Showing>>) {
    let body = http::get(&address::game(&game_id)).await;
    let Some(record) = body.and_then(|body| Record::read_utf8(&body).ok()) else { return };
    let mut showing = showing.borrow_mut();
    if showing.game_id == Some(game_id) && showing.last_driver.is_none() {
        showing.last_driver = driver_after(&record, record.turns.len());
        showing.has_news = true;
    }
}

/// Who drove a classic game after its first `steps` steps.
fn driver_after(record: &Record, steps: usize) -> Option<Player> {
    let driver = record.turns.iter().take(steps).rev().find_map(|step| step.driver.as_ref());
    driver.or(record.players.first()).cloned()
}

/// Asks until there is an answer, and again whenever a running game has been shown to its end.
async fn download(game_id: GameId, from: u32, showing: Rc<RefCell<Showing>>) {
    // When this task holds the last reference, the component is gone.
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
