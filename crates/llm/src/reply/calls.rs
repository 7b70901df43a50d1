//! Assembling a reply's tool calls from the fragments of a stream.
//!
//! Gateways split, number and repeat the fragments in many ways. Whatever they do, a call that the
//! model made once must come out once, because a duplicate would be a second move.

use serde_json::Value;

use crate::{JsonObject, ToolCall, json::non_empty_object};

/// One event's part of a tool call. Any field may be empty.
#[derive(Default)]
pub struct Fragment<'a> {
    pub index: Option<u64>,
    pub id: &'a str,
    pub name: &'a str,
    pub arguments: &'a str,
    pub echo: JsonObject,
}

/// The tool calls of one reply, as their fragments arrive.
#[derive(Default)]
pub struct CallAssembler {
    calls: Vec<PartialCall>,
}

struct PartialCall {
    index: Option<u64>,
    /// The call so far, without its arguments.
    call: ToolCall,
    /// The non-empty fragments of the arguments, in the order of their arrival.
    arguments: Vec<String>,
}

impl CallAssembler {
    pub fn add(&mut self, fragment: Fragment<'_>) {
        let slot = self.continued_by(&fragment).unwrap_or_else(|| self.start_call(&fragment));
        let PartialCall { call, arguments, .. } = &mut self.calls[slot];
        if call.id.is_empty() {
            call.id.push_str(fragment.id);
        }
        // A name may come once, be repeated in every fragment, or be split over several.
        call.name.push_str(fragment.name.strip_prefix(&call.name).unwrap_or(fragment.name));
        if !fragment.arguments.is_empty() {
            arguments.push(fragment.arguments.to_owned());
        }
        call.echo.extend(fragment.echo);
    }

    /// Returns the calls in order, with each duplicate merged into the call that it repeats.
    pub fn finish(self) -> Vec<ToolCall> {
        let mut distinct: Vec<PartialCall> = Vec::new();
        for next in self.calls {
            match distinct.iter_mut().rfind(|earlier| earlier.has_identity_of(&next)) {
                Some(earlier) if earlier.agrees_with(&next) => earlier.merge(next),
                _ => distinct.push(next),
            }
        }
        let complete = |partial: PartialCall| ToolCall {
            arguments: join_arguments(&partial.arguments),
            ..partial.call
        };
        distinct.into_iter().map(complete).collect()
    }

    /// The slot of the call that `fragment` continues, or `None` if it starts a new call. Some
    /// servers send no index, some give every call the same one, and some give each fragment its
    /// own.
    fn continued_by(&self, fragment: &Fragment<'_>) -> Option<usize> {
        let has_id = !fragment.id.is_empty();
        let has_index = fragment.index.is_some();
        let by_index =
            || self.calls.iter().rposition(|partial| has_index && partial.index == fragment.index);
        let by_id =
            || self.calls.iter().rposition(|partial| has_id && partial.call.id == fragment.id);
        let latest = self.calls.len().checked_sub(1);
        if fragment.name.is_empty() {
            return by_index().or_else(|| if has_id { by_id() } else { latest });
        }

        // A fragment with a name may just as well start the next call.
        let slot = if has_index { by_index() } else { by_id().or(latest) }?;
        let PartialCall { call, arguments, .. } = &self.calls[slot];
        let has_same_id = !has_id || fragment.id == call.id;
        let continues = if call.name == fragment.name {
            has_same_id && non_empty_object(&arguments.concat()).is_none()
        } else {
            has_same_id && has_index && arguments.is_empty()
        };
        (continues || call.name.is_empty()).then_some(slot)
    }

    /// Adds an empty call for `fragment`, and returns its slot.
    fn start_call(&mut self, fragment: &Fragment<'_>) -> usize {
        let mut call = ToolCall::default();
        // A fragment without an id may turn out to repeat the last call that had its index.
        if fragment.id.is_empty()
            && let Some(earlier) =
                self.calls.iter().rfind(|earlier| earlier.index == fragment.index)
        {
            call.id.clone_from(&earlier.call.id);
        }
        self.calls.push(PartialCall { index: fragment.index, call, arguments: Vec::new() });
        self.calls.len() - 1
    }
}

impl PartialCall {
    /// Whether both have the same id or, if they have none, the same index.
    fn has_identity_of(&self, other: &Self) -> bool {
        self.call.id == other.call.id && (!self.call.id.is_empty() || self.index == other.index)
    }

    /// Whether the names and arguments do not conflict. Some servers give all calls one id, so two
    /// calls that ask for different things must stay two.
    fn agrees_with(&self, other: &Self) -> bool {
        let both_arguments = self.complete_arguments().zip(other.complete_arguments());
        (self.call.name == other.call.name || other.call.name.is_empty())
            && both_arguments.is_none_or(|(ours, theirs)| ours == theirs)
    }

    fn merge(&mut self, duplicate: Self) {
        if duplicate.complete_arguments().is_some() {
            self.arguments = duplicate.arguments;
        } else if self.complete_arguments().is_none() {
            self.arguments.extend(duplicate.arguments);
        }
        self.call.echo.extend(duplicate.call.echo);
    }

    fn complete_arguments(&self) -> Option<JsonObject> {
        non_empty_object(&join_arguments(&self.arguments))
    }
}

/// Joins the fragments of a call's arguments, and undoes whichever repetition keeps them from being
/// JSON. If no reading is JSON, they are concatenated as they came.
fn join_arguments(fragments: &[String]) -> String {
    // An empty object before the real arguments is only a placeholder.
    let start = fragments.iter().position(|fragment| fragment.trim() != "{}").unwrap_or(0);
    let real = &fragments[start..];
    without_doubled_fragments(real)
        .filter(|text| is_json(text))
        .or_else(|| Some(real.concat()).filter(|text| is_json(text)))
        .or_else(|| without_repeated_objects(&real.concat()))
        .or_else(|| from_last_restart(real))
        .unwrap_or_else(|| fragments.concat())
}

/// Reads a stream in which every fragment came twice. If only some did, the model itself repeated
/// them, as it does with `"up",` in a path.
fn without_doubled_fragments(fragments: &[String]) -> Option<String> {
    let (pairs, []) = fragments.as_chunks::<2>() else { return None };
    pairs.iter().map(|[first, second]| (first == second).then_some(first.as_str())).collect()
}

/// Reads a stream in which the whole object came more than once.
fn without_repeated_objects(text: &str) -> Option<String> {
    let objects = serde_json::Deserializer::from_str(text).into_iter::<JsonObject>();
    let mut objects: Vec<_> = objects.collect::<Result<_, _>>().ok()?;
    objects.retain(|object| !object.is_empty());
    objects.dedup();
    let is_one_object = objects.len() <= 1 && !text.trim().is_empty();
    is_one_object.then(|| Value::from(objects.pop().unwrap_or_default()).to_string())
}

/// Reads a stream in which the text restarted from its beginning, once or with every fragment.
fn from_last_restart(fragments: &[String]) -> Option<String> {
    let starts = (1..fragments.len()).filter(|&i| fragments[i].trim_start().starts_with('{'));
    starts.rev().find_map(|start| {
        let (before, after) = fragments.split_at(start);
        let text = after.concat();
        let is_cumulative = before.iter().all(|earlier| text.starts_with(earlier));
        let is_restart = is_cumulative || text.starts_with(&before.concat());
        (is_restart && is_json(&text)).then_some(text)
    })
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fragments, each as its index, id, name and arguments.
    type Stream<'a> = [(Option<u64>, &'a str, &'a str, &'a str)];

    const UP: &str = r#"{"to":"up"}"#;
    const LEFT: &str = r#"{"to":"left"}"#;
    const ZERO: Option<u64> = Some(0);
    const ONE: Option<u64> = Some(1);

    fn calls(stream: &Stream) -> Vec<String> {
        let mut calls = CallAssembler::default();
        for &(index, id, name, arguments) in stream {
            calls.add(Fragment { index, id, name, arguments, ..Fragment::default() });
        }
        calls.finish().iter().map(|call| format!("{} {}", call.name, call.arguments)).collect()
    }

    #[test]
    fn one_call_comes_out_once() {
        let (start, end) = UP.split_at(5);
        let streams: [(&str, &Stream); 13] = [
            ("two indexes", &[(ZERO, "x", "go", UP), (ONE, "x", "go", UP)]),
            ("announced first", &[(ZERO, "x", "go", ""), (ONE, "x", "go", UP)]),
            ("split over indexes", &[(ZERO, "x", "go", start), (ONE, "x", "go", end)]),
            ("an index a fragment", &[(ZERO, "x", "go", start), (ONE, "", "", end)]),
            ("an id a fragment", &[(ZERO, "x", "go", start), (ZERO, "y", "", end)]),
            ("{} before", &[(ZERO, "x", "go", "{}"), (ZERO, "", "", start), (ZERO, "", "", end)]),
            ("{} after", &[(ZERO, "x", "go", UP), (ZERO, "", "", "{}")]),
            ("named at the end", &[(ZERO, "x", "go", UP), (ZERO, "x", "go", "")]),
            (
                "whole at the end",
                &[(ZERO, "x", "go", start), (ZERO, "", "", end), (ZERO, "", "", UP)],
            ),
            ("growing", &[(ZERO, "x", "go", "{"), (ZERO, "", "", start), (ZERO, "", "", UP)]),
            (
                "begun again",
                &[(ZERO, "x", "go", start), (ZERO, "x", "go", start), (ZERO, "", "", end)],
            ),
            ("no id or index", &[(None, "", "go", UP), (None, "", "go", UP)]),
            ("a name in parts", &[(ZERO, "x", "g", ""), (ZERO, "", "o", UP)]),
        ];
        for (case, stream) in streams {
            assert_eq!(calls(stream), [format!("go {UP}")], "{case}");
        }
    }

    #[test]
    fn different_calls_stay_apart() {
        let (start, end) = UP.split_at(5);
        let streams: [&Stream; 6] = [
            &[(ZERO, "x", "go", start), (ONE, "y", "go", LEFT), (ZERO, "", "", end)],
            &[(None, "x", "go", start), (None, "y", "go", LEFT), (None, "x", "", end)],
            &[(ZERO, "x", "go", start), (ZERO, "x", "go", end), (ZERO, "y", "go", LEFT)],
            &[(None, "", "go", UP), (None, "", "go", LEFT)],
            &[(ZERO, "x", "go", UP), (ONE, "x", "go", LEFT)],
            &[(ZERO, "x", "go", UP), (ZERO, "x", "go", LEFT)],
        ];
        for stream in streams {
            assert_eq!(calls(stream), [format!("go {UP}"), format!("go {LEFT}")], "{stream:?}");
        }
        for (first, second) in [("x", "y"), ("", "")] {
            assert_eq!(calls(&[(ZERO, first, "go", UP), (ONE, second, "go", UP)]).len(), 2);
        }
    }

    #[test]
    fn calls_that_share_one_id_may_come_back_to_the_first() {
        let stream = [(ZERO, "0", "go", UP), (ONE, "0", "go", LEFT), (Some(2), "0", "go", UP)];
        assert_eq!(calls(&stream).len(), 3);
    }

    #[test]
    fn a_path_keeps_its_steps_wherever_it_is_split_and_however_it_is_repeated() {
        let path = r#"{"to":["up","up","up"],"then":{}}"#;
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let mut cuts: Vec<_> =
                (0..random.usize(..8)).map(|_| random.usize(..path.len())).collect();
            cuts.extend([0, path.len()]);
            cuts.sort_unstable();
            cuts.dedup();
            let fragments: Vec<_> = cuts.windows(2).map(|cut| &path[cut[0]..cut[1]]).collect();
            let streams = [
                fragments.clone(),
                fragments.repeat(2),
                fragments.iter().flat_map(|&fragment| [fragment; 2]).collect(),
                cuts.iter().map(|&cut| &path[..cut]).collect(),
                [&["{}"], &fragments[..], &[path]].concat(),
                [&fragments[..random.usize(..fragments.len())], &fragments].concat(),
            ];
            for (stream, name) in streams.iter().flat_map(|stream| [(stream, ""), (stream, "go")]) {
                let mut named = vec![(ZERO, "x", "go", "")];
                named.extend(stream.iter().map(|&fragment| (ZERO, "", name, fragment)));
                assert_eq!(calls(&named), [format!("go {path}")], "{named:?}");
            }
        }
    }

    #[test]
    fn broken_arguments_are_left_as_they_came() {
        for fragments in [[r#"{"to":"#, r#"{"x":1}"#], [UP, LEFT]] {
            let stream = [(ZERO, "x", "go", fragments[0]), (ZERO, "", "", fragments[1])];
            assert_eq!(calls(&stream), [format!("go {}", fragments.concat())]);
        }
    }
}
