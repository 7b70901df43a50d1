//! Going on from an earlier `results.json`.

use anyhow::{bail, ensure};
use serde::Deserialize;
use snake_llm::Tokens;

use super::{
    duel::{Duel, MatchLog, Settings},
    player::Member,
    results::Ledger,
};
use crate::contest::{Entrant, Fault, Faults, Spending, first_difference};

#[derive(Deserialize)]
pub struct Stored {
    settings: Settings,
    players: Vec<Member>,
    matches: Vec<MatchLog>,
    unfinished: Vec<MatchLog>,
    #[serde(default)]
    faults: Vec<Fault>,
}

/// The players and matches of `stored`, each match checked by playing it again, and their faults.
///
/// `members` are this run's players. Any of `entrants` that has played there takes over from itself.
pub fn ledger(
    stored: Stored,
    settings: &Settings,
    members: &[Member],
    entrants: &mut [Entrant],
    spending: &Spending,
) -> anyhow::Result<(Ledger, Faults)> {
    let Stored { settings: earlier, players, mut matches, unfinished, faults } = stored;
    matches.extend(unfinished);
    let extended = Settings { games: earlier.games.max(settings.games), ..earlier };
    let ledger = match first_difference(&extended, settings) {
        None => kept(&players, &matches, settings, members, entrants)?,
        Some(_) if matches.iter().all(|log| log.turns == 0) => Ledger::default(),
        Some(conflict) => bail!("it was made with other settings: {conflict}"),
    };
    for setup in players.iter().filter_map(|player| player.model.as_ref()) {
        let efforts = matches.iter().filter_map(|log| log.side_of(&setup.player)?.effort);
        spending.carry_over(setup, Tokens::total(efforts.map(|effort| effort.tokens)))?;
    }
    let is_kept = |fault: &Fault| fault.task.players.iter().all(|name| ledger.has_member(name));
    let faults = faults.into_iter().filter(is_kept).collect();
    Ok((ledger, faults))
}

/// A player that has not moved may be given other settings, since no match is lost by that.
fn kept(
    players: &[Member],
    matches: &[MatchLog],
    settings: &Settings,
    members: &[Member],
    entrants: &mut [Entrant],
) -> anyhow::Result<Ledger> {
    for name in matches.iter().flat_map(|log| &log.seats).map(|side| &side.player) {
        ensure!(players.iter().any(|it| it.name == *name), "it has no player named {name:?}");
    }
    let mut ledger = Ledger::default();
    for old @ Member { name, .. } in players {
        let new = members.iter().find(|new| new.name == *name);
        let has_moved = matches.iter().any(|log| log.turns > 0 && log.side_of(name).is_some());
        if !has_moved && !new.is_some_and(|new| new.plays_like(old)) {
            continue;
        }
        let entrant = entrants.iter_mut().find(|entrant| entrant.name() == name);
        match (new, entrant.zip(old.model.as_ref())) {
            (Some(new), _) if new.kind != old.kind => {
                bail!("{name} was another kind of player there")
            }
            (_, Some((entrant, setup))) => entrant.take_over(setup)?,
            (Some(new), None) if !new.plays_like(old) => bail!(
                "{name} has played at another address, which may be another bot. To compare the \
                 two, give this one another name"
            ),
            _ => {}
        }
        ledger.members.push(old.clone());
    }
    for log in matches {
        if log.seats.iter().all(|side| ledger.has_member(&side.player)) {
            let pairing = log.pairing();
            ensure!(settings.has(&pairing), "a match on seed {} is not in the run", log.seed);
            ledger.matches.insert(pairing, Duel::replay(log, settings.size)?.log);
        }
    }
    Ok(ledger)
}
