//! The parts of the report that every suite has.

use snake_shared::engine::Seed;

use super::{
    results::{Player, Results},
    suite::{Log, Suite},
};
use crate::contest::{
    Expenses, Faults, Setup, money,
    report::{Body, Games, Played, Plot, Report, Section, shown},
};

/// What a suite puts in the report.
pub trait Reported: Suite + Sized {
    /// What its score is called, and what a cost is given for.
    const SCORE: &'static str;
    const COST: &'static str;
    /// How to read the table of replays.
    const REPLAYS: &'static str;

    /// What limits the worth of its own figures.
    fn warning(&self, results: &Results<Self>) -> Option<String>;

    /// Its charts and tables, of which the first two lead the report.
    fn sections(&self, rows: &[Row<Self>]) -> Vec<Section>;

    /// One log in the table of replays.
    fn played(&self, title: String, log: &Self::Log) -> anyhow::Result<Played>;
}

/// A player, under a name that no other has.
pub struct Row<'a, S: Suite> {
    pub name: String,
    pub player: &'a Player<S>,
}

impl<S: Suite> Row<'_, S> {
    pub fn cost(&self) -> String {
        self.player.summary.usage.as_ref().and_then(|it| it.cost).map_or("–".into(), money)
    }
}

pub fn of<S: Reported>(suite: &S, results: &Results<S>) -> anyhow::Result<Report> {
    let (settings, setups) = (suite.settings(), &results.settings.models);
    let rows = ranked(results);
    let mut sections = suite.sections(&rows);
    sections.splice(2..2, cost_chart(&rows));
    for (place, row) in rows.iter().enumerate().filter(|(_, row)| row.player.is_model) {
        let setup = setups.iter().find(|setup| setup.player == row.player.name);
        sections.extend(setup.map(|setup| model_facts(row, setup, &rows[place + 1..])));
    }
    sections.push(Section::new("Replays", Body::Games(games(suite, &rows)?), S::REPLAYS));

    let title = match &setups[..] {
        [] => "Baselines".into(),
        [only] => only.player.clone(),
        _ => format!("{} models", setups.len()),
    };
    let safe_moves = match (setups.is_empty(), settings.safe_moves) {
        (true, _) => "",
        (false, true) => ", safe moves shown",
        (false, false) => ", safe moves hidden",
    };
    Ok(Report {
        kind: format!("Snake evaluation: {}", settings.suite.name()),
        title,
        description: format!("{settings}{safe_moves}"),
        warnings: results.warnings.clone(),
        sections,
    })
}

/// What limits the figures' worth.
pub fn warnings<S: Reported>(suite: &S, results: &Results<S>, faults: &Faults) -> Vec<String> {
    let models = Vec::from_iter(results.players.iter().filter(|player| player.is_model));
    let seeds = |model: &Player<S>| Vec::from_iter(model.games.iter().map(Log::seed));
    let are_unlike = models.windows(2).any(|pair| seeds(pair[0]) != seeds(pair[1]));
    let unlike = "The models have finished different seeds, so compare them by their leads alone.";
    let uncounted = results.settings.models.iter().filter_map(|setup| {
        let model = models.iter().find(|model| model.name == setup.player)?;
        model.summary.usage.as_ref()?.warning(setup)
    });
    let unlike = are_unlike.then(|| unlike.into());
    let faults = faults.warnings(&suite.settings().seed_noun().to_lowercase());
    shortfalls(results)
        .chain(faults)
        .chain(unlike)
        .chain(uncounted)
        .chain(suite.warning(results))
        .collect()
}

/// Says how much each model lacks, if it lacks anything.
fn shortfalls<S: Suite>(results: &Results<S>) -> impl Iterator<Item = String> {
    let (settings, noun) = (&results.settings.common, results.settings.common.noun());
    results.settings.models.iter().filter_map(move |setup| {
        let player = results.players.iter().find(|it| it.is_model && it.name == setup.player);
        let (name, done) = (shown(&setup.player), player.map_or(0, |player| player.games.len()));
        let mut text =
            format!("Incomplete: {name} has finished {done} of {} {noun}.", settings.games);
        let unfinished = || results.unfinished.iter().filter(|it| it.player == setup.player);
        let early = unfinished().filter(|it| it.log.score().is_some()).count();
        if early > 0 {
            text += &format!(
                " Finished out of order, and not counted until the seeds before them are: {early}."
            );
        }
        let efforts = unfinished().filter_map(|it| it.log.effort());
        let expenses = Expenses::new(setup, &results.spending, efforts);
        let cut = expenses.pending.cut_replies;
        if cut > 0 {
            text += &format!(" Replies cut at the token limit in the others: {cut}.");
        }
        if let Some(cost) = expenses.pending_cost(done > 0) {
            text += &format!(" The unfinished ones have cost {} so far.", money(cost));
        }
        (done < settings.games.into()).then_some(text)
    })
}

/// The models, best first, and then the baselines.
fn ranked<S: Suite>(results: &Results<S>) -> Vec<Row<'_, S>> {
    let row = |player| {
        let Player { name, is_model, .. }: &Player<S> = player;
        let has_namesake =
            *is_model && results.players.iter().any(|it| !it.is_model && it.name == *name);
        Row { name: shown(name) + if has_namesake { " (model)" } else { "" }, player }
    };
    let mut rows = Vec::from_iter(results.players.iter().map(row));
    let models = rows.partition_point(|row| row.player.is_model);
    let score = |row: &Row<S>| row.player.summary.score.mean;
    rows[..models].sort_by(|a, b| score(b).total_cmp(&score(a)));
    rows
}

fn cost_chart<S: Reported>(rows: &[Row<S>]) -> Option<Section> {
    let priced = rows.iter().filter_map(|Row { name, player }| {
        Some((name.clone(), player.summary.usage.as_ref()?.cost_per_game?, player.summary.score))
    });
    let baselines = rows.iter().filter(|row| !row.player.is_model);
    let levels = baselines.map(|row| (row.name.clone(), row.player.summary.score.mean));
    let plot = Plot::against_cost(S::COST, priced, levels.collect())?;
    let note =
        "Each model that has a price, with its 95% interval. Dashed lines are the baselines.";
    Some(Section::new(format!("{} against cost", S::SCORE), Body::Plot(plot), note))
}

/// `others` are the players after it, so that each pair is compared once.
fn model_facts<S: Suite>(model: &Row<S>, setup: &Setup, others: &[Row<S>]) -> Section {
    let leads = others.iter().filter_map(|other| {
        let lead = model.player.lead_over(other.player)?.difference;
        let range = lead.ci95.map(|_| format!(" ({})", lead.interval(1))).unwrap_or_default();
        Some((format!("Lead over {}", other.name), format!("{:+.1}{range}", lead.mean)))
    });
    let usage = model.player.summary.usage.iter().flat_map(|usage| usage.facts());
    let note = format!(
        "A lead is the mean difference on the same seeds, with its 95% interval: one that spans 0 \
         shows no difference. The model is {}",
        setup.describe()
    );
    Section::new(&model.name, Body::Facts(leads.chain(usage).collect()), note)
}

fn games<S: Reported>(suite: &S, rows: &[Row<S>]) -> anyhow::Result<Games> {
    let noun = suite.settings().seed_noun();
    let played = |row: &Row<S>, log| {
        let title = |seed: Seed| format!("{}, {} {seed}", row.name, noun.to_lowercase());
        row.player.game_like(log).map(|log| suite.played(title(log.seed()), log)).transpose()
    };
    // The last player is a baseline, which has every seed that any model has.
    let logs = rows.last().into_iter().flat_map(|row| &row.player.games);
    let line = |log| {
        let games = rows.iter().map(|row| played(row, log)).collect::<anyhow::Result<_>>()?;
        Ok((Log::seed(log).to_string(), games))
    };
    Ok(Games {
        headings: [noun.into()]
            .into_iter()
            .chain(rows.iter().map(|row| row.name.clone()))
            .collect(),
        rows: logs.map(line).collect::<anyhow::Result<_>>()?,
    })
}
