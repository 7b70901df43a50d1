//! What the page sends over its socket, and what it does with the relay's messages.

use std::rc::Rc;

use snake_shared::wire::{
    ClientMessage, ExtraClientMessage, Problem, RefusalCode, ServerMessage, Status, ToolCallLog,
};

use super::{Connection, Effect, Load, Match, Model, Notice, Panel, Resource, watchdog::Alarm};
use crate::live::{OwnSnake, Speed};

const TRAFFIC_CALLS: usize = 100;

impl Model {
    pub(super) fn send(&mut self, message: ClientMessage) {
        self.remote.outbox.push(message);
    }

    pub(super) fn hello(&mut self) {
        let player = Some(self.settings.name.clone()).filter(|name| !name.trim().is_empty());
        self.send(ClientMessage::Hello { token: self.keys.token.clone(), player });
    }

    pub(super) fn tell_pace(&mut self) {
        let step_by_step = self.settings.speed == Speed::Step;
        self.effects.push(Effect::SendExtra(ExtraClientMessage::Pace { step_by_step }));
    }

    pub(super) fn follow(&mut self) {
        let traffic = self.can_drive && self.forms.panel == Panel::Traffic;
        self.send(ClientMessage::Follow { plan: self.settings.show_plan, traffic });
    }

    pub(super) fn receive(&mut self, message: ServerMessage) {
        self.watchdog.hear(self.now);
        let last_game = self.room().game_id.clone();
        self.remote.receive(&message, self.now);
        if self.is_online() && last_game != self.room().game_id {
            self.leave_match();
        }
        if let Some(Load::Ready(replay)) = &mut self.replay {
            replay.extend(&self.remote);
        }
        match message {
            ServerMessage::State(_) if !self.is_online() => self.connect(),
            ServerMessage::Welcome { viewer, can_drive } => {
                (self.remote.viewer, self.can_drive) = (Some(viewer), can_drive);
                self.follow();
            }
            ServerMessage::Traffic { calls } => calls.into_iter().for_each(|call| self.log(call)),
            ServerMessage::Hosting { host_key } => {
                self.keys.host_key = Some(host_key);
                self.effects.push(Effect::SaveKeys);
            }
            ServerMessage::Seated { seat, snake } => {
                self.own_snake = Some(OwnSnake::new(seat.clone(), snake));
                (self.keys.seat, self.keys.offered_seat) = (Some(seat), None);
                self.is_resuming_seat = false;
                self.effects.extend([Effect::SaveKeys, Effect::FocusBoard]);
            }
            ServerMessage::Invitation { seat } => self.invitation = Some(seat),
            ServerMessage::Error(problem) => self.refused(problem),
            _ => {}
        }
    }

    fn connect(&mut self) {
        self.connection = Connection::Online;
        self.traffic.clear();
        if let Some(id) = self.keys.tab.clone() {
            self.effects.push(Effect::SendExtra(ExtraClientMessage::Tab { id, browser: None }));
        }
        self.hello();
        self.tell_pace();
        self.effects.push(Effect::Fetch(Resource::Info));
        let has_match = self.room().arena.is_some();
        // A guest who opens the link again after the match has begun is already seated.
        let offered =
            self.keys.offered_seat.clone().filter(|_| self.room().status != Status::Ready);
        match offered.or(self.keys.seat.clone()) {
            Some(seat) if has_match => {
                self.is_resuming_seat = true;
                self.send(ClientMessage::ResumeSeat { seat });
            }
            _ => self.own_snake = None,
        }
    }

    pub(super) fn check_connection(&mut self) {
        if !self.is_online() {
            return;
        }
        match self.watchdog.check(self.remote.has_unconfirmed_steps(), self.now) {
            Some(Alarm::Probe) => self.send(ClientMessage::GetState),
            Some(Alarm::Dead) => {
                self.disconnect();
                self.effects.push(Effect::Reconnect);
            }
            None => {}
        }
    }

    pub(super) fn disconnect(&mut self) {
        if !matches!(self.connection, Connection::Refused(_)) {
            self.connection = Connection::Offline;
        }
        self.remote.viewer = None;
        self.remote.roll_back();
    }

    fn refused(&mut self, problem: Problem) {
        use RefusalCode::*;
        match problem.known_code() {
            Some(BadRoom) => {
                self.connection = Connection::Refused(problem);
                self.effects.push(Effect::CloseSocket);
            }
            Some(BadSeat | NoMatch) if std::mem::take(&mut self.is_resuming_seat) => {
                self.leave_match();
            }
            // Steps that were on their way when the game moved on: the board shows as much.
            Some(WrongTurn | StaleGame | GameOver | AlreadyMoved | Eliminated) => {}
            code => {
                if let (Some(Storage), Some(own_snake)) = (code, &mut self.own_snake) {
                    own_snake.take_back_move();
                }
                self.notify(Notice::Problem(problem));
            }
        }
    }

    fn log(&mut self, call: ToolCallLog) {
        match self.traffic.binary_search_by_key(&call.id, |known| known.id) {
            Ok(index) => self.traffic[index] = Rc::new(call),
            Err(index) => self.traffic.insert(index, Rc::new(call)),
        }
        if self.traffic.len() > TRAFFIC_CALLS {
            self.traffic.remove(0);
        }
    }

    fn leave_match(&mut self) {
        (self.own_snake, self.invitation, self.keys.seat, self.keys.host_key) =
            (None, None, None, None);
        self.effects.push(Effect::SaveKeys);
    }

    pub(super) fn arrange_match(&mut self, button: Match) {
        let message = match button {
            Match::Open => {
                self.remote.pause();
                ClientMessage::StartMatch {
                    seats: Some(self.forms.match_seats),
                    side: Some(self.forms.match_side.into()),
                    bots: Vec::new(),
                    turn_timeout_s: None,
                }
            }
            Match::AddBot(bot) => ClientMessage::AddBot { bot },
            Match::Invite => ClientMessage::Invite,
            Match::Join => ClientMessage::JoinMatch { seat: self.keys.offered_seat.clone() },
            Match::End => ClientMessage::End {
                game_id: self.room().game_id.clone().unwrap_or_default(),
                host_key: self.keys.host_key.clone(),
            },
        };
        self.send(message);
    }
}
