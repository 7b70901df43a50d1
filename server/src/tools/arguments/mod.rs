//! Typed arguments: one struct gives a tool's input schema, reads a call, and words its refusals.
//!
//! serde would read them too strictly. Models write numbers as text, and fill the arguments that
//! they don't mean with `null`, `""` or 0.

pub mod kinds;
pub mod loose;
pub mod slips;

use serde_json::{Map, Value};
use snake_game::refusal::{Refusal, excerpt};

/// A call's arguments, as they came.
pub type Given = Map<String, Value>;

/// A tool's own arguments. [`arguments!`] implements it.
pub trait Arguments: Sized {
    const PARAMETERS: &[Parameter];

    fn read(tool: &str, given: &Given) -> Result<Self, Refusal>;
}

/// Declares a struct of [`Arguments`].
///
/// Each field is `name: Type as Kind`. It is required unless its type is an `Option`, and its doc
/// comment is what a model reads about it.
macro_rules! arguments {
    (pub struct $name:ident { $($(#[doc = $doc:literal])* $field:ident: $type:ty as $kind:ty,)* }) => {
        pub struct $name {
            $($(#[doc = $doc])* $field: $type,)*
        }

        impl $crate::tools::arguments::Arguments for $name {
            const PARAMETERS: &[$crate::tools::arguments::Parameter] = &[$(
                $crate::tools::arguments::Parameter::of::<$kind, $type>(
                    stringify!($field),
                    concat!($($doc),*),
                ),
            )*];

            fn read(
                _tool: &str,
                _given: &$crate::tools::arguments::Given,
            ) -> Result<Self, snake_game::refusal::Refusal> {
                Ok(Self {$(
                    $field: $crate::tools::arguments::read_field::<$kind, $type>(
                        _tool,
                        stringify!($field),
                        _given,
                    )?,
                )*})
            }
        }
    };
}
pub(super) use arguments;

/// One way to write an argument: its schema, and how a value is read.
pub trait Kind {
    type Value;
    const SECRECY: Secrecy = Secrecy::None;
    /// Whether models are told of it. One that is not is for programs.
    const IS_LISTED: bool = true;

    /// It must be flat, since clients drop tools over `$ref`, `anyOf` and lists of types.
    fn schema() -> Value;

    /// What a value must be, as in "width must be …".
    fn expected() -> String;

    fn read(value: &Value) -> Option<Self::Value>;

    /// Whether a 0 can be meant, in a call with these arguments. Otherwise it counts as left out.
    fn can_mean_zero(_: &Given) -> bool {
        true
    }

    /// Why [`Kind::read`] gave nothing for `value`.
    fn fault(name: &str, value: &Value) -> String {
        let expected = Self::expected();
        match Self::SECRECY {
            // Refusals show in the traffic panel.
            Secrecy::Always | Secrecy::Key => format!("{name} must be {expected}."),
            _ => format!("{name} must be {expected}, not {}.", excerpt(&value.to_string())),
        }
    }
}

/// A kind that is written and read as another, but is less seen or has its own rule for 0.
pub trait Variant {
    type Of: Kind;
    const SECRECY: Secrecy = Self::Of::SECRECY;
    const IS_LISTED: bool = true;

    fn can_mean_zero(given: &Given) -> bool {
        Self::Of::can_mean_zero(given)
    }
}

impl<V: Variant> Kind for V {
    type Value = <V::Of as Kind>::Value;
    const SECRECY: Secrecy = <V as Variant>::SECRECY;
    const IS_LISTED: bool = <V as Variant>::IS_LISTED;

    fn schema() -> Value {
        V::Of::schema()
    }

    fn expected() -> String {
        V::Of::expected()
    }

    fn read(value: &Value) -> Option<Self::Value> {
        V::Of::read(value)
    }

    fn can_mean_zero(given: &Given) -> bool {
        <V as Variant>::can_mean_zero(given)
    }
}

/// How long an argument is kept out of the traffic panel and the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    None,
    /// It tells a move, which rivals in a match must not learn early.
    UntilTurnResolves,
    Always,
    /// Always, and it also names the match that the call is for.
    Key,
}

/// The type of a field whose kind reads a `V`: `V` itself, or `Option<V>`.
pub trait Field<V>: Sized {
    const IS_REQUIRED: bool;

    fn from_given(value: Option<V>) -> Option<Self>;
}

impl<V> Field<V> for V {
    const IS_REQUIRED: bool = true;

    fn from_given(value: Option<V>) -> Option<Self> {
        value
    }
}

impl<V> Field<V> for Option<V> {
    const IS_REQUIRED: bool = false;

    fn from_given(value: Option<V>) -> Option<Self> {
        Some(value)
    }
}

/// What is known of an argument without its type.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub is_required: bool,
    pub is_listed: bool,
    pub secrecy: Secrecy,
    description: &'static str,
    schema: fn() -> Value,
    can_mean_zero: fn(&Given) -> bool,
}

impl Parameter {
    pub const fn of<K: Kind, F: Field<K::Value>>(
        name: &'static str,
        description: &'static str,
    ) -> Self {
        Self {
            name,
            is_required: F::IS_REQUIRED,
            is_listed: K::IS_LISTED,
            secrecy: K::SECRECY,
            description: description.trim_ascii(),
            schema: K::schema,
            can_mean_zero: K::can_mean_zero,
        }
    }

    pub fn schema(&self) -> Value {
        let mut schema = (self.schema)();
        if !self.description.is_empty() {
            schema["description"] = self.description.into();
        }
        schema
    }

    /// What a call says for it, unless that only fills its place.
    pub fn value_in<'a>(&self, given: &'a Given) -> Option<&'a Value> {
        let is_zero = |value| loose::number(value) == Some(0.0);
        let is_filler =
            |value| loose::is_blank(value) || (is_zero(value) && !(self.can_mean_zero)(given));
        given.get(self.name).filter(|&value| !is_filler(value))
    }
}

/// Reads the argument `name`, if the call gives it.
pub fn read<K: Kind>(name: &'static str, given: &Given) -> Result<Option<K::Value>, Refusal> {
    let value = Parameter::of::<K, K::Value>(name, "").value_in(given);
    let read = |value| K::read(value).ok_or_else(|| Refusal::BadArgument(K::fault(name, value)));
    value.map(read).transpose()
}

/// As [`read`], but refuses a call to `tool` that leaves out a required argument.
pub fn read_field<K: Kind, F: Field<K::Value>>(
    tool: &str,
    name: &'static str,
    given: &Given,
) -> Result<F, Refusal> {
    let missing = || Refusal::BadArgument(format!("{tool} needs {name}: {}.", K::expected()));
    F::from_given(read::<K>(name, given)?).ok_or_else(missing)
}
