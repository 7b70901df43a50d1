//! One line of a dataset.

use std::collections::VecDeque;

use serde::Serialize;
use serde_json::{Value, json};
use snake_llm::Tool;
use snake_shared::{
    engine::{Cell, Direction, Position, Seed},
    ids::GameId,
};
use snake_solver::prover::{self, Label};

use crate::{
    models::{Variant, prompt::Question},
    suites::{EvalSettings, SuiteName, survival_instructions},
};

/// The version of a line's format. Every line states it, because a header would be loaded as data.
const VERSION: u32 = 1;

/// Words a position as the `survival` suite does.
pub struct Prompter {
    pub variant: Variant,
    pub shows_safe_moves: bool,
}

/// A position of a classic game.
#[derive(Clone)]
pub struct Sample {
    pub position: Position,
    pub steps_since_food: u32,
}

impl Sample {
    /// Whether `direction` dies at once, or is proved to enter a trap.
    pub fn dies_after(&self, direction: Direction) -> bool {
        !self.position.safe_moves(0).contains(&direction)
            || prover::is_trap(&self.position, direction)
    }
}

/// The game that a position comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    SelfPlay(Seed),
    /// A saved game, and the move that was played in the position.
    Saved(&'a GameId, Direction),
}

/// A labelled position.
pub struct Row {
    pub position: Position,
    pub json: String,
    pub has_safe_move: bool,
    pub has_trap: bool,
    pub has_unknown_move: bool,
}

#[derive(Serialize)]
struct RowJson<'a> {
    version: u32,
    game: String,
    turn: u32,
    mode: &'static str,
    width: u8,
    height: u8,
    /// The head comes first.
    snake: &'a VecDeque<Cell>,
    food: &'a [Cell],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    walls: &'a [Cell],
    system: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Value>,
    prompt: String,
    moves: Moves,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<Direction>,
}

#[derive(Serialize)]
struct Moves {
    up: Label,
    down: Label,
    left: Label,
    right: Label,
}

impl Moves {
    fn of(position: &Position) -> Self {
        let label = |direction| prover::label(position, direction);
        Self {
            up: label(Direction::Up),
            down: label(Direction::Down),
            left: label(Direction::Left),
            right: label(Direction::Right),
        }
    }

    fn any(&self, test: fn(&Label) -> bool) -> bool {
        [&self.up, &self.down, &self.left, &self.right].into_iter().any(test)
    }
}

impl Row {
    pub fn new(sample: &Sample, source: Source, prompter: &Prompter) -> Self {
        let Sample { position, steps_since_food } = sample;
        let Prompter { variant, shows_safe_moves } = prompter;
        let board = &position.board;
        let settings = EvalSettings::on_board(SuiteName::Survival, position.rules, board.size());
        let instructions = survival_instructions(&settings);
        // A saved game may have had no limit on its steps, and have gone past this one.
        let steps_left = |limit: u32| limit.saturating_sub(*steps_since_food).max(1);
        let question = Question {
            position,
            seat: 0,
            shows_safe_moves: *shows_safe_moves,
            steps_left: settings.max_steps_per_food.map(steps_left),
        };
        let (game, played) = match source {
            Source::SelfPlay(seed) => (format!("seed-{seed}"), None),
            Source::Saved(game_id, played) => (game_id.to_string(), Some(played)),
        };
        let row = RowJson {
            version: VERSION,
            game,
            turn: position.turn,
            mode: position.rules.mode(),
            width: board.width(),
            height: board.height(),
            snake: &position.snakes[0].body,
            food: &position.food,
            walls: board.walls(),
            system: instructions.system_prompt(variant),
            tools: instructions.offered_tools(variant).iter().map(function_definition).collect(),
            prompt: question.prompt(variant.view).text,
            moves: Moves::of(position),
            played,
        };
        Self {
            position: position.clone(),
            json: serde_json::to_string(&row).expect("a row has only text as keys"),
            has_safe_move: row.moves.any(|label| matches!(label, Label::Safe { .. })),
            has_trap: row.moves.any(|label| matches!(label, Label::Lost { .. })),
            has_unknown_move: row.moves.any(|label| *label == Label::Unknown),
        }
    }
}

/// A tool in the form that chat templates take.
fn function_definition(Tool { name, description, schema }: &Tool) -> Value {
    let function = json!({ "name": name, "description": description, "parameters": schema });
    json!({ "type": "function", "function": function })
}
