//! The knockout among a league's best.

use super::{Duel, Outcome, Pairing};

/// Two entrants who draw this many duels are separated by their places before the knockout.
const MAX_DUELS_PER_TIE: usize = 3;

/// The knockout as far as it has been played.
pub struct Bracket {
    /// Those who have qualified, best first.
    qualified: Vec<usize>,
    /// Each entrant who has lost, with the round in which they did.
    losers: Vec<(usize, u32)>,
    /// The duels to play next, once none is being played.
    pub due: Vec<Pairing>,
}

impl Bracket {
    pub fn of(qualified: &[usize], first_round: u32, duels: &[Duel]) -> Self {
        let mut bracket =
            Self { qualified: qualified.to_vec(), losers: Vec::new(), due: Vec::new() };
        let mut field: Vec<_> = seeding(qualified.len()).map(|seed| qualified[seed]).collect();
        let mut round = first_round;
        while field.len() > 1 && bracket.due.is_empty() {
            let ties = field.chunks(2);
            field = ties.filter_map(|tie| bracket.settle(round, [tie[0], tie[1]], duels)).collect();
            round += 1;
        }
        bracket
    }

    /// Whether `entrant` has qualified and has not lost.
    pub fn is_in(&self, entrant: usize) -> bool {
        self.qualified.contains(&entrant) && self.round_lost_by(entrant).is_none()
    }

    /// How far `entrant` has come. It is 0 for one who did not qualify.
    pub fn progress_of(&self, entrant: usize) -> u32 {
        if self.is_in(entrant) { u32::MAX } else { self.round_lost_by(entrant).unwrap_or(0) }
    }

    /// The entrant of `pairing` who has gone on, if their tie is settled.
    pub fn winner_of(&self, pairing: Pairing) -> Option<usize> {
        let loser = pairing.entrants().find(|&it| self.round_lost_by(it) == Some(pairing.round))?;
        pairing.rival_of(loser)
    }

    fn round_lost_by(&self, entrant: usize) -> Option<u32> {
        self.losers.iter().find(|(loser, _)| *loser == entrant).map(|&(_, round)| round)
    }

    /// Records the loser of `tie` and returns its winner, or else records the duel that it needs.
    fn settle(&mut self, round: u32, tie: [usize; 2], duels: &[Duel]) -> Option<usize> {
        let pairing = Pairing { round, first: tie[0], second: Some(tie[1]) };
        let played: Vec<_> = duels.iter().filter(|duel| duel.pairing == pairing).collect();
        let better_placed = self.qualified.iter().copied().find(|entrant| tie.contains(entrant));
        let winner = match played.last() {
            Some(duel) if duel.is_draw() && played.len() < MAX_DUELS_PER_TIE => None,
            Some(duel @ Duel { outcome: Some(Outcome::Decided(_)), .. }) => {
                duel.winner().or(better_placed)
            }
            _ => None,
        };
        match winner.and_then(|winner| pairing.rival_of(winner)) {
            Some(loser) => self.losers.push((loser, round)),
            None => self.due.push(pairing),
        }
        winner
    }
}

/// The seeds, from 0, down a bracket of `size`. The best two can meet only in the final.
fn seeding(size: usize) -> impl Iterator<Item = usize> {
    let mut seeds = vec![0];
    while seeds.len() < size {
        let last = 2 * seeds.len() - 1;
        seeds = seeds.into_iter().flat_map(|seed| [seed, last - seed]).collect();
    }
    seeds.into_iter()
}
