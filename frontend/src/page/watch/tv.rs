//! One game after another, large, with its players' reasons.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
    time::Duration,
};

use serde::de::DeserializeOwned;
use snake_shared::wire::{GameList, LiveList, Player, RoomState};
use wasm_bindgen_futures::spawn_local;
use yew::{platform::time::sleep, prelude::*};

use super::{
    hooks::use_watch_phrases,
    parts::{self, NothingOn},
    showing::use_feed,
};
use crate::{
    language::Phrases,
    model::{Route, Screen},
    page::{
        browser::{self, address, http},
        context::use_phrases,
        view::widgets::{Hint, Icon, Shape, Text},
    },
    watch::{self, Progress, Source, figure},
};

const CHOOSE_EVERY: Duration = Duration::from_secs(1);
const MAX_PLAYERS_AT_FULL_SIZE: usize = 4;

#[component]
pub fn Tv() -> Html {
    let (tv, redraw) = (use_mut_ref(watch::Tv::default), use_force_update());
    let (chooser, say) = (Rc::downgrade(&tv), use_phrases());
    use_effect_with((), move |()| spawn_local(keep_choosing(chooser, redraw)));
    let on_progress = use_callback((), {
        let tv = tv.clone();
        move |progress, ()| tv.borrow_mut().observe(progress, browser::now())
    });
    let tv = tv.borrow();
    match &tv.source {
        Some(source) => {
            html! { <Stage key={format!("{source:?}")} source={source.clone()} {on_progress} /> }
        }
        None if tv.has_nothing => html! { <main class="wall"><NothingOn /></main> },
        None => {
            html! { <main class="wall"><div class="nothing-on"><Hint text={say.now_connecting} /></div></main> }
        }
    }
}

async fn keep_choosing(tv: Weak<RefCell<watch::Tv>>, redraw: UseForceUpdateHandle) {
    while let Some(tv) = tv.upgrade() {
        // A hidden tab shows nothing, so every game would seem to have stalled.
        if !browser::document().hidden() {
            let has_answered = choose(&tv).await.is_some();
            tv.borrow_mut().has_nothing &= has_answered;
            redraw.force_update();
        }
        drop(tv);
        sleep(CHOOSE_EVERY).await;
    }
}

async fn choose(tv: &RefCell<watch::Tv>) -> Option<()> {
    let LiveList { rooms, .. } = get("api/live?order=watchable&limit=100").await?;
    let needs_replays = tv.borrow_mut().choose(&rooms, browser::now());
    if needs_replays {
        let GameList { games, .. } = get("api/games?limit=100").await?;
        tv.borrow_mut().offer(games, browser::now());
    }
    Some(())
}

async fn get<T: DeserializeOwned>(url: &str) -> Option<T> {
    serde_json::from_slice(&http::get(url).await?).ok()
}

#[derive(PartialEq, Properties)]
struct StageProps {
    source: Source,
    on_progress: Callback<Progress>,
}

#[component]
fn Stage(StageProps { source, on_progress }: &StageProps) -> Html {
    let (canvas, say, tell) = (use_node_ref(), use_phrases(), use_watch_phrases());
    let showing = use_feed(source, &canvas);
    let showing = showing.borrow();
    let state = showing.feed.state();
    on_progress.emit(Progress::of(&showing.feed));
    let (kind, badge, room, screen) = match source {
        Source::Room(room) => ("live", tell.live_now, room.clone(), Screen::Play),
        Source::Replay { game_id, .. } => (
            "replay",
            say.replay,
            String::new(),
            Screen::Replay { game_id: game_id.clone(), turn: None },
        ),
    };
    html! {
        <main class="tv" data-source={kind}>
            {parts::board(&showing, &canvas, say)}
            if let Some(state) = state {
                <aside>
                    <a class="on-air" href={address::href(&Route { room, screen })}>
                        <span class="badge">{badge}</span>
                        <bdi translate="no">{&state.room}</bdi>
                        <Text class="hint" of={format!("{} {}", say.turn, state.position.turn)} />
                    </a>
                    {players(state, &showing.players(), say)}
                </aside>
            }
        </main>
    }
}

/// Each player, with its latest note; in a classic game, with the last few.
fn players(state: &RoomState, players: &[Option<&Player>], say: &Phrases) -> Html {
    let names = parts::names(players.iter().copied(), say);
    let crowded = (players.len() > MAX_PLAYERS_AT_FULL_SIZE).then_some("crowded");
    let player = |(seat, (player, name)): (usize, (&Option<&Player>, String))| {
        let note = state.seats().get(seat).and_then(|seat| seat.note.as_deref());
        let note_turn = state.seats().get(seat).and_then(|seat| seat.note_turn);
        html! {
            <li class={parts::seat_classes(&state.position, seat)} translate="no">
                if let Some(player) = player { <Icon shape={Shape::player(player.kind)} /> }
                <bdi>{name}</bdi>
                <b title={parts::figure_label(&state.position, say)}>{figure(&state.position, seat)}</b>
                if let Some((player, note)) = player.zip(note) {
                    <p dir="auto">{parts::note_age(note_turn, state.position.turn, say)}{say.note_of(player, note)}</p>
                }
            </li>
        }
    };
    let reasons = state.recent().iter().rev().filter_map(|step| Some((step, step.note.as_ref()?)));
    html! {
        <>
            <ol class={classes!("players", crowded)}>{for players.iter().zip(names).enumerate().map(player)}</ol>
            <ol class="reasons" translate="no">
                for (step, note) in reasons {
                    <li key={step.turn}>
                        <Icon shape={Shape::arrow(step.direction)} />
                        <p dir="auto">{parts::note_age(Some(step.turn), state.position.turn, say)}{note}</p>
                    </li>
                }
            </ol>
        </>
    }
}
