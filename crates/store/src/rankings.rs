//! The queries for rankings and ratings.

use rusqlite::{Params, named_params, params};
use snake_game::ranking::listed_name;
use snake_shared::{
    engine::Ruleset,
    ids::{GameId, PlayerId},
    wire::{Player, PlayerKind, RankedGame, Ranking, Rankings, Rating},
};

use crate::{
    accounts::{decode_account, matches_name},
    column::{EnumText, Json},
    error::StoreError,
    json::{PlayerJson, convert_all},
    ratings::RatingKey,
    read::Reader,
};

const RANKING_LENGTH: u32 = 20;

impl Reader<'_> {
    /// The top 20 of each list of `mode`, or else of the default mode of each kind of game.
    pub fn rankings(self, mode: Option<Ruleset>) -> Result<Rankings, StoreError> {
        let classic = mode.unwrap_or(Ruleset::CLASSIC);
        Ok(Rankings {
            people: self.ranking(PlayerKind::Person, classic)?,
            clients: self.ranking(PlayerKind::Client, classic)?,
            autopilot: self.ranking(PlayerKind::Autopilot, classic)?,
            arena: self.ratings(None, mode, RANKING_LENGTH)?,
        })
    }

    /// The ratings of all players, or of those with the name `player` and their AIs, best first.
    /// With no `mode`, they are a player's in every mode, or everyone's in the standard one.
    ///
    /// The order is by a conservative estimate, the rating less three times its uncertainty, so
    /// that one lucky match does not top the list.
    pub fn ratings(
        self,
        player: Option<&str>,
        mode: Option<Ruleset>,
        limit: u32,
    ) -> Result<Vec<Rating>, StoreError> {
        let is_named = matches_name("ratings.player_id", "ratings.name", "ratings.name");
        let mode = mode.or(player.is_none().then_some(Ruleset::ARENA));
        self.ratings_where(
            &format!("(:rules IS NULL OR rules = :rules) AND (:name IS NULL OR {is_named})"),
            named_params! {":name": player, ":rules": mode.map(EnumText)},
            limit,
        )
    }

    pub(crate) fn ratings_where(
        self,
        condition: &str,
        params: impl Params,
        limit: u32,
    ) -> Result<Vec<Rating>, StoreError> {
        let query = format!(
            "SELECT ratings.name AS key_name, accounts.name AS name, *
             FROM ratings LEFT JOIN accounts USING (player_id)
             WHERE {condition} ORDER BY rating - 3 * uncertainty DESC LIMIT {limit}"
        );
        self.all(&query, params, |row| {
            let EnumText(kind) = row.get("kind")?;
            let key_name: String = row.get("key_name")?;
            let player = match row.get_ref("player_id")?.as_str()? {
                "" => Player::new(kind, key_name),
                _ => {
                    let label = (!key_name.is_empty()).then_some(key_name.as_str());
                    Player::of(&decode_account(row)?, kind, label)
                }
            };
            Ok(Rating {
                mode: row.get::<_, EnumText<_>>("rules")?.0,
                player,
                rating: row.get("rating")?,
                uncertainty: row.get("uncertainty")?,
                games: row.get("games")?,
                wins: row.get("wins")?,
                draws: row.get("draws")?,
                losses: row.get("losses")?,
            })
        })
    }

    /// The ranking that a classic game is in, and its place there from 1, even below the top 20.
    pub fn place_of_game(self, game_id: &GameId) -> Result<Option<(Ranking, u32)>, StoreError> {
        let query = "SELECT ranked_as,
             1 + (SELECT count(*) FROM games WHERE (ranked_as, rules) = (own.ranked_as, own.rules)
                    AND score > own.score)
               + (SELECT count(*) FROM games WHERE (ranked_as, rules) = (own.ranked_as, own.rules)
                    AND score = own.score AND (turn, id) < (own.turn, own.id))
             FROM games AS own WHERE game_id = ? AND ranked_name NOTNULL";
        self.optional(query, [game_id.as_str()], |row| {
            let EnumText(kind) = row.get(0)?;
            let ranking = match kind {
                PlayerKind::Person => Ranking::People,
                PlayerKind::Client => Ranking::Clients,
                PlayerKind::Autopilot | PlayerKind::Bot => Ranking::Autopilot,
            };
            Ok((ranking, row.get(1)?))
        })
    }

    /// A player's place in the ratings of a mode, from 1.
    pub fn place_of_player(
        self,
        player: &Player,
        rules: Ruleset,
    ) -> Result<Option<(Ranking, u32)>, StoreError> {
        let query = format!(
            "SELECT 1 + (SELECT count(*) FROM ratings WHERE rules = own.rules
                         AND rating - 3 * uncertainty > own.rating - 3 * own.uncertainty)
             FROM ratings AS own WHERE {}",
            RatingKey::CONDITION
        );
        self.optional(&query, RatingKey::of(player, rules).params(), |row| {
            Ok((Ranking::Arena, row.get(0)?))
        })
    }

    /// The best games of one kind of player. A tie goes to fewer steps, and then to the older game.
    fn ranking(self, kind: PlayerKind, rules: Ruleset) -> Result<Vec<RankedGame>, StoreError> {
        let query = "SELECT * FROM games WHERE ranked_as = ? AND rules = ?
                     ORDER BY score DESC, turn, id LIMIT ?";
        self.all(query, params![EnumText(kind), EnumText(rules), RANKING_LENGTH], |row| {
            let mut drivers = convert_all(row.get::<_, Json<Vec<PlayerJson>>>("players")?.0);
            self.refresh_names(&mut drivers)?;
            let player = match listed_name(&drivers) {
                // The saved name is out of date if one of the drivers has been renamed since.
                Some(name) if drivers.iter().any(|driver| driver.player_id.is_some()) => name,
                _ => row.get("ranked_name")?,
            };
            Ok(RankedGame {
                game_id: row.get::<_, String>("game_id")?.into(),
                player,
                player_id: sole_owner(&drivers),
                score: row.get("score")?,
                steps: row.get("turn")?,
                started_at: row.get("started_at")?,
                step_by_step: row.get("step_by_step")?,
            })
        })
    }
}

/// The player to whom all of `drivers` belong, if there is one.
fn sole_owner(drivers: &[Player]) -> Option<PlayerId> {
    let owner = &drivers.first()?.player_id;
    if drivers.iter().all(|driver| driver.player_id == *owner) { owner.clone() } else { None }
}
