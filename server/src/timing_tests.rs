//! What happens only as time passes, on a clock that the tests wind forward.

use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use snake_shared::text::RoomName;
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::{
    http::listener::Listeners,
    mcp::BoardCall,
    relay::{ListenAddress, Relay, RelayRequest, Settings},
    room::{Rooms, Roster},
    store::Store,
    tools::{self, Call, Caller, Tool, Transport},
};

fn relay() -> (Arc<Relay>, TempDir) {
    let folder = TempDir::new().unwrap();
    let rooms = Rooms::new(Store::open(folder.path()).unwrap().0, Roster::new(&[]).unwrap(), 10);
    (Relay::new(rooms, Settings::default(), "http://localhost/".parse().unwrap(), None), folder)
}

async fn call(relay: &Relay, tool: &str, arguments: Value) -> Value {
    let tool = Tool::named(tool).unwrap();
    let arguments = serde_json::from_value(arguments).unwrap();
    let call = Call { tool, arguments, caller: Caller::over(Transport::Plain), forwarded: None };
    tools::run(relay, &call).await.unwrap().structured
}

async fn peek(relay: &Relay) -> Value {
    tools::peek(relay, &RoomName::default()).await.unwrap()
}

/// The clock runs between jumps: paused, it would leap ahead whenever the store's thread works.
async fn pass(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
    tokio::time::sleep(Duration::from_millis(20)).await;
}

/// Winds the clock on a second at a time, and returns how many it took.
async fn seconds_until(mut condition: impl AsyncFnMut() -> bool) -> u64 {
    for seconds in 0..200 {
        if condition().await {
            return seconds;
        }
        pass(1).await;
    }
    panic!("it never happened");
}

async fn connect(relay: &Arc<Relay>, request: &str) -> TcpStream {
    let listeners = Listeners::bind(ListenAddress::Loopback, 0).unwrap();
    let mut stream = TcpStream::connect(listeners.address).await.unwrap();
    listeners.serve(relay);
    stream.write_all(request.as_bytes()).await.unwrap();
    stream
}

#[tokio::test]
async fn a_client_that_is_silent_for_two_minutes_has_gone() {
    let (relay, _folder) = relay();
    call(&relay, "start_game", json!({})).await;
    pass(100).await;
    call(&relay, "get_state", json!({})).await;
    pass(100).await;
    assert_eq!(peek(&relay).await["driver"]["kind"], "client");
    assert!(seconds_until(async || peek(&relay).await.get("driver").is_none()).await <= 21);
}

#[tokio::test]
async fn the_board_in_a_chat_keeps_a_driver_there_by_presses_and_not_by_looks() {
    let (relay, _folder) = relay();
    let driver_after = async |arguments: Value| {
        let arguments = serde_json::from_value(arguments).unwrap();
        let call = BoardCall::new(arguments, &Caller::over(Transport::Stdio)).unwrap();
        call.answer(&relay).await.unwrap().structured["driver"]["kind"].take()
    };
    let has_gone = async || {
        driver_after(json!({})).await;
        driver_after(json!({"after_turn": 0})).await.is_null()
    };
    call(&relay, "move_step", json!({"direction": "down"})).await;
    pass(100).await;
    assert!(seconds_until(&has_gone).await <= 21);

    assert_eq!(driver_after(json!({"press": "down"})).await, "person");
    pass(100).await;
    assert_eq!(driver_after(json!({})).await, "person");
    assert!(seconds_until(&has_gone).await <= 21);
}

#[tokio::test]
async fn an_idle_room_leaves_memory_and_comes_back_as_it_was() {
    let (relay, _folder) = relay();
    let before = call(&relay, "move_step", json!({"direction": "up"})).await;
    pass(600).await;
    seconds_until(async || relay.rooms.in_memory() == 0).await;
    assert_eq!(relay.rooms.live(), 0);
    let after = call(&relay, "get_state", json!({})).await;
    assert_eq!((&after["game_id"], &after["board"]), (&before["game_id"], &before["board"]));
}

#[tokio::test]
async fn an_abandoned_lobby_expires() {
    let (relay, _folder) = relay();
    call(&relay, "start_match", json!({"room": "main"})).await;
    pass(550).await;
    assert_eq!(peek(&relay).await["status"], "ready");
    assert!(seconds_until(async || peek(&relay).await["end_reason"] == "expired").await <= 51);
}

#[tokio::test]
async fn a_seats_move_times_out_after_25_seconds_and_still_stands() {
    let (relay, _folder) = relay();
    call(&relay, "start_match", json!({"room": "main", "turn_timeout_s": 600})).await;
    let join = async || call(&relay, "join_match", json!({"player": "p"})).await["seat"].take();
    let (early, late) = (join().await, join().await);
    let arguments = json!({"seat": early, "direction": "up"});
    let mover = Arc::clone(&relay);
    let moving = tokio::spawn(async move { call(&mover, "move_step", arguments).await });
    seconds_until(async || moving.is_finished()).await;
    let answer = moving.await.unwrap();
    assert_eq!(
        json!([answer["timed_out"], answer["turn"], answer["error"]]),
        json!([true, 0, null])
    );

    let waiting = call(&relay, "wait_for", json!({"seat": early}));
    let (resolved, _) =
        tokio::join!(waiting, call(&relay, "move_step", json!({"seat": late, "direction": "up"})));
    assert_eq!(
        json!([resolved["timed_out"], resolved["turn"], resolved["direction"]]),
        json!([false, 1, "up"])
    );
}

#[tokio::test]
async fn a_viewer_that_never_answers_is_dropped() {
    let (relay, _folder) = relay();
    let handshake = "GET /ws HTTP/1.1\r\nhost: localhost\r\nconnection: upgrade\r\nupgrade: websocket\r\n\
                     sec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    let _silent = connect(&relay, handshake).await;
    seconds_until(async || relay.sockets() == 1).await;
    assert!(seconds_until(async || relay.sockets() == 0).await <= 78);
    assert_eq!(relay.services().metrics.dropped_viewers.get(), 1);
}

#[tokio::test]
async fn a_request_that_never_finishes_is_cut_off() {
    let (relay, _folder) = relay();
    let half_a_body = "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9\r\n\r\n{";
    for (request, expected) in [("GET / HT", ""), (half_a_body, "HTTP/1.1 408")] {
        let mut stream = connect(&relay, request).await;
        let reading = tokio::spawn(async move {
            let mut reply = String::new();
            stream.read_to_string(&mut reply).await.map(|_| reply)
        });
        seconds_until(async || reading.is_finished()).await;
        assert!(reading.await.unwrap().unwrap().starts_with(expected));
    }
}
