//! Reading arguments as they were meant, and refusing by name those that cannot be.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};
use snake_shared::engine::Direction;

use super::{
    catalog::{COUNTS, Kind, MAX_DIRECTIONS, Parameter, Tool},
    slips::WrittenName,
    structured::View,
};
use crate::refusal::{Refusal, excerpt};

/// A bound on how much of a call its result repeats.
const MAX_IGNORED: usize = 16;

/// Arguments that have passed their tool's checks.
pub struct Arguments(Vec<(&'static str, Argument)>);

enum Argument {
    Text(String),
    Flag(bool),
    Integer(i64),
    Seconds(f64),
    Directions(Vec<Direction>),
    Names(Vec<String>),
}

impl Arguments {
    pub fn check(
        tool: Tool,
        given: &Map<String, Value>,
        unknown: &UnknownNames,
    ) -> Result<Self, Refusal> {
        let spec = tool.spec();
        if let Some(unknown) = unknown.slips.first() {
            let known: Vec<_> = spec.parameters.iter().map(|parameter| parameter.name).collect();
            let (tool, unknown, known) = (spec.name, excerpt(unknown), known.join(", "));
            return Err(bad(format!("{tool} has no argument \"{unknown}\". It takes: {known}.")));
        }
        let mut checked = Vec::new();
        for parameter in spec.parameters {
            match value_of(parameter, given) {
                Some(value) => checked.push((parameter.name, read(parameter, value)?)),
                None if parameter.is_required => {
                    let (name, wanted) = (parameter.name, wanted(&parameter.kind));
                    return Err(bad(format!("{} needs {name}: {wanted}.", spec.name)));
                }
                None => {}
            }
        }
        Ok(Self(checked))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        if let Argument::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        if let Argument::Flag(flag) = self.get(name)? { Some(*flag) } else { None }
    }

    pub fn integer<T: TryFrom<i64>>(&self, name: &str) -> Option<T> {
        if let Argument::Integer(value) = self.get(name)? { T::try_from(*value).ok() } else { None }
    }

    pub fn seconds(&self, name: &str) -> Option<f64> {
        if let Argument::Seconds(seconds) = self.get(name)? { Some(*seconds) } else { None }
    }

    pub fn directions(&self, name: &str) -> &[Direction] {
        if let Some(Argument::Directions(directions)) = self.get(name) { directions } else { &[] }
    }

    pub fn names(&self, name: &str) -> &[String] {
        if let Some(Argument::Names(names)) = self.get(name) { names } else { &[] }
    }

    fn get(&self, name: &str) -> Option<&Argument> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, argument)| argument)
    }
}

/// The names in a call that are no arguments of its tool.
pub struct UnknownNames<'a> {
    slips: Vec<&'a str>,
    others: Vec<&'a str>,
}

impl<'a> UnknownNames<'a> {
    pub fn of(tool: Tool, given: &'a Map<String, Value>) -> Self {
        let names = given.keys().map(String::as_str).filter(|name| !tool.takes(name));
        let (slips, others) = names.partition(|name| is_a_slip(name, tool, given));
        Self { slips, others }
    }

    /// Those that are no slips, as a result names them.
    pub fn ignored(&self) -> Vec<String> {
        self.others.iter().take(MAX_IGNORED).map(|name| excerpt(name)).collect()
    }
}

fn is_a_slip(name: &str, tool: Tool, given: &Map<String, Value>) -> bool {
    let Some(name) = WrittenName::new(name).filter(|_| !is_blank(&given[name])) else {
        return false;
    };
    let mut left_out = tool.spec().parameters.iter().filter(|it| value_of(it, given).is_none());
    let all = Tool::ALL.iter().flat_map(|other| other.spec().parameters);
    left_out.any(|parameter| name.is_slip_for(parameter.name))
        || all.filter(|it| !tool.takes(it.name)).any(|it| name.is_misplaced(it.name))
}

/// What the call says for `parameter`, unless that only fills its place.
fn value_of<'a>(parameter: &Parameter, given: &'a Map<String, Value>) -> Option<&'a Value> {
    let can_mean_zero = match &parameter.kind {
        Kind::Integer(range) => range.contains(&0),
        // Alone, `turn: 0` waits for the game to begin.
        Kind::Goal => parameter.name == "turn" && given.get("score").is_none_or(is_blank),
        // A caller that fills the goals with zeros fills this too, and would never wait.
        Kind::Seconds => {
            !["score", "turn"].iter().any(|&goal| given.get(goal).and_then(as_number) == Some(0.0))
        }
        _ => true,
    };
    let is_filler = |value| is_blank(value) || (!can_mean_zero && as_number(value) == Some(0.0));
    given.get(parameter.name).filter(|&value| !is_filler(value))
}

/// One text argument, read ahead of the others.
pub fn text(name: &str, value: &Value) -> Result<Option<String>, Refusal> {
    if is_blank(value) {
        return Ok(None);
    }
    as_text(value).map(Some).ok_or_else(|| bad(format!("{name} must be text.")))
}

fn read(parameter: &Parameter, value: &Value) -> Result<Argument, Refusal> {
    let Parameter { name, kind, .. } = parameter;
    let argument = match kind {
        Kind::Text => as_text(value).map(Argument::Text),
        Kind::Flag => as_flag(value).map(Argument::Flag),
        Kind::Integer(range) => as_integer(value, range).map(Argument::Integer),
        Kind::Goal => as_integer(value, &COUNTS).map(Argument::Integer),
        Kind::View => as_text(value).filter(|_| View::of(value).is_some()).map(Argument::Text),
        Kind::Seconds => as_number(value).filter(|seconds| *seconds >= 0.0).map(Argument::Seconds),
        Kind::Direction => as_direction(value).map(|one| Argument::Directions(vec![one])),
        Kind::Directions => return directions(value).map(Argument::Directions),
        Kind::Names => {
            as_list(value).iter().map(as_text).collect::<Option<_>>().map(Argument::Names)
        }
    };
    argument.ok_or_else(|| match kind {
        // Refusals show in the traffic panel, where keys and seeds must not.
        _ if super::call_log::is_secret(name) => bad(format!("{name} must be {}.", wanted(kind))),
        _ => bad(format!("{name} must be {}, not {}.", wanted(kind), excerpt(&value.to_string()))),
    })
}

fn directions(value: &Value) -> Result<Vec<Direction>, Refusal> {
    let list = as_list(value);
    if !(1..=MAX_DIRECTIONS).contains(&list.len()) {
        let count = list.len();
        return Err(bad(format!("directions holds 1 to {MAX_DIRECTIONS} steps, not {count}.")));
    }
    let read = |(step, value): (usize, &Value)| {
        as_direction(value).ok_or_else(|| {
            let (wanted, got) = (wanted(&Kind::Direction), excerpt(&value.to_string()));
            bad(format!("Step {step} of directions must be {wanted}, not {got}."))
        })
    };
    (1..).zip(&list).map(read).collect()
}

fn wanted(kind: &Kind) -> String {
    match kind {
        Kind::Text => "text".into(),
        Kind::Flag => "true or false".into(),
        Kind::Integer(range) => format!("a whole number from {} to {}", range.start(), range.end()),
        Kind::Goal => wanted(&Kind::Integer(COUNTS)),
        Kind::View => View::NAMES.join(" or "),
        Kind::Seconds => "a number of seconds from 0 to 25".into(),
        Kind::Direction => "up, down, left or right".into(),
        Kind::Directions => "a list of up, down, left or right".into(),
        Kind::Names => "a list of names".into(),
    }
}

fn bad(message: String) -> Refusal {
    Refusal::BadArgument(message)
}

/// Models fill the arguments that they don't mean to use with `null` or `""`.
fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn as_flag(value: &Value) -> Option<bool> {
    match as_text(value)?.to_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|n: &f64| n.is_finite())
}

/// Every range ends below 2^53, so a float holds each number in it exactly.
fn as_integer(value: &Value, range: &RangeInclusive<i64>) -> Option<i64> {
    let number = as_number(value).filter(|number| number.fract() == 0.0)?;
    Some(number as i64).filter(|integer| range.contains(integer))
}

fn as_direction(value: &Value) -> Option<Direction> {
    Direction::parse(value.as_str()?)
}

/// An array, an array written inside a string, or words with commas between them.
fn as_list(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| {
            let words = text.split([',', '，', '、', ' ', '\n']).filter(|word| !word.is_empty());
            words.map(Value::from).collect()
        }),
        other => vec![other.clone()],
    }
}
