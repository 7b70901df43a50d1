//! Web storage. Where a browser forbids it, the page works and forgets.
//!
//! Every tab shares the lasting slots, so a change to one begins by reading it.

use serde::Serialize;
use snake_shared::ids::SeatKey;
use web_sys::Storage;

use super::{address, window};
use crate::{
    model::{Keys, MatchKey, Setting, Settings},
    watch::ScreenOptions,
};

const TOKEN: &str = "token.v1";
const MATCH_KEYS: &str = "matches.v1";
/// The options with which this tab last showed the wall or TV.
const WALL_OPTIONS: &str = "wall";
/// Those of them that still override the saved settings in this tab.
const OVERRIDES: &str = "overrides";
/// How far the wall was scrolled when a room was opened from it.
const WALL_SCROLL: &str = "wall-scroll";

/// The saved settings, with any language and theme that the wall's address chose for this tab.
pub fn load_settings() -> Settings {
    load_options(OVERRIDES).apply_to(load_saved_settings())
}

pub fn save_setting(setting: Setting) {
    let mut overrides = load_options(OVERRIDES);
    overrides.clear_override(&setting);
    Slot::of_tab(OVERRIDES, "").set_json(&overrides);

    let mut settings = load_saved_settings();
    settings.apply(setting);
    Slot::lasting(Settings::KEY).set_json(&settings);
}

fn load_saved_settings() -> Settings {
    Settings::read(&Slot::lasting(Settings::KEY).get().unwrap_or_default())
}

pub fn load_wall_options() -> ScreenOptions {
    load_options(WALL_OPTIONS)
}

pub fn save_wall_options(options: &ScreenOptions) {
    for name in [WALL_OPTIONS, OVERRIDES] {
        Slot::of_tab(name, "").set_json(options);
    }
}

/// The address of the wall as this tab last showed it. It names the current room for the way back.
pub fn wall_link() -> String {
    let room = address::parameter("room").map(|room| format!("&room={}", address::encode(&room)));
    format!("./?view=live{}{}", load_wall_options().query(), room.unwrap_or_default())
}

pub fn save_wall_scroll(top: i32) {
    Slot::of_tab(WALL_SCROLL, "").set(Some(&top.to_string()));
}

pub fn take_wall_scroll() -> Option<i32> {
    let slot = Slot::of_tab(WALL_SCROLL, "");
    let top = slot.get();
    slot.set(None);
    top?.parse().ok()
}

fn load_options(name: &str) -> ScreenOptions {
    serde_json::from_str(&Slot::of_tab(name, "").get().unwrap_or_default()).unwrap_or_default()
}

pub fn load_match_keys() -> Vec<MatchKey> {
    serde_json::from_str(&Slot::lasting(MATCH_KEYS).get().unwrap_or_default()).unwrap_or_default()
}

pub fn save_match_key(key: MatchKey) {
    let mut keys = load_match_keys();
    key.add_to(&mut keys);
    Slot::lasting(MATCH_KEYS).set_json(&keys);
}

pub fn save_token(token: &str) {
    Slot::lasting(TOKEN).set(Some(token));
}

pub fn browser_id() -> String {
    Slot::lasting("browser.v1").get_or_make_id()
}

pub fn load_keys(room: &str) -> Keys {
    let [offered_token, seat, offered_seat] = tab_slots(room).map(|slot| slot.get());
    Keys {
        browser: browser_id(),
        token: Slot::lasting(TOKEN).get(),
        matches: load_match_keys(),
        tab: Slot::of_tab("tab", room).get_or_make_id(),
        offered_token,
        seat: seat.map(SeatKey::from),
        offered_seat: offered_seat.map(SeatKey::from),
    }
}

pub fn save_tab_keys(room: &str, keys: &Keys) {
    let [offered_token, seat, offered_seat] = tab_slots(room);
    offered_token.set(keys.offered_token.as_deref());
    seat.set(keys.seat.as_ref().map(SeatKey::as_str));
    offered_seat.set(keys.offered_seat.as_ref().map(SeatKey::as_str));
}

/// A seat belongs to its tab, so that two tabs can be two players.
fn tab_slots(room: &str) -> [Slot; 3] {
    // A link's token is for every room, and a link with a bad room leads on to another.
    [Slot::of_tab("token", ""), Slot::of_tab("seat", room), Slot::of_tab("offer", room)]
}

struct Slot {
    storage: Option<Storage>,
    key: String,
}

impl Slot {
    /// The path is in the key because several relays can share an origin.
    fn new<E>(storage: Result<Option<Storage>, E>, name: &str) -> Self {
        let path = window().location().pathname().unwrap_or_default();
        Self { storage: storage.ok().flatten(), key: format!("snake-mcp:{path}:{name}") }
    }

    fn lasting(name: &str) -> Self {
        Self::new(window().local_storage(), name)
    }

    fn of_tab(name: &str, room: &str) -> Self {
        Self::new(window().session_storage(), &format!("{name}.v1:{room}"))
    }

    fn get(&self) -> Option<String> {
        self.storage.as_ref()?.get_item(&self.key).ok()?
    }

    fn get_or_make_id(&self) -> String {
        self.get().unwrap_or_else(|| {
            let id = super::random().to_string();
            self.set(Some(&id));
            id
        })
    }

    fn set(&self, value: Option<&str>) {
        let _ = self.storage.as_ref().map(|storage| match value {
            Some(value) => storage.set_item(&self.key, value),
            None => storage.remove_item(&self.key),
        });
    }

    fn set_json(&self, value: &impl Serialize) {
        self.set(serde_json::to_string(value).ok().as_deref());
    }
}
