//! The arguments of the real tools, as models and clients send them.

use serde_json::json;

use super::{common::VIEW, *};
use crate::tools::Tool;

/// Reads a call as the relay does, and returns the tool's own arguments or the refusal's text.
fn coerced(tool: &str, arguments: &Value) -> Result<Value, String> {
    let spec = Tool::named(tool).unwrap().spec;
    let raw = arguments.as_object().unwrap();
    let checked = UnknownArguments::of(spec, raw).refuse_mistakes();
    checked.and_then(|()| coerce(spec, raw)).map_err(|refusal| refusal.to_string())
}

#[track_caller]
fn assert_coerced(cases: &[(&str, Value, Value)]) {
    for (tool, arguments, expected) in cases {
        assert_eq!(coerced(tool, arguments).as_ref(), Ok(expected), "{tool} {arguments}");
    }
}

#[test]
fn loose_values_are_read_as_they_were_meant() {
    assert_coerced(&[
        ("start_game", json!({"width": "12"}), json!({"width": 12})),
        ("start_game", json!({"width": 12.0, "height": " 9 "}), json!({"width": 12, "height": 9})),
        ("start_game", json!({"seed": null, "player": " "}), json!({})),
        ("start_game", json!({"player": 7}), json!({"player": "7"})),
        ("start_game", json!({"seed": "9007199254740991"}), json!({"seed": (1u64 << 53) - 1})),
        ("auto_path_find", json!({"enabled": "False"}), json!({"enabled": false})),
        ("auto_path_find", json!({"enabled": 1}), json!({"enabled": true})),
        ("move_step", json!({"direction": "Up"}), json!({"direction": "up"})),
        ("move_step", json!({"direction": " LEFT "}), json!({"direction": "left"})),
        ("move_step", json!({"direction": "上"}), json!({"direction": "up"})),
        ("move_path", json!({"directions": "[\"down\"]"}), json!({"directions": ["down"]})),
        ("move_path", json!({"directions": "down，左"}), json!({"directions": ["down", "left"]})),
        ("move_path", json!({"directions": "up -> left"}), json!({"directions": ["up", "left"]})),
        ("start_match", json!({"bots": "random, my-bot"}), json!({"bots": ["random", "my-bot"]})),
        ("list_games", json!({"kind": " Best"}), json!({"kind": "best"})),
        ("wait_for", json!({"timeout_s": "0.5"}), json!({"timeout_s": 0.5})),
        ("wait_for", json!({"timeout_s": 600}), json!({"timeout_s": 25.0})),
    ]);
}

#[test]
fn a_zero_is_left_out_only_where_it_cannot_be_meant() {
    assert_coerced(&[
        ("start_game", json!({"width": 0, "height": "0", "seed": 0}), json!({"seed": 0})),
        ("start_game", json!({"puzzle": 0}), json!({"puzzle": 0})),
        ("start_game", json!({"puzzle": 0, "width": 0}), json!({})),
        ("start_game", json!({"puzzle": 3, "seed": 0, "from_turn": 0}), json!({"puzzle": 3})),
        (
            "start_game",
            json!({"from_game": "g", "from_turn": 0, "seed": 0, "puzzle": 0}),
            json!({"from_game": "g", "from_turn": 0}),
        ),
        ("start_match", json!({"seats": 0, "width": 0, "turn_timeout_s": 0}), json!({})),
        ("auto_path_find", json!({"stop_at_score": 0, "tick_ms": 0}), json!({"tick_ms": 0})),
        ("wait_for", json!({"score": 100, "turn": 0}), json!({"score": 100})),
        ("wait_for", json!({"score": 0, "turn": 4, "timeout_s": 0}), json!({"turn": 4})),
        ("wait_for", json!({"score": 0, "turn": 0, "timeout_s": 1}), json!({"timeout_s": 1.0})),
        ("wait_for", json!({"score": 9, "timeout_s": 0}), json!({"score": 9, "timeout_s": 0.0})),
        ("wait_for", json!({"score": null, "turn": 0}), json!({"turn": 0})),
    ]);
}

#[test]
fn a_bad_value_is_refused_by_name() {
    let side = |name, value| format!("{name} must be a whole number from 6 to 40, not {value}.");
    let cases: [(&str, Value, &str); _] = [
        ("move_step", json!({}), "move_step needs direction: up, down, left or right."),
        (
            "move_step",
            json!({"direction": "forward"}),
            r#"direction must be up, down, left or right, not "forward"."#,
        ),
        ("move_step", json!({"direction": "up", "note": {}}), "note must be text, not {}."),
        ("auto_path_find", json!({"enabled": 2}), "enabled must be true or false, not 2."),
        (
            "auto_path_find",
            json!({"enabled": "maybe"}),
            r#"enabled must be true or false, not "maybe"."#,
        ),
        ("start_game", json!({"width": 12.5}), &side("width", "12.5")),
        ("start_game", json!({"width": "NaN"}), &side("width", "\"NaN\"")),
        ("start_game", json!({"height": 41}), &side("height", "41")),
        ("start_game", json!({"height": 41, "width": -1}), &side("width", "-1")),
        // A secret is not quoted.
        (
            "start_game",
            json!({"seed": 1u64 << 53}),
            "seed must be a whole number from 0 to 9007199254740991.",
        ),
        ("end_game", json!({"host_key": ["a.b"]}), "host_key must be text."),
        ("move_path", json!({"directions": []}), "directions holds 1 to 400 steps, not 0."),
        (
            "move_path",
            json!({"directions": vec!["up"; 401]}),
            "directions holds 1 to 400 steps, not 401.",
        ),
        (
            "move_path",
            json!({"directions": ["up", "north"]}),
            r#"Step 2 of directions must be up, down, left or right, not "north"."#,
        ),
        ("start_match", json!({"bots": [[]]}), "bots must be a list of names, not [[]]."),
        (
            "wait_for",
            json!({"timeout_s": -1}),
            "timeout_s must be a number of seconds from 0 to 25, not -1.",
        ),
        ("list_games", json!({"kind": 1}), "kind must be recent, live, best or ratings, not 1."),
    ];
    for (tool, arguments, expected) in cases {
        assert_eq!(coerced(tool, &arguments), Err(expected.to_owned()));
    }
}

#[test]
fn a_common_argument_is_read_by_itself() {
    let view = |value: Value| VIEW.read::<String>(json!({"view": value}).as_object().unwrap());
    assert_eq!(view(json!(" Brief")), Ok(Some("brief".to_owned())));
    assert_eq!(view(json!("")), Ok(None));
    let message = r#"view must be full, brief or image, not "tiny"."#;
    assert_eq!(view(json!("tiny")), Err(Refusal::BadArgument(message.to_owned())));
}

#[test]
fn a_typo_or_an_argument_of_another_tool_is_refused() {
    let cases = [
        ("move_step", "direcion"),
        ("start_game", "widht"),
        ("wait_for", "timeout"),
        ("auto_path_find", "stop_at"),
        ("auto_path_find", "stopAtScore"),
        ("auto_path_find", "target_score"),
        ("auto_path_find", "speed"),
        ("auto_path_find", "pause"),
        ("start_game", "stop_at_score"),
        ("end_game", "seat"),
    ];
    for (tool, name) in cases {
        let refusal = coerced(tool, &json!({name: 1})).unwrap_err();
        assert!(refusal.starts_with(&format!("{tool} has no argument \"{name}\".")), "{refusal}");
    }
    let refusal = coerced("move_step", &json!({"direcion": "up"})).unwrap_err();
    assert!(
        refusal.ends_with("It takes: direction, note, expect_turn, seat, room, game_id, view.")
    );
}

#[test]
fn any_other_unknown_argument_is_ignored_and_named() {
    let ignored = |tool: Tool, arguments: Value| {
        let unknown = UnknownArguments::of(tool.spec, arguments.as_object().unwrap());
        unknown.refuse_mistakes().map(|()| unknown.ignored()).unwrap()
    };
    let added = ["wait_for_previous", "sessionId", "toolCallId", "action", "chatInput", "_meta"];
    for &tool in Tool::ALL {
        let arguments = added.into_iter().map(|name| (name, true)).collect();
        assert_eq!(ignored(tool, arguments), added, "{}", tool.spec.name);
    }

    let start_game = Tool::named("start_game").unwrap();
    let beside_the_real_one = json!({"width": 9, "width_reason": "small", "stop_at": null});
    assert_eq!(ignored(start_game, beside_the_real_one), ["width_reason", "stop_at"]);
    assert_eq!(ignored(Tool::named("list_games").unwrap(), json!({"room": "den"})), ["room"]);
    let many = (0..40).map(|number| (format!("x{number}"), true)).collect();
    assert_eq!(ignored(start_game, many).len(), 16);
}
