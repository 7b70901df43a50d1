//! The parameters of the wall, TV and embeds.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::language::Language;

/// The `page`, `lang` and `theme` parameters, which configure an unattended display.
///
/// A tab keeps them in its session storage, so the field names are a stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WatchOptions {
    pub page: Option<u32>,
    pub language: Option<Language>,
    pub dark: Option<bool>,
}

impl WatchOptions {
    /// An invalid page or theme is ignored.
    pub fn read(query: &Query) -> Self {
        let dark = match query.get("theme") {
            Some("dark") => Some(true),
            Some("light") => Some(false),
            _ => None,
        };
        Self { page: query.number("page"), language: query.get("lang").map(Language::of), dark }
    }

    pub fn on_page(self, page: Option<u32>) -> Self {
        Self { page, ..self }
    }

    pub(super) fn write(&self, query: Query) -> Query {
        query
            .with_some("page", self.page)
            .with_some("lang", self.language.map(|language| language.phrases().tag))
            .with_some("theme", self.dark.map(|dark| if dark { "dark" } else { "light" }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_and_written() {
        let stored = r#"{"page":2,"language":"zh","dark":null}"#;
        let options: WatchOptions = serde_json::from_str(stored).unwrap();
        assert_eq!(options, WatchOptions::read(&Query::parse("page=2&lang=zh-CN")));
        assert_eq!(serde_json::to_string(&options).unwrap(), stored);
    }
}
