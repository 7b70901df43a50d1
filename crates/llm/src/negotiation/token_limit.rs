//! The limit on a reply's tokens, when the user has set none.
//!
//! A model may then write as much as its provider allows. However, Anthropic's API requires a
//! number, and so does a budget. Only the provider knows its maximum, so the limit starts high and
//! is lowered whenever the provider rejects it.

use crate::failure::Failure;

/// The longest reply of any Claude model.
pub const ANTHROPIC_MAXIMUM: u32 = 128_000;
/// Nearly every model accepts this, so it is tried when a rejection gives no cause.
pub const WIDELY_ACCEPTED: u32 = 8192;
/// A number below this in a rejection is more likely a status code or the prompt's length.
const MIN_NAMED_MAXIMUM: u32 = 4000;
/// No lower limit is tried.
const MIN_TRIED: u32 = 512;

/// Keywords by which a rejection refers to the limit.
const LIMIT_KEYWORDS: [&str; 8] = [
    "max_tokens",
    "max_completion_tokens",
    "max_output_tokens",
    "max_new_tokens",
    "maxoutputtokens",
    "max tokens",
    "output tokens",
    "in the completion",
];

/// Keywords by which a rejection says that a value is too high.
const TOO_HIGH_KEYWORDS: [&str; 13] = [
    "large",
    "exceed",
    "range",
    "less than",
    "at most",
    "maximum",
    "greater",
    "between",
    "limit",
    "too ",
    "> ",
    "<=",
    "范围",
];

/// A lower limit to try, if `failure` says that the limit `sent` was too high.
pub fn lowered(sent: u32, failure: &Failure) -> Option<u32> {
    let is_about_its_value =
        failure.mentions(&LIMIT_KEYWORDS) && failure.mentions(&TOO_HIGH_KEYWORDS);
    if !is_about_its_value || failure.is_rate_limit() {
        return None;
    }
    // A comma may group thousands or separate two numbers, so both readings are searched.
    let digits = format!("{} {}", failure.message, failure.message.replace(',', ""));
    let numbers = digits.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok());
    let named = numbers.filter(|number| (MIN_NAMED_MAXIMUM..sent).contains(number)).max();
    // Where the limit shares a context window with the prompt, the number may be the prompt's
    // length.
    let next = match named {
        Some(named) if !failure.mentions(&["context"]) => named,
        _ => sent / 2,
    };
    (next >= MIN_TRIED).then_some(next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_maximum_that_a_rejection_names_is_tried_next() {
        let cases = [
            (
                128_000,
                "max_tokens: 128000 > 64000, the most output tokens for m-20250929",
                Some(64_000),
            ),
            (128_000, "The valid range of max_tokens is [1, 8,192]", Some(8192)),
            (
                128_000,
                "input and max_tokens exceed the context: 5000 + 128000 > 131072",
                Some(64_000),
            ),
            (16_000, "The valid range of max_tokens is [1,8192]", Some(8192)),
            (512, "max_tokens is too large", None),
            (8192, "max_tokens is not supported. Use max_completion_tokens instead.", None),
            (8192, "No such model", None),
        ];
        for (sent, message, next) in cases {
            let failure = Failure::example(400, message);
            assert_eq!(lowered(sent, &failure), next, "{message}");
        }
    }
}
