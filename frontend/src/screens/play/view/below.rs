//! What play needs right below the board. On a phone that is all that is in view.

use snake_shared::wire::PlayerKind;
use yew::prelude::*;

use super::{
    controls::{driver, pause_button},
    next_steps::next_steps,
};
use crate::{
    app::AppState,
    board::MoveNote,
    page::{
        game::{ARROW_KEYS, Overlay, arrow_keys, reasoning, rivals},
        widgets::Hint,
    },
    screens::play::{Phase, PlayScreen},
    shell::Shell,
};

/// Whether the result's card goes here, since on a small board it would hide how the game ended.
pub fn holds_the_result(play: &PlayScreen, shell: &Shell) -> bool {
    shell.is_compact && play.phase(shell) == Phase::Over
}

pub fn below_board(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let is_in_match = play.own_snake().is_some() && play.seating.is_playing(play.room());
    let has_no_use_for_keys =
        shell.is_compact && shell.is_online() && play.games.live().has_other_driver();
    let enabled: &[_] = if play.can_steer(shell) { &ARROW_KEYS } else { &[] };
    html! {
        <div class="below">
            if holds_the_result(play, shell) {
                <Overlay caption={play.caption(shell)}>{next_steps(app)}</Overlay>
            } else {
                if shell.is_compact && !play.shown(shell).room.is_match() {
                    <div class="strip">
                        {driver(app)}
                        if play.can_play(shell) { {pause_button(app)} }
                    </div>
                } else if shell.is_compact && play.phase(shell) != Phase::Lobby {
                    {rivals(app)}
                }
                if let Some(note) = latest_note(play, shell) {
                    {reasoning(Some(note), say)}
                } else if is_in_match || play.can_play(shell) && !has_no_use_for_keys {
                    {arrow_keys(enabled, false, say)}
                    <Hint text={if is_in_match { say.match_keys } else { say.game_keys }} />
                }
            }
        </div>
    }
}

/// The latest note, while an AI has the snake.
fn latest_note(play: &PlayScreen, shell: &Shell) -> Option<MoveNote> {
    let driver = play.games.live().confirmed().control().driver.as_ref()?;
    let is_ai_driving = shell.is_online() && driver.kind == PlayerKind::Client;
    if is_ai_driving { MoveNote::latest(play.shown(shell).room) } else { None }
}
