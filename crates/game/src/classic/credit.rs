//! Records who plays a classic game and how, which [`ranking`] judges when the game ends.

use snake_shared::{
    engine::Position,
    wire::{AUTOPILOT_NAME, PageStanding, Player, PlayerKind, Status},
};

use super::{ClassicEditor, ClassicSecrets, PageDriver};
use crate::{
    accounts::Accounts,
    outcome::StoppedGame,
    ranking::{self, MAX_NAMED_DRIVERS, SLOW_STEP},
    room_game::Metadata,
    sender::{Identity, Sender, is_named},
};

impl ClassicSecrets {
    /// The player that `sender` is in this game. Only the client that started the game plays under
    /// the name that it gave to `start_game`.
    pub(super) fn player_for(
        &self,
        sender: &Sender,
        metadata: &Metadata,
        accounts: &Accounts,
    ) -> Player {
        let Sender::Client { identity, .. } = sender else { return sender.player(None, accounts) };
        // A game that was saved with schema version 1 does not record who started it.
        let starter = metadata.starter.as_ref();
        let is_starter =
            starter.is_none_or(|starter| identity.continues(starter, metadata.origin.started_at));
        sender.player(if is_starter { self.client_name.clone() } else { None }, accounts)
    }

    /// How this game, which is in `position`, counts for the page `identity`.
    pub(crate) fn standing_of(
        &self,
        identity: &Identity,
        metadata: &Metadata,
        position: &Position,
    ) -> PageStanding {
        let has_no_other_player =
            self.pages.iter().all(|page| page.identity.is_same_person(identity))
                && metadata.players.iter().all(|player| player.kind == PlayerKind::Person)
                && !self.flags.has_chat_step;
        let seed_chosen = metadata.origin.seed_chosen;
        let is_unaided = !self.pages.is_empty() && has_no_other_player && !seed_chosen;
        let is_starter = metadata.starter.as_ref().is_some_and(|it| it.is_same_person(identity));
        PageStanding {
            game_id: Some(metadata.id.clone()),
            // An attempt counts from its start, even if no move is made.
            has_played: self.pages.iter().any(|page| page.identity == *identity)
                || (is_starter && self.is_attempt_by_hand()),
            // Apart from a race, a retry is the only way in which a page can choose a seed.
            is_own_retry: is_starter
                && has_no_other_player
                && seed_chosen
                && self.entrant.is_none(),
            unaided_score: is_unaided.then(|| position.score()),
            mode: (!position.rules.is_default()).then_some(position.rules),
            ..PageStanding::default()
        }
    }
}

impl ClassicEditor<'_> {
    /// Credits the current driver with the next step. Returns the driver if someone else made the
    /// step before.
    pub(super) fn credit_driver(&mut self) -> Option<Player> {
        let driver = self.state.control().driver.as_ref()?;
        if self.secrets.last_driver.as_ref() == Some(driver) {
            return None;
        }
        // The list has an entry of its own for whomever the autopilot plays for.
        ranking::add_driver(
            &mut self.metadata.players,
            &Player { plays_for: None, ..driver.clone() },
        );
        self.secrets.last_driver = Some(driver.clone());
        Some(driver.clone())
    }

    /// Updates the ranking flags for a step that `sender` is about to make.
    pub(super) fn record_manual_play(&mut self, sender: &Sender) {
        match sender {
            Sender::Page { step_by_step, .. } => {
                let waited_ms = self.environment.now_ms().abs_diff(self.metadata.stepped_at);
                // The first step is never slow, because a page waits for the first key.
                let is_slow =
                    self.state.position.turn > 0 && u128::from(waited_ms) > SLOW_STEP.as_millis();
                self.secrets.flags.slow_steps += u32::from(is_slow);
                self.secrets.flags.has_unclocked_step |= step_by_step;
                self.record_page(sender);
            }
            Sender::Chat(_) => self.secrets.flags.has_chat_step = true,
            Sender::Client { .. } | Sender::Observer => {}
        }
    }

    /// Credits the autopilot, and `sender` who switched it on, and returns the autopilot as the
    /// driver. It is credited before it moves, because its planned route is already help.
    pub(super) fn credit_autopilot(&mut self, sender: &Sender) -> Player {
        let owner = self.secrets.player_for(sender, self.metadata, self.accounts);
        let mut autopilot = match sender.account(self.accounts) {
            Some(account) => Player::of(account, PlayerKind::Autopilot, Some(AUTOPILOT_NAME)),
            None => Player::new(PlayerKind::Autopilot, AUTOPILOT_NAME),
        };
        if is_named(&owner) {
            ranking::add_driver(&mut self.metadata.players, &owner);
        }
        self.record_page(sender);
        self.changes.has_private_change = true;
        // Changing the speed of an autopilot that is driving does not make it one's own.
        if let Some(driver) = &self.state.control().driver
            && driver.kind == PlayerKind::Autopilot
        {
            return driver.clone();
        }
        ranking::add_driver(&mut self.metadata.players, &autopilot);
        if owner.player_id.is_none() && is_named(&owner) {
            autopilot.plays_for = Some(owner.name);
        }
        autopilot
    }

    /// See [`Command::Rename`](crate::Command::Rename).
    pub fn rename(&mut self, sender: &Sender) {
        let mut pages = self.secrets.pages.iter();
        let has_a_name =
            pages.any(|page| Some(&page.identity) == sender.identity() && is_named(&page.player));
        if !(has_a_name && self.state.status == Status::Over) {
            self.sign(sender);
        }
    }

    /// Credits what the page `sender` has played to its current name.
    pub fn sign(&mut self, sender: &Sender) {
        let Sender::Page { viewer, identity, .. } = sender else { return };
        let pages = &mut self.secrets.pages;
        let Some(page) = pages.iter_mut().find(|page| page.identity == *identity) else { return };
        let renamed = sender.player(None, self.accounts);
        if page.player == renamed {
            return;
        }

        let former = std::mem::replace(&mut page.player, renamed.clone());
        if pages.iter().all(|other| other.player != former) {
            self.metadata.players.retain(|player| *player != former);
        }
        ranking::add_driver(&mut self.metadata.players, &renamed);
        // Otherwise another page that drives next under the former name would not be credited.
        self.secrets.last_driver = None;
        self.changes.has_private_change = true;

        let mut control = self.state.control().clone();
        match &mut control.driver {
            Some(driver) if control.viewer == Some(*viewer) => *driver = renamed,
            Some(driver) if is_autopilot_of(driver, &former) => {
                driver.plays_for = is_named(&renamed).then_some(renamed.name);
            }
            _ => {}
        }
        self.set_control(control);
    }

    /// Describes this running game for the caller who is about to stop it.
    pub fn describe_as_stopped(&self) -> StoppedGame {
        let starter = self.secrets.client_name.clone().zip(self.metadata.starter.clone());
        let starter = starter.map(|(name, identity)| {
            Sender::Client { name: None, identity }.player(Some(name), self.accounts)
        });
        let mut players = self.metadata.players.clone();
        for player in starter.into_iter().chain(self.state.control().driver.clone()) {
            let player = Player { plays_for: None, ..player };
            if !players.contains(&player) {
                players.push(player);
            }
        }
        let position = &self.state.position;
        StoppedGame { players, turn: position.turn, score: position.score() }
    }

    fn record_page(&mut self, sender: &Sender) {
        let Sender::Page { identity, .. } = sender else { return };
        let pages = &mut self.secrets.pages;
        if pages.len() < MAX_NAMED_DRIVERS && pages.iter().all(|page| page.identity != *identity) {
            pages.push(PageDriver {
                identity: identity.clone(),
                player: sender.player(None, self.accounts),
            });
        }
    }
}

/// Whether `driver` is an autopilot that `owner`, who has no key, has switched on.
fn is_autopilot_of(driver: &Player, owner: &Player) -> bool {
    let name = is_named(owner).then_some(owner.name.as_str());
    driver.kind == PlayerKind::Autopilot && driver.owner_name() == name
}
