//! The requests about accounts that a command makes of the relay.

use serde::{Deserialize, Serialize};
use snake_game::refusal::Refusal;
use snake_shared::wire::Account;

use super::request::RelayRequest;
use crate::relay::{Credential, Relay};

/// Asks whose key a credential holds. The answer is `None` unless it is a valid player's key.
#[derive(Clone, Serialize, Deserialize)]
pub struct FindAccount(pub Credential);

impl RelayRequest for FindAccount {
    type Answer = Option<Account>;
    const ROUTE: &'static str = "/peer/v1/account";

    async fn answer(&self, relay: &Relay) -> Result<Self::Answer, Refusal> {
        Ok(relay.authenticate(&self.0).ok().and_then(|authority| authority.account))
    }
}

/// Tells the relay that the store's accounts have changed. It would notice that within a second,
/// but a key must be dead by the time that the operator is told so.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReloadAccounts;

impl RelayRequest for ReloadAccounts {
    type Answer = ();
    const ROUTE: &'static str = "/peer/v1/reload-accounts";

    async fn answer(&self, relay: &Relay) -> Result<(), Refusal> {
        relay.reload_players().await
    }
}
