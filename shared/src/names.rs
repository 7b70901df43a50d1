//! The names and notes that users supply, in the one form in which they are stored and shown.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_width::UnicodeWidthChar;

use crate::{
    ids::PlayerKey,
    text::{is_terminal_control, one_line},
    wire::{AUTOPILOT_NAME, UNNAMED_CLIENT, UNNAMED_PERSON},
};

pub const MAX_ROOM_CHARS: usize = 32;
/// NFC splits a few letters into a base and marks. Marks have a limit of their own, so that this
/// cannot make a valid name too long.
const MAX_ROOM_CHARS_WITH_MARKS: usize = 3 * MAX_ROOM_CHARS;
pub const MAX_PLAYER_CHARS: usize = 32;
pub const MAX_NOTE_CHARS: usize = 500;

/// Joins a player's name to the label of their AI, as in `Amy · Claude`.
pub const LABEL_SEPARATOR: &str = " · ";
/// Joins the names of those who shared a classic game.
pub const NAME_SEPARATOR: &str = " + ";

/// A room's name in its one canonical spelling: trimmed, in lower case, and composed (NFC).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RoomName(String);

/// Why some text is not a room's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RoomNameError {
    #[error("a room name has at most 32 characters")]
    TooLong,
    #[error("a room name has only letters, digits, '-' and '_', not '{}'", if is_terminal_control(*.0) { ' ' } else { *.0 })]
    Character(char),
}

impl RoomName {
    /// Reads a name. A blank one means the default room.
    ///
    /// # Errors
    ///
    /// Fails if the name is too long, or has anything but letters, digits, `-` and `_`.
    pub fn parse(text: &str) -> Result<Self, RoomNameError> {
        // `İ` lowers to two characters; keeping the first keeps the result a valid name.
        let lower_case = text.trim().nfc().filter_map(|c| c.to_lowercase().next());
        let name: String = lower_case.nfc().collect();
        if name.is_empty() {
            return Ok(Self::default());
        }
        let letters = name.chars().filter(|&c| !is_combining_mark(c)).count();
        if letters > MAX_ROOM_CHARS || name.chars().count() > MAX_ROOM_CHARS_WITH_MARKS {
            return Err(RoomNameError::TooLong);
        }
        let is_allowed =
            |c: char| c.is_alphanumeric() || is_visible_mark(c) || c == '-' || c == '_';
        match name.chars().find(|&c| !is_allowed(c)) {
            Some(character) => Err(RoomNameError::Character(character)),
            None => Ok(Self(name)),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Accents, viramas and tone marks: parts of letters that Unicode may not class as alphabetic.
fn is_visible_mark(c: char) -> bool {
    // These come along with pasted emoji, and would make a second room that looks like the first.
    let is_variation_selector = matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    is_combining_mark(c) && !is_variation_selector
}

impl Default for RoomName {
    fn default() -> Self {
        Self("main".to_owned())
    }
}

impl TryFrom<String> for RoomName {
    type Error = RoomNameError;

    fn try_from(text: String) -> Result<Self, RoomNameError> {
        Self::parse(&text)
    }
}

impl fmt::Display for RoomName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A player's name, cut to length, or `None` if nothing of it would show.
pub fn player_name(text: &str) -> Option<String> {
    shown_text(text, MAX_PLAYER_CHARS)
}

/// Why a player cannot join under some name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AccountNameError {
    #[error("a name needs at least one visible character")]
    Blank,
    #[error("a name has at most {MAX_PLAYER_CHARS} characters")]
    TooLong,
    #[error("a name cannot have '·' or '+' as a word of its own")]
    Separator,
    #[error("the relay uses that name for those who have none")]
    Reserved,
}

/// The name of a player who joins the relay or is renamed, with single spaces between its words.
///
/// # Errors
///
/// Fails if the name is blank or too long, or could be mistaken for one that the relay composes.
pub fn account_name(text: &str) -> Result<String, AccountNameError> {
    let line = shown_text(text, usize::MAX).ok_or(AccountNameError::Blank)?;
    let words: Vec<_> = line.split_whitespace().collect();
    let name: String = words.join(" ").nfc().collect();
    let is_separator = |word: &&str| [LABEL_SEPARATOR.trim(), NAME_SEPARATOR.trim()].contains(word);
    if name.chars().count() > MAX_PLAYER_CHARS {
        Err(AccountNameError::TooLong)
    } else if words.iter().any(is_separator) {
        Err(AccountNameError::Separator)
    } else if [UNNAMED_PERSON, UNNAMED_CLIENT, AUTOPILOT_NAME].map(folded).contains(&folded(&name))
    {
        Err(AccountNameError::Reserved)
    } else {
        Ok(name)
    }
}

/// The form in which names are compared. It ignores case, width, spaces and invisible characters.
pub fn folded(name: &str) -> String {
    name.nfkc()
        .flat_map(char::to_lowercase)
        .filter(|&c| is_visible(c) || is_visible_mark(c))
        .collect()
}

/// A note, cut to length, or `None` if nothing of it would show.
pub fn note(text: &str) -> Option<String> {
    shown_text(text, MAX_NOTE_CHARS)
}

/// Text that everyone will see. A model that thinks aloud may quote its key, so keys are redacted.
fn shown_text(text: &str, max_chars: usize) -> Option<String> {
    one_line(&PlayerKey::redact(text), max_chars).filter(|line| line.chars().any(is_visible))
}

fn is_visible(c: char) -> bool {
    // The empty Braille pattern and a Hangul filler take room, and draw nothing.
    !c.is_whitespace() && c.width() != Some(0) && !matches!(c, '\u{2800}' | '\u{115f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_names_of_any_script_have_one_spelling() {
        let cases = [
            ("  Lobby-1 ", "lobby-1"),
            ("", "main"),
            ("贪吃蛇_二", "贪吃蛇_二"),
            ("ЗМЕЯ", "змея"),
            ("हिन्दी", "हिन्दी"),
            ("ห้อง", "ห้อง"),
            ("İzmir", "izmir"),
            ("I\u{307}zmir", "izmir"),
            ("CAFE\u{301}", "caf\u{e9}"),
            ("\u{1112}\u{1161}\u{11ab}\u{1100}\u{1173}\u{11af}", "한글"),
        ];
        for (typed, canonical) in cases {
            assert_eq!(RoomName::parse(typed).unwrap().as_str(), canonical);
        }
    }

    #[test]
    fn bad_room_names_are_refused_with_the_cause() {
        assert_eq!(RoomName::parse("a b"), Err(RoomNameError::Character(' ')));
        assert_eq!(RoomName::parse("main\u{fe0f}"), Err(RoomNameError::Character('\u{fe0f}')));
        assert_eq!(RoomName::parse("../x"), Err(RoomNameError::Character('.')));
        assert_eq!(RoomName::parse(&"蛇".repeat(33)), Err(RoomNameError::TooLong));
        assert!(RoomName::parse(&"蛇".repeat(32)).is_ok());
        assert_eq!(RoomName::parse(&"\u{301}".repeat(97)), Err(RoomNameError::TooLong));
    }

    #[test]
    fn a_canonical_room_name_reads_as_itself() {
        let letters = ('\0'..=char::MAX).filter(|c| c.is_alphanumeric());
        for letter in letters.filter(|&c| !c.to_string().nfd().eq([c]) && c < '\u{ac00}') {
            let room = RoomName::parse(&letter.to_string().repeat(MAX_ROOM_CHARS)).unwrap();
            assert_eq!(RoomName::parse(room.as_str()), Ok(room), "{letter:?}");
        }
    }

    #[test]
    fn a_name_or_a_note_that_shows_nothing_is_none() {
        for blank in ["\u{200b}", "\u{feff} \u{2060}", "\u{3164}", "\u{2800}\u{fe0f}", "\u{ad}"] {
            assert_eq!((player_name(blank), note(blank)), (None, None), "{blank:?}");
        }
        assert_eq!(player_name("👩\u{200d}🚀").as_deref(), Some("👩\u{200d}🚀"));
    }

    #[test]
    fn an_account_name_is_tidied_or_refused_with_the_cause() {
        use AccountNameError::*;
        let cases = [
            ("  Amy \u{3000} Li\n", Ok("Amy Li")),
            ("约翰·史密斯", Ok("约翰·史密斯")),
            ("C++ fan", Ok("C++ fan")),
            ("Zoe\u{308}", Ok("Zoë")),
            (" \u{200b}", Err(Blank)),
            (&"蛇".repeat(33), Err(TooLong)),
            ("Amy\u{a0}·\u{a0}Claude", Err(Separator)),
            ("Amy +", Err(Separator)),
            ("AutoPilot", Err(Reserved)),
        ];
        for (typed, expected) in cases {
            assert_eq!(account_name(typed), expected.map(str::to_owned), "{typed:?}");
        }
    }

    #[test]
    fn names_that_look_alike_are_folded_alike() {
        for name in ["AMY", "Ａｍｙ", "A my", "A\u{200b}my", "Amy\u{fe0f}"] {
            assert_eq!(folded(name), "amy", "{name:?}");
        }
        assert_ne!(folded("กา"), folded("ก่า"), "a tone mark makes another name");
    }

    #[test]
    fn names_are_cut_by_character_and_lose_terminal_controls() {
        assert_eq!(player_name(&"蛇".repeat(40)), Some("蛇".repeat(32)));
        assert_eq!(player_name("a\u{1b}[2Jb\nc").as_deref(), Some("a [2Jb c"));
        assert_eq!(player_name(" \u{7} "), None);
    }
}
