//! Pins the stored JSON. A failure here means that saved games would be read or written
//! differently.

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use snake_events::Outcome;
use snake_game::{
    BotReport, CommandOutcome, DuelResult, DuelTerms, Entrant, EntrantId, Fingerprint, Guest,
    Identity, PendingMove, StoppedGame,
    ranking::{Place, RankingFlags, RatingFlags},
    snapshot::{ClassicSecrets, MatchSecrets, PageDriver, SeatSecrets, Session, SessionKind},
};
use snake_shared::{
    battlesnake::Customizations,
    engine::{Cause, Cell, Death, Direction, EndReason, Position, Ruleset, Size, Snake},
    wire::Latency,
    wire::{Arena, AutopilotState, Control, Note, Player, PlayerKind, Seat, Status, Step},
};

use super::*;

/// Checks that `value` is stored as `stored`, and is read back from it, by way of the type `J`.
#[track_caller]
fn assert_stored_as<J, T>(value: T, stored: Value)
where
    J: From<T> + Serialize + DeserializeOwned,
    T: TryFrom<J, Error: Debug> + Clone + Debug + PartialEq,
{
    assert_eq!(json!(J::from(value.clone())), stored);
    assert_eq!(T::try_from(serde_json::from_value::<J>(stored).unwrap()).unwrap(), value);
}

fn ada() -> Player {
    Player::new(PlayerKind::Client, "Ada")
}

fn ada_json() -> Value {
    json!({"kind": "client", "name": "Ada"})
}

fn identity() -> Identity {
    Identity::Anonymous(Fingerprint {
        application: Some("app".into()),
        connection: Some("c1".into()),
        connected_at: 5,
    })
}

fn identity_json() -> Value {
    json!({"application": "app", "connection": "c1", "connected_at": 5})
}

#[test]
fn players_and_places() {
    let kinds = [
        (PlayerKind::Person, "person"),
        (PlayerKind::Client, "client"),
        (PlayerKind::Autopilot, "autopilot"),
        (PlayerKind::Bot, "bot"),
    ];
    for (kind, name) in kinds {
        assert_stored_as::<PlayerJson, _>(
            Player::new(kind, "蛇"),
            json!({"kind": name, "name": "蛇"}),
        );
    }
    for (player, stored) in [(Some(ada()), ada_json()), (None, Value::Null)] {
        let place = Place { player, number: 2 };
        assert_stored_as::<PlaceJson, _>(place, json!({"player": stored, "number": 2}));
    }
}

#[test]
fn steps() {
    let plain = Step { moves: vec![Direction::Up], ..Step::default() };
    let last_food_eaten = Step { food: Some(Vec::new()), ..plain.clone() };
    let full = Step {
        moves: vec![Direction::Down, Direction::Left, Direction::Right],
        food: Some(vec![Cell::new(1, 2)]),
        notes: vec![Note { snake: 1, text: "hiss".into() }],
        hazards: Some(vec![Cell::new(0, 3)]),
        missed: vec![2],
        latencies: vec![Latency { snake: 2, ms: 500 }],
        guessed: Vec::new(),
        driver: Some(ada()),
        ms: Some(34),
    };
    assert_stored_as::<StepJson, _>(plain, json!({"moves": ["up"]}));
    assert_stored_as::<StepJson, _>(last_food_eaten, json!({"moves": ["up"], "food": []}));
    let stored = json!({
        "moves": ["down", "left", "right"], "food": [{"x": 1, "y": 2}],
        "notes": [{"snake": 1, "text": "hiss"}], "missed": [2], "driver": ada_json(), "ms": 34,
        "hazards": [{"x": 0, "y": 3}], "latencies": [[2, 500]],
    });
    assert_stored_as::<StepJson, _>(full, stored);
}

#[test]
fn positions() {
    let snake = Snake { health: 90, score: 10, ..Snake::new([Cell::new(3, 4)], Direction::Left) };
    let size = Size::new(8, 9).unwrap();
    let running = Position::new(Ruleset::CLASSIC, size, vec![snake], vec![Cell::new(1, 2)]);
    let mut stored = json!({
        "rules": "classic", "width": 8, "height": 9, "turn": 0, "food": [{"x": 1, "y": 2}],
        "snakes": [{"body": [{"x": 3, "y": 4}], "direction": "left", "health": 90, "score": 10}],
    });
    assert_stored_as::<PositionJson, _>(running.clone(), stored.clone());

    let mut over = Position { turn: 7, end_reason: Some(EndReason::OwnBody), ..running };
    over.snakes[0].death = Some(Death { cause: Cause::HeadToHead, turn: 7, by: Some(1) });
    stored["turn"] = json!(7);
    stored["end_reason"] = json!("self");
    stored["snakes"][0]["death"] = json!({"cause": "head_to_head", "turn": 7, "by": 1});
    assert_stored_as::<PositionJson, _>(over, stored.clone());

    stored["width"] = json!(200);
    assert!(Position::try_from(serde_json::from_value::<PositionJson>(stored).unwrap()).is_err());
}

#[test]
fn the_session_of_a_classic_game() {
    let control = Control {
        driver: Some(ada()),
        viewer: Some(3),
        autopilot: AutopilotState::Recovering,
        tick_ms: Some(20),
        stop_at_score: Some(100),
    };
    let secrets = ClassicSecrets {
        puzzle: None,
        entrant: None,
        client_name: Some("Ada".into()),
        last_driver: Some(ada()),
        pages: vec![PageDriver { identity: identity(), player: ada() }],
        flags: RankingFlags { has_chat_step: true, has_unclocked_step: false, slow_steps: 4 },
    };
    let kind = SessionKind::Classic { control, secrets };
    let session = Session {
        status: Status::Running,
        owner: None,
        event: None,
        starter: Some(identity()),
        kind,
        saved_at: 9,
    };
    let stored = json!({
        "status": "running",
        "control": {
            "driver": ada_json(), "viewer": 3, "autopilot": "recovering", "tick_ms": 20,
            "stop_at_score": 100,
        },
        "arena": null,
        "private": {
            "client_name": "Ada", "starter": identity_json(), "last_driver": ada_json(),
            "pages": [{"identity": identity_json(), "player": ada_json()}],
            "circumstances": {
                "has_chat_step": true, "has_unclocked_step": false, "slow_steps": 4,
                "absent_bots": [], "forfeited": [],
            },
            "host_key": null, "seats": [],
        },
        "saved_at": 9,
    });
    assert_stored_as::<SessionJson, _>(session, stored);
}

#[test]
fn the_session_of_a_match() {
    let taken = Seat {
        player: Some(ada()),
        reserved: false,
        thinking: true,
        note: Some("hiss".into()),
        note_turn: Some(2),
        customizations: Some(Customizations::new(Some("#123456"), None, None)),
        ..Seat::default()
    };
    let reserved = Seat { reserved: true, ..Seat::default() };
    let seats = vec![taken, reserved, Seat::default()];
    let secrets_of_taken = SeatSecrets {
        key: Some("g.a".into()),
        guest: Guest::Known(ada()),
        holder: Some(identity()),
        pending_move: Some(PendingMove {
            direction: Direction::Up,
            note: Some("go".into()),
            bot: Some(BotReport { latency_ms: 7, missed: false }),
        }),
        missed_turns: vec![1],
    };
    let secrets_of_reserved =
        SeatSecrets { key: Some("g.b".into()), guest: Guest::Client, ..SeatSecrets::default() };
    let kind = SessionKind::Match {
        arena: Arena {
            seats,
            turn_timeout_s: 60,
            pace_ms: Some(250),
            move_timeout_ms: Some(90),
            from_turn: None,
        },
        secrets: MatchSecrets {
            host_key: "g.h".into(),
            seats: vec![secrets_of_taken, secrets_of_reserved, SeatSecrets::default()],
            flags: RatingFlags { absent_bots: vec![2], forfeited: vec![0] },
            duel: None,
        },
    };
    let session = Session {
        status: Status::Ready,
        owner: None,
        event: None,
        starter: None,
        kind,
        saved_at: 9,
    };
    let mut stored = json!({
        "status": "ready",
        "control": {"autopilot": "off"},
        "arena": {
            "seats": [
                {
                    "player": ada_json(), "reserved": false, "thinking": true, "note": "hiss",
                    "note_turn": 2, "customizations": ["#123456", "default", "default"],
                },
                {"reserved": true, "thinking": false},
                {"reserved": false, "thinking": false},
            ],
            "turn_timeout_s": 60, "pace_ms": 250, "move_timeout_ms": 90,
        },
        "private": {
            "client_name": null, "starter": null, "last_driver": null, "pages": [],
            "circumstances": {
                "has_chat_step": false, "has_unclocked_step": false, "slow_steps": 0,
                "absent_bots": [2], "forfeited": [0],
            },
            "host_key": "g.h",
            "seats": [
                {
                    "key": "g.a", "guest": {"returning": ada_json()}, "holder": identity_json(),
                    "choice": {"direction": "up", "note": "go", "bot": [7, false]},
                    "missed_turns": [1],
                },
                {
                    "key": "g.b", "guest": "client", "holder": null, "choice": null,
                    "missed_turns": [],
                },
                {
                    "key": null, "guest": "person", "holder": null, "choice": null,
                    "missed_turns": [],
                },
            ],
        },
        "saved_at": 9,
    });
    assert_stored_as::<SessionJson, _>(session, stored.clone());

    stored["private"]["host_key"] = Value::Null;
    assert!(Session::try_from(serde_json::from_value::<SessionJson>(stored).unwrap()).is_err());
}

#[test]
fn the_terms_and_the_outcome_of_a_leagues_duel() {
    let entrant = Entrant { id: EntrantId("client ada".into()), player: ada() };
    let terms =
        DuelTerms { entrants: [entrant, Entrant::bot("greedy", 2)], wait_s: 60, max_turns: 300 };
    let stored = json!({
        "entrants": [
            {"id": "client ada", "player": ada_json()},
            {"id": "bot greedy 2", "player": {"kind": "bot", "name": "greedy"}},
        ],
        "wait_s": 60, "max_turns": 300,
    });
    assert_stored_as::<event::DuelTermsJson, _>(terms, stored);

    let outcomes = [
        (Outcome::Decided(DuelResult::Win(1)), json!({"win": 1})),
        (Outcome::Decided(DuelResult::Draw), json!("draw")),
        (Outcome::Decided(DuelResult::WinByForfeit(0)), json!({"win_by_forfeit": 0})),
        (Outcome::Decided(DuelResult::DoubleForfeit), json!("double_forfeit")),
        (Outcome::Bye, json!("bye")),
        (Outcome::Void, json!("void")),
    ];
    for (outcome, stored) in outcomes {
        assert_stored_as::<OutcomeJson, _>(outcome, stored);
    }
}

#[test]
fn receipts() {
    use CommandOutcome::*;
    let stopped = || Some(StoppedGame { players: vec![ada()], turn: 3, score: 10 });
    let stopped_json = json!({"players": [ada_json()], "turn": 3, "score": 10});
    // Each row lists the fields that differ from those of `Done`.
    let cases = [
        (Done, json!({})),
        (
            Started { stopped: stopped(), puzzle: None },
            json!({"stopped": stopped_json, "started": true}),
        ),
        (Started { stopped: None, puzzle: None }, json!({"started": true})),
        (Moved { taken_from: None, reached_size_limit: false }, json!({"moved": true})),
        (
            Moved { taken_from: Some(ada()), reached_size_limit: true },
            json!({"taken_from": ada_json(), "filled_record": true, "moved": true}),
        ),
        (
            PathPlayed { steps_taken: 2, taken_from: Some(ada()), reached_size_limit: true },
            json!({"steps_taken": 2, "taken_from": ada_json(), "filled_record": true}),
        ),
        (DriverSet { taken_from: Some(ada()) }, json!({"taken_from": ada_json()})),
        (AutopilotBeganGame, json!({"began_game": true})),
        (
            LobbyOpened { host_key: "g.h".into(), stopped: stopped() },
            json!({"host_key": "g.h", "stopped": stopped_json}),
        ),
        (Invited { seat_key: "g.a".into() }, json!({"seat": "g.a"})),
        (Joined { snake: 1, seat_key: "g.a".into() }, json!({"seat": "g.a", "snake": 1})),
        (MoveChosen { snake: 1, turn: 5 }, json!({"snake": 1, "awaited_turn": 5})),
    ];
    for (outcome, fields) in cases {
        let mut stored = json!({
            "steps_taken": null, "host_key": null, "seat": null, "snake": null,
            "awaited_turn": null, "stopped": null, "taken_from": null, "began_game": false,
            "filled_record": false, "puzzle": null,
        });
        stored.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        assert_eq!(json!(ReceiptJson::from(&outcome)), stored);
        for text in [stored, fields] {
            let read: ReceiptJson = serde_json::from_value(text).unwrap();
            assert_eq!(CommandOutcome::from(read), outcome);
        }
    }
}

#[test]
fn a_receipt_that_does_not_name_its_command_is_read_by_its_facts() {
    use CommandOutcome::*;
    let cases = [
        (json!({"puzzle": 4}), Started { stopped: None, puzzle: Some(4) }),
        (json!({"filled_record": true}), Moved { taken_from: None, reached_size_limit: true }),
        (json!(ReceiptJson::from(&DriverSet { taken_from: None })), Done),
    ];
    for (stored, outcome) in cases {
        let read: ReceiptJson = serde_json::from_value(stored).unwrap();
        assert_eq!(CommandOutcome::from(read), outcome);
    }
}

#[test]
fn a_player_who_has_joined_and_the_owner_of_an_autopilot() {
    let player = Player {
        player_id: Some("p1".into()),
        plays_for: Some("Mei".into()),
        ..Player::new(PlayerKind::Autopilot, "autopilot")
    };
    let stored =
        json!({"kind": "autopilot", "name": "autopilot", "player_id": "p1", "plays_for": "Mei"});
    assert_stored_as::<PlayerJson, _>(player, stored);
}
