//! Playing in an event, and playing against a ghost. Both begin on one screen and go on in a room.

use snake_shared::{
    ids::EventName,
    record::Record,
    wire::{SeatStage, Status},
};
use snake_solver::retry::MatchRetry;

use super::{AccountAction, AppState, Shared};
use crate::{
    live::Ghost,
    route::{Route, Screen},
    screens::{
        event::EventAction,
        play::{MatchAction, Opening},
    },
    shell::Notice,
};

impl AppState {
    pub(super) fn act_on_event(&mut self, action: EventAction) {
        match (&action, self.event.load().ready()) {
            (EventAction::Attempt, Some(view)) => {
                let race = view.report.name.clone();
                self.go_to_room_to_play_in();
                self.play.open_when_greeted(Opening::Attempt(race), &mut self.shell);
            }
            _ => self.event.send(Some(action), &mut self.shell),
        }
    }

    /// Starts a game on the seed of `record`, in which its snake `seat` is the ghost.
    pub(super) fn beat(&mut self, record: Shared<Record>, seat: usize) {
        let end = match record.verify() {
            Ok(end) => end,
            Err(error) => return self.shell.notify(Notice::BadFile(error)),
        };
        let opening = match record.seed {
            Some(seed) if record.start.rules.is_classic() => {
                Opening::Position(Box::new(record.start.clone()), seed)
            }
            _ => match MatchRetry::of(&record, record.start.turn, seat, &|_| false) {
                Some(retry) => Opening::Match(MatchAction::Retry(retry.into())),
                None => return,
            },
        };
        self.go_to_room_to_play_in();
        self.play.ghost = Some(Ghost::new(record, &end, seat));
        self.play.open_when_greeted(opening, &mut self.shell);
    }

    /// Polls the event that the screen shows, or whose game this page has just played.
    pub(super) fn follow_event(&mut self) {
        let room = self.play.room();
        let shows_own_result =
            self.shell.shows_play() && room.status == Status::Over && self.play.has_played();
        let wanted: Option<&EventName> = match &self.shell.route.screen {
            Screen::Event(name) if self.shell.admission.is_none() => Some(name),
            _ if shows_own_result => room.event.as_ref(),
            _ => None,
        };
        self.event.follow(wanted.cloned().as_ref(), &mut self.shell);
    }

    /// Takes the seat of a league's duel that is waiting for this page, in whichever room that is.
    ///
    /// A hidden page does not, because its snake would set off with nobody to steer it.
    pub(super) fn answer_call_to_duel(&mut self) {
        let shell = &self.shell;
        let membership = &shell.connection.membership;
        let room = match &membership.seats {
            Some(seats) => {
                let mut duels = seats.iter().filter(|seat| seat.event.is_some());
                duels.find(|seat| seat.stage == SeatStage::Kept).map(|seat| &seat.room)
            }
            // The relay lists no seats for a page without a key, which goes by the event instead.
            None if membership.is_player() => None,
            None => self.event.load().ready().and_then(|view| view.you.room.as_ref()),
        };
        let is_busy = shell.is_hidden || self.play.seating.is_playing(self.play.room());
        match room.cloned() {
            Some(_) if is_busy => {}
            Some(room) if room != shell.route.room => {
                self.update_account(AccountAction::Accept(room))
            }
            Some(_) if !self.play.is_in_match() => {
                self.play.open_when_greeted(Opening::Match(MatchAction::Join), &mut self.shell);
            }
            Some(_) | None => {}
        }
    }

    /// Shows this page's room if a new game there would disturb nobody, and otherwise its own.
    fn go_to_room_to_play_in(&mut self) {
        let connection = &self.shell.connection;
        let may_have_a_room = connection.is_operator() || connection.membership.is_player();
        if may_have_a_room && self.play.is_room_anothers(&self.shell) {
            self.navigate(Route::play_in(connection.own_room()));
        } else if !self.shell.shows_play() {
            self.navigate(self.shell.route_to(Screen::Play));
        }
    }
}
