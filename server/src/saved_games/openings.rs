//! The positions that a game can start from: a turn of a finished game, or a puzzle.

use snake_game::{Opening, refusal::Refusal};
use snake_shared::{engine::EndReason, ids::GameId};
use snake_solver::{history::History, puzzle::Puzzle, retry::MatchRetry, review::Elimination};

use super::{Requester, SavedGames};

impl SavedGames {
    /// The opening from which to retry a finished classic game on `turn`. The default is the last
    /// safe turn, or the first turn if the review found no losing move.
    pub async fn opening(&self, game_id: &GameId, turn: Option<u32>) -> Result<Opening, Refusal> {
        let turn = if turn.is_some() {
            self.finished_game(game_id).await?;
            turn
        } else {
            let (_, reviewed) = self.review(game_id, Requester::Tool).await?;
            reviewed.review.last_safe_turn
        };
        let classic = self.query_game(game_id, Requester::Tool, |store, game_id| {
            Ok(store.verified_export(&game_id)?.map(|record| History::of(&record).zip(record.seed)))
        });
        let Some((history, seed)) = classic.await? else {
            let cause = "That game is a match. To try it again, pass from_game to start_match.";
            return Err(Refusal::BadArgument(cause.to_owned()));
        };
        let (first, last) = history.turns().into_inner();
        let turn = turn.unwrap_or(first);
        match history.position(turn) {
            Some(position) if turn <= last => Ok(Opening::Position(position, seed)),
            _ => Err(Refusal::BadArgument(format!(
                "from_turn must be from {first} to {last} in that game, not {turn}."
            ))),
        }
    }

    /// The retry of a finished match. `snake` is named as for
    /// [`Record::find_snake`](snake_shared::record::Record::find_snake).
    ///
    /// The default snake is the one whose last safe turn is `turn`, or else that of the review's
    /// main death. The default turn is that snake's last safe one.
    pub async fn retry(
        &self,
        game_id: &GameId,
        turn: Option<u32>,
        snake: Option<&str>,
    ) -> Result<MatchRetry, Refusal> {
        if self.finished_game(game_id).await?.rules.is_classic() {
            let cause = "That game is not a match. To try it again, pass from_game to start_game.";
            return Err(Refusal::BadArgument(cause.to_owned()));
        }
        let (_, reviewed) = self.review(game_id, Requester::Tool).await?;
        let record = self.record(game_id, Requester::Tool).await?;
        let review = &reviewed.review;
        let snake = match snake {
            Some(given) => record.find_snake(given).map_err(|error| {
                Refusal::BadArgument(format!("That cannot be tried again: {error}."))
            })?,
            None => review
                .main_death(&record.players, None, turn)
                .map_or_else(|| MatchRetry::default_snake(&record), |death| death.snake),
        };
        let letter = snake_render::text::letter(snake);
        if !record.start.snakes[snake].is_alive() {
            return Err(Refusal::BadArgument(format!(
                "Snake {letter} is dead throughout that match."
            )));
        }
        let death = review.death_of(snake);
        let first = record.start.turn;
        let turn = turn.or(death.map(Elimination::turn_to_retry)).unwrap_or(first);
        let bots = &self.rooms.services().bots;
        MatchRetry::of(&record, turn, snake, &|name| bots.webhook(name).is_some()).ok_or_else(
            || {
                let was_stopped = record.result.end_reason.is_some_and(EndReason::is_external);
                let end =
                    death.map_or(record.result.turn + u32::from(was_stopped), |death| death.turn);
                let last = end.saturating_sub(1);
                Refusal::BadArgument(format!(
                    "from_turn must be from {first} to {last} for snake {letter}, not {turn}."
                ))
            },
        )
    }

    /// The opening of a numbered puzzle. Generating one is slow, so it joins the tools' queue.
    pub async fn puzzle(&self, number: u32) -> Result<Opening, Refusal> {
        let puzzle = self.query(Requester::Tool, move |_| Ok(Puzzle::numbered(number))).await?;
        Ok(Opening::Puzzle(Box::new(puzzle)))
    }
}
