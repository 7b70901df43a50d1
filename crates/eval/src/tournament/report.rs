//! A tournament's report.

use snake_shared::engine::Ruleset;

use super::{
    duel::{MatchLog, Side},
    player::Kind,
    results::Results,
    standings::{Pair, Score, Standing, cause_name},
};
use crate::contest::{
    money,
    report::{
        Bar, Bars, Body, Games, Played, Plot, Replay, Report, Section, Table, figure, range, shown,
        tally,
    },
};

pub fn of(results: &Results) -> anyhow::Result<Report> {
    let Results { settings, players, pairs, .. } = results;
    let mut sections = Vec::new();
    // Ratings from different groups cannot be compared, so no chart or table holds both.
    for group in players.chunk_by(|a, b| a.group == b.group || b.rating.is_none()) {
        let suffix = group[0].group.map(|it| format!(", group {it}")).unwrap_or_default();
        let own = [Some(ratings(group)), Some(standings(group)), cost_chart(group)];
        sections.extend(
            own.into_iter().flatten().map(|it| Section { title: it.title + &suffix, ..it }),
        );
    }
    sections.extend([head_to_head(pairs), deaths(players)]);
    sections.extend(players.iter().filter_map(model_facts));
    let note = "Choose a match to replay it. The first player of its row is green in both columns.";
    sections.push(Section::new("Replays", Body::Games(games(results)?), note));

    let title = match &players[..] {
        [first, second] => format!("{} against {}", first.member.name, second.member.name),
        _ => format!("{} players", players.len()),
    };
    let seeds = range("Seed", settings.seed, settings.games.div_ceil(2));
    Ok(Report {
        kind: "Snake tournament".into(),
        title,
        description: format!(
            "{seeds} on {}; matches for each pair: {}",
            settings.size, settings.games
        ),
        warnings: results.warnings.clone(),
        sections,
    })
}

/// How a finished match ended, in a sentence.
pub fn verdict(log: &MatchLog) -> String {
    let result =
        log.winner.as_ref().map_or("A draw".into(), |winner| format!("{} won", shown(winner)));
    let death =
        |side: &Side| Some(format!("; {} died ({})", shown(&side.player), cause_name(side.death?)));
    format!(
        "{result} on turn {}{}.",
        log.turns,
        String::from_iter(log.seats.iter().filter_map(death))
    )
}

fn name(player: &Standing) -> String {
    shown(&player.member.name)
}

fn columns(score: Score) -> [String; 3] {
    [score.wins, score.draws, score.losses].map(|count| count.to_string())
}

fn ratings(players: &[Standing]) -> Section {
    let bar = |player: &Standing| {
        let is_highlighted = player.member.kind != Kind::BuiltIn;
        Some(Bar {
            name: name(player),
            is_highlighted,
            estimate: player.estimate()?,
            dots: Vec::new(),
        })
    };
    let bars =
        Bars { rows: players.iter().filter_map(bar).collect(), starts_at_zero: false, decimals: 0 };
    let note = "Bradley–Terry ratings with their 95% intervals. They average 1500, and a lead of 400 \
        means odds of ten to one.";
    Section::new("Rating", Body::Bars(bars), note)
}

fn standings(players: &[Standing]) -> Section {
    let line = |player: &Standing| {
        let interval = player.estimate().map_or("–".into(), |rating| rating.interval(0));
        let cost = player.usage.as_ref().and_then(|usage| usage.cost).map_or("–".into(), money);
        let first = [name(player), figure(player.rating, 0), interval];
        first.into_iter().chain(columns(player.score)).chain([cost]).collect()
    };
    let headings = ["Player", "Rating", "95% CI", "Wins", "Draws", "Losses", "Cost"];
    let table = Table::new(headings, players.iter().map(line)).without_empty_columns();
    Section::new("Standings", Body::Table(table), "")
}

fn cost_chart(players: &[Standing]) -> Option<Section> {
    let priced = players.iter().filter_map(|player| {
        Some((name(player), player.usage.as_ref()?.cost_per_game?, player.estimate()?))
    });
    let bots = players.iter().filter(|player| player.member.kind != Kind::Model);
    let levels = bots.filter_map(|player| Some((name(player), player.rating?)));
    let plot = Plot::against_cost("Cost of a match", priced, levels.collect())?;
    let note = "Each model that has a price, with its 95% interval. Dashed lines are the bots.";
    Some(Section::new("Rating against cost", Body::Plot(plot), note))
}

fn head_to_head(pairs: &[Pair]) -> Section {
    let line = |Pair { players: [first, second], score, win_rate }: &Pair| {
        let rate = [figure(Some(win_rate.mean), 1), win_rate.interval(1)];
        let pair = format!("{} against {}", shown(first), shown(second));
        [pair].into_iter().chain(columns(*score)).chain(rate).collect()
    };
    let headings = ["Pair", "Wins", "Draws", "Losses", "Win rate, %", "95% CI"];
    let note = "As the first of each pair fared. A draw is half a win, and an interval that spans 50 \
        shows no difference.";
    Section::new("Head to head", Body::Table(Table::new(headings, pairs.iter().map(line))), note)
}

fn deaths(players: &[Standing]) -> Section {
    let line = |player: &Standing| {
        let deaths = tally(player.deaths.iter().map(|(&cause, &count)| (cause, count)));
        vec![name(player), player.timeouts.to_string(), player.bad_answers.to_string(), deaths]
    };
    let table =
        Table::new(["Player", "Time-outs", "Bad answers", "Deaths"], players.iter().map(line));
    let note =
        "After a time-out or a bad answer, a snake goes straight on. \"body\" is the rival's.";
    Section::new("Faults", Body::Table(table.ending_in_words()), note)
}

fn model_facts(player: &Standing) -> Option<Section> {
    let note = format!("The model is {}", player.member.model.as_ref()?.describe());
    Some(Section::new(name(player), Body::Facts(player.usage.as_ref()?.facts()), note))
}

/// A row for each pair and seed, with its two matches side by side.
fn games(results: &Results) -> anyhow::Result<Games> {
    let mut rows = Vec::new();
    for Pair { players: [first, second], .. } in &results.pairs {
        let is_theirs = |log: &&MatchLog| log.side_of(first).and(log.side_of(second)).is_some();
        let matches = Vec::from_iter(results.matches.iter().filter(is_theirs));
        for both in matches.chunk_by(|a, b| a.seed == b.seed) {
            let name = format!("{} against {}, seed {}", shown(first), shown(second), both[0].seed);
            let in_seat = |seat: usize| {
                let log = both.iter().find(|log| log.seats[seat].player == *first);
                log.map(|log| played(name.clone(), log, seat, results)).transpose()
            };
            let games = vec![in_seat(0)?, in_seat(1)?];
            rows.push((name, games));
        }
    }
    let headings = ["Pair", "In seat A", "In seat B"].map(String::from).into();
    Ok(Games { headings, rows })
}

/// The match as the player in `seat` fared.
fn played(title: String, log: &MatchLog, seat: usize, results: &Results) -> anyhow::Result<Played> {
    let start = Ruleset::ARENA.start(log.seed, results.settings.size, 2)?;
    let mut replay = Replay::of(title, start, log.seed, log.moves().map(Vec::from))?;
    replay.flipbook.colour_as_first(seat);
    replay.verdict = verdict(log);
    let said = |side: &Side| Some(format!("{}: {}", shown(&side.player), side.words.as_ref()?));
    let words = Vec::from_iter(log.seats.iter().filter_map(said));
    replay.words.extend((!words.is_empty()).then(|| (log.turns - 1, words.join("\n"))));
    let result = match &log.winner {
        Some(winner) if *winner == log.seats[seat].player => "win",
        Some(_) => "loss",
        None => "draw",
    };
    let cause = log.seats.iter().find_map(|side| side.death).map_or("turn limit", cause_name);
    Ok(Played { result: result.into(), detail: format!("{cause}, turn {}", log.turns), replay })
}
