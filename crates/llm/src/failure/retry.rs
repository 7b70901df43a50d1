//! How long to wait before a retry.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;

/// The longest delay that is honoured. A provider that asks for more has usually run out of a daily
/// quota, which the user should hear of at once.
pub const MAX_DELAY: Duration = Duration::from_secs(120);

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(30);
/// Rate limits count by the minute. This factor makes the default five retries outlast one.
const RATE_LIMIT_FACTOR: u32 = 6;
const MAX_RATE_LIMIT_BACKOFF: Duration = Duration::from_secs(60);

/// The exponential backoff before retry number `retry`, counted from 0.
pub fn backoff(retry: u8, is_rate_limit: bool) -> Duration {
    let doubled = FIRST_BACKOFF * (1 << retry.min(8));
    let delay = if is_rate_limit {
        (doubled * RATE_LIMIT_FACTOR).min(MAX_RATE_LIMIT_BACKOFF)
    } else {
        doubled.min(MAX_BACKOFF)
    };
    // Jitter keeps parallel games from all retrying at once.
    delay.mul_f64(0.75 + fastrand::f64() / 4.0)
}

/// The delay in `Retry-After-Ms`, or else in `Retry-After` as seconds or as a date.
pub fn delay_in_headers(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let until_date = |text| {
        let date = httpdate::parse_http_date(text).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    };
    if let Some(delay) = header("retry-after-ms").and_then(seconds) {
        return Some(delay / 1000);
    }
    let text = header("retry-after")?;
    seconds(text).or_else(|| until_date(text))
}

/// The delay that an error's body asks for, in a field or in a sentence. `body` is in lower case.
pub fn delay_in_body(body: &str) -> Option<Duration> {
    let is_separator = |c: char| !c.is_alphanumeric() && c != '.';
    let parse = |text: &str| humantime::parse_duration(text).ok();
    ["retrydelay", "retry in", "retry after", "try again in"].into_iter().find_map(|phrase| {
        let (_, after) = body.split_once(phrase)?;
        let words = after.split(is_separator).filter(|word| !word.is_empty());
        let words: Vec<_> = words.take(2).map(|word| word.trim_end_matches('.')).collect();
        // The delay is one word, as in "20s", or two, as in "7 seconds".
        parse(words.first()?).or_else(|| parse(&words.concat()))
    })
}
