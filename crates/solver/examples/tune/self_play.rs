//! Games of the champion against itself, turned into training samples.

use snake_shared::engine::{Direction, Position, Rng, Ruleset, Seed, Size};
use snake_solver::bots::{
    BuiltInBot,
    champion::{Champion, Features},
};

use crate::{Round, training::sigmoid};

/// A search also meets positions that good play avoids. So from one position in this many, a few
/// random moves lead to another sample.
const DETOUR_EVERY: usize = 6;

/// A position as one seat sees it, and that seat's chance of winning.
pub struct Sample {
    pub features: Features,
    pub chance: f32,
}

/// Plays the game that `number` decides.
pub fn play(champion: &Champion, number: u64, Round { work, lambda, .. }: Round) -> Vec<Sample> {
    let mut rng = Rng::new(number);
    let seed = Seed::from_bits(number);
    let mut position = start(seed, &mut rng);
    let mut samples = Vec::new();
    let mut history = Vec::new();
    while !position.is_over() {
        if rng.below(DETOUR_EVERY) == 0
            && let Some(detour) = detour(&position, &mut rng)
        {
            samples.extend(samples_of(&detour, &analyse(champion, &detour, work).1));
        }
        let (moves, chances) = analyse(champion, &position, work);
        history.push((position.clone(), chances));
        seed.play(&mut position, &moves).expect("the match is running");
    }

    let winners = (0..position.snakes.len()).map(|seat| f32::from(position.place(seat) == 1));
    let mut targets = normalised(winners.collect());
    for (position, chances) in history.iter().rev() {
        for (target, chance) in targets.iter_mut().zip(chances) {
            *target = lambda * *target + (1.0 - lambda) * chance;
        }
        samples.extend(samples_of(position, &targets));
    }
    samples
}

/// Mostly a standard duel on 11×11, and otherwise another mode, size or number of seats.
fn start(seed: Seed, rng: &mut Rng) -> Position {
    let (rules, side, seats) = match rng.below(40) {
        0..3 => (Ruleset::ARENA, 11, 4),
        3..6 => (Ruleset::ROYALE, 11, 2 + rng.below(3)),
        6..8 => (Ruleset::WRAPPED, 11, 2 + rng.below(2)),
        8..11 => (Ruleset::ARENA, 7, 2 + rng.below(3)),
        11 => (Ruleset::ARENA, 13, 2 + rng.below(3)),
        _ => (Ruleset::ARENA, 11, 2),
    };
    let size = Size::new(side, side).expect("the side is in range");
    let mut position = rules.start(seed, size, seats).expect("the seats fit the board");
    // Equal players stay close in length, and so would learn little about what a lead is worth.
    let snake = &mut position.snakes[0];
    snake.body.extend(vec![snake.tail(); rng.below(8).saturating_sub(3)]);
    position
}

/// Each seat's move, and its chance of winning. Every search assumes the worst, and scaling the
/// chances to a sum of 1 cancels that pessimism.
fn analyse(champion: &Champion, position: &Position, work: usize) -> (Vec<Direction>, Vec<f32>) {
    let analyse_seat = |seat| match champion.analyse(position, seat, work) {
        Some((direction, log_odds)) => (direction, sigmoid(log_odds)),
        None => (Direction::Up, 0.0),
    };
    let (moves, chances) = (0..position.snakes.len()).map(analyse_seat).unzip();
    (moves, normalised(chances))
}

fn normalised(chances: Vec<f32>) -> Vec<f32> {
    let total: f32 = chances.iter().map(|chance| chance + f32::EPSILON).sum();
    chances.into_iter().map(|chance| (chance + f32::EPSILON) / total).collect()
}

/// The position after a few random turns, unless they end the match.
fn detour(position: &Position, rng: &mut Rng) -> Option<Position> {
    let mut position = position.clone();
    for _ in 0..=rng.below(6) {
        let seats = 0..position.snakes.len();
        let moves =
            Vec::from_iter(seats.map(|seat| BuiltInBot::Random.choose(&position, seat, rng)));
        position.step(&moves).ok()?;
    }
    (!position.is_over()).then_some(position)
}

fn samples_of(position: &Position, chances: &[f32]) -> Vec<Sample> {
    let sample =
        |seat| Sample { features: Champion::features(position, seat), chance: chances[seat] };
    position.living().map(|(seat, _)| sample(seat)).collect()
}
