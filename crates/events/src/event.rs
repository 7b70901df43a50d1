//! An event of either format, and who may play in it.

use snake_game::{Accounts, DuelSetup, DuelTerms, Entrant, RaceAttempt, refusal::Refusal};
use snake_shared::{
    engine::{Ruleset, Seed},
    ids::EventName,
    wire::{EventFormat, EventStatus, PlayMethod},
};

use crate::{
    league::{Entry, League, NextStep, Pairing},
    race::Race,
};

/// A race or a league, with everything that has happened in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub name: EventName,
    pub title: String,
    pub rules: Ruleset,
    /// A race is played on this, and a league's draw is made with it.
    pub seed: Seed,
    pub allowed_methods: Vec<PlayMethod>,
    /// The status as it was saved. [`Self::status_at`] allows for the closing time too.
    pub saved_status: EventStatus,
    /// Unix time in milliseconds.
    pub closes_at: Option<i64>,
    pub format: Format,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    Race(Race),
    League(League),
}

impl Format {
    pub fn kind(&self) -> EventFormat {
        match self {
            Self::Race(_) => EventFormat::Race,
            Self::League(_) => EventFormat::League,
        }
    }
}

impl Event {
    pub fn status_at(&self, now_ms: i64) -> EventStatus {
        let is_past = self.closes_at.is_some_and(|closes_at| closes_at <= now_ms);
        if is_past { EventStatus::Closed } else { self.saved_status }
    }

    /// The attempt that `entrant` would make. The store checks that they have one left.
    ///
    /// # Errors
    ///
    /// Fails unless this is an open race that allows `method`.
    pub fn attempt(
        &self,
        entrant: Entrant,
        method: PlayMethod,
        now_ms: i64,
    ) -> Result<RaceAttempt, Refusal> {
        if self.format.kind() != EventFormat::Race {
            return Err(Refusal::BadArgument(format!(
                "{} is a league. To play in it, pass `event` to join_match.",
                self.name
            )));
        }
        self.refuse_once_closed(now_ms)?;
        self.check_method(method)?;
        // In a daily challenge, a player meets their own AI.
        let entrant = if self.name.date().is_some() { entrant.apart_from_owner() } else { entrant };
        Ok(RaceAttempt { event: self.name.clone(), rules: self.rules, seed: self.seed, entrant })
    }

    /// # Errors
    ///
    /// Fails if the event is a race.
    pub fn league(&self) -> Result<&League, Refusal> {
        match &self.format {
            Format::League(league) => Ok(league),
            Format::Race(_) => Err(Refusal::BadArgument(format!(
                "{} is a race, which needs no entry. To play in it, pass `event` to start_game.",
                self.name
            ))),
        }
    }

    /// Checks that `entry` may be added to this league.
    ///
    /// # Errors
    ///
    /// Fails if it comes late or twice, if its way of playing is not allowed, or if the league is
    /// full.
    pub fn check_entry(&self, entry: &Entry) -> Result<(), Refusal> {
        let league = self.league()?;
        if let Some(earlier) = league.entry_of(&entry.entrant.id)
            && self.saved_status != EventStatus::Closed
        {
            let advice = if earlier.method == entry.method {
                ""
            } else {
                ", to play in another way. That can be changed until the start, by withdrawing in \
                 the event's page"
            };
            let name = earlier.entrant.player.name.clone();
            return Err(Refusal::AlreadyEntered { event: self.name.clone(), name, advice });
        }
        self.check_entries_are_open()?;
        self.check_method(entry.method)?;
        let limit = league.settings.max_entrants();
        if league.entries.len() >= limit {
            return Err(Refusal::EventFull { event: self.name.clone(), limit });
        }
        Ok(())
    }

    /// # Errors
    ///
    /// Fails unless this is a league that has not started.
    pub fn check_entries_are_open(&self) -> Result<(), Refusal> {
        self.league()?;
        match self.saved_status {
            EventStatus::Open => Ok(()),
            EventStatus::Running => Err(Refusal::EventStarted(self.name.clone())),
            EventStatus::Closed => Err(Refusal::EventClosed(self.name.clone())),
        }
    }

    /// The entries with which this league starts, in the order of the draw.
    ///
    /// # Errors
    ///
    /// Fails unless this is a league that is waiting to start, with two entrants or more.
    pub fn draw(&self) -> Result<Vec<Entry>, Refusal> {
        self.check_entries_are_open()?;
        let entries = self.league()?.draw(self.seed);
        if entries.len() < 2 {
            return Err(Refusal::BadArgument(format!(
                "The league {} needs two entrants to start, and has {}.",
                self.name,
                entries.len()
            )));
        }
        Ok(entries)
    }

    /// What a running league does now.
    pub fn next_step(&self, accounts: &Accounts, now_ms: i64) -> NextStep {
        match &self.format {
            Format::League(league) if self.saved_status == EventStatus::Running => {
                league.next_step(accounts, now_ms)
            }
            _ => NextStep::Wait,
        }
    }

    /// The match that plays `pairing`, or `None` for a bye.
    pub fn duel_setup(&self, pairing: &Pairing) -> Option<DuelSetup> {
        let League { settings, entries, .. } = self.league().ok()?;
        let entrant = |index: usize| Some(entries.get(index)?.entrant.clone());
        Some(DuelSetup {
            event: self.name.clone(),
            rules: self.rules,
            turn_timeout_s: settings.turn_timeout_s,
            terms: DuelTerms {
                entrants: [entrant(pairing.first)?, entrant(pairing.second?)?],
                wait_s: settings.wait_s,
                max_turns: settings.max_turns,
            },
        })
    }

    /// # Errors
    ///
    /// Fails if the event has closed.
    pub fn refuse_once_closed(&self, now_ms: i64) -> Result<(), Refusal> {
        match self.status_at(now_ms) {
            EventStatus::Closed => Err(Refusal::EventClosed(self.name.clone())),
            EventStatus::Open | EventStatus::Running => Ok(()),
        }
    }

    fn check_method(&self, method: PlayMethod) -> Result<(), Refusal> {
        if self.allowed_methods.contains(&method) {
            return Ok(());
        }
        let describe = |method: &PlayMethod| match method {
            PlayMethod::Hand => "by hand in the page",
            PlayMethod::Ai => "by an AI over MCP",
            PlayMethod::Bot => "by a bot over plain HTTP",
        };
        let allowed: Vec<_> = self.allowed_methods.iter().map(describe).collect();
        Err(Refusal::Forbidden(format!(
            "The event {} is played {}, and not {}.",
            self.name,
            allowed.join(" or "),
            describe(&method)
        )))
    }
}
