//! A socket that follows its room with the same code as the page.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use snake_shared::wire::{RoomState, ServerMessage};
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::{WebSocketStream, client_async, tungstenite::Message};

use super::{Api, soon, toward_food};

/// A page's socket, and the room as that page would show it.
pub struct Viewer {
    pub socket: WebSocketStream<TcpStream>,
    pub room: RoomState,
    /// Every message that the socket has received.
    pub heard: Vec<Value>,
}

impl Viewer {
    /// Connects without waiting for anything. The receive buffer is small, so that a viewer that
    /// stops reading falls behind soon.
    pub async fn connect(relay: &Api, room: &str) -> Self {
        let tcp = TcpSocket::new_v4().unwrap();
        tcp.set_recv_buffer_size(16 * 1024).unwrap();
        let stream = tcp.connect(([127, 0, 0, 1], relay.port).into()).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let mut url = url::Url::parse(&relay.url("/ws").replace("http", "ws")).unwrap();
        url.query_pairs_mut().append_pair("room", room);
        let (socket, _) = soon(client_async(url.as_str(), stream)).await.unwrap();
        Self { socket, room: RoomState::empty(room), heard: Vec::new() }
    }

    /// Connects, and waits for the room's state.
    pub async fn join(relay: &Api, room: &str) -> Self {
        let mut viewer = Self::connect(relay, room).await;
        assert_eq!(viewer.next().await["type"], "state");
        viewer
    }

    /// Joins and says hello, with the relay's token if it has one.
    pub async fn player(relay: &Api, room: &str, name: &str) -> Self {
        let mut viewer = Self::join(relay, room).await;
        viewer.ask(json!({"type": "hello", "player": name, "token": relay.token}), "welcome").await;
        viewer
    }

    pub async fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).await.unwrap();
    }

    pub async fn next(&mut self) -> Value {
        // The limit covers the whole wait, or else each of the relay's pings would renew it.
        soon(self.next_after_pings()).await
    }

    async fn next_after_pings(&mut self) -> Value {
        loop {
            match self.socket.next().await.expect("the socket ended").unwrap() {
                Message::Text(text) => {
                    let message: ServerMessage = serde_json::from_str(&text).unwrap();
                    self.room.apply(&message).unwrap_or_else(|_| panic!("a gap before {text}"));
                    self.heard.push(serde_json::from_str(&text).unwrap());
                    return self.heard.last().unwrap().clone();
                }
                Message::Close(frame) => panic!("closed: {frame:?}"),
                _ => {}
            }
        }
    }

    /// Skips to the next message of this type. An unexpected error message fails the test.
    pub async fn expect(&mut self, kind: &str) -> Value {
        loop {
            let message = self.next().await;
            if message["type"] == kind {
                return message;
            }
            assert_ne!(message["type"], "error", "{message}");
        }
    }

    pub async fn ask(&mut self, message: Value, reply: &str) -> Value {
        self.send(message).await;
        self.expect(reply).await
    }

    pub async fn refused(&mut self, message: Value, code: &str) {
        let error = self.ask(message, "error").await;
        assert_eq!(error["code"], code, "{error}");
    }

    pub async fn until(&mut self, condition: impl Fn(&RoomState) -> bool) {
        while !condition(&self.room) {
            self.next().await;
        }
    }

    /// Moves this page's snake, and waits for the room to confirm it.
    pub async fn step(&mut self, direction: &str) {
        let turn = self.room.position.turn + 1;
        self.send(self.step_message(direction)).await;
        self.until(|room| room.position.turn == turn).await;
    }

    /// Steers this page's snake, in the default room, to its next food.
    pub async fn eat(&mut self, relay: &Api) {
        let score = self.room.position.score();
        while self.room.position.score() == score {
            self.step(&toward_food(&relay.state().await)).await;
        }
    }

    pub async fn rename(&mut self, name: &str) {
        self.ask(json!({"type": "hello", "player": name}), "welcome").await;
    }

    pub fn step_message(&self, direction: &str) -> Value {
        let turn = self.room.position.turn + 1;
        json!({"type": "step", "game_id": self.room.game_id, "turn": turn, "direction": direction})
    }

    pub async fn close_code(&mut self) -> u16 {
        loop {
            if let Message::Close(frame) = soon(self.socket.next()).await.unwrap().unwrap() {
                return frame.unwrap().code.into();
            }
        }
    }

    /// Checks that this viewer sees the classic game that a tool reported.
    pub fn assert_shows(&self, state: &Value) {
        let RoomState { game_id, status, position, .. } = &self.room;
        let seen = json!([game_id, status, position.turn, position.snakes[0].body, position.food]);
        assert_eq!(
            seen,
            json!(["game_id", "status", "turn", "snake", "food"].map(|key| &state[key]))
        );
    }
}
