//! The declaration of one argument that a tool takes.

use serde::de::DeserializeOwned;
use serde_json::Value;
use snake_game::refusal::{Refusal, excerpt};

use super::{
    RawArguments, deserialize,
    kind::{Kind, Mismatch},
    loose,
};

/// One argument that a tool takes.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub is_required: bool,
    /// Whether the input schema has it. One that is not listed is for programs, and not for models.
    pub is_listed: bool,
    pub secrecy: Secrecy,
    /// What a model reads about it.
    description: Option<&'static str>,
    /// Whether a 0, in a call with these arguments, is a placeholder and counts as left out.
    is_zero_a_placeholder: fn(&RawArguments) -> bool,
}

/// How long an argument is kept out of the protocol view and the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    None,
    /// The argument gives away a move, which rivals in a match must not learn early.
    UntilTurnResolves,
    Always,
}

impl Parameter {
    /// An argument that may be left out. If its kind has a minimum above 0, a 0 counts as left out.
    pub const fn optional(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            kind,
            is_required: false,
            is_listed: true,
            secrecy: Secrecy::None,
            description: None,
            is_zero_a_placeholder: match kind {
                Kind::Integer { min: 1.., .. } => |_| true,
                _ => |_| false,
            },
        }
    }

    pub const fn required(name: &'static str, kind: Kind) -> Self {
        Self { is_required: true, ..Self::optional(name, kind) }
    }

    pub const fn describe(self, description: &'static str) -> Self {
        Self { description: Some(description), ..self }
    }

    pub const fn secret(self, secrecy: Secrecy) -> Self {
        Self { secrecy, ..self }
    }

    pub const fn unlisted(self) -> Self {
        Self { is_listed: false, ..self }
    }

    /// Makes a 0 count as left out in the calls whose arguments meet `condition`.
    pub const fn ignore_zero_if(self, condition: fn(&RawArguments) -> bool) -> Self {
        Self { is_zero_a_placeholder: condition, ..self }
    }

    pub const fn ignore_zero(self) -> Self {
        self.ignore_zero_if(|_| true)
    }

    pub fn schema(&self) -> Value {
        let mut schema = self.kind.schema();
        if let Some(description) = self.description {
            schema["description"] = description.into();
        }
        schema
    }

    /// Whether the call has a value for this argument that is more than a placeholder.
    pub fn is_given(&self, raw: &RawArguments) -> bool {
        self.value_in(raw).is_some()
    }

    /// Reads this one argument, if the call gives it.
    pub fn read<T: DeserializeOwned>(&self, raw: &RawArguments) -> Result<Option<T>, Refusal> {
        self.coerce(raw)?.map(deserialize).transpose()
    }

    /// The call's value for this argument in the form that its schema asks for, if it gives one.
    pub(super) fn coerce(&self, raw: &RawArguments) -> Result<Option<Value>, Refusal> {
        let Some(value) = self.value_in(raw) else { return Ok(None) };
        match self.kind.coerce(value) {
            Ok(coerced) => Ok(Some(coerced)),
            Err(mismatch) => Err(Refusal::BadArgument(self.explain(mismatch, value))),
        }
    }

    fn value_in<'a>(&self, raw: &'a RawArguments) -> Option<&'a Value> {
        let value = raw.get(self.name)?;
        let is_placeholder =
            loose::is_blank(value) || (loose::is_zero(value) && (self.is_zero_a_placeholder)(raw));
        (!is_placeholder).then_some(value)
    }

    fn explain(&self, mismatch: Mismatch, value: &Value) -> String {
        let name = self.name;
        let expected = self.kind.expected();
        let quote = |value: &Value| excerpt(&value.to_string());
        match mismatch {
            // Refusals show in the protocol view, so they never quote a secret.
            _ if self.secrecy == Secrecy::Always => format!("{name} must be {expected}."),
            Mismatch::Value => format!("{name} must be {expected}, not {}.", quote(value)),
            Mismatch::Length { steps, max } => {
                format!("{name} holds 1 to {max} steps, not {steps}.")
            }
            Mismatch::Step { number, value } => {
                let expected = Kind::Direction.expected();
                format!("Step {number} of {name} must be {expected}, not {}.", quote(&value))
            }
        }
    }
}
