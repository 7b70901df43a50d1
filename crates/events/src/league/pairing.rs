//! Who meets whom in a round before the knockout.

use std::collections::HashSet;

use super::{Duel, Pairing};

/// The pairs that the search for a round without a repeated duel may try.
const MAX_TRIES: u32 = 100_000;

/// One round of a round robin, by the circle method: one place stays fixed, and the others rotate.
/// With an odd number the fixed place is empty, and meeting it is the bye.
pub fn round_robin(round: u32, entrants: usize) -> Vec<Pairing> {
    let rotating = entrants.next_multiple_of(2) - 1;
    let centre = (round as usize - 1) % rotating;
    let opposite_pairs = (1..=rotating / 2).map(|distance| Pairing {
        round,
        first: (centre + distance) % rotating,
        second: Some((centre + rotating - distance) % rotating),
    });
    let fixed = Pairing { round, first: centre, second: (rotating < entrants).then_some(rotating) };
    opposite_pairs.chain([fixed]).collect()
}

/// One Swiss round. From the top of `order` down, each entrant meets the next whom they have not
/// met. The bye goes to the lowest entrant who has not had one.
///
/// If no such round is found, neighbours meet even if they have met before.
pub fn swiss(round: u32, order: &[usize], earlier: &[Duel]) -> Vec<Pairing> {
    let met: HashSet<_> = earlier
        .iter()
        .flat_map(|duel| duel.pairing.entrants().map(|it| (it, duel.pairing.rival_of(it))))
        .collect();
    let mut waiting = order.to_vec();
    let bye = (!order.len().is_multiple_of(2)).then(|| {
        let lowest = order.iter().rposition(|&entrant| !met.contains(&(entrant, None)));
        Pairing { round, first: waiting.remove(lowest.unwrap_or(0)), second: None }
    });
    let mut tries_left = MAX_TRIES;
    let paired = pair_strangers(&waiting, &met, &mut tries_left).unwrap_or(waiting);
    let duels =
        paired.chunks(2).map(|pair| Pairing { round, first: pair[0], second: Some(pair[1]) });
    duels.chain(bye).collect()
}

/// Reorders `waiting` by backtracking, so that each two in turn have not `met`.
fn pair_strangers(
    waiting: &[usize],
    met: &HashSet<(usize, Option<usize>)>,
    tries_left: &mut u32,
) -> Option<Vec<usize>> {
    let Some((&first, others)) = waiting.split_first() else { return Some(Vec::new()) };
    for (index, &rival) in others.iter().enumerate() {
        if met.contains(&(first, Some(rival))) {
            continue;
        }
        *tries_left = tries_left.checked_sub(1)?;
        let rest = [&others[..index], &others[index + 1..]].concat();
        if let Some(paired) = pair_strangers(&rest, met, tries_left) {
            return Some([&[first, rival], &paired[..]].concat());
        }
    }
    None
}
