//! What the report says of whole games.

use snake_solver::{
    bots::BuiltInBot,
    review::{Review, Verdict},
};

use super::{
    attempt::{Ending, GameLog},
    figures::Deaths,
    suite::Games,
};
use crate::{
    contest::report::{Bar, Bars, Body, Played, Replay, Section, Table, figure, tally},
    eval::{
        report::{Reported, Row},
        results::{Player, Results},
    },
};

impl Reported for Games {
    const SCORE: &'static str = "Score";
    const COST: &'static str = "Cost of a game";
    const REPLAYS: &'static str = "Choose a score to replay its game. A death opens on its last safe \
        step, with the losing move in red, the way out dotted, and the model's words.";

    fn warning(&self, results: &Results<Self>) -> Option<String> {
        let capped = |player: &Player<Self>| {
            player.summary.figures.endings.get(&Ending::StepCap).copied().unwrap_or(0)
        };
        // It eats so seldom that it outlasts any cap.
        let is_random = |it: &Player<Self>| !it.is_model && it.name == BuiltInBot::Random.name();
        let players = || results.players.iter().filter(|player| !is_random(player));
        let mostly_capped = players().filter(|player| 2 * capped(player) > player.games.len());
        let hits: usize = players().map(capped).sum();
        let games: usize = players().map(|player| player.games.len()).sum();
        let cap = self.0.max_steps.filter(|_| mostly_capped.count() >= 2)?;
        Some(format!(
            "{hits} of {games} games hit the cap of {cap} steps, so these scores cannot separate \
             players that plan from those that do not (random is not counted). Use --suite \
             survival with no --max-steps."
        ))
    }

    fn sections(&self, rows: &[Row<Self>]) -> Vec<Section> {
        vec![scores(rows), figures(rows), deaths(rows)]
    }

    fn played(&self, title: String, log: &GameLog) -> anyhow::Result<Played> {
        let start = log.seed.classic(self.0.size);
        let turns = || log.directions().map(|direction| vec![direction]);
        let mut replay = Replay::of(title, start.clone(), log.seed, turns())?;
        replay.words.clone_from(&log.words);
        replay.verdict = verdict(log);
        if let Some(review) = log.death.as_ref().map(|death| &death.review)
            && let Some(turn) = review.last_safe_turn
        {
            let mut position = start;
            for moves in turns().take(turn as usize) {
                log.seed.play(&mut position, &moves)?;
            }
            replay.mark(
                &position,
                review.played.filter(|_| review.blames_a_move()),
                &review.escape,
            );
        }
        Ok(Played { result: log.score.to_string(), detail: log.outcome(), replay })
    }
}

fn verdict(log: &GameLog) -> String {
    let Some(death) = &log.death else { return format!("Ending: {}.", log.outcome()) };
    let Review { verdict, last_safe_turn, played, escape, .. } = &death.review;
    let (Verdict::Blunder | Verdict::Trapped, Some(turn), Some(played), Some(right)) =
        (verdict, last_safe_turn, played, escape.first())
    else {
        return "Unproved: no one move was proved to be the cause.".into();
    };
    let (class, fate) = match (verdict, death.depth) {
        (Verdict::Blunder, _) => ("Blunder", "died at once".into()),
        (_, Some(depth)) => ("Trapped", format!("entered a trap of depth {depth}")),
        (_, None) => ("Trapped", "entered a trap".into()),
    };
    format!("{class}: on step {turn} it went {played} and {fate}. Going {right} was safe.")
}

fn scores(rows: &[Row<Games>]) -> Section {
    let dot = |game: &GameLog| (game.score.into(), format!("Seed {}: {}", game.seed, game.score));
    let bar = |Row { name, player }: &Row<Games>| Bar {
        name: name.clone(),
        is_highlighted: player.is_model,
        estimate: player.summary.score,
        dots: player.games.iter().map(dot).collect(),
    };
    let bars = Bars { rows: rows.iter().map(bar).collect(), starts_at_zero: true, decimals: 1 };
    let note = "A bar is the mean, a line its 95% confidence interval, and a dot one game.";
    Section::new("Score", Body::Bars(bars), note)
}

fn figures(rows: &[Row<Games>]) -> Section {
    let line = |row: &Row<Games>| {
        let (score, figures) = (row.player.summary.score, &row.player.summary.figures);
        vec![
            row.name.clone(),
            figure(Some(score.mean), 1),
            score.interval(1),
            figure(figures.steps_per_food, 1),
            figure(figures.shortest_per_food, 1),
            row.cost(),
            tally(figures.endings.iter().map(|(ending, &count)| (ending.label(), count))),
        ]
    };
    let headings = ["Player", "Score", "95% CI", "Steps/food", "Shortest", "Cost", "Endings"];
    let table = Table::new(headings, rows.iter().map(line)).ending_in_words();
    let note = "Steps/food counts up to the last food eaten; Shortest is the fewest steps in which \
        the same foods could have been reached.";
    Section::new("Figures", Body::Table(table.without_empty_columns()), note)
}

fn deaths(rows: &[Row<Games>]) -> Section {
    let line = |row: &Row<Games>| {
        let Deaths { blunder, trapped, unproved, depths } = &row.player.summary.figures.deaths;
        let middle =
            [depths.len().saturating_sub(1) / 2, depths.len() / 2].map(|it| depths.get(it));
        let median = middle[0].zip(middle[1]).map(|(low, high)| f64::from(low + high) / 2.0);
        vec![
            row.name.clone(),
            blunder.to_string(),
            trapped.to_string(),
            figure(median, 1),
            figure(depths.last().map(|&depth| depth.into()), 0),
            unproved.to_string(),
        ]
    };
    let headings = ["Player", "Blunder", "Trapped", "Median depth", "Deepest", "Unproved"];
    let note = "A blunder is a fatal step from a safe position: a misread. Trapped means that one \
        earlier move lost the game, and its depth is how many steps ahead the player had to see.";
    Section::new("Deaths", Body::Table(Table::new(headings, rows.iter().map(line))), note)
}
