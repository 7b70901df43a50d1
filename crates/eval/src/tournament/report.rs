//! A tournament's report.

use std::collections::BTreeMap;

use snake_render::{Marks, text::letter};
use snake_shared::{engine::Position, text::count};

use super::{
    log::MatchLog,
    losses,
    results::TournamentResults,
    schedule::TournamentSettings,
    standings::{LatencySummary, PairResult, Standing, WinDrawLoss, cause_name},
};
use crate::{
    report::{
        Bar, BarChart, Content, DASH, PaperTable, Plot, Replay, ReplayCell, ReplayTable, Report,
        Section, Table, display_name, money_or_dash, number_or_dash, seed_range, tally, times_each,
    },
    runner::{ParticipantKind, describe_runs},
    stats::Significance,
};

const KIND: &str = "Snake tournament";

pub fn build(results: &TournamentResults) -> anyhow::Result<Report> {
    let TournamentResults { players, pairs, .. } = results;
    let description = describe(results);
    let provenance = describe_runs(&results.runs);
    let mut sections = Vec::new();
    let mut paper_tables = Vec::new();
    if let Some(sprt) = &results.sprt {
        let note = "Each verdict is wrong about one time in twenty. Stopping at a verdict \
            exaggerates the figures below.";
        sections.push(Section::new("SPRT", Content::Facts(sprt.facts()), note));
    }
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
        paper_tables.push(paper_table(group, format!("{KIND}. {description}. {provenance}")));
    }
    sections.extend((!pairs.is_empty()).then(|| head_to_head_table(pairs)));
    sections.push(faults_table(players));
    sections.extend(losses::sections(results));
    sections.extend(latency_table(players));
    sections.extend(players.iter().filter_map(model_facts));
    sections.extend(paper_tables);
    let note = "Choose a match to replay it. The first player of its row is green in every column.";
    sections.push(Section::new("Replays", Content::Replays(replay_table(results)?), note));

    let title = match &players[..] {
        [first, second] => {
            format!("{} against {}", first.participant.name, second.participant.name)
        }
        _ => count(players.len(), "player"),
    };
    let warnings = results.warnings.clone();
    Ok(Report { kind: KIND.into(), title, description, provenance, warnings, sections })
}

/// The settings, in one line.
fn describe(results: &TournamentResults) -> String {
    let TournamentSettings { mode, seats, size, seed, games, repeats, .. } = results.settings;
    let seeds = seed_range("Seed", seed, results.settings.seed_count()) + &times_each(repeats);
    let mode = if mode.is_default() { String::new() } else { format!(", {}", mode.mode()) };
    let group = match seats {
        1 => "player".to_owned(),
        2 => "pair".to_owned(),
        _ => format!("group of {seats}"),
    };
    let matches = usize::from(games) * repeats.count();
    match results.sprt {
        Some(_) => format!("Seeds from {seed} on {size}{mode}, until a verdict or {games} matches"),
        None => format!("{seeds} on {size}{mode}; matches for each {group}: {matches}"),
    }
}

/// A sentence about how a finished match ended.
pub fn verdict(log: &MatchLog) -> String {
    let mut sentence = match &log.winner {
        Some(winner) => format!("{} won on turn {}", display_name(winner), log.turns),
        None if log.seats.len() == 1 => format!("The match ended on turn {}", log.turns),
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

/// The players of a match in words, such as "a against b, c".
pub fn line_up(players: &[impl AsRef<str>]) -> String {
    let names: Vec<_> = players.iter().map(|name| display_name(name.as_ref())).collect();
    match &names[..] {
        [first, rivals @ ..] if !rivals.is_empty() => {
            format!("{first} against {}", rivals.join(", "))
        }
        _ => names.concat(),
    }
}

fn record_cells(record: WinDrawLoss) -> [String; 3] {
    [record.wins, record.draws, record.losses].map(|count| count.to_string())
}

fn rating_cells(standing: &Standing) -> [String; 2] {
    let interval = standing.estimate().map_or(DASH.into(), |rating| rating.format_interval(0));
    [number_or_dash(standing.rating, 0), interval]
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
        let mut cells = vec![name(standing)];
        cells.extend(rating_cells(standing));
        cells.extend(record_cells(standing.record));
        cells.push(number_or_dash(standing.mean_turns, 0));
        cells.push(money_or_dash(standing.usage.as_ref().and_then(|usage| usage.cost)));
        cells
    };
    let headings = ["Player", "Rating", "95% CI", "Wins", "Draws", "Losses", "Mean turns", "Cost"];
    let table = Table::new(headings, standings.iter().map(cells)).without_empty_columns();
    Section::new("Standings", Content::Table(table), "")
}

fn paper_table(standings: &[Standing], caption: String) -> Section {
    let cells = |standing: &Standing| {
        let served = standing.participant.model.as_ref().and_then(|setup| setup.served_names());
        let mut cells = vec![name(standing), served.unwrap_or(DASH.into())];
        cells.extend(rating_cells(standing));
        cells.extend(record_cells(standing.record));
        cells
    };
    let headings = ["Player", "Served as", "Rating", "95% CI", "Wins", "Draws", "Losses"];
    PaperTable::section(Table::new(headings, standings.iter().map(cells)), caption)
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
        let mark = pair.significance.map_or("", Significance::mark);
        let mut cells = vec![line_up(&pair.players)];
        cells.extend(record_cells(pair.record));
        cells.push(format!("{:.1}{mark}", pair.win_rate.mean));
        cells.push(pair.win_rate.format_interval(1));
        cells
    };
    let headings = ["Pair", "Wins", "Draws", "Losses", "Win rate, %", "95% CI"];
    let mut title = "Head to head".to_owned();
    if pairs.iter().any(|pair| pair.significance.is_some()) {
        title += &format!(" ({})", Significance::legend(pairs.len()));
    }
    let note = "Whether the first of each pair outlasted the second. A draw is half a win. Each \
        interval is for its pair alone.";
    Section::new(title, Content::Table(Table::new(headings, pairs.iter().map(cells))), note)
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
        "After a time-out or a bad answer, a snake repeats its last move. \"body\" is a rival's.";
    Section::new("Faults", Content::Table(table), note)
}

fn latency_table(standings: &[Standing]) -> Option<Section> {
    let cells = |standing: &Standing| {
        let LatencySummary { median, p99, max } = standing.latency_ms?;
        Some(vec![name(standing), median.to_string(), p99.to_string(), max.to_string()])
    };
    let rows: Vec<_> = standings.iter().filter_map(cells).collect();
    let headings = ["Bot", "Median, ms", "99th percentile, ms", "Slowest, ms"];
    let note = "The time from sending a request for a move to having its answer.";
    (!rows.is_empty())
        .then(|| Section::new("Latency", Content::Table(Table::new(headings, rows)), note))
}

fn model_facts(standing: &Standing) -> Option<Section> {
    let setup = standing.participant.model.as_ref()?;
    let facts = [standing.usage.as_ref()?.facts(), setup.facts()].concat();
    let note = format!("The model is {}", setup.describe());
    Some(Section::new(name(standing), Content::Facts(facts), note))
}

/// A table with a row for each group, seed and repeat, which has those matches side by side.
fn replay_table(results: &TournamentResults) -> anyhow::Result<ReplayTable> {
    let names: Vec<_> = results.players.iter().map(|it| it.participant.name.as_str()).collect();
    let mut by_row = BTreeMap::<_, Vec<_>>::new();
    for (index, log) in results.matches.iter().enumerate() {
        // The places of the group's players in the standings, which also put the rows in order.
        let ranks: Vec<_> =
            (0..names.len()).filter(|&rank| log.seat_of(names[rank]).is_some()).collect();
        by_row.entry((ranks, log.seed.get(), log.repeat)).or_default().push((index, log));
    }

    let seats = 0..usize::from(results.settings.seats);
    let mut rows = Vec::new();
    for ((ranks, seed, repeat), on_seed) in by_row {
        let group: Vec<_> = ranks.into_iter().map(|rank| names[rank]).collect();
        let title = format!("{}, seed {seed}{}", line_up(&group), repeat.suffix());
        let cell = |seat: usize| {
            let found = on_seed.iter().find(|(_, log)| log.seats[seat].player == group[0]);
            let cell =
                |&(index, log)| replay_cell(title.clone(), index, log, seat, &results.settings);
            found.map(cell).transpose()
        };
        let cells = seats.clone().map(cell).collect::<anyhow::Result<_>>()?;
        rows.push((title, cells));
    }
    let columns = seats.map(|seat| format!("In seat {}", letter(seat)));
    Ok(ReplayTable { headings: ["Players".to_owned()].into_iter().chain(columns).collect(), rows })
}

/// The match from the point of view of the player in `seat`.
fn replay_cell(
    title: String,
    index: usize,
    log: &MatchLog,
    seat: usize,
    settings: &TournamentSettings,
) -> anyhow::Result<ReplayCell> {
    let start = settings.start(log.seed)?;
    let mut replay = Replay::of(title, start.clone(), log.seed, log.moves())?;
    replay.flipbook.colour_as_first(seat);
    replay.verdict = verdict(log);
    for explanation in log.seats.iter().filter_map(losses::explain) {
        replay.verdict += &format!(" {explanation}");
    }
    mark_mistakes(&mut replay, start, log)?;
    for seat in &log.seats {
        let Some(note) = &seat.note else { continue };
        let words = replay.words.entry(log.turns_played_by(seat).saturating_sub(1)).or_default();
        let separator = if words.is_empty() { "" } else { "\n" };
        *words += &format!("{separator}{}: {note}", display_name(&seat.player));
    }
    let own = &log.seats[seat];
    let result = log.result_of(own).map_or(log.turns.to_string(), str::to_owned);
    // A survivor is shown with the death that ended the match.
    let last_death =
        || log.seats.iter().filter(|it| it.eliminated_on.is_none()).find_map(|it| it.death);
    let cause = own.death.or_else(last_death).map_or("turn limit", cause_name);
    let detail = format!("{cause}, turn {}", log.turns_played_by(own));
    Ok(ReplayCell { number: Some(index), result, detail, replay })
}

/// Draws each losing move, and the better one, on its turn of `replay`.
fn mark_mistakes(
    replay: &mut Replay,
    mut position: Position,
    log: &MatchLog,
) -> anyhow::Result<()> {
    for moves in log.moves() {
        for (seat, review) in
            log.seats.iter().enumerate().filter_map(|(seat, it)| Some((seat, it.review?)))
        {
            if review.last_safe_turn == Some(position.turn) && review.better.is_some() {
                let escape = Vec::from_iter(review.better);
                let marks = Marks { seat, mistake: review.played, escape, ..Marks::default() };
                replay.flipbook.mark(&position, &marks);
            }
        }
        log.seed.play(&mut position, &moves)?;
    }
    Ok(())
}
