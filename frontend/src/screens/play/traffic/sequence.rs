//! The steps by which one exchange travels between the user, the model, the client, the server and
//! the page.
//!
//! The relay sees only the steps between the client and the server. The others are those that such
//! a message always implies.

use snake_shared::wire::{RpcExchange, RpcKind, RpcPeer};

use super::console::CLIENT_NAME;
use crate::language::SequencePhrases;

/// The tools whose calls leave the board as it is.
const READ_ONLY_TOOLS: [&str; 4] = ["get_state", "wait_for", "review_game", "list_games"];

/// A column of the diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    User,
    Model,
    Client,
    Server,
    Page,
}

/// One arrow of the diagram.
#[derive(Debug)]
pub struct SequenceStep {
    pub from: Lane,
    pub to: Lane,
    /// What travels, in the protocol's own words.
    pub label: String,
    pub sentence: &'static str,
}

impl Lane {
    pub const ALL: [Self; 5] = [Self::User, Self::Model, Self::Client, Self::Server, Self::Page];
}

/// Whether the exchange is a call that has changed a game, and so was broadcast to its pages.
pub(super) fn reaches_the_page(exchange: &RpcExchange) -> bool {
    let is_read_only = exchange.subject.as_deref().is_none_or(|it| READ_ONLY_TOOLS.contains(&it));
    let has_succeeded = exchange.response.is_some() && exchange.error.is_none();
    exchange.kind() == RpcKind::ToolCall && has_succeeded && !is_read_only
}

/// The steps so far. `is_of_this_relay` is false for a file, whose server may have no page.
pub fn steps(
    exchange: &RpcExchange,
    is_of_this_relay: bool,
    say: &SequencePhrases,
) -> Vec<SequenceStep> {
    use Lane::*;

    let mut steps = Vec::new();
    let mut add = |from, to, label: &str, sentence| {
        steps.push(SequenceStep { from, to, label: label.to_owned(), sentence });
    };
    let method = exchange.method.as_str();
    let is_call = exchange.kind() == RpcKind::ToolCall;
    let is_from_console = exchange.client.ends_with(CLIENT_NAME);
    let is_from_model = is_call && !is_from_console && exchange.transport != "plain";
    let (sender, receiver) =
        if exchange.from == RpcPeer::Client { (Client, Server) } else { (Server, Client) };

    if is_from_model {
        add(User, Model, "", say.user_asks);
        add(Model, Client, exchange.subject.as_deref().unwrap_or_default(), say.model_chooses);
    } else if is_call && is_from_console {
        add(User, Client, "", say.user_fills_in);
    }
    add(sender, receiver, method, sending(exchange, say));
    if exchange.response.is_none() {
        return steps;
    }
    if is_of_this_relay && reaches_the_page(exchange) {
        add(Server, Page, "WebSocket", say.server_broadcasts);
    }
    match &exchange.error {
        Some(code) => add(receiver, sender, code, say.refused),
        None => add(receiver, sender, "result", answering(method, say)),
    }
    if is_from_model {
        add(Client, Model, "content", say.model_reads);
        add(Model, User, "", say.model_goes_on);
    } else if method == "tools/list" && exchange.error.is_none() && !is_from_console {
        add(Client, Model, "tools", say.model_learns_tools);
    }
    steps
}

fn sending(exchange: &RpcExchange, say: &SequencePhrases) -> &'static str {
    match exchange.method.as_str() {
        "" => say.not_a_request,
        "initialize" | "server/discover" => say.client_greets,
        "tools/list" => say.client_lists_tools,
        "tools/call" => say.client_calls,
        method if method.starts_with("notifications/") => say.notification,
        method if method.starts_with("resources/") => say.client_asks_for_resources,
        method if method.starts_with("prompts/") => say.client_asks_for_prompts,
        _ => say.other_request,
    }
}

fn answering(method: &str, say: &SequencePhrases) -> &'static str {
    match method {
        "initialize" | "server/discover" => say.server_greets,
        "tools/list" => say.server_lists_tools,
        _ => say.answered,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;

    #[test]
    fn an_exchange_has_only_the_steps_that_it_really_takes() {
        let call = |tool: &str| RpcExchange {
            method: "tools/call".into(),
            subject: Some(tool.into()),
            response: Some("{}".into()),
            ..RpcExchange::default()
        };
        let moved = call("move_step");
        let progress = RpcExchange {
            method: "notifications/progress".into(),
            from: RpcPeer::Server,
            ..RpcExchange::default()
        };
        let cases = [
            (moved.clone(), "UM MC CS SP SC CM MU"),
            (call("get_state"), "UM MC CS SC CM MU"),
            (RpcExchange { error: Some("reversal".into()), ..moved.clone() }, "UM MC CS SC CM MU"),
            (RpcExchange { response: None, ..moved.clone() }, "UM MC CS"),
            (RpcExchange { client: "Amy · console".into(), ..moved.clone() }, "UC CS SP SC"),
            (RpcExchange { transport: "plain".into(), ..moved.clone() }, "CS SP SC"),
            (RpcExchange { method: "tools/list".into(), ..moved }, "CS SC CM"),
            (progress, "SC"),
        ];
        let say = &Language::default().phrases().sequence;
        for (exchange, expected) in cases {
            let initials = |step: &SequenceStep| {
                [step.from, step.to].map(|lane| format!("{lane:?}")[..1].to_owned()).concat()
            };
            let arrows: Vec<_> = steps(&exchange, true, say).iter().map(initials).collect();
            assert_eq!(arrows.join(" "), expected);
        }
    }
}
