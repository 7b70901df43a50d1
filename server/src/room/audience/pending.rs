//! The messages that wait for the next broadcast, merged as far as they can be.

use snake_shared::wire::{ServerMessage, Step};

/// The messages that wait for the next broadcast.
#[derive(Default)]
pub struct PendingBroadcast(Vec<ServerMessage>);

impl PendingBroadcast {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self) -> Vec<ServerMessage> {
        std::mem::take(&mut self.0)
    }

    pub fn push(&mut self, message: ServerMessage) {
        use ServerMessage::{Control, Seats, Step as One, Steps};
        match (self.0.last_mut(), message) {
            (Some(Steps { steps, .. }), One { step, .. }) => steps.push(step),
            (Some(last @ One { .. }), One { turn, step }) => {
                *last = Steps { turn: turn - 1, steps: vec![take_step(last), step] };
            }
            (Some(last @ Control(_)), latest @ Control(_))
            | (Some(last @ Seats { .. }), latest @ Seats { .. }) => *last = latest,
            (_, message) => self.0.push(message),
        }
    }
}

fn take_step(message: &mut ServerMessage) -> Step {
    match message {
        ServerMessage::Step { step, .. } => std::mem::take(step),
        _ => Step::default(),
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::{engine::Direction, wire::Control};

    use super::*;

    fn step(direction: Direction) -> Step {
        Step { moves: vec![direction], ..Step::default() }
    }

    #[test]
    fn consecutive_steps_merge_and_keep_their_place_among_other_messages() {
        let mut pending = PendingBroadcast::default();
        let moves = [Direction::Up, Direction::Left, Direction::Down];
        for (turn, direction) in (7..).zip(moves) {
            pending.push(ServerMessage::Step { turn, step: step(direction) });
        }
        pending.push(ServerMessage::Control(Control { tick_ms: Some(5), ..Control::default() }));
        pending.push(ServerMessage::Control(Control::default()));
        pending.push(ServerMessage::Step { turn: 10, step: step(Direction::Right) });

        let expected = [
            ServerMessage::Steps { turn: 7, steps: moves.map(step).into() },
            ServerMessage::Control(Control::default()),
            ServerMessage::Step { turn: 10, step: step(Direction::Right) },
        ];
        assert_eq!(pending.take(), expected);
    }
}
