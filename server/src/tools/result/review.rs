//! The report of `review_game`. The command `snake-mcp review` prints it too.

use std::{collections::VecDeque, fmt};

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;
use snake_game::refusal::Refusal;
use snake_render::text::{self, list, write_board};
use snake_shared::{
    engine::{Cell, Direction, EndReason, Position},
    ids::GameId,
    text::count,
    wire::Player,
};
use snake_solver::review::{Review, Verdict};

use super::{
    death_report::{DeathReport, Source, name_of_snake},
    wording::ending,
};
use crate::{
    relay::{Links, Relay},
    saved_games::{Requester, ReviewedGame},
};

/// The text lists at most this many steps of an escape, which can have over a thousand.
const MAX_LISTED_STEPS: usize = 100;

/// A finished game and its review. `snake`, `food` and `board` show its last safe turn.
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
    legend: Option<String>,
    /// For a match, one item for each of the review's `deaths`, earliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mistakes: Vec<DeathReport>,
    /// Absent on the command line, where the text also omits how to try the game again.
    replay_url: Option<String>,
    #[serde(skip)]
    position: Option<Position>,
}

impl GameReview {
    /// `source` is what the advice in the text refers to.
    pub fn new(
        game_id: GameId,
        players: Vec<Player>,
        game: &ReviewedGame,
        source: Source<'_>,
    ) -> Self {
        let ReviewedGame { review, result, position, positions_of_deaths, wasted_steps } = game;
        let position = position.as_ref();
        let mut deaths = Vec::from_iter(review.deaths.iter().zip(positions_of_deaths));
        deaths.sort_by_key(|(death, _)| death.turn);
        let mistakes = Vec::from_iter(deaths.into_iter().map(|(death, position)| {
            DeathReport::new(death, position.as_ref(), &players, &game_id, source)
        }));
        let replay_url = match source {
            Source::Relay(links) => Some(links.replay(&game_id)),
            Source::CommandLine(_) => None,
        };
        Self {
            game_id,
            turn: result.turn,
            score: result.score,
            end_reason: result.end_reason,
            winner: result.winner.map(|snake| name_of_snake(&players, snake)),
            summary: summary(review, result.turn, &mistakes),
            mistakes,
            players,
            review: review.clone(),
            wasted_steps: *wasted_steps,
            snake: position.map(|position| position.snakes[0].body.clone()),
            food: position.map(|position| position.food.clone()),
            board: position.map(text::rows),
            legend: position.map(text::legend),
            replay_url,
            position: position.cloned(),
        }
    }

    pub async fn of_saved(relay: &Relay, links: &Links, game_id: &GameId) -> Result<Self, Refusal> {
        let (game, reviewed) = relay.saved_games.review(game_id, Requester::Tool).await?;
        Ok(Self::new(game.game_id, game.players, &reviewed, Source::Relay(links)))
    }

    fn write_position(&self, f: &mut fmt::Formatter<'_>, position: &Position) -> fmt::Result {
        let review = &self.review;
        let turn = position.turn;
        if let (Some(note), Some(noted_on)) = (&review.note, review.note_turn) {
            if noted_on == turn {
                writeln!(f, "The player's note for that move: {note:?}")?;
            } else {
                writeln!(f, "The player's latest note, on turn {noted_on}: {note:?}")?;
            }
        }
        let snake = &position.snakes[0];
        let length = snake.body.len();
        write!(f, "Turn {turn}: head {}, ", snake.head())?;
        writeln!(f, "heading {}, length {length}.", snake.direction)?;
        write_board(f, position)?;
        let (listed, rest) = review.escape.split_at(review.escape.len().min(MAX_LISTED_STEPS));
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
        // A match's score is left out, because it is the best snake's and may not be the winner's.
        if self.winner.is_none() {
            write!(f, " with score {score}")?;
        }
        if let Some(reason) = self.end_reason {
            write!(f, ": {}", ending(reason))?;
        }
        if let Some(name) = &self.winner {
            write!(f, ". Winner: {name}")?;
        }
        writeln!(f, ".")?;
        if self.mistakes.is_empty() {
            writeln!(f, "{summary}")?;
        }
        for mistake in &self.mistakes {
            write!(f, "\n{mistake}")?;
        }
        if let Some(position) = &self.position {
            self.write_position(f, position)?;
        }
        if let Some(steps) = self.wasted_steps {
            writeln!(f, "Steps wasted against the shortest way to each food: {steps}.")?;
        }
        if let Some(url) = &self.replay_url {
            writeln!(f, "Replay at {url}")?;
        }
        Ok(())
    }
}

/// The verdict in words: how each snake of a match died, or which move lost a classic game.
fn summary(review: &Review, last_turn: u32, deaths: &[DeathReport]) -> String {
    if !deaths.is_empty() {
        return Vec::from_iter(deaths.iter().map(|death| death.summary.as_str())).join("\n");
    }
    let survival = (review.verdict == Verdict::None).then(|| "No snake died.".to_owned());
    let sentences = [survival, describe_blame(review, last_turn), describe_lost_turn(review)];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn describe_blame(review: &Review, last_turn: u32) -> Option<String> {
    let (Some(turn), Some(played)) = (review.last_safe_turn, review.played) else {
        let unblamed = "No move is blamed, since no turn of this game was proved safe.";
        return (review.verdict != Verdict::None).then(|| unblamed.to_owned());
    };
    let better = review.escape.first().copied().map_or("", Direction::name);
    let comparison = format!("it went {played}, and {better} would have lived");
    Some(if review.verdict == Verdict::Blunder {
        format!("Blunder on turn {turn}, the last step: {comparison}.")
    } else if review.blames_a_move() {
        let steps = count((last_turn - turn) as usize, "step");
        format!("Trapped on turn {turn}, {steps} before the end: {comparison}.")
    } else {
        format!(
            "The losing move is unproved. On turn {turn} the snake could still have lived, and it \
             went {played}."
        )
    })
}

fn describe_lost_turn(review: &Review) -> Option<String> {
    let turn = review.lost_turn?;
    Some(match review.survives {
        Some(0) => format!("On turn {turn} every move dies at once."),
        Some(steps) => {
            format!("From turn {turn} it can last {} at most.", count(steps as usize, "step"))
        }
        None => format!("From turn {turn} every sequence of moves dies."),
    })
}
