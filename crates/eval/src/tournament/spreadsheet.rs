//! A tournament's `games.csv`, which has a row for each seat of each scored match.

use snake_shared::{ids::GameId, text::name_of};
use snake_system::spreadsheet::text_cell;

use super::{
    log::{MatchLog, SeatLog},
    results::TournamentResults,
};
use crate::storage::spreadsheet::{self, Row};

const COLUMNS: [&str; 16] = [
    "mode",
    "player",
    "kind",
    "match",
    "seed",
    "repeat",
    "seat",
    "rivals",
    "result",
    "place",
    "turns",
    "death",
    "verdict",
    "timeouts",
    "bad_answers",
    "game_id",
];

pub fn write(results: &TournamentResults) -> Vec<u8> {
    let mut rows = Vec::new();
    for (number, log) in (1..).zip(&results.matches) {
        rows.extend((0..log.seats.len()).map(|seat| row(results, number, log, seat)));
    }
    spreadsheet::write(&COLUMNS, rows.into_iter())
}

fn row<'a>(results: &'a TournamentResults, number: usize, log: &MatchLog, index: usize) -> Row<'a> {
    let seat @ SeatLog { player, usage, .. } = &log.seats[index];
    let mut participants = results.players.iter().map(|standing| &standing.participant);
    let participant = participants.find(|participant| participant.name == *player);
    let mut rivals = log.group();
    rivals.retain(|name| name != player);
    let cells: [String; COLUMNS.len()] = [
        results.settings.mode.mode().to_owned(),
        text_cell(player),
        name_of(participant.map(|participant| participant.kind)),
        number.to_string(),
        log.seed.to_string(),
        log.repeat.to_string(),
        index.to_string(),
        text_cell(&rivals.join(", ")),
        log.result_of(seat).unwrap_or_default().to_owned(),
        log.place_of(seat).to_string(),
        log.turns_played_by(seat).to_string(),
        name_of(seat.death),
        name_of(seat.review.map(|review| review.verdict)),
        seat.timeouts.to_string(),
        seat.bad_answers.to_string(),
        text_cell(log.game_id.as_ref().map_or("", GameId::as_str)),
    ];
    let model = participant.and_then(|participant| participant.model.as_ref());
    Row { cells: cells.into(), model, usage: *usage }
}
