//! Settling: finding a route after which a body that has conflicts has the certificate again.

use super::{streets::Node, trail::Trail};

/// A route along the streets after which the body has the certificate; empty if it has it now.
/// The route eats `food` at its last step or not at all, so it depends on no food yet to come.
///
/// The search is depth first, in an order that depends only on the position. From any step of its
/// route it therefore finds the rest of that route again, with less of `work`.
pub fn settle(trail: &mut Trail, food: Node, work: &mut usize) -> Option<Vec<Node>> {
    let mut route = Vec::new();
    extend(trail, food, work, &mut route).then_some(route)
}

/// Runs [`settle`] with the work limit that defines which positions count as safe.
pub fn settle_quickly(trail: &mut Trail, food: Node) -> Option<Vec<Node>> {
    settle(trail, food, &mut trail.streets.board.area())
}

fn extend(trail: &mut Trail, food: Node, work: &mut usize, route: &mut Vec<Node>) -> bool {
    if trail.is_certified() {
        return true;
    }
    let Some(left) = work.checked_sub(1) else { return false };
    *work = left;
    let mut exits = trail.streets.exits(trail.head);
    let [first, second] = exits.map(|exit| trail.conflict_until(exit).max(trail.certified_at));
    if second < first {
        exits.reverse();
    }
    let distinct = if exits[0].to == exits[1].to { 1 } else { 2 };
    for exit in &exits[..distinct] {
        if !trail.is_free(exit.to) {
            continue;
        }
        let undo = trail.try_step(exit.to);
        route.push(exit.to);
        let is_settled = if exit.to == food {
            trail.steps_too_soon() == 0
        } else {
            extend(trail, food, work, route)
        };
        trail.take_back(undo);
        if is_settled {
            return true;
        }
        route.pop();
    }
    false
}
