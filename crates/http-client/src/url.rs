//! Parsing and comparing addresses.

use std::net::IpAddr;

use anyhow::ensure;
use reqwest::Url;

/// Parses an address. Without a scheme it is `https`, or `http` for an IP address or a name that
/// has no dot.
///
/// # Errors
///
/// Fails if `text` is not a URL, or has a scheme other than `http` or `https`.
pub fn parse_url(text: &str) -> anyhow::Result<Url> {
    let text = text.trim();
    if text.contains("://") {
        let url = Url::parse(text)?;
        ensure!(matches!(url.scheme(), "http" | "https"), "it must start with http:// or https://");
        return Ok(url);
    }
    let url = Url::parse(&format!("http://{text}"))?;
    let is_public_name = url.domain().is_some_and(|domain| domain.contains('.'));
    Ok(if is_public_name { Url::parse(&format!("https://{text}"))? } else { url })
}

/// Whether `url` names this machine, as `localhost` or by a loopback address.
pub fn is_loopback(url: &Url) -> bool {
    let hostname = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    hostname == "localhost" || hostname.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// The host and port of `url`, which identify a server process. `localhost` and `[::1]` are written
/// as `127.0.0.1`.
pub fn authority(url: &Url) -> String {
    let hostname = match url.host_str().unwrap_or_default() {
        "localhost" | "[::1]" => "127.0.0.1",
        other => other,
    };
    format!("{hostname}:{}", url.port_or_known_default().unwrap_or_default())
}

/// A short hash that tells one address from another without revealing any secret that it holds.
/// Evaluation results store it, so it must never change.
pub fn fingerprint(url: &Url) -> String {
    let path = url.path().trim_end_matches('/');
    let address = format!("{}{path}?{}", authority(url), url.query().unwrap_or_default());
    let hash = ring::digest::digest(&ring::digest::SHA256, address.as_bytes());
    hash.as_ref()[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_scheme_is_https_only_for_a_public_name() {
        let cases = [
            (" a.example/v1 ", "https://a.example/v1", false),
            ("http://a.example", "http://a.example/", false),
            ("gpu-box:8000", "http://gpu-box:8000/", false),
            ("192.0.2.1:8000", "http://192.0.2.1:8000/", false),
            ("localhost:11434", "http://localhost:11434/", true),
            ("[::1]:1", "http://[::1]:1/", true),
        ];
        for (text, expected, is_local) in cases {
            let url = parse_url(text).unwrap();
            assert_eq!(url.as_str(), expected);
            assert_eq!(is_loopback(&url), is_local, "{text}");
        }
        assert!(parse_url("ftp://a.example").is_err());
    }

    #[test]
    fn a_fingerprint_ignores_spelling_and_nothing_else() {
        let fingerprint = |text| fingerprint(&parse_url(text).unwrap());
        for same in ["localhost:1/a", "127.0.0.1:1/a/", "[::1]:1/a"] {
            assert_eq!(fingerprint(same), "0386ff06", "{same}");
        }
        for other in ["localhost:2/a", "localhost:1/b", "localhost:1/a?key=1"] {
            assert_ne!(fingerprint(other), fingerprint("localhost:1/a"), "{other}");
        }
    }
}
