//! The changes that decide who is rated for a match: ending it early, and naming a seat.

use snake_shared::{engine::EndReason, ids::HostKey};

use super::MatchEditor;
use crate::{
    refusal::Refusal,
    secret,
    sender::{Identity, Sender, is_named},
};

impl MatchEditor<'_> {
    /// Ends the match if `offered` is its host key, or if `sender` owns the room. The host
    /// forfeits, and so does the sender, whose seat key moves `snake`.
    ///
    /// If the match is already over, no key is needed, but a wrong one is still refused.
    pub fn end_as_host(
        &mut self,
        sender: &Sender,
        snake: Option<usize>,
        offered: Option<&HostKey>,
    ) -> Result<(), Refusal> {
        let is_live = self.state.has_live_match();
        let is_allowed = match offered {
            Some(offered) => secret::matches(self.secrets.host_key.as_str(), offered.as_str()),
            None => self.metadata.is_owned_by(sender.player_id()) || !is_live,
        };
        if !is_allowed {
            return Err(Refusal::NotHost);
        }
        if is_live {
            let host = self.metadata.starter.clone();
            self.forfeit(&[host.as_ref(), sender.identity()], snake);
            self.finish(EndReason::Stopped);
        }
        Ok(())
    }

    /// Ends the live match for a sender who may drive the room. Only the sender forfeits.
    pub fn end_without_host_key(&mut self, sender: &Sender, snake: Option<usize>) {
        self.forfeit(&[sender.identity()], snake);
        self.finish(EndReason::Stopped);
    }

    /// Gives the name of the page `sender` to its seats that have none.
    ///
    /// A seat that has a name keeps it, so that a losing player cannot pass the loss to another
    /// name.
    pub fn rename(&mut self, sender: &Sender) {
        let Sender::Page { identity, .. } = sender else { return };
        let snakes = self.snakes_held_by(&[Some(identity)]);
        let renamed = sender.player(None, self.accounts);
        self.change_seats(|seats| {
            for snake in snakes {
                if let Some(player) = &mut seats[snake].player
                    && !is_named(player)
                {
                    *player = renamed.clone();
                }
            }
        });
    }

    /// Marks the seats of `quitters` as forfeited, and `own_snake`, whose key came with the
    /// command. If those seats have different players, only `own_snake` is known to have given up.
    fn forfeit(&mut self, quitters: &[Option<&Identity>], own_snake: Option<usize>) {
        // A host has seen the keys of its guests, so a key alone does not show whose seat it is.
        let own_snake = own_snake.filter(|&snake| {
            let holder = self.secrets.sole_user(self.state, snake);
            holder
                .is_some_and(|holder| quitters.iter().flatten().any(|it| holder.is_same_person(it)))
        });
        let mut snakes = self.snakes_held_by(quitters);
        snakes.extend(own_snake.filter(|snake| !snakes.contains(snake)));
        let players: Vec<_> =
            snakes.iter().filter_map(|&snake| self.state.player_of(snake)).collect();
        let is_one_player =
            players.windows(2).all(|pair| pair[0] == pair[1] || pair[0].shares_account(pair[1]));
        self.secrets.flags.forfeited =
            if is_one_player { snakes } else { Vec::from_iter(own_snake) };
    }

    fn snakes_held_by(&self, identities: &[Option<&Identity>]) -> Vec<usize> {
        let seats = self.secrets.seats.iter().enumerate();
        seats
            .filter(|(_, seat)| seat.holder.is_some() && identities.contains(&seat.holder.as_ref()))
            .map(|(snake, _)| snake)
            .collect()
    }
}
