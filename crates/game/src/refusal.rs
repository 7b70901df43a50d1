//! The errors that callers see. Each message gives the cause and what to do instead.

use snake_shared::{
    battlesnake::RequestError,
    engine::{Direction, MoveError, SizeError, UnknownMode},
    ids::EventName,
    names::{AccountNameError, RoomNameError},
    wire::{Problem, RefusalCode},
};

/// Why a request was not carried out. Its text is what the caller reads.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    BadMessage(String),
    #[error("{0}")]
    BadArgument(String),
    #[error("{0}.")]
    BadRoom(#[from] RoomNameError),
    #[error(
        "This relay is shared, so driving needs its token or a player's key. Send either as \
         `Authorization: Bearer TOKEN`, or open the play link or the join link."
    )]
    Unauthorized,
    #[error(
        "This player's key is not valid on this relay: it was replaced, or its player was removed. \
         Ask the operator for a new one."
    )]
    RevokedKey,
    #[error(
        "Room {room} belongs to {owner}, so nothing changed. You can watch there, or take an open \
         seat. To play, leave `room` out, or name your own: {home}."
    )]
    NotOwner { room: String, owner: String, home: String },
    #[error("That seat belongs to whoever took it first. Ask for an invitation of your own.")]
    NotSeatHolder,
    #[error("The name \"{0}\" belongs to a player of this relay. Choose another.")]
    NameTaken(String),
    #[error("That name cannot be used: {0}.")]
    BadName(#[from] AccountNameError),
    #[error("That is not this relay's join code. Ask the operator for the current join link.")]
    BadCode,
    #[error("The relay is at its limit of {0} players (--max-players).")]
    PlayerLimit(usize),
    #[error("There have been too many {0}. Try again in a few seconds.")]
    RateLimited(&'static str),
    #[error("{0}")]
    NoModel(&'static str),
    #[error("An invitation admits only to its seat: {tools}.")]
    GuestOnly { tools: String },
    #[error("{0}")]
    Forbidden(String),
    #[error("No game is running in this room. Call start_game first.")]
    NoGame,
    #[error("The game is over, so nothing moved. Call start_game for a new one.")]
    GameOver,
    #[error("The match is over, so nothing moved. Call start_match for a new one.")]
    MatchOver,
    #[error(
        "That game is still running. Only a finished one can be reviewed or tried again: play it \
         out, or call end_game."
    )]
    GameRunning,
    #[error("That is not this room's current game. Nothing changed; call get_state to catch up.")]
    StaleGame,
    #[error("The game is on turn {actual}, not {expected}, so nothing moved. Decide again.")]
    WrongTurn { expected: u32, actual: u32 },
    #[error("The snake cannot reverse: {0} leads into its own neck. Nothing moved; pick another.")]
    Reversal(Direction),
    #[error(
        "The snake cannot reverse: step {step} ({direction}) leads into its own neck. \
         Nothing moved; send the list again without it."
    )]
    ReversalInPath { step: usize, direction: Direction },
    #[error("Someone else is driving. Take over first.")]
    NotDriver,
    #[error(
        "An arena match is live in this room. Play it with join_match and move_step with your \
         `seat`, or name another `room` for a new game."
    )]
    MatchInProgress,
    #[error("This room has no open match. Pass the match's `room`, or call start_match.")]
    NoMatch,
    #[error("Every seat is taken. Watch this match, or call start_match for another.")]
    MatchFull,
    #[error("The match begins when every seat is taken. Call wait_for with your `seat`.")]
    NotStarted,
    #[error(
        "That is not the key of a seat. In a match, use the `seat` that join_match returned; \
         in a classic game, leave `seat` out."
    )]
    BadSeat,
    #[error(
        "You have a seat in the match in room {room}, and this call names neither `seat` nor \
         `room`, so nothing changed. To move in the match, call move_step with the `seat` that \
         join_match returned. For a classic game, name its `room`, such as \"{default_room}\"."
    )]
    ForgottenSeat { room: String, default_room: String },
    #[error("Your snake is eliminated. Call wait_for to see how the match ends.")]
    Eliminated,
    #[error("Your first move of this turn stands. Call wait_for with your `seat`.")]
    AlreadyMoved,
    #[error(
        "A match is ended with the `host_key` that start_match returned, or by a person in its \
         page. A classic game takes none."
    )]
    NotHost,
    #[error(
        "The autopilot is not allowed in a race, so nothing changed. Play with move_step or \
         move_path. For a game in which it is allowed, call start_game without `event`."
    )]
    AutopilotInRace,
    #[error(
        "This game belongs to an event, and only its entrant, \"{0}\", may move it: by hand \
         if they entered in the page, and otherwise with the tools."
    )]
    NotEntrant(String),
    #[error(
        "That game is an attempt at the race {0}. It can be reviewed or tried again once that has \
         closed, because both would give away its seed."
    )]
    EventOpen(EventName),
    #[error("The league {0} has started, so nobody can enter or leave it any more.")]
    EventStarted(EventName),
    #[error("The event {0} has closed. list_games with `event` gives its standings.")]
    EventClosed(EventName),
    #[error("\"{name}\" has already entered the league {event}{advice}.")]
    AlreadyEntered { event: EventName, name: String, advice: &'static str },
    #[error("You have used every attempt at the race {event}, which allows {allowed}.")]
    NoAttempts { event: EventName, allowed: u32 },
    #[error("The event {event} is full: it takes {limit} entrants.")]
    EventFull { event: EventName, limit: usize },
    #[error(
        "You have no more duels in the league {0}. list_games with `event` gives its standings."
    )]
    OutOfLeague(EventName),
    #[error("There is an event named {0} already. Choose another name.")]
    EventExists(EventName),
    #[error("There is no bot named \"{name}\". The bots are {known}.")]
    UnknownBot { name: String, known: String },
    #[error("The relay is at its limit of {0} live rooms (--max-rooms). Use one that is live.")]
    RoomLimit(usize),
    #[error(
        "A player may have {limit} live rooms besides their own, and a room stays live for a \
         moment after its game. Play in your own room, {home}, or try again shortly."
    )]
    OwnRoomLimit { limit: usize, home: String },
    #[error("The relay is at its limit of {0} sockets (--max-sockets). Try again later.")]
    SocketLimit(usize),
    #[error("The relay has as many {0} as it takes at once. Try again in a moment.")]
    Busy(&'static str),
    #[error("A request body has at most {} KiB.", .0 / 1024)]
    TooLarge(usize),
    #[error("The request's body did not arrive within {0} seconds.")]
    TooSlow(u64),
    #[error("{0}. Nothing changed; try again once that is mended.")]
    Storage(String),
    #[error(
        "{cause}. Your move for turn {turn} was saved before that and stands: do not repeat it. \
         Call wait_for with your seat once that is mended."
    )]
    StorageAfterMove { cause: String, turn: u32 },
    #[error("{0}")]
    NotFound(String),
    #[error("The relay is stopping or cannot be reached. Call get_state before you try again.")]
    Unavailable,
    #[error(
        "The relay runs in {0}, which does not answer. If it was suspended (Ctrl-Z), resume it \
         with `fg`, or end it. This call may still take effect, so call get_state before you try \
         again."
    )]
    Unresponsive(String),
    /// The relay runs in a process of another version. The text says which process to restart.
    #[error("{0}.")]
    OtherVersion(String),
}

impl Refusal {
    pub fn no_event(name: &EventName) -> Self {
        Self::NotFound(format!(
            "No event is named {name}. Today's challenge is \"daily\". For an ordinary game, leave \
             `event` out."
        ))
    }

    /// The stable name that programs match on.
    pub fn code(&self) -> RefusalCode {
        match self {
            Self::BadMessage(_) => RefusalCode::BadMessage,
            Self::BadArgument(_) => RefusalCode::BadArgument,
            Self::BadRoom(_) => RefusalCode::BadRoom,
            Self::Unauthorized | Self::RevokedKey | Self::GuestOnly { .. } => {
                RefusalCode::Unauthorized
            }
            Self::NotOwner { .. } | Self::NotSeatHolder => RefusalCode::NotOwner,
            Self::NameTaken(_) => RefusalCode::NameTaken,
            Self::EventExists(_) => RefusalCode::BadArgument,
            Self::BadName(_) => RefusalCode::BadName,
            Self::BadCode => RefusalCode::BadCode,
            Self::PlayerLimit(_) => RefusalCode::PlayerLimit,
            Self::RateLimited(_) => RefusalCode::RateLimited,
            Self::NoModel(_) => RefusalCode::NoModel,
            Self::Forbidden(_) | Self::AutopilotInRace | Self::NotEntrant(_) => {
                RefusalCode::Forbidden
            }
            Self::NoGame => RefusalCode::NoGame,
            Self::GameOver | Self::MatchOver => RefusalCode::GameOver,
            Self::GameRunning => RefusalCode::GameRunning,
            Self::StaleGame => RefusalCode::StaleGame,
            Self::WrongTurn { .. } => RefusalCode::WrongTurn,
            Self::Reversal(_) | Self::ReversalInPath { .. } => RefusalCode::Reversal,
            Self::NotDriver => RefusalCode::NotDriver,
            Self::MatchInProgress => RefusalCode::MatchInProgress,
            Self::NoMatch => RefusalCode::NoMatch,
            Self::MatchFull => RefusalCode::MatchFull,
            Self::NotStarted => RefusalCode::NotStarted,
            Self::BadSeat | Self::ForgottenSeat { .. } => RefusalCode::BadSeat,
            Self::Eliminated | Self::OutOfLeague(_) => RefusalCode::Eliminated,
            Self::AlreadyMoved => RefusalCode::AlreadyMoved,
            Self::NotHost => RefusalCode::NotHost,
            Self::EventOpen(_) => RefusalCode::EventOpen,
            Self::EventStarted(_) => RefusalCode::EventStarted,
            Self::EventClosed(_) => RefusalCode::EventClosed,
            Self::AlreadyEntered { .. } => RefusalCode::AlreadyEntered,
            Self::NoAttempts { .. } => RefusalCode::NoAttempts,
            Self::EventFull { .. } => RefusalCode::EventFull,
            Self::UnknownBot { .. } => RefusalCode::UnknownBot,
            Self::RoomLimit(_) | Self::OwnRoomLimit { .. } => RefusalCode::RoomLimit,
            Self::SocketLimit(_) => RefusalCode::SocketLimit,
            Self::TooLarge(_) => RefusalCode::TooLarge,
            Self::TooSlow(_) => RefusalCode::TooSlow,
            Self::Storage(_) | Self::StorageAfterMove { .. } => RefusalCode::Storage,
            Self::NotFound(_) => RefusalCode::NotFound,
            Self::Unavailable | Self::Unresponsive(_) | Self::OtherVersion(_) | Self::Busy(_) => {
                RefusalCode::Unavailable
            }
        }
    }

    /// The refusal as tool results, sockets and HTTP responses carry it.
    pub fn problem(&self) -> Problem {
        Problem::new(self.code(), self.to_string())
    }
}

impl From<SizeError> for Refusal {
    fn from(error: SizeError) -> Self {
        Self::BadArgument(format!("{error}."))
    }
}

impl From<MoveError> for Refusal {
    fn from(error: MoveError) -> Self {
        Self::BadArgument(format!("That turn cannot be played: {error}."))
    }
}

impl From<UnknownMode> for Refusal {
    fn from(error: UnknownMode) -> Self {
        Self::BadArgument(format!("{error}."))
    }
}

impl From<RequestError> for Refusal {
    fn from(error: RequestError) -> Self {
        Self::BadArgument(format!("There is no such request: {error}."))
    }
}

/// Shortens a caller's text to one printable line, so that a refusal can quote it.
pub fn excerpt(text: &str) -> String {
    snake_shared::text::one_line(text, 40).unwrap_or_default()
}

/// Shortens a parser's error to one line, since the error may quote the whole input.
pub fn error_excerpt(error: &impl ToString) -> String {
    snake_shared::text::one_line(&error.to_string(), 200).unwrap_or_default()
}
