use clap::{Arg, Args, Command, FromArgMatches};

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
    let environment =
        |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned());
    Ok(provider.resolve(matches.get_one::<String>("model").unwrap(), environment)?.1)
}

#[test]
fn addresses_are_read_as_people_write_them() {
    let cases = [
        ("localhost:11434", Api::Openai, "http://localhost:11434/v1/chat/completions"),
        ("a.example/v1/", Api::Openai, "https://a.example/v1/chat/completions"),
        ("https://a.example/v4?v=1", Api::Openai, "https://a.example/v4/chat/completions?v=1"),
        ("http://a.example/chat/completions", Api::Openai, "http://a.example/chat/completions"),
        ("https://a.example/v1", Api::Anthropic, "https://a.example/v1/messages"),
        ("https://a.example/x", Api::Anthropic, "https://a.example/x/v1/messages"),
    ];
    for (typed, api, url) in cases {
        assert_eq!(endpoint_url(http::parse_url(typed).unwrap(), api).as_str(), url);
    }
    assert!(http::parse_url("ftp://a.example").is_err());
}

#[test]
fn openai_itself_is_asked_by_responses_unless_the_flags_mean_the_older_api() {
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
fn a_key_that_goes_to_a_stranger_or_in_the_clear_is_announced() {
    let cases = [
        ("OPENAI_API_KEY", "http://a.example:81", Some("http://a.example:81, unencrypted. If")),
        ("OPENAI_API_KEY", "https://a.example", Some("https://a.example. If")),
        ("SNAKE_MCP_API_KEY", "http://a.example", Some("http://a.example, unencrypted.")),
        ("SNAKE_MCP_API_KEY", "https://a.example", None),
        ("OPENAI_API_KEY", "https://api.openai.com/v1", None),
        ("OPENAI_API_KEY", "localhost:11434", None),
    ];
    for (variable, address, expected) in cases {
        let endpoint = resolve(&format!("--model m --base-url {address}"), &[(variable, "k")]);
        let warning = endpoint.unwrap().warning;
        assert_eq!(warning.is_some(), expected.is_some(), "{variable} {address}");
        assert!(warning.unwrap_or_default().contains(expected.unwrap_or_default()));
    }
}

#[test]
fn each_provider_gets_its_own_key() {
    let all = [("OPENAI_API_KEY", "o"), ("ANTHROPIC_API_KEY", "a"), ("DEEPSEEK_API_KEY", "d\n")];
    let key = |flags| resolve(flags, &all).unwrap().key.unwrap();
    assert_eq!(key("--model gpt"), "o");
    assert_eq!(key("--model claude-x"), "a");
    assert_eq!(key("--model m --base-url api.deepseek.com"), "d");

    let deepseek = "--model m --base-url api.deepseek.com";
    let error = resolve(deepseek, &all[..1]).err().unwrap().to_string();
    assert!(error.contains("DEEPSEEK_API_KEY is not set"), "{error}");
    let paired = [all[0], ("OPENAI_BASE_URL", "https://api.deepseek.com")];
    assert_eq!(resolve("--model m", &paired).unwrap().key.unwrap(), "o");
}

#[test]
fn among_several_providers_none_gets_a_key_that_was_not_meant_for_it() {
    let all = [("SNAKE_MCP_API_KEY", "s"), ("OPENAI_API_KEY", "o"), ("MINE", "m")];
    let key = |source, flags| resolve_with(source, flags, &all).map(|it| it.key);
    let (stranger, mine) = ("--model m --base-url a.example", KeySource::Variable("MINE".into()));
    assert_eq!(key(KeySource::ProviderOnly, stranger).unwrap(), None);
    assert_eq!(key(mine, stranger).unwrap().unwrap(), "m");
    assert_eq!(key(KeySource::ProviderOnly, "--model gpt").unwrap().unwrap(), "o");
    assert!(key(KeySource::ProviderOnly, "--model claude-x").is_err());
    assert!(key(KeySource::Variable("UNSET".into()), stranger).is_err());
}

#[test]
fn only_a_hosted_provider_needs_a_key() {
    assert!(resolve("--model gpt", &[]).is_err());
    assert!(resolve("--model m --base-url localhost:1", &[]).unwrap().key.is_none());
}
