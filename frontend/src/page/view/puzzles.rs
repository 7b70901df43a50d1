//! What is below and beside a puzzle's board.

use crate::model::{Action, PuzzleButton, Screen};
use yew::prelude::*;

use super::{
    stage::ArrowKeys,
    widgets::{Button, Hint, Icon, PageLink, Shape, Text},
};
use crate::page::context::{use_model, use_phrases};

#[component]
pub fn BelowPuzzle() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let Some(board) = model.puzzle() else { return html! {} };
    let better = board.puzzle.answer();
    html! {
        <div class="below">
            if board.answer.is_none() {
                <p class="question">{say.which_move}</p>
                <ArrowKeys enabled={board.choices()} waits_for_click=true />
            } else {
                <div class="answered">
                    if let Some(trap) = board.trap() {
                        <p><Text of={(say.trap_lasts)(trap.len() as u32, better)} /></p>
                    }
                    <div class="buttons">
                        <Button icon={Shape::PLAY} label={say.play_escape}
                            sends={Action::Puzzle(PuzzleButton::Escape)} />
                        <Button class="primary" icon={Shape::FORWARD} label={say.next_puzzle}
                            sends={Action::Puzzle(PuzzleButton::Next)} />
                    </div>
                </div>
            }
        </div>
    }
}

#[component]
pub fn PuzzleCard() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let Some(board) = model.puzzle() else { return html! {} };
    let (number, daily) = (board.puzzle.number, model.daily_number());
    html! {
        <section class="card puzzle" data-number={number.to_string()}>
            <h2 class="title">
                <Text of={(say.puzzle_number)(number)} />
                if number == daily { <span class="tag gold">{say.daily_puzzle}</span> }
            </h2>
            <p>{say.puzzle_rules}</p>
            <Hint text={say.puzzle_depth_detail} />
            if !board.counts_for_streak {
                <p class="callout">{say.not_in_streak}</p>
            }
            if number != daily {
                <PageLink class="button" to={Screen::Puzzles { number: Some(daily) }}>
                    <Icon shape={Shape::SUN} />{say.daily_puzzle}
                </PageLink>
            }
        </section>
    }
}
