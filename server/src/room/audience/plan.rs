//! The autopilot's latest plan, and the viewers who subscribe to it.

use std::collections::BTreeSet;

use snake_shared::{engine::Direction, wire::ServerMessage};

use super::{ViewerId, frames};

/// Keeps only the latest plan, so one that is superseded before the next broadcast is never sent.
#[derive(Default)]
pub struct PlanFeed {
    latest: Option<ServerMessage>,
    is_unsent: bool,
    followers: BTreeSet<ViewerId>,
}

impl PlanFeed {
    pub fn publish(&mut self, turn: u32, moves: Vec<Direction>) {
        self.latest = Some(ServerMessage::Plan { turn, moves });
        self.is_unsent = !self.followers.is_empty();
    }

    /// Returns whether `viewer` is a new follower.
    pub fn follow(&mut self, viewer: ViewerId) -> bool {
        self.followers.insert(viewer)
    }

    pub fn unfollow(&mut self, viewer: ViewerId) {
        self.followers.remove(&viewer);
    }

    pub fn followers(&self) -> impl Iterator<Item = &ViewerId> {
        self.followers.iter()
    }

    pub fn is_unsent(&self) -> bool {
        self.is_unsent
    }

    /// The frames of a plan that has yet to be broadcast, which then counts as sent.
    pub fn take_unsent(&mut self) -> Option<Vec<u8>> {
        std::mem::take(&mut self.is_unsent).then(|| self.frames())
    }

    /// The frames of the latest plan. Before the first plan there are none.
    pub fn frames(&self) -> Vec<u8> {
        frames::of(&self.latest)
    }
}
