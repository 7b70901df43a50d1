//! The exported game: one versioned JSON file that proves its own result.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, de::IgnoredAny};
use serde_json::value::RawValue;

use crate::{
    bounded_list,
    engine::{Cell, EndReason, FOOD_SCORE, FULL_HEALTH, GameKind, MoveError, Position, Seed},
    ids::GameId,
    wire::{Player, Step},
};

pub const FORMAT: &str = "snake-mcp-game";
/// The version of a game that began where its seed puts it, which every release reads.
pub const VERSION: u32 = 1;
/// The version of a classic game that began in any other position.
pub const POSITION_VERSION: u32 = 2;
/// The turn on which a relay stops a classic game. The autopilot fills 40×40 in a ninth of that.
pub const MAX_TURNS: u32 = 1_000_000;
/// The notes and drivers' names with which a relay stops a classic game.
pub const MAX_TEXT_BYTES: usize = 32 << 20;
/// The largest file that is read back: over twice the export of a game at both limits.
pub const MAX_BYTES: usize = 256 << 20;
/// The most JSON that `start` or `players` may have: far more than an indented full board.
const MAX_FIELD_BYTES: usize = 2 << 20;

/// An exported game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub format: String,
    pub version: u32,
    pub game_id: GameId,
    pub room: String,
    /// Unix time in milliseconds.
    pub started_at: i64,
    /// Absent until the game is over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    pub seed_chosen: bool,
    /// A match's players in seat order, or everyone who drove a classic game.
    pub players: Vec<Player>,
    pub result: Outcome,
    /// The position before the first of `turns`. Only in version 2 can that be after turn 0.
    pub start: Position,
    pub turns: Vec<Step>,
}

/// How a game stood after its last turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub turn: u32,
    pub score: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_reason: Option<EndReason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<usize>,
}

impl Outcome {
    pub fn of(game: &Position) -> Self {
        let (turn, end_reason) = (game.turn, game.end_reason);
        Self { turn, score: game.score(), end_reason, winner: game.winner() }
    }
}

/// Why a file is no game, or not the game that it claims to be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    #[error("the file is larger than 256 MiB")]
    TooLarge,
    #[error("the file is empty")]
    Empty,
    #[error("the file is cut off: it ends at line {0}, in the middle of the game")]
    CutOff(usize),
    #[error("the file is not UTF-8 text. Save it as UTF-8, or export the game again")]
    NotUtf8,
    #[error("the file is not a snake-mcp game")]
    Foreign,
    #[error(
        "the file has format version {0}, and this snake-mcp reads up to {POSITION_VERSION}: \
         upgrade it"
    )]
    Newer(u32),
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("turn {0} is damaged: {1}")]
    DamagedTurn(usize, String),
    #[error("the start position is not the one that the rules and the seed give")]
    Start,
    #[error("turn {0} cannot be played: {1}")]
    Move(u32, MoveError),
    #[error("turn {0} has food that the rules and the seed do not give")]
    Food(u32),
    #[error("the result's {0} is not what playing the {1} turns gives")]
    Result(&'static str, u32),
    #[error("the game is over, but its seed is missing")]
    NoSeed,
}

/// A file's top-level fields, with the large ones counted or left as borrowed JSON text.
///
/// A parsed value takes many times the memory of its text, so sizes are checked here first.
#[derive(Deserialize)]
struct Outline<'a> {
    format: Option<String>,
    version: Option<u32>,
    #[serde(borrow)]
    players: Option<&'a RawValue>,
    #[serde(borrow)]
    start: Option<&'a RawValue>,
    #[serde(default, rename = "turns", deserialize_with = "check_turn_count")]
    _turns: (),
}

/// `IgnoredAny` has no size, so this counts the turns without allocating.
fn check_turn_count<'de, D: Deserializer<'de>>(turns: D) -> Result<(), D::Error> {
    bounded_list::at_most::<_, IgnoredAny>(MAX_TURNS as usize, "turns", turns).map(drop)
}

impl Outline<'_> {
    fn check_format(&self) -> Result<(), RecordError> {
        match (self.format.as_deref(), self.version) {
            (Some(FORMAT), Some(version)) if version > POSITION_VERSION => {
                Err(RecordError::Newer(version))
            }
            (Some(FORMAT), _) => Ok(()),
            _ => Err(RecordError::Foreign),
        }
    }

    fn check_size(&self) -> Result<(), RecordError> {
        for (name, field) in [("players", self.players), ("start", self.start)] {
            if field.is_some_and(|json| json.get().len() > MAX_FIELD_BYTES) {
                return Err(RecordError::Damaged(format!("`{name}` is larger than in any game")));
            }
        }
        Ok(())
    }
}

impl Record {
    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark.
    ///
    /// Only the shape is checked: call [`Record::verify`] before trusting the content.
    pub fn read(bytes: &[u8]) -> Result<Self, RecordError> {
        if bytes.len() > MAX_BYTES {
            return Err(RecordError::TooLarge);
        }
        let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        Self::parse(&text, is_malformed)
    }

    /// As [`Self::read`], for UTF-8 alone. The page uses this and has the browser decode its files,
    /// because the tables of `encoding_rs` would add over 100 KB to it.
    pub fn read_utf8(bytes: &[u8]) -> Result<Self, RecordError> {
        if bytes.len() > MAX_BYTES {
            return Err(RecordError::TooLarge);
        }
        let text = String::from_utf8_lossy(bytes);
        Self::parse(text.trim_start_matches('\u{feff}'), matches!(text, Cow::Owned(_)))
    }

    fn parse(text: &str, is_malformed: bool) -> Result<Self, RecordError> {
        if text.trim().is_empty() {
            return Err(RecordError::Empty);
        }
        if !text.trim_start().starts_with('{') {
            return Err(RecordError::Foreign);
        }
        let outline = match serde_json::from_str::<Outline<'_>>(text) {
            // This comes first, because a cut in the middle of a character is malformed text too.
            Err(error) if error.is_eof() => return Err(RecordError::CutOff(error.line())),
            _ if is_malformed => return Err(RecordError::NotUtf8),
            outline => outline.map_err(|error| RecordError::Damaged(printable(&error)))?,
        };
        outline.check_format()?;
        outline.check_size()?;
        serde_json::from_str(text).map_err(|error| locate(text, &error))
    }

    /// Plays the game again, checking the start, every food and the result. Returns the end.
    pub fn verify(&self) -> Result<Position, RecordError> {
        self.verify_start()?;
        let mut game = self.start.clone();
        for (turn, step) in (self.start.turn + 1..).zip(&self.turns) {
            let refused = |error| RecordError::Move(turn, error);
            let food_is_right = match self.seed {
                Some(seed) => seed.play(&mut game, &step.moves).map_err(refused)? == step.food,
                None => {
                    let most = game.rules.food_rule().max_after_turn(game.food.len());
                    step.apply(&mut game).map_err(refused)?;
                    step.food.as_ref().is_none_or(|food| {
                        food.len() <= most && food.iter().all(|&cell| game.board.contains(cell))
                    })
                }
            };
            if !food_is_right {
                return Err(RecordError::Food(turn));
            }
        }
        game.end_reason =
            game.end_reason.or(self.result.end_reason.filter(|end| end.is_external()));
        let (claimed, played) = (self.result, Outcome::of(&game));
        let checks = [
            ("turn", claimed.turn == played.turn),
            ("score", claimed.score == played.score),
            ("end_reason", claimed.end_reason == played.end_reason),
            ("winner", claimed.winner == played.winner),
        ];
        if let Some((field, _)) = checks.into_iter().find(|(_, agrees)| !agrees) {
            return Err(RecordError::Result(field, game.turn));
        }
        if game.is_over() && self.seed.is_none() {
            return Err(RecordError::NoSeed);
        }
        Ok(game)
    }

    /// Without the seed, the start must be one that some seed could give.
    fn verify_start(&self) -> Result<(), RecordError> {
        let start = &self.start;
        if self.version == POSITION_VERSION {
            let fault = |cause| RecordError::Damaged(format!("in its start position, {cause}"));
            return fault_of_position(start).map(fault).map_or(Ok(()), Err);
        }
        let seed = self.seed.unwrap_or(Seed::from_bits(0));
        let expected = start.rules.start(seed, start.board.size(), start.snakes.len());
        let mut expected = expected.or(Err(RecordError::Start))?;
        if self.seed.is_none() {
            let is_on_board = |food: &[Cell]| matches!(food, &[cell] if start.board.contains(cell));
            if start.rules.is_classic() && is_on_board(&start.food) {
                expected.food.clone_from(&start.food);
            }
            if expected.snakes.len() == start.snakes.len()
                && expected.snakes.iter().all(|snake| start.snakes.contains(snake))
            {
                expected.snakes.clone_from(&start.snakes);
            }
        }
        if expected == *start { Ok(()) } else { Err(RecordError::Start) }
    }
}

/// Why a classic game cannot be running in this position, if it cannot.
pub fn fault_of_position(game: &Position) -> Option<&'static str> {
    let ([snake], [food], GameKind::Classic) =
        (&game.snakes[..], &game.food[..], game.rules.kind())
    else {
        return Some("a classic game has one snake and one food");
    };
    let body = &snake.body;
    if !body.iter().chain([food]).all(|&cell| game.board.contains(cell)) {
        return Some("a cell is off the board");
    }
    let mut steps = body
        .iter()
        .skip(1)
        .zip(body)
        .map(|(back, &front)| game.board.direction_between(*back, front));
    let checks = [
        (game.free_cells().len() + body.len() + 1 == game.board.area(), "a cell is taken twice"),
        (body.len() >= 3, "the snake is too short"),
        (steps.next() == Some(Some(snake.direction)), "the head does not lead away from the neck"),
        (steps.all(|step| step.is_some()), "the body has a gap"),
        (snake.is_alive() && snake.health == FULL_HEALTH && !game.is_over(), "the game is over"),
        (snake.score as usize <= body.len() * FOOD_SCORE as usize, "the score is too high"),
        (game.turn < MAX_TURNS, "the turn is too high"),
    ];
    checks.into_iter().find(|(holds, _)| !holds).map(|(_, fault)| fault)
}

/// Names the turn that a shape error is in, which a line number in a one-line file does not.
fn locate(text: &str, error: &serde_json::Error) -> RecordError {
    #[derive(Default, Deserialize)]
    struct Turns<'a> {
        start: Option<Position>,
        #[serde(borrow)]
        turns: Vec<&'a RawValue>,
    }
    let Turns { start, turns } = serde_json::from_str(text).unwrap_or_default();
    let first = start.map_or(0, |start| start.turn as usize).saturating_add(1);
    match turns.iter().position(|turn| serde_json::from_str::<Step>(turn.get()).is_err()) {
        Some(index) => RecordError::DamagedTurn(first.saturating_add(index), printable(error)),
        None => RecordError::Damaged(printable(error)),
    }
}

/// The parser quotes a bad value whole.
fn printable(error: &serde_json::Error) -> String {
    crate::text::one_line(&error.to_string(), 200).unwrap_or_default()
}
