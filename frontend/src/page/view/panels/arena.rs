//! Opening a match, and filling its seats.

use crate::model::{Action, Field, Match, Screen};
use snake_shared::{
    engine::ARENA_SEATS,
    wire::{KeptFor, PlayerKind, Seat, Status},
};
use yew::prelude::*;

use crate::page::{
    browser::address,
    context::{use_model, use_phrases},
    view::widgets::{Button, Choice, ChoiceField, Hint, Shape, Snippet},
};

const SIDES: [u8; 4] = [7, 11, 15, 19];

#[component]
pub fn ArenaPanel() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let content = match (model.room().arena(), model.room().status) {
        (Some(_), Status::Ready) => html! { <><SeatButtons /><Invitations /></> },
        (Some(arena), Status::Running) => {
            let pace = match arena.pace_ms {
                Some(pace_ms) => (say.real_time_pace)(pace_ms),
                None => (say.lockstep_pace)(arena.turn_timeout_s),
            };
            html! { <><Hint text={say.arena_rules} /><Hint text={pace} /></> }
        }
        _ => html! { <MatchForm /> },
    };
    html! { <div class="stack">{content}</div> }
}

#[component]
fn MatchForm() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let is_busy = model.live().has_other_driver();
    html! {
        <>
            <Hint text={say.arena_rules} />
            <ChoiceField label={say.seats}>
                for seats in ARENA_SEATS {
                    <Choice label={seats.to_string()} is_chosen={seats == model.forms.match_seats}
                        sends={Action::Fill(Field::MatchSeats(seats))} />
                }
            </ChoiceField>
            <ChoiceField label={say.board}>
                for side in SIDES {
                    <Choice label={side.to_string()} is_chosen={side == model.forms.match_side}
                        sends={Action::Fill(Field::MatchSide(side))} />
                }
            </ChoiceField>
            <Button class="primary" icon={Shape::PLUS} label={say.open_a_match}
                sends={Action::Match(Match::Open)} disabled={!model.can_command() || is_busy} />
            if is_busy {
                <Hint text={say.refusals.not_driver} />
            }
        </>
    }
}

/// Gives an open seat to a bot, or keeps it for a guest.
#[component]
fn SeatButtons() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let disabled = !model.can_command() || !model.room().seats().iter().any(Seat::is_open);
    html! {
        <>
            <Hint text={say.give_a_seat} />
            <div class="buttons even">
                for bot in model.info.iter().flat_map(|info| &info.bots) {
                    <Button icon={Shape::PLUS} label={bot.clone()} {disabled}
                        sends={Action::Match(Match::AddBot(bot.clone()))} />
                }
                <Button icon={Shape::PLUS} label={say.guest} {disabled}
                    sends={Action::Match(Match::InvitePerson)} />
                if model.is_relay_shared() {
                    <Button icon={Shape::PLUS} label={say.guest_ai} {disabled}
                        sends={Action::Match(Match::InviteClient)} />
                }
            </div>
        </>
    }
}

/// What brings a player to each kept seat, and an AI to an open one.
#[component]
fn Invitations() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let seats = model.room().seats();
    html! {
        <>
            for snake in 0..seats.len() {
                <Invitation {snake} />
            }
            if seats.iter().any(Seat::is_open) {
                <Hint text={if model.is_relay_shared() { say.invite_own_ai } else { say.invite_an_ai }} />
                <Snippet text={(say.invitation)(&model.room().room)} copy_label={say.copy_invitation} />
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct InvitationProps {
    snake: usize,
}

#[component]
fn Invitation(&InvitationProps { snake }: &InvitationProps) -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let for_an_ai = |ending: String, copy_label| {
        ((say.tell_guest_ai)(snake + 1), (say.invitation)(&model.room().room) + &ending, copy_label)
    };
    let (hint, text, copy_label) = match model.kept_for(snake) {
        Some(KeptFor::Person { seat }) => {
            let link =
                format!("{}#seat={}", address::public_link(&model, Screen::Play), seat.as_str());
            ((say.send_guest_link)(snake + 1), link, say.copy_guest_link)
        }
        // A guest's key stands in for the token.
        Some(KeptFor::Client { seat }) => {
            let access =
                (say.invitation_access)(&address::for_others("mcp", &model), seat.as_str());
            for_an_ai(access, say.copy_guest_invitation)
        }
        Some(KeptFor::Rematch { player }) if player.kind == PlayerKind::Client => {
            for_an_ai((say.invitation_as)(&player.name), say.copy_invitation)
        }
        _ => return html! {},
    };
    html! { <><Hint text={hint} /><Snippet {text} {copy_label} /></> }
}
