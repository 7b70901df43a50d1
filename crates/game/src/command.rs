//! The commands that change a room's game.

use snake_shared::{
    battlesnake::Customizations,
    engine::{Direction, Position, Ruleset, Seed, Size},
    ids::{EventName, HostKey, PlayerId},
    wire::{Player, Step},
};
use snake_solver::{puzzle::Puzzle, retry::MatchRetry};

use crate::{
    arena::{BotReport, DuelSetup},
    entrant::Entrant,
};

/// A request to change a room's game. Tools and socket messages both translate to these.
#[derive(Clone, Debug)]
pub enum Command {
    /// Starts a classic game, and stops the one that is running.
    Start {
        opening: Opening,
        /// The name under which an MCP client plays this game.
        player: Option<String>,
        /// Whether a page may stop a game that someone else is driving.
        take_over: bool,
    },
    /// Moves the classic snake one step. With a seat key, it chooses that seat's next move instead.
    Move {
        direction: Direction,
        note: Option<String>,
        /// The move is refused if the game is on another turn than this.
        expect_turn: Option<u32>,
        /// Whether a reversal in a match is played, which kills the snake, instead of being
        /// refused.
        allows_reversal: bool,
        /// How the move came about, if the sender passes it on for a Battlesnake bot.
        bot: Option<BotReport>,
    },
    /// Moves the classic snake along `directions`, until it eats or the game ends.
    Path { directions: Vec<Direction>, note: Option<String>, expect_turn: Option<u32> },
    /// Makes the sender the driver of the running classic game.
    TakeOver,
    /// Switches the autopilot on or off. A setting that is `None` keeps its value.
    Autopilot { enabled: bool, stop_at_score: Option<u32>, tick_ms: Option<u32> },
    /// Pauses the autopilot, or resumes it if `false`. The autopilot stays the driver.
    PauseAutopilot(bool),
    /// Ends a game of either kind. A match needs its host key, or the room's owner.
    End { host_key: Option<HostKey> },
    /// Ends a match without its host key.
    EndMatch,
    /// Opens the lobby of a match, and stops the classic game that is running.
    StartMatch(MatchSetup),
    /// Opens an unranked match that continues from a position, which the caller must have
    /// validated. Bots take the other seats at once, and the retried one too if there is one more.
    RetryMatch {
        retry: Box<MatchRetry>,
        turn_timeout_s: Option<u32>,
        /// Whether the sender takes the retried seat.
        seats_host: bool,
    },
    /// Opens a duel in which the sender is seated, and keeps the other seat for this player.
    Challenge(PlayerId, Ruleset),
    /// Opens the duel that a league has scheduled for this room, unless the room has had it.
    OpenDuel(Box<DuelSetup>),
    /// Opens a lobby with the settings and the players of the finished match.
    Rematch,
    /// Fills the first open seat with the bot of this name.
    AddBot(String),
    /// Reserves the first open seat, and issues its key.
    Invite(Guest),
    /// Reopens the lobby's seat at this index.
    FreeSeat(usize),
    /// Takes the seat that the sender's key reserves, or else an open one.
    Join {
        player: Option<String>,
        /// How the sender's Battlesnake bot looks, if it plays for one.
        customizations: Option<Customizations>,
    },
    /// Plays whole turns of an unrated match for every seat, as a tournament does once it has asked
    /// its players itself. The first of `steps` is played on `turn`.
    PlayTurns { turn: u32, steps: Vec<Step>, move_timeout_ms: Option<u32> },
    /// Reopens the lobby's seat that the sender has, or that is kept for the sender.
    Leave,
    /// Keeps the lobby's seat of a person who has closed their pages, so that the match does not
    /// begin without them.
    StepAway,
    /// Credits what a page without a key has played in this game to the page's current name. A
    /// finished game that has a name keeps it, because the next person at the same page may be
    /// typing theirs.
    Rename,
    /// Acts as `Rename` does, even on a finished classic game that has a name.
    Sign,
}

/// The position in which a classic game begins.
#[derive(Clone, Debug)]
pub enum Opening {
    /// The usual start of a classic mode. The seed is random unless one is given.
    Fresh(Ruleset, Size, Option<Seed>),
    /// Any position of a running game, which the caller must have validated.
    Position(Position, Seed),
    Puzzle(Box<Puzzle>),
    Attempt(Box<RaceAttempt>),
}

/// An attempt at a race. The store counts it as it saves the game, and refuses one too many.
#[derive(Clone, Debug)]
pub struct RaceAttempt {
    pub event: EventName,
    pub rules: Ruleset,
    pub seed: Seed,
    pub entrant: Entrant,
}

impl Opening {
    pub(crate) fn puzzle(&self) -> Option<&Puzzle> {
        match self {
            Self::Puzzle(puzzle) => Some(puzzle),
            Self::Fresh(..) | Self::Position(..) | Self::Attempt(_) => None,
        }
    }
}

/// The settings of a new match. A setting that is `None` takes its default.
#[derive(Clone, Debug)]
pub struct MatchSetup {
    /// The rules of a match mode.
    pub rules: Ruleset,
    pub size: Size,
    pub seats: Option<usize>,
    /// The bots that take the first seats.
    pub bots: Vec<String>,
    pub seed: Option<Seed>,
    pub turn_timeout_s: Option<u32>,
    /// Whether the sender takes the first seat after the bots.
    pub seats_host: bool,
    /// The league that the match belongs to.
    pub event: Option<EventName>,
}

/// Whom a seat is reserved for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Guest {
    #[default]
    Person,
    /// An MCP client.
    Client,
    /// One particular player: from the match before a rematch, one who is challenged, a league's
    /// entrant, or one who has stepped away.
    Known(Player),
}

/// A standard duel on the arena's usual board, with both seats open.
impl Default for MatchSetup {
    fn default() -> Self {
        Self {
            rules: Ruleset::ARENA,
            size: Size::ARENA,
            seats: None,
            bots: Vec::new(),
            seed: None,
            turn_timeout_s: None,
            seats_host: false,
            event: None,
        }
    }
}
