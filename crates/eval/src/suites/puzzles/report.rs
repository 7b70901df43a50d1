//! What the report says about puzzles.

use super::{
    PuzzleSuite,
    log::{Grade, PuzzleLog},
    metrics::{DepthMetrics, PuzzleMetrics},
};
use crate::{
    report::{
        Axis, Content, DASH, Plot, Replay, ReplayCell, Section, Series, Table, number_or_dash,
        tally,
    },
    stats::Estimate,
    suites::{
        report::{PlayerRow, SuiteReport},
        results::EvalResults,
        suite::SeedLog,
    },
};

/// This gives five puzzles at each depth.
const MIN_PUZZLES_FOR_HORIZON: usize = 100;

type PuzzleRow<'a> = PlayerRow<'a, PuzzleSuite>;

impl SuiteReport for PuzzleSuite {
    const SCORE_LABEL: &'static str = "Accuracy";
    const SCORE_HEADING: &'static str = "Solved, %";
    const COST_LABEL: &'static str = "Cost of a puzzle";
    const REPLAYS_NOTE: &'static str = "Choose an answer to see its puzzle, with a wrong move in \
        red, the way out dotted, and the model's words. Play shows the longest that the move can \
        last.";

    fn warning(&self, results: &EvalResults<Self>) -> Option<String> {
        let fewest = results.players.iter().map(|player| player.summary.seeds).min()?;
        (fewest < MIN_PUZZLES_FOR_HORIZON).then(|| {
            format!("With fewer than {MIN_PUZZLES_FOR_HORIZON} puzzles, a horizon can be luck.")
        })
    }

    fn sections(&self, rows: &[PuzzleRow]) -> Vec<Section> {
        // The last row covers every puzzle, so it gives the depths and the level of chance.
        let Some(reference) = rows.last().map(PuzzleRow::metrics) else { return Vec::new() };
        vec![
            accuracy_chart(rows, reference),
            metrics_table(rows, reference),
            depth_table(rows, reference),
        ]
    }

    fn replay_cell(&self, title: String, log: &PuzzleLog) -> anyhow::Result<ReplayCell> {
        let puzzle = self.puzzle(log.seed());
        // The replay plays the longest line that begins with the player's move.
        let mut lines = puzzle.traps.iter().chain([&puzzle.escape]);
        let line = match lines.find(|line| line.first() == log.played.as_ref()) {
            Some(line) => line.clone(),
            None => log.played.into_iter().collect(),
        };
        let turns = line.iter().map(|&direction| vec![direction]);
        let mut replay = Replay::of(title, puzzle.position.clone(), puzzle.seed, turns)?;
        let safe = puzzle.answer();
        let mistake = log.played.filter(|&played| played != safe);
        replay.mark(&puzzle.position, mistake, &puzzle.escape);
        if let Some(reason) = &log.reason {
            replay.words.insert(0, reason.clone());
        }
        replay.verdict = match (log.grade, log.played) {
            (Some(Grade::Solved), _) => {
                format!("Solved: going {safe} avoids a trap of depth {}.", log.depth)
            }
            (Some(Grade::Trapped), Some(played)) => format!(
                "Trapped: going {played} enters a trap of depth {}. Going {safe} was safe.",
                line.len()
            ),
            (_, Some(played)) => {
                format!("Blunder: going {played} dies at once. Going {safe} was safe.")
            }
            (_, None) => format!("No move. Going {safe} was safe."),
        };
        let result = log.grade.map_or("", Grade::label).to_owned();
        Ok(ReplayCell { number: None, result, detail: format!("depth {}", log.depth), replay })
    }
}

fn accuracy_chart(rows: &[PuzzleRow], reference: &PuzzleMetrics) -> Section {
    let points = |metrics: &PuzzleMetrics, value: fn(&DepthMetrics) -> f64| {
        let point = |at: &DepthMetrics| (at.depth.into(), Estimate { mean: value(at), ci95: None });
        metrics.by_depth.iter().map(point).collect()
    };
    // The baselines are drawn only if there are no models, whose lines they would hide.
    let has_models = rows.iter().any(|row| row.player.is_model);
    let mut series = Vec::new();
    for row in rows.iter().filter(|row| row.player.is_model == has_models) {
        let points = points(row.metrics(), |at| at.accuracy);
        series.push(Series { name: row.name.clone(), points, is_reference: false });
    }
    series.push(Series {
        name: "Half way (upper)".into(),
        points: points(reference, |at| at.chance.midpoint(100.0)),
        is_reference: true,
    });
    series.push(Series {
        name: "Chance (lower)".into(),
        points: points(reference, |at| at.chance),
        is_reference: true,
    });
    let depths = Axis::linear(reference.by_depth.iter().map(|at| at.depth.into()));
    let plot = Plot::new(depths, "Depth of the trap", series);
    let note = "Percent solved. Chance is a guess among the moves that do not die at once.";
    Section::new("Accuracy by depth", Content::Plot(plot), note)
}

fn metrics_table(rows: &[PuzzleRow], reference: &PuzzleMetrics) -> Section {
    let cells = |row: &PuzzleRow| {
        let score = row.player.summary.score;
        let metrics = row.metrics();
        let horizon = |depth| format_horizon(depth, &metrics.by_depth);
        let horizon_interval = match metrics.horizon.ci95 {
            Some([low, high]) => format!("{} to {}", horizon(low), horizon(high)),
            None => DASH.into(),
        };
        vec![
            row.name.clone(),
            format!("{:.1}", score.mean),
            score.format_interval(1),
            horizon(metrics.horizon.depth),
            horizon_interval,
            row.cost(),
            tally(metrics.grades.iter().map(|(grade, &count)| (grade.label(), count))),
        ]
    };
    let headings = ["Player", "Solved, %", "95% CI", "Horizon", "95% CI", "Cost", "Answers"];
    let mut chance = vec!["(chance)".into(), format!("{:.1}", reference.chance)];
    chance.resize(headings.len(), DASH.into());
    let table = Table::new(headings, rows.iter().map(cells).chain([chance]));
    let table = table.with_text_in_last_column().without_empty_columns();
    let note = "The horizon is the depth at which a player falls to half way between perfect and \
        chance. A trap's depth is the most steps that a wrong move can last.";
    Section::new("Figures", Content::Table(table), note)
}

/// A horizon outside the `tested` depths is shown as a bound, such as ">21".
fn format_horizon(depth: f64, tested: &[DepthMetrics]) -> String {
    match (tested.first(), tested.last()) {
        (Some(first), _) if depth < first.depth.into() => format!("<{}", first.depth),
        (_, Some(last)) if depth > last.depth.into() => format!(">{}", last.depth),
        _ => format!("{depth:.1}"),
    }
}

fn depth_table(rows: &[PuzzleRow], reference: &PuzzleMetrics) -> Section {
    let cells = |at: &DepthMetrics| {
        let accuracy = |row: &PuzzleRow| {
            let own = row.metrics().by_depth.iter().find(|own| own.depth == at.depth);
            number_or_dash(own.map(|own| own.accuracy), 0)
        };
        let leading = [at.depth.to_string(), at.puzzles.to_string(), format!("{:.0}", at.chance)];
        leading.into_iter().chain(rows.iter().map(accuracy)).collect()
    };
    let names = rows.iter().map(|row| &*row.name);
    let headings = ["Depth", "Puzzles", "(chance)"].into_iter().chain(names);
    let table = Table::new(headings, reference.by_depth.iter().map(cells)).kept_as_grid();
    Section::new("Percent solved at each depth", Content::Table(table), "")
}
