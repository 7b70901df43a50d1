//! The depth-first search that decides whether a snake lasts a number of turns.

mod ordering;
mod shortcut;
mod turn;

use arrayvec::ArrayVec;
use snake_shared::engine::{Direction, MAX_SEATS};

use super::{Foresight, cloud::Cloud, replies::Replies};
use crate::{
    search::{JointMove, Node, Seats, Simulator, Table, hash},
    work::{OutOfWork, WorkBudget},
};

const TABLE_ENTRIES: usize = 1 << 16;

/// Which game is searched.
#[derive(Clone, Copy)]
pub struct Setup {
    pub foresight: Foresight,
    /// How many of the nearest rivals try every move.
    pub searched: usize,
    pub others: Others,
}

/// What stands in for the rivals that are not searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Others {
    /// Each is a [`Cloud`]. A snake that lasts against these lasts against the real ones.
    Clouds,
    /// Each plays one fixed strategy. A kill with these is a real kill.
    Scripted,
}

/// The transposition table of a match's searches.
pub struct ProofTable(Table<Entry>);

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The snake is proved to last this many turns.
    lasts: u8,
    /// It is proved not to last this many.
    dies_in: Option<u8>,
    /// The move that last saved it.
    saving_move: Option<Direction>,
    /// For each of its moves, the number of the reply that last killed it.
    killing_replies: [u16; 4],
}

impl Default for ProofTable {
    fn default() -> Self {
        Self(Table::new(TABLE_ENTRIES))
    }
}

/// A position in which some rivals may be clouds.
#[derive(Clone)]
struct State<const N: usize> {
    node: Node<N>,
    clouds: ArrayVec<Cloud<N>, { MAX_SEATS - 1 }>,
}

pub struct Search<'a, const N: usize> {
    simulator: Simulator<N>,
    root: Node<N>,
    seat: usize,
    /// The root's turn, which tells its entries in `table` from those of other roots.
    turn: u32,
    table: &'a mut ProofTable,
    work: &'a mut WorkBudget,
    foresight: Foresight,
    searched: Seats,
    /// The part of each key that stands for the root and the setup.
    salt: u64,
}

impl<'a, const N: usize> Search<'a, N> {
    pub fn new(
        simulator: Simulator<N>,
        root: Node<N>,
        seat: usize,
        turn: u32,
        table: &'a mut ProofTable,
        work: &'a mut WorkBudget,
    ) -> Self {
        let foresight = Foresight::Rivals;
        Self { simulator, root, seat, turn, table, work, foresight, searched: Seats::NONE, salt: 0 }
    }

    pub fn rivals(&self) -> usize {
        self.root.living.without(self.seat).len()
    }

    /// Whether the snake lasts `turns` from the root. If `first` is given, that is its first move,
    /// and the rivals see it.
    pub fn lasts(
        &mut self,
        setup: Setup,
        first: Option<Direction>,
        turns: u32,
    ) -> Result<bool, OutOfWork> {
        let root = self.set_up(setup);
        match first {
            Some(first) => Ok(self.killing_reply(&root, first, turns, 0)?.is_none()),
            None => self.survives(&root, turns),
        }
    }

    /// The moves of a kill in `turns`, which `setup` has proved with [`Foresight::Snake`].
    pub fn kill_line(&mut self, setup: Setup, mut turns: u32) -> Result<Vec<JointMove>, OutOfWork> {
        let mut state = self.set_up(setup);
        let mut line = Vec::new();
        while state.node.living.contains(self.seat) {
            while !self.survives(&state, turns - 1)? {
                turns -= 1;
            }
            let moves = self.ordered_moves(&state, turns, None)?;
            // The table vouches for a kill here, so this finds one.
            let (_, reply) = self.forcing_reply(&state, moves, turns, 0)?.ok_or(OutOfWork)?;
            let longest_defence = match turns {
                1 => None,
                _ => self.saving_move(&state, moves, reply, turns - 1)?,
            };
            let joint = reply.with(self.seat, longest_defence.unwrap_or(moves[0]));
            state.node = self.simulator.step(&state.node, joint);
            line.push(joint);
            turns -= 1;
        }
        Ok(line)
    }

    fn set_up(&mut self, setup: Setup) -> State<N> {
        let rivals = self.simulator.rivals_by_distance(&self.root, self.seat);
        let (near, far) = rivals.split_at(setup.searched);
        self.foresight = setup.foresight;
        self.searched = near.iter().map(|&(_, rival)| rival).collect();
        let game = [self.seat, setup.searched, setup.others as usize, setup.foresight as usize];
        self.salt = hash(game.map(|part| part as u16)).wrapping_mul(2 * u64::from(self.turn) + 3);
        let mut root = State { node: self.root, clouds: ArrayVec::new() };
        if setup.others == Others::Clouds {
            for &(_, rival) in far {
                root.clouds.push(Cloud::replacing(&self.simulator, &mut root.node, rival));
            }
        }
        root
    }

    /// Whether the living snake lasts another `turns`.
    fn survives(&mut self, state: &State<N>, turns: u32) -> Result<bool, OutOfWork> {
        let node = &state.node;
        let has_won = state.clouds.is_empty() && self.simulator.is_over(node);
        if turns == 0 || has_won || self.simulator.is_at_turn_limit(node) {
            return Ok(true);
        }
        let key = state.clouds.iter().fold(node.key() ^ self.salt, |key, cloud| key ^ cloud.key());
        let mut entry = self.table.0.get(key).unwrap_or_default();
        if u32::from(entry.lasts) >= turns {
            return Ok(true);
        }
        if entry.dies_in.is_some_and(|dies_in| u32::from(dies_in) <= turns) {
            return Ok(false);
        }
        let survives =
            self.outruns_everyone(state, turns)? || self.expand(state, turns, &mut entry)?;
        if survives {
            entry.lasts = turns as u8;
        } else {
            entry.dies_in = Some(turns as u8);
        }
        self.table.0.insert(key, entry);
        Ok(survives)
    }

    /// Searches each pair of a move and a reply, and notes in `entry` which ones decided.
    fn expand(
        &mut self,
        state: &State<N>,
        turns: u32,
        entry: &mut Entry,
    ) -> Result<bool, OutOfWork> {
        let moves = self.ordered_moves(state, turns, entry.saving_move)?;
        if self.foresight == Foresight::Snake {
            let hint = &mut entry.killing_replies[0];
            let reply = self.forcing_reply(state, moves, turns, *hint)?;
            *hint = reply.map_or(*hint, |(number, _)| number);
            return Ok(reply.is_none());
        }
        for direction in moves {
            let hint = &mut entry.killing_replies[direction as usize];
            match self.killing_reply(state, direction, turns, *hint)? {
                Some(number) => *hint = number,
                None => {
                    entry.saving_move = Some(direction);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The number of a reply that kills the snake within `turns` if it plays `direction`.
    fn killing_reply(
        &mut self,
        state: &State<N>,
        direction: Direction,
        turns: u32,
        hint: u16,
    ) -> Result<Option<u16>, OutOfWork> {
        let head = state.node.snakes[self.seat].head;
        let Some(target) = self.simulator.grid.step(head, direction) else { return Ok(Some(hint)) };
        let replies = Replies::new(&self.simulator, &state.node, self.seat, self.searched, target);
        for (number, reply) in replies.iter(hint) {
            if !self.survives_turn(state, reply.with(self.seat, direction), turns)? {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// A reply, with its number, that kills the snake within `turns` whichever move it plays.
    fn forcing_reply(
        &mut self,
        state: &State<N>,
        moves: [Direction; 4],
        turns: u32,
        hint: u16,
    ) -> Result<Option<(u16, JointMove)>, OutOfWork> {
        let head = state.node.snakes[self.seat].head;
        let replies = Replies::new(&self.simulator, &state.node, self.seat, self.searched, head);
        for (number, reply) in replies.iter(hint) {
            if self.saving_move(state, moves, reply, turns)?.is_none() {
                return Ok(Some((number, reply)));
            }
        }
        Ok(None)
    }

    /// The first of `moves` with which the snake lasts `turns` against `reply`.
    fn saving_move(
        &mut self,
        state: &State<N>,
        moves: [Direction; 4],
        reply: JointMove,
        turns: u32,
    ) -> Result<Option<Direction>, OutOfWork> {
        for direction in moves {
            if self.survives_turn(state, reply.with(self.seat, direction), turns)? {
                return Ok(Some(direction));
            }
        }
        Ok(None)
    }
}
