//! The Ask panel: this person's conversation with a model, and one that is shown in the room.

use std::rc::Rc;

use snake_shared::wire::{
    ChatContent, ChatEntry, ChatStatus, ChatUpdate, ClientMessage, ModelFault, ModelOffer,
    ModelSettings, Problem, RoomState, ServerMessage,
};

use crate::{
    connection::{ConnectionEvent, Pending},
    shell::{Notice, Shell},
};

/// The tools by which a model takes part in a game, and does not only look at it.
const PLAYING_TOOLS: [&str; 5] =
    ["start_game", "auto_path_find", "join_match", "move_step", "move_path"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AskAction {
    /// Replaces the text in the field.
    Type(String),
    /// Sends the text in the field.
    Send,
    /// Sends this text, and leaves the field as it is.
    Say(String),
    Stop,
    Clear,
    /// Shows this person's conversation to the room, or hides whichever one is shown.
    Show(bool),
    /// Chooses between the conversation that someone else shows and one's own.
    ReadShown(bool),
    ChooseModel(String),
    /// Opens or closes the form in which the operator names a model.
    EditModel(bool),
    SetModel(ModelSettings),
}

#[derive(Debug, Default)]
pub struct Ask {
    /// Absent until the relay has answered, and always for someone who only watches.
    pub offer: Option<ModelOffer>,
    pub own: Chat,
    pub shown: Option<Chat>,
    pub draft: String,
    /// The model that this page last named, without its key.
    pub typed_model: Option<ModelSettings>,
    /// Why the relay refused that model.
    pub setup_problem: Option<Problem>,
    chosen_model: Option<String>,
    is_editing_model: bool,
    prefers_shown: Option<bool>,
    /// Whether this page has asked something, and the answer has not ended.
    pub(super) is_answering_this_page: bool,
    pending: Pending<AskAction>,
}

/// The page's copy of a conversation.
#[derive(Debug, Default)]
pub struct Chat {
    /// In order of their ids.
    pub entries: Vec<Rc<ChatEntry>>,
    pub status: ChatStatus,
}

impl Ask {
    /// The model that the next message goes to.
    pub fn model(&self) -> Option<&str> {
        let models = &self.offer.as_ref()?.models;
        let chosen = models.iter().find(|&model| Some(model) == self.chosen_model.as_ref());
        chosen.or(models.first()).map(String::as_str)
    }

    pub fn can_set_model(&self) -> bool {
        self.offer.as_ref().is_some_and(|offer| offer.can_set_model)
    }

    /// Whether the panel shows the form for a model, in place of the conversation.
    pub fn is_setting_up(&self) -> bool {
        self.can_set_model() && (self.is_editing_model || self.model().is_none())
    }

    /// Whether the relay has said that there is no model for this person, and no way to name one.
    pub fn is_unavailable(&self) -> bool {
        self.offer.is_some() && self.model().is_none() && !self.can_set_model()
    }

    /// Someone else's conversation, if that is the one to display.
    pub fn being_read(&self) -> Option<&Chat> {
        self.shown.as_ref().filter(|_| self.prefers_shown.unwrap_or(self.own.entries.is_empty()))
    }

    /// Whether the conversation shows that the model has played in the room's game.
    pub(super) fn has_played_in(&self, room: &RoomState) -> bool {
        let Some(game_id) = &room.game_id else { return false };
        self.own.entries.iter().rev().any(|entry| match &entry.content {
            ChatContent::Call { tool, result: Some(result), is_error: false, .. } => {
                PLAYING_TOOLS.contains(&tool.as_str()) && result.contains(game_id.as_str())
            }
            _ => false,
        })
    }

    /// Whether the last answer failed for a reason that the form for a model can correct.
    pub fn needs_correction(&self) -> bool {
        use ModelFault::{Address, Key, Model, NoTools};
        let last = self.own.entries.last().map(|entry| &entry.content);
        self.can_set_model()
            && matches!(
                last,
                Some(ChatContent::Failed { fault: Key | Address | Model | NoTools, .. })
            )
    }

    pub(super) fn update(&mut self, action: AskAction, room: &RoomState, shell: &mut Shell) {
        match action {
            AskAction::Type(text) => self.draft = text,
            AskAction::Send => {
                if self.say(self.draft.clone(), shell) {
                    self.draft.clear();
                }
            }
            AskAction::Say(text) => drop(self.say(text, shell)),
            AskAction::Stop => {
                shell.connection.send(ClientMessage::StopAnswer);
                if let Some(game_id) = room.game_id.clone()
                    && room.is_on_autopilot()
                    && self.has_played_in(room)
                {
                    shell.connection.send(ClientMessage::PauseAutopilot { game_id, paused: true });
                }
            }
            AskAction::Clear => shell.connection.send(ClientMessage::ClearChat),
            AskAction::Show(shown) => shell.connection.send(ClientMessage::ShowChat { shown }),
            AskAction::ReadShown(prefers_shown) => self.prefers_shown = Some(prefers_shown),
            AskAction::ChooseModel(model) => self.chosen_model = Some(model),
            AskAction::EditModel(is_editing) => {
                self.is_editing_model = is_editing;
                self.setup_problem = None;
            }
            AskAction::SetModel(_) if !shell.is_online() => shell.notify(Notice::Unreachable),
            AskAction::SetModel(settings) => {
                let without_key = ModelSettings { key: None, ..settings.clone() };
                self.typed_model = Some(without_key.clone());
                self.setup_problem = None;
                shell.connection.send(ClientMessage::SetModel(settings));
                let ticket = shell.connection.await_answer();
                self.pending.insert(ticket, AskAction::SetModel(without_key));
            }
        }
    }

    /// Sends `text` to the model, and returns whether it did.
    pub(super) fn say(&mut self, text: String, shell: &mut Shell) -> bool {
        let action = AskAction::Say(text.clone());
        if text.trim().is_empty() || self.pending.contains(&action) {
            return false;
        }
        if !shell.is_online() || (self.offer.is_some() && self.model().is_none()) {
            shell.notify(if shell.is_online() { Notice::NoModel } else { Notice::Unreachable });
            return false;
        }
        let model = self.model().map(str::to_owned);
        shell.connection.send(ClientMessage::Ask { text, model });
        self.pending.insert(shell.connection.await_answer(), action);
        shell.notices.clear();
        self.prefers_shown = Some(false);
        self.is_editing_model = false;
        self.is_answering_this_page = true;
        true
    }

    /// `is_in_view` says whether the user would see a failure in the panel, without a notice.
    pub(super) fn receive(&mut self, message: &ServerMessage, is_in_view: bool, shell: &mut Shell) {
        match message {
            ServerMessage::Models(offer) => self.offer = Some(offer.clone()),
            ServerMessage::Chat(update) => {
                let last_id = self.own.entries.last().map(|entry| entry.id);
                self.own.apply(update);
                if let Some(ChatEntry { id, content: ChatContent::Failed { fault, .. } }) =
                    update.entries.last()
                    && Some(*id) > last_id
                    && self.is_answering_this_page
                    && !is_in_view
                {
                    shell.notify(Notice::ModelFailed(*fault));
                }
                self.is_answering_this_page &= update.status.is_busy || update.entries.is_empty();
            }
            ServerMessage::ShownChat(update) => self.shown.get_or_insert_default().apply(update),
            ServerMessage::ChatHidden => self.shown = None,
            _ => {}
        }
    }

    /// Returns whether the refusal is shown in the panel, and so needs no notice.
    pub(super) fn on_refusal(&mut self, problem: &Problem, shell: &Shell) -> bool {
        match shell.connection.current_request().and_then(|ticket| self.pending.get(ticket)) {
            Some(AskAction::SetModel(_)) => {
                self.setup_problem = Some(problem.clone());
                return true;
            }
            Some(AskAction::Say(text)) if self.draft.is_empty() => self.draft.clone_from(text),
            _ => {}
        }
        false
    }

    pub(super) fn on_connection(&mut self, event: ConnectionEvent) {
        match event {
            // This may be another relay, or another person. Whatever still holds is sent again.
            ConnectionEvent::Connected => {
                self.offer = None;
                self.own = Chat::default();
                self.shown = None;
                self.is_answering_this_page = false;
                self.pending.clear();
            }
            ConnectionEvent::Answered(ticket) => {
                if let Some(AskAction::SetModel(_)) = self.pending.get(ticket) {
                    self.is_editing_model = self.setup_problem.is_some();
                }
                self.pending.remove(ticket);
            }
            ConnectionEvent::Greeted | ConnectionEvent::Lost => {}
        }
    }
}

impl Chat {
    /// Whether the model is being waited for, with nothing of its next reply to show yet.
    pub fn is_waiting_for_model(&self) -> bool {
        let is_in_progress = |entry: &Rc<ChatEntry>| {
            matches!(
                entry.content,
                ChatContent::Reply { .. } | ChatContent::Call { result: None, .. }
            )
        };
        self.status.is_busy && !self.entries.last().is_some_and(is_in_progress)
    }

    fn apply(&mut self, update: &ChatUpdate) {
        for entry in &update.entries {
            match self.entries.binary_search_by_key(&entry.id, |known| known.id) {
                Ok(index) => self.entries[index] = entry.clone().into(),
                Err(index) => self.entries.insert(index, entry.clone().into()),
            }
        }
        self.entries.retain(|entry| entry.id >= update.first);
        self.status = update.status.clone();
    }
}
