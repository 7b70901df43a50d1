//! A room's incoming messages.

use std::collections::VecDeque;

use snake_game::refusal::Refusal;

use crate::room::handle::{Inbox, RoomMessage};

/// A room's inbox, and the messages that were received from it but must wait for a write.
///
/// The actor takes every postponed message before it receives a new one, so commands are applied
/// in the order in which they arrived.
pub struct Mailbox {
    inbox: Inbox,
    postponed: VecDeque<RoomMessage>,
}

impl Mailbox {
    pub fn new(inbox: Inbox) -> Self {
        Self { inbox, postponed: VecDeque::new() }
    }

    /// Waits for a new message. This is cancel safe.
    pub async fn receive(&mut self) -> Option<RoomMessage> {
        self.inbox.recv().await
    }

    /// Postpones a new message, behind those that are postponed already.
    pub fn postpone(&mut self, message: RoomMessage) {
        self.postponed.push_back(message);
    }

    /// Postpones the message that was being handled, so that it is the next one again.
    pub fn put_back(&mut self, message: RoomMessage) {
        self.postponed.push_front(message);
    }

    pub fn take_postponed(&mut self) -> Option<RoomMessage> {
        self.postponed.pop_front()
    }

    pub fn take_all_postponed(&mut self) -> VecDeque<RoomMessage> {
        std::mem::take(&mut self.postponed)
    }

    /// Whether no message is waiting, and the registry holds the only handle that could send one.
    pub fn is_unused(&self) -> bool {
        self.inbox.sender_strong_count() == 1 && self.inbox.is_empty() && self.postponed.is_empty()
    }

    pub fn refuse_postponed_requests(&mut self, refusal: &Refusal) {
        for message in self.take_all_postponed() {
            match message {
                RoomMessage::Request(_, reply_to) => {
                    reply_to.send(refusal.clone().into()).ok();
                }
                other => self.postpone(other),
            }
        }
    }

    /// Refuses every request and every viewer until all of the room's handles have been dropped.
    pub async fn refuse_everything(mut self, refusal: &Refusal) {
        while let Some(message) = self.receive().await {
            match message {
                RoomMessage::Request(_, reply_to) => {
                    reply_to.send(refusal.clone().into()).ok();
                }
                RoomMessage::Join(writer) => writer.refuse(refusal),
                RoomMessage::Inspect(_)
                | RoomMessage::Leave(_)
                | RoomMessage::ReleaseSnake(_)
                | RoomMessage::Audience(_) => {}
            }
        }
    }
}
