//! Playing one turn of a position in which some rivals are clouds.

use snake_shared::engine::MAX_SEATS;

use super::{Search, State};
use crate::{
    search::{JointMove, Node, Seats},
    survival::cloud::Cloud,
    work::OutOfWork,
};

impl<const N: usize> Search<'_, N> {
    /// Whether the snake lasts `turns` that begin with `moves`.
    ///
    /// A cloud may have eaten the food that a searched rival goes for, or may kill that rival.
    /// Either could change what the rival does to the snake, so each case is searched.
    pub(super) fn survives_turn(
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
            let threat = cloud.threat(&self.simulator);
            for rival in node.living.without(self.seat).iter() {
                let head = node.snakes[rival].head;
                let Some(target) = self.simulator.grid.step(head, moves.of(rival)) else {
                    continue;
                };
                targets[rival] = target;
                if threat.contains(target) {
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
    pub(super) fn play(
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
}
