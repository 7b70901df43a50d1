//! What the page identifies itself with.

use snake_shared::text::without_sentence_end;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Credentials {
    /// The random id by which the relay knows this browser.
    pub browser: String,
    /// The random id by which the relay knows this tab when it reconnects.
    pub tab: String,
    /// The last token that the relay accepted from this browser.
    pub token: Option<String>,
    /// The token of a link, which is kept until the relay has accepted one.
    pub offered_token: Option<String>,
}

impl Credentials {
    /// The tokens to try, in order. The stored one is first, so a bad link cannot displace it.
    pub(super) fn tokens(&self) -> Vec<String> {
        let offered = self.offered_token.as_deref();
        let candidates = [self.token.as_deref(), offered, offered.map(without_sentence_end)];
        let mut tokens: Vec<_> = candidates.into_iter().flatten().map(str::to_owned).collect();
        tokens.dedup();
        tokens
    }

    pub(super) fn accept(&mut self, token: &str) {
        self.token = Some(token.to_owned());
        self.offered_token = None;
    }
}
