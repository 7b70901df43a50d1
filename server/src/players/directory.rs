//! A copy in memory of the store's accounts and join code, so that no request reads the store to
//! check a key.

use std::sync::Arc;

use parking_lot::Mutex;
use snake_game::{Accounts, KeyHash, refusal::Refusal};
use snake_shared::wire::Account;
use snake_store::Store;
use tokio::sync::watch;

/// The relay's players. The store is the authority, and this is read from it after every edit.
#[derive(Default)]
pub struct Directory {
    accounts: watch::Sender<Arc<Accounts>>,
    join_code: Mutex<Option<String>>,
    /// Held from a read of the store until it is published, so that an older one is never last.
    reloading: tokio::sync::Mutex<()>,
}

impl Directory {
    pub fn accounts(&self) -> Arc<Accounts> {
        Arc::clone(&self.accounts.borrow())
    }

    /// A receiver that is notified whenever an account changes.
    pub fn subscribe(&self) -> watch::Receiver<Arc<Accounts>> {
        self.accounts.subscribe()
    }

    pub fn join_code(&self) -> Option<String> {
        self.join_code.lock().clone()
    }

    /// The player whose key has this hash.
    pub fn authenticate(&self, key_hash: &KeyHash) -> Result<Account, Refusal> {
        self.accounts.borrow().with_key(key_hash).cloned().ok_or(Refusal::RevokedKey)
    }

    /// Completes once the key with this hash is no longer valid.
    pub fn revoked(&self, key_hash: KeyHash) -> impl Future<Output = ()> + use<> {
        let mut accounts = self.subscribe();
        async move {
            // An error means that the relay has stopped, which ends the key's use too.
            accounts.wait_for(|accounts| accounts.with_key(&key_hash).is_none()).await.ok();
        }
    }

    pub async fn reload(&self, store: &Store) -> Result<(), Refusal> {
        let _reloading = self.reloading.lock().await;
        let (accounts, join_code) =
            store.reads.run(|reader| Ok((reader.accounts()?, reader.join_code()?))).await?;
        *self.join_code.lock() = join_code;
        if *self.accounts() != accounts {
            self.accounts.send_replace(Arc::new(accounts));
        }
        Ok(())
    }
}
