//! What the report says about whole games.

use snake_solver::{
    bots::BuiltInBot,
    review::{Review, Verdict},
};

use super::{
    GameSuite,
    log::{Ending, GameLog},
    metrics::DeathCounts,
};
use crate::{
    report::{Bar, BarChart, Content, Replay, ReplayCell, Section, Table, number_or_dash, tally},
    stats::median,
    suites::{
        report::{PlayerRow, SuiteReport},
        results::{EvalResults, PlayerResults},
    },
};

type GameRow<'a> = PlayerRow<'a, GameSuite>;

impl SuiteReport for GameSuite {
    const SCORE_LABEL: &'static str = "Score";
    const SCORE_HEADING: &'static str = "Score";
    const COST_LABEL: &'static str = "Cost of a game";
    const REPLAYS_NOTE: &'static str = "Choose a score to replay its game. A death opens on its \
        last safe step, with the losing move in red, the way out dotted, and the model's words.";

    /// Warns if most games of at least two players ended at the cap on steps.
    fn warning(&self, results: &EvalResults<Self>) -> Option<String> {
        let cap = self.settings.max_steps?;
        let capped_games = |player: &PlayerResults<Self>| {
            player.summary.metrics.endings.get(&Ending::StepCap).copied().unwrap_or(0)
        };
        // `random` is left out, because it eats so seldom that it outlasts any cap.
        let players = results
            .players
            .iter()
            .filter(|player| player.is_model || player.name != BuiltInBot::Random.name());
        let mostly_capped =
            players.clone().filter(|player| 2 * capped_games(player) > player.games.len());
        if mostly_capped.count() < 2 {
            return None;
        }
        let capped: usize = players.clone().map(capped_games).sum();
        let games: usize = players.map(|player| player.games.len()).sum();
        Some(format!(
            "{capped} of {games} games hit the cap of {cap} steps, so these scores cannot separate \
             players that plan from those that do not (random is not counted). Use --suite \
             survival with no --max-steps."
        ))
    }

    fn sections(&self, rows: &[GameRow]) -> Vec<Section> {
        vec![score_chart(rows), metrics_table(rows), deaths_table(rows)]
    }

    fn replay_cell(&self, title: String, log: &GameLog) -> anyhow::Result<ReplayCell> {
        let start = self.settings.start(log.seed);
        let turns = log.directions().map(|direction| vec![direction]);
        let mut replay = Replay::of(title, start.clone(), log.seed, turns)?;
        replay.words.clone_from(&log.reasons);
        replay.verdict = verdict(log);
        if let Some(review) = log.death.as_ref().map(|death| &death.review)
            && let Some(turn) = review.last_safe_turn
        {
            let mut position = start;
            for direction in log.directions().take(turn as usize) {
                log.seed.play(&mut position, &[direction])?;
            }
            let mistake = if review.blames_a_move() { review.played } else { None };
            replay.mark(&position, mistake, &review.escape);
        }
        Ok(ReplayCell {
            number: None,
            result: log.score.to_string(),
            detail: log.ending_label(),
            replay,
        })
    }
}

/// A sentence about how the game ended.
fn verdict(log: &GameLog) -> String {
    let Some(death) = &log.death else { return format!("Ending: {}.", log.ending_label()) };
    let Review { verdict, last_safe_turn, played, escape, .. } = &death.review;
    let (Verdict::Blunder | Verdict::Trapped, Some(turn), Some(played), Some(safe)) =
        (verdict, last_safe_turn, played, escape.first())
    else {
        return "Unproved: no one move was proved to be the cause.".into();
    };
    let (class, consequence) = match (verdict, death.depth) {
        (Verdict::Blunder, _) => ("Blunder", "died at once".into()),
        (_, Some(depth)) => ("Trapped", format!("entered a trap of depth {depth}")),
        (_, None) => ("Trapped", "entered a trap".into()),
    };
    format!("{class}: on step {turn} it went {played} and {consequence}. Going {safe} was safe.")
}

fn score_chart(rows: &[GameRow]) -> Section {
    let dot = |game: &GameLog| {
        (game.score.into(), format!("Seed {}{}: {}", game.seed, game.repeat.suffix(), game.score))
    };
    let bar = |row: &GameRow| Bar {
        name: row.name.clone(),
        is_highlighted: row.player.is_model,
        estimate: row.player.summary.score,
        dots: row.player.games.iter().map(dot).collect(),
    };
    let chart =
        BarChart { bars: rows.iter().map(bar).collect(), starts_at_zero: true, decimals: 1 };
    let note = "A bar is the mean, a line its 95% confidence interval, and a dot one game.";
    Section::new("Score", Content::BarChart(chart), note)
}

fn metrics_table(rows: &[GameRow]) -> Section {
    let cells = |row: &GameRow| {
        let score = row.player.summary.score;
        let metrics = row.metrics();
        vec![
            row.name.clone(),
            format!("{:.1}", score.mean),
            score.format_interval(1),
            number_or_dash(metrics.steps_per_food, 1),
            number_or_dash(metrics.shortest_per_food, 1),
            row.cost(),
            tally(metrics.endings.iter().map(|(ending, &count)| (ending.label(), count))),
        ]
    };
    let headings = ["Player", "Score", "95% CI", "Steps/food", "Shortest", "Cost", "Endings"];
    let table = Table::new(headings, rows.iter().map(cells)).with_text_in_last_column();
    let note = "Steps/food counts up to the last food eaten; Shortest is the fewest steps in which \
        the same foods could have been reached.";
    Section::new("Figures", Content::Table(table.without_empty_columns()), note)
}

fn deaths_table(rows: &[GameRow]) -> Section {
    let cells = |row: &GameRow| {
        let DeathCounts { blunder, trapped, unproved, depths } = &row.metrics().deaths;
        vec![
            row.name.clone(),
            blunder.to_string(),
            trapped.to_string(),
            number_or_dash(median(depths), 1),
            number_or_dash(depths.last().map(|&depth| depth.into()), 0),
            unproved.to_string(),
        ]
    };
    let headings = ["Player", "Blunder", "Trapped", "Median depth", "Deepest", "Unproved"];
    let note = "A blunder is a fatal step from a safe position: a misread. Trapped means that one \
        earlier move lost the game, and its depth is how many steps ahead the player had to see.";
    Section::new("Deaths", Content::Table(Table::new(headings, rows.iter().map(cells))), note)
}
