//! The depth-first search that decides whether a snake lasts a number of turns.

use std::cmp::Ordering;

use arrayvec::ArrayVec;
use snake_shared::engine::{Direction, MAX_SEATS};

use super::{Foresight, cloud::Cloud, replies::Replies};
use crate::{
    search::{
        Bitboard, JointMove, Node, Seats, Simulator, Table, Territory, hash, sorted_directions,
    },
    work::{OutOfWork, WorkBudget},
};

const TABLE_ENTRIES: usize = 1 << 16;
/// The search for a path that outruns every rival gives up after this many steps for each turn.
const STEPS_PER_TURN_TO_OUTRUN: u32 = 3;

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
pub struct Findings(Table<Finding>);

#[derive(Clone, Copy, Default)]
struct Finding {
    /// The snake is proved to last this many turns.
    lasts: u8,
    /// It is proved not to last this many.
    dies_in: Option<u8>,
    /// The move that last saved it.
    saving_move: Option<Direction>,
    /// For each of its moves, the number of the reply that last killed it.
    killing_replies: [u16; 4],
}

impl Default for Findings {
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
    /// The root's turn, which tells its entries in `findings` from those of other roots.
    turn: u32,
    findings: &'a mut Findings,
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
        findings: &'a mut Findings,
        work: &'a mut WorkBudget,
    ) -> Self {
        let foresight = Foresight::Rivals;
        Self {
            simulator,
            root,
            seat,
            turn,
            findings,
            work,
            foresight,
            searched: Seats::NONE,
            salt: 0,
        }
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
        let mut finding = self.findings.0.get(key).unwrap_or_default();
        if u32::from(finding.lasts) >= turns {
            return Ok(true);
        }
        if finding.dies_in.is_some_and(|dies_in| u32::from(dies_in) <= turns) {
            return Ok(false);
        }
        let survives =
            self.outruns_everyone(state, turns)? || self.expand(state, turns, &mut finding)?;
        if survives {
            finding.lasts = turns as u8;
        } else {
            finding.dies_in = Some(turns as u8);
        }
        self.findings.0.insert(key, finding);
        Ok(survives)
    }

    /// Searches each pair of a move and a reply, and notes in `finding` which ones decided.
    fn expand(
        &mut self,
        state: &State<N>,
        turns: u32,
        finding: &mut Finding,
    ) -> Result<bool, OutOfWork> {
        let moves = self.ordered_moves(state, turns, finding.saving_move)?;
        if self.foresight == Foresight::Snake {
            let hint = &mut finding.killing_replies[0];
            let reply = self.forcing_reply(state, moves, turns, *hint)?;
            *hint = reply.map_or(*hint, |(number, _)| number);
            return Ok(reply.is_none());
        }
        for direction in moves {
            let hint = &mut finding.killing_replies[direction as usize];
            match self.killing_reply(state, direction, turns, *hint)? {
                Some(number) => *hint = number,
                None => {
                    finding.saving_move = Some(direction);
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

    /// Whether the snake lasts `turns` that begin with `moves`.
    ///
    /// A cloud may have eaten the food that a searched rival goes for, or may kill that rival.
    /// Either could change what the rival does to the snake, so each case is searched.
    fn survives_turn(
        &mut self,
        state: &State<N>,
        moves: JointMove,
        turns: u32,
    ) -> Result<bool, OutOfWork> {
        let node = &state.node;
        let mut targets = [0; MAX_SEATS];
        let mut threatened = Seats::NONE;
        let mut preempted = Seats::NONE;
        for cloud in &state.clouds {
            for rival in node.living.without(self.seat).iter() {
                let head = node.snakes[rival].head;
                let Some(target) = self.simulator.grid.step(head, moves.of(rival)) else {
                    continue;
                };
                targets[rival] = target;
                if cloud.threat(&self.simulator).contains(target) {
                    threatened = threatened.with(rival);
                }
                if (cloud.reach & node.food).contains(target) {
                    preempted = preempted.with(rival);
                }
            }
        }
        for unfed in preempted.subsets() {
            let mut before = *node;
            for rival in unfed.iter() {
                before.remove_food(targets[rival]);
            }
            for killed in threatened.subsets() {
                let Some(next) = self.play(&before, &state.clouds, moves, killed)? else {
                    return Ok(false);
                };
                if !self.survives(&next, turns - 1)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Plays a turn on which the clouds kill the rivals in `killed`. Returns `None` if the snake
    /// dies, or if a cloud may have killed it.
    fn play(
        &mut self,
        before: &Node<N>,
        clouds: &[Cloud<N>],
        moves: JointMove,
        killed: Seats,
    ) -> Result<Option<State<N>>, OutOfWork> {
        self.work.spend((before.living.len() + clouds.len()) * (N + 4))?;
        let mut node = self.simulator.step(before, moves);
        if !node.living.contains(self.seat) {
            return Ok(None);
        }
        for rival in killed.iter() {
            if node.living.contains(rival) {
                self.simulator.remove_snake(&mut node, rival);
            }
        }
        let mut next = State { node, clouds: clouds.iter().copied().collect() };
        for cloud in &mut next.clouds {
            if cloud.advance(&self.simulator, before, &node, self.seat) {
                return Ok(None);
            }
        }
        Ok(Some(next))
    }

    /// Whether a path of `turns` steps is quickly found that no rival can get in the way of. This
    /// ends most lines long before the horizon.
    fn outruns_everyone(&mut self, state: &State<N>, turns: u32) -> Result<bool, OutOfWork> {
        let rivals = state.node.living.without(self.seat);
        if rivals.is_empty() {
            return Ok(false);
        }
        let mut alone = state.clone();
        for rival in rivals.iter() {
            self.work.spend(alone.node.snakes[rival].length.into())?;
            alone.clouds.push(Cloud::replacing(&self.simulator, &mut alone.node, rival));
        }
        self.walk(&alone, turns, &mut (STEPS_PER_TURN_TO_OUTRUN * turns))
    }

    /// Looks for a path among clouds alone, and keeps away from them where it has a choice.
    fn walk(
        &mut self,
        state: &State<N>,
        turns: u32,
        steps_left: &mut u32,
    ) -> Result<bool, OutOfWork> {
        if turns == 0 {
            return Ok(true);
        }
        let grid = &self.simulator.grid;
        let node = &state.node;
        let head = node.snakes[self.seat].head;
        let reach = state.clouds.iter().fold(Bitboard::EMPTY, |all, cloud| all | cloud.reach);
        let near = grid.neighbours(reach) | reach;
        let obstacles = self.simulator.obstacles(node) | reach;
        let safe_moves = self.simulator.safe_moves(node, self.seat, &obstacles);
        let soon_near = grid.neighbours(near);
        let danger = |direction| {
            let cell = grid.step(head, direction)?;
            Some(u32::from(near.contains(cell)) + u32::from(soon_near.contains(cell)))
        };
        for direction in sorted_directions(|direction| danger(direction).unwrap_or(0)) {
            if !safe_moves.contains(direction) || *steps_left == 0 {
                continue;
            }
            *steps_left -= 1;
            let moves = JointMove::default().with(self.seat, direction);
            if let Some(next) = self.play(node, &state.clouds, moves, Seats::NONE)?
                && self.walk(&next, turns - 1, steps_left)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// All four moves, because a rival that dies at a wall leaves its cells free on that very turn.
    /// After `hint` come those that keep the most territory.
    fn ordered_moves(
        &mut self,
        state: &State<N>,
        turns: u32,
        hint: Option<Direction>,
    ) -> Result<[Direction; 4], OutOfWork> {
        let node = &state.node;
        let grid = &self.simulator.grid;
        let head = node.snakes[self.seat].head;
        let neck = self.simulator.body(node, self.seat).iter().rev().nth(1).copied();
        let safe_moves =
            self.simulator.safe_moves(node, self.seat, &self.simulator.obstacles(node));
        let mut blocked = *node;
        for cloud in &state.clouds {
            blocked.occupied |= cloud.threat(&self.simulator);
        }
        self.work.spend(3 * (turns as usize + 4) * N)?;
        Ok(sorted_directions(|direction| {
            let target = grid.step(head, direction);
            match target.filter(|_| safe_moves.contains(direction)) {
                Some(_) if hint == Some(direction) => 0,
                Some(target) => {
                    let mut moved = blocked;
                    moved.snakes[self.seat].head = target;
                    moved.occupied.insert(target);
                    let territory =
                        Territory::of(&self.simulator, &moved, self.seat, Ordering::Less, turns);
                    u32::MAX / 2 - territory.own.cells.len()
                }
                None if target == neck => u32::MAX,
                None => u32::MAX - 1,
            }
        }))
    }
}
