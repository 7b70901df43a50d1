//! A request's query.

use std::str::FromStr;

use serde::Deserialize;
use snake_game::refusal::Refusal;

/// A query's names and values. Unlike a struct, this takes a name that is repeated.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    /// The first value of `name`, unless it is blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(given, _)| given == name)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let parsed = self.get(name).map(str::parse).transpose();
        parsed.map_err(|_| Refusal::BadArgument(format!("{name} must be a whole number.")))
    }
}
