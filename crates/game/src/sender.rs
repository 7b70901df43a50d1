//! Who a command comes from.

use snake_shared::{
    ids::PlayerId,
    names::NAME_SEPARATOR,
    wire::{Account, Player, PlayerKind, UNNAMED_CLIENT, UNNAMED_PERSON},
};

use crate::accounts::Accounts;

/// The label of a player's AI that has stated no name.
const DEFAULT_LABEL: &str = "AI";

/// Who a command comes from.
#[derive(Clone, Debug)]
pub enum Sender {
    /// A person in a browser.
    Page {
        /// The number of the page's socket. It changes when the page reconnects.
        viewer: u64,
        /// The name that the page claims. A player's own name takes its place.
        name: Option<String>,
        identity: Identity,
        /// Whether the page waits for a key before each step, instead of running a clock.
        step_by_step: bool,
    },
    /// An MCP client that calls a tool.
    Client { name: Option<String>, identity: Identity },
    /// A button of the board inside a chat. Like a tool, it takes the snake without asking.
    Chat(Identity),
    /// The relay itself, or a caller that only reads. Its request does not show that the driver is
    /// still there.
    Observer,
}

/// Tells one sender from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity {
    /// The sender has proved with a key that it is this player, or acts for them.
    Player(PlayerId),
    /// The sender has no key.
    Anonymous(Fingerprint),
}

/// What a transport knows of a sender that has no key.
///
/// It decides who gets the credit. Callers can forge it, so it never grants access.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    /// A client's name in MCP, or else its user agent. For a page, it is the id of the browser.
    pub application: Option<String>,
    /// The id of the connection, on a transport that has one. For a page, it is the id of the tab.
    pub connection: Option<String>,
    /// When that connection began, as Unix time in milliseconds.
    pub connected_at: i64,
}

impl Sender {
    /// The sender as a player, under `chosen_name` if there is one.
    ///
    /// A sender with a key always plays under the name of its account. The name that its AI chooses
    /// is then only a label.
    pub(crate) fn player(&self, chosen_name: Option<String>, accounts: &Accounts) -> Player {
        let (kind, own_name, fallback) = match self {
            Self::Page { name, .. } => (PlayerKind::Person, name.as_ref(), UNNAMED_PERSON),
            Self::Client { name, .. } => (PlayerKind::Client, name.as_ref(), UNNAMED_CLIENT),
            Self::Chat(_) => (PlayerKind::Person, None, UNNAMED_PERSON),
            Self::Observer => (PlayerKind::Client, None, UNNAMED_CLIENT),
        };
        let name = chosen_name.as_ref().or(own_name).map(String::as_str);
        match self.account(accounts) {
            None => Player::new(kind, name.unwrap_or(fallback)),
            Some(account) if kind == PlayerKind::Person => Player::of(account, kind, None),
            Some(account) => {
                // In the rankings, this separator would make the label's end look like a partner.
                let label = name.unwrap_or(DEFAULT_LABEL).replace(NAME_SEPARATOR, "+");
                Player::of(account, kind, Some(&label))
            }
        }
    }

    /// `chosen_name`, unless the sender has a key and that name is any player's. It is checked
    /// only when it is chosen, so a later rename does not change the label of a running game.
    pub(crate) fn allowed_name(
        &self,
        chosen_name: Option<String>,
        accounts: &Accounts,
    ) -> Option<String> {
        chosen_name.filter(|name| self.player_id().is_none() || !accounts.is_impersonated_by(name))
    }

    /// The number of the sender's socket, if it is a page.
    pub(crate) fn viewer(&self) -> Option<u64> {
        match self {
            Self::Page { viewer, .. } => Some(*viewer),
            Self::Client { .. } | Self::Chat(_) | Self::Observer => None,
        }
    }

    pub(crate) fn identity(&self) -> Option<&Identity> {
        match self {
            Self::Page { identity, .. } | Self::Client { identity, .. } | Self::Chat(identity) => {
                Some(identity)
            }
            Self::Observer => None,
        }
    }

    pub(crate) fn player_id(&self) -> Option<&PlayerId> {
        self.identity()?.player_id()
    }

    pub(crate) fn account<'a>(&self, accounts: &'a Accounts) -> Option<&'a Account> {
        accounts.get(self.player_id()?)
    }
}

impl Identity {
    pub(crate) fn player_id(&self) -> Option<&PlayerId> {
        match self {
            Self::Player(player_id) => Some(player_id),
            Self::Anonymous(_) => None,
        }
    }

    /// Whether this is `earlier`, or the same application on a connection that began after `since`.
    pub(crate) fn continues(&self, earlier: &Self, since: i64) -> bool {
        let is_restarted = matches!(
            (self, earlier),
            (Self::Anonymous(new), Self::Anonymous(old))
                if new.application == old.application && new.connected_at > since
        );
        self == earlier || is_restarted
    }

    /// Whether two pages are the same player's, or are tabs of one browser.
    pub(crate) fn is_same_person(&self, other: &Self) -> bool {
        self == other || (self.browser().is_some() && self.browser() == other.browser())
    }

    /// The id of the browser, if this is a page that has given one instead of a key.
    pub(crate) fn browser(&self) -> Option<&str> {
        match self {
            Self::Player(_) => None,
            Self::Anonymous(fingerprint) => fingerprint.application.as_deref(),
        }
    }
}

/// Whether `player` has given a name.
pub(crate) fn is_named(player: &Player) -> bool {
    match player.kind {
        PlayerKind::Person => player.name != UNNAMED_PERSON,
        PlayerKind::Client => player.name != UNNAMED_CLIENT,
        PlayerKind::Autopilot | PlayerKind::Bot => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identity_continues_on_its_own_connection_or_on_a_later_one() {
        let identity = |application: &str, connection: Option<&str>, connected_at| {
            Identity::Anonymous(Fingerprint {
                application: Some(application.to_owned()),
                connection: connection.map(str::to_owned),
                connected_at,
            })
        };
        let cases = [
            ("the starter", identity("a", Some("1"), 10), true),
            ("its application, started again", identity("a", Some("2"), 60), true),
            ("a second copy, running beside it", identity("a", Some("2"), 20), false),
            ("another application", identity("b", Some("2"), 60), false),
            ("a player", Identity::Player("a".into()), false),
        ];
        for (case, mover, expected) in cases {
            assert_eq!(mover.continues(&identity("a", Some("1"), 10), 50), expected, "{case}");
        }
        assert!(identity("a", None, 0).continues(&identity("a", None, 0), 50));
        assert!(!identity("b", None, 0).continues(&identity("a", None, 0), 50));
    }
}
