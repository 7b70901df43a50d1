//! Games played into records.

use snake_shared::{
    engine::{Direction, EndReason, Position, Rng, Ruleset, Seed, Size},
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
    record_turns(start, seed, |position| Some(vec![choose(position)?]))
}

/// As [`record`], with a move for each seat.
pub fn record_turns(
    start: Position,
    seed: Seed,
    mut choose: impl FnMut(&Position) -> Option<Vec<Direction>>,
) -> Record {
    let mut position = start.clone();
    let mut turns = Vec::new();
    while !position.is_over() {
        let Some(moves) = choose(&position) else {
            position.end_reason = Some(EndReason::Stopped);
            break;
        };
        let mut step = Step { moves, ..Step::default() };
        step.play(seed, &mut position).unwrap();
        turns.push(step);
    }
    Record {
        format: FORMAT.into(),
        version: VERSION,
        event: None,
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

/// A match with one of `bots` in each seat.
pub fn match_of(bots: &[BuiltInBot], rules: Ruleset, size: Size, seed: Seed) -> Record {
    record_turns(rules.start(seed, size, bots.len()).unwrap(), seed, |position| {
        let seats = bots.iter().enumerate();
        Some(seats.map(|(seat, bot)| bot.deliberate(position, seat, seed).finish()).collect())
    })
}
