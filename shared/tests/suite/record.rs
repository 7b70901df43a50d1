//! Exported games: what verifies, and how everything else is refused.

use proptest::{prelude::*, sample::Index};
use serde_json::{Value, json};
use snake_shared::{
    engine::{Direction, EndReason, MoveError, Position},
    record::{MAX_BYTES, Record, RecordError},
};
use snake_solver::review::Review;

use crate::support::seeded;

const CLASSIC: &str = include_str!("../fixtures/classic-v1.json");
const ARENA: &str = include_str!("../fixtures/arena-v1.json");
const POSITION: &str = include_str!("../fixtures/position-v2.json");
const WALLS: &str = include_str!("../fixtures/walls-v3.json");
const ROYALE: &str = include_str!("../fixtures/royale-v3.json");
const RETRY: &str = include_str!("../fixtures/retry-v4.json");
const ATTEMPT: &str = include_str!("../fixtures/attempt-v5.json");

fn verify(file: impl AsRef<[u8]>) -> Result<Position, RecordError> {
    Record::read(file.as_ref())?.verify()
}

fn json(file: &str) -> Value {
    serde_json::from_str(file).unwrap()
}

/// `file` with the value at a JSON pointer replaced.
fn edited(file: &str, pointer: &str, value: Value) -> String {
    let mut json = json(file);
    *json.pointer_mut(pointer).unwrap() = value;
    json.to_string()
}

/// `file` as it was served after four turns: with no seed and no end.
fn running(file: &str) -> String {
    let mut record = Record::read(file.as_bytes()).unwrap();
    record.turns.truncate(4);
    record.seed = None;
    record.result = serde_json::from_value(json!({"turn": 4, "score": 10})).unwrap();
    serde_json::to_string(&record).unwrap()
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => (0..).map(|index: usize| index.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let below =
        children.into_iter().flat_map(|(key, child)| pointers(child, &format!("{at}/{key}")));
    below.chain([at.to_owned()]).collect()
}

#[test]
fn version_1_files_verify_and_are_written_back_whole() {
    let files =
        [(CLASSIC, 47, 50, EndReason::Wall, None), (ARENA, 38, 90, EndReason::LastAlive, Some(0))];
    for (file, turn, score, end_reason, winner) in files {
        let record = Record::read(file.as_bytes()).unwrap();
        let end = record.verify().unwrap();
        assert_eq!((end.turn, end.score(), end.winner()), (turn, score, winner));
        assert_eq!(end.end_reason, Some(end_reason));
        assert_eq!(record.turns[2].notes[0].text, "先吃食物，再贴着墙走。");
        assert_eq!(without_additions(&record), json(file));
    }
}

#[test]
fn from_version_5_a_finished_attempt_at_an_open_race_has_no_seed() {
    let record = Record::read(ATTEMPT.as_bytes()).unwrap();
    assert_eq!((record.open_race(), record.seed), (Some(&"七班-race".into()), None));
    assert_eq!(record.verify().unwrap().score(), 10);
    assert_eq!(serde_json::to_value(&record).unwrap(), json(ATTEMPT));
    assert_eq!(verify(edited(ATTEMPT, "/event", Value::Null)), Err(RecordError::NoSeed));
}

#[test]
fn from_version_4_a_match_may_start_on_any_turn() {
    let record = Record::read(RETRY.as_bytes()).unwrap();
    assert_eq!((record.start.turn, record.verify().unwrap().winner()), (26, Some(0)));
    assert_eq!(serde_json::to_value(&record).unwrap(), json(RETRY));
    assert_eq!(verify(edited(RETRY, "/version", json!(3))), Err(RecordError::Start));
    assert_eq!(verify(edited(RETRY, "/seed_chosen", json!(false))), Err(RecordError::Start));
}

/// `record` as JSON, without the fields that version 3 gave to every position.
fn without_additions(record: &Record) -> Value {
    let mut json = serde_json::to_value(record).unwrap();
    for field in ["mode", "walls", "hazards"] {
        json["start"].as_object_mut().unwrap().remove(field).unwrap();
    }
    json
}

#[test]
fn a_game_from_its_seed_verifies_in_version_2_as_well() {
    for file in [CLASSIC, ARENA] {
        assert_eq!(verify(edited(file, "/version", json!(2))), Ok(verify(file).unwrap()));
    }
}

#[test]
fn a_version_2_file_verifies_from_its_position() {
    let record = Record::read(POSITION.as_bytes()).unwrap();
    assert_eq!((record.start.turn, record.verify()), (2, verify(CLASSIC)));
    assert_eq!(without_additions(&record), json(POSITION));
    let damaged = verify(edited(POSITION, "/turns/0/moves/0", json!("north")));
    assert!(matches!(damaged, Err(RecordError::DamagedTurn(3, _))), "{damaged:?}");
}

#[test]
fn version_3_files_verify_with_their_terrain_and_are_written_back_whole() {
    for (file, mode) in [(WALLS, "walls"), (ROYALE, "royale")] {
        let record = Record::read(file.as_bytes()).unwrap();
        let Position { rules, board, .. } = record.verify().unwrap();
        assert_eq!(rules.mode(), mode);
        assert!(board.walls().len() + board.hazards().len() > 0);
        assert_eq!(serde_json::to_value(&record).unwrap(), json(file));
    }
}

#[test]
fn a_position_that_no_game_could_have_is_refused_with_the_cause() {
    let cell = |x, y| json!({"x": x, "y": y});
    let cases = [
        ("/start/food", json!([]), "one snake and one food"),
        ("/start/food/0", cell(10, 0), "off the board"),
        ("/start/food/0", cell(5, 5), "taken twice"),
        ("/start/snakes/0/body", json!([]), "too short"),
        ("/start/snakes/0/body/2", cell(9, 9), "has a gap"),
        ("/start/snakes/0/direction", json!("up"), "the neck"),
        ("/start/snakes/0/health", json!(0), "is over"),
        ("/start/snakes/0/score", json!(u32::MAX), "score is too high"),
        ("/start/turn", json!(u32::MAX), "turn is too high"),
    ];
    for (pointer, value, cause) in cases {
        let error = verify(edited(POSITION, pointer, value)).unwrap_err().to_string();
        assert!(error.contains("start position") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_position_that_no_match_could_have_is_refused_with_the_cause() {
    let cell = |x, y| json!({"x": x, "y": y});
    let cases = [
        ("/start/snakes", json!([]), "number of snakes"),
        ("/start/rules", json!("arena"), "no such walls or hazards"),
        ("/start/snakes/0/body", json!([]), "too short"),
        ("/start/food/0", cell(7, 0), "off the board"),
        ("/start/food/0", cell(3, 5), "taken twice"),
        ("/start/snakes/0/body/2", cell(6, 6), "has a gap"),
        ("/start/snakes/0/health", json!(101), "health or death"),
        ("/start/snakes/0/score", json!(u32::MAX), "score is too high"),
        ("/start/turn", json!(1000), "turn limit"),
    ];
    for (pointer, value, cause) in cases {
        let error = verify(edited(RETRY, pointer, value)).unwrap_err().to_string();
        assert!(error.contains("start position") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_running_game_verifies_without_its_seed() {
    for file in [CLASSIC, ARENA] {
        let game = verify(running(file)).unwrap();
        assert_eq!((game.turn, game.end_reason), (4, None));
    }
    let off_board = edited(&running(CLASSIC), "/turns/3/food/0/x", json!(10));
    assert_eq!(verify(off_board), Err(RecordError::Food(4)));
}

#[test]
fn a_heap_of_food_is_refused_on_the_turn_that_it_appears() {
    let heap = json!(vec![json!({"x": 0, "y": 0}); 140_000]);
    for file in [CLASSIC, ARENA] {
        let mut file = json(&running(file));
        file["turns"][3]["food"] = heap.clone();
        assert_eq!(verify(file.to_string()), Err(RecordError::Food(4)));
    }
}

#[test]
fn a_long_bad_value_is_not_quoted_whole() {
    for pointer in ["/version", "/seed", "/turns/1/moves/0"] {
        let error = verify(edited(CLASSIC, pointer, json!("x".repeat(100_000)))).unwrap_err();
        assert!(error.to_string().len() < 300, "{pointer}");
    }
}

#[test]
fn only_an_end_from_outside_the_rules_is_taken_on_trust() {
    let mut record = Record::read(running(CLASSIC).as_bytes()).unwrap();
    record.seed = Record::read(CLASSIC.as_bytes()).unwrap().seed;
    record.result.end_reason = Some(EndReason::Stopped);
    assert_eq!(record.verify().unwrap().end_reason, Some(EndReason::Stopped));
    record.result.end_reason = Some(EndReason::Won);
    assert_eq!(record.verify(), Err(RecordError::Result("end_reason", 4)));
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let indented = serde_json::to_string_pretty(&json(CLASSIC)).unwrap();
    let marked = format!("\u{feff}{CLASSIC}");
    let variants: [(&str, Vec<u8>); 7] = [
        ("indented, with sorted keys", indented.clone().into()),
        ("CRLF", indented.replace('\n', "\r\n").into()),
        ("blank lines around", format!("\n \n{CLASSIC}\n\n").into()),
        ("an unknown field", CLASSIC.replacen('{', r#"{"comment":"mine","#, 1).into()),
        ("UTF-8 with a mark", marked.clone().into()),
        ("UTF-16 LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ];
    let original = Record::read(CLASSIC.as_bytes()).unwrap();
    for (name, bytes) in variants {
        assert_eq!(Record::read(&bytes).as_ref(), Ok(&original), "{name}");
    }
}

#[test]
fn a_wrong_game_is_refused_with_the_cause() {
    let miscounted = MoveError::Count { expected: 3, got: 1 };
    let cases = [
        (CLASSIC, "/seed", json!(43), RecordError::Start),
        (CLASSIC, "/seed", Value::Null, RecordError::NoSeed),
        (CLASSIC, "/start/snakes/0/score", json!(1000), RecordError::Start),
        (CLASSIC, "/start/snakes", json!([]), RecordError::Start),
        (CLASSIC, "/result/score", json!(3970), RecordError::Result("score", 47)),
        (CLASSIC, "/result/turn", json!(46), RecordError::Result("turn", 47)),
        (CLASSIC, "/result/end_reason", json!("stopped"), RecordError::Result("end_reason", 47)),
        (CLASSIC, "/turns/3/food/0/x", json!(2), RecordError::Food(4)),
        (
            CLASSIC,
            "/turns/0/moves/0",
            json!("left"),
            RecordError::Move(1, MoveError::Reversal(Direction::Left)),
        ),
        (CLASSIC, "/version", json!(6), RecordError::Newer(6)),
        (WALLS, "/start/walls", json!([]), RecordError::Start),
        (ROYALE, "/turns/24/hazards", json!([]), RecordError::Food(25)),
        (POSITION, "/version", json!(1), RecordError::Start),
        (POSITION, "/start/rules", json!("arena"), RecordError::Start),
        (POSITION, "/seed_chosen", json!(false), RecordError::Start),
        (POSITION, "/seed", json!(43), RecordError::Food(4)),
        (POSITION, "/start/turn", json!(3), RecordError::Result("turn", 48)),
        (CLASSIC, "/format", json!("chess"), RecordError::Foreign),
        (ARENA, "/result/winner", json!(1), RecordError::Result("winner", 38)),
        (ARENA, "/turns/6/moves", json!(["up"]), RecordError::Move(7, miscounted)),
    ];
    for (file, pointer, value, error) in cases {
        assert_eq!(verify(edited(file, pointer, value)), Err(error), "{pointer}");
    }
}

#[test]
fn a_damaged_turn_is_named() {
    let error = verify(edited(CLASSIC, "/turns/11/moves/0", json!("north\u{1b}[2J"))).unwrap_err();
    let RecordError::DamagedTurn(12, cause) = error else { panic!("{error}") };
    assert!(cause.contains("north") && !cause.contains('\u{1b}'), "{cause}");
}

#[test]
fn other_files_are_refused_with_the_cause() {
    assert_eq!(verify(" \r\n"), Err(RecordError::Empty));
    assert_eq!(verify(vec![b' '; MAX_BYTES + 1]), Err(RecordError::TooLarge));
    for file in [&b"<!doctype html>"[..], b"[1, 2]", b"{\"name\": \"x\"}", b"\x89PNG\r\n"] {
        assert_eq!(verify(file), Err(RecordError::Foreign));
    }
}

#[test]
fn a_file_in_a_legacy_encoding_is_refused_and_not_garbled() {
    let (before, after) = CLASSIC.split_once("先吃食物，再贴着墙走。").unwrap();
    let gbk = b"\xcf\xc8\xb3\xd4".as_slice();
    let windows_1252 = b"caf\xe9".as_slice();
    let shift_jis_ending_in_a_backslash = b"\x95\x5c".as_slice();
    for note in [gbk, windows_1252, shift_jis_ending_in_a_backslash] {
        let error = verify([before.as_bytes(), note, after.as_bytes()].concat()).unwrap_err();
        assert!(error.to_string().contains("Save it as UTF-8"), "{error}");
    }
}

#[test]
fn a_list_longer_than_any_game_has_is_refused_before_it_fills_memory() {
    let cases = [
        (r#""turns":["#, "0,", "at most 1000000 turns"),
        (r#""players":["#, r#"["person",""],"#, "`players` is larger"),
        (r#""body":["#, "[0,0],", "`start` is larger"),
        (r#""notes":["#, r#"[0,""],"#, "at most 8 seats"),
    ];
    for (list, entry, cause) in cases {
        let file = CLASSIC.replacen(list, &format!("{list}{}", entry.repeat(1_000_000)), 1);
        let error = verify(file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_cut_at_any_byte_is_reported_as_cut_off() {
    let whole = CLASSIC.trim_end().as_bytes();
    for length in 1..whole.len() {
        assert_eq!(verify(&whole[..length]), Err(RecordError::CutOff(1)), "at byte {length}");
    }
}

/// Whatever is accepted must be a position that a page can draw, and a refusal must be printable.
fn check_verdict(file: impl AsRef<[u8]>) {
    match verify(&file) {
        Ok(game) => {
            assert_eq!(Review::of(&Record::read(file.as_ref()).unwrap()).is_some(), game.is_over());
            let mut cells = game.snakes.iter().flat_map(|snake| &snake.body).chain(&game.food);
            assert!(cells.all(|&cell| game.board.contains(cell)));
            assert!(game.snakes.iter().all(|snake| snake.body.len() >= 3));
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
}

fn files() -> impl Strategy<Value = String> {
    prop::sample::select(
        [
            [CLASSIC, ARENA, POSITION].map(String::from).to_vec(),
            vec![running(CLASSIC), running(ARENA)],
        ]
        .concat(),
    )
}

fn awkward_values() -> impl Strategy<Value = Value> {
    let values = json!([
        null, true, -1, 0, 1, 6, 40, 255, u32::MAX, u64::MAX, 0.5, "", "up", "left", "arena",
        "classic", "won", "\u{1b}[2J", [], [[]], {}, [{"x": 255, "y": 255}]
    ]);
    prop::sample::select(values.as_array().unwrap().clone())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn changed_bytes_never_panic(
        file in files(),
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..4),
    ) {
        let mut bytes = file.into_bytes();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        check_verdict(bytes);
    }

    #[test]
    fn changed_values_never_panic(file in files(), place: Index, value in awkward_values()) {
        let pointers = pointers(&json(&file), "");
        check_verdict(edited(&file, place.get::<String>(&pointers), value));
    }
}
