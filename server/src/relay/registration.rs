//! Joining a shared relay with its join code, and choosing another name.

use std::{hash::Hash, net::IpAddr};

use hashlink::LruCache;
use parking_lot::Mutex;
use snake_game::{refusal::Refusal, secret};
use snake_shared::{
    ids::PlayerId,
    names::{account_name, folded},
    text::without_sentence_end,
    wire::{Account, AccountWithKey, JoinRequest},
};
use snake_store::AccountEdit;
use snake_system::random;
use url::form_urlencoded::byte_serialize;

use super::running::Relay;
use crate::{players, time::RateLimiter};

/// The number of addresses or players whose recent attempts are remembered.
const TRACKED_KEYS: usize = 8192;

/// The rate limits on changes to the accounts. A whole class may be behind one address, so those
/// for an address allow a large burst.
#[derive(Default)]
pub(super) struct Throttles {
    joins: Throttle<IpAddr, 250>,
    wrong_codes: Throttle<IpAddr, 100>,
    renames: Throttle<PlayerId, 10>,
}

/// Allows each key one event a second, after a burst of `BURST`.
struct Throttle<K, const BURST: u32>(Mutex<LruCache<K, RateLimiter<1, BURST>>>);

impl<K: Eq + Hash, const BURST: u32> Default for Throttle<K, BURST> {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(TRACKED_KEYS)))
    }
}

impl<K: Eq + Hash, const BURST: u32> Throttle<K, BURST> {
    /// Records `events` of `key`, unless it is over the limit. `what` names them in the refusal.
    fn spend(&self, key: K, events: u32, what: &'static str) -> Result<(), Refusal> {
        let mut limiters = self.0.lock();
        let mut limiter = limiters.remove(&key).unwrap_or_else(RateLimiter::new);
        let is_allowed = limiter.delay().is_zero();
        if is_allowed {
            limiter.record(events);
        }
        limiters.insert(key, limiter);
        if is_allowed { Ok(()) } else { Err(Refusal::RateLimited(what)) }
    }
}

/// The end of a link that admits new players with `code`.
pub fn join_fragment(code: &str) -> String {
    let code: String = byte_serialize(code.as_bytes()).collect();
    // The page reads a plus sign in a fragment as itself.
    format!("#join={}", code.replace('+', "%20"))
}

impl Relay {
    /// Reads the accounts, and makes sure that a shared relay has a join code.
    pub async fn load_players(&self) -> Result<(), Refusal> {
        self.reload_players().await?;
        let saved = self.services().players.join_code();
        match &self.settings.join_code {
            Some(code) if saved.as_ref() != Some(code) => {
                self.edit_accounts(AccountEdit::SetJoinCode(code.clone())).await
            }
            None if saved.is_none() && self.token.is_some() => {
                // The relay starts even on a full disk, so that its games can be read.
                let edit = AccountEdit::SetJoinCode(players::new_join_code());
                if let Err(refusal) = self.edit_accounts(edit).await {
                    tracing::warn!(
                        "nobody can join, because no join code could be saved: {refusal}"
                    );
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Reads the accounts and the join code from the store again.
    pub async fn reload_players(&self) -> Result<(), Refusal> {
        self.services().players.reload(&self.services().store).await
    }

    /// The link that admits new players, at an address that other machines can reach.
    pub fn join_link(&self) -> Option<String> {
        let page = self.network_links().into_iter().next().unwrap_or_else(|| self.url.clone());
        Some(format!("{page}{}", join_fragment(&self.join_code()?)))
    }

    /// Makes a player. Their key is on the disk, as a hash, before it is returned.
    pub async fn join(
        &self,
        from: IpAddr,
        request: &JoinRequest,
    ) -> Result<AccountWithKey, Refusal> {
        let not_shared = || {
            Refusal::Forbidden("This relay is not shared, so there is no need to join it.".into())
        };
        let code = self.join_code().ok_or_else(not_shared)?;
        // A chat application may have taken the punctuation after the link for part of it.
        let offers = [&request.code, without_sentence_end(&request.code)];
        let is_right = offers.iter().any(|offer| secret::matches(&folded(&code), &folded(offer)));
        // After too many guesses even the right code is refused, or guessing could simply go on.
        self.throttles.wrong_codes.spend(from, (!is_right).into(), "wrong join codes")?;
        if !is_right {
            return Err(Refusal::BadCode);
        }
        let name = account_name(&request.name)?;
        self.throttles.joins.spend(from, 1, "attempts to join from this address")?;

        let player_id = random::id();
        let account =
            Account { room: format!("home-{player_id:.8}"), player_id: player_id.into(), name };
        let (key, key_hash) = players::new_key();
        let max_players = self.settings.max_players();
        self.edit_accounts(AccountEdit::Add { account: account.clone(), key_hash, max_players })
            .await?;
        tracing::info!(player = account.name, room = account.room, "player joined");
        Ok(AccountWithKey { account, key })
    }

    pub async fn rename(&self, account: Account, name: &str) -> Result<Account, Refusal> {
        let name = account_name(name)?;
        let player_id = account.player_id.clone();
        self.throttles.renames.spend(player_id.clone(), 1, "changes of this name")?;
        self.edit_accounts(AccountEdit::Rename { player_id, name: name.clone() }).await?;
        Ok(Account { name, ..account })
    }

    /// The store keeps its code while the relay is not shared, but the code then admits nobody.
    fn join_code(&self) -> Option<String> {
        self.token.as_ref().and(self.services().players.join_code())
    }

    /// On return, `edit` is on the disk and in force for every request.
    async fn edit_accounts(&self, edit: AccountEdit) -> Result<(), Refusal> {
        self.services().store.edit(edit).await?;
        self.reload_players().await
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_throttle_allows_each_key_a_burst_and_then_one_event_a_second() {
        let throttle = Throttle::<&str, 3>::default();
        let allows = |key, events| throttle.spend(key, events, "tries").is_ok();
        assert_eq!(
            [1, 1, 0, 1, 1, 0].map(|events| allows("a", events)),
            [true, true, true, true, false, false]
        );
        assert!(allows("b", 1));

        tokio::time::advance(Duration::from_secs(1)).await;
        assert_eq!([allows("a", 1), allows("a", 1)], [true, false]);
    }
}
