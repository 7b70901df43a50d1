//! `--extra-body`: the fields that the user adds to every request.

use anyhow::bail;
use serde_json::Value;

use crate::JsonObject;

/// Fields that hold the conversation. Setting one would replace all that the model is told.
const CONVERSATION_FIELDS: [&str; 2] = ["messages", "input"];
/// Fields that choose the model or its task. An evaluation keeps them the same for every model.
const TASK_FIELDS: [&str; 9] = [
    "model",
    "models",
    "system",
    "instructions",
    "tools",
    "functions",
    "prompt",
    "previous_response_id",
    "conversation",
];
/// The names of the limit on a reply's tokens, in each API.
const LIMIT_FIELDS: [&str; 3] = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
/// Fields of Chat Completions that Responses rejects.
const CHAT_COMPLETIONS_FIELDS: [&str; 11] = [
    "reasoning_effort",
    "max_tokens",
    "max_completion_tokens",
    "response_format",
    "verbosity",
    "seed",
    "stop",
    "n",
    "frequency_penalty",
    "presence_penalty",
    "logit_bias",
];

pub fn parse(text: &str) -> Result<JsonObject, String> {
    serde_json::from_str(text).map_err(|error| format!("it must be a JSON object: {error}"))
}

/// Rejects the fields that would replace the conversation.
pub fn check(fields: &JsonObject) -> anyhow::Result<()> {
    match CONVERSATION_FIELDS.iter().find(|&&name| fields.contains_key(name)) {
        Some(name) => {
            bail!("the extra body cannot set \"{name}\": that would replace the conversation")
        }
        None => Ok(()),
    }
}

/// Rejects the fields with which a score would no longer measure the named model on the task.
pub fn check_for_evaluation(fields: &JsonObject) -> anyhow::Result<()> {
    let changes_the_task = |(name, value): &(&String, &Value)| match name.as_str() {
        "n" => !value.is_null() && value.as_f64() != Some(1.0),
        "tool_choice" => *value == "none" || value["type"] == "none",
        name => TASK_FIELDS.contains(&name),
    };
    match fields.iter().find(changes_the_task) {
        Some((name, _)) => bail!(
            "the extra body cannot set \"{name}\": the score would not be that model's on this task"
        ),
        None => Ok(()),
    }
}

/// Whether the fields include one that only Chat Completions accepts.
pub fn needs_chat_completions(fields: &JsonObject) -> bool {
    CHAT_COMPLETIONS_FIELDS
        .iter()
        .any(|&name| fields.get(name).is_some_and(|value| !value.is_null()))
}

/// The limit on a reply's tokens, if the fields set one.
pub fn token_limit(fields: &JsonObject) -> Option<u32> {
    let limits = LIMIT_FIELDS.iter().filter_map(|&name| fields.get(name)?.as_f64());
    limits.filter(|&limit| limit >= 1.0).map(|limit| limit.ceil() as u32).max()
}

/// Whether the fields take the limit out of a request, as `null` or -1 does.
pub fn removes_token_limit(fields: &JsonObject) -> bool {
    token_limit(fields).is_none() && LIMIT_FIELDS.iter().any(|&name| fields.contains_key(name))
}

/// The tokens that are set aside for thinking. A request's limit must be above them.
pub fn thinking_budget(fields: &JsonObject) -> u32 {
    let paths = [("thinking", "budget_tokens"), ("reasoning", "max_tokens")];
    let budget = paths.iter().find_map(|&(field, part)| fields.get(field)?[part].as_f64());
    budget.unwrap_or_default() as u32
}
