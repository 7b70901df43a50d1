//! Web storage. Where a browser forbids it, the page works and forgets.

use snake_frontend::model::{Keys, Settings};
use web_sys::Storage;

use super::window;

pub fn load_settings() -> String {
    Slot::lasting(Settings::KEY).get().unwrap_or_default()
}

pub fn save_settings(settings: &Settings) {
    Slot::lasting(Settings::KEY).set(serde_json::to_string(settings).ok().as_deref());
}

pub fn load_keys(room: &str) -> Keys {
    let [token, seat, host_key, offered_seat, tab] = key_slots(room).map(|slot| slot.get());
    Keys { token, seat, host_key, offered_seat, tab }
}

pub fn save_keys(room: &str, keys: &Keys) {
    let [token, seat, host_key, offered_seat, tab] = key_slots(room);
    // Another tab may have stored a token since this one loaded.
    keys.token.iter().for_each(|value| token.set(Some(value)));
    seat.set(keys.seat.as_deref());
    host_key.set(keys.host_key.as_deref());
    offered_seat.set(keys.offered_seat.as_deref());
    tab.set(keys.tab.as_deref());
}

/// Match keys belong to the tab, so that two tabs can be two players.
fn key_slots(room: &str) -> [Slot; 5] {
    let tab = |name| Slot::new(window().session_storage(), &format!("{name}.v1:{room}"));
    [Slot::lasting("token.v1"), tab("seat"), tab("host"), tab("offer"), tab("tab")]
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

    fn get(&self) -> Option<String> {
        self.storage.as_ref()?.get_item(&self.key).ok()?
    }

    fn set(&self, value: Option<&str>) {
        let _ = self.storage.as_ref().map(|storage| match value {
            Some(value) => storage.set_item(&self.key, value),
            None => storage.remove_item(&self.key),
        });
    }
}
