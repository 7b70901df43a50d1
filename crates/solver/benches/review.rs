//! How often the losing move is proved, and what a review costs. The argument is the game count.

#[path = "../tests/suite/recording.rs"]
mod recording;
mod support;

use snake_shared::engine::{Seed, Size};
use snake_solver::{
    bots::BuiltInBot::{Careful, Greedy},
    review::Review,
};
use support::Sample;

fn main() {
    let deaths = support::arguments().first().map_or(200, |word| word.parse().expect("a count"));
    println!("| Player | Board | Losing move proved | Median, ms | Slowest, ms |");
    println!("|---|---|---|---|---|");
    let rows =
        [(Greedy, 10), (Greedy, 20), (Careful, 6), (Careful, 10), (Careful, 20), (Careful, 40)];
    for (bot, side) in rows {
        let size = Size::new(side, side).unwrap();
        let mut times = Sample::default();
        let games = (0..).map(|seed| recording::played_by(bot, size, Seed::from_bits(seed)));
        let died = games.filter(|game| game.result.end_reason.is_some_and(|end| end.is_death()));
        let reviews = died.take(deaths).map(|game| times.time(|| Review::of(&game).unwrap()));
        let proved = reviews.filter(Review::blames_a_move).count();
        let name = bot.name();
        let median = times.median();
        let slowest = times.max();
        println!("| {name} | {size} | {proved} of {deaths} | {median:.2} | {slowest:.0} |");
    }
}
