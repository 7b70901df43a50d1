//! The certificate: a body that enters a ring only when it is empty, or where it last left off.
//!
//! Such a body closes no loop among the blocks and none among the rings between them, so it can be
//! extended to a spanning tree of the blocks, whose outline is a Hamiltonian cycle. A step that
//! breaks the rule is a conflict, which costs the certificate until the tail has left the ring.

use std::collections::VecDeque;

use snake_shared::engine::Cell;

use super::streets::{Exit, Node, Streets};

/// A count of the steps in which the tail moved.
pub type Time = u16;

/// The latest visit to a ring.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// The next cell of the ring.
    resume: Node,
    empty_at: Time,
}

/// A snake, represented by the times at which it will have left each cell and each ring.
#[derive(Clone)]
pub struct Trail<'a> {
    pub streets: &'a Streets,
    pub head: Node,
    pub length: u16,
    pub now: Time,
    /// The time at which the last conflict expires.
    pub certified_at: Time,
    /// For each cell, the time from which the head may step into it.
    pub free_at: Vec<Time>,
    visits: Vec<Visit>,
}

/// What one step overwrote.
pub struct Undo {
    head: Node,
    certified_at: Time,
    free_at: Time,
    visits: [Visit; 2],
}

impl<'a> Trail<'a> {
    /// The trail of `body`, given head first. Its tail waits until it has grown to `length`.
    pub fn new(streets: &'a Streets, body: &VecDeque<Cell>, length: usize) -> Self {
        let mut trail = Self {
            streets,
            head: 0,
            length: length as u16,
            now: 0,
            certified_at: 0,
            free_at: vec![0; streets.board.area()],
            visits: vec![Visit::default(); streets.ring_count],
        };
        for node in body.iter().rev().map(|&cell| streets.node(cell)) {
            if trail.now == 0 { trail.occupy(node) } else { trail.advance(node) }
        }
        trail
    }

    /// Becomes a copy of `other`, on the same streets, without allocating.
    pub fn reset_to(&mut self, other: &Self) {
        self.head = other.head;
        self.length = other.length;
        self.now = other.now;
        self.certified_at = other.certified_at;
        self.free_at.copy_from_slice(&other.free_at);
        self.visits.copy_from_slice(&other.visits);
    }

    pub fn is_certified(&self) -> bool {
        self.certified_at <= self.now
    }

    /// How many more steps the conflicts needed in order to expire, supposing that the last step
    /// ate.
    pub fn steps_too_soon(&self) -> Time {
        (self.certified_at + 1).saturating_sub(self.now)
    }

    pub fn is_free(&self, node: Node) -> bool {
        self.free_at[usize::from(node)] <= self.now
    }

    /// The time at which the conflict caused by taking `exit` would expire, or 0 if there is none.
    pub fn conflict_until(&self, exit: Exit) -> Time {
        let visit = self.visits[usize::from(exit.enters)];
        if visit.resume == exit.to { 0 } else { visit.empty_at }
    }

    /// Whether the head can take `exit` with no conflict that outlasts both now and `deadline`.
    pub fn is_open(&self, exit: Exit, deadline: Time) -> bool {
        self.is_free(exit.to) && self.conflict_until(exit) <= deadline.max(self.now)
    }

    /// Steps to a neighbouring cell, along a street or not.
    #[inline]
    pub fn advance(&mut self, to: Node) {
        let conflict = match self.streets.exit(self.head, to) {
            Some(exit) => self.conflict_until(exit),
            None => self.free_at[usize::from(self.head)],
        };
        self.certified_at = self.certified_at.max(conflict);
        self.occupy(to);
    }

    /// Advances, and returns what [`Trail::take_back`] needs in order to undo the step.
    pub fn try_step(&mut self, to: Node) -> Undo {
        let undo = Undo {
            head: self.head,
            certified_at: self.certified_at,
            free_at: self.free_at[usize::from(to)],
            visits: self.streets.exits(to).map(|exit| self.visits[usize::from(exit.along)]),
        };
        self.advance(to);
        undo
    }

    pub fn take_back(&mut self, undo: Undo) {
        self.free_at[usize::from(self.head)] = undo.free_at;
        for (exit, visit) in self.streets.exits(self.head).into_iter().zip(undo.visits) {
            self.visits[usize::from(exit.along)] = visit;
        }
        self.head = undo.head;
        self.certified_at = undo.certified_at;
        self.now -= 1;
    }

    /// Makes the last step one that ate, so that the tail did not move in it.
    pub fn eat(&mut self) {
        self.now -= 1;
        self.length += 1;
    }

    #[inline]
    fn occupy(&mut self, node: Node) {
        self.head = node;
        self.now += 1;
        let empty_at = self.now + self.length;
        self.free_at[usize::from(node)] = empty_at;
        for exit in self.streets.exits(node) {
            self.visits[usize::from(exit.along)] = Visit { resume: exit.to, empty_at };
        }
    }
}
