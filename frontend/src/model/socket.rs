//! What the page sends over its socket, and what it does with the relay's messages.

use snake_shared::wire::{ClientMessage, Problem, RefusalCode, ServerMessage, Status};

use super::{
    Connection, Effect, Model, Notice, Panel, Resource,
    requests::{Request, Requests},
    traffic::Traffic,
    watchdog::Alarm,
};
use crate::live::Speed;

impl Model {
    /// The token that the page presents to the relay.
    pub fn token(&self) -> Option<&str> {
        self.tokens.first().map(String::as_str)
    }

    /// Whether the relay has said what this page may do.
    pub(super) fn is_greeted(&self) -> bool {
        self.is_online() && !self.requests.contains(&Request::Greeting)
    }

    pub(super) fn send(&mut self, message: ClientMessage) {
        self.remote.outbox.push(message);
    }

    pub(super) fn flush(&mut self) {
        self.effects.extend(self.remote.outbox.drain(..).map(Effect::Send));
    }

    /// Ends the messages of `request`, which is not made again until the relay has answered them.
    pub(super) fn await_answer(&mut self, request: Request) {
        if self.is_online() {
            self.requests.push(request);
            self.send(ClientMessage::Ping);
        }
    }

    pub(super) fn hello(&mut self) {
        let (token, player) = (self.token().map(str::to_owned), self.settings.player());
        self.send(ClientMessage::Hello { token, player });
    }

    pub(super) fn tell_pace(&mut self) {
        let step_by_step = self.settings.speed == Speed::Step;
        self.send(ClientMessage::Pace { step_by_step });
    }

    pub(super) fn follow(&mut self) {
        let traffic = self.can_drive && self.is_greeted() && self.forms.panel == Panel::Traffic;
        self.send(ClientMessage::Follow { plan: self.settings.show_plan, traffic });
    }

    pub(super) fn receive(&mut self, message: ServerMessage) {
        self.watchdog.hear(self.now);
        let (last_game, was_lobby) =
            (self.room().game_id.clone(), self.room().status == Status::Ready);
        self.remote.receive(&message, self.now);
        if last_game != self.room().game_id {
            (self.own_snake, self.deadline, self.kept_seats) = Default::default();
            // A rematch keeps a seat for the same key.
            if self.is_online() {
                self.check_seat();
            }
        }
        self.extend_replay();
        match message {
            ServerMessage::State(_) if !self.is_online() => self.connect(),
            ServerMessage::State(_) | ServerMessage::Seats { .. } | ServerMessage::End { .. } => {
                self.follow_seats(was_lobby)
            }
            ServerMessage::Welcome { viewer, can_drive } => {
                (self.remote.viewer, self.can_drive) = (Some(viewer), can_drive);
            }
            ServerMessage::Traffic { calls } => {
                calls.into_iter().for_each(|call| self.traffic.record(call));
            }
            ServerMessage::Hosting { host_key } => self.remember_key(host_key.as_str(), None),
            ServerMessage::Seated { seat, snake } => self.accept_seat(seat, snake),
            ServerMessage::Error(problem) => self.refused(problem),
            ServerMessage::Pong => self.finish_request(),
            ServerMessage::Deadline { turn, ms_left } => {
                self.deadline = Some((turn, self.now + f64::from(ms_left)));
            }
            ServerMessage::KeptSeats { seats } => self.kept_seats = seats,
            ServerMessage::Standing(standing) => self.hear_standing(standing),
            _ => {}
        }
    }

    fn finish_request(&mut self) {
        if self.requests.finish() == Some(Request::Greeting) {
            self.finish_greeting();
        }
    }

    fn connect(&mut self) {
        (self.connection, self.traffic) = (Connection::Online, Traffic::default());
        let (id, browser) = (self.keys.tab.clone(), Some(self.keys.browser.clone()));
        self.send(ClientMessage::Tab { id, browser });
        self.tell_pace();
        self.tokens = self.keys.tokens();
        self.greet();
        self.check_seat();
        self.fetch_what_failed();
    }

    fn greet(&mut self) {
        self.hello();
        self.await_answer(Request::Greeting);
    }

    fn finish_greeting(&mut self) {
        if !self.can_drive && self.tokens.len() > 1 {
            self.tokens.remove(0);
            return self.greet();
        }
        if let Some(token) = self.tokens.first().filter(|_| self.can_drive) {
            (self.keys.token, self.keys.offered_token) = (Some(token.clone()), None);
            self.effects.extend([Effect::SaveToken(token.clone()), Effect::SaveTabKeys]);
        }
        self.follow();
        self.ask_for_kept_seats();
        self.find_seat();
        self.effects.push(Effect::Fetch(Resource::Info));
    }

    pub(super) fn check_connection(&mut self) {
        if !self.is_online() {
            return;
        }
        if self.info_retry.take_if_due(self.now) {
            self.effects.push(Effect::Fetch(Resource::Info));
        }
        let is_expectant = self.requests.oldest().is_some()
            || self.remote.has_unconfirmed_play()
            || self.is_playing_in_match()
            || self.is_loading();
        match self.watchdog.check(is_expectant, self.now) {
            Some(Alarm::Probe) => self.await_answer(Request::Probe),
            Some(Alarm::Dead) => {
                self.disconnect();
                self.effects.push(Effect::Reconnect);
            }
            None => {}
        }
    }

    pub(super) fn disconnect(&mut self) {
        if self.is_online() {
            self.give_up_loading();
            self.forget_pending_review();
        }
        if !matches!(self.connection, Connection::Refused(_)) {
            self.connection = Connection::Offline;
        }
        self.may_be_seated_late |= self.requests.has_one_about_a_match();
        (self.remote.viewer, self.deadline, self.requests) = (None, None, Requests::default());
        self.remote.roll_back();
    }

    fn refused(&mut self, problem: Problem) {
        use RefusalCode::*;
        match (problem.code, self.requests.oldest().cloned()) {
            (BadRoom, _) => {
                self.connection = Connection::Refused(problem);
                self.effects.push(Effect::CloseSocket);
            }
            (BadSeat | StaleGame, Some(Request::SeatCheck(key))) => self.reject_seat(&key),
            // Steps that were on their way when the game moved on: the board shows as much.
            (WrongTurn | StaleGame | GameOver | AlreadyMoved | Eliminated, _) => {}
            (code, _) => {
                if let (Storage, Some(own_snake)) = (code, &mut self.own_snake) {
                    own_snake.take_back_move();
                }
                if self.requests.refuse() {
                    self.notify(Notice::Problem(problem));
                }
            }
        }
    }
}
