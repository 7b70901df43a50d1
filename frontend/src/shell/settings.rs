//! What the browser remembers between visits.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snake_shared::{
    engine::{Ruleset, Size},
    ids::GameId,
    names::player_name,
    wire::BestScore,
};

use crate::{bests::Bests, language::Language, live::Speed};

/// The choices that the browser keeps, as JSON in its local storage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `None` follows the browser's language.
    pub language: Option<Language>,
    /// `None` follows the browser's colour scheme.
    pub dark: Option<bool>,
    pub speed: Speed,
    /// The side of the next game's board.
    pub side: u8,
    /// The mode of the next classic game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mode: Option<Ruleset>,
    /// Whether the autopilot's route is drawn.
    pub show_plan: bool,
    pub name: String,
    /// The best score in the mode `classic` made here with no help, and without a player's key.
    pub best: u32,
    /// The game in which `best` was scored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_game: Option<GameId>,
    /// The same for the other modes.
    #[serde(skip_serializing_if = "Bests::is_empty")]
    pub other_bests: Bests,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub muted: bool,
    #[serde(skip_serializing_if = "PuzzleRecord::is_empty")]
    pub puzzles: PuzzleRecord,
}

/// How this browser has done at puzzles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PuzzleRecord {
    pub streak: u32,
    pub best_streak: u32,
    pub answered: u32,
    /// The day of the last answer.
    pub last_day: Option<u32>,
}

impl PuzzleRecord {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// One change to the [`Settings`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    Language(Language),
    Dark(bool),
    Speed(Speed),
    Side(u8),
    Mode(Ruleset),
    ShowPlan(bool),
    Name(String),
    Muted(bool),
    /// A score made with no help, which is kept if it is the best of its mode.
    Score(BestScore),
    PuzzleAnswer {
        is_right: bool,
        day: u32,
    },
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: None,
            dark: None,
            speed: Speed::default(),
            side: Size::STANDARD.width(),
            mode: None,
            show_plan: true,
            name: String::new(),
            best: 0,
            best_game: None,
            other_bests: Bests::default(),
            muted: false,
            puzzles: PuzzleRecord::default(),
        }
    }
}

impl Settings {
    /// Reads stored settings. A field that cannot be read gets its default, and the others are
    /// kept.
    pub fn read(json: &str) -> Self {
        let Ok(Value::Object(mut fields)) = serde_json::from_str(json) else {
            return Self::default();
        };
        // `from_value` would add a second copy of the deserializer to the page.
        let read = |fields: Value| serde_json::from_str::<Self>(&fields.to_string());
        fields.retain(|name, value| read(json!({ name: value })).is_ok());
        read(Value::Object(fields)).unwrap_or_default()
    }

    pub fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::Language(language) => self.language = Some(language),
            Setting::Dark(dark) => self.dark = Some(dark),
            Setting::Speed(speed) => self.speed = speed,
            Setting::Side(side) => self.side = side,
            Setting::Mode(mode) => self.mode = Some(mode),
            Setting::ShowPlan(show) => self.show_plan = show,
            Setting::Name(name) => self.name = name,
            Setting::Muted(muted) => self.muted = muted,
            Setting::Score(score) => self.record_score(score),
            Setting::PuzzleAnswer { is_right, day } => {
                let PuzzleRecord { streak, best_streak, answered, last_day } = &mut self.puzzles;
                *streak = if is_right { streak.saturating_add(1) } else { 0 };
                *best_streak = (*streak).max(*best_streak);
                *answered = answered.wrapping_add(1);
                *last_day = Some(day);
            }
        }
    }

    /// The best score in `mode` and its game. The stored format has separate fields for `classic`.
    pub(super) fn best_in(&self, mode: Ruleset) -> (u32, Option<&GameId>) {
        if mode == Ruleset::CLASSIC {
            (self.best, self.best_game.as_ref())
        } else {
            self.other_bests.of(mode)
        }
    }

    fn record_score(&mut self, score: BestScore) {
        if score.mode != Ruleset::CLASSIC {
            self.other_bests.record(score);
        } else if score.score > self.best {
            self.best = score.score;
            self.best_game = Some(score.game_id);
        }
    }

    /// Adopts another tab's settings, except for those of a player, because two tabs can be two
    /// players.
    pub(crate) fn adopt_shared(&mut self, other: Self) {
        let Self { speed, side, mode, show_plan, .. } = *self;
        *self =
            Self { speed, side, mode, show_plan, name: std::mem::take(&mut self.name), ..other };
    }

    /// The name to play under, if one has been given.
    pub fn player(&self) -> Option<String> {
        player_name(&self.name)
    }

    pub fn mode(&self) -> Ruleset {
        self.mode.filter(|mode| mode.is_classic()).unwrap_or(Ruleset::CLASSIC)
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
    fn fields_that_were_added_to_it_are_read_and_written() {
        let stored = r#"{"language":null,"dark":null,"speed":"fast","side":20,"mode":"walls","show_plan":true,"name":"","best":120,"best_game":"g","other_bests":[{"mode":"wrap","game_id":"h","score":30}],"muted":true,"puzzles":{"streak":2,"best_streak":5,"answered":9,"last_day":20816}}"#;
        let settings = Settings::read(stored);
        assert_eq!((settings.best_game.clone(), settings.muted), (Some("g".into()), true));
        assert_eq!((settings.puzzles.best_streak, settings.mode()), (5, Ruleset::WALLS));
        assert_eq!(settings.other_bests.of(Ruleset::WRAP).0, 30);
        assert_eq!(serde_json::to_string(&settings).unwrap(), stored);
    }

    #[test]
    fn damage_gives_the_defaults() {
        assert_eq!(Settings::read("{\"speed\":"), Settings::default());
        assert_eq!(Settings::read(r#"{"side":99}"#).size(), Size::STANDARD);
        assert_eq!(Settings::read(r#"{"mode":"royale"}"#).mode(), Ruleset::CLASSIC);
    }

    #[test]
    fn one_unreadable_field_does_not_cost_the_others() {
        let settings = Settings::read(r#"{"speed":"warp","side":-1,"name":"李","best":120}"#);
        assert_eq!(settings, Settings { name: "李".into(), best: 120, ..Settings::default() });
    }
}
