//! The changes that decide who is rated for a match: ending it early, and naming a seat.

use snake_shared::{engine::EndReason, ids::HostKey};

use super::MatchEditor;
use crate::{
    refusal::Refusal,
    secret,
    sender::{Identity, Sender, is_named},
};

impl MatchEditor<'_> {
    /// Ends the match if `offered` is its host key. The host forfeits, and so does the sender.
    ///
    /// If the match is already over, no key is needed, but a wrong one is still refused.
    pub fn end_as_host(
        &mut self,
        sender: &Sender,
        offered: Option<&HostKey>,
    ) -> Result<(), Refusal> {
        let is_live = self.state.has_live_match();
        let is_allowed = match offered {
            Some(offered) => secret::matches(self.secrets.host_key.as_str(), offered.as_str()),
            None => !is_live,
        };
        if !is_allowed {
            return Err(Refusal::NotHost);
        }
        if is_live {
            let host = self.metadata.starter.clone();
            self.forfeit(&[host.as_ref(), sender.identity()]);
            self.finish(EndReason::Stopped);
        }
        Ok(())
    }

    /// Ends the live match for a sender who has the relay's token. Only the sender forfeits.
    pub fn end_as_operator(&mut self, sender: &Sender) {
        self.forfeit(&[sender.identity()]);
        self.finish(EndReason::Stopped);
    }

    /// Gives the name of the page `sender` to its seats that have none.
    ///
    /// A seat that has a name keeps it, so that a losing player cannot pass the loss to another
    /// name.
    pub fn rename(&mut self, sender: &Sender) {
        let Sender::Page { identity, .. } = sender else { return };
        let snakes = self.snakes_held_by(&[Some(identity)]);
        self.change_seats(|seats| {
            for snake in snakes {
                if let Some(player) = &mut seats[snake].player
                    && !is_named(player)
                {
                    *player = sender.player(None);
                }
            }
        });
    }

    /// Marks the seats of `quitters` as forfeited. If those seats have different players, it is not
    /// known which of them gave up, so nobody forfeits.
    fn forfeit(&mut self, quitters: &[Option<&Identity>]) {
        let snakes = self.snakes_held_by(quitters);
        let player_of = |snake| self.state.player_of(snake);
        let is_one_player = snakes.windows(2).all(|pair| player_of(pair[0]) == player_of(pair[1]));
        if is_one_player {
            self.secrets.flags.forfeited = snakes;
        }
    }

    fn snakes_held_by(&self, identities: &[Option<&Identity>]) -> Vec<usize> {
        let seats = self.secrets.seats.iter().enumerate();
        seats
            .filter(|(_, seat)| seat.holder.is_some() && identities.contains(&seat.holder.as_ref()))
            .map(|(snake, _)| snake)
            .collect()
    }
}
