//! This page's part in the room's match: its seat, its keys, and its pending request.

use snake_shared::{
    engine::Direction,
    ids::{HostKey, SeatKey},
    wire::{
        ClientMessage, KeptFor, KeptSeat, PlayerKind, Problem, RefusalCode, RoomState, Seat,
        ServerMessage,
    },
};

use super::{Games, MatchAction, MatchKey, Phase, SeatKeys};
use crate::{
    connection::{ConnectionEvent, Pending},
    live::OwnSnake,
    shell::{Effect, Notice, Shell},
};

#[derive(Debug, Default)]
pub struct Seating {
    keys: SeatKeys,
    /// The snake of this tab's key, whether its seat is taken or only kept.
    own_snake: Option<OwnSnake>,
    kept_seats: Vec<KeptSeat>,
    deadline: Option<Deadline>,
    /// A button does nothing more until the relay has answered it.
    pending: Pending<MatchAction>,
    /// The keys of which the relay has been asked what they open.
    key_checks: Pending<SeatKey>,
    /// The stored keys that have been tried on this game, and open none of its seats.
    useless_keys: Vec<SeatKey>,
    /// Whether the socket closed while a request for a seat was unanswered. The relay may still
    /// grant that seat, so the page keeps asking for it with `find_seat`.
    may_be_seated_late: bool,
}

/// The time at which a match leaves `turn`.
#[derive(Clone, Copy, Debug)]
struct Deadline {
    turn: u32,
    due: f64,
}

impl Seating {
    pub(super) fn new(keys: SeatKeys) -> Self {
        Self { keys, ..Self::default() }
    }

    pub(super) fn keys_for_another_room(&self) -> SeatKeys {
        SeatKeys { matches: self.keys.matches.clone(), ..SeatKeys::default() }
    }

    /// The key of this tab's seat, once the relay has confirmed it.
    pub fn key(&self) -> Option<&SeatKey> {
        self.own_snake.as_ref().map(|own| &own.seat_key)
    }

    /// Whether this page has taken a seat in the room's match.
    pub fn is_seated(&self, room: &RoomState) -> bool {
        self.seated_snake(room).is_some()
    }

    /// Whether a guest link or a rematch keeps a seat for this page.
    pub fn is_invited(&self, room: &RoomState) -> bool {
        self.own_seat(room).is_some_and(|seat| seat.reserved)
    }

    /// Whether this page has a living snake in a running match.
    pub fn is_playing(&self, room: &RoomState) -> bool {
        self.own_snake.as_ref().is_some_and(|own| own.is_playing(room))
    }

    /// Whether this browser opened the room's match.
    pub(super) fn has_host_key(&self, room: &RoomState) -> bool {
        self.host_key(room).is_some()
    }

    /// The living snakes that other tabs of this browser took, if this tab has none.
    pub fn resumable_snakes(&self, room: &RoomState) -> Vec<usize> {
        if self.own_snake.is_some() || !room.has_live_match() {
            return Vec::new();
        }
        let living = room.position.living().map(|(snake, _)| snake);
        living.filter(|&snake| self.stored_key(room, snake).is_some()).collect()
    }

    /// Whom a kept seat waits for. The relay tells only a page that may drive.
    pub fn kept_for(&self, room: &RoomState, snake: usize) -> Option<&KeptFor> {
        let seat = self.kept_seats.iter().find(|seat| seat.snake == snake)?;
        room.is_seat_reserved(snake).then_some(&seat.kept_for)
    }

    /// The time until the match's next turn, in lockstep or in a countdown, or until a league's
    /// duel stops waiting.
    pub fn seconds_left(&self, room: &RoomState, now: f64) -> Option<u32> {
        let Deadline { turn, due } = self.deadline?;
        let is_current = room.has_live_match() && room.position.turn == turn;
        is_current.then(|| ((due - now) / 1000.0).ceil() as u32)
    }

    pub(super) fn seated_snake(&self, room: &RoomState) -> Option<usize> {
        let snake = self.own_snake.as_ref()?.index;
        room.player_of(snake).map(|_| snake)
    }

    pub(super) fn can_take_a_seat(&self, room: &RoomState, may_sit: bool) -> bool {
        let has_open_seat = room.seats().iter().any(Seat::is_open);
        self.is_invited(room) || (may_sit && has_open_seat && !self.is_seated(room))
    }

    pub(super) fn can_steer(&self, room: &RoomState) -> bool {
        self.own_snake.as_ref().is_some_and(|own| own.can_steer(room))
    }

    /// Whether the relay has yet to answer one of the match's buttons.
    pub(super) fn is_arranging(&self) -> bool {
        !self.pending.is_empty()
    }

    /// The action that the relay's current messages are answering.
    pub(super) fn current_action(&self, shell: &Shell) -> Option<&MatchAction> {
        self.pending.get(shell.connection.current_request()?)
    }

    /// The phase of a running match.
    pub(super) fn phase(&self, room: &RoomState, now: f64) -> Phase {
        match self.own_snake.as_ref().filter(|own| own.is_playing(room)) {
            _ if room.is_real_time() && self.seconds_left(room, now) > Some(0) => Phase::Countdown,
            Some(own) if own.is_awaited(room) => Phase::YourMove,
            Some(_) => Phase::Playing,
            None => Phase::Watching,
        }
    }

    fn own_seat<'a>(&self, room: &'a RoomState) -> Option<&'a Seat> {
        room.seats().get(self.own_snake.as_ref()?.index)
    }

    pub(super) fn host_key(&self, room: &RoomState) -> Option<&HostKey> {
        self.keys.host_of(room.game_id.as_ref()?)
    }

    pub(super) fn stored_key(&self, room: &RoomState, snake: usize) -> Option<&SeatKey> {
        let wanted = (room.game_id.as_ref()?, snake);
        self.keys
            .seats()
            .find(|&(game_id, snake, _)| (game_id, snake) == wanted)
            .map(|(.., key)| key)
    }

    /// The latest untried key with which this browser sat in a seat of the same number as a kept
    /// one. It may be from a match in another room.
    fn rematch_key(&self, room: &RoomState) -> Option<&SeatKey> {
        let (.., key) = self.keys.seats().rfind(|&(_, snake, key)| {
            room.is_seat_reserved(snake) && !self.useless_keys.contains(key)
        })?;
        room.has_live_match().then_some(key)
    }

    pub(crate) fn replace_match_keys(&mut self, keys: Vec<MatchKey>) {
        self.keys.matches = keys;
    }

    pub(super) fn update(&mut self, action: MatchAction, room: &RoomState, shell: &mut Shell) {
        if self.pending.contains(&action) {
            return;
        }
        let Some(messages) = self.messages_for(&action, room) else { return };
        for message in messages {
            shell.connection.send(message);
        }
        if matches!(action, MatchAction::Open { .. } | MatchAction::PlayModel(_) | MatchAction::End)
        {
            shell.perform(Effect::ShowBoard);
        }
        self.pending.insert(shell.connection.await_answer(), action);
    }

    pub(super) fn steer(&mut self, direction: Direction, room: &RoomState, shell: &mut Shell) {
        if let Some(own) = &mut self.own_snake {
            own.steer(room, direction);
        }
        self.send_next_move(room, shell);
    }

    fn send_next_move(&mut self, room: &RoomState, shell: &mut Shell) {
        if let Some(message) = self.own_snake.as_mut().and_then(|own| own.next_move(room)) {
            shell.connection.send(message);
        }
    }

    pub(super) fn on_new_game(&mut self, room: &RoomState, shell: &mut Shell) {
        self.own_snake = None;
        self.deadline = None;
        self.kept_seats.clear();
        self.useless_keys.clear();
        // A rematch keeps a seat for the same key.
        if shell.is_online() {
            self.check_key(room, shell);
        }
    }

    /// Follows a message that `games` has already applied.
    pub(super) fn receive(&mut self, message: &ServerMessage, games: &Games, shell: &mut Shell) {
        let room = games.room();
        match message {
            // A socket's first state is followed up when the connection announces it.
            ServerMessage::State(_) if !shell.is_online() => {}
            ServerMessage::State(_) | ServerMessage::Seats { .. } | ServerMessage::End { .. } => {
                self.drop_lost_seat(room, shell);
                ask_for_kept_seats(room, shell);
                if self.may_be_seated_late && shell.connection.is_greeted() {
                    self.find_seat(games, shell);
                }
            }
            ServerMessage::Hosting { host_key } => {
                if let Some(game_id) = room.game_id.clone() {
                    self.remember(MatchKey::Host { game_id, key: host_key.clone() }, shell);
                }
                // Asking only now ensures that the seat is not one of someone else's lobby.
                if self.current_action(shell) == Some(&MatchAction::InviteFriend) {
                    self.update(MatchAction::InvitePerson, room, shell);
                }
            }
            ServerMessage::Invitation { seat }
                if self.current_action(shell) == Some(&MatchAction::InvitePerson) =>
            {
                shell.perform(Effect::CopyInvitation(seat.clone()));
            }
            // The player may have taken this seat on another device, or have been challenged.
            ServerMessage::OwnSeats { seats }
                if self.own_snake.is_none() && seats.iter().any(|seat| seat.room == room.room) =>
            {
                shell.connection.send(ClientMessage::FindSeat);
            }
            ServerMessage::Seated { seat, snake } => self.accept_key(seat, *snake, room, shell),
            ServerMessage::Deadline { turn, ms_left } => {
                let due = shell.now() + f64::from(*ms_left);
                self.deadline = Some(Deadline { turn: *turn, due });
            }
            ServerMessage::KeptSeats { seats } => self.kept_seats.clone_from(seats),
            _ => {}
        }
        self.send_next_move(room, shell);
    }

    /// Returns whether the refusal answers a check of a key, and so needs no further notice.
    pub(super) fn on_refusal(
        &mut self,
        problem: &Problem,
        room: &RoomState,
        shell: &mut Shell,
    ) -> bool {
        let request = shell.connection.current_request();
        let checked_key = request.and_then(|ticket| self.key_checks.get(ticket)).cloned();
        match (problem.code, checked_key, &mut self.own_snake) {
            (
                RefusalCode::BadSeat | RefusalCode::StaleGame | RefusalCode::NotOwner,
                Some(key),
                _,
            ) => {
                self.reject_key(&key, room, shell);
                return true;
            }
            (RefusalCode::Storage, _, Some(own)) => {
                own.take_back_move();
                self.send_next_move(room, shell);
            }
            _ => {}
        }
        false
    }

    pub(super) fn on_connection(
        &mut self,
        event: ConnectionEvent,
        games: &Games,
        shell: &mut Shell,
    ) {
        match event {
            ConnectionEvent::Connected => self.check_key(games.room(), shell),
            ConnectionEvent::Greeted => {
                ask_for_kept_seats(games.room(), shell);
                self.find_seat(games, shell);
            }
            ConnectionEvent::Answered(ticket) => {
                // Someone else may have taken the seat before this page saw it empty.
                if self.pending.get(ticket) == Some(&MatchAction::Leave) {
                    self.check_key(games.room(), shell);
                }
                self.pending.remove(ticket);
                self.key_checks.remove(ticket);
            }
            ConnectionEvent::Lost => {
                self.may_be_seated_late |= self.is_arranging();
                self.deadline = None;
                self.pending.clear();
                self.key_checks.clear();
            }
        }
    }

    /// Asks the relay what this tab's key opens. The key of a link takes precedence.
    fn check_key(&mut self, room: &RoomState, shell: &mut Shell) {
        let tab_key = self.keys.offered.as_ref().or(self.keys.own.as_ref());
        let Some(key) = tab_key.or_else(|| self.rematch_key(room)).cloned() else { return };
        // The relay's refusal would pause a classic game that this page drives.
        if !room.is_match() {
            return self.reject_key(&key, room, shell);
        }
        shell.connection.send(ClientMessage::ResumeSeat { seat: key.clone() });
        self.key_checks.insert(shell.connection.await_answer(), key);
    }

    /// Asks for a seat that this tab may have taken without hearing the answer.
    fn find_seat(&self, games: &Games, shell: &mut Shell) {
        if games.room().has_live_match() && self.keys.own.is_none() && games.can_command(shell) {
            shell.connection.send(ClientMessage::FindSeat);
        }
    }

    /// Records that `key` moves `snake`, whose seat is either taken or kept.
    fn accept_key(&mut self, key: &SeatKey, snake: usize, room: &RoomState, shell: &mut Shell) {
        self.own_snake = Some(OwnSnake::new(key.clone(), snake));
        self.may_be_seated_late = false;
        self.keys.own = Some(key.clone());
        self.keys.offered.take_if(|offered| offered == key);
        self.save_tab_keys(shell);
        if !room.has_live_match() {
            self.drop_lost_seat(room, shell);
        } else if !self.is_invited(room)
            && let Some(game_id) = room.game_id.clone()
        {
            self.remember(MatchKey::Seat { game_id, snake, key: key.clone() }, shell);
            shell.perform(Effect::FocusBoard);
        }
    }

    /// Records that `key` opens nothing. The next key that might is then tried.
    fn reject_key(&mut self, key: &SeatKey, room: &RoomState, shell: &mut Shell) {
        if self.keys.own.take_if(|own| own == key).is_some() {
            self.own_snake = None;
        }
        if self.keys.offered.take_if(|offered| offered == key).is_some() {
            shell.notify(Notice::InvitationExpired);
        }
        self.useless_keys.push(key.clone());
        self.check_key(room, shell);
        self.save_tab_keys(shell);
    }

    /// Gives up a kept seat that has been freed, or whose lobby has closed.
    fn drop_lost_seat(&mut self, room: &RoomState, shell: &mut Shell) {
        let is_lost = self.own_seat(room).is_some_and(|seat| match &seat.player {
            Some(player) => player.kind == PlayerKind::Bot,
            None => !seat.reserved || !room.has_live_match(),
        });
        if is_lost && let Some(key) = self.keys.own.clone() {
            self.reject_key(&key, room, shell);
            if !self.pending.contains(&MatchAction::Leave) {
                shell.notify(Notice::SeatLost);
            }
        }
    }

    fn remember(&mut self, key: MatchKey, shell: &mut Shell) {
        key.clone().add_to(&mut self.keys.matches);
        shell.perform(Effect::SaveMatchKey(key));
    }

    fn save_tab_keys(&self, shell: &mut Shell) {
        let SeatKeys { own, offered, .. } = &self.keys;
        shell.perform(Effect::SaveSeatKeys { own: own.clone(), offered: offered.clone() });
    }
}

fn ask_for_kept_seats(room: &RoomState, shell: &mut Shell) {
    let connection = &mut shell.connection;
    let has_kept_seat = room.has_live_match() && room.seats().iter().any(|seat| seat.reserved);
    if has_kept_seat && connection.can_drive() && connection.is_greeted() {
        connection.send(ClientMessage::GetKeptSeats);
    }
}
