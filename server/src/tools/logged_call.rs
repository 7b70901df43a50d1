//! What a log may show of a tool call, and in which room.
//!
//! A log shows no key or seed, and no move of a match before its turn has resolved. This works from
//! a call and its result as JSON, so it needs no relay.

use serde_json::Value;
use snake_game::secret::HIDDEN;
use snake_shared::names::RoomName;

use super::{
    arguments::{RawArguments, Secrecy},
    call::Call,
    caller::Caller,
    tool::Tool,
};

/// A call of any name, with arguments that have not been checked.
pub struct LoggedCall {
    tool: Option<Tool>,
    arguments: RawArguments,
}

impl LoggedCall {
    pub fn new(name: &str, arguments: RawArguments) -> Self {
        Self { tool: Tool::named(name).ok(), arguments }
    }

    pub fn is_of_a_known_tool(&self) -> bool {
        self.tool.is_some()
    }

    /// The call as the relay would run it for `caller`, unless its tool is unknown.
    pub fn to_call(&self, caller: &Caller) -> Option<Call> {
        let Self { tool, arguments } = self;
        let (arguments, caller) = (arguments.clone(), caller.clone());
        Some(Call { tool: (*tool)?, arguments, caller, idempotency_key: None })
    }

    /// The room that the call names, or else the caller's own room, if it has one.
    pub fn room(&self, caller: &Caller) -> Option<RoomName> {
        caller.chosen_room(&self.arguments).unwrap_or_else(|_| caller.room.clone())
    }

    /// Whether the call is a move that must stay secret, and its result with it. `result` is the
    /// result's `structuredContent`, or `null` if there is none yet.
    ///
    /// A refused move is secret too, since it tells rivals what its player meant to do.
    pub fn hides_move(&self, result: &Value) -> bool {
        let mut parameters = self.tool.iter().flat_map(|tool| tool.spec.parameters());
        let is_a_move = parameters.any(|parameter| parameter.secrecy == Secrecy::UntilTurnResolves);
        let shows_a_game = result.get("status").is_some();
        let has_resolved = result["timed_out"] == false;
        is_a_move && (shows_a_live_match(result) || !shows_a_game) && !has_resolved
    }

    /// The arguments, with a placeholder for each secret one. `result` is as for
    /// [`Self::hides_move`].
    pub fn shown_arguments(&self, result: &Value) -> Value {
        let hides_move = self.hides_move(result);
        let secrecy = |name| Some(self.tool?.spec.parameter(name)?.secrecy);
        let shown = self.arguments.iter().map(|(name, value)| {
            let is_hidden = match secrecy(name) {
                Some(Secrecy::None) => false,
                Some(Secrecy::UntilTurnResolves) => hides_move,
                // An unknown argument may be a misspelt secret one.
                Some(Secrecy::Always) | None => true,
            };
            (name.clone(), if is_hidden { HIDDEN.into() } else { value.clone() })
        });
        shown.collect()
    }
}

/// Whether a tool's `structuredContent` is that of a match that is not over.
pub fn shows_a_live_match(result: &Value) -> bool {
    result.get("snakes").is_some() && result["status"] != "over"
}

/// A tool's name, without the arguments that a model may have written into it.
pub fn shown_tool_name(name: &str) -> String {
    let is_in_a_name = |character: char| character.is_alphanumeric() || "_-./".contains(character);
    match name.find(|character| !is_in_a_name(character)) {
        Some(end) => format!("{}{HIDDEN}", &name[..end]),
        None => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_move_shows_only_once_its_result_proves_that_no_rival_can_use_it() {
        let arguments = json!({"direction": "up", "seat": "g.key", "view": "brief", "x": 1});
        let call = LoggedCall::new("move_step", arguments.as_object().unwrap().clone());
        let cases = [
            (Value::Null, HIDDEN),
            (json!({"error": {"code": "bad_seat"}}), HIDDEN),
            (json!({"status": "running", "snakes": [], "timed_out": true}), HIDDEN),
            (json!({"status": "running", "snakes": [], "error": {"code": "reversal"}}), HIDDEN),
            (json!({"status": "running", "snakes": [], "timed_out": false}), "up"),
            (json!({"status": "over", "snakes": []}), "up"),
            (json!({"status": "running"}), "up"),
        ];
        for (result, direction) in cases {
            let expected =
                json!({"direction": direction, "seat": HIDDEN, "view": "brief", "x": HIDDEN});
            assert_eq!(call.shown_arguments(&result), expected, "{result}");
        }
    }
}
