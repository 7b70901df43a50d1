//! Searches for games by player. A search can scan every game, so no room may wait for one.

use std::cmp::Reverse;

use rusqlite::named_params;
use snake_shared::{
    engine::{GameKind, Ruleset},
    names::LABEL_SEPARATOR,
    wire::{Ranking, Rankings},
};

use crate::{
    accounts::matches_name,
    column::{EnumText, is_of_kind},
    error::StoreError,
    game_row::GameRow,
    read::Reader,
};

/// Which games to find, in which order.
#[derive(Clone, Copy)]
pub enum Selection {
    /// All games, newest first.
    Recent,
    /// The highest scores first. For one player, these are their finished classic games that began
    /// at the usual start. Otherwise they are the leaders of the rankings.
    Best,
}

/// A game that a search found.
pub struct FoundGame {
    pub row: GameRow,
    /// The seat that won a match.
    pub winner: Option<usize>,
    /// The ranking that a classic game is in, and its place there.
    pub place: Option<(Ranking, u32)>,
}

impl Reader<'_> {
    /// Up to `limit` games, which are only those of `player` and their AIs if that is given, and
    /// only those of `mode` if that is.
    pub fn search(
        self,
        selection: Selection,
        player: Option<&str>,
        mode: Option<Ruleset>,
        limit: u32,
    ) -> Result<Vec<FoundGame>, StoreError> {
        let name = "(value ->> 'name')";
        let separator = format!("'{LABEL_SEPARATOR}'");
        let label = format!("substr({name}, instr({name}, {separator}) + length({separator}))");
        let is_named = matches_name("coalesce(value ->> 'player_id', '')", name, &label);
        let of_player = |condition: &str, order: &str| {
            let query = format!(
                "SELECT * FROM games WHERE {condition} AND (:rules IS NULL OR rules = :rules)
                 AND (:name IS NULL OR EXISTS (SELECT 1 FROM json_each(players) WHERE {is_named}))
                 ORDER BY {order} LIMIT :limit"
            );
            let params =
                named_params! {":name": player, ":rules": mode.map(EnumText), ":limit": limit};
            self.all(&query, params, |row| self.decode_game(row))
        };
        let rows = match selection {
            Selection::Recent => of_player("TRUE", "id DESC"),
            Selection::Best if player.is_none() => self.leaders(mode, limit),
            Selection::Best => of_player(
                &format!(
                    "{} AND end_reason NOTNULL AND start IS NULL",
                    is_of_kind(GameKind::Classic)
                ),
                "score DESC, turn, id",
            ),
        };
        let describe = |row: GameRow| {
            Ok(FoundGame {
                winner: self.winner(&row)?,
                place: self.place_of_game(&row.game_id)?,
                row,
            })
        };
        rows?.into_iter().map(describe).collect()
    }

    /// Takes games from the top of each ranking in turn. Taking the highest scores overall would
    /// list only the autopilot's.
    fn leaders(self, mode: Option<Ruleset>, limit: u32) -> Result<Vec<GameRow>, StoreError> {
        let Rankings { people, clients, autopilot, .. } = self.rankings(mode)?;
        let mut entries: Vec<_> = [people, clients, autopilot]
            .into_iter()
            .flat_map(|ranking| ranking.into_iter().enumerate())
            .collect();
        entries.sort_by_key(|(place, entry)| (*place, Reverse(entry.score)));
        entries.truncate(limit as usize);
        entries.sort_by_key(|(_, entry)| (Reverse(entry.score), entry.steps));
        entries.iter().filter_map(|(_, entry)| self.game(&entry.game_id).transpose()).collect()
    }

    /// The winner of a finished match. It is not stored, but a match is short enough to replay.
    fn winner(self, game: &GameRow) -> Result<Option<usize>, StoreError> {
        if game.rules.is_classic() || game.end_reason.is_none() {
            return Ok(None);
        }
        Ok(self.export(&game.game_id)?.and_then(|record| record.result.winner))
    }
}
