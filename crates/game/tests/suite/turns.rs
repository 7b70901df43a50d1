//! Choosing moves in a match, and resolving its turns. The room's clock decides when a turn
//! resolves, so a missed deadline is here a turn that resolves without some snake's move.

use snake_game::{Command, CommandOutcome, PendingMove, refusal::Refusal};
use snake_shared::{
    engine::{Cause, Direction::*},
    wire::{Note, UNREACHABLE_BOT_NOTE},
};

use crate::support::*;

fn duel() -> Room {
    Room::after(|room| drop(room.start_duel()))
}

fn thinking(room: &Room) -> Vec<bool> {
    room.state().seats().iter().map(|seat| seat.thinking).collect()
}

fn pace_ms(room: &Room) -> Option<u32> {
    room.state().arena().unwrap().pace_ms
}

#[test]
fn a_match_is_in_lockstep_with_a_client_and_otherwise_as_fast_as_its_slowest_player() {
    let cases = [
        ("greedy", client("Ada"), None),
        ("webhook", client("Ada"), None),
        ("greedy", mei(), Some(250)),
        ("webhook", mei(), Some(500)),
    ];
    for (bot, rival, expected) in cases {
        let mut room = Room::after(|room| room.open_lobby(&rival, 2, &[bot]));
        room.join(&rival);
        assert_eq!(pace_ms(&room), expected, "{bot} {rival:?}");
        assert_eq!(thinking(&room), [false, expected.is_none()], "{bot} {rival:?}");
    }
}

#[test]
fn a_match_changes_to_real_time_when_its_last_client_dies() {
    let mut room = Room::new();
    room.start_match(&[client("Ada"), mei(), page(2, "Lin")]);
    room.crash(0);
    assert_eq!((pace_ms(&room), thinking(&room)), (Some(250), vec![false; 3]));
    assert_eq!(room.try_as(&client("Ada"), Some(0), go(Left)), Err(Refusal::Eliminated));
}

#[test]
fn a_match_is_latency_sensitive_while_a_person_or_a_client_is_alive() {
    let mut room = Room::after(|room| room.open_lobby(&mei(), 3, &["greedy", "strong"]));
    room.join(&mei());
    assert!(room.game.is_latency_sensitive());
    room.crash(2);
    assert!(room.game.has_clock() && !room.game.is_latency_sensitive());
}

#[test]
fn the_first_move_of_a_turn_stands_and_is_secret_until_the_turn_resolves() {
    let mut room = duel();
    let outcome = room.try_as(&client("Ada"), Some(0), go_with_note(Up, "ambush"));
    assert_eq!(outcome, Ok(CommandOutcome::MoveChosen { snake: 0, turn: 1 }));
    assert_eq!(thinking(&room), [false, true]);
    assert_eq!([room.game.awaits(0), room.game.awaits(1)], [false, true]);
    assert!(!format!("{:?} {:?}", room.state(), room.messages).contains("ambush"));
    assert_eq!(room.try_as(&client("Ada"), Some(0), go(Down)), Err(Refusal::AlreadyMoved));

    room.choose(1, Down);
    room.resolve();
    assert_eq!(room.turns[0].moves, [Up, Down]);
    assert_eq!(room.state().seats()[0].note.as_deref(), Some("ambush"));
    assert_eq!(thinking(&room), [true, true]);
}

#[test]
fn a_move_is_refused_before_the_match_begins_and_after_it_ends() {
    let mut room = Room::after(|room| room.open_lobby(&mei(), 2, &[]));
    room.join(&mei());
    assert_eq!(room.try_as(&mei(), Some(0), go(Up)), Err(Refusal::NotStarted));
    room.join(&client("Ada"));
    room.end_as_host(&mei());
    assert_eq!(room.try_as(&mei(), Some(0), go(Up)), Err(Refusal::MatchOver));
    assert_eq!(thinking(&room), [false, false]);
}

#[test]
fn only_a_page_in_real_time_may_be_up_to_two_turns_late() {
    // The columns: the rival, the sender of the move, and the turns that it may name on turn 3.
    let cases = [
        (page(2, "Lin"), mei(), vec![1, 2, 3]),
        (page(2, "Lin"), client("Ada"), vec![3]),
        (client("Bo"), mei(), vec![3]),
    ];
    for (rival, sender, accepted) in cases {
        for expected in 0..=4 {
            let mut room = Room::new();
            room.start_match(&[mei(), rival.clone()]);
            (0..3).for_each(|_| room.resolve());
            let result = if accepted.contains(&expected) {
                Ok(CommandOutcome::MoveChosen { snake: 0, turn: 4 })
            } else {
                Err(Refusal::WrongTurn { expected, actual: 3 })
            };
            assert_eq!(room.try_as(&sender, Some(0), go_on_turn(Up, expected)), result);
        }
    }
}

#[test]
fn a_reversal_is_refused_unless_it_is_allowed_and_then_it_is_fatal() {
    let mut room = duel();
    room.resolve();
    let direction = room.position().snakes[0].direction.opposite();
    let refused = room.try_as(&client("Ada"), Some(0), go(direction));
    assert_eq!(refused, Err(Refusal::Reversal(direction)));

    let allowed = Command::Move {
        direction,
        note: None,
        expect_turn: None,
        allows_reversal: true,
        bot: None,
    };
    room.try_as(&client("Ada"), Some(0), allowed).unwrap();
    room.resolve();
    assert_eq!(room.position().snakes[0].death.map(|death| death.cause), Some(Cause::OwnBody));
}

#[test]
fn a_snake_without_a_move_goes_straight_on() {
    // The columns: the bot's rival, the snakes that the step marks as missed, and the turns that
    // the rival is told of. In real time, a person goes straight on by pressing no key.
    let cases = [(client("Ada"), vec![0, 1], vec![1, 2]), (mei(), vec![0], vec![])];
    for (rival, missed, told) in cases {
        let mut room = Room::after(|room| room.open_lobby(&rival, 2, &["greedy"]));
        room.join(&rival);
        let headings: Vec<_> = room.position().snakes.iter().map(|snake| snake.direction).collect();
        room.resolve();
        room.resolve();
        assert_eq!((&room.turns[1].moves, &room.turns[1].missed), (&headings, &missed));
        assert_eq!(room.game.take_missed_turns(1), told);
        assert!(room.game.take_missed_turns(1).is_empty(), "each is reported once");
        assert!(room.game.take_missed_turns(0).is_empty(), "a bot is told nothing");
    }
}

#[test]
fn a_dead_snake_misses_no_turns() {
    let mut room = Room::new();
    room.start_match(&[client("Ada"), client("Bo"), client("Cy")]);
    room.crash(0);
    room.resolve();
    assert_eq!(room.turns[2].missed, [1, 2]);
}

#[test]
fn a_bots_move_is_played_and_an_unreachable_bot_is_announced_once() {
    let mut room = Room::after(|room| room.open_lobby(&mei(), 2, &["greedy", "webhook"]));
    for direction in [Up, Left] {
        let chosen = PendingMove { direction, note: Some("hiss".to_owned()), bot: None };
        room.on_clock(|draft| draft.resolve_turn(vec![(0, chosen)], &[1]));
        assert_eq!(room.position().snakes[0].direction, direction);
    }
    let note = |snake, text: &str| Note { snake, text: text.to_owned() };
    assert_eq!(room.turns[0].notes, [note(1, UNREACHABLE_BOT_NOTE), note(0, "hiss")]);
    assert_eq!(room.turns[1].notes, [note(0, "hiss")]);
    assert_eq!(room.game.absent_bots().map(|bot| &bot.name).collect::<Vec<_>>(), ["webhook"]);
}

#[test]
fn a_key_that_is_quoted_in_a_note_is_redacted() {
    let mut room = Room::new();
    let keys = room.start_duel();
    let host_key = room.host_key.clone().unwrap();
    let note = format!("I am {}, and I host with {}", keys[0].as_str(), host_key.as_str());
    room.try_as(&client("Ada"), Some(0), go_with_note(Up, &note)).unwrap();
    room.resolve();
    let id = room.game.id().unwrap();
    assert_eq!(room.turns[0].notes[0].text, format!("I am {id}.…, and I host with {id}.…"));
}
