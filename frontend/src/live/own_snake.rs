//! This page's snake in a match, where the relay is the clock.

use snake_shared::{
    engine::Direction,
    ids::SeatKey,
    wire::{ClientMessage, RoomState, Status},
};

use super::steering::Steering;

#[derive(Debug)]
pub struct OwnSnake {
    /// The snake's index among the snakes and the seats.
    pub index: usize,
    pub seat_key: SeatKey,
    steering: Steering,
    /// The last move sent, with its turn. The first move of a turn stands, so later keys wait.
    sent: Option<(u32, Direction)>,
}

impl OwnSnake {
    pub fn new(seat_key: SeatKey, index: usize) -> Self {
        Self { index, seat_key, steering: Steering::default(), sent: None }
    }

    pub fn is_playing(&self, room: &RoomState) -> bool {
        room.status == Status::Running
            && room.position.snakes.get(self.index).is_some_and(|snake| snake.is_alive())
    }

    /// Whether a lockstep turn is waiting for this page. After a reload only the relay knows.
    pub fn is_awaited(&self, room: &RoomState) -> bool {
        room.seats().get(self.index).is_some_and(|seat| seat.thinking)
            && self.standing_move(room).is_none()
    }

    /// Whether a key would do anything. A lockstep turn can take minutes, so no key is queued in
    /// one.
    pub fn can_steer(&self, room: &RoomState) -> bool {
        self.is_playing(room) && (room.is_real_time() || self.is_awaited(room))
    }

    /// The move that stands for the coming turn.
    fn standing_move(&self, room: &RoomState) -> Option<Direction> {
        self.sent.filter(|&(turn, _)| turn > room.position.turn).map(|(_, direction)| direction)
    }

    pub fn steer(&mut self, room: &RoomState, direction: Direction) {
        if !self.can_steer(room) {
            return;
        }
        let snake = &room.position.snakes[self.index];
        if room.is_real_time() {
            self.steering.turn(self.standing_move(room).unwrap_or(snake.direction), direction);
        } else if !room.position.is_reversal(self.index, direction) {
            self.steering.step(direction, direction);
        }
    }

    /// Forgets a move that the relay could not save, so that another can be made for that turn.
    pub fn take_back_move(&mut self) {
        self.sent = None;
    }

    /// The next queued move, once the turn before it has resolved.
    pub fn next_move(&mut self, room: &RoomState) -> Option<ClientMessage> {
        if !self.is_playing(room) || self.standing_move(room).is_some() {
            return None;
        }
        let direction = self.steering.pop()?;
        let turn = room.position.turn + 1;
        self.sent = Some((turn, direction));
        Some(ClientMessage::Move { seat: self.seat_key.clone(), turn, direction })
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::{engine::Direction::*, wire::Seat};

    use super::*;
    use crate::testing::{duel, step};

    fn room(pace_ms: Option<u32>) -> RoomState {
        let seat = Seat { thinking: pace_ms.is_none(), ..Seat::default() };
        duel([seat.clone(), seat], pace_ms)
    }

    fn resolve(room: &mut RoomState, own: Direction) {
        let mut both = step(own);
        both.moves.push(Right);
        room.apply_step(room.position.turn + 1, &both).unwrap();
    }

    fn sent(turn: u32, direction: Direction) -> Option<ClientMessage> {
        Some(ClientMessage::Move { seat: "key".into(), turn, direction })
    }

    #[test]
    fn a_move_that_was_not_saved_can_be_made_again() {
        let room = room(None);
        let mut own = OwnSnake::new("key".into(), 0);
        for direction in [Up, Down] {
            own.steer(&room, direction);
            assert_eq!(own.next_move(&room), sent(1, direction));
            own.take_back_move();
        }
    }

    #[test]
    fn a_second_key_waits_for_the_next_paced_turn_and_is_dropped_in_lockstep() {
        for (pace_ms, second) in [(Some(200), sent(2, Left)), (None, None)] {
            let mut room = room(pace_ms);
            let mut own = OwnSnake::new("key".into(), 0);
            own.steer(&room, Up);
            assert_eq!(own.next_move(&room), sent(1, Up));
            own.steer(&room, Left);
            assert_eq!(own.next_move(&room), None);
            resolve(&mut room, Up);
            assert_eq!(own.next_move(&room), second);
        }
    }
}
