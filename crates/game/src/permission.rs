//! Who may do what in a room. [`authorize`] decides that for every transport.

use snake_shared::{names::RoomName, wire::Account};

use crate::{
    accounts::Accounts,
    command::Command,
    refusal::{Refusal, excerpt},
    room_game::RoomGame,
    sender::{Identity, Sender},
};

/// Whether a sender is the operator. A sender in either role may also be a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It has the relay's token, or the relay has none.
    Operator,
    /// It has only the rights that a player's key or a seat key gives, if it has either.
    #[default]
    User,
}

/// The level of access that a request needs, unless its sender is the operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clearance {
    /// Anyone may watch, and a seat key is all that its seat needs.
    Anyone,
    /// Any player may take an open seat.
    Player,
    /// The room's owner may drive it, and so may any player while nobody has claimed it.
    Driver,
    /// Only the owner may see a room's invitations and tool calls.
    Owner,
    /// Only the operator may move the snakes of others.
    Operator,
}

/// Everything that [`authorize`] needs to know of a request.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub sender: &'a Sender,
    pub role: Role,
    /// The snake that the request's seat key moves, if it came with one.
    pub snake: Option<usize>,
    pub purpose: Purpose<'a>,
}

/// What a request is for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Read(Clearance),
    Run(&'a Command),
}

/// Decides whether `attempt` is allowed in the room of `game`. The rules of the game are checked
/// later, by [`Draft::apply`](crate::Draft::apply).
///
/// # Errors
///
/// Returns [`Refusal::Unauthorized`] to a sender who needs a key or the token. Returns
/// [`Refusal::NotOwner`] or [`Refusal::NotSeatHolder`] if the room or the seat is someone else's,
/// and [`Refusal::NameTaken`] to a guest who would pass for a player.
pub fn authorize(
    game: &RoomGame,
    accounts: &Accounts,
    attempt: Attempt<'_>,
) -> Result<(), Refusal> {
    let Attempt { sender, role, snake, purpose } = attempt;
    if snake.is_some_and(|snake| !may_use_seat(game, attempt, snake)) {
        return Err(Refusal::NotSeatHolder);
    }
    if role == Role::Operator {
        return Ok(());
    }
    let clearance = match purpose {
        Purpose::Read(clearance) => clearance,
        Purpose::Run(command) => clearance_for(command, snake.is_some()),
    };
    match (sender.account(accounts), clearance) {
        (None, Clearance::Anyone) => refuse_impersonation(game, accounts, attempt),
        (None, _) | (_, Clearance::Operator) => Err(Refusal::Unauthorized),
        (Some(_), Clearance::Driver) if is_unclaimed(game, accounts) => Ok(()),
        (Some(account), Clearance::Driver | Clearance::Owner) => {
            refuse_unless_owner(game, accounts, account)
        }
        (Some(_), _) => Ok(()),
    }
}

/// This has no catch-all arm, so a new command does not compile until its clearance is decided.
fn clearance_for(command: &Command, has_seat_key: bool) -> Clearance {
    match command {
        Command::Rename => Clearance::Anyone,
        Command::PlayTurns { .. } | Command::OpenDuel(_) => Clearance::Operator,
        Command::Move { .. } | Command::Join { .. } | Command::Leave | Command::StepAway
            if has_seat_key =>
        {
            Clearance::Anyone
        }
        Command::Join { .. } | Command::Leave | Command::StepAway => Clearance::Player,
        Command::Start { .. }
        | Command::Move { .. }
        | Command::Path { .. }
        | Command::TakeOver
        | Command::Autopilot { .. }
        | Command::PauseAutopilot(_)
        | Command::End { .. }
        | Command::EndMatch
        | Command::StartMatch(_)
        | Command::RetryMatch { .. }
        | Command::Challenge(..)
        | Command::Rematch
        | Command::AddBot(_)
        | Command::Invite(_)
        | Command::FreeSeat(_)
        | Command::Sign => Clearance::Driver,
    }
}

/// A seat that a player or a browser has taken is theirs, whoever else has seen its key.
fn may_use_seat(game: &RoomGame, attempt: Attempt<'_>, snake: usize) -> bool {
    let holder = game.match_secrets().and_then(|secrets| secrets.sole_user(game.state(), snake));
    let (Some(holder), Some(identity)) = (holder, attempt.sender.identity()) else { return true };
    // A page gets no exception, because on a relay that is not shared every page is the operator.
    let is_operators_tool = attempt.role == Role::Operator && attempt.sender.viewer().is_none();
    holder.is_same_person(identity) || is_operators_tool
}

fn refuse_unless_owner(
    game: &RoomGame,
    accounts: &Accounts,
    player: &Account,
) -> Result<(), Refusal> {
    let owner = game.owner(accounts);
    if owner == Some(player) {
        return Ok(());
    }
    Err(Refusal::NotOwner {
        room: game.state().room.clone(),
        owner: owner.map_or("the operator".to_owned(), |owner| format!("\"{}\"", owner.name)),
        home: player.room.clone(),
    })
}

/// Whether the room will belong to the first player who starts a game in it.
pub(crate) fn is_unclaimed(game: &RoomGame, accounts: &Accounts) -> bool {
    let is_default_room = game.state().room == RoomName::default().as_str();
    game.id().is_none() && game.owner(accounts).is_none() && !is_default_room
}

/// Refuses a guest who would put a player's name on a seat.
fn refuse_impersonation(
    game: &RoomGame,
    accounts: &Accounts,
    Attempt { sender, purpose, .. }: Attempt<'_>,
) -> Result<(), Refusal> {
    let has_a_seat = |identity: &Identity| game.seat_of(identity).is_some();
    let chosen_name = match purpose {
        Purpose::Run(Command::Join { player, .. }) => player.clone(),
        Purpose::Run(Command::Rename) if sender.identity().is_some_and(has_a_seat) => None,
        _ => return Ok(()),
    };
    let name = sender.player(chosen_name, accounts).name;
    if accounts.is_impersonated_by(&name) {
        Err(Refusal::NameTaken(excerpt(&name)))
    } else {
        Ok(())
    }
}
