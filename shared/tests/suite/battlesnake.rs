//! Battlesnake's requests and logs.

use proptest::prelude::*;
use serde_json::{Value, json};
use snake_shared::{
    battlesnake::{LogError, RequestError},
    engine::{Cause, Direction, EndReason, GameKind, Ruleset, Seed},
    record::{FORMAT, GameResult, Record, RecordError, VERSION},
    wire::{Latency, Note, Player, PlayerKind, Step},
};
use snake_solver::bots::BuiltInBot;

use crate::support::{seeded, seeds, size};

/// A match of greedy bots, who are named `bot0`, `bot1` and so on.
fn played(rules: Ruleset, seats: usize, seed: Seed) -> Record {
    let start = rules.start(seed, size(7, 7), seats).unwrap();
    let mut position = start.clone();
    let mut turns = Vec::new();
    while !position.is_over() {
        let moves =
            (0..seats).map(|seat| BuiltInBot::Greedy.deliberate(&position, seat, seed).finish());
        let mut step = Step { moves: moves.collect(), ..Step::default() };
        step.play(seed, &mut position).unwrap();
        turns.push(step);
    }
    Record {
        format: FORMAT.into(),
        version: VERSION,
        event: None,
        game_id: "g".into(),
        room: "pit".into(),
        started_at: 0,
        seed: Some(seed),
        seed_chosen: true,
        players: (0..seats)
            .map(|seat| Player::new(PlayerKind::Bot, format!("bot{seat}")))
            .collect(),
        customizations: Vec::new(),
        move_timeout_ms: None,
        log: None,
        result: GameResult::of(&position),
        start,
        turns,
    }
}

fn open(log: &str) -> Result<Record, RecordError> {
    let record = Record::read(log.as_bytes())?;
    record.verify().map(|_| record)
}

/// A snake's id, health and body, with the origin at the bottom left.
type Sketch<'a> = (&'a str, u8, &'a [(i8, i8)]);

/// A log on 7×7 whose request on each turn has these snakes and no food.
fn log(game: &Value, hazards: &[(i8, i8)], turns: &[&[Sketch<'_>]], winner: &str) -> String {
    let points =
        |cells: &[(i8, i8)]| Vec::from_iter(cells.iter().map(|(x, y)| json!({"x": x, "y": y})));
    let snake = |(id, health, body): &Sketch<'_>| json!({"id": id, "name": id, "health": health, "body": points(body)});
    let request = |(turn, snakes): (u32, &&[Sketch<'_>])| {
        let snakes = Vec::from_iter(snakes.iter().map(snake));
        let board = json!({
            "width": 7, "height": 7, "snakes": snakes, "food": [], "hazards": points(hazards),
        });
        json!({"game": game, "turn": turn, "board": board})
    };
    let result = json!({"winnerId": winner, "winnerName": winner, "isDraw": winner.is_empty()});
    let lines = [game.clone()].into_iter().chain((0..).zip(turns).map(request)).chain([result]);
    lines.map(|line| format!("{line}\n")).collect()
}

fn game(ruleset: &str, map: &str, hazard_damage: i16) -> Value {
    let settings = json!({"hazardDamagePerTurn": hazard_damage});
    let ruleset = json!({"name": ruleset, "settings": settings});
    json!({"id": "logged", "ruleset": ruleset, "map": map, "timeout": 500})
}

/// The longer `a` and the shorter `b` face each other across (3,3), and then only `a` is left.
const DUEL: [&[Sketch<'_>]; 2] = [
    &[("a", 90, &[(2, 3), (1, 3), (0, 3), (0, 2)]), ("b", 90, &[(4, 3), (5, 3), (6, 3)])],
    &[("a", 89, &[(3, 3), (2, 3), (1, 3), (0, 3)])],
];

#[test]
fn the_move_of_a_snake_that_disappears_is_the_likeliest_one_and_is_marked_as_a_guess() {
    let text = log(&game("standard", "standard", 14), &[], &DUEL, "a");
    let record = open(&text).unwrap();
    assert_eq!(record.verify().unwrap().snakes[1].death.unwrap().cause, Cause::HeadToHead);
    assert_eq!(record.turns[0].guessed, [1]);

    // As the request's `you`, it is still in the log after its death.
    let you = r#""turn":1,"you":{"id":"b","body":[{"x":5,"y":3}]}"#;
    let record = open(&text.replace(r#""turn":1"#, you)).unwrap();
    assert_eq!(
        (&record.turns[0].moves[..], &record.turns[0].guessed[..]),
        (&[Direction::Right; 2][..], &[][..])
    );
}

#[test]
fn hazards_and_their_damage_are_taken_from_the_log_of_any_map() {
    for (damage, hazards, health) in
        [(14, &[(3, 3)][..], 75), (20, &[(3, 3), (3, 3), (3, 40)], 49), (-30, &[(3, 3)], 100)]
    {
        let hurt = [DUEL[0], &[("a", health, DUEL[1][0].2)]];
        let text = log(&game("standard", "pits", damage), hazards, &hurt, "a");
        assert_eq!(open(&text).unwrap().result.winner, Some(0), "{damage}");
    }
}

#[test]
fn a_log_that_cannot_be_replayed_says_why() {
    let standard = game("standard", "standard", 14);
    let good = log(&standard, &[], &DUEL, "a");
    let unfed = [DUEL[0], &[("a", 100, DUEL[1][0].2)]];
    let jumped = [DUEL[0], &[("a", 89, &[(3, 4), (2, 3), (1, 3), (0, 3)])]];
    let cases = [
        (log(&standard, &[], &unfed, "a"), r#"on turn 1, snake "a" is not as the rules leave it"#),
        (log(&standard, &[], &jumped, "a"), r#"on turn 1, snake "a""#),
        (log(&game("standard", "maze", 14), &[], &unfed, "a"), r#"The map "maze" may change more"#),
        (log(&game("squad", "standard", 14), &[], &DUEL, "a"), r#"royale or solo, not "squad""#),
        (log(&standard, &[], &DUEL, "b"), "result is not what its turns give"),
        (log(&standard, &[], &DUEL[..1], "a"), "result is not what its turns give"),
        (log(&standard, &[], &[DUEL[0], DUEL[1], DUEL[1]], "a"), "after the end"),
        (log(&standard, &[], &[], "a"), "has no turns"),
        (log(&standard, &[], &[&[DUEL[1][0]; 9]], "a"), "has 9 snakes"),
        (good.replace(r#""width":7"#, r#""width":5"#), "width must be a whole number from 6 to 40"),
        (
            good.replace(r#""turn":1"#, r#""turn":2"#),
            "line 3 of the log is damaged: turn 1 should come next",
        ),
        (
            log(&json!({"ruleset": 7}), &[], &DUEL, "a"),
            "line 1 of the log is damaged: invalid type",
        ),
        (log(&standard, &[(0, 0); 500], &DUEL, "a"), "its board is overfull"),
        (good[..good.len() / 2].to_owned(), "cut off in line 2"),
    ];
    for (text, cause) in cases {
        let error = open(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_heap_of_food_or_hazards_is_refused_in_a_log_that_was_exported() {
    let good = open(&log(&game("standard", "standard", 14), &[], &DUEL, "a")).unwrap();
    let heap = Some(vec![good.start.snakes[0].head(); 500]);
    let (mut with_food, mut with_hazards) = (good.clone(), good);
    with_food.turns[0].food.clone_from(&heap);
    with_hazards.turns[0].hazards = heap;
    for record in [with_food, with_hazards] {
        assert_eq!(record.verify(), Err(RecordError::Food(1)));
    }
}

#[test]
fn a_log_reads_alike_however_it_was_saved() {
    let text = log(&game("standard", "standard", 14), &[], &DUEL, "a");
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    for bytes in [&utf16[..], windows.as_bytes(), text.trim_end().as_bytes()] {
        assert_eq!(Record::read(bytes), open(&text));
    }
}

#[test]
fn a_log_may_go_past_the_turn_limit() {
    let lines = played(Ruleset::ARENA, 2, Seed::from_bits(1)).to_battlesnake_log().unwrap();
    let shifted = lines.lines().map(|line| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        if let Some(turn) = line.get_mut("turn") {
            *turn = json!(turn.as_u64().unwrap() + 995);
        }
        format!("{line}\n")
    });
    let record = open(&shifted.collect::<String>()).unwrap();
    assert!(record.result.turn > 1000);
    assert_ne!(record.result.end_reason, Some(EndReason::TurnLimit));
    assert_eq!(open(&serde_json::to_string(&record).unwrap()), Ok(record));
}

#[test]
fn a_request_has_only_a_bots_own_latest_shout_and_a_latency_within_the_timeout() {
    let mut record = played(Ruleset::ARENA, 2, Seed::from_bits(1));
    let note = |snake, text: &str| Note { snake, text: text.into() };
    record.turns[0].notes = vec![note(0, &"嘶".repeat(300)), note(1, "(it took 900 ms)")];
    record.turns[0].missed = vec![1];
    record.turns[0].latencies = vec![Latency { snake: 0, ms: 12 }, Latency { snake: 1, ms: 900 }];
    let field = |turn, name: &str| {
        let request = json!(record.request(turn, 0).unwrap());
        [0, 1].map(|snake| request["board"]["snakes"][snake][name].as_str().unwrap().to_owned())
    };
    assert_eq!(field(1, "shout"), ["嘶".repeat(256), String::new()]);
    assert_eq!(field(2, "shout"), ["", ""]);
    assert_eq!(field(1, "latency"), ["12", "500"]);
}

#[test]
fn a_snake_is_named_by_index_name_or_letter_and_has_no_request_once_it_is_out() {
    let record = played(Ruleset::ARENA, 4, Seed::from_bits(1));
    assert_eq!(["2", "BOT2", "c"].map(|given| record.find_snake(given)), [Ok(2), Ok(2), Ok(2)]);
    for given in ["4", "e", "nobody", ""] {
        assert!(matches!(record.find_snake(given), Err(RequestError::Snake { .. })), "{given}");
    }

    let end = record.verify().unwrap();
    let deaths =
        end.snakes.iter().enumerate().filter_map(|(snake, it)| Some((it.death?.turn, snake)));
    let (turn, first_out) = deaths.min().unwrap();
    assert!(record.request(turn - 1, first_out).is_ok());
    assert_eq!(record.request(turn, first_out), Err(RequestError::Eliminated(turn)));
    assert!(record.request(end.turn, first_out).is_ok(), "the body of /end");
    assert!(matches!(record.request(end.turn + 1, 0), Err(RequestError::Turn { .. })));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_match_comes_back_from_its_log(
        rules in prop::sample::select(Vec::from_iter(GameKind::Match.rulesets())),
        seats in 1..=8_usize,
        seed in seeds(),
    ) {
        let record = played(rules, seats.max(rules.min_seats()), seed);
        let text = record.to_battlesnake_log().unwrap();
        let logged = open(&text).unwrap();
        prop_assert_eq!(&logged.players, &record.players);
        let ending = |it: &Record| (it.result.turn, it.result.end_reason, it.result.winner);
        prop_assert_eq!(ending(&logged), ending(&record));

        let ends = [&logged, &record].map(|it| it.verify().unwrap().snakes);
        for (snake, (read, real)) in ends[0].iter().zip(&ends[1]).enumerate() {
            prop_assert_eq!(read.death.map(|it| it.turn), real.death.map(|it| it.turn));
            let is_guess = logged.turns.iter().any(|step| step.guessed.contains(&snake));
            prop_assert!(is_guess || read.direction == real.direction);
        }
        let turn = record.result.turn - 1;
        let snake = ends[1].iter().position(|it| it.death.is_none_or(|it| it.turn > turn)).unwrap();
        prop_assert_eq!(logged.request(turn, snake), record.request(turn, snake));
    }

    #[test]
    fn no_damage_to_a_log_panics(
        seed in seeds(),
        at: prop::sample::Index,
        digit in "[0-9-]{1,20}",
    ) {
        let text = played(Ruleset::ROYALE, 3, seed).to_battlesnake_log().unwrap();
        let digits = Vec::from_iter(text.match_indices(|c: char| c.is_ascii_digit()));
        let (place, _) = *at.get(&digits);
        let damaged = format!("{}{digit}{}", &text[..place], &text[place + 1..]);
        match open(&damaged) {
            Ok(record) => prop_assert!(record.to_battlesnake_log().is_ok()),
            Err(error) => prop_assert!(!matches!(error, RecordError::Log(LogError::NoTurns))),
        }
    }
}
