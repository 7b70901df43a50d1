//! Classic games played into records.

use snake_shared::{
    engine::{Direction, EndReason, Position, Rng, Seed, Size},
    record::{FORMAT, GameResult, Record, VERSION},
    wire::Step,
};
use snake_solver::bots::BuiltInBot;

/// A bot that refuses a food can circle it for ever.
const MAX_TURNS: u32 = 100_000;

/// Plays from `start` until the game is over, or `choose` gives no move and so stops it.
pub fn record(
    start: Position,
    seed: Seed,
    mut choose: impl FnMut(&Position) -> Option<Direction>,
) -> Record {
    let mut position = start.clone();
    let mut turns = Vec::new();
    while !position.is_over() {
        let Some(step) = choose(&position) else {
            position.end_reason = Some(EndReason::Stopped);
            break;
        };
        let food = seed.play(&mut position, &[step]).unwrap();
        turns.push(Step { moves: vec![step], food, ..Step::default() });
    }
    Record {
        format: FORMAT.into(),
        version: VERSION,
        game_id: "played".into(),
        room: "main".into(),
        started_at: 0,
        seed: Some(seed),
        seed_chosen: true,
        players: Vec::new(),
        customizations: Vec::new(),
        move_timeout_ms: None,
        log: None,
        result: GameResult::of(&position),
        start,
        turns,
    }
}

pub fn played_by(bot: BuiltInBot, size: Size, seed: Seed) -> Record {
    played_from(seed.classic(size), bot, seed)
}

pub fn played_from(start: Position, bot: BuiltInBot, seed: Seed) -> Record {
    let mut rng = Rng::new(!seed.get());
    let choose = |position: &Position| {
        (position.turn < MAX_TURNS).then(|| bot.choose(position, 0, &mut rng))
    };
    record(start, seed, choose)
}
