//! A test's data folder, and the files in it.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

pub const STORE: &str = "games.sqlite";

/// An empty folder, which is deleted when it is dropped.
pub fn folder() -> TempDir {
    TempDir::new().unwrap()
}

/// The file in which the relay that holds `folder` publishes its address and its secret.
pub fn contact(folder: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(folder.join("relay.json")).unwrap()).unwrap()
}

/// Gives `folder` the store that version 1 wrote, from its dump, and opens it.
pub fn version_1_store(folder: &Path) -> rusqlite::Connection {
    store_from_dump(folder, include_str!("../fixtures/store-v1.sql"))
}

pub fn store_from_dump(folder: &Path, dump: &str) -> rusqlite::Connection {
    let db = rusqlite::Connection::open(folder.join(STORE)).unwrap();
    db.execute_batch(dump).unwrap();
    db
}
