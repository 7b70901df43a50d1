//! How often the losing move is proved, and what a review costs. The argument is the game count.

#[path = "../tests/suite/recording.rs"]
mod recording;
mod support;

use snake_shared::engine::{Cause, Ruleset, Seed, Size};
use snake_solver::{
    bots::BuiltInBot::{self, Careful, Greedy, Strong},
    review::{
        DeathVerdict::{Blunder, Outguessed, Trapped},
        Elimination, Review,
    },
};
use support::Sample;

fn main() {
    let deaths = support::arguments().first().map_or(200, |word| word.parse().expect("a count"));
    review_matches(deaths);
    review_classic_games(deaths);
}

/// Reviews matches until `count` snakes have died of anything but hunger.
fn review_matches(count: usize) {
    println!(
        "| Match | Losing move found | Blunder, trapped, outguessed | \
         Horizon of 8 or more | Median, ms | Slowest, ms |"
    );
    println!("|---|---|---|---|---|---|");
    let rows: [(&[BuiltInBot], _, _); 6] = [
        (&[Careful, Strong], Ruleset::ARENA, 11),
        (&[Strong, Strong], Ruleset::ARENA, 11),
        (&[Greedy, Careful, Careful, Strong], Ruleset::ARENA, 11),
        (&[Strong; 4], Ruleset::ARENA, 11),
        (&[Careful; 4], Ruleset::ROYALE, 11),
        (&[Careful; 8], Ruleset::ARENA, 19),
    ];
    for (bots, rules, side) in rows {
        let size = Size::new(side, side).unwrap();
        let mut times = Sample::default();
        let matches =
            (0..).map(|seed| recording::match_of(bots, rules, size, Seed::from_bits(seed)));
        let deaths = matches.flat_map(|record| times.time(|| Review::of(&record).unwrap().deaths));
        let is_hunger = |death: &Elimination| matches!(death.cause, Cause::Starved | Cause::Hazard);
        let deaths = Vec::from_iter(deaths.filter(|death| !is_hunger(death)).take(count));
        let found = Vec::from_iter(deaths.iter().filter(|death| death.better.is_some()));
        let verdicts = [Blunder, Trapped, Outguessed].map(|verdict| {
            found.iter().filter(|death| death.verdict == verdict).count().to_string()
        });
        let names = Vec::from_iter(bots.iter().map(|bot| bot.name())).join(", ");
        println!(
            "| {names}; {} on {size} | {} of {count} | {} | {} | {:.1} | {:.0} |",
            rules.mode(),
            found.len(),
            verdicts.join(", "),
            found.iter().filter(|death| death.horizon >= Some(8)).count(),
            times.median(),
            times.max(),
        );
    }
}

fn review_classic_games(deaths: usize) {
    println!("\n| Player | Board | Losing move proved | Median, ms | Slowest, ms |");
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
