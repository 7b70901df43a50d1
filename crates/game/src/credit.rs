//! Noting who does what as a game goes on, for the ranking rule to judge at its end.

use snake_shared::wire::{Control, PageStanding, Player, PlayerKind, Status};

use super::{
    draft::Draft,
    ranking::{self, MAX_NAMED_DRIVERS, SLOW_STEP},
    room_game::{PageDriver, RoomGame},
    sender::{Identity, Sender, is_named},
};

impl Draft<'_> {
    /// The name from `start_game`, if `sender` is the client that gave it.
    pub(super) fn name_chosen_by(&self, sender: &Sender) -> Option<String> {
        let Sender::Client { identity, .. } = sender else { return None };
        let (secrets, started_at) = (&self.game.secrets, self.game.origin.started_at);
        // A game that version 1 saved does not say who started it.
        let is_starter =
            secrets.starter.as_ref().is_none_or(|starter| identity.continues(starter, started_at));
        secrets.client_name.clone().filter(|_| is_starter)
    }

    /// Records who makes the next step, and returns them if that has changed.
    pub(super) fn credit_driver(&mut self) -> Option<Player> {
        let game = &mut self.game;
        let driver = game.state.control().driver.as_ref()?;
        if game.secrets.last_driver.as_ref() == Some(driver) {
            return None;
        }
        ranking::credit(&mut game.players, driver);
        game.secrets.last_driver = Some(driver.clone());
        Some(driver.clone())
    }

    /// Records how `sender` makes the next step.
    pub(super) fn note_manner(&mut self, sender: &Sender) {
        let waited_ms = self.environment.now_ms().abs_diff(self.game.stepped_at);
        // The first step waits for the first key.
        let is_slow =
            self.game.position().turn > 0 && u128::from(waited_ms) > SLOW_STEP.as_millis();
        let circumstances = &mut self.game.secrets.circumstances;
        match sender {
            Sender::Page { step_by_step, .. } => {
                circumstances.has_unclocked_step |= step_by_step;
                circumstances.slow_steps += u32::from(is_slow);
                self.note_page(sender);
            }
            Sender::Chat => circumstances.has_chat_step = true,
            Sender::Client { .. } | Sender::Observer => {}
        }
    }

    /// Records that `sender` has switched the autopilot on. Its route is help, even if it never moves.
    pub(super) fn credit_autopilot(&mut self, sender: &Sender, autopilot: &Player) {
        let owner = sender.player(self.name_chosen_by(sender));
        if is_named(&owner) {
            ranking::credit(&mut self.game.players, &owner);
        }
        ranking::credit(&mut self.game.players, autopilot);
        self.note_page(sender);
        self.is_changed = true;
    }

    /// Records that whoever goes by one of `identities` gives the match up, if that is one player.
    pub(super) fn forfeit(&mut self, identities: &[Option<Identity>]) {
        let (secrets, players) = (&mut self.game.secrets, &self.game.players);
        let is_theirs = |&snake: &usize| {
            let holder = &secrets.seats[snake].holder;
            holder.is_some() && identities.contains(holder)
        };
        let snakes: Vec<_> = (0..secrets.seats.len()).filter(is_theirs).collect();
        if snakes.windows(2).all(|pair| players.get(pair[0]) == players.get(pair[1])) {
            secrets.circumstances.forfeited = snakes;
        }
    }

    /// Gives what a page has played the name that it has now.
    pub(super) fn rename(&mut self, sender: &Sender) {
        let Sender::Page { viewer, identity, .. } = sender else { return };
        let player = sender.player(None);
        if self.game.state.has_live_match() {
            self.name_seats(identity, &player);
        } else if self.rename_driver(identity, &player)
            && self.game.state.control().viewer == Some(*viewer)
        {
            self.set_control(Control { driver: Some(player), ..self.game.state.control().clone() });
        }
    }

    /// A seat that has a name keeps it, or a player who is losing could hand the loss to another.
    fn name_seats(&mut self, page: &Identity, player: &Player) {
        let holders = self.game.secrets.seats.iter().map(|seat| seat.holder.as_ref() == Some(page));
        let is_held: Vec<_> = holders.collect();
        self.change_seats(|seats| {
            let own = seats.iter_mut().zip(is_held).filter(|&(_, is_held)| is_held);
            for seated in own.filter_map(|(seat, _)| seat.player.as_mut()) {
                if !is_named(seated) {
                    seated.clone_from(player);
                }
            }
        });
    }

    /// False if the page has not driven, or if its name is settled: the next player may be typing.
    fn rename_driver(&mut self, page: &Identity, player: &Player) -> bool {
        let is_over = self.game.state.status == Status::Over;
        let (pages, players) = (&mut self.game.secrets.pages, &mut self.game.players);
        let Some(own) = pages.iter_mut().find(|known| known.identity == *page) else {
            return false;
        };
        if own.player == *player || (is_over && is_named(&own.player)) {
            return false;
        }
        let former = std::mem::replace(&mut own.player, player.clone());
        if pages.iter().all(|other| other.player != former) {
            players.retain(|known| *known != former);
        }
        ranking::credit(players, player);
        // Or the next page to drive under the former name would pass for this one.
        self.game.secrets.last_driver = None;
        self.is_changed = true;
        true
    }

    fn note_page(&mut self, sender: &Sender) {
        let Sender::Page { identity, .. } = sender else { return };
        let pages = &mut self.game.secrets.pages;
        if pages.len() < MAX_NAMED_DRIVERS && pages.iter().all(|it| it.identity != *identity) {
            pages.push(PageDriver { identity: identity.clone(), player: sender.player(None) });
        }
    }
}

impl RoomGame {
    /// What this game is to the page `identity`. Only the store knows its place.
    pub fn standing_of(&self, identity: &Identity) -> PageStanding {
        let pages = &self.secrets.pages;
        let is_same_browser = |other: &Identity| match identity.application {
            Some(_) => other.application == identity.application,
            None => other == identity,
        };
        let has_no_other_player = pages.iter().all(|page| is_same_browser(&page.identity))
            && self.players.iter().all(|player| player.kind == PlayerKind::Person)
            && !self.secrets.circumstances.has_chat_step;
        let is_unaided = !pages.is_empty() && has_no_other_player && !self.origin.seed_chosen;
        let is_starter = self.secrets.starter.as_ref().is_some_and(is_same_browser);
        PageStanding {
            game_id: self.state.game_id.clone(),
            has_played: pages.iter().any(|page| page.identity == *identity),
            // A second try is the only way in which a page can choose a seed.
            is_own_retry: is_starter && has_no_other_player && self.origin.seed_chosen,
            unaided_score: is_unaided.then(|| self.position().score()),
            place: None,
        }
    }
}
