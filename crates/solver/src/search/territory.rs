//! A Voronoi partition of the board: which cells a snake reaches before its rivals do.

use std::cmp::Ordering;

use arrayvec::ArrayVec;
use snake_shared::engine::MAX_SEATS;

use super::{Bitboard, Node, Simulator};

/// The numbers of steps after which a share's extent is recorded.
const SNAPSHOT_STEPS: [u32; 2] = [2, 5];

/// The board, divided between one snake and all its rivals together.
pub struct Territory<const N: usize> {
    pub own: Share<N>,
    pub rivals: Share<N>,
    /// The steps that the flood fill took.
    pub steps: u32,
}

/// The cells that one side reaches first.
#[derive(Clone, Copy)]
pub struct Share<const N: usize> {
    /// These include the side's heads, and cells that a tail will have left in time.
    pub cells: Bitboard<N>,
    /// The cells that had been reached after each of [`SNAPSHOT_STEPS`].
    pub near: [Bitboard<N>; 2],
    pub steps_to_food: Option<u32>,
    /// The steps to the nearest cell that a tail will have left.
    pub steps_to_tail: Option<u32>,
    /// The first step on which the side reached no new cell.
    pub stalled_at: Option<u32>,
    /// The step on which the side has filled its cells, with no tail yet out of its way.
    pub cut_off_at: Option<u32>,
}

impl<const N: usize> Territory<N> {
    /// Floods from all heads at once, for at most `max_steps`. `ties` is how `seat` compares with
    /// its rivals: the greater side gets a cell that both reach together, and equal sides do not.
    pub fn of(
        simulator: &Simulator<N>,
        node: &Node<N>,
        seat: usize,
        ties: Ordering,
        max_steps: u32,
    ) -> Self {
        let grid = &simulator.grid;
        let rival_heads = node.living.without(seat).iter().map(|rival| node.snakes[rival].head);
        let mut own = Share::new(Bitboard::of(node.snakes[seat].head));
        let mut rivals = Share::new(rival_heads.collect());
        let mut free = grid.open - node.occupied;

        // Each body without its head, and the steps for which its tail waits.
        let mut tails = ArrayVec::<_, MAX_SEATS>::new();
        let mut last_release = 0;
        if simulator.rules.tails_move() {
            for seat in node.living.iter() {
                let snake = &node.snakes[seat];
                let body = simulator.body(node, seat);
                let wait = u32::from(snake.stacked) + u32::from(simulator.rules.is_classic());
                tails.push((&body[..body.len() - 1], wait));
                last_release = last_release.max(u32::from(snake.length));
            }
        }

        let mut steps = 0;
        while steps < max_steps {
            for &(body, wait) in &tails {
                if let Some(&cell) = body.get(steps.wrapping_sub(wait) as usize) {
                    free |= Bitboard::of(cell);
                }
            }
            steps += 1;
            let mut own_gain = own.frontier(simulator) & free;
            let mut rivals_gain = rivals.frontier(simulator) & free;
            let contested = own_gain & rivals_gain;
            free -= own_gain | rivals_gain;
            if ties.is_le() {
                own_gain -= contested;
            }
            if ties.is_ge() {
                rivals_gain -= contested;
            }
            let is_own_open = own.claim(own_gain, node, steps, last_release);
            let is_rivals_open = rivals.claim(rivals_gain, node, steps, last_release);
            if !is_own_open && !is_rivals_open {
                break;
            }
        }
        Self { own, rivals, steps }
    }
}

impl<const N: usize> Share<N> {
    fn new(heads: Bitboard<N>) -> Self {
        Self {
            cells: heads,
            near: [heads; 2],
            steps_to_food: None,
            steps_to_tail: None,
            stalled_at: None,
            cut_off_at: None,
        }
    }

    /// The cells next to the share. All of its border counts, because a snake that has room can
    /// wait there for a tail to move on.
    #[inline(always)]
    fn frontier(&self, simulator: &Simulator<N>) -> Bitboard<N> {
        match self.cut_off_at {
            None => simulator.grid.neighbours(self.cells),
            Some(_) => Bitboard::EMPTY,
        }
    }

    /// Adds the cells that were reached on `step`. Returns whether the flood must go on for this
    /// side: it has grown, or it is not yet known whether it can outlast the bodies around it,
    /// which are all gone after `last_release` steps.
    #[inline(always)]
    fn claim(&mut self, gain: Bitboard<N>, node: &Node<N>, step: u32, last_release: u32) -> bool {
        if gain.is_empty() {
            self.stalled_at.get_or_insert(step);
            if self.cut_off_at.is_some() {
                return false;
            }
            let room = self.cells.len();
            if room <= step {
                self.cut_off_at = Some(step);
            }
            return step < room && room <= last_release;
        }
        self.cells |= gain;
        for (near, steps) in self.near.iter_mut().zip(SNAPSHOT_STEPS) {
            if step <= steps {
                *near = self.cells;
            }
        }
        if self.steps_to_food.is_none() && gain.intersects(node.food) {
            self.steps_to_food = Some(step);
        }
        if self.steps_to_tail.is_none() && gain.intersects(node.occupied) {
            self.steps_to_tail = Some(step);
        }
        true
    }
}
