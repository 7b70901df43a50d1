//! The store, tested through its public API on files in temporary folders. Crashes, failing disks
//! and the `games` commands need a process, and are tested in the workspace's `tests/relay`.

mod accounts;
mod games;
mod migration;
mod opening;
mod prune;
mod rankings;
mod ratings;
mod support;
