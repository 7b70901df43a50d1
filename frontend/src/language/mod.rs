//! The page's languages. Each is one file of [`Phrases`], listed in [`Language::ALL`].

mod compose;
mod en;
mod phrases;
mod zh_cn;
mod zh_tw;

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::phrases::{
    AskPhrases, EventPhrases, Phrases, ProtocolPhrases, Refusals, SequencePhrases,
};

/// One of the page's languages.
#[derive(Clone, Copy)]
pub struct Language(&'static Phrases);

impl Language {
    pub const ALL: &[Self] = &[Self(&en::PHRASES), Self(&zh_cn::PHRASES), Self(&zh_tw::PHRASES)];

    /// The language for a browser's tag, such as `zh-Hant-HK`. Subtags are dropped from the end
    /// until a language matches, and English is the fallback.
    pub fn of(tag: &str) -> Self {
        let mut starts = std::iter::successors(Some(tag), |tag| Some(tag.rsplit_once('-')?.0));
        let chosen_by = |start: &str| {
            Self::ALL.iter().copied().find(|language| {
                language.0.browser_tags.iter().any(|own| own.eq_ignore_ascii_case(start))
            })
        };
        starts.find_map(chosen_by).unwrap_or_default()
    }

    pub fn phrases(self) -> &'static Phrases {
        self.0
    }
}

impl Default for Language {
    fn default() -> Self {
        Self(&en::PHRASES)
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.0.tag == other.0.tag
    }
}

impl Eq for Language {}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.tag)
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.browser_tags[0])
    }
}

/// Takes any tag, so that a language which the page lacks does not cost the other settings.
impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|tag| Self::of(&tag))
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::wire::{Player, PlayerKind, Problem, RefusalCode};

    use super::*;

    #[test]
    fn a_browsers_tag_chooses_the_nearest_language() {
        let cases = [
            ("en-GB", "en"),
            ("fr", "en"),
            ("", "en"),
            ("zh", "zh-CN"),
            ("zh-CN", "zh-CN"),
            ("zh-SG", "zh-CN"),
            ("zh-Hans-HK", "zh-CN"),
            ("zh-TW", "zh-TW"),
            ("zh-tw", "zh-TW"),
            ("zh-HK", "zh-TW"),
            ("zh-Hant-CN", "zh-TW"),
        ];
        for (tag, chosen) in cases {
            assert_eq!(Language::of(tag).phrases().tag, chosen, "{tag}");
        }
    }

    #[test]
    fn every_language_is_read_back_as_it_was_saved() {
        for language in Language::ALL {
            let saved = serde_json::to_string(language).unwrap();
            assert_eq!(serde_json::from_str::<Language>(&saved).unwrap(), *language);
        }
    }

    #[test]
    fn only_the_names_that_the_relay_supplies_are_translated() {
        let cases = [
            (PlayerKind::Person, "Player", "玩家"),
            (PlayerKind::Client, "MCP client", "MCP 客户端"),
            (PlayerKind::Autopilot, "autopilot", "自动驾驶"),
            (PlayerKind::Bot, "Player", "Player"),
            (PlayerKind::Person, "Ada", "Ada"),
        ];
        for (kind, name, shown) in cases {
            assert_eq!(zh_cn::PHRASES.name_of(&Player::new(kind, name)), shown);
        }
    }

    #[test]
    fn namesakes_get_their_snakes_letters() {
        let bots = ["greedy", "strong", "greedy"].map(|name| Player::new(PlayerKind::Bot, name));
        assert_eq!(en::PHRASES.names_of(bots.iter().map(Some)), ["greedy A", "strong", "greedy C"]);
    }

    #[test]
    fn a_problem_with_no_translation_keeps_the_relays_message() {
        let said = |code| zh_cn::PHRASES.problem(&Problem { code, message: "why".into() });
        assert_eq!(said(RefusalCode::MatchFull), "座位已满。");
        assert_eq!(said(RefusalCode::Storage), "无法保存游戏：why");
        assert_eq!(said(RefusalCode::TooSlow), "why");
    }
}
