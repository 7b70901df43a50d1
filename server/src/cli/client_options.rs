//! The flags of `stdio`, `chat`, `config` and `bot` that say who a client plays as, and where.

use std::convert::Infallible;

use snake_game::refusal::Refusal;
use snake_shared::{ids::PlayerKey, names::RoomName};

use crate::{
    forwarding::{FindAccount, RelayClient},
    relay::Credential,
    tools::{Caller, Transport},
};

#[derive(Clone, Default, clap::Args)]
pub struct ClientOptions {
    /// The room of calls that name none [default: main, or the player's own]
    #[arg(long, value_name = "NAME", value_parser = RoomName::parse, allow_hyphen_values = true)]
    pub room: Option<RoomName>,

    /// Act as the player who has this key
    #[arg(long, env = "SNAKE_MCP_KEY", hide_env_values = true, value_parser = parse_key)]
    pub key: Option<PlayerKey>,
}

impl ClientOptions {
    /// The caller that these flags describe, before the relay has been asked about its key.
    pub fn unchecked_caller(&self) -> Caller {
        let credential = Credential::local(self.key.clone());
        Caller { room: self.room.clone(), ..Caller::over(Transport::Stdio, credential) }
    }

    /// The caller that these flags describe, whose default room is their home if they are a player.
    pub async fn caller(&self, relay: &RelayClient) -> Result<Caller, Refusal> {
        let mut caller = self.unchecked_caller();
        if self.key.is_some() {
            let account = relay.ask(&FindAccount(caller.credential.clone())).await?;
            let home = RoomName::parse(&account.ok_or(Refusal::RevokedKey)?.room)?;
            caller.room.get_or_insert(home);
        }
        Ok(caller)
    }
}

/// Any text is accepted, because clap's error would quote a key that is nearly right.
fn parse_key(text: &str) -> Result<PlayerKey, Infallible> {
    Ok(text.trim().into())
}
