//! The flags that take a length of time, such as `games prune --older-than`.

use std::time::Duration;

/// Units that some people write for months and others for minutes or milliseconds.
const AMBIGUOUS_UNITS: [&str; 2] = ["m", "ms"];

/// Parses a time such as `30d` or `6months`. One that could be read in two ways is rejected.
pub fn parse(text: &str) -> Result<Duration, String> {
    let mut units = text.split(|c: char| !c.is_alphabetic());
    let is_ambiguous =
        |unit: &&str| AMBIGUOUS_UNITS.iter().any(|ambiguous| unit.eq_ignore_ascii_case(ambiguous));
    if let Some(unit) = units.find(is_ambiguous) {
        return Err(format!(
            "the unit `{unit}` is ambiguous. Write it out, as in 6months or 6minutes"
        ));
    }
    if !text.contains(char::is_alphabetic) {
        return Err("a length of time needs a unit, as in 12h, 30d or 6months".to_owned());
    }
    humantime::parse_duration(text).map_err(|error| match error {
        // The library's own message recommends `m` and `M`.
        humantime::DurationError::UnknownUnit { .. } => {
            "the units are seconds, minutes, hours, days, weeks, months and years".to_owned()
        }
        other => other.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_with_one_reading_is_parsed() {
        let day = 24 * 3600;
        let cases = [
            ("0s", 0),
            ("6min", 360),
            ("6 minutes", 360),
            ("12h", day / 2),
            ("30d", 30 * day),
            ("1w 2d", 9 * day),
            ("12months", 12 * 2_630_016),
        ];
        for (text, seconds) in cases {
            assert_eq!(parse(text), Ok(Duration::from_secs(seconds)), "{text}");
        }
    }

    #[test]
    fn any_other_age_is_rejected_with_the_cause() {
        let ambiguous = ["6m", "6M", "6 m", "1y6m", "1.5m", "6ms", "6m 2d"];
        for text in ambiguous {
            assert!(parse(text).unwrap_err().contains("ambiguous"), "{text}");
        }
        for text in ["", "0", "30", "2024-01-01", "6mo", "6个月"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
