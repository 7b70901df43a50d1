//! Who a viewer is, from what it has sent over its socket.

use snake_game::{Fingerprint, Identity, Sender, permission::Role, refusal::Refusal};
use snake_shared::ids::PlayerId;
use snake_system::random;

use super::player::SignedIn;
use crate::room::Request;

const MAX_ID_BYTES: usize = 64;

/// The page at the other end of a socket. A room gets this as a [`Sender`].
pub struct Viewer {
    /// The number of the socket.
    pub number: u64,
    pub role: Role,
    /// This is boxed, because most sockets only watch.
    pub player: Option<Box<SignedIn>>,
    /// The name that a page without a key plays under.
    pub name: Option<String>,
    /// Whether the page waits for a key before each step.
    pub step_by_step: bool,
    /// The id that the page gave for its tab, or else a random one from its first request.
    tab: Option<String>,
    browser: Option<String>,
}

impl Viewer {
    pub fn new(number: u64, role: Role) -> Self {
        Self {
            number,
            role,
            player: None,
            name: None,
            step_by_step: false,
            tab: None,
            browser: None,
        }
    }

    /// Takes the ids by which a page without a key is recognised after it reconnects.
    pub fn identify(&mut self, tab: &str, browser: Option<&str>) -> Result<(), Refusal> {
        if browser.into_iter().chain([tab]).any(|id| !(1..=MAX_ID_BYTES).contains(&id.len())) {
            let message = format!("The id of a tab or a browser has 1 to {MAX_ID_BYTES} bytes.");
            return Err(Refusal::BadArgument(message));
        }
        // The prefixes keep these ids apart from the connections and names of MCP clients.
        self.tab = Some(format!("tab {tab}"));
        self.browser = browser.map(|id| format!("browser {id}"));
        Ok(())
    }

    /// Whether the viewer may have played under a name that it only claims.
    pub fn is_known_by_tab(&self) -> bool {
        self.player.is_none() && self.tab.is_some()
    }

    /// Whether the viewer is a page without a key, as opposed to a player or a program.
    pub fn is_known_by_browser(&self) -> bool {
        self.player.is_none() && self.browser.is_some()
    }

    /// A page that has given neither a key nor a tab's id gets a random id on first use.
    pub fn identity(&mut self) -> Identity {
        if let Some(player) = &self.player {
            return Identity::Player(player.account.player_id.clone());
        }
        let connection = Some(self.tab.get_or_insert_with(random::id).clone());
        Identity::Anonymous(Fingerprint {
            application: self.browser.clone(),
            connection,
            connected_at: 0,
        })
    }

    pub fn player_id(&self) -> Option<&PlayerId> {
        self.player.as_ref().map(|player| &player.account.player_id)
    }

    /// What all of one person's pages have in common: their player, or else their browser.
    pub fn person(&mut self) -> String {
        match self.identity() {
            Identity::Player(player_id) => format!("player {}", player_id.as_str()),
            Identity::Anonymous(page) => page.application.or(page.connection).unwrap_or_default(),
        }
    }

    /// A request of this viewer, which only reads.
    pub fn request(&mut self) -> Request {
        Request::by(self.sender()).in_role(self.role)
    }

    pub fn sender(&mut self) -> Sender {
        Sender::Page {
            viewer: self.number,
            name: self.name.clone(),
            identity: self.identity(),
            step_by_step: self.step_by_step,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_tabs_id_carries_an_identity_over_to_another_socket() {
        let [mut first, mut second] = [1, 2].map(|number| Viewer::new(number, Role::User));
        assert!(!first.is_known_by_tab());
        assert_eq!(first.identity(), first.identity());
        assert_ne!(first.identity(), second.identity());
        for viewer in [&mut first, &mut second] {
            viewer.identify("t", Some("b")).unwrap();
        }
        assert_eq!(first.identity(), second.identity());
    }

    #[test]
    fn an_id_has_1_to_64_bytes() {
        let longest = "x".repeat(MAX_ID_BYTES);
        let too_long = "x".repeat(MAX_ID_BYTES + 1);
        let cases = [
            (longest.as_str(), None, true),
            ("t", Some(longest.as_str()), true),
            ("", None, false),
            ("t", Some(""), false),
            (too_long.as_str(), Some("b"), false),
        ];
        for (tab, browser, is_accepted) in cases {
            assert_eq!(
                Viewer::new(1, Role::User).identify(tab, browser).is_ok(),
                is_accepted,
                "{tab}"
            );
        }
    }
}
