//! Reading a call's arguments.
//!
//! Models write numbers as text, and fill the arguments that they don't mean with `null`, `""` or
//! 0. So reading takes two passes. First each of the tool's [`Parameter`]s coerces its value to the
//! JSON type of its [`Kind`], or refuses it in words that a model can act on. Then serde fills the
//! tool's struct from the coerced values. The same parameters give the tool's input schema.

pub mod common;
mod kind;
pub mod loose;
mod parameter;
#[cfg(test)]
mod tests;
mod typos;
mod unknown;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use snake_game::refusal::{Refusal, error_excerpt};

pub use self::{
    kind::Kind,
    parameter::{Parameter, Secrecy},
    unknown::UnknownArguments,
};
use super::spec::Spec;

/// A call's arguments, exactly as the client sent them.
pub type RawArguments = Map<String, Value>;

/// Reads a tool's own arguments into `T`, which has one field for each of its own parameters.
pub fn read<T: DeserializeOwned>(spec: &Spec, raw: &RawArguments) -> Result<T, Refusal> {
    deserialize(coerce(spec, raw)?)
}

/// The tool's own arguments as a strictly typed object. The first bad one is the one refused.
fn coerce(spec: &Spec, raw: &RawArguments) -> Result<Value, Refusal> {
    let mut coerced = Map::new();
    for parameter in spec.own_parameters {
        if let Some(value) = parameter.coerce(raw)? {
            coerced.insert(parameter.name.to_owned(), value);
        } else if parameter.is_required {
            let expected = parameter.kind.expected();
            let message = format!("{} needs {}: {expected}.", spec.name, parameter.name);
            return Err(Refusal::BadArgument(message));
        }
    }
    Ok(coerced.into())
}

/// This fails only if `T` does not match the parameters that coerced the value.
fn deserialize<T: DeserializeOwned>(coerced: Value) -> Result<T, Refusal> {
    serde_json::from_value(coerced).map_err(|error| Refusal::BadArgument(error_excerpt(&error)))
}
