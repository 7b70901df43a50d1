//! Which callers hold a seat in a match, as far as their calls have shown.
//!
//! This record serves only to catch a call that forgets its `seat`. It authorises nothing, so it is
//! not saved, and it is cleared when it grows too large.

use std::collections::HashMap;

use parking_lot::Mutex;
use snake_shared::{
    ids::{GameId, SeatKey},
    names::RoomName,
};

const MAX_CALLERS: usize = 8192;
/// Enough for one caller to play every snake of a match.
const MAX_SEATS_EACH: usize = 8;

/// Identifies a caller. Two callers with the same mark differ if their default rooms do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallerId {
    pub default_room: RoomName,
    pub mark: CallerMark,
}

/// What distinguishes one caller from another, from the most reliable to the least.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CallerMark {
    Connection(String),
    Name(String),
    /// Many callers share one user agent.
    UserAgent(Option<String>),
}

/// The seat keys that each caller has used.
#[derive(Default)]
pub struct SeatHolders(Mutex<Known>);

#[derive(Default)]
struct Known {
    keys: HashMap<CallerId, Vec<SeatKey>>,
    /// Who last played each default room's game, and that game's id.
    default_games: HashMap<RoomName, (CallerMark, GameId)>,
}

impl SeatHolders {
    pub fn remember(&self, caller: CallerId, key: SeatKey) {
        let mut known = self.0.lock();
        if known.keys.len() >= MAX_CALLERS {
            // A caller who is still playing is remembered again at its next move.
            known.keys.clear();
        }
        let keys = known.keys.entry(caller).or_default();
        if !keys.contains(&key) {
            keys.insert(0, key);
            keys.truncate(MAX_SEATS_EACH);
        }
    }

    pub fn forget(&self, caller: &CallerId, key: &SeatKey) {
        let mut known = self.0.lock();
        let Some(keys) = known.keys.get_mut(caller) else { return };
        keys.retain(|other| other != key);
        if keys.is_empty() {
            known.keys.remove(caller);
        }
    }

    /// The keys that `caller` has used, newest first. Their matches may have ended since.
    pub fn keys_of(&self, caller: &CallerId) -> Vec<SeatKey> {
        self.0.lock().keys.get(caller).cloned().unwrap_or_default()
    }

    pub fn note_default_game(&self, caller: CallerId, game_id: GameId) {
        let games = &mut self.0.lock().default_games;
        if games.len() >= MAX_CALLERS {
            games.clear();
        }
        games.insert(caller.default_room, (caller.mark, game_id));
    }

    /// The game in the default room of which `caller` was the last player.
    pub fn default_game_of(&self, caller: &CallerId) -> Option<GameId> {
        let (mark, game_id) = self.0.lock().default_games.get(&caller.default_room)?.clone();
        (mark == caller.mark).then_some(game_id)
    }
}
