//! Breadth-first search along the streets, through cells that the tail will have left.
//!
//! The search ignores the body that a path itself lays down, so the caller must check each step.

use std::hint::select_unpredictable;

use super::{
    streets::Node,
    trail::{Time, Trail},
};

const REACHED: Time = Time::MAX;

#[derive(Clone, Copy, Default)]
struct Arrival {
    node: Node,
    time: Time,
    /// The index in the queue of the previous arrival on this path.
    from: u32,
}

/// The search's buffers, which are reused so that a search does not allocate.
pub struct Flood {
    /// For each cell, the time from which it can be entered, or `REACHED` once it is in the queue.
    gates: Vec<Time>,
    queue: Vec<Arrival>,
}

impl Flood {
    pub fn new(area: usize) -> Self {
        Self { gates: vec![0; area], queue: vec![Arrival::default(); area + 1] }
    }

    /// Sets `path` to a shortest path to a goal, allowing conflicts that expire by `deadline`.
    ///
    /// The bits of `ties` choose among equally short paths. `path` is left empty if there is none.
    pub fn find_path(
        &mut self,
        trail: &Trail,
        deadline: Time,
        ties: u64,
        is_goal: impl Fn(Node) -> bool,
        path: &mut Vec<Node>,
    ) {
        let goal = self.run(trail, |time| time.max(deadline), ties, |node, _| is_goal(node));
        let mut place = goal.unwrap_or(0);
        path.clear();
        while place != 0 {
            path.push(self.queue[place].node);
            place = self.queue[place].from as usize;
        }
        path.reverse();
    }

    /// The mean distance to the cells that are free now, allowing conflicts of up to `grace` steps.
    pub fn mean_distance(&mut self, trail: &Trail, grace: Time) -> f32 {
        let cells = trail.streets.cycle_length() as u32;
        let free = cells.saturating_sub(trail.length.into()).max(1);
        let mut steps = 0;
        let mut unreached = free;
        let count = |node, time: Time| {
            let is_free = u32::from(trail.is_free(node));
            steps += is_free * u32::from(time - trail.now);
            unreached -= is_free;
            unreached == 0
        };
        self.run(trail, |time| time + grace, 0, count);
        (steps + unreached * cells) as f32 / free as f32
    }

    /// Visits cells, nearest first, until `is_last` accepts one. Returns that one's index in the
    /// queue.
    ///
    /// Half of all planning time is spent here. The processor cannot predict whether an exit is
    /// open, so the loop is branchless: it writes every arrival, and extends the queue only past
    /// open ones.
    fn run(
        &mut self,
        trail: &Trail,
        deadline: impl Fn(Time) -> Time,
        ties: u64,
        mut is_last: impl FnMut(Node, Time) -> bool,
    ) -> Option<usize> {
        let gates = &mut self.gates[..];
        let queue = &mut self.queue[..];
        gates.copy_from_slice(&trail.free_at);
        gates[usize::from(trail.head)] = REACHED;
        queue[0] = Arrival { node: trail.head, time: trail.now, from: 0 };
        let mut place = 0;
        let mut end = 1;
        while place < end {
            let Arrival { node, time, .. } = queue[place];
            if place > 0 && is_last(node, time) {
                return Some(place);
            }
            let exits = trail.streets.exits(node);
            let first = (ties >> (place % 64) & 1) as usize;
            // Two cells share each pair of exits. A route that has been through the other cell is
            // coming back to a ring where it left off, which the trail cannot know.
            let is_return = exits.map(|exit| gates[usize::from(exit.to)]).contains(&REACHED);
            for exit in [exits[first], exits[1 - first]] {
                let gate = &mut gates[usize::from(exit.to)];
                let is_allowed = is_return | (trail.conflict_until(exit) <= deadline(time));
                let is_open = is_allowed & (*gate <= time);
                *gate = select_unpredictable(is_open, REACHED, *gate);
                queue[end] = Arrival { node: exit.to, time: time + 1, from: place as u32 };
                end += usize::from(is_open);
            }
            place += 1;
        }
        None
    }
}
