//! The flags of `eval`, and each suite's defaults.

use std::path::PathBuf;

use anyhow::ensure;
use clap::{ArgAction, builder::BoolishValueParser, value_parser};
use snake_shared::engine::{GameKind, Ruleset, Seed, Size};
use snake_solver::puzzle;

use super::{
    results::FORMAT,
    saved::SavedResults,
    settings::{EvalSettings, SuiteName},
};
use crate::{
    models::TestedModel,
    runner::{CommonOptions, first_seed, tell},
    storage::{ResultsFolder, Snapshot},
};

/// The report holds every move of every game, and a browser must be able to open it.
const MAX_TOTAL_STEPS: u64 = 2_000_000;
const MAX_GAMES: u16 = 1000;
/// The most games or puzzles for one model, with their repeats. Every save rewrites them all.
const MAX_TRIALS: usize = 100_000;

/// The flags of `snake-mcp eval`.
#[derive(Debug, clap::Args)]
pub struct EvalOptions {
    /// What the players are tested on [default: that of the results being resumed, or else
    /// survival]
    #[arg(long, ignore_case = true)]
    suite: Option<SuiteName>,
    /// The rules of the games: classic, wrap or walls
    #[arg(long, default_value = "classic")]
    #[arg(value_parser = |mode: &str| GameKind::Classic.parse_mode(mode))]
    mode: Ruleset,
    /// How many seeds are played, up to 1000, or 10000 puzzles [default: survival 25, puzzles 200,
    /// classic 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=10_000))]
    pub(super) games: Option<u16>,
    /// The first game's seed, or the first puzzle's number; the next has one more
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The board's width [default: survival 6, classic 20]
    #[arg(long, value_name = "CELLS")]
    width: Option<i64>,
    /// The board's height [default: survival 6, classic 20]
    #[arg(long, value_name = "CELLS")]
    height: Option<i64>,
    /// The most steps in one game [default: survival no limit, classic 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    max_steps: Option<u32>,
    /// In survival, the most steps from one food to the next [default: twice the board's cells]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    max_steps_per_food: Option<u32>,
    /// Whether a model is told which moves do not die at once
    #[arg(long, value_name = "BOOL", default_value_t = true, default_missing_value = "true")]
    #[arg(action = ArgAction::Set, num_args = 0..=1, value_parser = BoolishValueParser::new())]
    safe_moves: bool,
    #[command(flatten)]
    pub(super) common: CommonOptions,
}

impl EvalOptions {
    /// `--suite`, or else the suite of the results that this run would add to. If those results had
    /// to be read to find out, they are returned too.
    pub(super) fn choose_suite(
        &self,
        models: &[TestedModel],
    ) -> (SuiteName, Option<Snapshot<SavedResults>>) {
        if let Some(suite) = self.suite {
            return (suite, None);
        }
        let read = |suite| Snapshot::<SavedResults>::read(&self.folder(suite, models), &FORMAT);
        let survival = read(SuiteName::Survival);
        if self.common.out.is_some() {
            let suite = survival.as_ref().map(|saved| saved.results.suite());
            return (suite.unwrap_or(SuiteName::Survival), survival);
        }
        // Without `--out` each suite has its own folder, and a model goes on where it has played.
        let has_a_model = |saved: &Snapshot<SavedResults>| {
            models.iter().any(|model| saved.results.has_model(model.name()))
        };
        if !survival.as_ref().is_some_and(has_a_model)
            && let Some(classic) = read(SuiteName::Classic).filter(has_a_model)
        {
            tell(&format!(
                "Going on with the classic suite in {}. For the usual suite, add --suite survival.",
                self.folder(SuiteName::Classic, models).display()
            ));
            return (SuiteName::Classic, Some(classic));
        }
        (SuiteName::Survival, survival)
    }

    /// The flags, completed with the defaults of `suite`.
    pub(super) fn settings(&self, suite: SuiteName) -> anyhow::Result<EvalSettings> {
        ensure!(
            suite == SuiteName::Survival || self.max_steps_per_food.is_none(),
            "--max-steps-per-food is only for --suite survival"
        );
        let shapes_the_game = self.width.is_some()
            || self.height.is_some()
            || self.max_steps.is_some()
            || !self.mode.is_default();
        ensure!(
            suite != SuiteName::Puzzles || !shapes_the_game,
            "puzzles have boards of their own and one move: leave out --width, --height, \
             --mode and --max-steps"
        );
        let standard = EvalSettings::standard(suite);
        let size = Size::new(
            self.width.unwrap_or(standard.size.width().into()),
            self.height.unwrap_or(standard.size.height().into()),
        )?;
        let defaults = EvalSettings::on_board(suite, self.mode, size);
        let games = self.games.unwrap_or(standard.games);
        let is_puzzles = suite == SuiteName::Puzzles;
        let highest_seed = if is_puzzles { puzzle::LAST_NUMBER.into() } else { Seed::MAX };
        let settings = EvalSettings {
            seed: first_seed(self.seed, games, highest_seed)?,
            games,
            repeats: self.common.repeats(),
            max_steps: self.max_steps.or(defaults.max_steps),
            max_steps_per_food: self.max_steps_per_food.or(defaults.max_steps_per_food),
            safe_moves: self.safe_moves,
            ..defaults
        };
        ensure!(
            settings.trial_count() <= MAX_TRIALS,
            "--games times --repeats must be at most {MAX_TRIALS}"
        );
        if !is_puzzles {
            ensure!(games <= MAX_GAMES, "--games must be at most {MAX_GAMES}, except for puzzles");
            check_total_steps(&settings)?;
        }
        Ok(settings)
    }

    /// `--out`, or else a folder that is named for the suite, so that a model which is added later
    /// joins the others. In `classic`, a single model has a folder of its own name.
    pub(super) fn folder(&self, suite: SuiteName, models: &[TestedModel]) -> PathBuf {
        if let Some(out) = &self.common.out {
            return out.clone();
        }
        let name = match (suite, models) {
            (SuiteName::Classic, []) => "baselines",
            (SuiteName::Classic, [only]) if only.setup.is_plain() => only.name().trim_matches('.'),
            _ => suite.name(),
        };
        let suffix = if self.safe_moves { "" } else { "-no-safe-moves" };
        let mode =
            if self.mode.is_default() { String::new() } else { format!("-{}", self.mode.mode()) };
        ResultsFolder::default_path(&format!("{name}{mode}{suffix}"))
    }
}

fn check_total_steps(settings: &EvalSettings) -> anyhow::Result<()> {
    let EvalSettings { size, max_steps, repeats, .. } = *settings;
    let games = settings.trial_count() as u64;
    let flags = if repeats.is_first() { "--games" } else { "--games times --repeats" };
    if let Some(steps) = max_steps {
        ensure!(
            games * u64::from(steps) <= MAX_TOTAL_STEPS,
            "{flags} times --max-steps must be at most {MAX_TOTAL_STEPS}"
        );
    } else {
        // A player that circles the whole board reaches each food in half its cells, at most.
        let area = size.area() as u64;
        ensure!(
            games * (area * area / 2) <= MAX_TOTAL_STEPS,
            "games on {size} are too long to play {games} to the end: lower {flags} or the \
             board's size, or set --max-steps"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        options: EvalOptions,
    }

    /// The settings in words, or the reason why the flags are refused.
    fn settings(flags: &str) -> String {
        let arguments = ["eval", "--suite"].into_iter().chain(flags.split(' '));
        let options = Command::try_parse_from(arguments).unwrap().options;
        match options.settings(options.suite.unwrap()) {
            Ok(settings) => settings.to_string(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn each_suite_has_its_defaults_and_refuses_flags_that_do_not_apply() {
        let cases = [
            ("survival", "Seeds 1 to 25 on 6×6, at most 72 steps a food"),
            ("survival --width 8 --games 1", "Seed 1 on 8×6, at most 96 steps a food"),
            ("classic --seed 5", "Seeds 5 to 14 on 20×20, at most 200 steps a game"),
            ("puzzles", "Puzzles 1 to 200 on "),
            ("puzzles --games 10000 --repeats 10", "Puzzles 1 to 10000 (10 times each) on "),
            ("puzzles --games 10000 --repeats 11", "must be at most 100000"),
            ("survival --games 1001", "at most 1000, except for puzzles"),
            ("classic --games 1000 --repeats 11", "--repeats times --max-steps must be at most"),
            ("puzzles --width 8", "leave out --width"),
            ("puzzles --mode wrap", "--mode and --max-steps"),
            ("survival --mode walls", "Seeds 1 to 25 on 6×6, walls, at most 72"),
            ("puzzles --seed 2147483600", "above 2147483647"),
            ("survival --width 40 --height 40", "too long to play 25 to the end"),
            ("classic --games 21 --max-steps 100000", "must be at most 2000000"),
            ("classic --max-steps-per-food 9", "only for --suite survival"),
        ];
        for (flags, expected) in cases {
            assert!(settings(flags).contains(expected), "{flags}: {}", settings(flags));
        }
    }
}
