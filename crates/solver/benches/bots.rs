//! The built-in bots' duels and scores, and how fast they search. The argument is the game count.

mod support;

use snake_shared::engine::{Direction, Position, Rng, Ruleset, Seed, Size};
use snake_solver::bots::BuiltInBot::{self, Careful, Champion, Greedy, Random, Strong};
use support::Sample;

fn main() {
    let duels = support::arguments().first().map_or(200, |word| word.parse().expect("a count"));
    println!("| Duel on 11×11 | Wins | Draws | Losses |\n|---|---|---|---|");
    let mut strong = Effort::of(Strong);
    let mut champion = Effort::of(Champion);
    duel([Champion, Strong], duels / 10, &mut champion);
    for bots in [[Strong, Careful], [Strong, Greedy], [Careful, Greedy], [Greedy, Random]] {
        duel(bots, duels, &mut strong);
    }

    println!("\n| Classic game on 20×20 | Mean score |\n|---|---|");
    for bot in [Greedy, Careful] {
        let scores = Sample((0..duels).map(|seed| classic_score(bot, seed).into()).collect());
        println!("| {} | {:.0} |", bot.name(), scores.mean());
    }

    println!("\n| Bot | Match | Mean, ms | Slowest, ms | Slowest slice, ms | Positions a second |");
    println!("|---|---|---|---|---|---|");
    for in_duels in [strong, champion] {
        in_duels.report("The duels");
        for (side, seats) in [(11, 4), (19, 8), (40, 2), (40, 8)] {
            let size = Size::new(side, side).unwrap();
            let mut effort = Effort::of(in_duels.bot);
            play(size, &vec![in_duels.bot; seats], 0, 150, &mut effort);
            effort.report(&format!("{seats} on {size}"));
        }
    }
}

/// What the moves of one bot have cost.
struct Effort {
    bot: BuiltInBot,
    moves: Sample,
    slices: Sample,
    positions: u64,
}

impl Effort {
    fn of(bot: BuiltInBot) -> Self {
        Self { bot, moves: Sample::default(), slices: Sample::default(), positions: 0 }
    }

    fn measure(&mut self, position: &Position, seat: usize, seed: Seed) -> Direction {
        self.moves.time(|| {
            let mut deliberation = self.bot.deliberate(position, seat, seed);
            let mut slices = std::iter::repeat_with(|| self.slices.time(|| deliberation.advance()));
            let direction = slices.find_map(|choice| choice).unwrap();
            self.positions += deliberation.positions();
            direction
        })
    }

    fn report(&self, name: &str) {
        let millions_a_second = self.positions as f64 / self.moves.0.iter().sum::<f64>() / 1000.0;
        println!(
            "| {} | {name} | {:.2} | {:.1} | {:.1} | {millions_a_second:.1} million |",
            self.bot.name(),
            self.moves.mean(),
            self.moves.max(),
            self.slices.max(),
        );
    }
}

fn duel(bots: [BuiltInBot; 2], count: u64, effort: &mut Effort) {
    let winners: Vec<_> =
        (0..count).map(|seed| play(Size::ARENA, &bots, seed, 1000, effort).winner()).collect();
    let [wins, draws, losses] =
        [Some(0), None, Some(1)].map(|seat| winners.iter().filter(|&&it| it == seat).count());
    println!("| {} against {} | {wins} | {draws} | {losses} |", bots[0].name(), bots[1].name());
}

fn play(size: Size, bots: &[BuiltInBot], seed: u64, turns: u32, effort: &mut Effort) -> Position {
    let seed = Seed::from_bits(seed);
    let mut position = Ruleset::ARENA.start(seed, size, bots.len()).unwrap();
    while !position.is_over() && position.turn < turns {
        let choose = |(seat, &bot): (usize, &BuiltInBot)| {
            if bot == effort.bot && position.snakes[seat].is_alive() {
                effort.measure(&position, seat, seed)
            } else {
                bot.deliberate(&position, seat, seed).finish()
            }
        };
        let moves: Vec<_> = bots.iter().enumerate().map(choose).collect();
        seed.play(&mut position, &moves).unwrap();
    }
    position
}

fn classic_score(bot: BuiltInBot, seed: u64) -> u32 {
    let mut rng = Rng::new(!seed);
    let seed = Seed::from_bits(seed);
    let mut position = seed.classic(Size::STANDARD);
    // A bot that refuses a food can circle it for ever.
    while !position.is_over() && position.turn < 20_000 {
        let direction = bot.choose(&position, 0, &mut rng);
        seed.play(&mut position, &[direction]).unwrap();
    }
    position.score()
}
