//! `snake-mcp players`: administration of the accounts, whether or not their relay is running.

use std::process::ExitCode;

use anyhow::Context;
use clap::{Args, Subcommand};
use snake_game::{Accounts, refusal::excerpt};
use snake_shared::{
    names::account_name,
    wire::{Account, AccountList},
};
use snake_store::{AccountEdit, admin::Access};
use snake_system::columns;

use super::stdout::say;
use crate::{
    election::{folder::Folder, maintenance},
    forwarding::ReloadAccounts,
    players,
    relay::DataFolder,
};

#[derive(Args)]
#[command(mut_arg("data_dir", |arg| arg.global(true)))]
pub struct Options {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    folder: DataFolder,
}

#[derive(Subcommand)]
enum Command {
    /// List the players, with their ids and rooms
    List {
        /// Print JSON, as /api/players does
        #[arg(long)]
        json: bool,
    },
    /// Give a player another name, which all their games then show
    Rename {
        #[command(flatten)]
        target: Target,
        new_name: String,
    },
    /// Revoke a player's key, end their connections and free their name. Their games stay
    Remove(Target),
    /// Revoke a player's key, and print a new one
    ResetKey(Target),
    /// Replace the join code. Those who have joined stay
    ResetCode,
}

#[derive(Args)]
struct Target {
    /// The player's name or id
    player: String,
}

pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let folder = Folder::at(options.folder.path()?);
    // Even `list` may migrate the store, because an older one has no table of accounts.
    let store = maintenance::open_store(&folder, Access::Write)?;
    let accounts = store.admin.read(|store| store.accounts())?;
    let page = folder
        .contact()
        .filter(|_| store.has_relay)
        .map(|relay| relay.url_for_others.unwrap_or(relay.url));
    let link = |fragment: String| match &page {
        Some(page) => format!("Link: {page}#{fragment}"),
        None => format!("For a link, add #{fragment} to the page's address."),
    };

    let (edit, report) = match options.command {
        Command::List { json } => {
            let list = AccountList { players: accounts.list() };
            say(if json { serde_json::to_string(&list)? } else { table(list.players) });
            return Ok(ExitCode::SUCCESS);
        }
        Command::Rename { target, new_name } => {
            let Account { player_id, name: old_name, .. } = target.find(&accounts)?;
            let name = account_name(&new_name)?;
            let report = format!("Renamed \"{old_name}\" to \"{name}\".");
            (AccountEdit::Rename { player_id, name }, report)
        }
        Command::Remove(target) => {
            let Account { player_id, name, .. } = target.find(&accounts)?;
            let report = format!(
                "Removed \"{name}\". They can join again with the join code, unless you replace it \
                 with `snake-mcp players reset-code`."
            );
            (AccountEdit::Remove(player_id), report)
        }
        Command::ResetKey(target) => {
            let player_id = target.find(&accounts)?.player_id;
            let (key, key_hash) = players::new_key();
            let report =
                format!("Key:  {}\n{}", key.as_str(), link(format!("key={}", key.as_str())));
            (AccountEdit::ReplaceKey { player_id, key_hash }, report)
        }
        Command::ResetCode => {
            let code = players::new_join_code();
            let report = format!("Code: {code}\n{}", link(format!("join={code}")));
            (AccountEdit::SetJoinCode(code), report)
        }
    };
    store.admin.edit(edit)??;
    if store.has_relay {
        maintenance::announce(&folder, &ReloadAccounts).await;
    }
    say(report);
    Ok(ExitCode::SUCCESS)
}

impl Target {
    /// An id comes first, so that nobody can stand in for another player by taking their id as a
    /// name.
    fn find(&self, accounts: &Accounts) -> anyhow::Result<Account> {
        let by_id = accounts.active(&self.player.trim().into());
        by_id.or_else(|| accounts.named(&self.player)).cloned().with_context(|| {
            let typed = excerpt(&self.player);
            format!("no player has the name or id \"{typed}\": `snake-mcp players list` names them")
        })
    }
}

fn table(accounts: Vec<Account>) -> String {
    let row = |Account { player_id, name, room }| [player_id.as_str().to_owned(), room, name];
    let mut rows = vec![["PLAYER_ID", "ROOM", "NAME"].map(str::to_owned)];
    rows.extend(accounts.into_iter().map(row));
    columns::lines(&rows, |_| false).join("\n")
}
