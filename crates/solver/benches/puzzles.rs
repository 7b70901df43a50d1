//! How long puzzles take to make, and how often a shortcut solves one. The argument is their count.

#[path = "../tests/suite/shortcuts.rs"]
mod shortcuts;
mod support;

use snake_solver::puzzle::Puzzle;
use support::Sample;

fn main() {
    let count = support::arguments().first().map_or(2000, |word| word.parse().expect("a count"));
    let mut times = Sample::default();
    let puzzles = Vec::from_iter((0..count).map(|number| times.time(|| Puzzle::numbered(number))));
    println!("| Puzzles | Mean, ms | Median, ms | Slowest, ms |\n|---|---|---|---|");
    println!("| {count} | {times} | {:.1} | {:.0} |", times.median(), times.max());

    println!("\n| Shortcut | Solved |\n|---|---|");
    for (name, merit) in shortcuts::ALL {
        println!("| {name} | {:.0}% |", 100.0 * shortcuts::share_solved(&puzzles, merit));
    }
}
