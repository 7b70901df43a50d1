//! Who has the snake of a classic game.

use snake_shared::wire::{AutopilotState, PlayerKind, RoomState, Status};
use yew::prelude::*;

use crate::{
    language::Phrases,
    page::widgets::{Hint, Shape, Text, avatar},
};

pub struct DriverRow {
    /// The driver's kind, if the game has one.
    pub kind: Option<PlayerKind>,
    pub name: AttrValue,
    pub detail: AttrValue,
    /// A button to go at the end of the row.
    pub button: Html,
}

pub fn driver_row(DriverRow { kind, name, detail, button }: DriverRow) -> Html {
    html! {
        <div class="driver">
            {avatar(Shape::player(kind.unwrap_or(PlayerKind::Person)), kind.is_some())}
            <div class="who">
                <bdi class="name"><Text of={name} /></bdi>
                <Hint text={detail} />
            </div>
            {button}
        </div>
    }
}

/// The row as someone other than the driver sees it.
pub fn describe_driver(room: &RoomState, say: &Phrases) -> DriverRow {
    let control = room.control();
    let detail = match (&control.driver, control.autopilot, control.stop_at_score) {
        (None, ..) if room.status == Status::Running => say.snake_is_waiting.into(),
        (None, ..) => say.no_game_is_running.into(),
        (Some(driver), AutopilotState::Off, _) => (say.player_kind)(driver.kind).into(),
        (_, AutopilotState::Recovering, _) => say.autopilot_recovering.into(),
        (_, AutopilotState::On, Some(score)) => (say.autopilot_target)(score).into(),
        (_, AutopilotState::On, None) => say.autopilot_safe.into(),
    };
    let driver = control.driver.as_ref();
    DriverRow {
        kind: driver.map(|driver| driver.kind),
        name: driver.map_or(say.nobody_is_driving.into(), |driver| say.name_of(driver).into()),
        detail,
        button: Html::default(),
    }
}
