use clap::{Arg, Args, Command, FromArgMatches};
use reqwest::Url;

use super::*;

fn resolve(flags: &str, variables: &[(&str, &str)]) -> anyhow::Result<Endpoint> {
    resolve_with(KeySource::Any, flags, variables)
}

fn resolve_with(
    key: KeySource,
    flags: &str,
    variables: &[(&str, &str)],
) -> anyhow::Result<Endpoint> {
    let command = Provider::augment_args(Command::new("").no_binary_name(true))
        .mut_args(|argument| argument.env(None))
        .arg(Arg::new("model").long("model"));
    let matches = command.get_matches_from(flags.split(' '));
    let provider = Provider { key, ..Provider::from_arg_matches(&matches)? };
    let environment = |name: &str| {
        let (_, value) = variables.iter().find(|(variable, _)| *variable == name)?;
        Some((*value).to_owned())
    };
    Ok(provider.resolve(matches.get_one::<String>("model").unwrap(), environment)?.1)
}

fn key(source: KeySource, flags: &str, variables: &[(&str, &str)]) -> Option<String> {
    resolve_with(source, flags, variables).unwrap().key.secret
}

#[test]
fn addresses_are_read_as_people_write_them() {
    let cases: [(&str, Api, &[&str]); 9] = [
        ("localhost:11434", Api::Openai, &["/v1/chat/completions"]),
        ("a.example/v1/", Api::Openai, &["/v1/chat/completions"]),
        ("a.example/api", Api::Openai, &["/api/v1/chat/completions", "/api/chat/completions"]),
        ("a.example/api", Api::Responses, &["/api/v1/responses", "/api/responses"]),
        ("a.example/v4", Api::Openai, &["/v4/chat/completions", "/v4/v1/chat/completions"]),
        ("a.example/chat/completions", Api::Openai, &["/chat/completions"]),
        ("a.example/v1/chat/completions", Api::Responses, &["/v1/responses"]),
        ("a.example/v1", Api::Anthropic, &["/v1/messages"]),
        ("a.example/x", Api::Anthropic, &["/x/v1/messages"]),
    ];
    for (typed, api, paths) in cases {
        let (url, fallback) = BaseUrl::parse(typed).unwrap().endpoints(api);
        let tried: Vec<_> = [&url].into_iter().chain(&fallback).map(Url::path).collect();
        assert_eq!(tried, paths, "{typed}");
    }
    let url = |typed| BaseUrl::parse(typed).unwrap().endpoints(Api::Anthropic).0;
    assert_eq!(url("a.example?v=1").as_str(), "https://a.example/v1/messages?v=1");
    assert_eq!(url("localhost:1").as_str(), "http://localhost:1/v1/messages");
    assert!(BaseUrl::parse("ftp://a.example").is_err());
}

#[test]
fn openai_itself_is_asked_by_responses_unless_the_flags_mean_chat_completions() {
    let cases = [
        ("", "/v1/responses"),
        (" --base-url https://api.openai.com/v1", "/v1/responses"),
        (r#" --extra-body {"reasoning":{"effort":"low"}}"#, "/v1/responses"),
        (" --base-url a.example/v2/responses", "/v2/responses"),
        (" --base-url a.example --api responses", "/v1/responses"),
        (" --base-url a.example", "/v1/chat/completions"),
        (" --api openai", "/v1/chat/completions"),
        (" --base-url api.openai.com/v1/chat/completions", "/v1/chat/completions"),
        (r#" --extra-body {"reasoning_effort":"low"}"#, "/v1/chat/completions"),
    ];
    for (flags, path) in cases {
        let endpoint = resolve(&format!("--model m{flags}"), &[("OPENAI_API_KEY", "o")]);
        assert_eq!(endpoint.unwrap().url.path(), path, "{flags}");
    }
}

#[test]
fn a_key_that_crosses_a_network_unencrypted_is_announced() {
    for (address, is_announced) in
        [("http://a.example:81", true), ("https://a.example", false), ("localhost:11434", false)]
    {
        let flags = format!("--model m --base-url {address}");
        let endpoint = resolve(&flags, &[("SNAKE_MCP_API_KEY", "k")]).unwrap();
        assert_eq!(endpoint.plaintext_key_warning().is_some(), is_announced, "{address}");
    }
}

#[test]
fn a_providers_key_goes_to_that_provider_alone() {
    let all = [
        ("OPENAI_API_KEY", "openai"),
        ("ANTHROPIC_API_KEY", "anthropic"),
        ("DEEPSEEK_API_KEY", "deepseek\n"),
        ("DASHSCOPE_API_KEY", "dashscope"),
        ("GEMINI_API_KEY", "gemini"),
    ];
    let cases = [
        ("gpt", Some("openai")),
        ("claude-x", Some("anthropic")),
        ("m --base-url api.anthropic.com --api openai", Some("anthropic")),
        ("m --base-url api.openai.com --api anthropic", Some("openai")),
        ("m --base-url api.deepseek.com/anthropic", Some("deepseek")),
        ("m --base-url dashscope-intl.aliyuncs.com/compatible-mode/v1", Some("dashscope")),
        ("m --base-url generativelanguage.googleapis.com/v1beta/openai", Some("gemini")),
        ("m --base-url a.example", None),
        ("m --base-url a.example/anthropic", None),
        ("m --base-url localhost:11434", None),
        ("m --base-url api.openai.com.a.example", None),
        ("m --base-url https://api.openai.com@a.example", None),
        ("m --base-url dashscope-x.oss-cn-hangzhou.aliyuncs.com", None),
        ("m --base-url storage.googleapis.com", None),
    ];
    for (flags, expected) in cases {
        for source in [KeySource::Any, KeySource::ProviderOnly] {
            let sent = key(source, &format!("--model {flags}"), &all);
            assert_eq!(sent.as_deref(), expected, "{flags}");
        }
    }
    let error = resolve("--model m --base-url api.deepseek.com", &all[..1]).err().unwrap();
    assert!(error.to_string().contains("DEEPSEEK_API_KEY is not set"), "{error}");
}

#[test]
fn a_providers_key_follows_its_own_base_url_variable() {
    let directed = [("OPENAI_API_KEY", "o"), ("OPENAI_BASE_URL", "https://a.example/team/v1/")];
    let cases = [
        ("", true),
        (" --base-url a.example/team", true),
        (" --base-url a.example/team/v1/responses", true),
        (" --base-url a.example/other/v1", false),
        (" --base-url a.example:8443/team/v1", false),
        (" --base-url http://a.example/team/v1", false),
    ];
    for (flags, is_sent) in cases {
        let sent = key(KeySource::Any, &format!("--model m{flags}"), &directed);
        assert_eq!(sent.is_some(), is_sent, "{flags}");
    }
}

#[test]
fn among_several_providers_none_gets_a_key_that_was_not_meant_for_it() {
    let all = [("SNAKE_MCP_API_KEY", "s"), ("OPENAI_API_KEY", "o"), ("MINE", "m")];
    let stranger = "--model m --base-url a.example";
    assert_eq!(key(KeySource::Any, stranger, &all).unwrap(), "s");
    assert_eq!(key(KeySource::ProviderOnly, stranger, &all), None);
    assert_eq!(key(KeySource::Variable("MINE".into()), stranger, &all).unwrap(), "m");
    assert_eq!(key(KeySource::ProviderOnly, "--model gpt", &all).unwrap(), "o");
    assert!(resolve_with(KeySource::ProviderOnly, "--model claude-x", &all).is_err());
    assert!(resolve_with(KeySource::Variable("UNSET".into()), stranger, &all).is_err());
}

#[test]
fn only_a_hosted_provider_needs_a_key() {
    assert!(resolve("--model gpt", &[]).is_err());
    assert_eq!(key(KeySource::Any, "--model m --base-url localhost:1", &[]), None);
}

#[test]
fn a_key_that_cannot_be_a_header_is_rejected_without_being_quoted() {
    let error = resolve("--model gpt", &[("OPENAI_API_KEY", "sk-one two")]).err().unwrap();
    let message = error.to_string();
    assert!(message.starts_with("OPENAI_API_KEY holds a space"), "{message}");
    assert!(!message.contains("sk-one"), "{message}");
}
