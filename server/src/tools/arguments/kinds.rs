//! The kinds of argument that tools have in common.

use serde_json::{Value, json};
use snake_shared::engine::{Direction, Seed};

use super::{Given, Kind, Secrecy, Variant, loose};

const MAX_COUNT: u32 = i32::MAX as u32;
const MAX_DIRECTIONS: usize = 400;

pub struct Text;

impl Kind for Text {
    type Value = String;

    fn schema() -> Value {
        json!({"type": "string"})
    }

    fn expected() -> String {
        "text".into()
    }

    fn read(value: &Value) -> Option<String> {
        loose::text(value)
    }
}

/// A seat key or a host key.
pub struct Key;

impl Variant for Key {
    type Of = Text;
    const SECRECY: Secrecy = Secrecy::Key;
}

/// A player's reasons for a move.
pub struct Note;

impl Variant for Note {
    type Of = Text;
    const SECRECY: Secrecy = Secrecy::UntilTurnResolves;
}

pub struct Names;

impl Kind for Names {
    type Value = Vec<String>;

    fn schema() -> Value {
        json!({"type": "array", "items": Text::schema()})
    }

    fn expected() -> String {
        "a list of names".into()
    }

    fn read(value: &Value) -> Option<Vec<String>> {
        loose::list(value).iter().map(Text::read).collect()
    }
}

pub struct Flag;

impl Kind for Flag {
    type Value = bool;

    fn schema() -> Value {
        json!({"type": "boolean"})
    }

    fn expected() -> String {
        "true or false".into()
    }

    fn read(value: &Value) -> Option<bool> {
        match loose::text(value)?.to_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => Some(true),
            "false" | "0" | "no" | "off" => Some(false),
            _ => None,
        }
    }
}

/// A whole number from `MIN` to `MAX`.
pub struct Integer<const MIN: u32, const MAX: u32>;

/// A whole number with no bound that matters.
pub type Count = Integer<0, MAX_COUNT>;

impl<const MIN: u32, const MAX: u32> Kind for Integer<MIN, MAX> {
    type Value = u32;

    fn schema() -> Value {
        match MAX {
            // A bound that only keeps a number in range is not worth a model's tokens.
            MAX_COUNT => json!({"type": "integer", "minimum": MIN}),
            _ => json!({"type": "integer", "minimum": MIN, "maximum": MAX}),
        }
    }

    fn expected() -> String {
        format!("a whole number from {MIN} to {MAX}")
    }

    fn read(value: &Value) -> Option<u32> {
        loose::integer(value, MIN.into(), MAX.into())?.try_into().ok()
    }

    fn can_mean_zero(_: &Given) -> bool {
        MIN == 0
    }
}

/// A score to reach. Every game begins at 0, so that is never meant.
pub struct Score;

impl Variant for Score {
    type Of = Count;

    fn can_mean_zero(_: &Given) -> bool {
        false
    }
}

pub struct ChosenSeed;

impl Kind for ChosenSeed {
    type Value = Seed;
    const SECRECY: Secrecy = Secrecy::Always;

    fn schema() -> Value {
        Count::schema()
    }

    fn expected() -> String {
        format!("a whole number from 0 to {}", Seed::MAX)
    }

    fn read(value: &Value) -> Option<Seed> {
        loose::integer(value, 0, Seed::MAX).map(Seed::from_bits)
    }
}

pub struct Move;

impl Kind for Move {
    type Value = Direction;
    const SECRECY: Secrecy = Secrecy::UntilTurnResolves;

    fn schema() -> Value {
        json!({"type": "string", "enum": Direction::ALL})
    }

    fn expected() -> String {
        "up, down, left or right".into()
    }

    fn read(value: &Value) -> Option<Direction> {
        Direction::parse(value.as_str()?)
    }
}

pub struct Moves;

impl Kind for Moves {
    type Value = Vec<Direction>;
    const SECRECY: Secrecy = Move::SECRECY;

    fn schema() -> Value {
        json!({"type": "array", "items": Move::schema(), "minItems": 1, "maxItems": MAX_DIRECTIONS})
    }

    fn expected() -> String {
        format!("a list of {}", Move::expected())
    }

    fn read(value: &Value) -> Option<Vec<Direction>> {
        let list = loose::list(value);
        (1..=MAX_DIRECTIONS).contains(&list.len()).then(|| list.iter().map(Move::read).collect())?
    }

    fn fault(name: &str, value: &Value) -> String {
        let list = loose::list(value);
        match (1..).zip(&list).find(|(_, step)| Move::read(step).is_none()) {
            Some((number, step)) if list.len() <= MAX_DIRECTIONS => {
                Move::fault(&format!("Step {number} of {name}"), step)
            }
            _ => format!("{name} holds 1 to {MAX_DIRECTIONS} steps, not {}.", list.len()),
        }
    }
}
