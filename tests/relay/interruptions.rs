//! A backup, an export or a restore that is stopped halfway leaves no copy behind.

use std::{fs, path::Path};

use serde_json::json;

use crate::support::{Disk, Relay, folder, on_folder, send_signal, soon};

/// The names in `folder`, except the files that SQLite keeps beside an open store.
fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.retain(|name| !name.starts_with("games.sqlite-"));
    names.sort();
    names
}

#[tokio::test]
async fn a_signal_leaves_no_temporary_file_and_after_sigkill_the_next_command_removes_it() {
    let data = folder();
    let output = folder();
    let relay = Relay::in_folder(data.path(), &[]).await;
    let game = relay.play_game(json!({})).await;
    let game_id = game["game_id"].as_str().unwrap();
    let backup = output.path().join("backup").display().to_string();
    on_folder(data.path(), &format!("games backup {backup}")).await.unwrap();
    let later = relay.call("start_game", json!({})).await;
    let names = || (names_in(data.path()), names_in(output.path()));
    let before = names();

    let new_file = output.path().join("new").display().to_string();
    let commands: [&[&str]; 3] =
        [&["backup", &new_file], &["export", game_id, "--out", &new_file], &["restore", &backup]];
    for arguments in commands {
        for signal in ["INT", "TERM", "HUP", "KILL"] {
            let disk = Disk::new().await;
            disk.hang(&["sync"]);
            let mut command = disk.command("games");
            let child = command.args(arguments).arg("--data-dir").arg(data.path()).spawn().unwrap();
            disk.until_blocked().await;
            on_folder(data.path(), "games list").await.unwrap();
            assert_ne!(names(), before, "the files of a command that is running are left alone");

            send_signal(child.id().unwrap(), signal).await;
            let ended = soon(child.wait_with_output()).await.unwrap();
            assert!(!ended.status.success());
            if signal == "KILL" {
                on_folder(data.path(), "games list").await.unwrap();
            } else {
                assert!(String::from_utf8(ended.stderr).unwrap().contains("interrupted"));
            }
            assert_eq!(names(), before, "{arguments:?} after SIG{signal}");
        }
    }
    assert_eq!(relay.state().await["game_id"], later["game_id"]);
}

#[tokio::test]
async fn a_relay_that_starts_removes_what_a_killed_backup_left() {
    let data = folder();
    let output = folder();
    Relay::in_folder(data.path(), &[]).await.stop("TERM").await;
    let disk = Disk::new().await;
    disk.hang(&["sync"]);
    let mut backup = disk.command("games");
    backup.arg("backup").arg(output.path().join("backup")).arg("--data-dir").arg(data.path());
    let mut child = backup.spawn().unwrap();
    disk.until_blocked().await;
    child.kill().await.unwrap();
    assert_eq!(names_in(output.path()).len(), 1);

    let _relay = Relay::in_folder(data.path(), &[]).await;
    assert_eq!(names_in(output.path()), [""; 0]);
}
