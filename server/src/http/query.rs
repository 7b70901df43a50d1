//! A request's query string.

use std::str::FromStr;

use serde::Deserialize;
use snake_game::refusal::Refusal;

/// The names and values of a query string. Unlike a struct, this accepts a name that is repeated.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct QueryParams(Vec<(String, String)>);

impl QueryParams {
    /// The first value of `name`, unless that is empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(given, _)| given == name)?;
        (!value.is_empty()).then_some(value)
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let parsed = self.get(name).map(str::parse).transpose();
        parsed.map_err(|_| Refusal::BadArgument(format!("{name} must be a whole number.")))
    }

    /// The option whose word is the value of `name`. The first option is the default.
    pub fn choice<T: Copy>(&self, name: &str, options: &[(&str, T)]) -> Result<T, Refusal> {
        let given = self.get(name);
        let chosen = options.iter().find(|(word, _)| given.is_none_or(|given| given == *word));
        chosen.map(|(_, option)| *option).ok_or_else(|| {
            let words: Vec<_> = options.iter().map(|(word, _)| *word).collect();
            Refusal::BadArgument(format!("{name} must be {}.", words.join(" or ")))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_has_a_default_and_refuses_other_words() {
        let theme = |value: &str| {
            let query = QueryParams(vec![("theme".into(), value.into())]);
            query.choice("theme", &[("light", 1), ("dark", 2)])
        };
        assert_eq!([theme(""), theme("light"), theme("dark")], [Ok(1), Ok(1), Ok(2)]);
        let refusal = Refusal::BadArgument("theme must be light or dark.".into());
        assert_eq!(theme("blue"), Err(refusal));
    }
}
