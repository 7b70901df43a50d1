//! The parts of a screen that lists games or players.

use snake_shared::{ids::GameId, wire::PlayerKind};
use yew::prelude::*;

use super::{Hint, Icon, PageLink, Shape, empty};
use crate::{language::Phrases, route::Screen, shell::Notice};

pub fn heading(title: &str, detail: &str, buttons: Html) -> Html {
    html! {
        <div class="heading">
            <div><h2>{title}</h2><p class="hint">{detail}</p></div>
            {buttons}
        </div>
    }
}

/// What stands in for a list that is on its way, or that could not be fetched.
pub fn not_loaded(failure: Option<&Notice>, say: &Phrases) -> Html {
    html! {
        if let Some(notice) = failure {
            <section class="card">{empty(Shape::PLUG, notice.text(say))}</section>
        } else {
            <p class="hint">{say.loading}</p>
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct ReplayRowProps {
    pub game_id: GameId,
    pub children: Html,
}

/// A row that leads to a game's replay.
#[component]
pub fn ReplayRow(ReplayRowProps { game_id, children }: &ReplayRowProps) -> Html {
    let to = Screen::Replay { game_id: game_id.clone(), turn: None };
    html! { <li><PageLink class="row" {to}>{children.clone()}</PageLink></li> }
}

pub fn row_figure(value: String, detail: String) -> Html {
    html! { <div class="figure"><b translate="no">{value}</b><Hint text={detail} /></div> }
}

/// A player's name, after the icon of their kind.
pub fn player_name(kind: PlayerKind, name: String) -> Html {
    html! {
        <span class="player">
            <Icon shape={Shape::player(kind)} /><bdi translate="no">{name}</bdi>
        </span>
    }
}
