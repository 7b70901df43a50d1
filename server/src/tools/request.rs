//! From a tool's arguments to a room's request.

use std::time::Duration;

use snake_shared::{
    engine::{Seed, Size},
    text,
};

use super::{Arguments, Call, Tool};
use crate::{
    game::{Command, MatchSetup, Sender},
    refusal::Refusal,
    room::{Request, Wait},
};

const DEFAULT_WAIT: Duration = Duration::from_secs(20);
/// Well inside the minute after which many clients give up on a call.
const MAX_WAIT: Duration = Duration::from_secs(25);

pub fn build(call: &Call, arguments: &Arguments) -> Result<Request, Refusal> {
    let invitation = call.caller.invitation.as_deref();
    if invitation.is_some() && !call.tool.takes("seat") && call.tool != Tool::JoinMatch {
        return Err(Refusal::GuestOnly);
    }
    let seat = invitation.or(arguments.text("seat")).map(str::to_owned);
    let wait = match call.tool {
        Tool::MoveStep if seat.is_some() => Some(Wait { timeout: MAX_WAIT, ..Wait::default() }),
        Tool::WaitFor => Some(Wait {
            score: arguments.integer("score"),
            turn: arguments.integer("turn"),
            timeout: arguments.seconds("timeout_s").map_or(DEFAULT_WAIT, |seconds| {
                Duration::from_secs_f64(seconds.min(MAX_WAIT.as_secs_f64()))
            }),
        }),
        _ => None,
    };
    Ok(Request {
        sender: Sender::Client { name: call.caller.name.clone() },
        game_id: arguments.text("game_id").map(str::to_owned),
        seat_key: seat,
        command: command(call.tool, arguments)?,
        wait,
        forwarded: call.forwarded.clone(),
    })
}

fn command(tool: Tool, arguments: &Arguments) -> Result<Option<Command>, Refusal> {
    let (width, height) = (arguments.integer("width"), arguments.integer("height"));
    let seed = arguments.integer("seed").map(Seed::from_bits);
    let player = arguments.text("player").and_then(text::player_name);
    let note = arguments.text("note").and_then(text::note);
    let expect_turn = arguments.integer("expect_turn");
    Ok(Some(match tool {
        Tool::StartGame => {
            let standard = Size::STANDARD.width().into();
            let size = Size::new(width.unwrap_or(standard), height.unwrap_or(standard))?;
            Command::Start { size, seed, player, take_over: true }
        }
        Tool::MoveStep => {
            let direction = arguments.directions("direction").first().copied();
            let missing = || Refusal::BadArgument("move_step needs a direction.".into());
            Command::Move { direction: direction.ok_or_else(missing)?, note, expect_turn }
        }
        Tool::MovePath => Command::Path {
            directions: arguments.directions("directions").into(),
            note,
            expect_turn,
        },
        Tool::GetState | Tool::WaitFor => return Ok(None),
        Tool::AutoPathFind => Command::Autopilot {
            enabled: arguments.flag("enabled").unwrap_or(true),
            stop_at_score: arguments.integer("stop_at_score"),
            tick_ms: arguments.integer("tick_ms"),
        },
        Tool::EndGame => Command::End { host_key: arguments.text("host_key").map(str::to_owned) },
        Tool::StartMatch => {
            let side = width.or(height).unwrap_or(Size::ARENA.width().into());
            Command::StartMatch(MatchSetup {
                size: Size::new(side, height.unwrap_or(side))?,
                seats: arguments.integer("seats"),
                bots: arguments.names("bots").into(),
                seed,
                turn_timeout_s: arguments.integer("turn_timeout_s"),
            })
        }
        Tool::JoinMatch => Command::Join { player },
    }))
}
