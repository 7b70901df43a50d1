//! Collecting a provider's token counts from the events of one response.
//!
//! Providers report usage in different places, under different names, and at once or spread over
//! several events. Every event is therefore searched, whatever its API and even if it is an error.

use std::collections::HashMap;

use serde_json::Value;

use crate::Tokens;

/// Where an event may hold a usage object, as JSON pointers.
const USAGE_POINTERS: [&str; 9] = [
    "/choices/0/usage",
    "/choices/0/delta/usage",
    "/choices/0/message/usage",
    "/x_groq/usage",
    "/delta/usage",
    "/error/usage",
    "/message/usage",
    "/response/usage",
    "/usage",
];
/// The types of the events with which a generation begins.
const START_EVENTS: [&str; 2] = ["message_start", "response.created"];

// These are the names of each count. A dot leads into a nested object.
const INPUT: [&str; 2] = ["prompt_tokens", "input_tokens"];
const OUTPUT: [&str; 2] = ["completion_tokens", "output_tokens"];
const REASONING: [&str; 3] = [
    "completion_tokens_details.reasoning_tokens",
    "output_tokens_details.reasoning_tokens",
    "reasoning_tokens",
];
const CACHE_READ: [&str; 5] = [
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "cached_tokens",
    "prompt_cache_hit_tokens",
    "cache_read_input_tokens",
];
const CACHE_WRITE: [&str; 8] = [
    "prompt_tokens_details.cache_write_tokens",
    "prompt_tokens_details.cache_creation_tokens",
    "prompt_tokens_details.cache_creation_input_tokens",
    "input_tokens_details.cache_write_tokens",
    "input_tokens_details.cache_creation_tokens",
    "cache_write_tokens",
    "cache_creation_tokens",
    "cache_creation_input_tokens",
];
/// Anthropic's cache counts. Its `input_tokens` excludes them, whereas other APIs include theirs.
const ANTHROPIC_CACHE: [&str; 2] = ["cache_read_input_tokens", "cache_creation_input_tokens"];

/// The counts that a response has reported so far.
#[derive(Default)]
pub struct UsageCollector {
    /// The latest value of each count of the current generation. Counts are running totals.
    counts: HashMap<String, u64>,
    generation_id: Value,
    /// The tokens of the generations that a gateway abandoned and restarted. They are billed too.
    abandoned: Option<Tokens>,
}

impl UsageCollector {
    pub fn read(&mut self, event: &Value) {
        if START_EVENTS.iter().any(|kind| event["type"] == *kind) {
            let id = event.pointer("/message/id").unwrap_or(&event["response"]["id"]);
            if id.is_null() || *id != self.generation_id {
                self.abandoned = self.tokens();
                self.counts.clear();
                self.generation_id = id.clone();
            }
        }
        let usages =
            USAGE_POINTERS.iter().filter_map(|pointer| event.pointer(pointer)?.as_object());
        for (name, value) in usages.flatten() {
            self.record(name.clone(), value);
            for (detail, value) in value.as_object().into_iter().flatten() {
                self.record(format!("{name}.{detail}"), value);
            }
        }
    }

    /// The total so far, or `None` if the provider has counted nothing.
    pub fn tokens(&self) -> Option<Tokens> {
        Tokens::total([self.abandoned, self.current_generation()])
    }

    /// A zero is ignored, because gateways fill the counts that an event lacks with zeros.
    fn record(&mut self, name: String, value: &Value) {
        let count = value.as_f64().or_else(|| value.as_str()?.parse().ok());
        if let Some(count) = count.filter(|&count| count >= 1.0) {
            self.counts.insert(name, count as u64);
        }
    }

    /// The count under the first of `names` that has one, or zero.
    fn count(&self, names: &[&str]) -> u64 {
        names.iter().find_map(|&name| self.counts.get(name).copied()).unwrap_or(0)
    }

    fn current_generation(&self) -> Option<Tokens> {
        let cached_input = self.count(&CACHE_READ);
        let cache_write = self.count(&CACHE_WRITE);
        let cache = cached_input.saturating_add(cache_write);
        let stated_input = self.count(&INPUT);
        let is_anthropic_form =
            self.count(&["prompt_tokens"]) == 0 && self.count(&ANTHROPIC_CACHE) > 0;
        let mut input = if is_anthropic_form || cached_input > stated_input {
            stated_input.saturating_add(cache)
        } else if cache > stated_input {
            // Some gateways include cache reads in the prompt's count, but not cache writes.
            stated_input.saturating_add(cache_write)
        } else {
            stated_input
        };

        // Some providers count reasoning beside the output and not within it.
        let mut output = self.count(&OUTPUT);
        let reasoning = self.count(&REASONING);
        if reasoning > output {
            output = output.saturating_add(reasoning);
        }
        let total = self.count(&["total_tokens"]);
        if input == 0 && output > 0 {
            input = total.saturating_sub(output);
        }
        output = output.max(total.saturating_sub(input));
        (input > 0 || output > 0).then_some(Tokens { input, cached_input, cache_write, output })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The input, cache read, cache write and output counts of `events`.
    fn counted(events: &[Value]) -> Option<[u64; 4]> {
        let mut usage = UsageCollector::default();
        for event in events {
            usage.read(event);
        }
        let tokens = usage.tokens()?;
        Some([tokens.input, tokens.cached_input, tokens.cache_write, tokens.output])
    }

    #[test]
    fn counts_are_found_wherever_they_are_and_in_however_many_pieces() {
        let whole = json!({ "prompt_tokens": 100, "completion_tokens": 10 });
        let streams = [
            json!([{ "usage": whole }, { "usage": null }]),
            json!([{ "choices": [{ "usage": whole }] }]),
            json!([{ "choices": [{ "usage": whole }], "usage": whole }, { "usage": whole }]),
            json!([{ "x_groq": { "usage": whole } }]),
            json!([{ "error": { "message": "Overloaded" }, "usage": whole }]),
            json!([
                { "usage": { "prompt_tokens": 100 } },
                { "usage": { "completion_tokens": 10 } },
            ]),
            json!([
                { "usage": whole },
                { "usage": { "prompt_tokens": 0, "completion_tokens": 0 } },
            ]),
            json!([
                { "usage": { "prompt_tokens": 100, "completion_tokens": 3 } },
                { "usage": whole },
            ]),
            json!([{ "usage": { "prompt_tokens": "100", "completion_tokens": 10.0 } }]),
            json!([{ "usage": { "prompt_tokens": 100, "total_tokens": 110 } }]),
            json!([{ "response": { "usage": { "input_tokens": 100, "output_tokens": 10 } } }]),
            json!([
                {
                    "type": "message_start",
                    "message": { "usage": { "input_tokens": 100, "output_tokens": 1 } },
                },
                { "type": "message_delta", "usage": { "input_tokens": 0, "output_tokens": 10 } },
            ]),
        ];
        for stream in streams {
            assert_eq!(counted(stream.as_array().unwrap()), Some([100, 0, 0, 10]), "{stream}");
        }
        assert_eq!(counted(&[json!({ "usage": { "prompt_tokens": 0 } })]), None);
    }

    #[test]
    fn cached_input_is_counted_once_under_any_name() {
        let usages = [
            json!({
                "input_tokens": 10,
                "cache_read_input_tokens": 60, "cache_creation_input_tokens": 30,
            }),
            json!({
                "input_tokens": 100,
                "input_tokens_details": { "cached_tokens": 60, "cache_write_tokens": 30 },
            }),
            json!({
                "prompt_tokens": 100,
                "prompt_tokens_details": { "cached_tokens": 60, "cache_creation_tokens": 30 },
            }),
            json!({ "prompt_tokens": 100, "cached_tokens": 60, "cache_creation_input_tokens": 30 }),
            json!({
                "prompt_tokens": 70,
                "prompt_cache_hit_tokens": 60, "cache_creation_tokens": 30,
            }),
            json!({
                "prompt_tokens": 10,
                "cache_read_input_tokens": 60, "cache_creation_input_tokens": 30,
            }),
        ];
        for usage in usages {
            assert_eq!(counted(&[json!({ "usage": usage })]), Some([100, 60, 30, 0]), "{usage}");
        }
    }

    #[test]
    fn reasoning_is_counted_once_wherever_the_provider_puts_it() {
        let cases =
            [(10, 500, Some(610)), (10, 500, None), (510, 500, Some(610)), (500, 10, Some(610))];
        for (output, reasoning, total) in cases {
            let usage = json!({
                "prompt_tokens": 100,
                "completion_tokens": output,
                "completion_tokens_details": { "reasoning_tokens": reasoning },
                "total_tokens": total,
            });
            assert_eq!(counted(&[json!({ "usage": usage })]), Some([100, 0, 0, 510]));
        }
    }

    #[test]
    fn a_generation_that_restarted_is_billed_twice_but_a_repeated_event_is_not() {
        let usage = json!({ "input_tokens": 100, "output_tokens": 1 });
        let start =
            |id| json!({ "type": "message_start", "message": { "id": id, "usage": usage } });
        assert_eq!(counted(&[start("a"), start("b")]), Some([200, 0, 0, 2]));
        assert_eq!(counted(&[start("a"), start("a")]), Some([100, 0, 0, 1]));
    }
}
