//! Where and when hazards appear.
//!
//! Saved games are replayed from their seed, so a rule here must never change its output.

use super::{Position, Seed, seed::HAZARD_STREAM};

/// How a ruleset places hazards.
#[derive(Clone, Copy)]
pub enum HazardRule {
    Never,
    /// Every `period` turns, hazards cover one more row or column, from a random side.
    Shrinking {
        period: u32,
    },
}

impl HazardRule {
    /// Places the hazards that are due after the position's latest turn.
    pub(super) fn place(self, seed: Seed, position: &mut Position) {
        let Self::Shrinking { period } = self else { return };
        if !position.turn.is_multiple_of(period) {
            return;
        }
        let mut rng = seed.stream(HAZARD_STREAM);
        let mut depths = [0_u8; 4];
        for _ in 0..position.turn / period {
            let depth = &mut depths[rng.below(4)];
            *depth = depth.saturating_add(1);
        }
        let [left, right, top, bottom] = depths;
        let board = &mut position.board;
        let columns = left..board.width().saturating_sub(right);
        let rows = top..board.height().saturating_sub(bottom);
        let outside =
            board.cells().filter(|cell| !columns.contains(&cell.x) || !rows.contains(&cell.y));
        board.set_hazards(&Vec::from_iter(outside));
    }
}
