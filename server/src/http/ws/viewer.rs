//! What a viewer has said about itself over its socket.

use snake_game::{Identity, Sender, refusal::Refusal};
use snake_system::random;

const MAX_ID_BYTES: usize = 64;

/// The page at the other end of a socket. A room gets this as a [`Sender`].
pub struct Viewer {
    /// The number of the socket.
    pub number: u64,
    pub name: Option<String>,
    /// Whether the page waits for a key before each step.
    pub step_by_step: bool,
    /// The id that the page gave for its tab, or else a random one from its first request.
    tab: Option<String>,
    browser: Option<String>,
}

impl Viewer {
    pub fn new(number: u64) -> Self {
        Self { number, name: None, step_by_step: false, tab: None, browser: None }
    }

    /// Takes the ids by which the page is recognised after it reconnects.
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

    /// A viewer with no identity yet cannot have played anything.
    pub fn has_identity(&self) -> bool {
        self.tab.is_some()
    }

    /// The identity is made on first use, so that a viewer who only watches needs no memory for
    /// one.
    pub fn identity(&mut self) -> Identity {
        let connection = Some(self.tab.get_or_insert_with(random::id).clone());
        Identity { application: self.browser.clone(), connection, ..Identity::default() }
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
        let [mut first, mut second] = [1, 2].map(Viewer::new);
        assert!(!first.has_identity());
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
            assert_eq!(Viewer::new(1).identify(tab, browser).is_ok(), is_accepted, "{tab}");
        }
    }
}
