//! Which callers hold a seat in a match, as far as their calls have shown.
//!
//! This record serves only to catch a call that forgets its `seat`. It authorises nothing, so it is
//! not saved, and the least recently seen callers are evicted when it is full.

use hashlink::LruCache;
use parking_lot::Mutex;
use snake_shared::{
    ids::{GameId, PlayerId, SeatKey},
    names::RoomName,
};

const MAX_CALLERS: usize = 8192;
/// This is enough for one caller to play every snake of a match.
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
    Player(PlayerId),
    Name(String),
    /// Many callers share one user agent.
    UserAgent(Option<String>),
}

/// The seat keys that each caller has used.
pub struct SeatHolders {
    keys: Mutex<LruCache<CallerId, Vec<SeatKey>>>,
    /// Who last played each default room's game, and that game's id.
    default_games: Mutex<LruCache<RoomName, (CallerMark, GameId)>>,
}

impl Default for SeatHolders {
    fn default() -> Self {
        Self {
            keys: Mutex::new(LruCache::new(MAX_CALLERS)),
            default_games: Mutex::new(LruCache::new(MAX_CALLERS)),
        }
    }
}

impl SeatHolders {
    pub fn remember(&self, caller: CallerId, key: SeatKey) {
        let mut callers = self.keys.lock();
        let mut keys = callers.remove(&caller).unwrap_or_default();
        if !keys.contains(&key) {
            keys.insert(0, key);
            keys.truncate(MAX_SEATS_EACH);
        }
        callers.insert(caller, keys);
    }

    pub fn forget(&self, caller: &CallerId, key: &SeatKey) {
        let mut callers = self.keys.lock();
        let Some(keys) = callers.get_mut(caller) else { return };
        keys.retain(|other| other != key);
        if keys.is_empty() {
            callers.remove(caller);
        }
    }

    /// The keys that `caller` has used, newest first. Their matches may have ended since.
    pub fn keys_of(&self, caller: &CallerId) -> Vec<SeatKey> {
        self.keys.lock().get(caller).cloned().unwrap_or_default()
    }

    /// Records that `caller` has played the game `game_id` in its default room.
    pub fn note_default_game(&self, caller: CallerId, game_id: GameId) {
        self.default_games.lock().insert(caller.default_room, (caller.mark, game_id));
    }

    /// The game in the caller's default room, if `caller` was its last player.
    pub fn default_game_of(&self, caller: &CallerId) -> Option<GameId> {
        let (mark, game_id) = self.default_games.lock().get(&caller.default_room)?.clone();
        (mark == caller.mark).then_some(game_id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn caller(number: usize) -> CallerId {
        CallerId { default_room: RoomName::default(), mark: CallerMark::Name(number.to_string()) }
    }

    #[test]
    fn a_full_record_evicts_the_caller_who_was_seen_least_recently() {
        let holders = SeatHolders::default();
        for number in (0..MAX_CALLERS).chain([0, MAX_CALLERS]) {
            holders.remember(caller(number), "key".into());
        }
        let key_counts = [0, 1, 2].map(|number| holders.keys_of(&caller(number)).len());
        assert_eq!(key_counts, [1, 0, 1]);
    }

    #[test]
    fn a_default_rooms_game_belongs_to_its_last_player() {
        let holders = SeatHolders::default();
        holders.note_default_game(caller(1), "game".into());
        holders.note_default_game(caller(2), "game".into());
        assert_eq!(holders.default_game_of(&caller(1)), None);
        assert_eq!(holders.default_game_of(&caller(2)), Some("game".into()));
    }
}
