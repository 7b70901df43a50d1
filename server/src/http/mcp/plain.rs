//! The tools as plain JSON, for bots that have no MCP library.

use std::sync::Arc;

use axum::{Extension, Json, Router, body::Bytes, extract::State, routing::post};
use serde_json::{Map, Value, json};
use snake_game::refusal::{Refusal, excerpt};
use snake_system::encoding::decode_json;

use crate::{
    http::error::HttpError,
    mcp::{Recorder, Reporter, content_blocks, model_tools},
    relay::Relay,
    tools::{self, Call, Caller, RawArguments, Transport},
};

pub fn routes() -> Router<Arc<Relay>> {
    Router::new().route("/tools/list", post(list).get(list)).route("/tools/call", post(call))
}

async fn list(Extension(caller): Extension<Caller>) -> Json<Value> {
    Json(json!({"tools": model_tools(&caller)}))
}

/// The content type is not checked, because `curl -d` labels JSON as a form.
async fn call(
    State(relay): State<Arc<Relay>>,
    Extension(caller): Extension<Caller>,
    Extension(reporter): Extension<Reporter>,
    body: Bytes,
) -> Result<Json<Value>, HttpError> {
    let (name, arguments) = parse(&body).map_err(|cause| {
        Refusal::BadMessage(format!(
            r#"The body is {{"name": TOOL, "arguments": {{…}}}}, but {cause}."#
        ))
    })?;
    let caller = Caller { transport: Transport::Plain, ..caller };
    // The protocol view lists the call as the JSON-RPC request that it stands for.
    let mut recorder = Recorder::new(reporter, caller.clone());
    let params = json!({"name": name, "arguments": arguments});
    recorder.client_sent(&json!({"id": 1, "method": "tools/call", "params": params}).to_string());
    let outcome = run(&relay, &name, arguments, caller).await;
    let response = match &outcome {
        Ok(result) => json!({"id": 1, "result": result}),
        Err(refusal) => json!({"id": 1, "error": refusal.problem()}),
    };
    recorder.server_sent(&response.to_string());
    Ok(Json(outcome?))
}

async fn run(
    relay: &Relay,
    name: &str,
    arguments: RawArguments,
    caller: Caller,
) -> Result<Value, Refusal> {
    let result = tools::run(relay, &Call::new(name, arguments, caller)?).await?;
    Ok(json!({
        "content": content_blocks(result.text, result.png),
        "structuredContent": result.structured,
        "isError": result.is_error,
    }))
}

/// Returns the tool's name and arguments, or what is wrong with the body.
fn parse(body: &[u8]) -> Result<(String, RawArguments), String> {
    let text = decode_json(body);
    let mut body: Map<String, Value> =
        serde_json::from_str(&text).map_err(|_| "this is not a JSON object".to_owned())?;
    let Some(Value::String(name)) = body.remove("name") else {
        return Err("it has no name".into());
    };
    let arguments = match body.remove("arguments") {
        None | Some(Value::Null) => Some(Map::new()),
        Some(Value::Object(arguments)) => Some(arguments),
        // Model APIs give a tool call's arguments as a string of JSON, which bots pass on.
        Some(Value::String(json)) => serde_json::from_str(&decode_json(json.as_bytes())).ok(),
        Some(_) => None,
    };
    // Arguments under another key would otherwise be ignored without a word.
    if let Some(key) = body.keys().find(|key| !matches!(key.as_str(), "_meta" | "id")) {
        return Err(format!("it also has \"{}\"", excerpt(key)));
    }
    Ok((name, arguments.ok_or("its arguments are not an object")?))
}
