//! Reading the log of `battlesnake play --output`.
//!
//! Its first line is the game, each further line is a request to a bot for one turn, and its last
//! line is the result. Each turn is checked against the rules as it is read. Food and hazards are
//! taken from the log, so a map that only places those needs no code here.

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use super::{
    format::{Battlesnake, Field, Game, LogResult, Point},
    inference::{self, Explanation, Sighting},
};
use crate::{
    engine::{
        ARENA_MAX_TURNS, Board, Cell, Direction, EndReason, FULL_HEALTH, GameKind, MAX_SEATS,
        Position, Size, SizeError, Snake, UnknownMode,
    },
    names,
    record::{FORMAT, GameResult, MAX_TURNS, Record, VERSION, max_pieces},
    text::one_line,
    wire::{Latency, Note, Player, PlayerKind, Step},
};

/// The longest line that is parsed. A full board of 40×40 takes a tenth of this.
const MAX_LINE_BYTES: usize = 1 << 20;

/// What a log says of its match that a [`Record`] has no other place for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogHeader {
    pub(super) game: Game,
    pub(super) snake_ids: Vec<String>,
}

/// Why a log cannot be replayed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LogError {
    #[error("the log is cut off in line {0}")]
    CutOff(usize),
    #[error("line {0} of the log is damaged: {1}")]
    Line(usize, String),
    #[error("the log has no turns")]
    NoTurns,
    #[error("the log has another ruleset: its {0}")]
    Mode(#[from] UnknownMode),
    #[error("the log's board cannot be shown: its {0}")]
    Size(#[from] SizeError),
    #[error("the log has {0} snakes, and a match has 1 to {MAX_SEATS}")]
    Seats(usize),
    #[error("turn {0} of the log comes after the end of its game")]
    AfterTheEnd(u32),
    #[error("on turn {turn}, snake \"{name}\" is not as the rules leave it")]
    Rules { turn: u32, name: String },
    #[error(
        "on turn {turn}, snake \"{name}\" is not as the rules leave it. The map \"{map}\" may \
         change more than food and hazards, and such a map cannot be replayed"
    )]
    Map { turn: u32, name: String, map: String },
    #[error("the log's result is not what its turns give")]
    Result,
}

/// The parts of a request that change from turn to turn.
#[derive(Deserialize)]
struct Frame {
    turn: u32,
    board: Field,
    #[serde(default)]
    you: Battlesnake,
}

impl Frame {
    /// Rejects more pieces than a board could hold, since checking those would be slow.
    fn parse(line: Line<'_>) -> Result<Self, LogError> {
        let frame: Self = parse(line)?;
        let Field { width, height, snakes, food, hazards } = &frame.board;
        let pieces =
            food.len() + hazards.len() + snakes.iter().map(|snake| snake.body.len()).sum::<usize>();
        if pieces > max_pieces(Size::new(*width, *height)?) {
            return Err(LogError::Line(line.0, "its board is overfull".to_owned()));
        }
        Ok(frame)
    }
}

/// Whether `text` begins as a log does. An export has no `ruleset` at its top level.
pub(crate) fn is_log(text: &str) -> bool {
    #[derive(Deserialize)]
    struct FirstLine {
        #[serde(rename = "ruleset")]
        _ruleset: IgnoredAny,
    }

    numbered_lines(text).next().is_some_and(|line| parse::<FirstLine>(line).is_ok())
}

/// Converts a log to a record that has no seed.
pub(crate) fn read_log(text: &str) -> Result<Record, LogError> {
    let mut lines = numbered_lines(text);
    let game: Game = parse(lines.next().ok_or(LogError::NoTurns)?)?;
    let result = lines.clone().last().and_then(|line| parse::<LogResult>(line).ok());
    let frame_count = lines.clone().count() - usize::from(result.is_some());
    let mut frames = lines.by_ref().take(frame_count);

    let first = frames.next().ok_or(LogError::NoTurns)?;
    let mut reader = LogReader::begin(game, first, frame_count)?;
    for line in frames {
        reader.add_turn(line)?;
    }
    reader.finish(result)
}

/// A line that is not blank, with its number.
type Line<'a> = (usize, &'a str);

fn numbered_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

fn parse<T: DeserializeOwned>((number, line): Line<'_>) -> Result<T, LogError> {
    if line.len() > MAX_LINE_BYTES {
        return Err(LogError::Line(number, "it is longer than in any game".to_owned()));
    }
    serde_json::from_str(line).map_err(|error| {
        if error.is_eof() {
            LogError::CutOff(number)
        } else {
            // The parser is given one line, so its own line number is always 1.
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            LogError::Line(number, excerpt(&cause, 200))
        }
    })
}

fn excerpt(text: &str, max_chars: usize) -> String {
    one_line(text, max_chars).unwrap_or_default()
}

/// A record under construction, with the position after its latest turn.
struct LogReader {
    record: Record,
    header: LogHeader,
    position: Position,
}

impl LogReader {
    fn begin(game: Game, line: Line<'_>, frame_count: usize) -> Result<Self, LogError> {
        let damaged = |cause: &str| LogError::Line(line.0, cause.to_owned());
        let Frame { turn, board: field, .. } = Frame::parse(line)?;
        let last_turn = u64::from(turn) + frame_count as u64 - 1;
        if last_turn > MAX_TURNS.into() {
            return Err(damaged("the game has too many turns"));
        }
        if !(1..=MAX_SEATS).contains(&field.snakes.len()) {
            return Err(LogError::Seats(field.snakes.len()));
        }

        let rules = GameKind::Match.parse_mode(&game.ruleset.name)?;
        let mut board = rules.board(Size::new(field.width, field.height)?);
        board.set_hazards(&cells_on(&board, &field.hazards));
        board.set_hazard_damage(game.ruleset.settings.hazard_damage_per_turn);
        let snakes: Option<_> = field.snakes.iter().map(|seen| snake_of(seen, &board)).collect();
        let position = Position {
            rules,
            turn,
            snakes: snakes
                .ok_or_else(|| damaged("a snake is off the board, or has no body or health"))?,
            food: cells_on(&board, &field.food),
            board,
            end_reason: None,
            is_endless: last_turn > ARENA_MAX_TURNS.into(),
        };

        let player = |seen: &Battlesnake| {
            let name = names::player_name(&seen.name);
            Player::new(PlayerKind::Bot, name.unwrap_or_else(|| excerpt(&seen.id, 8)))
        };
        let record = Record {
            event: None,
            format: FORMAT.to_owned(),
            version: VERSION,
            game_id: excerpt(&game.id, 40).into(),
            room: String::new(),
            started_at: 0,
            seed: None,
            seed_chosen: false,
            players: field.snakes.iter().map(player).collect(),
            customizations: field
                .snakes
                .iter()
                .map(|seen| Some(seen.customizations.clone()))
                .collect(),
            move_timeout_ms: None,
            log: None,
            result: GameResult::of(&position),
            start: position.clone(),
            turns: Vec::new(),
        };
        let snake_ids = field.snakes.into_iter().map(|seen| seen.id).collect();
        Ok(Self { record, header: LogHeader { game, snake_ids }, position })
    }

    fn add_turn(&mut self, line: Line<'_>) -> Result<(), LogError> {
        let Frame { turn, board: field, you } = Frame::parse(line)?;
        let before = &self.position;
        let ids = &self.header.snake_ids;
        if turn != before.turn + 1 {
            return Err(LogError::Line(
                line.0,
                format!("turn {} should come next", before.turn + 1),
            ));
        }
        if before.is_over() {
            return Err(LogError::AfterTheEnd(turn));
        }
        if field.snakes.iter().any(|seen| !ids.contains(&seen.id)) {
            return Err(LogError::Line(
                line.0,
                "it has a snake that the first turn lacks".to_owned(),
            ));
        }

        let sighting = |id: &String| match field.snakes.iter().find(|seen| seen.id == *id) {
            Some(seen) => Sighting::Alive(seen),
            None => Sighting::Gone(you.body.first().copied().filter(|_| you.id == *id)),
        };
        let sightings: Vec<_> = ids.iter().map(sighting).collect();
        let food = cells_on(&before.board, &field.food);
        let hazards = cells_on(&before.board, &field.hazards);
        let Explanation { moves, guessed } = inference::explain(before, &sightings, &food)
            .map_err(|snake| self.disagreement(turn, snake))?;

        let mut step = Step { moves, guessed, ..Step::default() };
        // The engine removes the food that is eaten, but the log has the last word.
        let has_eaten = |(snake, _)| {
            before
                .next_cell(snake, step.moves[snake])
                .is_some_and(|cell| before.food.contains(&cell))
        };
        step.food = (food != before.food || before.living().any(has_eaten)).then_some(food);
        step.hazards = (hazards != before.board.hazards()).then_some(hazards);
        for (snake, sighting) in sightings.into_iter().enumerate() {
            if let Sighting::Alive(seen) = sighting {
                step.latencies.extend(seen.latency.parse().ok().map(|ms| Latency { snake, ms }));
                step.notes.extend(names::note(&seen.shout).map(|text| Note { snake, text }));
            }
        }
        step.apply(&mut self.position).map_err(|_| LogError::AfterTheEnd(turn))?;
        self.record.turns.push(step);
        Ok(())
    }

    fn disagreement(&self, turn: u32, snake: usize) -> LogError {
        let name = self.record.players[snake].name.clone();
        match self.header.game.map.as_str() {
            "" | "standard" | "royale" => LogError::Rules { turn, name },
            map => LogError::Map { turn, name, map: excerpt(map, 40) },
        }
    }

    /// A log without a result is of a match that is still running, unless the rules have ended it.
    fn finish(mut self, result: Option<LogResult>) -> Result<Record, LogError> {
        if let Some(LogResult { winner_id, is_draw, .. }) = result {
            let end_reason = *self.position.end_reason.get_or_insert(EndReason::Stopped);
            let winner = self.position.winner().map(|snake| self.header.snake_ids[snake].as_str());
            let is_right = match end_reason {
                EndReason::Stopped => winner_id.is_empty() && !is_draw,
                // Battlesnake names no winner once every snake is out, whichever lasted longest.
                EndReason::Eliminated if winner_id.is_empty() => true,
                _ => winner_id == winner.unwrap_or_default() && is_draw == winner.is_none(),
            };
            if !is_right {
                return Err(LogError::Result);
            }
        }
        Ok(Record { result: GameResult::of(&self.position), log: Some(self.header), ..self.record })
    }
}

/// The cells at `points`. Some maps keep their own data in hazards off the board, which are
/// dropped.
fn cells_on(board: &Board, points: &[Point]) -> Vec<Cell> {
    points.iter().filter_map(|point| point.cell(board)).collect()
}

fn snake_of(seen: &Battlesnake, board: &Board) -> Option<Snake> {
    let body: Vec<_> = seen.body.iter().map(|point| point.cell(board)).collect::<Option<_>>()?;
    let head = *body.first()?;
    let heading = body.get(1).and_then(|&neck| board.direction_between(neck, head));
    let health = seen.health.try_into().ok().filter(|health| (1..=FULL_HEALTH).contains(health))?;
    Some(Snake { health, ..Snake::new(body, heading.unwrap_or(Direction::Up)) })
}
