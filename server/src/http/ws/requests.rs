//! What a page's commands ask of its room. One of an unknown type asks nothing.

use snake_game::{Command, Guest, MAX_TICK_MS, MatchSetup, Opening, refusal::Refusal};
use snake_shared::{engine::Size, record::start_position_error, wire::ClientMessage};

use crate::room::Request;

/// `look`, which only names the sender, with what `message` asks.
pub fn of(message: ClientMessage, look: Request) -> Result<Option<Request>, Refusal> {
    // A page names the turn that its move makes; a room checks the turn that it is on.
    let a_move = |direction, turn: u32| Command::Move {
        direction,
        note: None,
        expect_turn: Some(turn.wrapping_sub(1)),
        allows_reversal: false,
    };
    let (command, game_id, seat_key) = match message {
        ClientMessage::Start { width, height, take_over } => {
            let standard = i64::from(Size::STANDARD.width());
            let size = Size::new(width.unwrap_or(standard), height.unwrap_or(standard))?;
            (
                Command::Start { opening: Opening::Fresh(size, None), player: None, take_over },
                None,
                None,
            )
        }
        ClientMessage::Step { game_id, turn, direction } => {
            (a_move(direction, turn), Some(game_id), None)
        }
        ClientMessage::TakeOver { game_id } => (Command::TakeOver, Some(game_id), None),
        ClientMessage::Autopilot { tick_ms: Some(tick_ms), .. } if tick_ms > MAX_TICK_MS => {
            return Err(Refusal::BadArgument(format!("tick_ms is at most {MAX_TICK_MS}.")));
        }
        ClientMessage::Autopilot { enabled, tick_ms, stop_at_score } => {
            (Command::Autopilot { enabled, stop_at_score, tick_ms }, None, None)
        }
        ClientMessage::End { game_id, host_key } => {
            (Command::End { host_key }, Some(game_id), None)
        }
        ClientMessage::StartMatch { seats, side, bots, turn_timeout_s } => {
            let size = side.map_or(Ok(Size::ARENA), |side| Size::new(side, side))?;
            let setup = MatchSetup { size, seats, bots, seed: None, turn_timeout_s };
            (Command::StartMatch(setup), None, None)
        }
        ClientMessage::AddBot { bot } => (Command::AddBot(bot), None, None),
        ClientMessage::Invite => (Command::Invite(Guest::Person), None, None),
        ClientMessage::JoinMatch { seat } => (Command::Join { player: None }, None, seat),
        ClientMessage::ResumeSeat { seat } => {
            return Ok(Some(look.for_seat(Some(seat))));
        }
        ClientMessage::Move { seat, turn, direction } => {
            (a_move(direction, turn), None, Some(seat))
        }
        ClientMessage::PauseAutopilot { game_id, paused } => {
            (Command::PauseAutopilot(paused), Some(game_id), None)
        }
        ClientMessage::InviteClient => (Command::Invite(Guest::Client), None, None),
        ClientMessage::FreeSeat { game_id, snake } => {
            (Command::FreeSeat(snake), Some(game_id), None)
        }
        ClientMessage::EndMatch { game_id } => (Command::EndMatch, Some(game_id), None),
        ClientMessage::Rematch { game_id } => (Command::Rematch, Some(game_id), None),
        ClientMessage::StartFrom { position, seed, take_over } => {
            if let Some(fault) = start_position_error(&position) {
                return Err(Refusal::BadArgument(format!("No game can start there: {fault}.")));
            }
            let opening = Opening::Position(position, seed);
            (Command::Start { opening, player: None, take_over }, None, None)
        }
        _ => return Ok(None),
    };
    Ok(Some(look.with(command).for_game(game_id).for_seat(seat_key)))
}
