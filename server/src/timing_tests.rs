//! Timeouts and deadlines, tested to the millisecond on Tokio's paused clock.

use std::{
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use serde_json::{Value, json};
use snake_shared::names::RoomName;
use snake_store::Store;
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    task::spawn_blocking,
};

use crate::{
    ask::{Assistant, Models},
    forwarding::RelayRequest,
    http::listener::Listeners,
    mcp::BoardCall,
    relay::{Credential, ListenAddress, Relay, Settings},
    room::{Rooms, Roster},
    saved_games::Requester,
    tools::{self, Call, Caller, Tool, Transport},
};

/// A relay, and a guard that the test must keep for as long as it uses the relay.
fn relay() -> (Arc<Relay>, impl Sized) {
    // Tokio advances a paused clock whenever every task waits, as for the store. A running blocking
    // task prevents that, so one runs until the guard is dropped.
    let (holds_the_clock, released) = mpsc::channel::<()>();
    spawn_blocking(move || released.recv());
    let folder = TempDir::new().unwrap();
    let rooms = Rooms::new(Store::open(folder.path()).unwrap().0, Roster::new(&[]).unwrap(), 10);
    let relay = Relay::new(rooms, Settings::default(), "http://localhost/".parse().unwrap(), None);
    (relay, (folder, holds_the_clock))
}

async fn call(relay: &Relay, tool: &str, arguments: Value) -> Value {
    let arguments = serde_json::from_value(arguments).unwrap();
    let tool = *Tool::ALL.iter().find(|known| known.spec.name == tool).unwrap();
    let caller = Caller::over(Transport::Plain, Credential::Operator);
    let call = Call { tool, arguments, caller, idempotency_key: None };
    tools::run(relay, &call).await.unwrap().structured
}

async fn peek(relay: &Relay) -> Value {
    tools::peek(relay, &relay.links(None), &RoomName::default()).await.unwrap()
}

/// Lets the other tasks run, while the clock stands still.
async fn settle() {
    for _ in 0..4 {
        spawn_blocking(|| std::thread::sleep(Duration::from_millis(5))).await.unwrap();
    }
}

/// Moves the clock on at once, which is how a suspension looks to the relay.
async fn suspend_for(milliseconds: u64) {
    tokio::time::advance(Duration::from_millis(milliseconds)).await;
    settle().await;
}

/// Moves the clock on, and lets each timer fire within a second of its time.
async fn pass(milliseconds: u64) {
    for _ in 0..milliseconds / 1000 {
        tokio::time::advance(Duration::from_secs(1)).await;
        spawn_blocking(|| ()).await.unwrap();
    }
    suspend_for(milliseconds % 1000).await;
}

/// Waits for `condition`, while the clock stands still.
async fn until(mut condition: impl AsyncFnMut() -> bool) {
    for _ in 0..1000 {
        if condition().await {
            return;
        }
        settle().await;
    }
    panic!("it did not happen");
}

/// Asserts that `condition` is false a millisecond before `seconds` have passed, and true then.
async fn assert_happens_in(seconds: u64, mut condition: impl AsyncFnMut() -> bool) {
    pass(seconds * 1000 - 1).await;
    assert!(!condition().await, "it happened before {seconds} s");
    pass(1).await;
    until(condition).await;
}

async fn connect(relay: &Arc<Relay>, request: &str) -> TcpStream {
    let listeners = Listeners::bind(ListenAddress::Loopback, 0).unwrap();
    let mut stream = TcpStream::connect(listeners.address).await.unwrap();
    listeners.serve(relay, Assistant::new(Models::default(), None, Path::new("")).unwrap());
    stream.write_all(request.as_bytes()).await.unwrap();
    settle().await;
    stream
}

#[tokio::test(start_paused = true)]
async fn a_client_that_is_silent_for_two_minutes_stops_being_the_driver() {
    let (relay, _guard) = relay();
    call(&relay, "start_game", json!({})).await;
    pass(100_000).await;
    assert_eq!(call(&relay, "get_state", json!({})).await["driver"]["kind"], "client");
    assert_happens_in(120, async || peek(&relay).await.get("driver").is_none()).await;
}

#[tokio::test(start_paused = true)]
async fn polling_the_chat_board_does_not_postpone_its_drivers_timeout() {
    let (relay, _guard) = relay();
    let driver_after = async |arguments: Value| {
        let arguments = serde_json::from_value(arguments).unwrap();
        let call = BoardCall::new(arguments, &Caller::over(Transport::Stdio, Credential::Operator))
            .unwrap();
        call.answer(&relay).await.unwrap().structured["driver"]["kind"].take()
    };
    let has_gone = async || {
        driver_after(json!({})).await;
        driver_after(json!({"after_turn": 0})).await.is_null()
    };
    call(&relay, "move_step", json!({"direction": "down"})).await;
    assert_happens_in(120, &has_gone).await;

    assert_eq!(driver_after(json!({"press": "down"})).await, "person");
    assert_happens_in(120, &has_gone).await;
}

#[tokio::test(start_paused = true)]
async fn an_idle_room_is_evicted_and_then_restored_unchanged() {
    let (relay, _guard) = relay();
    let before = call(&relay, "move_step", json!({"direction": "up"})).await;
    assert_happens_in(120, async || relay.rooms.in_memory() == 0).await;
    assert_eq!(relay.rooms.live(), 0);
    let after = call(&relay, "get_state", json!({})).await;
    assert_eq!(after["game_id"], before["game_id"]);
    assert_eq!(after["board"], before["board"]);
}

#[tokio::test(start_paused = true)]
async fn a_room_that_is_only_read_gives_up_its_slot() {
    let (relay, _guard) = relay();
    let state = call(&relay, "move_step", json!({"direction": "up"})).await;
    pass(100_000).await;
    peek(&relay).await;
    relay
        .saved_games
        .export(&state["game_id"].as_str().unwrap().into(), Requester::Tool)
        .await
        .unwrap();
    assert_happens_in(20, async || relay.rooms.live() == 0).await;
}

#[tokio::test(start_paused = true)]
async fn a_turns_time_begins_again_after_the_process_was_suspended() {
    for suspended_ms in [59_000, 61_000, 3_600_000] {
        let (relay, _guard) = relay();
        // No seat goes to a bot, which would think on another thread, in real time.
        call(&relay, "start_match", json!({"room": "main"})).await;
        for player in ["Ada", "Bo"] {
            call(&relay, "join_match", json!({"player": player})).await;
        }
        settle().await;
        suspend_for(suspended_ms).await;
        assert_happens_in(60, async || peek(&relay).await["turn"] == 1).await;
    }
}

#[tokio::test(start_paused = true)]
async fn an_abandoned_lobby_expires_in_ten_minutes() {
    let (relay, _guard) = relay();
    call(&relay, "start_match", json!({"room": "main"})).await;
    assert_happens_in(600, async || peek(&relay).await["end_reason"] == "expired").await;
}

#[tokio::test(start_paused = true)]
async fn a_seats_move_times_out_after_25_seconds_and_still_stands() {
    let (relay, _guard) = relay();
    call(&relay, "start_match", json!({"room": "main", "turn_timeout_s": 600})).await;
    let join = async || call(&relay, "join_match", json!({"player": "p"})).await["seat"].take();
    let early = join().await;
    let late = join().await;
    let arguments = json!({"seat": early, "direction": "up"});
    let mover = Arc::clone(&relay);
    let moving = tokio::spawn(async move { call(&mover, "move_step", arguments).await });
    until(async || peek(&relay).await["snakes"][0]["thinking"] == false).await;
    assert_happens_in(25, async || moving.is_finished()).await;
    let answer = moving.await.unwrap();
    assert_eq!(
        json!([answer["timed_out"], answer["turn"], answer["error"]]),
        json!([true, 0, null])
    );

    let waiting = call(&relay, "wait_for", json!({"seat": early}));
    let moving = call(&relay, "move_step", json!({"seat": late, "direction": "up"}));
    // Even a turn that everyone has answered takes a moment, so that viewers can follow it.
    let (resolved, ..) = tokio::join!(waiting, moving, pass(1000));
    assert_eq!(
        json!([resolved["timed_out"], resolved["turn"], resolved["direction"]]),
        json!([false, 1, "up"])
    );
}

#[tokio::test(start_paused = true)]
async fn wait_for_times_out_in_20_seconds_by_default_and_in_25_at_most() {
    let (relay, _guard) = relay();
    call(&relay, "start_game", json!({})).await;
    for (timeout_s, seconds) in [(json!(null), 20), (json!(3), 3), (json!(600), 25)] {
        let waiter = Arc::clone(&relay);
        let arguments = json!({"timeout_s": timeout_s});
        let waiting = tokio::spawn(async move { call(&waiter, "wait_for", arguments).await });
        settle().await;
        assert_happens_in(seconds, async || waiting.is_finished()).await;
        assert_eq!(waiting.await.unwrap()["timed_out"], true);
    }
}

#[tokio::test(start_paused = true)]
async fn a_viewer_that_answers_neither_of_two_pings_is_dropped() {
    let (relay, _guard) = relay();
    let handshake = "GET /ws HTTP/1.1\r\nhost: localhost\r\n\
                     connection: upgrade\r\nupgrade: websocket\r\n\
                     sec-websocket-version: 13\r\n\
                     sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    let _silent = connect(&relay, handshake).await;
    until(async || relay.sockets() == 1).await;
    pass(25_000).await;
    pass(25_000).await;
    assert_happens_in(25, async || relay.sockets() == 0).await;
    assert_eq!(relay.services().metrics.dropped_viewers.get(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_request_that_never_finishes_is_cut_off() {
    let (relay, _guard) = relay();
    let half_a_body = "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9\r\n\r\n{";
    let cases = [("GET / HT", 20, None), (half_a_body, 10, Some("HTTP/1.1 408 Request Timeout"))];
    for (request, seconds, first_line) in cases {
        let mut stream = connect(&relay, request).await;
        let reading = tokio::spawn(async move {
            let mut reply = String::new();
            stream.read_to_string(&mut reply).await.map(|_| reply)
        });
        assert_happens_in(seconds, async || reading.is_finished()).await;
        assert_eq!(reading.await.unwrap().unwrap().lines().next(), first_line);
    }
}
