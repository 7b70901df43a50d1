//! The components of the puzzle screen.

use snake_solver::puzzle::depth_of;
use yew::prelude::*;

use super::{PuzzleAction, PuzzleScreen};
use crate::{
    app::Action,
    board::Swipes,
    language::Phrases,
    page::{
        context::{use_app, use_dispatch},
        game::{Overlay, Stage, arrow_keys, figure},
        widgets::{Button, Hint, Icon, PageLink, Shape, Text},
    },
    route::Screen,
};

#[component]
pub fn PuzzleView() -> Html {
    let app = use_app();
    let app = app.read();
    let on_cell =
        use_dispatch().reform(|cell| Action::Puzzle(PuzzleAction::ChooseCell(cell)).into());
    let Some(screen) = app.puzzle() else { return html! {} };
    let say = app.shell.phrases();
    let record = &app.shell.settings.puzzles;
    let figures = html! {
        <>
            {figure(Some("lead"), say.streak, record.streak)}
            {figure(None, say.depth, depth_of(screen.number()))}
            {figure(Some("best"), say.best_streak, record.best_streak)}
        </>
    };
    let caption = screen.caption(say);
    // A puzzle has no score to announce.
    let announcement = format!("{} {}", caption.title, caption.detail);
    let overlay = html! { <Overlay {caption} /> };
    html! {
        <main class="game">
            <Stage phase="puzzle" swipes={Swipes::None} {figures} {overlay} {announcement}
                {on_cell}>
                {below_board(screen, say)}
            </Stage>
            <aside>{card(screen, say)}</aside>
        </main>
    }
}

fn below_board(screen: &PuzzleScreen, say: &Phrases) -> Html {
    html! {
        <div class="below">
            if screen.is_answered() {
                <div class="answered">
                    if let Some((trap, puzzle)) = screen.trap().zip(screen.puzzle()) {
                        <p><Text of={(say.trap_lasts)(trap.len() as u32, puzzle.answer())} /></p>
                    }
                    <div class="buttons">
                        <Button icon={Shape::PLAY} label={say.play_escape}
                            sends={Action::Puzzle(PuzzleAction::PlayEscape)} />
                        <Button class="primary" icon={Shape::FORWARD} label={say.next_puzzle}
                            sends={Action::Puzzle(PuzzleAction::Next)} />
                    </div>
                </div>
            } else {
                <p class="question">{say.which_move}</p>
                {arrow_keys(&screen.choices(), true, say)}
            }
        </div>
    }
}

fn card(screen: &PuzzleScreen, say: &Phrases) -> Html {
    let number = screen.number();
    let daily = screen.daily_number();
    html! {
        <section class="card puzzle" data-number={screen.puzzle().map(|_| number.to_string())}>
            <h2 class="title">
                <Text of={(say.puzzle_number)(number)} />
                if number == daily { <span class="tag gold">{say.daily_puzzle}</span> }
            </h2>
            <p>{say.puzzle_rules}</p>
            <Hint text={say.puzzle_depth_detail} />
            if !screen.counts_for_streak() {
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
