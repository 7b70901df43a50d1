//! The parts of an evaluation's report that every suite has.

use std::iter::once;

use snake_shared::text::format_money;

use super::{
    results::{EvalResults, PlayerResults},
    settings::Trial,
    suite::{SeedLog, Suite, by_seed},
};
use crate::{
    cost::ModelCosts,
    models::ModelSetup,
    report::{
        Content, DASH, PaperTable, Plot, ReplayCell, ReplayTable, Report, Section, Table,
        display_name, money_or_dash,
    },
    runner::{Faults, describe_runs},
    stats::Significance,
};

/// The table of replays has no more rows than this, so that a browser can open the report.
const MAX_REPLAY_ROWS: usize = 1000;

/// What a suite adds to the report.
pub trait SuiteReport: Suite + Sized {
    /// What the suite's score is called, such as "Accuracy".
    const SCORE_LABEL: &'static str;
    /// The heading of a column of scores, with any unit.
    const SCORE_HEADING: &'static str;
    /// The label of the cost axis, such as "Cost of a game".
    const COST_LABEL: &'static str;
    /// The note under the table of replays.
    const REPLAYS_NOTE: &'static str;

    /// A caveat about this suite's own figures.
    fn warning(&self, results: &EvalResults<Self>) -> Option<String>;

    /// The suite's charts and tables. The chart of cost goes after the first two.
    fn sections(&self, rows: &[PlayerRow<Self>]) -> Vec<Section>;

    /// The cell for one log in the table of replays.
    ///
    /// # Errors
    ///
    /// Fails if the log's moves cannot be played.
    fn replay_cell(&self, title: String, log: &Self::Log) -> anyhow::Result<ReplayCell>;
}

/// A player's results, under a name that no other row has.
///
/// Rows list the models best first, and then the baselines. So the last row is a baseline, which
/// has every seed that any other row has.
pub struct PlayerRow<'a, S: Suite> {
    pub name: String,
    pub player: &'a PlayerResults<S>,
}

impl<S: Suite> PlayerRow<'_, S> {
    pub fn metrics(&self) -> &S::Metrics {
        &self.player.summary.metrics
    }

    pub fn cost(&self) -> String {
        money_or_dash(self.player.summary.usage.as_ref().and_then(|usage| usage.cost))
    }
}

pub fn build<S: SuiteReport>(suite: &S, results: &EvalResults<S>) -> anyhow::Result<Report> {
    let settings = suite.settings();
    let setups = &results.settings.models;
    let rows = ranked_rows(results);
    let mut sections = suite.sections(&rows);
    if let Some(chart) = cost_chart(&rows) {
        sections.insert(2, chart);
    }
    sections.extend(leads_matrix(&rows));
    for row in &rows {
        sections.extend(results.setup_of(row.player).map(|setup| model_facts(row, setup)));
    }

    let title = match &setups[..] {
        [] => "Baselines".into(),
        [only] => only.player.clone(),
        _ => format!("{} models", setups.len()),
    };
    let mut description = settings.to_string();
    if !setups.is_empty() {
        description +=
            if settings.safe_moves { ", safe moves shown" } else { ", safe moves hidden" };
    }
    let kind = format!("Snake evaluation: {}", settings.suite.name());
    let provenance = describe_runs(&results.runs);
    sections.push(paper_table(results, &rows, format!("{kind}. {description}. {provenance}")));
    sections.push(replays(suite, &rows)?);
    Ok(Report {
        kind,
        title,
        description,
        provenance,
        warnings: results.warnings.clone(),
        sections,
    })
}

/// Every caveat about the figures in `results`.
pub fn warnings<S: SuiteReport>(
    suite: &S,
    results: &EvalResults<S>,
    faults: &Faults,
) -> Vec<String> {
    let setups = &results.settings.models;
    let mut warnings: Vec<_> =
        setups.iter().filter_map(|setup| incomplete_warning(results, setup)).collect();
    warnings.extend(faults.warnings(&suite.settings().suite.seed_noun().to_lowercase()));

    let models: Vec<_> = results.players.iter().filter(|player| player.is_model).collect();
    let seeds =
        |model: &PlayerResults<S>| Vec::from_iter(by_seed(&model.games).map(|logs| logs[0].seed()));
    if models.windows(2).any(|pair| seeds(pair[0]) != seeds(pair[1])) {
        warnings.push(
            "The models have finished different seeds, so compare them by their leads alone."
                .into(),
        );
    }
    warnings.extend(setups.iter().filter_map(|setup| {
        results.of_model(setup)?.summary.usage.as_ref()?.uncounted_warning(setup)
    }));
    let never_moved = models.iter().filter(|model| !model.games.iter().any(SeedLog::has_moved));
    warnings
        .extend(never_moved.filter_map(|model| Some(results.setup_of(model)?.no_move_warning())));
    warnings.extend(suite.warning(results));
    warnings
}

/// Says how many games a model lacks, if it lacks any, and what those have cost.
fn incomplete_warning<S: Suite>(results: &EvalResults<S>, setup: &ModelSetup) -> Option<String> {
    let settings = &results.settings.common;
    let scored = results.of_model(setup).map_or(0, |player| player.games.len());
    if scored >= settings.trial_count() {
        return None;
    }
    let mut text = format!(
        "Incomplete: {} has finished {scored} of {} {}.",
        display_name(&setup.player),
        settings.trial_count(),
        settings.suite.task_noun()
    );
    let own = results.unfinished.iter().filter(|entry| entry.player == setup.player);
    let unscored = own.map(|entry| &entry.log);
    let out_of_order = unscored.clone().filter(|log| log.is_finished()).count();
    if out_of_order > 0 {
        text += &format!(
            " Finished out of order, and not counted until the seeds before them are: \
             {out_of_order}."
        );
    }
    let costs =
        ModelCosts::new(setup, &results.spending, unscored.filter_map(SeedLog::usage).sum());
    let truncated = costs.unscored.cut_replies;
    if truncated > 0 {
        text += &format!(" Replies cut at the token limit in the others: {truncated}.");
    }
    if let Some(cost) = costs.unscored_cost(scored > 0) {
        text += &format!(" The unfinished ones have cost {} so far.", format_money(cost));
    }
    Some(text)
}

fn ranked_rows<S: Suite>(results: &EvalResults<S>) -> Vec<PlayerRow<'_, S>> {
    let is_baseline_name =
        |name: &str| results.players.iter().any(|other| !other.is_model && other.name == name);
    let mut rows = Vec::new();
    for player in &results.players {
        let mut name = display_name(&player.name);
        if player.is_model && is_baseline_name(&player.name) {
            name += " (model)";
        }
        rows.push(PlayerRow { name, player });
    }
    let model_count = rows.partition_point(|row| row.player.is_model);
    let score = |row: &PlayerRow<S>| row.player.summary.score.mean;
    rows[..model_count].sort_by(|a, b| score(b).total_cmp(&score(a)));
    rows
}

fn cost_chart<S: SuiteReport>(rows: &[PlayerRow<S>]) -> Option<Section> {
    let priced = rows.iter().filter_map(|PlayerRow { name, player }| {
        Some((name.clone(), player.summary.usage.as_ref()?.cost_per_game?, player.summary.score))
    });
    let baselines = rows.iter().filter(|row| !row.player.is_model);
    let levels = baselines.map(|row| (row.name.clone(), row.player.summary.score.mean));
    let plot = Plot::against_cost(S::COST_LABEL, priced, levels.collect())?;
    let note =
        "Each model that has a price, with its 95% interval. Dashed lines are the baselines.";
    Some(Section::new(format!("{} against cost", S::SCORE_LABEL), Content::Plot(plot), note))
}

/// A row for each model and a column for each player. It is `None` if no model is scored.
fn leads_matrix<S: Suite>(rows: &[PlayerRow<S>]) -> Option<Section> {
    let models = &rows[..rows.partition_point(|row| row.player.is_model)];
    // A single model has no other model's row to cross its column.
    let columns = &rows[usize::from(models.len() == 1)..];
    let cell = |row: &PlayerRow<S>, column: &PlayerRow<S>| {
        let Some(lead) = row.player.lead_over(column.player) else { return DASH.into() };
        let margin = lead.difference.ci95.map(|[low, high]| format!(" ±{:.1}", (high - low) / 2.0));
        format!(
            "{:+.1}{}{}",
            lead.difference.mean,
            lead.significance.mark(),
            margin.unwrap_or_default()
        )
    };
    let cells = |row: &PlayerRow<S>| {
        once(row.name.clone()).chain(columns.iter().map(|column| cell(row, column))).collect()
    };
    let headings = once("Lead over").chain(columns.iter().map(|column| &*column.name));
    let table = Table::new(headings, models.iter().map(cells)).kept_as_grid();

    let later_rivals = |(index, row): (usize, &PlayerRow<S>)| {
        rows[index + 1..].iter().filter_map(|other| row.player.lead_over(other.player)).count()
    };
    let comparisons = models.iter().enumerate().map(later_rivals).sum();
    let title = format!("Leads ({})", Significance::legend(comparisons));
    let note = "A cell is its row's mean score minus its column's, on the same seeds, with the \
        margin of its own 95% interval. Only the star allows for the number of comparisons.";
    (!models.is_empty()).then(|| Section::new(title, Content::Table(table), note))
}

fn model_facts<S: Suite>(row: &PlayerRow<S>, setup: &ModelSetup) -> Section {
    let usage = row.player.summary.usage.iter().flat_map(|usage| usage.facts());
    let facts = usage.chain(setup.facts()).collect();
    Section::new(&row.name, Content::Facts(facts), format!("The model is {}", setup.describe()))
}

fn paper_table<S: SuiteReport>(
    results: &EvalResults<S>,
    rows: &[PlayerRow<S>],
    caption: String,
) -> Section {
    let cells = |row: &PlayerRow<S>| {
        let summary = &row.player.summary;
        let served = results.setup_of(row.player).and_then(ModelSetup::served_names);
        vec![
            row.name.clone(),
            served.unwrap_or(DASH.into()),
            summary.seeds.to_string(),
            format!("{:.1}", summary.score.mean),
            summary.score.format_interval(1),
            money_or_dash(summary.usage.as_ref().and_then(|usage| usage.cost_per_game)),
        ]
    };
    let seeds = format!("{}s", results.settings.common.suite.seed_noun());
    let headings = ["Player", "Served as", &seeds, S::SCORE_HEADING, "95% CI", S::COST_LABEL];
    PaperTable::section(Table::new(headings, rows.iter().map(cells)), caption)
}

/// A table with a row for each seed and repeat, and a column for each player.
fn replays<S: SuiteReport>(suite: &S, players: &[PlayerRow<S>]) -> anyhow::Result<Section> {
    let settings = suite.settings();
    let seed_noun = settings.suite.seed_noun();
    let mut headings = vec![seed_noun.to_owned()];
    headings.extend(players.iter().map(|row| row.name.clone()));

    let logs_of = |Trial { seed, repeat }| {
        let logs = players.iter().map(|row| row.player.games_on(seed));
        Vec::from_iter(logs.map(|logs| logs.iter().find(|log| log.trial().repeat == repeat)))
    };
    let mut trials = Vec::from_iter(settings.trials());
    trials.retain(|&trial| logs_of(trial).iter().any(Option::is_some));
    trials.sort_by_key(|trial| trial.seed.get());

    let mut rows = Vec::new();
    for &trial in trials.iter().take(MAX_REPLAY_ROWS) {
        let name = format!("{}{}", trial.seed, trial.repeat.suffix());
        let cell = |(row, log): (&PlayerRow<S>, Option<&S::Log>)| {
            let title = format!("{}, {} {name}", row.name, seed_noun.to_lowercase());
            log.map(|log| suite.replay_cell(title, log)).transpose()
        };
        let cells = players.iter().zip(logs_of(trial)).map(cell).collect::<anyhow::Result<_>>()?;
        rows.push((name, cells));
    }
    let mut note = S::REPLAYS_NOTE.to_owned();
    if trials.len() > rows.len() {
        note +=
            &format!(" Only the first {MAX_REPLAY_ROWS} rows are here; games.csv has them all.");
    }
    Ok(Section::new("Replays", Content::Replays(ReplayTable { headings, rows }), note))
}
