//! The parts of a screen that lists games or players.

use snake_shared::{ids::GameId, wire::PlayerKind};
use yew::prelude::*;

use super::{Empty, Hint, Icon, PageLink, Shape};
use crate::{language::Phrases, route::Screen, shell::Notice};

#[derive(PartialEq, Properties)]
pub struct HeadingProps {
    pub title: AttrValue,
    pub detail: AttrValue,
    /// Buttons to go beside the heading.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Heading(HeadingProps { title, detail, children }: &HeadingProps) -> Html {
    html! {
        <div class="heading">
            <div><h2>{title}</h2><p class="hint">{detail}</p></div>
            {children.clone()}
        </div>
    }
}

/// What stands in for a list that is on its way, or that could not be fetched.
pub fn not_loaded(failure: Option<&Notice>, say: &Phrases) -> Html {
    html! {
        if let Some(notice) = failure {
            <section class="card"><Empty icon={Shape::PLUG} text={notice.text(say)} /></section>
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
