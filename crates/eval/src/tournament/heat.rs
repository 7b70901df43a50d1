//! Who finished ahead of whom.

use std::cmp::Ordering;

use super::log::MatchLog;

/// Players whose finishes can be compared: those of one match, or those who each played the same
/// seed alone.
pub struct Heat<'a> {
    pub seed: u64,
    /// Each player, with a number that is higher for a better finish.
    finishes: Vec<(&'a str, i64)>,
}

impl<'a> Heat<'a> {
    /// The heats of finished `matches`, which must be in the order of their seeds.
    pub fn all_of(matches: &'a [MatchLog]) -> Vec<Self> {
        let are_one_heat = |a: &MatchLog, b: &MatchLog| {
            a.seats.len() == 1 && a.seed == b.seed && a.repeat == b.repeat
        };
        let heat = |logs: &'a [MatchLog]| Self {
            seed: logs[0].seed.get(),
            finishes: logs.iter().flat_map(finishes).collect(),
        };
        matches.chunk_by(are_one_heat).map(heat).filter(|heat| heat.len() > 1).collect()
    }

    pub fn len(&self) -> usize {
        self.finishes.len()
    }

    pub fn players(&self) -> impl Iterator<Item = &'a str> {
        self.finishes.iter().map(|&(player, _)| player)
    }

    /// How `player` finished, compared with the best of the others whom `is_rival` selects. It is
    /// `None` unless both took part.
    pub fn compare(&self, player: &str, is_rival: impl Fn(&str) -> bool) -> Option<Ordering> {
        let (_, own) = self.finishes.iter().find(|&&(name, _)| name == player)?;
        let rivals = self.finishes.iter().filter(|&&(name, _)| name != player && is_rival(name));
        Some(own.cmp(rivals.map(|(_, merit)| merit).max()?))
    }
}

fn finishes(log: &MatchLog) -> impl Iterator<Item = (&str, i64)> {
    log.seats.iter().map(|seat| {
        let merit = if log.seats.len() == 1 {
            i64::from(log.turns) + i64::from(seat.death.is_none())
        } else {
            -(log.place_of(seat) as i64)
        };
        (seat.player.as_str(), merit)
    })
}
