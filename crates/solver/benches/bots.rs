//! The built-in bots' duels and scores, and how long `strong` thinks. The argument is the game
//! count.

mod support;

use snake_shared::engine::{Position, Rng, Ruleset, Seed, Size};
use snake_solver::bots::BuiltInBot::{self, Careful, Greedy, Random, Strong};
use support::Sample;

fn main() {
    let duels = support::arguments().first().map_or(200, |word| word.parse().expect("a count"));
    println!("| Duel on 11×11 | Wins | Draws | Losses |\n|---|---|---|---|");
    let mut times = Sample::default();
    for bots in [[Strong, Careful], [Strong, Greedy], [Careful, Greedy], [Greedy, Random]] {
        let winners: Vec<_> = (0..duels)
            .map(|seed| play(Size::ARENA, &bots, seed, 1000, &mut times).winner())
            .collect();
        let [wins, draws, losses] =
            [Some(0), None, Some(1)].map(|seat| winners.iter().filter(|&&w| w == seat).count());
        println!("| {} against {} | {wins} | {draws} | {losses} |", bots[0].name(), bots[1].name());
    }

    println!("\n| Classic game on 20×20 | Mean score |\n|---|---|");
    for bot in [Greedy, Careful] {
        let scores = Sample((0..duels).map(|seed| classic_score(bot, seed).into()).collect());
        println!("| {} | {:.0} |", bot.name(), scores.mean());
    }

    println!("\n| Match | Moves by strong | Mean, ms | Slowest, ms |\n|---|---|---|---|");
    let report = |name: &str, times: &Sample| {
        println!("| {name} | {} | {times:.2} | {:.1} |", times.0.len(), times.max());
    };
    report("The duels", &times);
    for (side, seats) in [(7, 8), (11, 4), (19, 8), (40, 2), (40, 8)] {
        let size = Size::new(side, side).unwrap();
        let mut times = Sample::default();
        play(size, &vec![Strong; seats], 0, 500, &mut times);
        report(&format!("{seats} strong on {size}"), &times);
    }
}

fn play(size: Size, bots: &[BuiltInBot], seed: u64, turns: u32, times: &mut Sample) -> Position {
    let mut rng = Rng::new(seed);
    let seed = Seed::from_bits(seed);
    let mut position = Ruleset::ARENA.start(seed, size, bots.len()).unwrap();
    while !position.is_over() && position.turn < turns {
        let choose = |(seat, &bot): (usize, &BuiltInBot)| match bot {
            Strong if position.snakes[seat].is_alive() => {
                times.time(|| bot.choose(&position, seat, &mut rng))
            }
            _ => bot.choose(&position, seat, &mut rng),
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
