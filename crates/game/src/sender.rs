//! Who a command comes from.

use serde::{Deserialize, Serialize};
use snake_shared::wire::{Player, PlayerKind};

const UNNAMED_PERSON: &str = "Player";
const UNNAMED_CLIENT: &str = "MCP client";

/// Who a command comes from.
#[derive(Clone, Debug)]
pub enum Sender {
    Page {
        viewer: u64,
        name: Option<String>,
        identity: Identity,
        /// Each of its steps waits for a key.
        step_by_step: bool,
    },
    Client {
        name: Option<String>,
        identity: Identity,
    },
    /// The board inside a chat. A button there takes the snake over, as a tool does.
    Chat,
    /// Only looks, and is not a sign that the driver is still there.
    Observer,
}

/// What tells one sender from another, as far as its transport shows. It admits nobody.
///
/// It is saved, so its fields keep their names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// A client's name in MCP, or else its user agent. A page's is the id of its browser.
    pub application: Option<String>,
    /// The id of its connection, on a transport that has one. A page's is that of its tab.
    pub connection: Option<String>,
    /// When that connection began, as Unix time in milliseconds.
    pub connected_at: i64,
}

impl Sender {
    /// The sender as a player, under `chosen_name` if there is one.
    pub(super) fn player(&self, chosen_name: Option<String>) -> Player {
        let (kind, own_name, fallback) = match self {
            Self::Page { name, .. } => (PlayerKind::Person, name.as_ref(), UNNAMED_PERSON),
            Self::Client { name, .. } => (PlayerKind::Client, name.as_ref(), UNNAMED_CLIENT),
            Self::Chat => (PlayerKind::Person, None, UNNAMED_PERSON),
            Self::Observer => (PlayerKind::Client, None, UNNAMED_CLIENT),
        };
        let name = chosen_name.or_else(|| own_name.cloned()).unwrap_or_else(|| fallback.to_owned());
        Player { kind, name }
    }

    pub(super) fn identity(&self) -> Option<&Identity> {
        match self {
            Self::Page { identity, .. } | Self::Client { identity, .. } => Some(identity),
            Self::Chat | Self::Observer => None,
        }
    }
}

impl Identity {
    /// Whether this is `earlier`, or the same application after it has connected again since `then`.
    pub(super) fn continues(&self, earlier: &Self, then: i64) -> bool {
        self.application == earlier.application
            && (self.connection == earlier.connection || self.connected_at > then)
    }
}

/// Whether `player` has given a name.
pub(super) fn is_named(player: &Player) -> bool {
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
    fn who_goes_on_under_the_name_that_began_a_game() {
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
