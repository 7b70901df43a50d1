//! What the address of the wall, TV or an embed asks for.

use serde::{Deserialize, Serialize};

use crate::{
    language::Language,
    model::{Setting, Settings},
};

/// The `page`, `lang` and `theme` parameters. They configure an unattended screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScreenOptions {
    pub page: Option<u32>,
    language: Option<Language>,
    dark: Option<bool>,
}

impl ScreenOptions {
    /// `parameter` looks a name up in the address. An invalid page or theme is ignored.
    pub fn read(parameter: impl Fn(&str) -> Option<String>) -> Self {
        let dark = match parameter("theme").as_deref() {
            Some("dark") => Some(true),
            Some("light") => Some(false),
            _ => None,
        };
        Self {
            page: parameter("page").and_then(|page| page.parse().ok()),
            language: parameter("lang").map(|tag| Language::of(&tag)),
            dark,
        }
    }

    /// The parameters that [`Self::read`] takes, each with a leading `&`.
    pub fn query(&self) -> String {
        let page = self.page.map(|page| format!("&page={page}"));
        let language = self.language.map(|language| format!("&lang={}", language.phrases().tag));
        let theme = self.dark.map(|dark| format!("&theme={}", if dark { "dark" } else { "light" }));
        [page, language, theme].into_iter().flatten().collect()
    }

    /// Overrides the language and theme of `settings`.
    pub fn apply_to(&self, settings: Settings) -> Settings {
        Settings {
            language: self.language.or(settings.language),
            dark: self.dark.or(settings.dark),
            ..settings
        }
    }

    /// Stops overriding a setting that the user has chosen, and returns its parameter's name.
    pub fn clear_override(&mut self, setting: &Setting) -> Option<&'static str> {
        match setting {
            Setting::Language(_) => self.language.take().map(|_| "lang"),
            Setting::Dark(_) => self.dark.take().map(|_| "theme"),
            _ => None,
        }
    }
}
