//! What only the wall and TV say. It is apart from the rest so that the other page does not load it.

pub struct WatchPhrases {
    pub tv: &'static str,
    pub live_now: &'static str,
    pub nobody_is_playing: &'static str,
    /// The sentence for an AI follows it.
    pub how_to_start: &'static str,
    pub start_a_game: &'static str,
    pub watch_replays: &'static str,
    pub page_of: fn(page: usize, rooms: usize) -> String,
    pub page_is_empty: &'static str,
    pub previous_page: &'static str,
    pub next_page: &'static str,
}
