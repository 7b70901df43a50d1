//! What sets the games of events apart: attempts at a race, and a league's duels.

use snake_game::{
    Command, DuelResult, DuelSetup, DuelTerms, Entrant, Opening, RaceAttempt, Sender,
    refusal::Refusal,
};
use snake_shared::{
    engine::{Direction, EndReason, Ruleset},
    wire::{ServerMessage, Status},
};

use crate::support::*;

fn entrant(sender: &Sender) -> Entrant {
    sender.entrant(None, &accounts("Amy")).unwrap()
}

fn attempt_by(sender: &Sender) -> Room {
    let entrant = entrant(sender);
    let attempt = RaceAttempt { event: "cup".into(), rules: Ruleset::CLASSIC, seed: SEED, entrant };
    Room::after(|room| drop(room.run(sender, start_at(Opening::Attempt(Box::new(attempt))))))
}

fn open_duel(entrants: [Entrant; 2]) -> Command {
    let terms = DuelTerms { entrants, wait_s: 60, max_turns: 4 };
    let setup =
        DuelSetup { event: "cup".into(), rules: Ruleset::WRAPPED, turn_timeout_s: 30, terms };
    Command::OpenDuel(Box::new(setup))
}

/// The lobby of a duel between Amy, by hand, and Ben's AI.
fn lobby() -> Room {
    let open = open_duel([page_of("amy"), ai_of("ben", "Qwen")].each_ref().map(entrant));
    Room::after(|room| drop(room.run(&Sender::Observer, open)))
}

fn running_duel() -> Room {
    let mut room = lobby();
    room.join(&ai_of("ben", "Qwen"));
    room.join(&page_of("amy"));
    room
}

#[test]
fn a_player_and_their_ais_are_one_entrant_and_others_go_by_browser_or_name() {
    let id = |sender: Sender| entrant(&sender).id;
    assert_eq!(id(page_of("amy")), id(ai_of("amy", "Claude")));
    assert_eq!(id(page_in("firefox", 1, "Mei")), id(page_in("firefox", 2, "Someone else")));
    assert_ne!(id(page_in("firefox", 1, "Mei")), id(page_in("chrome", 1, "Mei")));
    assert_eq!(id(client("Cy")), id(client("c Y")));
    assert_ne!(id(client("Cy")), id(client("Di")));
    let impostor = client("Cy").entrant(Some("amy".into()), &accounts("Amy"));
    assert_eq!(impostor, Err(Refusal::NameTaken("amy".into())));
}

#[test]
fn an_attempt_keeps_its_seed_secret_even_after_a_restart_and_is_unranked() {
    let mut room = attempt_by(&client("Cy"));
    room.eat(&client("Cy"));
    room.end();
    assert!(matches!(room.messages[..], [ServerMessage::End { seed: None, .. }]));
    assert_eq!((room.state().seed, room.restored(0).state().seed), (None, None));
    assert_eq!(room.restored(0).state().event, Some("cup".into()));
    assert_eq!(room.ranking(), "unranked");
}

#[test]
fn only_its_entrant_moves_an_attempt_and_never_with_the_autopilot() {
    let cases = [
        (page_of("amy"), [ai_of("amy", "Claude"), page_of("ben"), chat()]),
        (ai_of("amy", "Claude"), [page_of("amy"), ai_of("ben", "Claude"), client("Cy")]),
        (client("Cy"), [client("Di"), mei(), chat()]),
    ];
    for (entrant, others) in cases {
        let mut room = attempt_by(&entrant);
        for other in others {
            for command in [go(Direction::Up), Command::TakeOver] {
                let refusal = room.try_run(&other, command).unwrap_err();
                assert!(matches!(refusal, Refusal::NotEntrant(_)), "{other:?}: {refusal}");
            }
        }
        assert_eq!(room.try_run(&entrant, AUTOPILOT_ON), Err(Refusal::AutopilotInRace));
        room.step(&entrant);
        room.end();
        room.run(&entrant, AUTOPILOT_ON);
        assert_eq!(room.state().event, None, "the autopilot begins an ordinary game");
    }
}

#[test]
fn a_duels_seats_are_only_for_its_entrants_in_the_way_that_they_entered() {
    let mut room = lobby();
    for stranger in [ai_of("amy", "Claude"), page_of("ben"), client("Cy")] {
        assert_eq!(room.try_run(&stranger, JOIN), Err(Refusal::MatchFull));
    }
    let key = room.join(&ai_of("ben", "Another label"));
    assert_eq!(room.join(&ai_of("ben", "Qwen")), key);
    for command in [Command::Leave, Command::FreeSeat(0), Command::AddBot("greedy".into())] {
        assert!(room.try_as(&ai_of("ben", "Qwen"), Some(1), command).is_err());
    }
    room.join(&page_of("amy"));
    assert_eq!(room.state().status, Status::Running);
    let by_her_ai = room.try_as(&ai_of("amy", "Claude"), Some(0), go(Direction::Up));
    assert_eq!(by_her_ai, Err(Refusal::NotEntrant("Amy".into())));
}

#[test]
fn opening_a_duel_again_changes_nothing() {
    let mut room = running_duel();
    room.run(&Sender::Observer, open_duel([Entrant::bot("greedy", 0), Entrant::bot("greedy", 1)]));
    assert!(!room.was_changed);
}

#[test]
fn whoever_does_not_come_forfeits() {
    let cases = [
        (None, DuelResult::DoubleForfeit),
        (Some(page_of("amy")), DuelResult::WinByForfeit(0)),
        (Some(ai_of("ben", "Qwen")), DuelResult::WinByForfeit(1)),
    ];
    for (present, result) in cases {
        let mut room = lobby();
        present.iter().for_each(|sender| drop(room.join(sender)));
        assert_eq!(room.game.duel_result(), None);
        room.on_clock(|draft| draft.finish(EndReason::Expired));
        assert_eq!(room.restored(0).duel_result(), Some(result));
    }
}

#[test]
fn an_entrant_who_misses_three_deadlines_forfeits() {
    let mut room = running_duel();
    for turn in 0..3 {
        assert_eq!((room.position().turn, room.game.duel_result()), (turn, None));
        let straight_on = room.position().snakes[0].direction;
        room.try_as(&page_of("amy"), Some(0), go(straight_on)).unwrap();
        room.resolve();
    }
    assert_eq!(room.game.duel_result(), Some(DuelResult::WinByForfeit(0)));
}

#[test]
fn on_its_last_turn_a_duel_goes_to_the_longer_snake() {
    let mut room = running_duel();
    let senders = [page_of("amy"), ai_of("ben", "Qwen")];
    while !room.position().is_over() {
        // Ben's snake heads for the nearest food, and Amy's away from it.
        for (snake, sender) in senders.iter().enumerate() {
            let position = room.position();
            let distance = |&direction: &Direction| {
                let cell = position.next_cell(snake, direction).unwrap();
                position
                    .food
                    .iter()
                    .map(|food| cell.x.abs_diff(food.x) + cell.y.abs_diff(food.y))
                    .min()
            };
            let mut moves = position.safe_moves(snake);
            moves.sort_by_key(distance);
            let direction = if snake == 1 { moves[0] } else { moves[moves.len() - 1] };
            room.try_as(sender, Some(snake), go(direction)).unwrap();
        }
        room.resolve();
    }
    assert_eq!((room.position().turn, room.position().living().count()), (4, 2));
    assert_eq!(room.game.duel_result(), Some(DuelResult::Win(1)));
}
