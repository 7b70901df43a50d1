//! Reviews, by tool, route and command line.

use serde_json::{Value, json};
use snake_solver::puzzle::Puzzle;

use crate::support::{Relay, STORE, StdioClient, failure_of, folder, on_folder, run, text_of};

fn id(state: &Value) -> &str {
    state["game_id"].as_str().unwrap()
}

#[tokio::test]
async fn every_way_to_ask_gives_the_same_review() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let end = relay.fail_puzzle("den").await;
    let puzzle = Puzzle::numbered(3);
    let result = relay.result("review_game", json!({"room": "den"})).await;
    let fields = &result["structuredContent"];
    let text = text_of(&result);
    let review = &fields["review"];
    let expected = json!({
        "verdict": "trapped", "last_safe_turn": 0, "played": "right", "escape": review["escape"],
        "lost_turn": 1, "survives": 4, "note": "这边宽敞", "note_turn": 0,
    });
    assert_eq!((review, &review["escape"][0]), (&expected, &json!(puzzle.answer())));
    assert_eq!(fields["snake"], json!(puzzle.position.snakes[0].body));
    assert_eq!(fields["replay_url"], end["replay_url"]);
    let sentence = format!(
        "Trapped on turn 0, 6 steps before the end: it went right, and {}",
        puzzle.answer()
    );
    for part in [&sentence, "\"这边宽敞\"", " H ", end["replay_url"].as_str().unwrap()] {
        assert!(text.contains(part), "{part} is not in {text}");
    }

    let mut other_process = StdioClient::start(folder.path(), &[]).await;
    assert_eq!(other_process.call("review_game", json!({"game_id": id(&end)})).await, *fields);
    let prompt = json!({"name": "review_game", "arguments": {"room": "den"}});
    assert!(other_process.request("prompts/get", prompt).await.to_string().contains(&sentence));
    assert_eq!(relay.get(&format!("/api/games/{}/review", id(&end))).await, *review);

    let file = folder.path().join("lost game.json");
    std::fs::write(&file, json!(relay.export(&end["game_id"]).await).to_string()).unwrap();
    let of_file = run(&["review", file.to_str().unwrap(), "--json"]).await.stdout;
    assert_eq!(serde_json::from_slice::<Value>(&of_file).unwrap(), *review);
    let of_saved = on_folder(folder.path(), &format!("review {}", id(&end))).await.unwrap();
    assert!(of_saved.contains(&sentence) && !of_saved.contains("start_game"), "{of_saved}");
}

#[tokio::test]
async fn a_running_game_is_neither_reviewed_nor_retried() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let state = relay.step("up").await;
    assert!(state.get("replay_url").is_none());
    relay.refused("review_game", json!({}), "game_running").await;
    for from_turn in [json!(null), json!(0)] {
        let copy = json!({"from_game": id(&state), "from_turn": from_turn, "room": "copy"});
        relay.refused("start_game", copy, "game_running").await;
    }
    let route = relay.client.get(relay.url(&format!("/api/games/{}/review", id(&state))));
    assert_eq!(route.send().await.unwrap().status(), 409);
    let refusal = on_folder(folder.path(), &format!("review {}", id(&state))).await.unwrap_err();
    assert!(refusal.contains("has not ended"), "{refusal}");

    relay.call("end_game", json!({})).await;
    assert_eq!(relay.call("review_game", json!({})).await["review"], json!({"verdict": "none"}));
}

#[tokio::test]
async fn a_game_that_is_not_there_is_refused_even_if_it_was_once_reviewed() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    relay.refused("review_game", json!({}), "not_found").await;
    let end = relay.fail_puzzle("main").await;
    relay.call("review_game", json!({})).await;
    on_folder(folder.path(), &format!("games delete {}", id(&end))).await.unwrap();
    relay.refused("review_game", json!({"game_id": id(&end)}), "not_found").await;
    let refusal = on_folder(folder.path(), &format!("review {}", id(&end))).await.unwrap_err();
    assert!(refusal.contains("no file") && refusal.contains("no saved game"), "{refusal}");
    assert!(failure_of(&["review", "absent.json"]).await.contains("absent.json"));
}

#[tokio::test]
async fn a_watcher_without_the_token_may_read_a_review() {
    let relay = Relay::with(&["--token", "a-token-that-is-long-enough"]).await;
    let end = relay.fail_puzzle("main").await;
    let route = format!("/api/games/{}/review", id(&end));
    let reviews = futures_util::future::join_all((0..50).map(|_| relay.get(&route))).await;
    assert!(reviews.iter().all(|review| review["verdict"] == "trapped"));
}

#[tokio::test]
async fn a_game_that_is_damaged_in_the_store_is_neither_reviewed_nor_retried() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &[]).await;
    let end = relay.fail_puzzle("main").await;
    let db = rusqlite::Connection::open(folder.path().join(STORE)).unwrap();
    let off_board = r#"json_set(step, '$.food', json('[{"x":200,"y":200}]'))"#;
    db.execute(&format!("UPDATE turns SET step = {off_board} WHERE turn = 2"), []).unwrap();
    relay.refused("review_game", json!({}), "storage").await;
    relay.refused("start_game", json!({"from_game": id(&end), "from_turn": 3}), "storage").await;
    let refusal = on_folder(folder.path(), &format!("review {}", id(&end))).await.unwrap_err();
    assert!(refusal.contains("turn 2 has food"), "{refusal}");
}
