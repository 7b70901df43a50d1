//! Which API key a server is sent.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
};
use serde_json::json;

use crate::support::{APIS, Home, Running, assert_has, serve};

const PROVIDER_KEYS: [&str; 3] = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "DEEPSEEK_API_KEY"];

/// Starts a server that answers 401, and returns its URL and the header values that it receives.
async fn header_recorder() -> (String, Arc<Mutex<String>>) {
    let seen = Arc::new(Mutex::new(String::new()));
    let log = Arc::clone(&seen);
    let reject = async move |headers: HeaderMap| {
        log.lock().unwrap().extend(headers.values().map(|value| value.to_str().unwrap()));
        StatusCode::UNAUTHORIZED
    };
    (serve(Router::new().fallback(reject)).await, seen)
}

#[tokio::test]
async fn a_providers_key_is_not_sent_to_another_address_and_a_401_says_what_to_set() {
    let commands = [
        ("chat", "--model m --base-url URL hi", "SNAKE_MCP_API_KEY"),
        ("eval", "--model m --base-url URL --games 1", "SNAKE_MCP_API_KEY"),
        ("tournament", "--bot random --models models.json --games 1", "\"key_variable\""),
    ];
    for ((name, flags, advice), api) in
        commands.into_iter().flat_map(|it| APIS.map(|api| (it, api)))
    {
        let home = Home::new();
        let (url, seen) = header_recorder().await;
        let entry = json!({ "model": "m", "base_url": url, "api": api.name() });
        home.write("models.json", json!([entry]).to_string());
        let mut command = home.relay_command(name);
        command.args(flags.replace("URL", &url).split(' ')).args(["--api", api.name()]);
        command.envs(PROVIDER_KEYS.map(|variable| (variable, "sk-provider")));
        // OpenAI's key is directed to another port of the same host.
        command.env("OPENAI_BASE_URL", serve(Router::new()).await);
        let run = Running::start(&mut command).finish().await.with_code(1);
        assert_has(&run.stderr, &format!("No key was sent: set {advice}"));
        let seen = seen.lock().unwrap();
        assert!(seen.contains("snake-mcp") && !seen.contains("sk-provider"), "{name}: {seen}");
    }
}

#[tokio::test]
async fn a_providers_key_goes_to_the_address_in_its_own_variable() {
    for (provider, api) in [("OPENAI", "openai"), ("ANTHROPIC", "anthropic")] {
        let home = Home::new();
        let (url, seen) = header_recorder().await;
        let mut command = home.relay_command("chat");
        command.args(["--model", "m", "--api", api, "hi"]);
        command.envs(PROVIDER_KEYS.map(|variable| (variable, format!("sk-{variable}"))));
        command.env(format!("{provider}_BASE_URL"), url);
        let run = Running::start(&mut command).finish().await.with_code(1);
        assert_has(&run.stderr, &format!("Check the key in {provider}_API_KEY"));
        let seen = seen.lock().unwrap();
        assert_has(&seen, &format!("sk-{provider}_API_KEY"));
        assert_eq!(seen.matches("sk-").count(), 1);
    }
}
