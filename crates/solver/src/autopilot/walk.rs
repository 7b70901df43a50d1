//! A route under construction, and the ways to extend it.

use snake_shared::engine::Rng;

use super::{
    flood::Flood,
    streets::Node,
    trail::{Time, Trail},
};

/// A route, with the snake at its end.
pub struct Walk<'a> {
    pub trail: Trail<'a>,
    pub route: Vec<Node>,
    /// A conflict is allowed if it ends by this time.
    pub deadline: Time,
    pub flood: Flood,
    food: Node,
    path: Vec<Node>,
}

impl<'a> Walk<'a> {
    pub fn new(start: &Trail<'a>, food: Node) -> Self {
        let flood = Flood::new(start.streets.board.area());
        Self { trail: start.clone(), route: Vec::new(), deadline: 0, flood, food, path: Vec::new() }
    }

    /// Starts again, with `steps` already taken.
    pub fn restart(&mut self, start: &Trail<'a>, steps: &[Node]) {
        self.trail.reset_to(start);
        self.route.clear();
        self.route.extend_from_slice(steps);
        for &node in steps {
            self.trail.advance(node);
        }
    }

    pub fn has_eaten(&self) -> bool {
        self.route.last() == Some(&self.food)
    }

    /// Steps to `node` if an open exit leads there.
    pub fn step(&mut self, node: Node) -> bool {
        let exit = self.trail.streets.exit(self.trail.head, node);
        let is_open = exit.is_some_and(|exit| self.trail.is_open(exit, self.deadline));
        if is_open {
            self.trail.advance(node);
            self.route.push(node);
        }
        is_open
    }

    /// Takes any open exit.
    pub fn wander(&mut self, rng: &mut Rng) -> bool {
        let exits = self.trail.streets.exits(self.trail.head);
        let first = rng.below(2);
        self.step(exits[first].to) || self.step(exits[1 - first].to)
    }

    /// Follows a shortest path to the nearest goal as far as it is open. Returns whether it moved
    /// at all.
    pub fn approach(&mut self, rng: &mut Rng, is_goal: impl Fn(Node) -> bool) -> bool {
        self.flood.find_path(&self.trail, self.deadline, rng.next_u64(), is_goal, &mut self.path);
        (0..self.path.len()).take_while(|&place| self.step(self.path[place])).count() > 0
    }
}
