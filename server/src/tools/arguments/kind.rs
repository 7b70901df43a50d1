//! The types that an argument can have: the schema of each, and the values that it accepts.

use std::time::Duration;

use serde_json::{Value, json};
use snake_shared::{
    engine::{Direction, GameKind, Ruleset, Seed},
    loose_list,
    text::alternatives,
};

use super::loose;

/// The bound of an integer whose size does not matter.
const MAX_COUNT: u64 = i32::MAX as u64;
const MAX_DIRECTIONS: usize = 400;

/// The type of an argument.
#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    /// A list of texts.
    Names,
    Boolean,
    Integer {
        min: u64,
        max: u64,
    },
    /// A number of seconds. A larger one counts as `max`.
    Seconds {
        max: Duration,
    },
    /// One of these lower-case words, in any case.
    Choice(&'static [&'static str]),
    /// A mode of this kind of game, or of either kind.
    Mode(Option<GameKind>),
    Direction,
    /// A list of 1 to [`MAX_DIRECTIONS`] directions.
    Directions,
}

/// Why a value does not fit its [`Kind`].
pub enum Mismatch {
    /// The value as a whole is not what [`Kind::expected`] says.
    Value,
    /// A list of directions has this many steps, which is too few or too many.
    Length { steps: usize, max: usize },
    /// The step with this number, counted from 1, is not a direction.
    Step { number: usize, value: Value },
}

impl Kind {
    /// Any whole number that is not negative.
    pub const COUNT: Self = Self::Integer { min: 0, max: MAX_COUNT };
    pub const SEED: Self = Self::Integer { min: 0, max: Seed::MAX };

    /// Its JSON schema. That is flat, since clients drop tools over `$ref`, `anyOf` and type
    /// arrays.
    pub fn schema(self) -> Value {
        match self {
            Self::Text => json!({"type": "string"}),
            Self::Names => json!({"type": "array", "items": Self::Text.schema()}),
            Self::Boolean => json!({"type": "boolean"}),
            // A bound that only prevents overflow is not worth a model's tokens.
            Self::Integer { min, max: MAX_COUNT.. } => json!({"type": "integer", "minimum": min}),
            Self::Integer { min, max } => {
                json!({"type": "integer", "minimum": min, "maximum": max})
            }
            Self::Seconds { .. } => json!({"type": "number", "minimum": 0}),
            Self::Choice(words) => json!({"type": "string", "enum": words}),
            Self::Mode(kind) => json!({"type": "string", "enum": modes(kind)}),
            Self::Direction => json!({"type": "string", "enum": Direction::ALL}),
            Self::Directions => {
                let items = Self::Direction.schema();
                json!({"type": "array", "items": items, "minItems": 1, "maxItems": MAX_DIRECTIONS})
            }
        }
    }

    /// The words that complete "width must be …".
    pub fn expected(self) -> String {
        match self {
            Self::Text => "text".to_owned(),
            Self::Names => "a list of names".to_owned(),
            Self::Boolean => "true or false".to_owned(),
            Self::Integer { min, max } => format!("a whole number from {min} to {max}"),
            Self::Seconds { max } => format!("a number of seconds from 0 to {}", max.as_secs()),
            Self::Choice(words) => alternatives(words),
            Self::Mode(kind) => alternatives(&modes(kind)),
            Self::Direction => alternatives(&Direction::ALL.map(Direction::name)),
            Self::Directions => format!("a list of {}", Self::Direction.expected()),
        }
    }

    /// Converts a loosely written value to one that fits [`Kind::schema`].
    pub fn coerce(self, value: &Value) -> Result<Value, Mismatch> {
        let coerced = match self {
            Self::Text => loose::text(value).map(Value::from),
            Self::Names => loose_list::names(value).iter().map(loose::text).collect(),
            Self::Boolean => loose::boolean(value).map(Value::from),
            Self::Integer { min, max } => loose::integer(value, min, max).map(Value::from),
            Self::Seconds { max } => loose::number(value)
                .filter(|&seconds| seconds >= 0.0)
                .map(|seconds| seconds.min(max.as_secs_f64()).into()),
            Self::Choice(words) => value
                .as_str()
                .map(|word| word.trim().to_lowercase())
                .filter(|word| words.contains(&word.as_str()))
                .map(Value::from),
            Self::Mode(kind) => mode(kind, value),
            Self::Direction => direction(value),
            Self::Directions => Some(directions(value)?),
        };
        coerced.ok_or(Mismatch::Value)
    }
}

fn modes(kind: Option<GameKind>) -> Vec<&'static str> {
    let rulesets = kind.map_or(Ruleset::ALL.to_vec(), |kind| kind.rulesets().collect());
    rulesets.into_iter().map(Ruleset::mode).collect()
}

fn mode(kind: Option<GameKind>, value: &Value) -> Option<Value> {
    let mode = Ruleset::parse_mode(value.as_str()?).ok()?.mode();
    modes(kind).contains(&mode).then(|| mode.into())
}

fn direction(value: &Value) -> Option<Value> {
    Some(Direction::parse(value.as_str()?)?.name().into())
}

fn directions(value: &Value) -> Result<Value, Mismatch> {
    let steps = loose_list::words(value);
    if !(1..=MAX_DIRECTIONS).contains(&steps.len()) {
        return Err(Mismatch::Length { steps: steps.len(), max: MAX_DIRECTIONS });
    }
    let coerce = |(number, value)| direction(&value).ok_or(Mismatch::Step { number, value });
    (1..).zip(steps).map(coerce).collect()
}
