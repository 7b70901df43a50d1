//! The page's addresses. This module alone parses and prints them.
//!
//! Every address is relative to the page, so that the page works under any path.

mod query;
mod secrets;
mod watch_options;

use snake_shared::{
    engine::Ruleset,
    ids::{EventName, GameId, PlayerId},
    wire::DAILY,
};

pub use self::{
    query::{Query, encode},
    secrets::{Admission, LinkSecrets},
    watch_options::WatchOptions,
};

/// An address of the page.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// The name as it was typed, which the relay validates. An empty one means the player's home
    /// room, or else the default room.
    pub room: String,
    pub screen: Screen,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Screen {
    #[default]
    Play,
    /// A replay is paused on `turn`, or plays from the start if there is none.
    Replay {
        game_id: GameId,
        turn: Option<u32>,
    },
    /// Without a number, this shows the puzzle that is next for this browser.
    Puzzles {
        number: Option<u32>,
    },
    SavedGames,
    /// Without a mode, these are the rankings and the ratings of the default modes.
    Rankings(Option<Ruleset>),
    Profile(PlayerId),
    Events,
    Event(EventName),
    /// The offer to play the seed of a finished game, with one of its snakes as a ghost.
    Beat {
        game_id: GameId,
        snake: Option<usize>,
    },
    Wall(WatchOptions),
    Tv(WatchOptions),
}

impl Route {
    /// The play screen of `room`.
    pub fn play_in(room: impl Into<String>) -> Self {
        Self { room: room.into(), screen: Screen::Play }
    }

    /// Reads a URL's query string. An unknown view leads to the play screen.
    pub fn parse(query: &str) -> Self {
        let query = Query::parse(query);
        let screen = match (query.get("view"), query.get("replay")) {
            (Some("live"), _) => Screen::Wall(WatchOptions::read(&query)),
            (Some("tv"), _) => Screen::Tv(WatchOptions::read(&query)),
            (_, Some(id)) => Screen::Replay { game_id: id.into(), turn: query.number("turn") },
            (Some("puzzles"), _) => Screen::Puzzles {
                // Text that is not a number is reported like a number that is out of range.
                number: query.get("puzzle").map(|text| text.parse().unwrap_or(u32::MAX)),
            },
            (Some("games"), _) => Screen::SavedGames,
            (Some("rankings"), _) => {
                let mode = query.get("mode").and_then(|mode| Ruleset::parse_mode(mode).ok());
                mode.map_or(Screen::Rankings(None), Screen::rankings_of)
            }
            (Some("events"), _) => Screen::Events,
            (Some(DAILY), _) => Screen::daily(),
            _ => match (query.get("event"), query.get("beat"), query.get("player")) {
                (Some(name), ..) => Screen::Event(name.into()),
                (_, Some(id), _) => Screen::Beat {
                    game_id: id.into(),
                    snake: query.number("snake").map(|snake| snake as usize),
                },
                (.., Some(id)) => Screen::Profile(id.into()),
                _ => Screen::Play,
            },
        };
        Self { room: query.get("room").unwrap_or_default().to_owned(), screen }
    }

    /// The relative URL that [`Self::parse`] reads as this route.
    pub fn href(&self) -> String {
        let room = (!self.room.is_empty()).then_some(&self.room);
        let query = self.screen.write(Query::default().with_some("room", room));
        format!("./{query}")
    }

    /// The relative URL of the embed that shows the same game. Only rooms and replays have one.
    pub fn embed_href(&self) -> Option<String> {
        let query = match self.screen {
            Screen::Play => Query::default().with("room", &self.room),
            Screen::Replay { .. } => self.screen.write(Query::default()),
            _ => return None,
        };
        Some(format!("embed{query}"))
    }
}

impl Screen {
    pub fn rankings_of(mode: Ruleset) -> Self {
        Self::Rankings((!mode.is_default()).then_some(mode))
    }

    /// Today's challenge, whichever day that is.
    pub fn daily() -> Self {
        Self::Event(DAILY.into())
    }

    /// Whether this screen leads to a game of its visitor's own, so that a link to it must not name
    /// the room of whoever shares it.
    pub fn is_invitation(&self) -> bool {
        matches!(self, Self::Events | Self::Event(_) | Self::Beat { .. })
    }

    /// Whether this screen shows all rooms. Such a screen does not join the route's room.
    pub fn is_relay_wide(&self) -> bool {
        matches!(self, Self::Wall(_) | Self::Tv(_))
    }

    fn write(&self, query: Query) -> Query {
        match self {
            Self::Play => query,
            Self::Replay { game_id, turn } => {
                query.with("replay", game_id).with_some("turn", *turn)
            }
            Self::Puzzles { number } => query.with("view", "puzzles").with_some("puzzle", *number),
            Self::SavedGames => query.with("view", "games"),
            Self::Rankings(mode) => {
                query.with("view", "rankings").with_some("mode", mode.map(Ruleset::mode))
            }
            Self::Profile(player_id) => query.with("player", player_id.as_str()),
            Self::Events => query.with("view", "events"),
            Self::Event(name) if name.as_str() == DAILY => query.with("view", DAILY),
            Self::Event(name) => query.with("event", name),
            Self::Beat { game_id, snake } => query.with("beat", game_id).with_some("snake", *snake),
            Self::Wall(options) => options.write(query.with("view", "live")),
            Self::Tv(options) => options.write(query.with("view", "tv")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_address_is_printed_as_it_was_read() {
        let queries = [
            "",
            "?room=%E8%9B%87",
            "?room=den&replay=g&turn=3",
            "?replay=g",
            "?view=puzzles",
            "?view=puzzles&puzzle=7",
            "?view=games",
            "?view=rankings",
            "?view=rankings&mode=royale",
            "?room=den&player=p",
            "?view=events",
            "?view=daily",
            "?event=%E4%B8%83%E7%8F%AD",
            "?beat=g&snake=1",
            "?view=live&page=2&lang=zh-TW&theme=dark",
            "?view=tv&theme=light",
        ];
        for query in queries {
            assert_eq!(Route::parse(query).href(), format!("./{query}"));
        }
    }

    #[test]
    fn a_damaged_address_leads_to_the_nearest_screen() {
        let cases = [
            ("?room=den。", "./?room=den"),
            ("?view=rankings.", "./?view=rankings"),
            ("?view=unknown", "./"),
            ("?view=games&replay=g&turn=x", "./?replay=g"),
            ("?view=live&page=x&theme=blue", "./?view=live"),
            ("?view=puzzles&puzzle=x", "./?view=puzzles&puzzle=4294967295"),
        ];
        for (query, href) in cases {
            assert_eq!(Route::parse(query).href(), href, "{query}");
        }
    }

    #[test]
    fn only_rooms_and_replays_can_be_embedded() {
        let cases = [
            ("?room=den", Some("embed?room=den")),
            ("?room=den&replay=g&turn=3", Some("embed?replay=g&turn=3")),
            ("?view=games", None),
        ];
        for (query, href) in cases {
            assert_eq!(Route::parse(query).embed_href().as_deref(), href, "{query}");
        }
    }
}
