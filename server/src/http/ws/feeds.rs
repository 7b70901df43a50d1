//! The streams of messages that a socket has subscribed to: protocol logs and conversations.
//!
//! Each follows a `watch` channel with a cursor of its own. A stream is polled only while its
//! socket has no backlog, so a slow viewer costs no memory, and still gets everything that is kept.

use std::{future::ready, pin::Pin, sync::Arc, time::Duration};

use futures_util::{
    Stream, StreamExt,
    stream::{self, SelectAll},
};
use serde_json::Value;
use snake_shared::{
    names::RoomName,
    wire::{ChatContent, ChatUpdate, RpcExchange, RpcKind, ServerMessage, ToolCallLog},
};
use tokio::sync::watch;

use crate::{
    ask::{Asker, Assistant, Conversation, ShownConversations},
    relay::{ProtocolLog, Relay},
    revisions::Cursor,
};

/// The changes of this long are sent as one message.
const COALESCING_INTERVAL: Duration = Duration::from_millis(50);

/// It is `Sync`, unlike a `BoxStream`, because its session is borrowed across `await`s.
pub type Feed = Pin<Box<dyn Stream<Item = ServerMessage> + Send + Sync>>;
pub type Feeds = SelectAll<Feed>;

/// The room's MCP messages.
pub fn protocol(relay: &Arc<Relay>, room: &RoomName) -> Feed {
    Box::pin(exchanges(relay, room).map(|exchanges| ServerMessage::Protocol { exchanges }))
}

/// The room's tool calls. The first message is sent even if there are none.
pub fn traffic(relay: &Arc<Relay>, room: &RoomName) -> Feed {
    let messages = exchanges(relay, room).enumerate().filter_map(|(index, exchanges)| {
        let calls = exchanges.into_iter().filter(|exchange| exchange.kind() == RpcKind::ToolCall);
        let calls: Vec<_> = calls.map(tool_call).collect();
        ready((index == 0 || !calls.is_empty()).then_some(ServerMessage::Traffic { calls }))
    });
    Box::pin(messages)
}

/// The models that `asker` is offered.
pub fn models(assistant: &Arc<Assistant>, asker: &Asker) -> Feed {
    let assistant = Arc::clone(assistant);
    let role = asker.role;
    let models = assistant.subscribe_to_models();
    Box::pin(changes(models, move |models, _| {
        (ServerMessage::Models(assistant.offer(models, role)), false)
    }))
}

/// The viewer's own conversation, which counts as attended for as long as this is followed.
pub fn own_chat(conversation: Arc<Conversation>) -> Feed {
    let updates = chat_updates(&conversation);
    let attendance = conversation.attend();
    let messages = updates.map(move |update| {
        let _held = &attendance;
        ServerMessage::Chat(update)
    });
    Box::pin(messages)
}

/// Each conversation that is shown in `room`, other than the viewer's `own`.
pub fn shown_chats(
    relay: &Arc<Relay>,
    assistant: &Arc<Assistant>,
    room: &RoomName,
    own: Option<Arc<Conversation>>,
) -> Feed {
    let relay = Arc::clone(relay);
    let assistant = Arc::clone(assistant);
    let room = room.clone();
    let until_replaced = move || {
        let mut shown = assistant.subscribe_to_shown();
        let current = shown.borrow().get(&room).cloned();
        let room = room.clone();
        let address = |conversation: Option<&Arc<Conversation>>| conversation.map(Arc::as_ptr);
        let readable = current.clone().filter(|it| address(Some(it)) != address(own.as_ref()));
        let replaced = async move {
            let is_other =
                |shown: &ShownConversations| address(shown.get(&room)) != address(current.as_ref());
            shown.wait_for(is_other).await.ok();
        };
        let Some(conversation) = readable else {
            return stream::pending().take_until(replaced).left_stream();
        };
        let relay = Arc::clone(&relay);
        chat_updates(&conversation)
            .map(move |update| ServerMessage::ShownChat(for_viewers(update, &relay)))
            .take_until(replaced)
            .chain(stream::iter([ServerMessage::ChatHidden]))
            .right_stream()
    };
    Box::pin(stream::repeat_with(until_replaced).flatten())
}

fn exchanges(relay: &Arc<Relay>, room: &RoomName) -> impl Stream<Item = Vec<RpcExchange>> + use<> {
    let relay = Arc::clone(relay);
    let room = room.clone();
    let read =
        |log: &ProtocolLog, cursor: &mut Cursor| (log.read(cursor), log.has_changes_after(*cursor));
    // A log that has been dropped to save memory is followed by a new one.
    stream::repeat_with(move || changes(relay.protocol_logs.subscribe(&room), read)).flatten()
}

fn chat_updates(conversation: &Conversation) -> impl Stream<Item = ChatUpdate> + use<> {
    changes(conversation.subscribe(), |transcript, cursor| {
        (transcript.read(cursor), transcript.has_changes_after(*cursor))
    })
}

/// What `read` makes of a channel's value: at once, and then whenever that has changed. `read` also
/// returns whether it has left something for its next call.
fn changes<T: Send + Sync, Item>(
    receiver: watch::Receiver<T>,
    read: impl Fn(&T, &mut Cursor) -> (Item, bool) + Send,
) -> impl Stream<Item = Item> {
    stream::unfold((receiver, read, None), |(mut receiver, read, cursor)| async move {
        if cursor.is_some() {
            tokio::time::sleep(COALESCING_INTERVAL).await;
            receiver.changed().await.ok()?;
        }
        let mut cursor = cursor.unwrap_or_default();
        let (item, has_more) = read(&receiver.borrow_and_update(), &mut cursor);
        if has_more {
            receiver.mark_changed();
        }
        Some((item, (receiver, read, Some(cursor))))
    })
}

/// `update` without what only the conversation's owner may see.
fn for_viewers(mut update: ChatUpdate, relay: &Relay) -> ChatUpdate {
    update.status.budget_left = None;
    for entry in &mut update.entries {
        if let ChatContent::Failed { detail, .. } = &mut entry.content {
            *detail = None;
        }
        for text in entry.content.texts_mut() {
            *text = relay.without_secrets(std::mem::take(text));
        }
    }
    update
}

/// A `tools/call` exchange without its envelope. A message that has been truncated stays as it is.
fn tool_call(exchange: RpcExchange) -> ToolCallLog {
    let part = |text: String, pointers: &[&str]| {
        let Ok(message) = serde_json::from_str::<Value>(&text) else { return text };
        let part = pointers.iter().find_map(|pointer| message.pointer(pointer));
        part.map_or("{}".to_owned(), |part| format!("{part:#}"))
    };
    let result = |text| part(text, &["/result/structuredContent", "/result", "/error"]);
    ToolCallLog {
        id: exchange.id,
        at: exchange.at,
        client: exchange.client,
        transport: exchange.transport,
        tool: exchange.subject.unwrap_or_default(),
        arguments: part(exchange.message, &["/params/arguments"]),
        result: exchange.response.map(result),
        error: exchange.error,
        duration_us: exchange.duration_us,
    }
}
