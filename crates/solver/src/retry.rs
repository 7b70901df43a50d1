//! Playing a finished match again from one of its turns.

use snake_shared::{
    engine::{Position, Seed},
    record::Record,
    wire::{Player, PlayerKind},
};

use crate::bots::BuiltInBot;

/// The bot that plays for a rival who cannot be there again.
const STAND_IN: BuiltInBot = BuiltInBot::Strong;

/// The start of a second try at a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchRetry {
    pub position: Position,
    pub seed: Seed,
    /// The snake that gets another chance.
    pub snake: usize,
    /// The bots that play the other snakes, in seat order.
    pub bots: Vec<String>,
}

impl MatchRetry {
    /// The snake to play again in a match that had no death: a living one, and if possible not that
    /// of a built-in bot.
    pub fn default_snake(record: &Record) -> usize {
        record
            .start
            .living()
            .map(|(seat, _)| seat)
            .min_by_key(|&seat| BuiltInBot::has_seat(&record.players, seat))
            .unwrap_or(0)
    }

    /// The retry of the verified `record` in which `snake` plays on from `turn`. A built-in bot
    /// plays again, and so does a webhook if `is_available` accepts its name.
    ///
    /// It is `None` unless the match has a seed, and that snake had a move to make on that turn.
    pub fn of(
        record: &Record,
        turn: u32,
        snake: usize,
        is_available: &dyn Fn(&str) -> bool,
    ) -> Option<Self> {
        let mut position = record.state_on(turn)?.position;
        position.end_reason.take_if(|reason| reason.is_external());
        if position.is_over() || !position.snakes.get(snake)?.is_alive() {
            return None;
        }
        // A webhook is not seated at a dead snake, because it would hear only of the match's end.
        let plays_again = |seat: usize, player: &Player| {
            let is_alive = position.snakes[seat].is_alive();
            BuiltInBot::of(player).is_some()
                || (is_alive && player.kind == PlayerKind::Bot && is_available(&player.name))
        };
        let bot = |seat: usize| match record.players.get(seat) {
            Some(player) if plays_again(seat, player) => player.name.clone(),
            _ => STAND_IN.name().to_owned(),
        };
        let bots = (0..position.snakes.len()).filter(|&seat| seat != snake).map(bot).collect();
        Some(Self { position, seed: record.seed?, snake, bots })
    }
}
