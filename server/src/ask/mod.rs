//! The conversations of the page's Ask panel.
//!
//! Each is the chat loop of `snake-mcp chat`, connected to this relay as an ordinary MCP client
//! with its owner's credential. So a model can do exactly what its owner's own AI could, and its
//! messages show in the protocol view. Conversations and typed keys are kept only in memory.
//!
//! | File | Holds |
//! |---|---|
//! | `models.rs` | The models on offer, from the flags or from the operator's page |
//! | `budget.rs` | The budget, and each player's share of it |
//! | `conversation.rs` | One person's conversation, and the task that runs each answer |
//! | `transcript.rs` | What pages are shown of a conversation |
//! | `scribe.rs` | The events of the chat loop, as entries of the transcript |
//! | `meter.rs` | The tokens and the cost of each request |

mod budget;
mod conversation;
mod meter;
mod models;
mod scribe;
mod transcript;

use std::{collections::HashMap, path::Path, sync::Arc};

use hashlink::LinkedHashMap;
use parking_lot::Mutex;
use snake_game::{Accounts, permission::Role, refusal::Refusal};
use snake_shared::{
    ids::PlayerId,
    names::RoomName,
    wire::{MAX_QUESTION_CHARS, ModelOffer, ModelSettings},
};
use tokio::sync::watch;

use self::{budget::Budget, conversation::Question};
pub use self::{conversation::Conversation, models::Models};
use crate::{relay::Relay, tools::Caller};

/// Beyond this many conversations, the oldest that nobody has open is forgotten.
const MAX_CONVERSATIONS: usize = 1000;

/// A relay's models and conversations.
pub struct Assistant {
    models: watch::Sender<Models>,
    budget: Option<Arc<Budget>>,
    /// By [`Asker::person`]. The least recently used is first.
    conversations: Mutex<LinkedHashMap<String, Arc<Conversation>>>,
    shown: watch::Sender<ShownConversations>,
}

/// The conversation that each room's viewers can read, where there is one.
pub type ShownConversations = HashMap<RoomName, Arc<Conversation>>;

/// The operator or a player, in a page.
#[derive(Clone)]
pub struct Asker {
    /// Tells one person from another. It is the same in all of their tabs.
    pub person: String,
    pub role: Role,
    pub player_id: Option<PlayerId>,
}

impl Assistant {
    /// The spending under a `budget` is kept in `folder`.
    ///
    /// # Errors
    /// Fails if the record of earlier spending cannot be read.
    pub fn new(models: Models, budget: Option<f64>, folder: &Path) -> anyhow::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            models: watch::Sender::new(models),
            budget: budget.map(|limit| Budget::open(limit, folder)).transpose()?.map(Arc::new),
            conversations: Mutex::default(),
            shown: watch::Sender::default(),
        }))
    }

    pub fn subscribe_to_models(&self) -> watch::Receiver<Models> {
        self.models.subscribe()
    }

    pub fn subscribe_to_shown(&self) -> watch::Receiver<ShownConversations> {
        self.shown.subscribe()
    }

    /// What someone in `role` is offered, when the relay has `models`.
    pub fn offer(&self, models: &Models, role: Role) -> ModelOffer {
        let labels = models.labels();
        if self.may_spend(role) {
            ModelOffer { models: labels, can_set_model: models.can_be_set(), needs_budget: false }
        } else {
            ModelOffer { needs_budget: !labels.is_empty(), ..ModelOffer::default() }
        }
    }

    /// Replaces the model that the operator has named in the page.
    pub fn set_model(&self, asker: &Asker, settings: ModelSettings) -> Result<(), Refusal> {
        if asker.role != Role::Operator {
            return Err(Refusal::Forbidden("Only the operator may name a model.".to_owned()));
        }
        let models = self.models.borrow().with_typed_model(settings)?;
        self.models.send_replace(models);
        Ok(())
    }

    /// Begins the answer to `text`, by the model with the label `model` or else by the first. The
    /// model calls the relay's tools as `caller`.
    pub async fn ask(
        &self,
        relay: &Arc<Relay>,
        asker: Asker,
        caller: Caller,
        text: &str,
        model: Option<&str>,
    ) -> Result<(), Refusal> {
        let text = text.trim().to_owned();
        if !(1..=MAX_QUESTION_CHARS).contains(&text.chars().count()) {
            let message = format!("A message has 1 to {MAX_QUESTION_CHARS} characters.");
            return Err(Refusal::BadArgument(message));
        }
        if !self.may_spend(asker.role) {
            return Err(Refusal::NoModel(
                "Players can use this relay's models only if its operator sets --budget.",
            ));
        }
        let model = self.models.borrow().find(model)?;
        let conversation = self.conversation_of(&asker);
        // Viewers of one room must not go on reading what is said in another.
        let room = caller.default_room();
        self.hide_if(|its_room, shown| Arc::ptr_eq(shown, &conversation) && *its_room != room);
        let question = Question { text, asker, caller, model, budget: self.budget.clone() };
        conversation.ask(relay, question).await;
        Ok(())
    }

    /// The asker's conversation, which is empty if they have not had one.
    pub fn conversation_of(&self, asker: &Asker) -> Arc<Conversation> {
        let mut conversations = self.conversations.lock();
        if let Some(conversation) = conversations.to_back(&asker.person) {
            return Arc::clone(conversation);
        }
        if conversations.len() >= MAX_CONVERSATIONS {
            let unused = conversations.iter().find(|(_, it)| Arc::strong_count(it) == 1);
            if let Some(person) = unused.map(|(person, _)| person.clone()) {
                conversations.remove(&person);
            }
        }
        let conversation = Arc::new(Conversation::of(asker));
        conversations.insert(asker.person.clone(), Arc::clone(&conversation));
        conversation
    }

    /// Hides the asker's conversation, and whichever one is shown in `room`. If `is_shown`, the
    /// asker's is then shown there.
    pub fn set_shown(&self, asker: &Asker, room: Option<&RoomName>, is_shown: bool) {
        let own = self.conversation_of(asker);
        self.hide_if(|its_room, shown| Some(its_room) == room || Arc::ptr_eq(shown, &own));
        if is_shown && let Some(room) = room {
            self.shown.send_modify(|shown| {
                own.note_shown_in(Some(room));
                if let Some(replaced) = shown.insert(room.clone(), own) {
                    replaced.note_shown_in(None);
                }
            });
        }
    }

    /// Hides the conversation of each player who is removed, for as long as `players` is open.
    pub async fn follow_removals(self: Arc<Self>, mut players: watch::Receiver<Arc<Accounts>>) {
        while players.changed().await.is_ok() {
            let players = Arc::clone(&players.borrow_and_update());
            let is_removed = |player_id: &PlayerId| players.active(player_id).is_none();
            self.hide_if(|_, shown| shown.player_id.as_ref().is_some_and(is_removed));
        }
    }

    fn hide_if(&self, is_hidden: impl Fn(&RoomName, &Arc<Conversation>) -> bool) {
        self.shown.send_if_modified(|shown| {
            let before = shown.len();
            for (_, conversation) in shown.extract_if(|room, it| is_hidden(room, it)) {
                conversation.note_shown_in(None);
            }
            shown.len() < before
        });
    }

    fn may_spend(&self, role: Role) -> bool {
        role == Role::Operator || self.budget.is_some()
    }
}
