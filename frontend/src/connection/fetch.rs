//! When a screen's data is requested, given up on, and requested again.

use serde::de::DeserializeOwned;

use super::{Load, parse};
use crate::shell::{Notice, Visit};

/// What a screen does with its earlier data when the user comes back by Back or Forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnReturn {
    Refresh,
    Keep,
}

/// The data at one URL. Earlier data stays in view while newer data is requested.
#[derive(Debug)]
pub struct Fetch<T> {
    pub load: Load<T>,
    visit: Option<Visit>,
    was_online: bool,
}

impl<T> Default for Fetch<T> {
    fn default() -> Self {
        Self { load: Load::Pending, visit: None, was_online: false }
    }
}

impl<T: DeserializeOwned> Fetch<T> {
    /// Takes the page's current visit and connection, and returns whether to make a request.
    pub fn follow(&mut self, visit: Visit, is_online: bool, on_return: OnReturn) -> bool {
        let was_online = std::mem::replace(&mut self.was_online, is_online);
        if self.visit.replace(visit) != Some(visit) {
            if self.load.ready().is_some() {
                return !(visit.is_return && on_return == OnReturn::Keep);
            }
            self.load = Load::Pending;
            return true;
        }
        // A relay that hangs never fails a request, so the loss of the socket does.
        if was_online && !is_online && self.load.is_pending() {
            self.load = Load::Failed(Notice::Unreachable);
        }
        !was_online && is_online && self.load.failure() == Some(&Notice::Unreachable)
    }

    pub fn receive(&mut self, body: &[u8]) {
        self.load = parse(body).map_or_else(Load::Failed, Load::Ready);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: Visit = Visit { number: 1, is_return: false };

    #[test]
    fn a_request_that_a_hung_relay_never_answers_fails_and_is_repeated() {
        let mut fetch = Fetch::<u32>::default();
        assert!(fetch.follow(FIRST, true, OnReturn::Refresh));
        assert!(!fetch.follow(FIRST, true, OnReturn::Refresh));
        assert!(!fetch.follow(FIRST, false, OnReturn::Refresh));
        assert_eq!(fetch.load, Load::Failed(Notice::Unreachable));
        assert!(fetch.follow(FIRST, true, OnReturn::Refresh));
    }

    #[test]
    fn a_refusal_is_not_repeated_on_reconnecting() {
        let mut fetch = Fetch::<u32>::default();
        fetch.follow(FIRST, false, OnReturn::Refresh);
        fetch.receive(br#"{"error":{"code":"not_found","message":"No."}}"#);
        assert!(matches!(fetch.load, Load::Failed(Notice::Problem(_))));
        assert!(!fetch.follow(FIRST, true, OnReturn::Refresh));
    }

    #[test]
    fn a_new_visit_shows_the_earlier_data_and_refreshes_it_unless_it_is_kept() {
        let cases = [
            (false, OnReturn::Refresh, true),
            (false, OnReturn::Keep, true),
            (true, OnReturn::Refresh, true),
            (true, OnReturn::Keep, false),
        ];
        for (is_return, on_return, is_requested) in cases {
            let mut fetch = Fetch::default();
            fetch.follow(FIRST, true, on_return);
            fetch.receive(b"7");
            assert_eq!(fetch.follow(Visit { number: 2, is_return }, true, on_return), is_requested);
            assert_eq!(fetch.load, Load::Ready(7));
        }
    }
}
