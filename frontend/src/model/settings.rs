//! What the browser remembers between visits.

use serde::{Deserialize, Serialize};
use snake_shared::engine::Size;

use crate::{language::Language, live::Speed};

/// The choices that the browser keeps, as JSON in its local storage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Follows the browser until chosen.
    pub language: Option<Language>,
    /// Follows the browser until chosen.
    pub dark: Option<bool>,
    pub speed: Speed,
    pub side: u8,
    pub show_plan: bool,
    pub name: String,
    /// The best score made here with no help.
    pub best: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: None,
            dark: None,
            speed: Speed::default(),
            side: Size::STANDARD.width(),
            show_plan: true,
            name: String::new(),
            best: 0,
        }
    }
}

impl Settings {
    /// The storage key, which carries the format's version.
    pub const KEY: &str = "settings.v1";

    /// Damaged settings are not worth an error: the defaults do.
    pub fn read(json: &str) -> Self {
        serde_json::from_str(json).unwrap_or_default()
    }

    pub fn size(&self) -> Size {
        Size::new(self.side.into(), self.side.into()).unwrap_or(Size::STANDARD)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_and_written() {
        let stored = r#"{"language":"zh","dark":true,"speed":"step","side":10,"show_plan":false,"name":"李","best":120}"#;
        let settings = Settings::read(stored);
        assert_eq!((settings.speed, settings.best), (Speed::Step, 120));
        assert_eq!(serde_json::to_string(&settings).unwrap(), stored);
    }

    #[test]
    fn damage_gives_the_defaults() {
        assert_eq!(Settings::read("{\"speed\":"), Settings::default());
        assert_eq!(Settings::read(r#"{"side":99}"#).size(), Size::STANDARD);
    }
}
