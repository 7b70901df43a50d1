//! Coalescing the messages that wait for the next broadcast.

use snake_shared::wire::ServerMessage;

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

    /// Appends `message`. Consecutive steps merge into one message, and a `Control` or `Seats`
    /// replaces one of its kind that is directly before it.
    pub fn push(&mut self, message: ServerMessage) {
        use ServerMessage::{Control, Seats, Step, Steps};
        match (self.0.last_mut(), message) {
            (Some(Steps { steps, .. }), Step { step, .. }) => steps.push(step),
            (Some(Step { turn, step: first }), Step { step: second, .. }) => {
                let merged = Steps { turn: *turn, steps: vec![std::mem::take(first), second] };
                self.0.pop();
                self.0.push(merged);
            }
            (Some(last @ Control(_)), latest @ Control(_))
            | (Some(last @ Seats { .. }), latest @ Seats { .. }) => *last = latest,
            (_, message) => self.0.push(message),
        }
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::{
        engine::Direction,
        wire::{Control, Step},
    };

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
