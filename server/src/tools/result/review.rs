//! A review as a model or a terminal is told it.

use std::{collections::VecDeque, fmt};

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use snake_game::refusal::Refusal;
use snake_render::text::{self, list, write_board};
use snake_shared::{
    engine::{Cell, Direction, EndReason, Position},
    ids::GameId,
    names::player_name,
    text::count,
    wire::Player,
};
use snake_solver::review::{Elimination, Review, Verdict};

use super::prose::{elimination, ending};
use crate::{
    relay::{Links, Relay},
    saved_games::{Requester, ReviewedGame},
};

/// Of an escape, in the text. On a large board it can have over a thousand.
const LISTED_STEPS: usize = 100;

/// A finished game and its review. The position is that of the last safe turn.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GameReview {
    game_id: GameId,
    players: Vec<Player>,
    turn: u32,
    score: u32,
    #[schemars(with = "String")]
    end_reason: Option<EndReason>,
    winner: Option<String>,
    /// The verdict in words.
    summary: String,
    review: Review,
    wasted_steps: Option<u32>,
    snake: Option<VecDeque<Cell>>,
    food: Option<Vec<Cell>>,
    board: Option<Vec<String>>,
    legend: Option<&'static str>,
    /// Absent where there is no relay, and so no tool to try again with.
    replay_url: Option<String>,
    #[serde(skip)]
    position: Option<Position>,
}

impl GameReview {
    pub fn new(
        game_id: GameId,
        players: Vec<Player>,
        game: &ReviewedGame,
        replay_url: Option<String>,
    ) -> Self {
        let ReviewedGame { review, result, position, wasted_steps } = game;
        let position = position.as_ref();
        Self {
            game_id,
            turn: result.turn,
            score: result.score,
            end_reason: result.end_reason,
            winner: result.winner.map(|snake| name(&players, snake)),
            summary: summary(review, result.turn, &players),
            players,
            review: review.clone(),
            wasted_steps: *wasted_steps,
            snake: position.map(|game| game.snakes[0].body.clone()),
            food: position.map(|game| game.food.clone()),
            board: position.map(text::rows),
            legend: position.map(|game| text::legend(game.rules)),
            replay_url,
            position: position.cloned(),
        }
    }

    pub async fn of_saved(relay: &Relay, links: &Links, game_id: &GameId) -> Result<Self, Refusal> {
        let (game, reviewed) = relay.saved_games.review(game_id, Requester::Tool).await?;
        Ok(Self::new(game.game_id, game.players, &reviewed, Some(links.replay(game_id))))
    }

    fn write_position(&self, f: &mut fmt::Formatter<'_>, game: &Position) -> fmt::Result {
        let (snake, turn, review) = (&game.snakes[0], game.turn, &self.review);
        if let Some((note, noted_on)) = review.note.as_ref().zip(review.note_turn) {
            match noted_on == turn {
                true => writeln!(f, "The player's note for that move: {note:?}")?,
                false => writeln!(f, "The player's latest note, on turn {noted_on}: {note:?}")?,
            }
        }
        let (head, heading, length) = (snake.head(), snake.direction, snake.body.len());
        writeln!(f, "Turn {turn}: head {head}, heading {heading}, length {length}.")?;
        write_board(f, game)?;
        let (listed, rest) = review.escape.split_at(review.escape.len().min(LISTED_STEPS));
        write!(f, "Escape, after which the autopilot cannot lose: {}", list(listed))?;
        match rest.len() {
            0 => writeln!(f)?,
            steps => writeln!(f, ", and {} more", count(steps, "step"))?,
        }
        if self.replay_url.is_some() {
            let id = &self.game_id;
            writeln!(
                f,
                "To try again, call start_game with from_game {id:?} and from_turn {turn}."
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for GameReview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game_id, turn, score, summary, .. } = self;
        write!(f, "Game {} ended on turn {turn}", game_id.as_str().escape_debug())?;
        // A match's score is its best snake's, which need not be the winner's.
        if self.winner.is_none() {
            write!(f, " with score {score}")?;
        }
        self.end_reason.map_or(Ok(()), |reason| write!(f, ": {}", ending(reason).1))?;
        self.winner.as_ref().map_or(Ok(()), |name| write!(f, ". Winner: {name}"))?;
        writeln!(f, ".\n{summary}")?;
        self.position.as_ref().map_or(Ok(()), |game| self.write_position(f, game))?;
        if let Some(steps) = self.wasted_steps {
            writeln!(f, "Steps wasted against the shortest way to each food: {steps}.")?;
        }
        self.replay_url.as_ref().map_or(Ok(()), |url| writeln!(f, "Replay at {url}"))
    }
}

fn summary(review: &Review, last_turn: u32, players: &[Player]) -> String {
    if !review.deaths.is_empty() {
        return Vec::from_iter(review.deaths.iter().map(|it| death(it, players))).join("\n");
    }
    let better = review.escape.first().copied().map_or("", Direction::name);
    let cause = match review.last_safe_turn.zip(review.played) {
        Some((turn, played)) if review.verdict == Verdict::Blunder => Some(format!(
            "Blunder on turn {turn}, the last step: it went {played}, and {better} would have lived."
        )),
        Some((turn, played)) if review.blames_a_move() => Some(format!(
            "Trapped on turn {turn}, {} before the end: it went {played}, and {better} would have \
             lived.",
            count((last_turn - turn) as usize, "step")
        )),
        Some((turn, played)) => Some(format!(
            "The losing move is unproved. On turn {turn} the snake could still have lived, and it \
             went {played}."
        )),
        None if review.verdict == Verdict::None => None,
        None => Some("No move is blamed, since no turn of this game was proved safe.".to_owned()),
    };
    let lost = review.lost_turn.map(|turn| match review.survives {
        Some(0) => format!("On turn {turn} every move dies at once."),
        Some(steps) => {
            format!("From turn {turn} it can last {} at most.", count(steps as usize, "step"))
        }
        None => format!("From turn {turn} every sequence of moves dies."),
    });
    let alive = (review.verdict == Verdict::None).then(|| "No snake died.".to_owned());
    Vec::from_iter([alive, cause, lost].into_iter().flatten()).join(" ")
}

fn death(death: &Elimination, players: &[Player]) -> String {
    let snake = |snake| format!("{} ({})", text::letter(snake), name(players, snake));
    let (turn, cause) = (death.turn, elimination(death.cause));
    let other = death.by.map(|by| format!(": {}", snake(by))).unwrap_or_default();
    let missed =
        if death.missed { " It had missed the deadline, and went straight on." } else { "" };
    let note = death.note.as_ref().map(|note| format!(" Its note: {note:?}")).unwrap_or_default();
    format!("On turn {turn}, snake {} {cause}{other}.{missed}{note}", snake(death.snake))
}

/// A file's names have not been through a relay.
fn name(players: &[Player], snake: usize) -> String {
    players.get(snake).and_then(|player| player_name(&player.name)).unwrap_or_default()
}
