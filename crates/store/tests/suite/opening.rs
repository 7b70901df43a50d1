//! Files that the store refuses to open.

use std::{fs, path::Path};

use snake_store::Store;

use crate::support::*;

fn run_sql(path: &Path, sql: &str) {
    rusqlite::Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

fn edit(path: &Path, change: fn(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[tokio::test]
async fn a_damaged_foreign_or_newer_file_is_refused_by_name_and_left_untouched() {
    type Damage = fn(&Path);
    let cases: [(Damage, &str); 5] = [
        (|path| run_sql(path, "PRAGMA user_version = 99"), "newer snake-mcp"),
        (|path| run_sql(path, "PRAGMA application_id = 7"), "another program"),
        (|path| edit(path, |bytes| *bytes = b"my shopping list".repeat(99)), "damaged"),
        (|path| edit(path, |bytes| bytes.truncate(bytes.len() / 2)), "damaged"),
        (|path| edit(path, |bytes| bytes[8192..12288].fill(0xAB)), "damaged"),
    ];
    for (damage, cause) in cases {
        let store = TestStore::new();
        store.add(TestGame::finished(&client("Ada"), 1)).await;
        let folder = store.close().await;
        let path = folder.path().join(FILE_NAME);
        damage(&path);
        let before = fs::read(&path).unwrap();

        let error = Store::open(folder.path()).err().expect(cause).to_string();
        assert!(error.contains(FILE_NAME) && error.contains(cause), "{error}");
        assert!(fs::read(&path).unwrap() == before, "the file was changed: {error}");
    }
}
