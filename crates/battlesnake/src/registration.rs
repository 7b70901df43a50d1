//! The `--bot NAME=URL` flag.

use std::str::FromStr;

use reqwest::Url;
use snake_shared::names;
use snake_solver::bots::BuiltInBot;

/// A bot's name and address, parsed from `NAME=URL`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registration {
    pub name: String,
    pub url: Url,
}

impl FromStr for Registration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = "write it as NAME=URL, such as mine=http://localhost:8000";
        let (name, url) = text.split_once('=').ok_or(malformed)?;
        let name = names::player_name(name).ok_or(malformed)?;
        if BuiltInBot::from_name(&name).is_some() {
            return Err(format!("{name} is a built-in bot: choose another name"));
        }
        match Url::parse(url.trim()) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Self { name, url }),
            _ => Err("the URL must begin with http:// or https://".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_ends_at_the_first_equals_sign() {
        let registration: Registration = " mine = https://a.example/?key=1".parse().unwrap();
        assert_eq!(registration.name, "mine");
        assert_eq!(registration.url.as_str(), "https://a.example/?key=1");
    }

    #[test]
    fn an_invalid_registration_is_rejected_with_its_cause() {
        let cases = [
            ("http://a.example", "write it as NAME=URL"),
            ("=http://a.example", "write it as NAME=URL"),
            ("random=http://a.example", "random is a built-in bot"),
            ("mine=localhost:8000", "the URL must begin with"),
            ("mine=ftp://a.example", "the URL must begin with"),
        ];
        for (text, cause) in cases {
            let error = text.parse::<Registration>().unwrap_err();
            assert!(error.starts_with(cause), "{text}: {error}");
        }
    }
}
