//! The questions that float over every screen: a challenge, a seat that waits in another room, and
//! whether the operator really means to interfere with a game.

use snake_shared::wire::{OwnSeat, SeatStage};
use yew::prelude::*;

use super::widgets::{Button, Shape, Text};
use crate::app::{AccountAction, Action, AppState};

/// More prompts than this would hide the game. The rest follow as these are answered.
const MAX_SEAT_PROMPTS: usize = 2;

pub fn prompts(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let question = match app.play.other_owner(&app.shell) {
        _ if app.play.is_in_attempt() => say.events.end_attempt.to_owned(),
        Some(owner) => (say.interfere_with)(&owner.name),
        None => say.end_anothers_game.to_owned(),
    };
    // On a phone, a prompt would cover the keys of someone who is steering.
    let is_steering = app.shell.shows_play() && app.play.is_steering(&app.shell);
    let shown = if is_steering && app.shell.is_compact { 0 } else { MAX_SEAT_PROMPTS };
    html! {
        <div class="prompts" aria-live="polite">
            if app.shell.shows_play() && app.play.is_asking_consent() {
                <div class="card prompt" role="alertdialog" aria-label={question.clone()}>
                    <Text of={question} />
                    <div class="buttons">
                        <Button class="danger" icon={Shape::STOP} label={say.go_ahead}
                            sends={Action::Confirm(true)} />
                        <Button icon={Shape::CLOSE} label={say.cancel}
                            sends={Action::Confirm(false)} />
                    </div>
                </div>
            }
            for seat in app.seats_elsewhere().take(shown) {
                {seat_prompt(app, seat)}
            }
        </div>
    }
}

fn seat_prompt(app: &AppState, seat: &OwnSeat) -> Html {
    let membership = &app.shell.connection.membership;
    let say = app.shell.phrases();
    let room = seat.room.clone();
    let go_there = (say.go_there, Action::Enter(room.clone()));
    let accept = Action::Account(AccountAction::Accept(room));
    let (text, (label, sends), leave_label) = match seat.stage {
        SeatStage::Kept => match &seat.host {
            Some(host) if !membership.is(host) => {
                ((say.challenged_by)(&host.name), (say.accept, accept), Some(say.decline))
            }
            _ => (say.match_awaits_you.to_owned(), (say.take_a_seat, accept), Some(say.leave_seat)),
        },
        SeatStage::Waiting => (say.seat_is_waiting.to_owned(), go_there, Some(say.leave_seat)),
        SeatStage::Playing => (say.match_is_on.to_owned(), go_there, None),
    };
    html! {
        <div key={seat.game_id.as_str()} class="card prompt">
            <Text of={text} />
            <div class="buttons">
                <Button class="primary" icon={Shape::PLAY} {label} {sends} />
                if let Some(label) = leave_label && seat.event.is_none() {
                    <Button icon={Shape::CLOSE} {label}
                        sends={Action::Account(AccountAction::Leave(seat.game_id.clone()))} />
                }
            </div>
        </div>
    }
}
