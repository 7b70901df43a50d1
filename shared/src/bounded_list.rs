//! Deserializing lists of limited length, so that a file cannot exhaust memory with an endless one.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{Error, SeqAccess, Visitor},
};

use crate::engine::MAX_SEATS;

/// Reads a list, and fails at the first entry past `limit`. The error calls the entries `noun`.
pub fn at_most<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    limit: usize,
    noun: &'static str,
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_seq(BoundedList { limit, noun, entry: PhantomData })
}

/// Reads a list that has at most one entry for each seat.
pub fn one_per_seat<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    at_most(MAX_SEATS, "seats", deserializer)
}

struct BoundedList<T> {
    limit: usize,
    noun: &'static str,
    entry: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for BoundedList<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Vec<T>, A::Error> {
        let Self { limit, noun, .. } = self;
        let mut list = Vec::new();
        while let Some(entry) = entries.next_element()? {
            if list.len() == limit {
                return Err(A::Error::custom(format_args!(
                    "a game has at most {limit} {noun}, and a list goes past that"
                )));
            }
            list.push(entry);
        }
        Ok(list)
    }
}
