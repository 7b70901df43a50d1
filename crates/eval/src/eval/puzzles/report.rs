//! What the report says of puzzles.

use super::{
    answer::{Answer, Outcome},
    figures::{AtDepth, Figures},
    suite::Puzzles,
};
use crate::{
    contest::{
        Estimate,
        report::{Axis, Body, Played, Plot, Replay, Section, Series, Table, figure, tally},
    },
    eval::{
        report::{Reported, Row},
        results::Results,
        suite::Log,
    },
};

/// Five at each depth.
const LEAST_FOR_A_HORIZON: usize = 100;

impl Reported for Puzzles {
    const SCORE: &'static str = "Accuracy";
    const COST: &'static str = "Cost of a puzzle";
    const REPLAYS: &'static str = "Choose an answer to see its puzzle, with a wrong move in red, the \
        way out dotted, and the model's words. Play shows the longest that the move can last.";

    fn warning(&self, results: &Results<Self>) -> Option<String> {
        let fewest = results.players.iter().map(|player| player.games.len()).min()?;
        (fewest < LEAST_FOR_A_HORIZON).then(|| {
            format!("With fewer than {LEAST_FOR_A_HORIZON} puzzles, a horizon can be luck.")
        })
    }

    fn sections(&self, rows: &[Row<Self>]) -> Vec<Section> {
        // The last player is a baseline, which has every puzzle that any model has.
        let Some(all) = rows.last().map(|row| &row.player.summary.figures) else {
            return Vec::new();
        };
        vec![curves(rows, all), figures(rows, all), by_depth(rows, all)]
    }

    fn played(&self, title: String, answer: &Answer) -> anyhow::Result<Played> {
        let puzzle = self.puzzle(answer.seed());
        let mut lines = puzzle.traps.iter().chain([&puzzle.escape]);
        let line = lines.find(|line| line.first() == answer.played.as_ref()).cloned();
        let line = line.unwrap_or_else(|| Vec::from_iter(answer.played));
        let turns = line.iter().map(|&direction| vec![direction]);
        let mut replay = Replay::of(title, puzzle.position.clone(), puzzle.seed, turns)?;
        let (right, depth) = (puzzle.answer(), answer.depth);
        replay.mark(&puzzle.position, answer.played.filter(|&it| it != right), &puzzle.escape);
        replay.words.extend(answer.words.clone().map(|words| (0, words)));
        replay.verdict = match (answer.outcome, answer.played) {
            (Some(Outcome::Solved), _) => {
                format!("Solved: going {right} avoids a trap of depth {depth}.")
            }
            (Some(Outcome::Trapped), Some(played)) => {
                format!(
                    "Trapped: going {played} enters a trap of depth {}. Going {right} was safe.",
                    line.len()
                )
            }
            (_, Some(played)) => {
                format!("Blunder: going {played} dies at once. Going {right} was safe.")
            }
            (_, None) => format!("No move. Going {right} was safe."),
        };
        let result = answer.outcome.map_or("", Outcome::label).to_owned();
        Ok(Played { result, detail: format!("depth {depth}"), replay })
    }
}

fn curves(rows: &[Row<Puzzles>], all: &Figures) -> Section {
    let series = |name: &str, figures: &Figures, value: fn(&AtDepth) -> f64, is_reference| {
        let point = |at: &AtDepth| (at.depth.into(), Estimate { mean: value(at), ci95: None });
        Series {
            name: name.into(),
            points: figures.by_depth.iter().map(point).collect(),
            is_reference,
        }
    };
    // Beside models, the baselines' lines would only hide theirs.
    let drawn = rows.iter().filter(|row| row.player.is_model == rows[0].player.is_model);
    let players =
        drawn.map(|row| series(&row.name, &row.player.summary.figures, |at| at.accuracy, false));
    let references = [
        series("Half way (upper)", all, |at| at.chance.midpoint(100.0), true),
        series("Chance (lower)", all, |at| at.chance, true),
    ];
    let depths = Axis::linear(all.by_depth.iter().map(|at| at.depth.into()));
    let plot = Plot::new(depths, "Depth of the trap", players.chain(references).collect());
    let note = "Percent solved. Chance is a guess among the moves that do not die at once.";
    Section::new("Accuracy by depth", Body::Plot(plot), note)
}

fn figures(rows: &[Row<Puzzles>], all: &Figures) -> Section {
    let line = |row: &Row<Puzzles>| {
        let (score, figures) = (row.player.summary.score, &row.player.summary.figures);
        let interval = figures.horizon.ci95.map(|ends| ends.map(|depth| horizon(depth, figures)));
        vec![
            row.name.clone(),
            figure(Some(score.mean), 1),
            score.interval(1),
            horizon(figures.horizon.depth, figures),
            interval.map_or("–".into(), |[low, high]| format!("{low} to {high}")),
            row.cost(),
            tally(figures.outcomes.iter().map(|(outcome, &count)| (outcome.label(), count))),
        ]
    };
    let headings = ["Player", "Solved, %", "95% CI", "Horizon", "95% CI", "Cost", "Answers"];
    let mut chance = vec!["(chance)".into(), figure(Some(all.chance), 1)];
    chance.resize(headings.len(), "–".into());
    let table = Table::new(headings, rows.iter().map(line).chain([chance])).ending_in_words();
    let note = "The horizon is the depth at which a player falls to half way between perfect and \
        chance. A trap's depth is the most steps that a wrong move can last.";
    Section::new("Figures", Body::Table(table.without_empty_columns()), note)
}

fn horizon(depth: f64, figures: &Figures) -> String {
    match (figures.by_depth.first(), figures.by_depth.last()) {
        (Some(first), _) if depth < first.depth.into() => format!("<{}", first.depth),
        (_, Some(last)) if depth > last.depth.into() => format!(">{}", last.depth),
        _ => figure(Some(depth), 1),
    }
}

fn by_depth(rows: &[Row<Puzzles>], all: &Figures) -> Section {
    let line = |at: &AtDepth| {
        let accuracy = |row: &Row<Puzzles>| {
            let own = row.player.summary.figures.by_depth.iter().find(|it| it.depth == at.depth);
            figure(own.map(|own| own.accuracy), 0)
        };
        let first = [at.depth.to_string(), at.puzzles.to_string(), figure(Some(at.chance), 0)];
        first.into_iter().chain(rows.iter().map(accuracy)).collect()
    };
    let headings =
        ["Depth", "Puzzles", "(chance)"].into_iter().chain(rows.iter().map(|it| &*it.name));
    let table = Table::new(headings, all.by_depth.iter().map(line)).kept_as_grid();
    Section::new("Percent solved at each depth", Body::Table(table), "")
}
