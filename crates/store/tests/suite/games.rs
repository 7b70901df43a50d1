//! Saving games and receipts, and reading them back.

use snake_game::{Command, CommandOutcome, Opening, refusal::Refusal};
use snake_shared::engine::{Direction::*, Position, Size};
use snake_store::{Change, Receipt, Selection, StoreError};

use crate::support::*;

/// A running game that began on turn 40.
fn retry() -> TestGame {
    let position = Position { turn: 40, ..SEED.classic(Size::new(10, 12).unwrap()) };
    let mut game = TestGame::start("den", &client("Ada"), Opening::Position(position, SEED));
    game.eat(&client("Ada"), 1);
    game
}

/// A match with a missed turn and a pending move.
fn running_match() -> TestGame {
    let mut game = TestGame::start_match([&client("Ada"), &person("Mei")]);
    game.change(|draft| draft.resolve_turn(Vec::new(), &[]));
    game.change(|draft| draft.apply(&client("Ada"), Some(0), go(Up, Some("hiss"))).unwrap());
    game
}

/// A game whose turns take several batches to read.
fn long_game() -> TestGame {
    let mut game = TestGame::running(&client("Ada"), 0);
    for direction in [Down, Left, Up, Right].into_iter().cycle().take(2500) {
        game.run(&client("Ada"), go(direction, None));
    }
    game
}

#[tokio::test]
async fn a_loaded_game_equals_the_one_that_was_saved_and_its_export_verifies() {
    let store = TestStore::new();
    let games = [
        TestGame::running(&client("Ada"), 0),
        TestGame::running(&client("小蛇"), 2),
        TestGame::finished(&person("Mei"), 1),
        retry(),
        long_game(),
        running_match(),
        TestGame::duel(["Ada", "Bo"], &[0]),
    ];
    for (row, mut saved) in games.into_iter().enumerate() {
        let turns = saved.unsaved_turns.clone();
        store.save(&mut saved).await;
        let loaded = store.load(&saved.id()).unwrap();
        assert_eq!(loaded.state(), saved.game.state(), "row {row}");
        assert_eq!(loaded.snapshot(0), saved.game.snapshot(0), "row {row}");

        let record = store.read(|reader| reader.verified_export(&saved.id())).unwrap();
        assert_eq!(record.turns, turns, "row {row}");
        assert_eq!(record.seed, saved.game.state().seed, "only a finished game shows its seed");
    }
}

#[tokio::test]
async fn a_game_is_stored_in_these_columns() {
    let store = TestStore::new();
    let mut game = TestGame::finished(&client("Ada"), 1);
    store.save(&mut game).await;
    store.add(TestGame::duel(["Ada", "Bo"], &[0])).await;

    let query = "SELECT concat_ws(' ', room, rules, width, height, snakes, seed, seed_chosen,
        quote(start), started_at, players, turn, has_clock, end_reason, ranked_as,
        quote(ranked_name), step_by_step) FROM games WHERE id = ?";
    let row = |id| store.sql().query_one(query, [id], |row| row.get::<_, String>(0)).unwrap();
    let ada = r#"{"kind":"client","name":"Ada"}"#;
    let bo = r#"{"kind":"client","name":"Bo"}"#;
    let turn = game.game.position().turn;
    assert_eq!(
        row(1),
        format!("main classic 20 20 1 7 0 NULL 1000000 [{ada}] {turn} 0 stopped client 'Ada' 0")
    );
    assert_eq!(
        row(2),
        format!("pit arena 11 11 2 7 0 NULL 1000000 [{ada},{bo}] 2 0 last_alive arena NULL 0")
    );
}

#[tokio::test]
async fn each_save_appends_only_the_new_turns() {
    let store = TestStore::new();
    let mut game = retry();
    for _ in 0..3 {
        store.save(&mut game).await;
        assert_eq!(store.load(&game.id()).unwrap().state(), game.game.state());
        game.eat(&client("Ada"), 1);
    }
    assert_eq!(store.game_ids(), [game.id()]);
}

#[tokio::test]
async fn the_rooms_to_resume_are_those_with_a_live_match_or_a_running_autopilot() {
    let store = TestStore::new();
    let mut on_autopilot = retry();
    let command = Command::Autopilot { enabled: true, stop_at_score: None, tick_ms: None };
    on_autopilot.run(&client("Ada"), command);
    store.add(TestGame::running(&client("Ada"), 1)).await;
    store.add(TestGame::duel(["Ada", "Bo"], &[0])).await;
    store.add(on_autopilot).await;
    store.add(running_match()).await;

    let mut rooms = TestStore::in_folder(store.close().await).rooms_to_resume;
    rooms.sort();
    assert_eq!(rooms, ["den", "pit"]);
}

#[tokio::test]
async fn games_are_paged_newest_first_and_each_room_has_its_latest() {
    let store = TestStore::new();
    let mut ids = vec![store.add(retry()).await];
    for _ in 0..4 {
        ids.insert(0, store.add(TestGame::running(&client("Ada"), 0)).await);
    }
    let mut before = None;
    for expected in ids.chunks(2) {
        let page = store.read(|reader| reader.games(2, before));
        assert!(page.games.iter().map(|game| &game.game_id).eq(expected));
        before = page.next;
    }
    assert_eq!(before, None);

    let rooms = store.read(|reader| reader.rooms());
    assert!(rooms.iter().map(|game| &game.game_id).eq([&ids[0], &ids[4]]));
    assert_eq!(store.read(|reader| reader.latest_game("main")).unwrap().game_id, ids[0]);
    assert!(store.read(|reader| reader.latest_game("unused")).is_none());
}

#[tokio::test]
async fn a_search_filters_by_player_and_orders_by_age_or_by_score() {
    let store = TestStore::new();
    let games = [
        TestGame::finished(&client("Ada"), 3),
        TestGame::finished(&client("Bo"), 2),
        TestGame::finished(&person("Mei"), 1),
        TestGame::running(&client("Ada"), 4),
        retry().ended(),
        TestGame::duel(["Bo", "Ada"], &[0]),
    ];
    let mut ids = Vec::new();
    for game in games {
        ids.push(store.add(game).await);
    }
    let cases: [(_, _, _, &[usize]); 6] = [
        (Selection::Recent, None, 2, &[5, 4]),
        (Selection::Recent, Some("ADA"), 9, &[5, 4, 3, 0]),
        (Selection::Recent, Some("Ad"), 9, &[]),
        (Selection::Best, Some("Ada"), 9, &[0]),
        (Selection::Best, None, 9, &[0, 1, 2]),
        // Each ranking's leader comes before any ranking's runner-up.
        (Selection::Best, None, 2, &[0, 2]),
    ];
    for (selection, player, limit, expected) in cases {
        let found = store.read(|reader| reader.search(selection, player, None, limit));
        let index_of = |game_id| ids.iter().position(|id| id == game_id).unwrap();
        let found: Vec<_> = found.iter().map(|game| index_of(&game.row.game_id)).collect();
        assert_eq!(found, expected, "{player:?} {limit}");
    }
    assert_eq!(
        store.read(|reader| reader.search(Selection::Recent, None, None, 1))[0].winner,
        Some(1)
    );
}

#[tokio::test]
async fn a_receipt_is_found_by_its_call_id_even_if_it_cannot_be_parsed() {
    let store = TestStore::new();
    let outcome = CommandOutcome::MoveChosen { snake: 1, turn: 5 };
    let receipt = Receipt { call_id: "call".to_owned(), outcome: outcome.clone() };
    store.store.save(Change { games: Vec::new(), receipt: Some(receipt) }).await.unwrap();
    assert_eq!(store.read(|reader| reader.receipt("call")), Some(outcome));
    assert_eq!(store.read(|reader| reader.receipt("other")), None);

    store.sql().execute_batch("UPDATE receipts SET effect = 'garbage'").unwrap();
    assert_eq!(store.read(|reader| reader.receipt("call")), Some(CommandOutcome::Done));
}

#[tokio::test]
async fn a_late_update_does_not_bring_back_a_deleted_game() {
    let store = TestStore::new();
    let mut game = TestGame::finished(&person(""), 1);
    store.save(&mut game).await;
    store.admin.delete(&game.id()).unwrap();
    store.save(&mut game).await;
    assert_eq!(store.game_ids(), []);
}

#[tokio::test]
async fn a_damaged_game_is_an_error_and_never_a_panic() {
    // The columns: the damage, the cause that loading names, and whether the export still works.
    let cases = [
        ("DELETE FROM turns WHERE turn = 41", "turns are missing", false),
        (r#"UPDATE turns SET step = '{"moves":[]}'"#, "turn 41 cannot be played", false),
        ("UPDATE turns SET step = 'garbage'", "expected value", false),
        ("UPDATE games SET width = 200", "width must be", false),
        ("UPDATE games SET turn = 3", "it ends before it starts", false),
        ("UPDATE games SET start = json_set(start, '$.snakes', json('[]'))", "game game", false),
        ("UPDATE games SET live = '{}'", "missing field", true),
    ];
    for (damage, cause, is_exported) in cases {
        let store = TestStore::new();
        let id = store.add(retry()).await;
        store.sql().execute_batch(damage).unwrap();
        let error = store.load(&id).unwrap_err();
        assert!(matches!(&error, StoreError::Damaged(text) if text.contains(cause)), "{error}");
        assert_eq!(store.try_read(|reader| reader.export(&id)).is_ok(), is_exported, "{damage}");
    }
}

#[tokio::test]
async fn a_closed_store_refuses_reads_and_writes() {
    let TestStore { store, folder: _folder, .. } = TestStore::new();
    store.close().await;
    let change = Change { games: vec![retry().update()], receipt: None };
    assert_eq!(store.save(change).await, Err(Refusal::Unavailable));
    assert_eq!(store.reads.run(|reader| reader.rooms()).await, Err(StoreError::Closed));
}
