//! A store that is deleted, moved or overwritten by hand.

use std::fs;

use serde_json::json;

use crate::support::{Relay, STORE, StdioClient, eventually, folder, message_of, on_folder};

#[tokio::test]
async fn no_move_is_acknowledged_while_the_folder_is_moved_away() {
    let parent = folder();
    let home = parent.path().join("data");
    let away = parent.path().join("moved");
    let relay = Relay::in_folder(&home, &[]).await;
    relay.step("up").await;
    fs::rename(&home, &away).unwrap();
    let refused = relay.refused("move_step", json!({"direction": "right"}), "storage").await;
    assert!(message_of(&refused).contains("deleted, moved or replaced"), "{refused}");
    assert_eq!(relay.get("/healthz").await["status"], "failing");

    fs::rename(&away, &home).unwrap();
    assert_eq!(relay.step("right").await["turn"], 2);
    relay.kill().await;
    assert_eq!(Relay::in_folder(&home, &[]).await.state().await["turn"], 2);
}

#[tokio::test]
async fn when_the_folder_is_deleted_every_process_refuses_until_a_new_process_recreates_it() {
    let parent = folder();
    let home = parent.path().join("data");
    let mut leader = StdioClient::start(&home, &[]).await;
    let mut follower = StdioClient::start(&home, &[]).await;
    follower.call("move_step", json!({"direction": "up"})).await;
    fs::remove_dir_all(&home).unwrap();
    for client in [&mut leader, &mut follower] {
        let result = client.result("move_step", json!({"direction": "right"})).await;
        assert!(message_of(&result["structuredContent"]).contains("deleted"), "{result}");
    }

    let begun = StdioClient::start(&home, &[]).await.call("start_game", json!({})).await;
    for client in [&mut leader, &mut follower] {
        eventually(async || {
            let result = client.result("get_state", json!({})).await;
            result["structuredContent"]["game_id"] == begun["game_id"]
        })
        .await;
    }
}

#[tokio::test]
async fn deleting_the_lock_does_not_leave_two_relays() {
    let folder = folder();
    let mut leader = StdioClient::start(folder.path(), &[]).await;
    leader.call("move_step", json!({"direction": "up"})).await;
    fs::remove_file(folder.path().join("relay.lock")).unwrap();
    let mut newcomer = StdioClient::start(folder.path(), &[]).await;
    let url = newcomer.state_once_served().await["watch_url"].take();
    eventually(async || leader.state_once_served().await["watch_url"] == url).await;
    newcomer.call("move_step", json!({"direction": "right"})).await;
    assert_eq!(leader.call("move_step", json!({"direction": "down"})).await["turn"], 3);
}

#[tokio::test]
async fn a_backup_that_is_copied_over_a_running_store_is_noticed_and_left_intact() {
    let folder = folder();
    let backup = folder.path().join("backup");
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let kept = relay.play_game(json!({})).await["game_id"].take();
    on_folder(folder.path(), &format!("games backup {}", backup.display())).await.unwrap();
    relay.call("start_game", json!({})).await;

    fs::copy(&backup, folder.path().join(STORE)).unwrap();
    let refused = relay.refused("move_step", json!({"direction": "up"}), "storage").await;
    assert!(message_of(&refused).contains("overwritten"), "{refused}");
    relay.stop("TERM").await;
    assert_eq!(Relay::in_folder(folder.path(), &[]).await.game_ids().await, [kept]);
}

#[tokio::test]
async fn the_write_ahead_log_of_a_crash_is_not_applied_to_a_backup_that_is_copied_in() {
    for is_plain_copy in [false, true] {
        let folder = folder();
        let store = folder.path().join(STORE);
        let backup = folder.path().join("backup");
        let relay = Relay::in_folder(folder.path(), &[]).await;
        let kept = relay.play_game(json!({})).await["game_id"].take();
        relay.stop("TERM").await;
        if is_plain_copy {
            fs::copy(&store, &backup).unwrap();
        } else {
            on_folder(folder.path(), &format!("games backup {}", backup.display())).await.unwrap();
        }
        let relay = Relay::in_folder(folder.path(), &[]).await;
        relay.play_game(json!({})).await;
        relay.kill().await;

        fs::copy(&backup, &store).unwrap();
        let relay = Relay::in_folder(folder.path(), &[]).await;
        relay.export(&kept).await;
        assert_eq!(relay.game_ids().await, [kept]);
        let (_, log) = relay.stop("TERM").await;
        let set_aside = log.lines().find_map(|line| line.split_once("is kept as ")).unwrap().1;
        assert!(fs::metadata(set_aside).unwrap().len() > 0);
    }
}
