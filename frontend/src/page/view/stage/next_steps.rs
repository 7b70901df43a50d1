//! The buttons on the board's card: what a person can do next.

use snake_shared::{engine::EndReason, ids::GameId};
use snake_solver::bots::BuiltInBot;
use yew::prelude::*;

use super::result::{NameRequest, Place, Verdict};
use crate::{
    model::{Action, Match, Phase, Play, Screen},
    page::{
        browser::address,
        context::{Message, use_model, use_onclick, use_phrases},
        view::widgets::{Button, Hint, Icon, IconButton, PageLink, Shape, Text},
    },
};

#[component]
pub fn NextSteps() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let new_game = |label| {
        html! { <Button class="primary" icon={Shape::PLAY} {label} sends={Action::Play(Play::NewGame)} /> }
    };
    let buttons = match model.phase() {
        Phase::Over => {
            return html! { <AfterGame key={model.shown().game_id.as_ref().map_or("", GameId::as_str)} /> };
        }
        Phase::Refused => html! { <a class="button primary" href="./">{say.go_to_main_room}</a> },
        Phase::Offline => new_game(say.play_offline),
        Phase::Ready if model.can_play() => html! {
            <>
                {new_game(say.start_game)}
                <Button icon={Shape::PLUG} label={say.connect_an_ai} sends={Action::ShowConnect} />
            </>
        },
        Phase::Lobby | Phase::Watching => html! { <SeatButtons /> },
        _ => html! {},
    };
    html! {
        <>
            <div class="buttons">{buttons}</div>
            if model.phase() == Phase::Ready && model.can_command() {
                <BotButtons />
            }
        </>
    }
}

#[component]
fn SeatButtons() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    html! {
        <>
            for snake in model.resumable_snakes() {
                <Button class="primary" icon={Shape::PERSON} sends={Action::Match(Match::Resume(snake))}
                    label={(say.resume_as)(&say.seat_name(model.room(), snake))} />
            }
            if model.can_take_a_seat() {
                <Button class="primary" icon={Shape::PERSON} label={say.take_a_seat}
                    sends={Action::Match(Match::Join)} />
            }
        </>
    }
}

#[component]
fn AfterGame() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let is_match = model.shown().is_match();
    let game_id = model.shown().game_id.clone().filter(|_| !model.is_local());
    let replay = game_id.map(|game_id| Screen::Replay { game_id, turn: None });
    html! {
        // On a phone this takes the place of the keys, which a thumb may still be tapping.
        <div class="after" inert={model.is_compact && model.is_result_new()}>
            if model.shown().position.end_reason.is_some_and(EndReason::is_death) {
                <Verdict />
            }
            <Place />
            <NameRequest />
            if model.is_local() && model.is_online() && !model.is_room_free() {
                <Hint text={say.next_game_is_local} />
            }
            <div class="buttons">
                if is_match && model.can_command() {
                    <Button class="primary" icon={Shape::RESTART} label={say.rematch}
                        sends={Action::Match(Match::Rematch)} />
                }
                if model.can_play() {
                    <Button class="primary" icon={Shape::PLAY} sends={Action::Play(Play::NewGame)}
                        label={if is_match { say.classic_game } else { say.play_again }} />
                }
                // A phone's result card takes the place of the driver's strip, which has this button.
                if model.is_local() && model.is_online() && model.is_compact {
                    <Button icon={Shape::PLUG} label={say.rejoin} sends={Action::Play(Play::Rejoin)} />
                }
                if let Some(replay) = replay {
                    <PageLink class={classes!("button", (is_match && model.can_play()).then_some("bare"))}
                        to={replay.clone()}>
                        <Icon shape={Shape::REWIND} /><Text class="label" of={say.replay} />
                    </PageLink>
                    <IconButton icon={Shape::LINK} label={say.copy_replay_link}
                        sends={Message::Copy(address::public_link(&model, replay))} />
                }
            </div>
            if model.can_command() {
                <BotButtons />
            }
        </div>
    }
}

/// A duel in one click, at each of three strengths.
#[component]
fn BotButtons() -> Html {
    let say = use_phrases();
    html! {
        <div class="bots" role="group" aria-label={say.play_a_bot}>
            <Icon shape={Shape::ROBOT} /><span class="hint">{say.play_a_bot}</span>
            <BotButton bot={BuiltInBot::Greedy} label={say.easy} />
            <BotButton bot={BuiltInBot::Careful} label={say.medium} />
            <BotButton bot={BuiltInBot::Strong} label={say.hard} />
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct BotButtonProps {
    bot: BuiltInBot,
    label: AttrValue,
}

#[component]
fn BotButton(BotButtonProps { bot, label }: &BotButtonProps) -> Html {
    let onclick = use_onclick(Action::Match(Match::PlayBot(*bot)).into());
    html! { <button type="button" title={bot.name()} {onclick}>{label}</button> }
}
