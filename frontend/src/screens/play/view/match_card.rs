//! The card of a match.

use snake_shared::{
    ids::GameId,
    wire::{KeptFor, PlayerKind, Seat, Status},
};
use yew::prelude::*;

use super::{
    controls::{rewind_button, watch_only},
    name_field::name_field,
};
use crate::{
    app::{Action, AppState},
    page::{
        context::{use_app, use_dispatch},
        game::seat_row,
        widgets::{Button, Hint, Icon, IconButton, Shape, Text},
    },
    screens::play::MatchAction,
};

#[component]
pub fn MatchCard() -> Html {
    let app = use_app();
    let app = &*app.read();
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let status = play.shown(shell).room.status;
    let mode = play.room().position.rules;
    let is_seated = play.seating.is_seated(play.room());
    let may_sit = shell.connection.may_sit() || play.seating.is_invited(play.room());
    // The field stays once it is filled, so that it does not vanish from under the cursor.
    let had_no_name = *use_state(|| shell.settings.player().is_none());
    let needs_name = if is_seated {
        had_no_name && status != Status::Over
    } else {
        may_sit && status == Status::Ready
    };
    let can_leave =
        status == Status::Ready && play.seating.key().is_some() && play.room().event.is_none();
    html! {
        <section class="card">
            if !mode.is_default() {
                <Hint text={say.in_mode(mode, say.mode_rules(mode))} />
            }
            {seats(app)}
            if needs_name && !shell.connection.membership.is_player() {
                {name_field(app)}
            }
            if !is_seated && !may_sit {
                {watch_only(app)}
            }
            <div class="buttons even">
                if status != Status::Ready {
                    {rewind_button(app)}
                }
                if can_leave {
                    <Button icon={Shape::CLOSE} label={say.leave_seat} disabled={!shell.is_online()}
                        sends={Action::Match(MatchAction::Leave)} />
                }
                if shell.connection.can_drive() && status != Status::Over {
                    <EndButton key={play.room().game_id.as_ref().map_or("", GameId::as_str)} />
                }
            </div>
        </section>
    }
}

fn seats(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let room = play.shown(shell).room;
    let vacancy = |index| match play.seating.kept_for(room, index) {
        Some(KeptFor::Rematch { player }) => (say.kept_for)(&say.name_of(player)),
        _ if room.is_seat_reserved(index) => say.kept_for_a_guest.to_owned(),
        _ => say.open_seat.to_owned(),
    };
    let is_arranging =
        room.status == Status::Ready && shell.connection.can_drive() && room.event.is_none();
    // Only in a player's room can a seat be freed of a person or an AI.
    let can_be_freed = |index, seat: &Seat| match &seat.player {
        _ if play.own_snake() == Some(index) => false,
        Some(player) => player.kind == PlayerKind::Bot || room.owner.is_some(),
        None => seat.reserved,
    };
    let free_button = |index, seat| {
        html! {
            if is_arranging && can_be_freed(index, seat) {
                <IconButton class="quiet" icon={Shape::CLOSE} label={(say.free_seat)(index + 1)}
                    sends={Action::Match(MatchAction::Free(index))}
                    disabled={!play.games.can_command(shell)} />
            }
        }
    };
    html! {
        <ol class="seats">
            for (index, seat) in room.seats().iter().enumerate() {
                {seat_row(app, index, vacancy(index), free_button(index, seat))}
            }
        </ol>
    }
}

/// Ends the match. It asks first if that would stop someone else's play at no cost to oneself.
#[component]
fn EndButton() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let say = shell.phrases();
    let dispatch = use_dispatch();
    let is_asking = use_state(|| false);
    let (label, class) = if *is_asking { (say.really_end, "danger") } else { (say.end_match, "") };
    let is_sure = play.may_end_match_at_once(shell) || *is_asking;
    let onclick = move |_| {
        if is_sure {
            dispatch.emit(Action::Match(MatchAction::End).into());
        } else {
            is_asking.set(true);
        }
    };
    html! {
        <button type="button" {class} disabled={!play.games.can_command(shell)} {onclick}>
            <Icon shape={Shape::STOP} /><Text of={label} />
        </button>
    }
}
