//! Taking over 20×20 games from other players. The argument is the count of positions a player.
//!
//! A position counts as saved once the autopilot is safe, from where it cannot lose.

mod support;

use snake_shared::engine::{Direction, Position, Rng, Seed, Size};
use snake_solver::{
    autopilot::{self, Autopilot},
    bots::BuiltInBot,
};
use support::Sample;

/// A careful player can chase its tail for ever.
const MAX_TURNS: u32 = 20_000;

/// How a player moves, and when its games are taken over.
struct Source {
    name: &'static str,
    random_percent: usize,
    /// Whether it prefers moves that keep the tail in reach.
    is_careful: bool,
    moment: Moment,
}

enum Moment {
    /// A few steps after a length drawn from this range, if the player gets that far.
    Length(usize, usize),
    /// This many steps before the player dies.
    BeforeDeath(usize),
}

const fn source(
    name: &'static str,
    random_percent: usize,
    is_careful: bool,
    moment: Moment,
) -> Source {
    Source { name, random_percent, is_careful, moment }
}

const SOURCES: [Source; 6] = [
    source("Greedy", 0, false, Moment::Length(4, 100)),
    source("Half random", 50, false, Moment::Length(4, 100)),
    source("Careful greedy", 0, true, Moment::Length(4, 100)),
    source("Careful, half random", 50, true, Moment::Length(4, 100)),
    source("Careful greedy", 0, true, Moment::Length(101, 250)),
    source("Greedy, 8 steps before it dies", 0, false, Moment::BeforeDeath(8)),
];

fn main() {
    let count = support::arguments().first().map_or(500, |word| word.parse().expect("a count"));
    println!(
        "| Player | Mean length | Longest | Saved, tail in reach | Saved, others | Steps until safe | Slowest plan, ms |"
    );
    println!("{}|", "|---".repeat(7));
    for source in SOURCES {
        let [mut lengths, mut steps, mut plans]: [Sample; 3] = Default::default();
        let mut tried = [0; 2];
        let mut saved = [0; 2];
        let seeds = (0..).map(Seed::from_bits);
        for (seed, position) in seeds.filter_map(|s| Some((s, source.position(s)?))).take(count) {
            let kind = usize::from(!reaches_tail(&position));
            tried[kind] += 1;
            lengths.0.push(position.snakes[0].body.len() as f64);
            if let Some(taken) = steps_until_safe(seed, position, &mut plans) {
                saved[kind] += 1;
                steps.0.push(taken.into());
            }
        }
        let [in_reach, others] = [0, 1].map(|kind| format!("{} of {}", saved[kind], tried[kind]));
        let name = source.name;
        let mean = lengths.mean();
        let longest = lengths.max();
        let slowest = plans.max();
        println!(
            "| {name} | {mean:.0} | {longest} | {in_reach} | {others} | {steps:.0} | {slowest:.1} |"
        );
    }
}

impl Source {
    fn position(&self, seed: Seed) -> Option<Position> {
        let mut rng = Rng::new(seed.get());
        let mut luck = Rng::new(!seed.get());
        let play = |position: &Position| {
            let mut next = position.clone();
            seed.play(&mut next, &[self.choose(position, &mut rng)]).unwrap();
            Some(next).filter(|next| !next.is_over() && next.turn < MAX_TURNS)
        };
        let positions = std::iter::successors(Some(seed.classic(Size::STANDARD)), play);
        match self.moment {
            Moment::Length(from, to) => {
                let length = from + luck.below(to - from + 1);
                let mut long =
                    positions.skip_while(|position| position.snakes[0].body.len() < length);
                long.nth(luck.below(10)).filter(|position| position.snakes[0].body.len() <= to)
            }
            Moment::BeforeDeath(steps) => {
                positions.collect::<Vec<_>>().into_iter().nth_back(steps - 1)
            }
        }
    }

    fn choose(&self, position: &Position, rng: &mut Rng) -> Direction {
        let bot = if rng.below(100) < self.random_percent {
            BuiltInBot::Random
        } else {
            BuiltInBot::Greedy
        };
        let wanted = bot.choose(position, 0, rng);
        let keeps_tail = |&direction: &Direction| {
            let mut next = position.clone();
            next.step(&[direction]).is_ok() && !next.is_over() && reaches_tail(&next)
        };
        if !self.is_careful || keeps_tail(&wanted) {
            return wanted;
        }
        let others: Vec<_> = Direction::ALL.into_iter().filter(keeps_tail).collect();
        rng.pick(&others).unwrap_or(wanted)
    }
}

/// Whether a path of one or more free cells leads from the head to the tail.
fn reaches_tail(position: &Position) -> bool {
    let board = &position.board;
    let body = &position.snakes[0].body;
    let mut taken = vec![false; board.area()];
    for &cell in body {
        taken[board.index(cell)] = true;
    }
    let mut stack = vec![body[0]];
    while let Some(cell) = stack.pop() {
        if cell != body[0] && board.distance(cell, body[body.len() - 1]) == 1 {
            return true;
        }
        let around = board.neighbours(cell);
        stack
            .extend(around.filter(|&next| !std::mem::replace(&mut taken[board.index(next)], true)));
    }
    false
}

fn steps_until_safe(seed: Seed, mut position: Position, plans: &mut Sample) -> Option<u32> {
    let start = position.turn;
    let mut autopilot = Autopilot::default();
    while !autopilot::is_safe(&position) {
        let moves = plans.time(|| autopilot.plan(&position)).moves;
        if moves.is_empty() {
            return None;
        }
        for direction in moves {
            seed.play(&mut position, &[direction]).unwrap();
        }
        assert!(position.snakes[0].is_alive(), "seed {seed} died");
    }
    Some(position.turn - start)
}
