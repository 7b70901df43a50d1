//! A league: rounds of duels, and then perhaps a knockout among the best.
//!
//! An entrant is an index into the entries. From the start on, those are in the order of the draw,
//! which settles every tie in a pairing.

mod knockout;
mod pairing;
mod points;
mod report;

use snake_game::{Accounts, DuelResult, Entrant, EntrantId};
use snake_shared::{
    engine::{Rng, Seed},
    ids::GameId,
    wire::{PairingSystem, PlayMethod},
};
use snake_solver::bots::BuiltInBot;

use self::knockout::Bracket;

/// The bots that fill places, in turn, unless the operator names some.
const FILLING_BOTS: [BuiltInBot; 3] = [BuiltInBot::Greedy, BuiltInBot::Careful, BuiltInBot::Strong];
/// People get this long to see a round's last result before their pages leave for the next duel.
const PAUSE_BETWEEN_ROUNDS_MS: i64 = 5000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct League {
    pub settings: LeagueSettings,
    pub entries: Vec<Entry>,
    /// In the order in which they were scheduled.
    pub duels: Vec<Duel>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeagueSettings {
    pub pairing: PairingSystem,
    /// The rounds of a Swiss league. The default is as many as a knockout of everyone would need.
    pub rounds: Option<u32>,
    /// The most entrants that go on to the knockout. It is a power of two, or 0 for no knockout.
    pub knockout: u32,
    pub bots: Vec<String>,
    /// With 0, each of `bots` enters once. Otherwise they take turns to fill this many places.
    pub places: u32,
    pub wait_s: u32,
    pub turn_timeout_s: u32,
    pub max_turns: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub entrant: Entrant,
    pub method: PlayMethod,
}

/// Two entrants in seat order, or one who has a bye.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// Counted from 1, and on through the knockout.
    pub round: u32,
    pub first: usize,
    pub second: Option<usize>,
}

/// A pairing, and what has become of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duel {
    pub pairing: Pairing,
    /// `None` for a pairing that needs no match.
    pub room: Option<String>,
    /// `None` until the lobby is open.
    pub game_id: Option<GameId>,
    pub outcome: Option<Outcome>,
    /// When it got its outcome, as Unix time in milliseconds.
    pub decided_at: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Decided(DuelResult),
    Bye,
    /// The league was closed first.
    Void,
}

/// What a running league does next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NextStep {
    /// Nothing happens until a duel ends.
    Wait,
    /// Nothing happens until this Unix time in milliseconds.
    PauseUntil(i64),
    /// Adds these pairings. One that needs no match comes with its outcome.
    Schedule(Vec<(Pairing, Option<Outcome>)>),
    Close,
}

impl LeagueSettings {
    /// A round robin has a lower limit, because its duels grow with the square of its entrants.
    pub(crate) fn max_entrants(&self) -> usize {
        match self.pairing {
            PairingSystem::Swiss => 512,
            PairingSystem::RoundRobin => 64,
        }
    }
}

impl Pairing {
    fn entrants(self) -> impl Iterator<Item = usize> {
        std::iter::once(self.first).chain(self.second)
    }

    fn rival_of(self, entrant: usize) -> Option<usize> {
        if entrant == self.first { self.second } else { Some(self.first) }
    }
}

impl Duel {
    /// The entrant who has won or had the bye.
    fn winner(&self) -> Option<usize> {
        match self.outcome? {
            Outcome::Decided(DuelResult::Win(seat) | DuelResult::WinByForfeit(seat)) => {
                self.pairing.entrants().nth(seat)
            }
            Outcome::Bye => Some(self.pairing.first),
            Outcome::Decided(DuelResult::Draw | DuelResult::DoubleForfeit) | Outcome::Void => None,
        }
    }

    fn is_draw(&self) -> bool {
        self.outcome == Some(Outcome::Decided(DuelResult::Draw))
    }
}

impl League {
    /// A league that has no entrants yet.
    pub fn new(settings: LeagueSettings) -> Self {
        Self { settings, entries: Vec::new(), duels: Vec::new() }
    }

    pub fn entry_of(&self, entrant: &EntrantId) -> Option<&Entry> {
        self.entries.get(self.index_of(entrant)?)
    }

    /// The duel of `entrant` whose lobby is open, or that is being played.
    pub fn open_duel_of(&self, entrant: &EntrantId) -> Option<&Duel> {
        let index = self.index_of(entrant)?;
        self.duels.iter().rfind(|duel| {
            duel.outcome.is_none()
                && duel.game_id.is_some()
                && duel.pairing.entrants().any(|it| it == index)
        })
    }

    /// Whether the knockout has begun, and goes on without `entrant`.
    pub fn is_knocked_out(&self, entrant: &EntrantId) -> bool {
        let bracket = self.bracket();
        bracket.zip(self.index_of(entrant)).is_some_and(|(bracket, index)| !bracket.is_in(index))
    }

    fn index_of(&self, entrant: &EntrantId) -> Option<usize> {
        self.entries.iter().position(|entry| entry.entrant.id == *entrant)
    }

    /// The entries, with the bots added, in a random order.
    pub(crate) fn draw(&self, seed: Seed) -> Vec<Entry> {
        let mut entries = self.entries.clone();
        let LeagueSettings { bots, places, .. } = &self.settings;
        let mut names: Vec<_> = bots.iter().map(String::as_str).collect();
        let wanted = if *places == 0 { entries.len() + names.len() } else { *places as usize };
        if names.is_empty() {
            names = FILLING_BOTS.map(BuiltInBot::name).to_vec();
        }
        let free = wanted.min(self.settings.max_entrants()).saturating_sub(entries.len());
        for (number, name) in names.into_iter().cycle().take(free).enumerate() {
            entries.push(Entry { entrant: Entrant::bot(name, number), method: PlayMethod::Bot });
        }
        let mut rng = Rng::new(seed.get());
        for last in (1..entries.len()).rev() {
            entries.swap(last, rng.below(last + 1));
        }
        entries
    }

    pub(crate) fn next_step(&self, accounts: &Accounts, now_ms: i64) -> NextStep {
        if self.duels.iter().any(|duel| duel.outcome.is_none()) {
            return NextStep::Wait;
        }
        let round = self.latest_round() + 1;
        let pairings = match self.settings.pairing {
            _ if round > self.rounds() => self.bracket().map(|it| it.due).unwrap_or_default(),
            PairingSystem::Swiss => pairing::swiss(round, &self.points().order(), &self.duels),
            PairingSystem::RoundRobin => pairing::round_robin(round, self.entries.len()),
        };
        if pairings.is_empty() {
            return NextStep::Close;
        }
        let has_people = self.entries.iter().any(|entry| entry.method == PlayMethod::Hand);
        let last_result = self.duels.iter().filter_map(|duel| duel.decided_at).max();
        match last_result.map(|at| at + PAUSE_BETWEEN_ROUNDS_MS) {
            Some(resumes_at) if has_people && now_ms < resumes_at => {
                NextStep::PauseUntil(resumes_at)
            }
            _ => {
                let with_outcome = |pairing| (pairing, self.walkover(pairing, accounts));
                NextStep::Schedule(pairings.into_iter().map(with_outcome).collect())
            }
        }
    }

    /// The outcome of a pairing that needs no match: a bye, or one with a removed player.
    fn walkover(&self, pairing: Pairing, accounts: &Accounts) -> Option<Outcome> {
        let Some(second) = pairing.second else { return Some(Outcome::Bye) };
        let result = match [pairing.first, second].map(|it| is_removed(&self.entries[it], accounts))
        {
            [false, false] => return None,
            [false, true] => DuelResult::WinByForfeit(0),
            [true, false] => DuelResult::WinByForfeit(1),
            [true, true] => DuelResult::DoubleForfeit,
        };
        Some(Outcome::Decided(result))
    }

    fn latest_round(&self) -> u32 {
        self.duels.last().map_or(0, |duel| duel.pairing.round)
    }

    /// The number of rounds before the knockout. It is never more than a round robin has.
    fn rounds(&self) -> u32 {
        let entrants = self.entries.len().max(2) as u32;
        let to_meet_everyone = entrants.next_multiple_of(2) - 1;
        match self.settings.pairing {
            PairingSystem::RoundRobin => to_meet_everyone,
            PairingSystem::Swiss => {
                let default = entrants.next_power_of_two().ilog2();
                self.settings.rounds.unwrap_or(default).min(to_meet_everyone)
            }
        }
    }

    /// The number of entrants in the knockout, which is halved until there are enough.
    fn knockout_size(&self) -> u32 {
        let fitting = 1 << self.entries.len().max(2).ilog2();
        self.settings.knockout.min(fitting)
    }

    fn points(&self) -> points::Points {
        let rounds = self.rounds();
        let duels = self.duels.iter().filter(|duel| duel.pairing.round <= rounds);
        points::Points::of(self.entries.len(), duels)
    }

    /// The knockout, once every round before it is over.
    fn bracket(&self) -> Option<Bracket> {
        let rounds = self.rounds();
        let is_decided = |duel: &Duel| duel.outcome.is_some_and(|it| it != Outcome::Void);
        let mut earlier = self.duels.iter().filter(|duel| duel.pairing.round <= rounds);
        if self.knockout_size() == 0 || self.latest_round() < rounds || !earlier.all(is_decided) {
            return None;
        }
        let qualified = &self.points().order()[..self.knockout_size() as usize];
        Some(Bracket::of(qualified, rounds + 1, &self.duels))
    }
}

fn is_removed(entry: &Entry, accounts: &Accounts) -> bool {
    entry.entrant.player.player_id.as_ref().is_some_and(|id| accounts.active(id).is_none())
}
