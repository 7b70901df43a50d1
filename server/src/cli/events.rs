//! `snake-mcp events`: races and leagues, whether or not their relay is running.

use std::{process::ExitCode, time::Duration};

use anyhow::Context;
use clap::{Args, Subcommand};
use serde::de::{DeserializeOwned, IntoDeserializer};
use snake_events::Event;
use snake_shared::{
    ids::EventName,
    text::name_of,
    wire::{
        EventFormat, EventList, EventReport, EventSummary, NewEvent, PairingSystem, PlayMethod,
    },
};
use snake_store::{EventEdit, admin::Access};
use snake_system::{clock::unix_ms, columns, random};
use url::form_urlencoded::byte_serialize;

use super::{duration, output::Output, stdout::say};
use crate::{
    election::{
        folder::Folder,
        maintenance::{self, OpenStore},
    },
    events::{canonical_name, spreadsheet},
    forwarding::ReconcileEvents,
    relay::{DataFolder, join_fragment},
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
    /// Make a race, which is open at once, or a league, which takes entries until it is started
    Create(Box<Create>),
    /// List the events, newest first
    List {
        /// Print JSON, as /api/events does
        #[arg(long)]
        json: bool,
    },
    /// End a league's entries, and play its rounds
    Start(Target),
    /// End an event now. Attempts count as they stand, and unfinished duels do not count
    Close(Target),
    /// Print the standings as CSV
    Export {
        #[command(flatten)]
        target: Target,
        /// Print JSON, as /api/events/NAME does
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        output: Output,
    },
    /// Forget a closed event. Its games stay, until `games prune` takes them
    Delete(Target),
}

#[derive(Args)]
struct Target {
    /// The event's name, or `daily` for today's challenge
    name: String,
}

#[derive(Args)]
struct Create {
    /// Up to 32 letters, digits, spaces, '-' and '_'
    name: String,
    #[arg(long, value_name = "race|league", value_parser = word::<EventFormat>)]
    format: EventFormat,
    /// A classic mode for a race, or a match mode for a league
    #[arg(long)]
    mode: Option<String>,
    /// The ways in which entrants may play [default: all three]
    #[arg(long, value_name = "hand,ai,bot", value_delimiter = ',')]
    #[arg(value_parser = word::<PlayMethod>)]
    allow: Vec<PlayMethod>,
    /// Built-in bots that set a race's scores to beat, or that enter a league
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    bots: Vec<String>,

    /// The attempts that each entrant has [default: 3]
    #[arg(long, value_name = "N", help_heading = "Race")]
    attempts: Option<u32>,
    /// Close by itself after this long, such as 20minutes or 7d
    #[arg(long, value_name = "TIME", value_parser = duration::parse, help_heading = "Race")]
    closes_in: Option<Duration>,

    /// How each round's duels are chosen [default: swiss]
    #[arg(long, value_name = "swiss|round-robin", help_heading = "League")]
    #[arg(value_parser = word::<PairingSystem>)]
    pairing: Option<PairingSystem>,
    /// The rounds of a Swiss league [default: 3 for 8 entrants, 5 for 32]
    #[arg(long, value_name = "N", help_heading = "League")]
    rounds: Option<u32>,
    /// End with a knockout among the best 2, 4, 8 or 16
    #[arg(long, value_name = "N", help_heading = "League")]
    knockout: Option<u32>,
    /// At the start, fill up to this many places with bots
    #[arg(long, value_name = "N", help_heading = "League")]
    places: Option<u32>,
    /// An entrant who has not come to a duel after this long forfeits it [default: 60]
    #[arg(long, value_name = "SECONDS", help_heading = "League")]
    wait: Option<u32>,
    /// The time for one move of an AI or a bot [default: 30]
    #[arg(long, value_name = "SECONDS", help_heading = "League")]
    turn_timeout: Option<u32>,
    /// The turn on which a duel goes to the longer snake [default: 300]
    #[arg(long, value_name = "N", help_heading = "League")]
    max_turns: Option<u32>,
}

/// Reads a variant of one of the API's enums, in any case, and with `-` for `_`.
fn word<T: DeserializeOwned>(text: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(text.trim().to_lowercase().replace('-', "_").into_deserializer())
}

impl From<Create> for NewEvent {
    fn from(flags: Create) -> Self {
        Self {
            name: flags.name,
            format: flags.format,
            mode: flags.mode,
            allow: flags.allow,
            bots: flags.bots,
            attempts: flags.attempts,
            closes_in_s: flags.closes_in.map(|time| time.as_secs().try_into().unwrap_or(u32::MAX)),
            pairing: flags.pairing,
            rounds: flags.rounds,
            knockout: flags.knockout,
            places: flags.places,
            wait_s: flags.wait,
            turn_timeout_s: flags.turn_timeout,
            max_turns: flags.max_turns,
        }
    }
}

pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let folder = Folder::at(options.folder.path()?);
    match options.command {
        Command::Create(flags) => {
            let event = Event::new(&(*flags).into(), random::seed(), unix_ms())?;
            maintenance::create_store(&folder)?;
            create(&Admin::open(folder)?, event).await?;
        }
        Command::List { json } => {
            let list = Admin::open(folder)?.store.admin.read(|store| store.events())?;
            say(if json { serde_json::to_string(&list)? } else { list_table(list) });
        }
        Command::Start(target) => {
            let admin = Admin::open(folder)?;
            let report = admin.edit(&target, EventEdit::Start).await?;
            let (name, entrants) = (report.name, report.standings.len());
            say(match report.format {
                EventFormat::Race => {
                    format!("The race {name} is open, as it has been since it was made.")
                }
                EventFormat::League if admin.store.has_relay => {
                    format!("The league {name} has started, with {entrants} entrants.")
                }
                EventFormat::League => format!(
                    "The league {name} has {entrants} entrants, and starts as soon as a relay runs."
                ),
            });
        }
        Command::Close(target) => {
            let report = Admin::open(folder)?.edit(&target, EventEdit::Close).await?;
            say(format!("Closed {}.\n{}", report.name, standings_table(&report)));
        }
        Command::Export { target, json, output } => {
            let admin = Admin::open(folder)?;
            let report = admin.report(&canonical_name(&target.name)?)?;
            let bytes = if json {
                format!("{}\n", serde_json::to_string(&report)?).into()
            } else {
                spreadsheet::standings(&report)
            };
            output.write(&admin.folder, bytes).await?;
        }
        Command::Delete(target) => {
            let admin = Admin::open(folder)?;
            let name = admin.report(&canonical_name(&target.name)?)?.name;
            admin.apply(EventEdit::Delete(name.clone())).await?;
            say(format!("Deleted the event {name}. Its games stay."));
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn create(admin: &Admin, event: Event) -> anyhow::Result<()> {
    let name = event.name.clone();
    let made = match event.format.kind() {
        EventFormat::Race => format!("The race {name} is open."),
        EventFormat::League => {
            format!("The league {name} takes entries until `snake-mcp events start {name}`.")
        }
    };
    admin.apply(EventEdit::Create(Box::new(event))).await?;
    let query = format!("?event={}", String::from_iter(byte_serialize(name.as_str().as_bytes())));
    let Some(relay) = admin.folder.contact().filter(|_| admin.store.has_relay) else {
        say(format!("{made}\nOnce a relay runs, add {query} to its page's address."));
        return Ok(());
    };
    let link = format!("{}{query}", relay.url_for_others.unwrap_or(relay.url));
    say(format!("{made}\nWatch:  {link}"));
    if relay.is_shared
        && let Some(code) = admin.store.admin.read(|store| store.join_code())?
    {
        say(format!("Enter:  {link}{}", join_fragment(&code)));
    }
    Ok(())
}

/// A data folder whose store is open.
struct Admin {
    folder: Folder,
    store: OpenStore,
}

impl Admin {
    /// Even a command that only reads may migrate the store, because an older one has no events.
    fn open(folder: Folder) -> anyhow::Result<Self> {
        Ok(Self { store: maintenance::open_store(&folder, Access::Write)?, folder })
    }

    /// Edits the event that `target` names, and returns its report afterwards.
    async fn edit(
        &self,
        target: &Target,
        edit: fn(EventName) -> EventEdit,
    ) -> anyhow::Result<EventReport> {
        let name = self.report(&canonical_name(&target.name)?)?.name;
        self.apply(edit(name.clone())).await?;
        self.report(&name)
    }

    async fn apply(&self, edit: EventEdit) -> anyhow::Result<()> {
        self.store.admin.edit(edit)??;
        if self.store.has_relay {
            maintenance::announce(&self.folder, &ReconcileEvents).await;
        }
        Ok(())
    }

    fn report(&self, name: &EventName) -> anyhow::Result<EventReport> {
        let (event, accounts) =
            self.store.admin.read(|store| Ok((store.event(name)?, store.accounts()?)))?;
        let event = event.with_context(|| match name.date() {
            Some(date) => format!("nobody has opened the challenge of {date}"),
            None => format!("no event is named {name}: `snake-mcp events list` names them"),
        })?;
        Ok(event.table(&accounts, unix_ms()).report)
    }
}

fn list_table(list: EventList) -> String {
    let row = |EventSummary { name, format, status, entrants, .. }| {
        [name_of(format), name_of(status), entrants.to_string(), name.to_string()]
    };
    let mut rows = vec![["FORMAT", "STATUS", "ENTRANTS", "NAME"].map(str::to_owned)];
    rows.extend(list.events.into_iter().map(row));
    columns::lines(&rows, |column| column == 2).join("\n")
}

fn standings_table(report: &EventReport) -> String {
    let mut rows = vec![["PLACE", "SCORE", "NAME"].map(str::to_owned)];
    let standings = report.standings.iter();
    rows.extend(
        standings.map(|row| [row.place.to_string(), row.score.to_string(), row.name.clone()]),
    );
    columns::lines(&rows, |column| column < 2).join("\n")
}
