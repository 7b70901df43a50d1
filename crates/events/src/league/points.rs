//! The points of the rounds before the knockout, and how ties in them are broken.

use std::cmp::Reverse;

use super::{Duel, Outcome};

/// A bye and a rival's forfeit count as a win.
const POINTS_FOR_WIN: u32 = 3;
const POINTS_FOR_DRAW: u32 = 1;

/// Each entrant's tally, by their index.
pub struct Points(pub Vec<Tally>);

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The sum of the rivals' points.
    buchholz: u32,
    /// The same sum, with each rival weighted by the points that were taken from them. In a round
    /// robin everyone has the same rivals, so only this separates entrants.
    sonneborn_berger: u32,
}

impl Tally {
    pub fn points(self) -> u32 {
        POINTS_FOR_WIN * self.wins + POINTS_FOR_DRAW * self.draws
    }

    /// A lesser value is a better result.
    pub fn merit(self) -> Reverse<[u32; 3]> {
        Reverse([self.points(), self.buchholz, self.sonneborn_berger])
    }
}

impl Points {
    pub fn of<'a>(entrants: usize, duels: impl Iterator<Item = &'a Duel>) -> Self {
        let mut tallies = vec![Tally::default(); entrants];
        let mut meetings = Vec::new();
        for duel in duels.filter(|duel| duel.outcome.is_some_and(|it| it != Outcome::Void)) {
            for entrant in duel.pairing.entrants() {
                let tally = &mut tallies[entrant];
                let before = tally.points();
                if duel.winner() == Some(entrant) {
                    tally.wins += 1;
                } else if duel.is_draw() {
                    tally.draws += 1;
                } else {
                    tally.losses += 1;
                }
                let rival = duel.pairing.rival_of(entrant);
                meetings.extend(rival.map(|rival| (entrant, rival, tally.points() - before)));
            }
        }
        for (entrant, rival, points_taken) in meetings {
            let rivals_points = tallies[rival].points();
            tallies[entrant].buchholz += rivals_points;
            tallies[entrant].sonneborn_berger += rivals_points * points_taken;
        }
        Self(tallies)
    }

    /// The entrants, best first. Those who tie stay in the order of the draw.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.0.len()).collect();
        order.sort_by_key(|&entrant| self.0[entrant].merit());
        order
    }
}
