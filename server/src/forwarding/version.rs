//! The version that two processes must share before one forwards to the other.

use serde_json::{Value, json};
use snake_game::refusal::Refusal;

/// The crate's version, followed by the revision of the peer protocol.
///
/// Raise the revision whenever a [`super::RelayRequest`] or its answer changes shape, because
/// builds with different protocols can have the same crate version.
pub const CURRENT: &str = concat!(env!("CARGO_PKG_VERSION"), "+protocol.8");

/// The header in which every forwarded request states its sender's version.
pub const HEADER: &str = "snake-mcp-version";

/// The answer to a forwarded request that does not state [`CURRENT`] as its version.
///
/// A process that compares versions never sends such a request. One that does not compare them
/// retries after any HTTP error, so the rejection is a tool result, which it shows at once.
pub fn rejection() -> Value {
    let problem = Refusal::OtherVersion(format!(
        "The snake-mcp process that took this call is older than the relay, which runs in process \
         {}. Restart the application that made the call",
        std::process::id()
    ))
    .problem();
    json!({"text": problem.message, "structured": {"error": problem}, "is_error": true})
}

/// Whether `version` is later than [`CURRENT`], comparing their numbers in order.
pub(super) fn is_newer(version: &str) -> bool {
    numbers(version) > numbers(CURRENT)
}

fn numbers(version: &str) -> Vec<u32> {
    version.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_ordered_by_release_and_then_by_revision() {
        let ascending =
            ["0.1.0", "0.1.0+protocol.2", "0.1.0+protocol.10", "0.2.0+protocol.1", "0.10.0"];
        assert!(ascending.map(numbers).is_sorted_by(|earlier, later| earlier < later));
    }
}
