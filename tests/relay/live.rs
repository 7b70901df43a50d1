//! The live rooms: as a list, and on a wall's socket.

use futures_util::StreamExt;
use serde_json::{Value, json};
use snake_shared::wire::{WallBoard, WallMessage};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async,
    tungstenite::{Error, Message},
};

use crate::support::{Api, Relay, Viewer, eventually, http, soon, text_of};

/// A wall's socket. Reading from it checks that no message has a seed or a key.
struct Wall(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Wall {
    async fn open(relay: &Api, page: u32) -> Self {
        Self::connect(relay, &format!("page={page}")).await
    }

    async fn open_fixed(relay: &Api, page: u32) -> Self {
        Self::connect(relay, &format!("paging=fixed&page={page}")).await
    }

    async fn connect(relay: &Api, query: &str) -> Self {
        let url = relay.url(&format!("/ws/live?{query}")).replace("http", "ws");
        Self(soon(connect_async(url)).await.unwrap().0)
    }

    async fn next(&mut self) -> WallMessage {
        loop {
            if let Message::Text(text) = soon(self.0.next()).await.unwrap().unwrap() {
                // Only field names count, because a random game id can contain these letters.
                assert!(!text.contains(r#"seed":"#) && !text.contains(r#"key":"#), "{text}");
                return serde_json::from_str(&text).unwrap();
            }
        }
    }

    async fn board(&mut self, is_wanted: impl Fn(&WallBoard) -> bool) -> WallBoard {
        loop {
            match self.next().await {
                WallMessage::Board(board) if is_wanted(&board) => return *board,
                _ => {}
            }
        }
    }
}

fn rooms(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|room| room["room"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_board_has_the_walls_of_its_game() {
    let relay = Relay::start().await;
    relay.call("start_game", json!({"mode": "walls"})).await;
    let position = Wall::open(&relay, 1).await.board(|_| true).await.position();
    assert_eq!(position.board.walls().len(), 40);
    assert_eq!(position, Viewer::join(&relay, "main").await.room.position);
}

#[tokio::test]
async fn a_board_follows_its_room_keeps_its_place_and_briefly_shows_its_result() {
    let relay = Relay::with(&["--token", "correct-horse-battery-staple"]).await;
    let mut wall = Wall::open(&relay, 1).await;
    assert!(matches!(wall.next().await, WallMessage::Page(page) if page.boards == 0));
    for room in ["first", "second"] {
        relay.call("start_game", json!({"room": room, "player": "Ada", "seed": 5})).await;
    }
    let mut viewer = Viewer::join(&relay, "second").await;
    relay
        .call("move_step", json!({"room": "second", "direction": "up", "note": "<b>上</b>"}))
        .await;
    viewer.until(|room| room.position.turn == 1).await;
    let board = wall.board(|board| board.turn == 1).await;
    assert_eq!((board.place, board.viewers, board.note.as_deref()), (1, 1, Some("<b>上</b>")));
    assert_eq!(board.position(), viewer.room.position);

    relay.call("end_game", json!({"room": "first"})).await;
    let ended = wall.board(|board| board.end_reason.is_some()).await;
    assert_eq!((ended.place, &*ended.snakes[0].player.clone().unwrap().name), (0, "Ada"));
    assert_eq!(rooms(&relay.get("/api/live").await["rooms"]), ["second"]);
    while wall.next().await != WallMessage::Gone(0) {}
    relay.call("start_match", json!({"room": "third"})).await;
    assert_eq!(wall.board(|board| board.room == "third").await.place, 0);
}

#[tokio::test]
async fn rooms_come_a_page_at_a_time_and_a_new_game_fills_a_gap_on_an_earlier_one() {
    let relay = Relay::start().await;
    for room in 0..26 {
        relay.call("start_game", json!({"room": format!("r{room}")})).await;
    }
    let first = relay.get("/api/live").await;
    assert_eq!((rooms(&first["rooms"]).len(), &first["total"]), (24, &json!(26)));
    let second = relay.get(&format!("/api/live?from={}", first["next"])).await;
    assert_eq!((rooms(&second["rooms"]), second.get("next")), (vec!["r24", "r25"], None));
    let mut wall = Wall::open(&relay, 9).await;
    let WallMessage::Page(page) = wall.next().await else { panic!("a wall begins with its page") };
    assert_eq!((page.page, page.previous), (2, Some(1)));
    assert_eq!(wall.board(|_| true).await.room, "r24");

    relay.call("end_game", json!({"room": "r3"})).await;
    while !matches!(wall.next().await, WallMessage::Page(page) if page.boards == 25) {}
    relay.call("start_game", json!({"room": "r25"})).await;
    assert_eq!(rooms(&relay.get("/api/live?from=3&limit=1").await["rooms"]), ["r25"]);
    // A wall that was shown a nearby page goes to its own once that has a board.
    let mut wall = Wall::open(&relay, 3).await;
    wall.board(|_| true).await;
    for room in 26..50 {
        relay.call("start_game", json!({"room": format!("r{room}")})).await;
    }
    assert_eq!(wall.board(|board| board.room == "r49").await.place, 0);
    for query in ["limit=x", "from=-1", "order=best"] {
        let response = http().get(relay.url(&format!("/api/live?{query}"))).send().await.unwrap();
        assert_eq!(response.status(), 400);
    }
}

#[tokio::test]
async fn with_fixed_paging_an_empty_page_stays_and_the_first_page_shows_all_rooms_while_they_fit() {
    let relay = Relay::start().await;
    let mut second = Wall::open_fixed(&relay, 2).await;
    for room in 0..37 {
        relay.call("start_game", json!({"room": format!("r{room}")})).await;
    }
    loop {
        match second.next().await {
            WallMessage::Page(page) => assert_eq!((page.page, page.previous), (2, Some(1))),
            WallMessage::Board(board) => break assert_eq!((&*board.room, board.place), ("r36", 0)),
            other => panic!("{other:?}"),
        }
    }

    let mut first = Wall::open_fixed(&relay, 1).await;
    relay.call("end_game", json!({"room": "r5"})).await;
    assert_eq!(first.board(|board| board.room == "r36").await.place, 5);
    relay.call("move_step", json!({"room": "r36", "direction": "up", "note": "Why"})).await;
    for (wall, place) in [(&mut first, 5), (&mut second, 0)] {
        let board = wall.board(|board| board.turn == 1).await;
        assert_eq!((&*board.room, board.place, board.note_turn), ("r36", place, Some(1)));
    }

    let refused = connect_async(relay.url("/ws/live?paging=all").replace("http", "ws")).await;
    assert!(matches!(refused, Err(Error::Http(response)) if response.status() == 400));
}

#[tokio::test]
async fn list_games_and_the_api_put_the_most_watchable_room_first() {
    let relay = Relay::start().await;
    relay.call("start_match", json!({"room": "lobby"})).await;
    relay.call("auto_path_find", json!({"room": "pilot", "tick_ms": 1000})).await;
    relay.call("start_game", json!({"room": "model", "player": "Ada"})).await;
    relay.call("move_step", json!({"room": "model", "direction": "up", "note": "Why"})).await;
    let best_first = ["model", "pilot", "lobby"];
    assert_eq!(rooms(&relay.get("/api/live?order=watchable").await["rooms"]), best_first);
    let result = relay.result("list_games", json!({"kind": "live"})).await;
    assert_eq!(rooms(&result["structuredContent"]["games"]), best_first);
    for part in ["Live games: 3.", "?view=live", "note: \"Why\"", "waiting for players"] {
        assert!(text_of(&result).contains(part), "{part}");
    }
    let own = relay.call("list_games", json!({"kind": "live", "player": "ada"})).await;
    assert_eq!(rooms(&own["games"]), ["model"]);
}

#[tokio::test]
async fn walls_are_limited_and_closing_one_frees_its_slot() {
    let relay = Relay::start().await;
    let mut walls = Vec::new();
    for _ in 0..=256 {
        let mut wall = Wall::open(&relay, 1).await;
        walls.push((wall.next().await, wall));
    }
    let is_refusal = |message: &WallMessage| matches!(message, WallMessage::Error(_));
    assert_eq!(walls.iter().position(|(first, _)| is_refusal(first)), Some(256));
    walls.truncate(255);
    eventually(async || !is_refusal(&Wall::open(&relay, 1).await.next().await)).await;
}
