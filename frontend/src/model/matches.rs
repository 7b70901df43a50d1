//! This page's part in a match: its seat, its keys, and the buttons that arrange one.

use snake_shared::{
    engine::Size,
    ids::SeatKey,
    wire::{ClientMessage, KeptFor, PlayerKind, Seat, Status},
};

use super::{Effect, Match, MatchKey, Model, Notice, Screen, requests::Request};
use crate::live::OwnSnake;

impl Model {
    /// Whether this page has taken a seat in the room's match.
    pub fn is_seated(&self) -> bool {
        self.own_seat().is_some_and(|seat| seat.player.is_some())
    }

    /// Whether a seat is kept for this page, by a guest link or a rematch.
    pub fn is_invited(&self) -> bool {
        self.own_seat().is_some_and(|seat| seat.reserved)
    }

    pub fn can_take_a_seat(&self) -> bool {
        let has_open_seat = self.room().seats().iter().any(Seat::is_open);
        self.is_invited() || (!self.is_seated() && has_open_seat && self.can_command())
    }

    pub fn is_playing_in_match(&self) -> bool {
        self.own_snake.as_ref().is_some_and(|own| own.is_playing(self.room()))
    }

    /// This page's snake, if the board shows the live match.
    pub fn own_snake_index(&self) -> Option<usize> {
        let is_live = self.replay.is_none() && self.puzzle().is_none() && !self.is_local();
        self.own_snake.as_ref().filter(|_| is_live && self.is_seated()).map(|own| own.index)
    }

    /// The living snakes that other tabs of this browser took, if this one has none.
    pub fn resumable_snakes(&self) -> impl Iterator<Item = usize> {
        let room = self.room();
        let may_resume = self.is_online() && room.has_live_match() && self.own_snake.is_none();
        let living = room.position.living().map(|(snake, _)| snake);
        living.filter(move |&snake| may_resume && self.match_key(Some(snake)).is_some())
    }

    /// Whether this browser opened the room's match.
    pub fn is_host(&self) -> bool {
        self.match_key(None).is_some()
    }

    /// Whom a kept seat waits for. Only a page that may drive is told.
    pub fn kept_for(&self, snake: usize) -> Option<&KeptFor> {
        let is_kept = self.room().is_seat_kept(snake);
        self.kept_seats.iter().find(|it| is_kept && it.snake == snake).map(|it| &it.kept_for)
    }

    /// The time until the match's next turn, in lockstep or in a countdown.
    pub fn seconds_left(&self) -> Option<u32> {
        let (room, (turn, due)) = (self.room(), self.deadline?);
        let is_current = room.status == Status::Running && room.position.turn == turn;
        is_current.then(|| ((due - self.now) / 1000.0).ceil() as u32)
    }

    pub(super) fn own_seat_key(&self) -> Option<SeatKey> {
        self.own_snake.as_ref().map(|own| own.seat_key.clone())
    }

    fn own_seat(&self) -> Option<&Seat> {
        self.room().seats().get(self.own_snake.as_ref()?.index)
    }

    fn match_key(&self, snake: Option<usize>) -> Option<String> {
        let game_id = self.room().game_id.as_ref()?;
        let is_wanted = |key: &&MatchKey| key.game_id == *game_id && key.snake == snake;
        self.keys.matches.iter().find(is_wanted).map(|it| it.key.clone())
    }

    pub(super) fn arrange_match(&mut self, button: Match) {
        let request = Request::Match(button.clone());
        if self.requests.contains(&request) {
            return;
        }
        let (game_id, seat) = (self.game_id(), self.own_seat_key());
        match button {
            Match::Open => {
                self.open_match(self.forms.match_seats, self.forms.match_side, Vec::new());
                self.effects.push(Effect::ShowBoard);
            }
            Match::PlayBot(bot) => {
                self.open_match(2, Size::ARENA.width(), vec![bot.name().to_owned()]);
                self.send(ClientMessage::JoinMatch { seat: None });
            }
            Match::Rematch => {
                self.send(ClientMessage::Rematch { game_id });
                // Also if a rival asked first, and the relay refuses to open a second.
                if seat.is_some() {
                    self.send(ClientMessage::JoinMatch { seat });
                }
            }
            Match::AddBot(bot) => self.send(ClientMessage::AddBot { bot }),
            Match::InvitePerson => self.send(ClientMessage::Invite),
            Match::InviteClient => self.send(ClientMessage::InviteClient),
            Match::Free(snake) => self.send(ClientMessage::FreeSeat { game_id, snake }),
            Match::Join => self.send(ClientMessage::JoinMatch { seat }),
            Match::Resume(snake) => {
                let seat = self.match_key(Some(snake)).unwrap_or_default().into();
                self.send(ClientMessage::ResumeSeat { seat });
            }
            Match::End => {
                match self.match_key(None) {
                    None => self.send(ClientMessage::EndMatch { game_id }),
                    Some(key) => {
                        self.send(ClientMessage::End { game_id, host_key: Some(key.into()) })
                    }
                }
                self.effects.push(Effect::ShowBoard);
            }
        }
        self.await_answer(request);
    }

    fn open_match(&mut self, seats: usize, side: u8, bots: Vec<String>) {
        self.remote.pause();
        let (seats, side) = (Some(seats), Some(side.into()));
        self.send(ClientMessage::StartMatch { seats, side, bots, turn_timeout_s: None });
    }

    /// Asks the relay what this tab's key opens now. A link's comes first.
    pub(super) fn check_seat(&mut self) {
        let own = self.keys.offered_seat.clone().or(self.keys.seat.clone());
        let Some(seat) = own.or(self.key_for_rematch()) else { return };
        // The relay's refusal would pause a classic game that this page drives.
        if !self.room().is_match() {
            return self.reject_seat(&seat);
        }
        self.send(ClientMessage::ResumeSeat { seat: seat.clone() });
        self.await_answer(Request::SeatCheck(seat));
    }

    /// The key with which this browser last sat in one of the seats that are kept.
    fn key_for_rematch(&self) -> Option<SeatKey> {
        let is_kept = |snake| self.room().is_seat_kept(snake);
        let key = self.keys.matches.iter().rfind(|key| key.snake.is_some_and(is_kept));
        key.filter(|_| self.room().has_live_match()).map(|it| it.key.as_str().into())
    }

    /// Asks for the seat that this tab may have taken without hearing of it.
    pub(super) fn find_seat(&mut self) {
        if self.room().has_live_match() && self.keys.seat.is_none() && self.can_command() {
            self.send(ClientMessage::FindSeat);
        }
    }

    /// Hears that `key` moves `snake`, whose seat is either taken or kept.
    pub(super) fn accept_seat(&mut self, key: SeatKey, snake: usize) {
        self.own_snake = Some(OwnSnake::new(key.clone(), snake));
        self.keys.offered_seat.take_if(|offered| *offered == key);
        (self.keys.seat, self.may_be_seated_late) = (Some(key.clone()), false);
        self.effects.push(Effect::SaveTabKeys);
        if !self.room().has_live_match() {
            self.drop_lost_seat();
        } else if !self.is_invited() {
            self.remember_key(key.as_str(), Some(snake));
            self.effects.push(Effect::FocusBoard);
        }
    }

    /// Hears that `key` opens nothing.
    pub(super) fn reject_seat(&mut self, key: &SeatKey) {
        if self.keys.seat.take_if(|seat| seat == key).is_some() {
            self.own_snake = None;
        }
        if self.keys.offered_seat.take_if(|offered| offered == key).is_some() {
            self.notify(Notice::InvitationExpired);
            self.check_seat();
        }
        self.effects.push(Effect::SaveTabKeys);
    }

    pub(super) fn remember_key(&mut self, key: &str, snake: Option<usize>) {
        let key = MatchKey { game_id: self.game_id(), snake, key: key.to_owned() };
        key.clone().add_to(&mut self.keys.matches);
        self.effects.push(Effect::SaveMatchKey(key));
    }

    /// Follows a change of the seats. `was_lobby` is whether the room had a lobby before it.
    pub(super) fn follow_seats(&mut self, was_lobby: bool) {
        self.drop_lost_seat();
        self.ask_for_kept_seats();
        if self.may_be_seated_late && self.is_greeted() {
            self.find_seat();
        }
        let is_away = self.route.screen != Screen::Play || self.replay.is_some();
        if was_lobby && is_away && self.is_playing_in_match() {
            self.visit(Screen::Play);
        }
    }

    pub(super) fn ask_for_kept_seats(&mut self) {
        let room = self.room();
        let has_kept_seat = room.has_live_match() && room.seats().iter().any(|seat| seat.reserved);
        if has_kept_seat && self.can_drive && self.is_greeted() {
            self.send(ClientMessage::GetKeptSeats);
        }
    }

    /// A kept seat is lost when it is freed, or when its lobby closes.
    fn drop_lost_seat(&mut self) {
        let is_lost = self.own_seat().is_some_and(|seat| match &seat.player {
            Some(player) => player.kind == PlayerKind::Bot,
            None => !seat.reserved || !self.room().has_live_match(),
        });
        if let Some(key) = self.keys.seat.clone().filter(|_| is_lost) {
            self.reject_seat(&key);
            self.notify(Notice::SeatLost);
        }
    }

    pub(super) fn settle_match(&mut self) {
        let room = &self.remote.confirmed;
        if let Some(message) = self.own_snake.as_mut().and_then(|own| own.next_move(room)) {
            self.send(message);
        }
    }
}
