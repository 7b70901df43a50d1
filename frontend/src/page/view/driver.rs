//! Who has the snake of the classic game on the board, live or replayed.

use crate::{
    language::Phrases,
    model::{Action, Model, Play},
};
use snake_shared::wire::{AutopilotState, Control, PlayerKind, Status};
use yew::prelude::*;

use super::widgets::{Avatar, Button, Hint, Shape, Text};
use crate::page::context::{use_model, use_phrases};

#[component]
pub fn Driver() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let is_live = model.replay.is_none();
    let control = if is_live { model.live().confirmed.control() } else { model.shown().control() };
    let kind = control.driver.as_ref().map_or(PlayerKind::Person, |driver| driver.kind);
    let (name, detail) = describe(&model, control, say);
    html! {
        <div class="driver">
            <Avatar icon={Shape::player(kind)} is_active={control.driver.is_some()} />
            <div class="who">
                <bdi class="name"><Text of={name.to_owned()} /></bdi>
                <Hint text={detail} />
            </div>
            if is_live && model.is_local() && model.is_online() {
                <Button icon={Shape::PLUG} label={say.rejoin} sends={Action::Play(Play::Rejoin)} />
            } else if is_live && model.can_command() && model.live().has_other_driver() {
                <Button icon={Shape::PERSON} label={say.take_over}
                    sends={Action::Play(Play::TakeOver)} />
            }
        </div>
    }
}

/// The driver's name, and a line to go under it.
fn describe<'a>(model: &Model, control: &'a Control, say: &Phrases) -> (&'a str, String) {
    let is_live = model.replay.is_none();
    match &control.driver {
        _ if is_live && model.is_local() => (say.you, say.local_game.into()),
        Some(_) if is_live && model.live().is_driver() => (say.you, say.driving.into()),
        Some(driver) => {
            let detail = match (control.autopilot, control.stop_at_score) {
                _ if is_live && model.room().is_autopilot_paused() => say.paused.into(),
                (AutopilotState::Off, _) => (say.player_kind)(driver.kind).into(),
                (AutopilotState::Recovering, _) => say.autopilot_recovering.into(),
                (AutopilotState::On, Some(score)) => (say.autopilot_target)(score),
                (AutopilotState::On, None) => say.autopilot_safe.into(),
            };
            (say.name_of(driver), detail)
        }
        None if model.shown().status == Status::Running => {
            (say.nobody_is_driving, say.snake_is_waiting.into())
        }
        None => (say.nobody_is_driving, say.no_game_is_running.into()),
    }
}
