//! How values are written in text columns.

use rusqlite::{
    Error, ToSql,
    types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef},
};
use serde::{
    Serialize,
    de::{DeserializeOwned, IntoDeserializer},
};
use snake_shared::engine::{GameKind, Ruleset};

/// A value that is stored as JSON text.
pub struct Json<T>(pub T);

/// An enum without fields, which is stored as the name of its variant in JSON, without the quotes.
pub struct EnumText<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign<'_>) -> Result<(), Error> {
        column.assign_transient_text(to_json(&self.0)?)
    }
}

impl<T: Serialize> ToSql for EnumText<T> {
    fn to_sql(&self, column: Assign<'_>) -> Result<(), Error> {
        column.assign_transient_text(to_json(&self.0)?.trim_matches('"'))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

impl<T: DeserializeOwned> FromSql for EnumText<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?.into_deserializer();
        T::deserialize(name).map(Self).map_err(FromSqlError::other::<serde::de::value::Error>)
    }
}

/// The SQL condition that a row of `games` was played under any ruleset of `kind`.
pub fn is_of_kind(kind: GameKind) -> String {
    let rulesets = Ruleset::ALL.iter().filter(|rules| rules.kind() == kind);
    let names: Vec<_> = rulesets.map(|rules| format!("'{}'", rules.name())).collect();
    format!("rules IN ({})", names.join(", "))
}

fn to_json(value: &impl Serialize) -> Result<String, Error> {
    serde_json::to_string(value).map_err(|error| Error::ToSqlConversionFailure(error.into()))
}
