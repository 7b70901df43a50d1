//! The parts of an evaluation's report that every suite has.

use snake_shared::text::format_money;

use super::{
    results::{EvalResults, PlayerResults},
    suite::{SeedLog, Suite},
};
use crate::{
    cost::ModelCosts,
    models::ModelSetup,
    report::{
        Content, Plot, ReplayCell, ReplayTable, Report, Section, display_name, money_or_dash,
    },
    runner::Faults,
};

/// What a suite adds to the report.
pub trait SuiteReport: Suite + Sized {
    /// What the suite's score is called, such as "Accuracy".
    const SCORE_LABEL: &'static str;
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
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.player.is_model) {
        if let Some(setup) = setups.iter().find(|setup| setup.player == row.player.name) {
            sections.push(model_facts(row, setup, &rows[index + 1..]));
        }
    }
    let replays = Content::Replays(replay_table(suite, &rows)?);
    sections.push(Section::new("Replays", replays, S::REPLAYS_NOTE));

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
    Ok(Report {
        kind: format!("Snake evaluation: {}", settings.suite.name()),
        title,
        description,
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
        |model: &PlayerResults<S>| model.games.iter().map(SeedLog::seed).collect::<Vec<_>>();
    if models.windows(2).any(|pair| seeds(pair[0]) != seeds(pair[1])) {
        warnings.push(
            "The models have finished different seeds, so compare them by their leads alone."
                .into(),
        );
    }
    warnings.extend(setups.iter().filter_map(|setup| {
        results.of_model(setup)?.summary.usage.as_ref()?.uncounted_warning(setup)
    }));
    warnings.extend(suite.warning(results));
    warnings
}

/// Says how many games a model lacks, if it lacks any, and what those have cost.
fn incomplete_warning<S: Suite>(results: &EvalResults<S>, setup: &ModelSetup) -> Option<String> {
    let settings = &results.settings.common;
    let scored = results.of_model(setup).map_or(0, |player| player.games.len());
    if scored >= settings.games.into() {
        return None;
    }
    let mut text = format!(
        "Incomplete: {} has finished {scored} of {} {}.",
        display_name(&setup.player),
        settings.games,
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

/// A model's leads and usage. It is compared only with the rows `below` it, so that each pair
/// appears once.
fn model_facts<S: Suite>(
    row: &PlayerRow<S>,
    setup: &ModelSetup,
    below: &[PlayerRow<S>],
) -> Section {
    let leads = below.iter().filter_map(|other| {
        let lead = row.player.lead_over(other.player)?.difference;
        let mut value = format!("{:+.1}", lead.mean);
        if lead.ci95.is_some() {
            value += &format!(" ({})", lead.format_interval(1));
        }
        Some((format!("Lead over {}", other.name), value))
    });
    let usage = row.player.summary.usage.iter().flat_map(|usage| usage.facts());
    let note = format!(
        "A lead is the mean difference on the same seeds, with its 95% interval: one that spans 0 \
         shows no difference. The model is {}",
        setup.describe()
    );
    Section::new(&row.name, Content::Facts(leads.chain(usage).collect()), note)
}

/// A table with a row for each seed and a column for each player.
fn replay_table<S: SuiteReport>(
    suite: &S,
    players: &[PlayerRow<S>],
) -> anyhow::Result<ReplayTable> {
    let seed_noun = suite.settings().suite.seed_noun();
    let mut headings = vec![seed_noun.to_owned()];
    headings.extend(players.iter().map(|row| row.name.clone()));

    let mut rows = Vec::new();
    for seed in players.last().into_iter().flat_map(|row| &row.player.games).map(SeedLog::seed) {
        let cell = |row: &PlayerRow<S>| {
            let title = format!("{}, {} {seed}", row.name, seed_noun.to_lowercase());
            row.player.game_on(seed).map(|log| suite.replay_cell(title, log)).transpose()
        };
        rows.push((seed.to_string(), players.iter().map(cell).collect::<anyhow::Result<_>>()?));
    }
    Ok(ReplayTable { headings, rows })
}
