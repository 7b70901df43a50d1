//! A tournament's report.

use super::{
    log::{MatchLog, SeatLog},
    results::TournamentResults,
    schedule::TournamentSettings,
    standings::{PairResult, Standing, WinDrawLoss, cause_name},
};
use crate::{
    report::{
        Bar, BarChart, Content, DASH, Plot, Replay, ReplayCell, ReplayTable, Report, Section,
        Table, display_name, money_or_dash, number_or_dash, seed_range, tally,
    },
    runner::ParticipantKind,
};

pub fn build(results: &TournamentResults) -> anyhow::Result<Report> {
    let TournamentResults { settings, players, pairs, .. } = results;
    let mut sections = Vec::new();
    // Ratings from different groups cannot be compared, so no chart or table holds two groups.
    // Players without a rating are listed with the last group.
    for group in players.chunk_by(|a, b| a.group == b.group || b.rating.is_none()) {
        let group_sections = [rating_chart(group), standings_table(group)];
        for mut section in group_sections.into_iter().chain(cost_chart(group)) {
            if let Some(number) = group[0].group {
                section.title += &format!(", group {number}");
            }
            sections.push(section);
        }
    }
    sections.extend([head_to_head_table(pairs), faults_table(players)]);
    sections.extend(players.iter().filter_map(model_facts));
    let note = "Choose a match to replay it. The first player of its row is green in both columns.";
    sections.push(Section::new("Replays", Content::Replays(replay_table(results)?), note));

    let title = match &players[..] {
        [first, second] => {
            format!("{} against {}", first.participant.name, second.participant.name)
        }
        _ => format!("{} players", players.len()),
    };
    let TournamentSettings { size, seed, games } = *settings;
    let seeds = seed_range("Seed", seed, games.div_ceil(2));
    Ok(Report {
        kind: "Snake tournament".into(),
        title,
        description: format!("{seeds} on {size}; matches for each pair: {games}"),
        warnings: results.warnings.clone(),
        sections,
    })
}

/// A sentence about how a finished match ended.
pub fn verdict(log: &MatchLog) -> String {
    let mut sentence = match &log.winner {
        Some(winner) => format!("{} won on turn {}", display_name(winner), log.turns),
        None => format!("A draw on turn {}", log.turns),
    };
    for seat in &log.seats {
        if let Some(cause) = seat.death {
            sentence += &format!("; {} died ({})", display_name(&seat.player), cause_name(cause));
        }
    }
    sentence + "."
}

fn name(standing: &Standing) -> String {
    display_name(&standing.participant.name)
}

fn pair_name(pair: &PairResult) -> String {
    let [first, second] = &pair.players;
    format!("{} against {}", display_name(first), display_name(second))
}

fn record_cells(record: WinDrawLoss) -> [String; 3] {
    [record.wins, record.draws, record.losses].map(|count| count.to_string())
}

fn rating_chart(standings: &[Standing]) -> Section {
    let bar = |standing: &Standing| {
        Some(Bar {
            name: name(standing),
            is_highlighted: standing.participant.kind != ParticipantKind::BuiltIn,
            estimate: standing.estimate()?,
            dots: Vec::new(),
        })
    };
    let bars = standings.iter().filter_map(bar).collect();
    let chart = BarChart { bars, starts_at_zero: false, decimals: 0 };
    let note = "Bradley–Terry ratings with their 95% intervals. They average 1500, and a lead of \
        400 means odds of ten to one.";
    Section::new("Rating", Content::BarChart(chart), note)
}

fn standings_table(standings: &[Standing]) -> Section {
    let cells = |standing: &Standing| {
        let interval = standing.estimate().map_or(DASH.into(), |rating| rating.format_interval(0));
        let mut cells = vec![name(standing), number_or_dash(standing.rating, 0), interval];
        cells.extend(record_cells(standing.record));
        cells.push(money_or_dash(standing.usage.as_ref().and_then(|usage| usage.cost)));
        cells
    };
    let headings = ["Player", "Rating", "95% CI", "Wins", "Draws", "Losses", "Cost"];
    let table = Table::new(headings, standings.iter().map(cells)).without_empty_columns();
    Section::new("Standings", Content::Table(table), "")
}

fn cost_chart(standings: &[Standing]) -> Option<Section> {
    let priced = standings.iter().filter_map(|standing| {
        Some((name(standing), standing.usage.as_ref()?.cost_per_game?, standing.estimate()?))
    });
    let bots =
        standings.iter().filter(|standing| standing.participant.kind != ParticipantKind::Model);
    let levels = bots.filter_map(|bot| Some((name(bot), bot.rating?)));
    let plot = Plot::against_cost("Cost of a match", priced, levels.collect())?;
    let note = "Each model that has a price, with its 95% interval. Dashed lines are the bots.";
    Some(Section::new("Rating against cost", Content::Plot(plot), note))
}

fn head_to_head_table(pairs: &[PairResult]) -> Section {
    let cells = |pair: &PairResult| {
        let mut cells = vec![pair_name(pair)];
        cells.extend(record_cells(pair.record));
        cells.extend([format!("{:.1}", pair.win_rate.mean), pair.win_rate.format_interval(1)]);
        cells
    };
    let headings = ["Pair", "Wins", "Draws", "Losses", "Win rate, %", "95% CI"];
    let note = "As the first of each pair fared. A draw is half a win, and an interval that spans \
        50 shows no difference.";
    Section::new(
        "Head to head",
        Content::Table(Table::new(headings, pairs.iter().map(cells))),
        note,
    )
}

fn faults_table(standings: &[Standing]) -> Section {
    let cells = |standing: &Standing| {
        vec![
            name(standing),
            standing.timeouts.to_string(),
            standing.bad_answers.to_string(),
            tally(standing.deaths.iter().map(|(&cause, &count)| (cause, count))),
        ]
    };
    let headings = ["Player", "Time-outs", "Bad answers", "Deaths"];
    let table = Table::new(headings, standings.iter().map(cells)).with_text_in_last_column();
    let note =
        "After a time-out or a bad answer, a snake goes straight on. \"body\" is the rival's.";
    Section::new("Faults", Content::Table(table), note)
}

fn model_facts(standing: &Standing) -> Option<Section> {
    let note = format!("The model is {}", standing.participant.model.as_ref()?.describe());
    Some(Section::new(name(standing), Content::Facts(standing.usage.as_ref()?.facts()), note))
}

/// A table with a row for each pair and seed, which has that seed's two matches side by side.
fn replay_table(results: &TournamentResults) -> anyhow::Result<ReplayTable> {
    let mut rows = Vec::new();
    for pair in &results.pairs {
        let [first, second] = &pair.players;
        let is_theirs =
            |log: &&MatchLog| log.seat_of(first).is_some() && log.seat_of(second).is_some();
        let matches: Vec<_> = results.matches.iter().filter(is_theirs).collect();
        for on_seed in matches.chunk_by(|a, b| a.seed == b.seed) {
            let title = format!("{}, seed {}", pair_name(pair), on_seed[0].seed);
            let cell = |seat: usize| {
                let log = on_seed.iter().find(|log| log.seats[seat].player == *first);
                log.map(|log| replay_cell(title.clone(), log, seat, &results.settings)).transpose()
            };
            let cells = vec![cell(0)?, cell(1)?];
            rows.push((title, cells));
        }
    }
    let headings = ["Pair", "In seat A", "In seat B"].map(String::from).into();
    Ok(ReplayTable { headings, rows })
}

/// The match from the point of view of the player in `seat`.
fn replay_cell(
    title: String,
    log: &MatchLog,
    seat: usize,
    settings: &TournamentSettings,
) -> anyhow::Result<ReplayCell> {
    let start = settings.start(log.seed)?;
    let mut replay = Replay::of(title, start, log.seed, log.moves().map(Vec::from))?;
    replay.flipbook.colour_as_first(seat);
    replay.verdict = verdict(log);
    let quote =
        |seat: &SeatLog| Some(format!("{}: {}", display_name(&seat.player), seat.note.as_ref()?));
    let last_notes: Vec<_> = log.seats.iter().filter_map(quote).collect();
    if !last_notes.is_empty() {
        replay.words.insert(log.turns - 1, last_notes.join("\n"));
    }
    let result = match &log.winner {
        Some(winner) if *winner == log.seats[seat].player => "win",
        Some(_) => "loss",
        None => "draw",
    };
    let cause = log.seats.iter().find_map(|seat| seat.death).map_or("turn limit", cause_name);
    Ok(ReplayCell { result: result.into(), detail: format!("{cause}, turn {}", log.turns), replay })
}
