//! The document, as components.

mod arena;
mod controls;
mod driver;
mod header;
mod lists;
mod name_field;
mod notes;
mod panels;
mod puzzles;
mod replay;
mod share;
mod stage;
pub mod widgets;

use crate::model::{Load, Screen};
use yew::prelude::*;

use self::{
    arena::MatchCard,
    controls::ControlsCard,
    header::Header,
    lists::{Rankings, ReplayPlaceholder, SavedGames},
    panels::Panels,
    puzzles::{BelowPuzzle, PuzzleCard},
    replay::{ReplayBar, ReplayCards},
    stage::{BelowBoard, Stage},
    widgets::{Icon, Shape, Text},
};
use super::{
    browser::address,
    context::{use_model, use_phrases},
};

#[derive(PartialEq, Properties)]
pub struct PageProps {
    /// Where the canvas goes, for the painter.
    pub board: NodeRef,
}

#[component]
pub fn Page(PageProps { board }: &PageProps) -> Html {
    let model = use_model();
    let model = model.read();
    let screen = match (&model.replay, &model.route.screen) {
        (Some(Load::Ready(_)), _) => html! { <GameScreen {board} /> },
        (Some(load), Screen::Replay { .. }) => {
            html! { <ReplayPlaceholder failure={load.failure().cloned()} /> }
        }
        (_, Screen::Games) => html! { <SavedGames /> },
        (_, Screen::Rankings) => html! { <Rankings /> },
        (_, Screen::Play | Screen::Replay { .. } | Screen::Puzzles { .. }) => {
            html! { <GameScreen {board} /> }
        }
    };
    html! {
        <>
            <Header />
            {screen}
            <Toast />
        </>
    }
}

/// The board and the cards beside it, for the live game, a replay or a puzzle.
#[component]
fn GameScreen(PageProps { board }: &PageProps) -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let (is_replay, is_puzzle) = (model.open_replay().is_some(), model.puzzle().is_some());
    html! {
        <main class="game">
            <Stage {board}>
                if is_replay { <ReplayBar /> } else if is_puzzle { <BelowPuzzle /> } else { <BelowBoard /> }
            </Stage>
            <aside>
                if is_replay {
                    <ReplayCards />
                } else if is_puzzle {
                    <PuzzleCard />
                } else {
                    if let Some(route) = model.free_room() {
                        <a class="button own-room" href={address::href(&route)}>
                            <Icon shape={Shape::PLUS} />{say.own_room}
                        </a>
                    }
                    if model.shown().is_match() { <MatchCard /> } else { <ControlsCard /> }
                    <Panels />
                }
            </aside>
        </main>
    }
}

#[component]
fn Toast() -> Html {
    let (model, say) = (use_model(), use_phrases());
    html! {
        <div id="notice" role="status">
            if let Some(notice) = &model.read().notice {
                <p class={classes!("toast", notice.is_bad().then_some("bad"))}>
                    <Text of={notice.text(say)} />
                </p>
            }
        </div>
    }
}
