//! Web storage. Where a browser forbids it, the page works and remembers nothing.
//!
//! All tabs share local storage, so a change to a value there begins by reading it.

use serde::{Serialize, de::DeserializeOwned};
use snake_shared::ids::SeatKey;
use web_sys::Storage;

use super::{address, window};
use crate::{
    connection::{Credentials, Login},
    route::{LinkSecrets, WatchOptions},
    screens::play::{MatchKey, SeatKeys},
    shell::{Setting, Settings},
};

// Local storage
const SETTINGS: &str = "settings";
const TOKEN: &str = "token";
const LOGIN: &str = "player";
const MATCH_KEYS: &str = "matches";
const BROWSER_ID: &str = "browser";

// Session storage, for every room
const OFFERED_TOKEN: &str = "token";
const WATCH_OPTIONS: &str = "wall";
const WALL_SCROLL: &str = "wall-scroll";

// Session storage, for one room. A seat belongs to its tab, so that two tabs can be two players.
const TAB_ID: &str = "tab";
const SEAT: &str = "seat";
const OFFERED_SEAT: &str = "offer";

pub fn load_settings() -> Settings {
    Settings::read(&Slot::of_browser(SETTINGS).get().unwrap_or_default())
}

pub fn save_setting(setting: Setting) {
    let mut settings = load_settings();
    settings.apply(setting);
    Slot::of_browser(SETTINGS).set_json(&settings);
}

pub fn load_watch_options() -> WatchOptions {
    Slot::of_tab(WATCH_OPTIONS).get_json()
}

pub fn save_watch_options(options: WatchOptions) {
    Slot::of_tab(WATCH_OPTIONS).set_json(&options);
}

/// Remembers how far the wall is scrolled, for the way back from a room.
pub fn save_wall_scroll(top: i32) {
    Slot::of_tab(WALL_SCROLL).set_json(&top);
}

pub fn take_wall_scroll() -> Option<i32> {
    let slot = Slot::of_tab(WALL_SCROLL);
    let top = slot.get_json();
    slot.set(None);
    top
}

/// Keeps a link's secrets through a reload, until the relay has judged them.
pub fn save_offers(room: &str, secrets: &LinkSecrets) {
    if let Some(token) = &secrets.token {
        Slot::of_tab(OFFERED_TOKEN).set(Some(token));
    }
    if let Some(seat) = &secrets.seat {
        Slot::of_room(OFFERED_SEAT, room).set(Some(seat.as_str()));
    }
}

/// `offered_token` is that of the link just opened, which replaces a stored one.
pub fn load_credentials(room: &str, offered_token: Option<String>) -> Credentials {
    Credentials {
        browser: Slot::of_browser(BROWSER_ID).get_or_make_id(),
        tab: Slot::of_room(TAB_ID, room).get_or_make_id(),
        token: Slot::of_browser(TOKEN).get(),
        offered_token: offered_token.or_else(|| Slot::of_tab(OFFERED_TOKEN).get()),
    }
}

pub fn save_token(token: &str) {
    Slot::of_browser(TOKEN).set(Some(token));
    Slot::of_tab(OFFERED_TOKEN).set(None);
}

pub fn load_login() -> Option<Login> {
    Slot::of_browser(LOGIN).get_json()
}

pub fn save_login(login: Option<&Login>) {
    match login {
        Some(login) => Slot::of_browser(LOGIN).set_json(login),
        None => Slot::of_browser(LOGIN).set(None),
    }
}

/// `offered` is the key of the link just opened, which replaces a stored one.
pub fn load_seat_keys(room: &str, offered: Option<SeatKey>) -> SeatKeys {
    let load = |name| Slot::of_room(name, room).get().map(SeatKey::from);
    SeatKeys {
        own: load(SEAT),
        offered: offered.or_else(|| load(OFFERED_SEAT)),
        matches: load_match_keys(),
    }
}

pub fn save_seat_keys(room: &str, own: Option<&SeatKey>, offered: Option<&SeatKey>) {
    Slot::of_room(SEAT, room).set(own.map(SeatKey::as_str));
    Slot::of_room(OFFERED_SEAT, room).set(offered.map(SeatKey::as_str));
}

pub fn load_match_keys() -> Vec<MatchKey> {
    Slot::of_browser(MATCH_KEYS).get_json()
}

pub fn save_match_key(key: MatchKey) {
    let mut keys = load_match_keys();
    key.add_to(&mut keys);
    Slot::of_browser(MATCH_KEYS).set_json(&keys);
}

/// One entry in web storage.
struct Slot {
    storage: Option<Storage>,
    key: String,
}

impl Slot {
    fn of_browser(name: &str) -> Self {
        Self { storage: window().local_storage().ok().flatten(), key: key(name) }
    }

    fn of_tab(name: &str) -> Self {
        Self::of_room(name, "")
    }

    fn of_room(name: &str, room: &str) -> Self {
        let storage = window().session_storage().ok().flatten();
        Self { storage, key: format!("{}:{room}", key(name)) }
    }

    fn get(&self) -> Option<String> {
        self.storage.as_ref()?.get_item(&self.key).ok()?
    }

    /// Returns the default if the entry is missing or damaged.
    fn get_json<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_str(&self.get().unwrap_or_default()).unwrap_or_default()
    }

    fn get_or_make_id(&self) -> String {
        self.get().unwrap_or_else(|| {
            let id = super::random().to_string();
            self.set(Some(&id));
            id
        })
    }

    fn set(&self, value: Option<&str>) {
        let Some(storage) = &self.storage else { return };
        let _ = match value {
            Some(value) => storage.set_item(&self.key, value),
            None => storage.remove_item(&self.key),
        };
    }

    fn set_json(&self, value: &impl Serialize) {
        self.set(serde_json::to_string(value).ok().as_deref());
    }
}

/// A key holds the format's version, and the page's path, because several relays can share an
/// origin.
fn key(name: &str) -> String {
    format!("snake-mcp:{}:{name}.v1", address::path())
}
