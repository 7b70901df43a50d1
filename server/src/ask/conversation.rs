//! One person's conversation, and the task that runs each answer.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use snake_mcp_client::{ChatEvent, ChatLoop, Connection, Toolbox};
use snake_shared::{ids::PlayerId, names::RoomName, wire::ChatContent};
use tokio::{
    sync::{OwnedMutexGuard, watch},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use super::{
    Asker, budget::Budget, meter::Meter, models::OfferedModel, scribe::Scribe,
    transcript::Transcript,
};
use crate::{forwarding::RelayClient, mcp, relay::Relay, tools::Caller};

/// This is enough for the longest match, at one call a turn.
const MAX_TOOL_CALLS: u32 = 2000;
/// An answer is stopped once its owner has had no page open for this long, since it costs money.
const ABANDONED_AFTER: Duration = Duration::from_secs(120);

/// A conversation outlives its owner's pages, and follows them from room to room.
#[derive(Default)]
pub struct Conversation {
    /// Absent if its owner is an operator who has not joined as a player.
    pub(super) player_id: Option<PlayerId>,
    transcript: watch::Sender<Transcript>,
    /// How many of the owner's pages are open.
    open_pages: watch::Sender<usize>,
    /// Locked for as long as an answer runs.
    chat: Arc<tokio::sync::Mutex<Option<Chat>>>,
    /// Stops the latest answer.
    stop: Mutex<CancellationToken>,
}

/// A message to a model, and everything that answering it takes.
pub struct Question {
    pub text: String,
    pub asker: Asker,
    pub caller: Caller,
    pub model: Arc<OfferedModel>,
    pub budget: Option<Arc<Budget>>,
}

/// The chat loop, and what it was connected for. It is replaced when either of those changes.
struct Chat {
    chat_loop: ChatLoop,
    model: Arc<OfferedModel>,
    caller: Caller,
}

/// Counts one of the owner's pages as open, and keeps their conversation from being forgotten.
pub struct Attendance(Arc<Conversation>);

impl Drop for Attendance {
    fn drop(&mut self) {
        self.0.open_pages.send_modify(|pages| *pages -= 1);
    }
}

impl Conversation {
    pub(super) fn of(asker: &Asker) -> Self {
        Self { player_id: asker.player_id.clone(), ..Self::default() }
    }

    pub fn subscribe(&self) -> watch::Receiver<Transcript> {
        self.transcript.subscribe()
    }

    pub fn attend(self: Arc<Self>) -> Attendance {
        self.open_pages.send_modify(|pages| *pages += 1);
        Attendance(self)
    }

    /// Stops the answer in progress, if there is one. Its request to the provider is closed.
    pub fn stop(&self) {
        self.stop.lock().cancel();
    }

    /// Stops the answer in progress, and forgets everything that was said.
    pub async fn clear(&self) {
        let (mut chat, _) = self.interrupt().await;
        *chat = None;
        self.transcript.send_modify(Transcript::clear);
    }

    pub(super) fn note_shown_in(&self, room: Option<&RoomName>) {
        self.transcript.send_modify(|it| it.status.shown_in = room.map(RoomName::to_string));
    }

    /// Stops the answer in progress, and spawns the one to `question`.
    pub(super) async fn ask(self: Arc<Self>, relay: &Arc<Relay>, question: Question) {
        let (mut chat, stop) = self.interrupt().await;
        self.transcript.send_modify(|transcript| transcript.status.is_busy = true);
        let tasks = &relay.services().tasks;
        let relay = Arc::clone(relay);
        tasks.spawn(async move {
            let mut scribe = Scribe::new(&relay, &question, &self.transcript);
            let key_hash = question.caller.credential.key_hash();
            let revoked = async {
                match key_hash {
                    Some(key_hash) => relay.services().players.revoked(key_hash).await,
                    None => std::future::pending().await,
                }
            };
            let answer = Box::pin(self.answer(&relay, &question, &mut chat, &mut scribe));
            let outcome = tokio::select! {
                // The answer is polled first, so that even one that is stopped shows its question.
                biased;
                outcome = answer => Some(outcome),
                () = stop.cancelled() => None,
                () = revoked => None,
                () = self.abandoned() => None,
                () = relay.services().closing.cancelled() => None,
            };
            match outcome {
                Some(Ok(())) => {}
                Some(Err(error)) => scribe.record_failure(&error),
                None => scribe.record_stop(),
            }
            self.transcript.send_modify(|transcript| transcript.status.is_busy = false);
        });
    }

    /// Stops the answer in progress, and waits until it has let go of the chat. Returns that, with
    /// the token by which the next interruption will be signalled.
    async fn interrupt(&self) -> (OwnedMutexGuard<Option<Chat>>, CancellationToken) {
        let stop = CancellationToken::new();
        std::mem::replace(&mut *self.stop.lock(), stop.clone()).cancel();
        (Arc::clone(&self.chat).lock_owned().await, stop)
    }

    async fn answer(
        &self,
        relay: &Arc<Relay>,
        question: &Question,
        chat: &mut Option<Chat>,
        scribe: &mut Scribe<'_>,
    ) -> anyhow::Result<()> {
        chat.take_if(|chat| !chat.can_answer(question));
        if chat.is_none() {
            let room = question.caller.default_room().to_string();
            scribe.add(ChatContent::Began { model: question.model.label.clone(), room });
        }
        scribe.add(ChatContent::User { text: question.text.clone() });
        let chat = match chat {
            Some(chat) => chat,
            None => chat.insert(Chat::connect(relay, question).await?),
        };
        let meter = Meter { relay, question, transcript: &self.transcript };
        let mut on_event = |event: ChatEvent| scribe.record(event);
        Ok(chat.chat_loop.run_turn(&question.text, &meter, &mut on_event).await?)
    }

    async fn abandoned(&self) {
        let mut open_pages = self.open_pages.subscribe();
        loop {
            open_pages.wait_for(|&pages| pages == 0).await.ok();
            if timeout(ABANDONED_AFTER, open_pages.changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Chat {
    async fn connect(relay: &Arc<Relay>, question: &Question) -> anyhow::Result<Self> {
        let Question { caller, model, .. } = question;
        let stream = mcp::stdio::connect(RelayClient::of(Arc::clone(relay)), caller.clone());
        let toolbox = Toolbox::of_relay(Connection::to_own_relay(stream, &model.label).await?);
        let setting = setting_in(&caller.default_room());
        let chat_loop = ChatLoop::new(Arc::clone(&model.client), toolbox, &setting, MAX_TOOL_CALLS);
        Ok(Self { chat_loop, model: Arc::clone(model), caller: caller.clone() })
    }

    fn can_answer(&self, Question { caller, model, .. }: &Question) -> bool {
        Arc::ptr_eq(&self.model, model)
            && self.caller.room == caller.room
            && self.caller.credential == caller.credential
    }
}

/// The start of the system prompt. Keep it short: each further instruction misleads a small model.
fn setting_in(room: &RoomName) -> String {
    format!(
        "You are an assistant in the web page of a Snake game. The user is watching room \
         \"{room}\" beside this chat, so they need no watch_url. Play in that room: leave `room` \
         out, but pass it to start_match, so that the user can take a seat. In a match, do not say \
         which move you are about to make."
    )
}

#[cfg(test)]
mod tests {
    use tokio::time::{Instant, sleep};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_answer_is_abandoned_two_minutes_after_the_last_page_has_closed() {
        let conversation = Arc::<Conversation>::default();
        let began = Instant::now();
        let visit = async {
            sleep(Duration::from_secs(100)).await;
            let _page = Arc::clone(&conversation).attend();
            sleep(Duration::from_secs(10)).await;
        };
        tokio::join!(conversation.abandoned(), visit);
        assert_eq!(began.elapsed(), Duration::from_secs(230));
    }
}
