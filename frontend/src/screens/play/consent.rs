//! Asking before the page interferes with someone else's game, or gives up an attempt at a race.
//!
//! Only the operator is asked about the first, because the relay refuses everyone else.

use snake_shared::{
    ids::{EventName, GameId},
    wire::Account,
};

use super::{ClassicAction, MatchAction, PlayScreen};
use crate::shell::Shell;

/// An action that waits for an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Interference {
    Classic(ClassicAction),
    Match(MatchAction),
    /// Another attempt, at this race.
    Attempt(EventName),
}

#[derive(Debug, Default)]
pub(super) struct Consent {
    /// The question is about the game that the room had, if any, when it was asked.
    asked: Option<(Option<GameId>, Interference)>,
    given_for: Option<Option<GameId>>,
}

impl PlayScreen {
    /// The owner of the room, unless that is this browser's player.
    pub fn other_owner(&self, shell: &Shell) -> Option<&Account> {
        self.room().owner.as_ref().filter(|owner| !shell.connection.membership.is(owner))
    }

    /// Whether the page is asking if it should interfere with the game on the board.
    pub fn is_asking_consent(&self) -> bool {
        self.consent.asked.as_ref().is_some_and(|(game_id, _)| *game_id == self.room().game_id)
    }

    /// Whether the room's game is an attempt that this page's player has begun and not finished.
    pub fn is_in_attempt(&self) -> bool {
        let remote = self.games.remote();
        self.room().is_attempt() && remote.is_running() && (remote.is_driver() || self.has_played())
    }

    pub(crate) fn confirm(&mut self, is_sure: bool, shell: &mut Shell) {
        let is_given = is_sure && self.is_asking_consent();
        let Some((game_id, action)) = self.consent.asked.take().filter(|_| is_given) else {
            return;
        };
        self.consent.given_for = Some(game_id);
        match action {
            Interference::Classic(action) => self.control(action, shell),
            Interference::Match(action) => self.arrange_match(action, shell),
            Interference::Attempt(event) => self.start_attempt(event, shell),
        }
    }

    /// Whether this is another player's room, in which key presses do nothing until the operator
    /// has confirmed an action.
    pub(super) fn is_visiting(&self, shell: &Shell) -> bool {
        self.other_owner(shell).is_some() && shell.is_online() && self.lacks_consent()
    }

    /// Asks about `action` if it would interfere. Returns whether it has to wait for the answer.
    pub(super) fn asks_first(&mut self, action: Interference, shell: &Shell) -> bool {
        use MatchAction::{
            Challenge, End, InviteFriend, Join, Leave, Open, PlayModel, Resume, Retry,
        };
        let ends_anothers_game = shell.connection.is_relay_shared()
            && self.room().owner.is_none()
            && self.is_driven_by_another()
            && self.lacks_consent();
        let ends_attempt = shell.is_online()
            && self.is_in_attempt()
            && self.consent.given_for.as_ref() != Some(&self.room().game_id);
        let must_ask = match action {
            Interference::Classic(ClassicAction::NewGame) | Interference::Match(PlayModel(_)) => {
                self.is_visiting(shell) || ends_anothers_game || ends_attempt
            }
            Interference::Match(Open { .. } | InviteFriend | Retry(_)) => {
                self.is_visiting(shell) || ends_attempt
            }
            Interference::Attempt(_) => ends_attempt,
            // These change nobody else's game, except for End, whose button asks by itself.
            Interference::Classic(ClassicAction::Rejoin)
            | Interference::Match(Challenge(..) | End | Join | Leave | Resume(_)) => false,
            _ => self.is_visiting(shell),
        };
        if must_ask {
            self.consent.asked = Some((self.room().game_id.clone(), action));
        }
        must_ask
    }

    fn lacks_consent(&self) -> bool {
        !self.games.is_local()
            && !self.games.remote().is_driver()
            && self.consent.given_for.as_ref() != Some(&self.room().game_id)
    }
}
