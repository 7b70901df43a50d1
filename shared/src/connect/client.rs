//! A closed list of applications, for programs that match on it.

use super::{Application, Endpoint};

/// Seven of the [`Application`]s. Another would break an exhaustive `match`, so none is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    ClaudeDesktop,
    ClaudeCode,
    Cline,
    Cursor,
    VsCode,
    Codex,
    Gemini,
}

impl Client {
    pub const ALL: [Self; 7] = [
        Self::ClaudeDesktop,
        Self::ClaudeCode,
        Self::Cline,
        Self::Cursor,
        Self::VsCode,
        Self::Codex,
        Self::Gemini,
    ];

    pub fn id(self) -> &'static str {
        self.application().id()
    }

    pub fn title(self) -> &'static str {
        self.application().title()
    }

    pub fn file(self) -> &'static str {
        self.application().file()
    }

    pub fn settings(self, endpoint: Endpoint<'_>) -> Option<String> {
        self.application().settings(endpoint)
    }

    fn application(self) -> Application {
        Application::ALL[self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_the_application_of_its_name() {
        for client in Client::ALL {
            assert_eq!(format!("{client:?}"), format!("{:?}", client.application()));
        }
    }
}
