//! Going on from an earlier `results.json`.

use anyhow::{bail, ensure};
use serde::Deserialize;

use super::{
    duel::{Duel, MatchLog, Settings},
    player::Member,
    results::Ledger,
};
use crate::contest::{Entrant, first_difference};

#[derive(Deserialize)]
pub struct Stored {
    settings: Settings,
    players: Vec<Member>,
    matches: Vec<MatchLog>,
    unfinished: Vec<MatchLog>,
}

/// The players and matches of `stored`, each match checked by playing it again.
///
/// `members` are this run's players. Any of `entrants` that has played there takes over from itself.
pub fn ledger(
    stored: Stored,
    settings: &Settings,
    members: &[Member],
    entrants: &mut [Entrant],
) -> anyhow::Result<Ledger> {
    let Stored { settings: earlier, mut players, mut matches, unfinished } = stored;
    matches.extend(unfinished);
    let has_moved =
        |name: &str| matches.iter().any(|log| log.turns > 0 && log.side_of(name).is_some());
    let extended = Settings { games: earlier.games.max(settings.games), ..earlier };
    if let Some(conflict) = first_difference(&extended, settings) {
        ensure!(
            matches.iter().all(|log| log.turns == 0),
            "it was made with other settings: {conflict}"
        );
        return Ok(Ledger::default());
    }
    for name in matches.iter().flat_map(|log| &log.seats).map(|side| &side.player) {
        ensure!(players.iter().any(|it| it.name == *name), "it has no player named {name:?}");
    }

    // Until a player has moved, other settings lose nothing.
    let profile = |member: &Member| member.model.clone().map(|setup| setup.profile);
    let is_as_before = |old: &Member| {
        members.iter().any(|new| new.name == old.name && profile(new) == profile(old))
    };
    let is_settled = |old: &Member| is_as_before(old) || has_moved(&old.name);
    // What was paid stays in the results, and so in a budget, even if it bought no move.
    let has_paid = |old: &Member| old.cost_in(&matches).is_some();
    players.retain(|old| is_settled(old) || has_paid(old));
    for Member { name, kind, model } in players.iter().filter(|old| is_settled(old)) {
        let entrant = entrants.iter_mut().find(|entrant| entrant.name() == name);
        match (members.iter().find(|new| new.name == *name), entrant.zip(model.as_ref())) {
            (Some(new), _) if new.kind != *kind => bail!("{name} was another kind of player there"),
            (_, Some((entrant, setup))) => entrant.take_over(setup)?,
            _ => {}
        }
    }

    let mut ledger = Ledger::default();
    for log in matches {
        if log.seats.iter().all(|side| players.iter().any(|it| it.name == side.player)) {
            let (pairing, seed) = (log.pairing(), log.seed);
            ensure!(settings.has(&pairing), "a match on seed {seed} is not in the run");
            ledger.matches.insert(pairing, Duel::replay(&log, settings.size)?.log);
        }
    }
    Ok(Ledger { members: players, ..ledger })
}
