//! Putting a reply's calls together from the pieces of a stream.
//!
//! Gateways cut, number and repeat the pieces in many ways. Whatever they do, a call that the model
//! made once must come out once, since a second one is a second move.

use serde_json::Value;

use super::message::{JsonObject, ToolCall};

/// One event's part of a call. Any field may be empty.
#[derive(Default)]
pub struct Piece<'a> {
    pub index: Option<u64>,
    pub id: &'a str,
    pub name: &'a str,
    pub arguments: &'a str,
    pub echo: JsonObject,
}

/// The calls of one reply, as their pieces arrive.
#[derive(Default)]
pub struct Calls(Vec<PartialCall>);

struct PartialCall {
    index: Option<u64>,
    /// All but its arguments.
    call: ToolCall,
    arguments: Vec<String>,
}

impl Calls {
    pub fn add(&mut self, piece: Piece<'_>) {
        let place = self.place_of(&piece).unwrap_or_else(|| {
            // With no id of its own, it may turn out to repeat the call that had its index.
            let earlier = self.0.iter().rfind(|it| it.index == piece.index && piece.id.is_empty());
            let call = ToolCall {
                id: earlier.map(|it| it.call.id.clone()).unwrap_or_default(),
                ..ToolCall::default()
            };
            self.0.push(PartialCall { index: piece.index, call, arguments: Vec::new() });
            self.0.len() - 1
        });
        let PartialCall { call, arguments, .. } = &mut self.0[place];
        if call.id.is_empty() {
            call.id.push_str(piece.id);
        }
        // A name comes whole, again and again, or in parts.
        call.name.push_str(piece.name.strip_prefix(&call.name).unwrap_or(piece.name));
        arguments.extend(Some(piece.arguments.to_owned()).filter(|text| !text.is_empty()));
        call.echo.extend(piece.echo);
    }

    /// The call that `piece` continues. Some servers send no index, some give every call the same
    /// one, and some give every piece its own.
    fn place_of(&self, piece: &Piece<'_>) -> Option<usize> {
        let last = |is_it: &dyn Fn(&PartialCall) -> bool| self.0.iter().rposition(is_it);
        let by_index = || last(&|it| piece.index.is_some() && it.index == piece.index);
        let by_id = || last(&|it| !piece.id.is_empty() && it.call.id == piece.id);
        let latest = self.0.len().checked_sub(1);
        if piece.name.is_empty() {
            return by_index().or_else(by_id).or(latest.filter(|_| piece.id.is_empty()));
        }
        let place = if piece.index.is_some() { by_index() } else { by_id().or(latest) }?;
        let PartialCall { call, arguments, .. } = &self.0[place];
        let has_same_id = piece.id.is_empty() || piece.id == call.id;
        let continues = match call.name == piece.name {
            true => has_same_id && filled_object(&arguments.concat()).is_none(),
            false => has_same_id && piece.index.is_some() && arguments.is_empty(),
        };
        (continues || call.name.is_empty()).then_some(place)
    }

    pub fn finish(self) -> Vec<ToolCall> {
        let mut distinct: Vec<PartialCall> = Vec::new();
        for next in self.0 {
            let latest = distinct.iter_mut().rfind(|earlier| earlier.has_identity_of(&next));
            match latest.filter(|latest| latest.agrees_with(&next)) {
                Some(earlier) => earlier.absorb(next),
                None => distinct.push(next),
            }
        }
        distinct
            .into_iter()
            .map(|it| ToolCall { arguments: join(&it.arguments), ..it.call })
            .collect()
    }
}

impl PartialCall {
    fn has_identity_of(&self, other: &Self) -> bool {
        self.call.id == other.call.id && (!self.call.id.is_empty() || self.index == other.index)
    }

    /// Some servers give all calls one id, so two that ask for different things are still two.
    fn agrees_with(&self, other: &Self) -> bool {
        let [first, second] = [self, other].map(|it| filled_object(&join(&it.arguments)));
        (self.call.name == other.call.name || other.call.name.is_empty())
            && first.zip(second).is_none_or(|(first, second)| first == second)
    }

    fn absorb(&mut self, other: Self) {
        self.call.echo.extend(other.call.echo);
        if filled_object(&join(&other.arguments)).is_some() {
            self.arguments = other.arguments;
        } else if filled_object(&join(&self.arguments)).is_none() {
            self.arguments.extend(other.arguments);
        }
    }
}

/// The arguments that `pieces` carry. If no reading is JSON, they are left as they came.
fn join(pieces: &[String]) -> String {
    // An empty object before the real one only held its place.
    let real = &pieces[pieces.iter().position(|it| it.trim() != "{}").unwrap_or(0)..];
    let json = |text: Option<String>| text.filter(|text| is_json(text));
    json(once_each(real))
        .or_else(|| json(Some(real.concat())))
        .or_else(|| only_object(&real.concat()))
        .or_else(|| last_start(real))
        .unwrap_or_else(|| pieces.concat())
}

/// Every piece came twice. One that only some do is the model's own, such as `"up",`.
fn once_each(pieces: &[String]) -> Option<String> {
    let (pairs, []) = pieces.as_chunks::<2>() else { return None };
    pairs.iter().map(|[first, second]| (first == second).then_some(first.as_str())).collect()
}

/// The whole came more than once.
fn only_object(text: &str) -> Option<String> {
    let objects = serde_json::Deserializer::from_str(text).into_iter::<JsonObject>();
    let mut objects: Vec<_> = objects.collect::<Result<_, _>>().ok()?;
    objects.retain(|object| !object.is_empty());
    objects.dedup();
    let is_one = objects.len() <= 1 && !text.trim().is_empty();
    is_one.then(|| Value::from(objects.pop().unwrap_or_default()).to_string())
}

/// The text began again, once or with every piece.
fn last_start(pieces: &[String]) -> Option<String> {
    let starts = (1..pieces.len()).filter(|&start| pieces[start].trim_start().starts_with('{'));
    starts.rev().find_map(|start| {
        let again = pieces[start..].concat();
        let has_grown = pieces[..start].iter().all(|earlier| again.starts_with(earlier));
        let is_repeat = has_grown || again.starts_with(&pieces[..start].concat());
        (is_repeat && is_json(&again)).then_some(again)
    })
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// `text` as an object, if it is a whole one with something in it.
pub fn filled_object(text: &str) -> Option<JsonObject> {
    serde_json::from_str(text).ok().filter(|object: &JsonObject| !object.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    type Stream<'a> = [(Option<u64>, &'a str, &'a str, &'a str)];

    const UP: &str = r#"{"to":"up"}"#;
    const LEFT: &str = r#"{"to":"left"}"#;
    const ZERO: Option<u64> = Some(0);
    const ONE: Option<u64> = Some(1);

    fn calls(stream: &Stream) -> Vec<String> {
        let mut calls = Calls::default();
        for &(index, id, name, arguments) in stream {
            calls.add(Piece { index, id, name, arguments, ..Piece::default() });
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
            ("an index a piece", &[(ZERO, "x", "go", start), (ONE, "", "", end)]),
            ("an id a piece", &[(ZERO, "x", "go", start), (ZERO, "y", "", end)]),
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
    fn two_calls_stay_two() {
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
    fn a_path_keeps_its_steps_wherever_it_is_cut_and_however_it_is_repeated() {
        let path = r#"{"to":["up","up","up"],"then":{}}"#;
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let mut cuts: Vec<_> =
                (0..random.usize(..8)).map(|_| random.usize(..path.len())).collect();
            cuts.extend([0, path.len()]);
            cuts.sort_unstable();
            cuts.dedup();
            let pieces: Vec<_> = cuts.windows(2).map(|cut| &path[cut[0]..cut[1]]).collect();
            let streams = [
                pieces.clone(),
                pieces.repeat(2),
                pieces.iter().flat_map(|&piece| [piece; 2]).collect(),
                cuts.iter().map(|&cut| &path[..cut]).collect(),
                [&["{}"], &pieces[..], &[path]].concat(),
                [&pieces[..random.usize(..pieces.len())], &pieces].concat(),
            ];
            for (stream, name) in streams.iter().flat_map(|it| [(it, ""), (it, "go")]) {
                let mut named = vec![(ZERO, "x", "go", "")];
                named.extend(stream.iter().map(|&piece| (ZERO, "", name, piece)));
                assert_eq!(calls(&named), [format!("go {path}")], "{named:?}");
            }
        }
    }

    #[test]
    fn arguments_that_are_broken_are_not_guessed_at() {
        for pieces in [[r#"{"to":"#, r#"{"x":1}"#], [UP, LEFT]] {
            let stream = [(ZERO, "x", "go", pieces[0]), (ZERO, "", "", pieces[1])];
            assert_eq!(calls(&stream), [format!("go {}", pieces.concat())]);
        }
    }
}
