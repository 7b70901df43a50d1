//! Translates a page's commands into requests to its room.

use snake_game::{Command, Guest, MAX_TICK_MS, MatchSetup, Opening, refusal::Refusal};
use snake_shared::{
    engine::{Direction, GameKind, Position, Size},
    record::start_position_error,
    wire::ClientMessage,
};
use snake_solver::retry::MatchRetry;

use crate::room::Request;

/// Adds the command of `message` to `base`. Returns `None` if it is not a command to the socket's
/// own room.
pub fn translate(message: ClientMessage, base: Request) -> Result<Option<Request>, Refusal> {
    let request = match message {
        ClientMessage::Start { mode, width, height, take_over } => {
            let width = width.unwrap_or(Size::STANDARD.width().into());
            let height = height.unwrap_or(Size::STANDARD.height().into());
            let opening = Opening::Fresh(
                GameKind::Classic.mode_or_default(mode.as_deref())?,
                Size::new(width, height)?,
                None,
            );
            base.with(Command::Start { opening, player: None, take_over })
        }
        ClientMessage::StartFrom { position, seed, take_over } => {
            check_start(&position, GameKind::Classic)?;
            let opening = Opening::Position(position, seed);
            base.with(Command::Start { opening, player: None, take_over })
        }
        ClientMessage::Step { game_id, turn, direction } => {
            base.with(move_leading_to(turn, direction)).for_game(Some(game_id))
        }
        ClientMessage::TakeOver { game_id } => base.with(Command::TakeOver).for_game(Some(game_id)),
        ClientMessage::Autopilot { enabled, tick_ms, stop_at_score } => {
            if tick_ms.is_some_and(|tick_ms| tick_ms > MAX_TICK_MS) {
                return Err(Refusal::BadArgument(format!("tick_ms is at most {MAX_TICK_MS}.")));
            }
            base.with(Command::Autopilot { enabled, stop_at_score, tick_ms })
        }
        ClientMessage::PauseAutopilot { game_id, paused } => {
            base.with(Command::PauseAutopilot(paused)).for_game(Some(game_id))
        }
        ClientMessage::End { game_id, host_key, seat } => {
            base.with(Command::End { host_key }).for_game(Some(game_id)).for_seat(seat)
        }

        ClientMessage::StartMatch { mode, seats, side, bots, turn_timeout_s, join } => {
            let size = side.map_or(Ok(Size::ARENA), |side| Size::new(side, side))?;
            let rules = GameKind::Match.mode_or_default(mode.as_deref())?;
            let setup = MatchSetup {
                rules,
                size,
                seats,
                bots,
                seed: None,
                turn_timeout_s,
                seats_host: join,
                event: None,
            };
            base.with(Command::StartMatch(setup))
        }
        ClientMessage::RetryMatch { position, seed, snake, bots } => {
            check_start(&position, GameKind::Match)?;
            let retry = Box::new(MatchRetry { position, seed, snake, bots });
            base.with(Command::RetryMatch { retry, turn_timeout_s: None, seats_host: true })
        }
        ClientMessage::Rematch { game_id } => base.with(Command::Rematch).for_game(Some(game_id)),
        ClientMessage::AddBot { bot } => base.with(Command::AddBot(bot)),
        ClientMessage::Invite => base.with(Command::Invite(Guest::Person)),
        ClientMessage::InviteClient => base.with(Command::Invite(Guest::Client)),
        ClientMessage::FreeSeat { game_id, snake } => {
            base.with(Command::FreeSeat(snake)).for_game(Some(game_id))
        }
        ClientMessage::JoinMatch { seat } => {
            base.with(Command::Join { player: None, customizations: None }).for_seat(seat)
        }
        ClientMessage::Move { seat, turn, direction } => {
            base.with(move_leading_to(turn, direction)).for_seat(Some(seat))
        }
        ClientMessage::EndMatch { game_id, seat } => {
            base.with(Command::EndMatch).for_game(Some(game_id)).for_seat(seat)
        }

        // The session answers these itself, and ignores a message of an unknown type.
        ClientMessage::Hello { .. }
        | ClientMessage::Sign { .. }
        | ClientMessage::StartAttempt { .. }
        | ClientMessage::GetEvent { .. }
        | ClientMessage::EnterLeague { .. }
        | ClientMessage::LeaveLeague { .. }
        | ClientMessage::Challenge { .. }
        | ClientMessage::LeaveMatch { .. }
        | ClientMessage::Tab { .. }
        | ClientMessage::Pace { .. }
        | ClientMessage::Ping
        | ClientMessage::GetState
        | ClientMessage::Follow(_)
        | ClientMessage::Ask { .. }
        | ClientMessage::StopAnswer
        | ClientMessage::ClearChat
        | ClientMessage::ShowChat { .. }
        | ClientMessage::SetModel(_)
        | ClientMessage::GetStanding { .. }
        | ClientMessage::GetKeptSeats
        | ClientMessage::ResumeSeat { .. }
        | ClientMessage::FindSeat
        | ClientMessage::Unknown => return Ok(None),
    };
    Ok(Some(request))
}

fn check_start(position: &Position, kind: GameKind) -> Result<(), Refusal> {
    let error = match (kind, position.rules.kind()) {
        (GameKind::Classic, GameKind::Match) => Some("it is a match, which needs retry_match"),
        (GameKind::Match, GameKind::Classic) => Some("it is not a match, so it needs start_from"),
        _ => start_position_error(position),
    };
    error.map_or(Ok(()), |error| {
        Err(Refusal::BadArgument(format!("No game can start there: {error}.")))
    })
}

/// A page names the turn that its move leads to, while a command names the turn that it is made on.
fn move_leading_to(turn: u32, direction: Direction) -> Command {
    let expect_turn = Some(turn.wrapping_sub(1));
    Command::Move { direction, note: None, expect_turn, allows_reversal: false, bot: None }
}
