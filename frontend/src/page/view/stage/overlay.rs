//! The card or banner over the board.

use snake_frontend::model::{Action, Match, Phase, Play};
use snake_shared::wire::Seat;
use yew::prelude::*;

use super::caption::{Caption, Half, Look};
use crate::page::{
    context::{use_model, use_phrases},
    view::widgets::{Button, Icon, Shape},
};

#[derive(PartialEq, Properties)]
pub struct OverlayProps {
    pub caption: Caption,
}

#[component]
pub fn Overlay(OverlayProps { caption }: &OverlayProps) -> Html {
    let class = match caption.look {
        Look::Unseen => return html! {},
        Look::Banner => "banner",
        Look::Countdown => "countdown",
        Look::Card => "overlay",
        Look::WonCard => "overlay won",
        Look::LostCard => "overlay lost",
    };
    let half = caption.half.map(|half| if half == Half::Upper { "high" } else { "low" });
    html! {
        <div {class}>
            <div class={half}>
                if caption.look == Look::WonCard {
                    <Icon shape={Shape::TROPHY} />
                }
                <h2>{&caption.title}</h2>
                if let Some(score) = caption.score {
                    <p class="final">{score}</p>
                }
                <p class="detail">{&caption.detail}</p>
                <div class="buttons"><NextSteps /></div>
            </div>
        </div>
    }
}

/// The buttons for what a person can do next.
#[component]
fn NextSteps() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let is_match = model.shown().arena.is_some();
    let has_open_seat = model.shown().seats().iter().any(Seat::is_open);
    let may_sit =
        model.own_snake.is_none() && (model.is_invited() || has_open_seat && model.can_command());
    let new_game = |label| {
        html! { <Button class="primary" icon={Shape::PLAY} {label} sends={Action::Play(Play::NewGame)} /> }
    };
    match model.phase() {
        Phase::Refused => html! { <a class="button primary" href="./">{say.go_to_main_room}</a> },
        Phase::Offline => new_game(say.play_offline),
        Phase::Ready if model.can_play() => html! {
            <>
                {new_game(say.start_game)}
                <Button icon={Shape::PLUG} label={say.connect_an_ai} sends={Action::ShowConnect} />
            </>
        },
        Phase::Lobby if may_sit => html! {
            <Button class="primary" icon={Shape::PERSON} label={say.take_a_seat}
                sends={Action::Match(Match::Join)} />
        },
        Phase::Over => html! {
            <>
                if is_match && model.can_command() {
                    <Button class="primary" icon={Shape::PLUS} label={say.new_match}
                        sends={Action::Match(Match::Open)} />
                }
                if model.can_play() {
                    {new_game(if is_match { say.classic_game } else { say.play_again })}
                }
            </>
        },
        _ => html! {},
    }
}
