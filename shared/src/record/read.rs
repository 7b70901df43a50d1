//! Parsing an exported game, with bounded memory and an error that names the cause.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{FORMAT, MAX_BYTES, MAX_TURNS, Record, RecordError, VERSION};
use crate::{battlesnake, bounded_list, engine::Position, wire::Step};

/// The most JSON that `start`, `players` or `log` may have. A full board, indented, takes far less.
const MAX_FIELD_BYTES: usize = 2 << 20;

/// A file's top-level fields, with the large ones counted or left as borrowed JSON text.
///
/// A parsed value takes many times the memory of its text, so sizes are checked here first.
#[derive(Deserialize)]
struct Outline<'a> {
    format: Option<String>,
    version: Option<u32>,
    #[serde(borrow)]
    players: Option<&'a RawValue>,
    #[serde(borrow)]
    start: Option<&'a RawValue>,
    #[serde(borrow)]
    log: Option<&'a RawValue>,
    #[serde(default, rename = "turns", deserialize_with = "check_turn_count")]
    _turns: (),
}

/// `IgnoredAny` has no size, so this counts the turns without allocating.
fn check_turn_count<'de, D: Deserializer<'de>>(turns: D) -> Result<(), D::Error> {
    bounded_list::at_most::<_, IgnoredAny>(MAX_TURNS as usize, "turns", turns).map(drop)
}

impl Outline<'_> {
    fn check_format(&self) -> Result<(), RecordError> {
        match (self.format.as_deref(), self.version) {
            (Some(FORMAT), Some(version)) if version > VERSION => Err(RecordError::Newer(version)),
            (Some(FORMAT), _) => Ok(()),
            _ => Err(RecordError::Foreign),
        }
    }

    fn check_size(&self) -> Result<(), RecordError> {
        for (name, field) in [("players", self.players), ("start", self.start), ("log", self.log)] {
            if field.is_some_and(|json| json.get().len() > MAX_FIELD_BYTES) {
                return Err(RecordError::Damaged(format!("`{name}` is larger than in any game")));
            }
        }
        Ok(())
    }
}

impl Record {
    /// Reads an export or a Battlesnake log, in UTF-8, or in UTF-16 with a byte order mark.
    ///
    /// Only the shape is checked: call [`Record::verify`] before trusting the content.
    ///
    /// # Errors
    ///
    /// Fails if the file is too large, is not an export, is cut off or damaged, or has a newer
    /// version.
    pub fn read(bytes: &[u8]) -> Result<Self, RecordError> {
        if bytes.len() > MAX_BYTES {
            return Err(RecordError::TooLarge);
        }
        let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        Self::parse(&text, is_malformed)
    }

    /// As [`Self::read`], for UTF-8 alone. The page uses this and has the browser decode its files,
    /// because the tables of `encoding_rs` would add over 100 KB to it.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::read`] does.
    pub fn read_utf8(bytes: &[u8]) -> Result<Self, RecordError> {
        if bytes.len() > MAX_BYTES {
            return Err(RecordError::TooLarge);
        }
        let text = String::from_utf8_lossy(bytes);
        Self::parse(text.trim_start_matches('\u{feff}'), matches!(text, Cow::Owned(_)))
    }

    fn parse(text: &str, is_malformed: bool) -> Result<Self, RecordError> {
        if text.trim().is_empty() {
            return Err(RecordError::Empty);
        }
        if !text.trim_start().starts_with('{') {
            return Err(RecordError::Foreign);
        }
        if battlesnake::is_log(text) {
            let record = battlesnake::read_log(text)?;
            return if is_malformed { Err(RecordError::NotUtf8) } else { Ok(record) };
        }
        let outline = match serde_json::from_str::<Outline<'_>>(text) {
            // This comes first, because a cut in the middle of a character is malformed text too.
            Err(error) if error.is_eof() => return Err(RecordError::CutOff(error.line())),
            _ if is_malformed => return Err(RecordError::NotUtf8),
            outline => outline.map_err(|error| RecordError::Damaged(printable(&error)))?,
        };
        outline.check_format()?;
        outline.check_size()?;
        serde_json::from_str(text).map_err(|error| locate(text, &error))
    }
}

/// Finds the turn in which parsing failed, since a line number says nothing about a one-line file.
fn locate(text: &str, error: &serde_json::Error) -> RecordError {
    #[derive(Default, Deserialize)]
    struct Turns<'a> {
        start: Option<Position>,
        #[serde(borrow)]
        turns: Vec<&'a RawValue>,
    }
    let Turns { start, turns } = serde_json::from_str(text).unwrap_or_default();
    let first = start.map_or(0, |start| start.turn as usize).saturating_add(1);
    match turns.iter().position(|turn| serde_json::from_str::<Step>(turn.get()).is_err()) {
        Some(index) => RecordError::DamagedTurn(first.saturating_add(index), printable(error)),
        None => RecordError::Damaged(printable(error)),
    }
}

/// Shortens the error, which quotes the whole of a bad value.
fn printable(error: &serde_json::Error) -> String {
    crate::text::one_line(&error.to_string(), 200).unwrap_or_default()
}
