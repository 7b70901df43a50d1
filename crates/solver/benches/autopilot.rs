//! Whole games from the start: steps to fill the board, and the time that planning takes.
//!
//! Each argument is `WIDTHxHEIGHT:GAMES`. Game i uses seed i; tuning used other seeds.

mod support;

use snake_shared::engine::{EndReason, Seed, Size};
use snake_solver::autopilot::Autopilot;
use support::Sample;

const DEFAULT_RUNS: [&str; 5] = ["10x10:1000", "20x20:300", "30x30:20", "21x21:200", "40x40:3"];
const EARLY_FOODS: usize = 30;

fn main() {
    let mut runs = support::arguments();
    if runs.is_empty() {
        runs = DEFAULT_RUNS.map(String::from).into();
    }
    println!(
        "| Board | Games | Won | Most cells left | Steps | CPU a game, s | Early plan, ms | Slowest plan, ms |"
    );
    println!("{}|", "|---".repeat(8));
    for run in runs {
        let numbers: Vec<i64> = run.split(['x', ':']).map_while(|word| word.parse().ok()).collect();
        let [width, height, games] = numbers[..] else { panic!("{run} is not WIDTHxHEIGHT:GAMES") };
        measure(Size::new(width, height).unwrap(), games as u64);
    }
}

fn measure(size: Size, games: u64) {
    let [mut steps, mut seconds, mut early]: [Sample; 3] = Default::default();
    let mut won = 0;
    let mut most_left = 0;
    let mut slowest = 0.0;
    for seed in (0..games).map(Seed::from_bits) {
        let mut position = seed.classic(size);
        let mut autopilot = Autopilot::default();
        let mut plans = Sample::default();
        while !position.is_over() {
            let plan = plans.time(|| autopilot.plan(&position));
            if plan.moves.is_empty() {
                break;
            }
            for direction in plan.moves {
                seed.play(&mut position, &[direction]).unwrap();
            }
        }
        assert!(position.snakes[0].is_alive(), "seed {seed} died on {size}");
        won += u32::from(position.end_reason == Some(EndReason::Won));
        most_left = most_left.max(size.area() - position.snakes[0].body.len());
        slowest = plans.max().max(slowest);
        steps.0.push(position.turn.into());
        seconds.0.push(plans.0.iter().sum::<f64>() / 1000.0);
        early.0.extend(plans.0.iter().take(EARLY_FOODS));
    }
    let seconds = seconds.mean();
    let early = early.mean();
    println!(
        "| {size} | {games} | {won} | {most_left} | {steps} | {seconds:.2} | {early:.2} | {slowest:.1} |"
    );
}
