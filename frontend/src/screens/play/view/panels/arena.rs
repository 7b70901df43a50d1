//! Opening a match, and filling its seats.

use snake_shared::{
    engine::{GameKind, MAX_SEATS},
    ids::PlayerKey,
    wire::{AccountList, KeptFor, PlayerKind, Seat, Status},
};
use yew::prelude::*;

use crate::{
    app::{Action, AppState},
    page::{
        browser::address,
        context::use_app,
        hooks::{use_poll_count, use_private_fetch},
        widgets::{Button, Choice, ChoiceField, Choices, Hint, Shape, Snippet},
    },
    screens::play::{MatchAction, PanelAction},
};

const SIDES: [u8; 4] = [7, 11, 15, 19];

pub fn arena_panel(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let content = match (play.room().arena(), play.room().status) {
        (Some(_), Status::Ready) => html! { <>{fill_seat_buttons(app)}{invitations(app)}</> },
        (Some(arena), Status::Running) => {
            let pace = match arena.pace_ms {
                Some(pace_ms) => (say.real_time_pace)(pace_ms),
                None => (say.lockstep_pace)(arena.turn_timeout_s),
            };
            // The match's card has the rules of any other mode.
            let is_standard = play.room().position.rules.is_default();
            html! {
                <>
                    if is_standard {
                        <Hint text={say.arena_rules} />
                    }
                    <Hint text={pace} />
                </>
            }
        }
        _ => html! { <MatchForm /> },
    };
    html! { <div key="arena" class="stack">{content}</div> }
}

#[component]
fn MatchForm() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let say = shell.phrases();
    let chosen = play.panels.match_mode;
    let rules = if chosen.is_default() { say.arena_rules } else { say.mode_rules(chosen) };
    let open = MatchAction::Open {
        mode: chosen,
        seats: play.panels.match_seats,
        side: play.panels.match_side,
    };
    let is_busy = play.games.live().has_other_driver();
    html! {
        <>
            if shell.connection.is_relay_shared() {
                <Button icon={Shape::LINK} label={say.invite_a_friend}
                    sends={Action::Match(MatchAction::InviteFriend)}
                    disabled={!play.games.can_command(shell) || is_busy} />
                <Rivals />
            }
            <Choices class="chips" label={say.mode}>
                for mode in GameKind::Match.rulesets() {
                    <Choice label={say.mode_name(mode)} is_chosen={mode == chosen}
                        sends={Action::Panel(PanelAction::MatchMode(mode))} />
                }
            </Choices>
            <Hint text={rules} />
            <ChoiceField label={say.seats}>
                for seats in chosen.min_seats()..=MAX_SEATS {
                    <Choice label={seats.to_string()} is_chosen={seats == play.panels.match_seats}
                        sends={Action::Panel(PanelAction::MatchSeats(seats))} />
                }
            </ChoiceField>
            <ChoiceField label={say.board}>
                for side in SIDES {
                    <Choice label={side.to_string()} is_chosen={side == play.panels.match_side}
                        sends={Action::Panel(PanelAction::MatchSide(side))} />
                }
            </ChoiceField>
            <Button class="primary" icon={Shape::PLUS} label={say.open_a_match}
                sends={Action::Match(open)} disabled={!play.games.can_command(shell) || is_busy} />
            if is_busy {
                <Hint text={say.refusals.not_driver} />
            }
        </>
    }
}

/// A button for each other player, which challenges them.
#[component]
fn Rivals() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let challenge = |rival| Action::Match(MatchAction::Challenge(rival, play.panels.match_mode));
    let membership = &shell.connection.membership;
    let key = membership.key().map(PlayerKey::as_str);
    // A class is still arriving while its first students look at this list.
    let polls = use_poll_count();
    let list = use_private_fetch::<AccountList, _>("api/players", key, polls);
    let Some(Ok(AccountList { players })) = &*list else { return html! {} };
    let rivals: Vec<_> = players.iter().filter(|account| !membership.is(account)).collect();
    html! {
        if !rivals.is_empty() {
            <Hint text={shell.phrases().challenge_a_player} />
            <div class="chips rivals-list" translate="no">
                for rival in rivals {
                    <Button key={rival.player_id.as_str()} icon={Shape::PERSON}
                        label={rival.name.clone()} disabled={!shell.is_online()}
                        sends={challenge(rival.player_id.clone())} />
                }
            </div>
        }
    }
}

/// Gives an open seat to a bot, or keeps it for a guest.
fn fill_seat_buttons(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let disabled = !play.games.can_command(shell) || !play.room().seats().iter().any(Seat::is_open);
    html! {
        <>
            <Hint text={say.give_a_seat} />
            <div class="buttons even">
                for bot in shell.connection.info().into_iter().flat_map(|info| &info.bots) {
                    <Button icon={Shape::PLUS} label={bot.clone()} {disabled}
                        sends={Action::Match(MatchAction::AddBot(bot.clone()))} />
                }
                <Button icon={Shape::PLUS} label={say.guest} {disabled}
                    sends={Action::Match(MatchAction::InvitePerson)} />
                if shell.connection.is_relay_shared() {
                    <Button icon={Shape::PLUS} label={say.guest_ai} {disabled}
                        sends={Action::Match(MatchAction::InviteClient)} />
                }
            </div>
        </>
    }
}

/// What brings a player to each kept seat, and an AI to an open one.
fn invitations(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let seats = play.room().seats();
    let hint =
        if shell.connection.is_relay_shared() { say.invite_own_ai } else { say.invite_an_ai };
    html! {
        <>
            for snake in 0..seats.len() {
                {invitation(app, snake)}
            }
            if seats.iter().any(Seat::is_open) {
                <Hint text={hint} />
                <Snippet text={(say.invitation)(&play.room().room)}
                    copy_label={say.copy_invitation} />
            }
        </>
    }
}

fn invitation(app: &AppState, snake: usize) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let for_an_ai = |ending: String, copy_label| {
        ((say.tell_guest_ai)(snake + 1), (say.invitation)(&play.room().room) + &ending, copy_label)
    };
    let (hint, text, copy_label) = match play.seating.kept_for(play.room(), snake) {
        Some(KeptFor::Person { seat }) => {
            let link = address::guest_link(shell, seat);
            ((say.send_guest_link)(snake + 1), link, say.copy_guest_link)
        }
        // A guest's key stands in for the token.
        Some(KeptFor::Client { seat }) => {
            let access = (say.invitation_access)(&address::for_others("mcp", shell), seat.as_str());
            for_an_ai(access, say.copy_guest_invitation)
        }
        Some(KeptFor::Rematch { player }) if player.kind == PlayerKind::Client => {
            let name = player.label().unwrap_or(&player.name);
            for_an_ai((say.invitation_as)(name), say.copy_invitation)
        }
        _ => return html! {},
    };
    html! { <><Hint text={hint} /><Snippet {text} {copy_label} /></> }
}
