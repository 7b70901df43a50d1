//! What the play screen says over the board in each phase.

use super::{Phase, PlayScreen};
use crate::{
    board::{Caption, Half, Look},
    connection::ConnectionStatus,
    shell::Shell,
};

impl PlayScreen {
    pub fn caption(&self, shell: &Shell) -> Caption {
        let say = shell.phrases();
        let shown = self.shown(shell);
        let room = self.room();
        let card = |title: &str, detail: &str| Caption::new(Look::Card, title).with_detail(detail);
        let banner = |title: &str| Caption::banner(title, shown);
        // A halted game invites a key only if one would work.
        let halted = |title| {
            banner(title).with_detail(if self.can_steer(shell) { say.steer_to_go_on } else { "" })
        };
        match self.phase(shell) {
            Phase::Connecting => banner(say.now_connecting),
            Phase::Refused => match shell.connection.status() {
                ConnectionStatus::Refused(problem) => card(say.no_such_room, &say.problem(problem)),
                _ => card(say.no_such_room, ""),
            },
            Phase::Offline => card(say.offline, say.offline_detail),
            Phase::Ready if self.can_play(shell) => {
                let mode = shell.settings.mode();
                let detail =
                    if mode.is_default() { say.ready_detail } else { say.mode_rules(mode) };
                Caption { half: Some(Half::Lower), ..card(say.ready, detail) }
            }
            Phase::Ready => card(say.no_game_yet, say.no_game_yet_detail),
            Phase::Lobby => {
                let taken = room.seats().iter().filter(|seat| seat.player.is_some()).count();
                let is_invited = self.seating.is_invited(room);
                let title =
                    if is_invited { say.seat_kept_for_you } else { say.waiting_for_players };
                let seats = match self.seating.seconds_left(room, shell.now()) {
                    Some(seconds) => (say.events.forfeit_in)(seconds),
                    None => (say.seats_taken)(taken, room.seats().len()),
                };
                card(title, &say.in_mode(room.position.rules, &seats))
            }
            Phase::Countdown => {
                let seconds = self.seating.seconds_left(room, shell.now()).unwrap_or(0);
                Caption::new(Look::Countdown, seconds.to_string())
            }
            Phase::Playing if self.seating.is_playing(room) && !self.can_steer(shell) => {
                banner(say.others_move)
            }
            Phase::Playing => Caption::new(Look::Unseen, say.playing),
            Phase::Paused if self.games.is_autopilot_driving() => {
                banner(say.paused).with_detail(say.autopilot_waits)
            }
            Phase::Paused if self.awaits_first_key() => {
                banner(say.ready).with_detail(say.events.steer_to_start)
            }
            Phase::Paused => halted(say.paused),
            Phase::Unattended => halted(say.nobody_is_driving),
            // The banner holds the buttons that resume a seat.
            Phase::Watching if !self.seating.resumable_snakes(room).is_empty() => {
                banner(say.watching)
            }
            Phase::Watching => match Caption::own_death(shown, say) {
                Some(death) => banner(&death),
                None => Caption::new(Look::Unseen, say.watching),
            },
            Phase::YourMove => banner(say.your_move),
            Phase::Over => {
                let result = Caption::result(shown, shell.is_best_game(shown.room), say);
                let is_loss = self.standing().is_some_and(|standing| standing.is_loss);
                if is_loss && shown.room.position.winner().is_none() {
                    Caption { look: Look::LostCard, title: say.you_lose.into(), ..result }
                } else {
                    result
                }
            }
        }
    }

    /// Whether the game on the board is an attempt, or one against a ghost, and has had no step.
    fn awaits_first_key(&self) -> bool {
        let shown = self.games.live().shown();
        shown.position.turn == 0 && (shown.is_attempt() || self.ghost().is_some())
    }
}
