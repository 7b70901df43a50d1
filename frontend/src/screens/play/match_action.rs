//! The buttons that arrange a match, and the messages that each one sends.

use snake_shared::{
    engine::{Ruleset, Size},
    ids::PlayerId,
    wire::{ClientMessage, RoomState, Status},
};
use snake_solver::{bots::BuiltInBot, retry::MatchRetry};

use super::{Seating, games::mode_field};

/// A model on a laptop can take longer than the default minute to choose a move.
const MODEL_TURN_TIMEOUT_S: u32 = 180;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MatchAction {
    Open {
        mode: Ruleset,
        seats: usize,
        side: u8,
    },
    /// Opens a duel with the bot, and takes the other seat.
    PlayBot(BuiltInBot, Ruleset),
    /// Plays on from a turn of a finished match, against bots.
    Retry(Box<MatchRetry>),
    /// Opens a duel, takes one seat, and asks the model to take the other.
    PlayModel(Ruleset),
    /// Opens a duel, takes one seat, and copies the link to the other.
    InviteFriend,
    Challenge(PlayerId, Ruleset),
    Rematch,
    AddBot(String),
    InvitePerson,
    InviteClient,
    /// Frees the seat of this snake.
    Free(usize),
    Join,
    /// Gives up this page's seat in the lobby.
    Leave,
    /// Plays on as this snake, whose seat another tab of this browser took.
    Resume(usize),
    End,
}

impl Seating {
    /// Returns `None` if the action needs a game or a key that this page does not have.
    pub(super) fn messages_for(
        &self,
        action: &MatchAction,
        room: &RoomState,
    ) -> Option<Vec<ClientMessage>> {
        let game_id = room.game_id.clone();
        let seat = self.key().cloned();
        let open = |mode, seats, side: u8, bots, join| ClientMessage::StartMatch {
            mode: mode_field(mode),
            seats: Some(seats),
            side: Some(side.into()),
            bots,
            turn_timeout_s: None,
            join,
        };
        Some(match action {
            MatchAction::Open { mode, seats, side } => {
                vec![open(*mode, *seats, *side, Vec::new(), false)]
            }
            MatchAction::PlayBot(bot, mode) => {
                vec![open(*mode, 2, Size::ARENA.width(), vec![bot.name().to_owned()], true)]
            }
            MatchAction::Retry(retry) => {
                let MatchRetry { position, seed, snake, bots } = (**retry).clone();
                vec![ClientMessage::RetryMatch { position, seed, snake, bots }]
            }
            // The model may still have the snake of the game that it was last asked to play.
            MatchAction::PlayModel(mode) => {
                let is_classic_running = room.status == Status::Running && !room.is_match();
                let running_game = game_id.filter(|_| is_classic_running);
                let take_over = running_game.map(|game_id| ClientMessage::TakeOver { game_id });
                let open = ClientMessage::StartMatch {
                    mode: mode_field(*mode),
                    seats: Some(2),
                    side: None,
                    bots: Vec::new(),
                    turn_timeout_s: Some(MODEL_TURN_TIMEOUT_S),
                    join: true,
                };
                take_over.into_iter().chain([open]).collect()
            }
            MatchAction::InviteFriend => {
                vec![open(Ruleset::ARENA, 2, Size::ARENA.width(), Vec::new(), true)]
            }
            MatchAction::Challenge(player_id, mode) => {
                vec![ClientMessage::Challenge {
                    player_id: player_id.clone(),
                    mode: mode_field(*mode),
                }]
            }
            // If a rival asked first, the relay refuses the rematch and still grants the seat.
            MatchAction::Rematch if seat.is_some() => {
                vec![
                    ClientMessage::Rematch { game_id: game_id? },
                    ClientMessage::JoinMatch { seat },
                ]
            }
            MatchAction::Rematch => vec![ClientMessage::Rematch { game_id: game_id? }],
            MatchAction::AddBot(bot) => vec![ClientMessage::AddBot { bot: bot.clone() }],
            MatchAction::InvitePerson => vec![ClientMessage::Invite],
            MatchAction::InviteClient => vec![ClientMessage::InviteClient],
            MatchAction::Free(snake) => {
                vec![ClientMessage::FreeSeat { game_id: game_id?, snake: *snake }]
            }
            MatchAction::Join => vec![ClientMessage::JoinMatch { seat }],
            MatchAction::Leave => vec![ClientMessage::LeaveMatch { game_id: game_id?, seat }],
            MatchAction::Resume(snake) => {
                vec![ClientMessage::ResumeSeat { seat: self.stored_key(room, *snake)?.clone() }]
            }
            MatchAction::End => match self.host_key(room).cloned() {
                None => vec![ClientMessage::EndMatch { game_id: game_id?, seat }],
                host_key => vec![ClientMessage::End { game_id: game_id?, host_key, seat }],
            },
        })
    }
}
