//! The components of TV.

use std::{cell::RefCell, rc::Rc, time::Duration};

use snake_shared::wire::{GameList, LiveList, Player, RoomState};
use yew::{platform::time::sleep, prelude::*};

use super::{Director, Progress};
use crate::{
    board::{Source, summary},
    language::Phrases,
    page::{
        browser::{self, http},
        context::use_phrases,
        game::spectator::{self, NothingOn},
        hooks::{use_feed, use_task, use_wake_lock},
        widgets::{Hint, Icon, Shape, Text},
    },
    route::{Route, Screen},
    shell::Notice,
};

const CHOOSE_EVERY: Duration = Duration::from_secs(1);
const MAX_PLAYERS_AT_FULL_SIZE: usize = 4;

#[component]
pub fn Tv() -> Html {
    let say = use_phrases();
    use_wake_lock();
    let director = use_mut_ref(Director::default);
    let rerender = use_force_update();
    use_task((), {
        let director = director.clone();
        |()| keep_choosing(director, rerender)
    });
    let on_progress = use_callback((), {
        let director = director.clone();
        move |progress, ()| director.borrow_mut().observe(progress, browser::now())
    });
    let director = director.borrow();
    match &director.source {
        Some(source) => {
            html! {
                <Programme key={format!("{source:?}")} source={source.clone()} {on_progress} />
            }
        }
        None if director.has_nothing => html! { <main class="wall"><NothingOn /></main> },
        None => {
            html! {
                <main class="wall">
                    <div class="nothing-on"><Hint text={say.now_connecting} /></div>
                </main>
            }
        }
    }
}

async fn keep_choosing(director: Rc<RefCell<Director>>, rerender: UseForceUpdateHandle) {
    loop {
        // A hidden tab shows nothing, so every game would seem to have stalled.
        if !browser::document().hidden() {
            if choose(&director).await.is_err() {
                director.borrow_mut().has_nothing = false;
            }
            rerender.force_update();
        }
        sleep(CHOOSE_EVERY).await;
    }
}

async fn choose(director: &RefCell<Director>) -> Result<(), Notice> {
    let LiveList { rooms, .. } = http::get_json("api/live?order=watchable&limit=100").await?;
    let needs_replays = director.borrow_mut().choose(&rooms, browser::now());
    if needs_replays {
        let GameList { games, .. } = http::get_json("api/games?limit=100").await?;
        director.borrow_mut().offer(games, browser::now());
    }
    Ok(())
}

#[derive(PartialEq, Properties)]
struct ProgrammeProps {
    source: Source,
    on_progress: Callback<Progress>,
}

#[component]
fn Programme(ProgrammeProps { source, on_progress }: &ProgrammeProps) -> Html {
    let say = use_phrases();
    let canvas = use_node_ref();
    let feed = use_feed(source, &canvas);
    let feed = feed.borrow();
    on_progress.emit(Progress::of(&feed));
    let (kind, badge, route) = match source.clone() {
        Source::Room(room) => ("live", say.live_now, Route::play_in(room)),
        Source::Replay { game_id, .. } => {
            let screen = Screen::Replay { game_id, turn: None };
            ("replay", say.replay, Route { screen, ..Route::default() })
        }
    };
    html! {
        <main class="tv" data-source={kind}>
            {spectator::board(&feed, &canvas, say)}
            if let Some(state) = feed.state() {
                <aside>
                    <a class="on-air" href={route.href()}>
                        <span class="badge">{badge}</span>
                        <bdi translate="no">{&state.room}</bdi>
                        <Text class="hint" of={format!("{} {}", say.turn, state.position.turn)} />
                    </a>
                    {players(state, &feed.players(), say)}
                </aside>
            }
        </main>
    }
}

/// The players with their latest notes. A classic game shows its last few notes.
fn players(state: &RoomState, players: &[Option<&Player>], say: &Phrases) -> Html {
    let names = summary::names(players, say);
    let crowded = (players.len() > MAX_PLAYERS_AT_FULL_SIZE).then_some("crowded");
    let player = |(seat, (player, name)): (usize, (&Option<&Player>, String))| {
        let note = state.seats().get(seat).and_then(|seat| seat.note.as_deref());
        let note_turn = state.seats().get(seat).and_then(|seat| seat.note_turn);
        html! {
            <li class={spectator::seat_classes(&state.position, seat)} translate="no">
                if let Some(player) = player { <Icon shape={Shape::player(player.kind)} /> }
                {spectator::name_and_figure(&name, &state.position, seat, say)}
                if let Some((player, note)) = player.zip(note) {
                    <p dir="auto">
                        {spectator::note_age(note_turn, state.position.turn, say)}
                        {say.note_of(player, note)}
                    </p>
                }
            </li>
        }
    };
    let reasons = state.recent().iter().rev().filter_map(|step| Some((step, step.note.as_ref()?)));
    html! {
        <>
            <ol class={classes!("players", crowded)}>
                {for players.iter().zip(names).enumerate().map(player)}
            </ol>
            <ol class="reasons" translate="no">
                for (step, note) in reasons {
                    <li key={step.turn}>
                        <Icon shape={Shape::arrow(step.direction)} />
                        <p dir="auto">
                            {spectator::note_age(Some(step.turn), state.position.turn, say)}{note}
                        </p>
                    </li>
                }
            </ol>
        </>
    }
}
