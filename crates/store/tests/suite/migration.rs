//! Stores that earlier releases wrote, from the dumps that the relay's tests use too.

use rusqlite::Connection;
use snake_store::{
    StoreError,
    admin::{Access, StoreAdmin, UnrankOutcome},
};
use tempfile::TempDir;

use crate::support::*;

/// The dump of a store of each schema version, from version 1.
const DUMPS: [&str; 7] = [
    include_str!("../../../../tests/relay/fixtures/store-v1.sql"),
    include_str!("../../../../tests/relay/fixtures/store-v2.sql"),
    include_str!("../../../../tests/relay/fixtures/store-v3.sql"),
    include_str!("../../../../tests/relay/fixtures/store-v4.sql"),
    include_str!("../../../../tests/relay/fixtures/store-v5.sql"),
    include_str!("../../../../tests/relay/fixtures/store-v6.sql"),
    include_str!("../../../../tests/relay/fixtures/store-v7.sql"),
];

/// A folder with a store of `version`, on which `sql` has then been run.
fn folder_with(version: usize, sql: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let db = Connection::open(folder.path().join(FILE_NAME)).unwrap();
    db.execute_batch(DUMPS[version - 1]).unwrap();
    db.execute_batch(sql).unwrap();
    folder
}

/// The name and the columns of each table.
fn tables(store: &TestStore) -> String {
    let query = "SELECT group_concat(t.name || '.' || c.name, ' ' ORDER BY t.name, c.cid)
        FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'";
    store.sql().query_one(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn every_game_of_every_version_is_loaded_and_verified() {
    // The columns: the version, its number of games, and its wins, draws and losses.
    let cases: [(_, _, &[&str]); 7] = [
        (1, 5, &["strong 1-0-0", "Bo 0-0-1"]),
        (2, 3, &["greedy 1-0-0", "小蛇 0-0-1"]),
        (3, 3, &["greedy 1-0-0", "小蛇 0-0-1"]),
        (4, 2, &[]),
        (5, 2, &["greedy 1-0-0"]),
        (6, 3, &["greedy 1-0-0", "小明 · Qwen 0-0-1"]),
        (7, 3, &[]),
    ];
    let current_tables = tables(&TestStore::new());
    for (version, games, tallies) in cases {
        let store = TestStore::in_folder(folder_with(version, ""));
        assert_eq!(tables(&store), current_tables, "version {version}");
        assert_eq!(store.tallies(), tallies, "version {version}");
        assert_eq!(store.game_ids().len(), games, "version {version}");
        for id in store.game_ids() {
            let record = store.read(|reader| reader.verified_export(&id)).unwrap();
            assert_eq!(store.load(&id).unwrap().position().turn, record.result.turn);
        }
    }
}

#[tokio::test]
async fn saving_a_loaded_game_of_version_5_writes_the_same_text() {
    let store = TestStore::in_folder(folder_with(5, ""));
    let query = "SELECT group_concat(players || json_remove(live, '$.saved_at')) FROM games";
    let stored = || store.sql().query_one(query, [], |row| row.get::<_, String>(0)).unwrap();
    let before = stored();
    for id in store.game_ids() {
        store.add(TestGame { game: store.load(&id).unwrap(), unsaved_turns: Vec::new() }).await;
    }
    assert_eq!(stored(), before);
}

#[test]
fn a_match_that_version_1_rated_stays_in_the_ratings() {
    let store = TestStore::in_folder(folder_with(1, ""));
    let ratings = store.ratings();
    let rated_match = &store.game_ids()[2];
    assert_eq!(store.admin.delete(rated_match).unwrap(), UnrankOutcome::RatingsStay);
    assert_eq!(store.ratings(), ratings);
}

#[test]
fn an_older_store_is_not_migrated_under_a_relay_that_may_be_using_it() {
    let folder = folder_with(4, "");
    let open = |access| StoreAdmin::open(folder.path(), access, false).err().map(|it| it.cause);
    assert_eq!(open(Access::Read), None);
    assert_eq!(open(Access::Write), Some(StoreError::HeldByOlder));
}

#[test]
fn rooms_that_version_1_kept_under_two_spellings_both_keep_their_running_game() {
    // The columns: a room of the dump, the name that it is given, and its name after migration.
    let rooms = [
        ("main", "cafe\u{301}", "caf\u{e9}-2"),
        ("auto", "caf\u{e9}", "caf\u{e9}"),
        ("done", "\u{1112}\u{1161}\u{11ab}", "한"),
    ];
    let rename = rooms.map(|(room, name, _)| {
        format!(
            "UPDATE rooms SET name = '{name}' WHERE name = '{room}';
             UPDATE games SET room = '{name}' WHERE room = '{room}';"
        )
    });
    let original = TestStore::in_folder(folder_with(1, ""));
    let store = TestStore::in_folder(folder_with(1, &rename.concat()));
    for (room, _, migrated) in rooms {
        let expected = original.read(|reader| reader.latest_game(room)).unwrap();
        let game = store.read(|reader| reader.latest_game(migrated)).unwrap();
        assert_eq!((game.game_id, game.room.as_str()), (expected.game_id, migrated));
    }
}
