//! Following one game, live or replayed, and painting it on a large board.

use std::{cell::RefCell, ops::ControlFlow, rc::Rc, time::Duration};

use snake_shared::wire::{Gap, ServerMessage};
use yew::{platform::time::sleep, prelude::*};

use super::{use_frames, use_task};
use crate::{
    board::{Feed, Marks, Source},
    connection::game_url,
    page::{
        browser::{self, address, http, listener::Listener, task},
        canvas::{BoardFrame, Painter},
    },
};

const DOWNLOAD_INTERVAL: Duration = Duration::from_secs(3);

/// Paints `source` on `canvas`, and renders the component again as its game goes on.
#[hook]
pub fn use_feed(source: &Source, canvas: &NodeRef) -> Rc<RefCell<Feed>> {
    let feed = use_memo(source.clone(), |_| RefCell::<Feed>::default());
    let rerender = use_force_update();
    use_task(source.clone(), {
        let feed = feed.clone();
        |source| keep_downloading(source.clone(), feed)
    });
    use_frames(source.clone(), {
        let feed = feed.clone();
        let canvas = canvas.clone();
        move |source| {
            let listener = match source {
                Source::Room(room) => Some(listen(room, feed.clone())),
                Source::Replay { .. } => None,
            };
            let mut painter = Painter::new();
            move || {
                if let Some(listener) = &listener {
                    listener.tick();
                }
                let now = browser::now();
                let has_changed = feed.borrow_mut().advance(now);
                paint(&feed.borrow(), &mut painter, &canvas, now);
                track_driver(&feed);
                if has_changed {
                    rerender.force_update();
                }
            }
        }
    });
    feed
}

fn paint(feed: &Feed, painter: &mut Painter, canvas: &NodeRef, now: f64) {
    let Some((state, canvas)) = feed.state().zip(canvas.cast()) else { return };
    let frame = BoardFrame {
        position: &state.position,
        marks: Marks::default(),
        own_snake: None,
        step_ms: feed.step_ms(),
    };
    painter.paint(&canvas, frame, now);
}

fn listen(room: &str, feed: Rc<RefCell<Feed>>) -> Listener {
    Listener::open(address::room_socket(room), move |message: Option<ServerMessage>| {
        let mut feed = feed.borrow_mut();
        match message.map(|message| feed.receive(&message, browser::now())) {
            Some(Ok(())) => {}
            Some(Err(Gap)) => return ControlFlow::Break(()),
            None => feed.disconnect(),
        }
        ControlFlow::Continue(())
    })
}

/// Looks up the last driver of a room's game in its export, if the socket did not name one.
fn track_driver(feed: &Rc<RefCell<Feed>>) {
    let Some(game_id) = feed.borrow_mut().track_driver() else { return };
    let feed = feed.clone();
    task::spawn(async move {
        let export = http::get(&game_url(&game_id)).await;
        feed.borrow_mut().learn_driver(&export);
    });
}

async fn keep_downloading(source: Source, feed: Rc<RefCell<Feed>>) {
    let Source::Replay { game_id, from } = source else { return };
    loop {
        let is_needed = feed.borrow().needs_export();
        if is_needed {
            let export = http::get(&game_url(&game_id)).await;
            feed.borrow_mut().receive_export(&export, from, browser::now());
        }
        sleep(DOWNLOAD_INTERVAL).await;
    }
}
