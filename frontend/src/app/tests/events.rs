//! Following an event, being brought to a duel, and playing against a ghost.

use std::cmp::Reverse;

use serde_json::json;
use snake_shared::{
    engine::Direction::Down,
    wire::{ClientMessage, OwnEntry, OwnSeat, RefusalCode, RoomState, SeatStage, ServerMessage},
};

use super::account::{account, amys_page, greet};
use crate::{
    app::Action,
    live::{Achievement, Ghost},
    route::Screen,
    screens::event::{EventAction, EventView, shared_result},
    shell::Notice,
    testing::{Page, recorded, running},
};

fn get_event(name: &str) -> ClientMessage {
    ClientMessage::GetEvent { event: name.into() }
}

/// The answer about an open race in which this page is second.
fn race(name: &str) -> ServerMessage {
    let report = json!({
        "name": name, "title": name, "format": "race", "status": "open", "mode": "wrap",
        "allow": ["hand"], "attempts": 3, "seconds_left": 90,
        "standings": [
            {"place": 1, "name": "greedy", "score": 300, "kind": "bot"},
            {"place": 2, "name": "Mei", "score": 120, "kind": "person"},
        ],
    });
    let you = json!({"row": 1, "attempts_left": 2, "streak": 4});
    let message = json!({"type": "event", "report": report, "you": you});
    serde_json::from_str(&message.to_string()).unwrap()
}

/// A page that shows the race `name`.
fn showing(name: &str) -> Page {
    let mut page = Page::joining(RoomState::empty("main"));
    assert_eq!(page.act(Action::Visit(Screen::Event(name.into()))), [get_event(name)]);
    page.hear(race(name));
    page.pong();
    page
}

#[test]
fn an_event_is_polled_one_request_at_a_time_and_only_while_it_is_in_view() {
    let mut page = showing("sprint");
    assert_eq!(page.wait(900), []);
    assert_eq!(page.wait(3000), [get_event("sprint")]);
    assert_eq!(page.app.event.seconds_left(page.time.now), Some(87));

    page.act(Action::Visit(Screen::SavedGames));
    page.hear(race("sprint"));
    page.pong();
    assert_eq!((page.wait(3000), page.app.event.load().ready()), (vec![], None));
}

#[test]
fn a_late_answer_is_not_shown_as_another_event() {
    let mut page = showing("sprint");
    page.wait(2000);
    page.act(Action::Visit(Screen::Event("cup".into())));
    page.hear(race("sprint"));
    page.pong();
    assert_eq!(page.app.event.load().ready(), None);

    page.refuse(RefusalCode::NotFound);
    assert_eq!(page.app.event.load().failure(), Some(&Notice::NoSuchEvent));
    assert_eq!(page.notice(), None);
}

#[test]
fn an_attempt_is_started_once_and_on_the_play_screen() {
    let mut page = showing("sprint");
    let sent = page.act(Action::Event(EventAction::Attempt));
    assert_eq!(sent, [ClientMessage::StartAttempt { event: "sprint".into(), take_over: false }]);
    assert!(page.app.shell.shows_play());
    assert_eq!(page.wait(3000), []);
}

#[test]
fn the_shared_result_has_the_place_and_the_streak() {
    let page = showing("daily-2027-01-02");
    let view = page.app.event.load().ready().unwrap();
    assert_eq!(
        shared_result(view, "LINK", page.app.shell.phrases()).unwrap(),
        "🐍 Daily challenge 2027-01-02 · Wrap\n120 points · No. 2 of 2 · 🔥 4-day streak\nLINK"
    );
}

#[test]
fn a_player_is_brought_to_a_leagues_duel_once_the_page_is_visible() {
    let mut page = amys_page(None);
    greet(&mut page, Some(account("amy")));
    greet(&mut page, Some(account("amy")));
    page.act(Action::Hidden(true));
    let seat = OwnSeat {
        room: "duel-1".into(),
        game_id: "g".into(),
        stage: SeatStage::Kept,
        host: None,
        event: Some("cup".into()),
    };
    page.hear(ServerMessage::OwnSeats { seats: vec![seat] });
    page.wait(100);
    assert_eq!(page.app.shell.route.room, "home-amy");

    page.act(Action::Hidden(false));
    page.wait(100);
    assert_eq!(page.app.shell.route.room, "duel-1");
}

#[test]
fn a_ghost_keeps_step_with_one_game_and_vanishes_when_it_is_outlasted() {
    let (record, positions) = recorded(5);
    let mut ghost = Ghost::new(record.into(), &positions[5], 0);
    let mut shown = RoomState { position: positions[0].clone(), ..running() };
    // A game that was never moved is replaced by the next on the same seed.
    ghost.follow(&RoomState { game_id: Some("unplayed".into()), ..shown.clone() });
    ghost.follow(&shown);
    shown.position.snakes[0].direction = Down;
    for turn in [3, 5, 2] {
        shown.position.turn = turn;
        ghost.follow(&shown);
        assert_eq!(positions[turn as usize].snakes[0].body, ghost.body(&shown));
    }
    shown.position.turn = 6;
    ghost.follow(&shown);
    assert_eq!(ghost.body(&shown), []);

    let next_game =
        RoomState { game_id: Some("h".into()), position: positions[0].clone(), ..running() };
    ghost.follow(&next_game);
    assert!(ghost.is_in(&shown) && !ghost.is_in(&next_game));
}

#[test]
fn a_match_is_beaten_by_lasting_longer_by_winning_and_by_winning_sooner() {
    use Achievement::{Lasted, Won};
    assert!([Lasted(6), Lasted(900), Won(Reverse(80)), Won(Reverse(20))].is_sorted());
}

#[test]
fn an_entrant_has_more_duels_until_the_knockout_goes_on_without_them() {
    let duel = |round, winner| json!({"round": round, "rows": [0, 1], "winner": winner});
    // The columns: the league's round, its duels, and whether row 0 has more.
    for (round, duels, has_more) in [
        (1, json!([duel(1, json!(1))]), true),
        (2, json!([duel(1, json!(0))]), false),
        (2, json!([duel(2, json!(null))]), true),
        (2, json!([duel(2, json!(0))]), true),
        (2, json!([duel(2, json!(null)), duel(2, json!(1))]), false),
    ] {
        let league = json!({
            "pairing": "swiss", "round": round, "rounds": 1, "knockout": 4, "wait_s": 9,
            "duels": duels,
        });
        let report = json!({
            "name": "cup", "title": "Cup", "format": "league", "status": "running",
            "mode": "standard", "allow": [], "standings": [], "league": league,
        });
        let view = EventView {
            report: serde_json::from_str(&report.to_string()).unwrap(),
            you: OwnEntry { row: Some(0), ..OwnEntry::default() },
        };
        assert_eq!(view.has_more_duels(), has_more, "{duels}");
    }
}
