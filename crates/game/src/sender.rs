//! Who a command comes from.

use snake_shared::wire::{Player, PlayerKind, UNNAMED_CLIENT, UNNAMED_PERSON};

/// Who a command comes from.
#[derive(Clone, Debug)]
pub enum Sender {
    /// A person in a browser.
    Page {
        /// The number of the page's socket. It changes when the page reconnects.
        viewer: u64,
        name: Option<String>,
        identity: Identity,
        /// Whether the page waits for a key before each step, instead of running a clock.
        step_by_step: bool,
    },
    /// An MCP client that calls a tool.
    Client { name: Option<String>, identity: Identity },
    /// A button of the board inside a chat. Like a tool, it takes the snake without asking.
    Chat,
    /// A caller that only reads. Its request does not show that the driver is still there.
    Observer,
}

/// Tells one sender from another, as far as the transport allows.
///
/// An identity decides who gets the credit. Callers can forge it, so it never grants access.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// A client's name in MCP, or else its user agent. For a page, it is the id of the browser.
    pub application: Option<String>,
    /// The id of the connection, on a transport that has one. For a page, it is the id of the tab.
    pub connection: Option<String>,
    /// When that connection began, as Unix time in milliseconds.
    pub connected_at: i64,
}

impl Sender {
    /// The sender as a player, under `chosen_name` if there is one.
    pub(crate) fn player(&self, chosen_name: Option<String>) -> Player {
        let (kind, own_name, fallback) = match self {
            Self::Page { name, .. } => (PlayerKind::Person, name.as_ref(), UNNAMED_PERSON),
            Self::Client { name, .. } => (PlayerKind::Client, name.as_ref(), UNNAMED_CLIENT),
            Self::Chat => (PlayerKind::Person, None, UNNAMED_PERSON),
            Self::Observer => (PlayerKind::Client, None, UNNAMED_CLIENT),
        };
        let name = chosen_name.or_else(|| own_name.cloned()).unwrap_or_else(|| fallback.to_owned());
        Player { kind, name }
    }

    /// The number of the sender's socket, if it is a page.
    pub(crate) fn viewer(&self) -> Option<u64> {
        match self {
            Self::Page { viewer, .. } => Some(*viewer),
            Self::Client { .. } | Self::Chat | Self::Observer => None,
        }
    }

    pub(crate) fn identity(&self) -> Option<&Identity> {
        match self {
            Self::Page { identity, .. } | Self::Client { identity, .. } => Some(identity),
            Self::Chat | Self::Observer => None,
        }
    }
}

impl Identity {
    /// Whether this is `earlier`, or the same application on a connection that began after `since`.
    pub(crate) fn continues(&self, earlier: &Self, since: i64) -> bool {
        self.application == earlier.application
            && (self.connection == earlier.connection || self.connected_at > since)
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
        let identity = |application: &str, connection: Option<&str>, connected_at| Identity {
            application: Some(application.to_owned()),
            connection: connection.map(str::to_owned),
            connected_at,
        };
        let cases = [
            ("the starter", identity("a", Some("1"), 10), true),
            ("its application, started again", identity("a", Some("2"), 60), true),
            ("a second copy, running beside it", identity("a", Some("2"), 20), false),
            ("another application", identity("b", Some("2"), 60), false),
        ];
        for (case, mover, expected) in cases {
            assert_eq!(mover.continues(&identity("a", Some("1"), 10), 50), expected, "{case}");
        }
        assert!(identity("a", None, 0).continues(&identity("a", None, 0), 50));
        assert!(!identity("b", None, 0).continues(&identity("a", None, 0), 50));
    }
}
