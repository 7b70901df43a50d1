//! Opening a match, and filling its seats.

use snake_frontend::model::{Action, Match, Screen, Setting};
use snake_shared::{
    engine::ARENA_SEATS,
    wire::{Seat, Status},
};
use yew::prelude::*;

use crate::page::{
    browser::address,
    context::{use_model, use_phrases},
    view::widgets::{Button, Choice, ChoiceField, Shape, Snippet},
};

const SIDES: [u8; 4] = [7, 11, 15, 19];

#[component]
pub fn ArenaPanel() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let content = match (&model.room().arena, model.room().status) {
        (Some(_), Status::Ready) => html! { <><SeatButtons /><Invitations /></> },
        (Some(arena), Status::Running) => {
            let pace = match arena.pace_ms {
                Some(pace_ms) => (say.real_time_pace)(pace_ms),
                None => (say.lockstep_pace)(arena.turn_timeout_s),
            };
            html! { <><p class="hint">{say.arena_rules}</p><p class="hint">{pace}</p></> }
        }
        _ => html! { <MatchForm /> },
    };
    html! { <div class="stack">{content}</div> }
}

#[component]
fn MatchForm() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    html! {
        <>
            <p class="hint">{say.arena_rules}</p>
            <ChoiceField label={say.seats}>
                for seats in ARENA_SEATS {
                    <Choice label={seats.to_string()} is_chosen={seats == model.forms.match_seats}
                        sends={Action::Set(Setting::MatchSeats(seats))} />
                }
            </ChoiceField>
            <ChoiceField label={say.board}>
                for side in SIDES {
                    <Choice label={side.to_string()} is_chosen={side == model.forms.match_side}
                        sends={Action::Set(Setting::MatchSide(side))} />
                }
            </ChoiceField>
            <Button class="primary" icon={Shape::PLUS} label={say.open_a_match}
                sends={Action::Match(Match::Open)} disabled={!model.can_command()} />
        </>
    }
}

/// Gives an open seat to a bot, or keeps it for a guest.
#[component]
fn SeatButtons() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let disabled = !model.room().seats().iter().any(Seat::is_open);
    html! {
        <>
            <p class="hint">{say.give_a_seat}</p>
            <div class="buttons even">
                for bot in model.info.iter().flat_map(|info| &info.bots) {
                    <Button icon={Shape::PLUS} label={bot.clone()} {disabled}
                        sends={Action::Match(Match::AddBot(bot.clone()))} />
                }
                <Button icon={Shape::PLUS} label={say.guest} {disabled}
                    sends={Action::Match(Match::Invite)} />
            </div>
        </>
    }
}

/// The link that brings a guest to the match, and the sentence that brings an AI.
#[component]
fn Invitations() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let mut sentence = (say.invitation)(&model.room().room);
    // A guest's key stands in for the token.
    if let Some(key) = model.invitation.as_ref().filter(|_| model.is_relay_shared()) {
        sentence += &(say.invitation_access)(&address::for_others("mcp", &model), key);
    }
    html! {
        <>
            if let Some(key) = &model.invitation {
                <div class="stack">
                    <p class="hint">{say.send_guest_link}</p>
                    <Snippet class="code" copy_label={say.copy_guest_link}
                        text={format!("{}#seat={key}", address::public_link(&model, Screen::Play))} />
                </div>
            }
            <p class="hint">{say.invite_an_ai}</p>
            <Snippet text={sentence} copy_label={say.copy_invitation} />
        </>
    }
}
