//! `games.live`: who is playing a game, and with which keys.
//!
//! The fields of both kinds of game are stored side by side. A match is a game that has `arena`.

use serde::{Deserialize, Serialize};
use snake_game::{
    BotReport, Fingerprint, Guest, Identity, PendingMove, PuzzleAttempt,
    ranking::{RankingFlags, RatingFlags},
    snapshot::{ClassicSecrets, MatchSecrets, PageDriver, SeatSecrets, Session, SessionKind},
};
use snake_shared::{
    engine::Direction,
    ids::{EventName, PlayerId},
    wire::{Arena, AutopilotState, Control, Status},
};

use super::{
    PlayerJson,
    arena::ArenaJson,
    convert_all,
    event::{DuelTermsJson, EntrantJson},
};

#[derive(Serialize, Deserialize)]
pub struct SessionJson {
    status: Status,
    control: ControlJson,
    arena: Option<ArenaJson>,
    private: PrivateJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<PlayerId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<EventName>,
    #[serde(default)]
    saved_at: i64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct ControlJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    driver: Option<PlayerJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    viewer: Option<u64>,
    autopilot: AutopilotState,
    #[serde(skip_serializing_if = "Option::is_none")]
    tick_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_at_score: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PrivateJson {
    client_name: Option<String>,
    starter: Option<IdentityJson>,
    last_driver: Option<PlayerJson>,
    pages: Vec<PageDriverJson>,
    #[serde(rename = "circumstances")]
    flags: FlagsJson,
    host_key: Option<String>,
    seats: Vec<SeatSecretsJson>,
    /// A puzzle's answer, and the first move once it is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<(Direction, Option<Direction>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entrant: Option<EntrantJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duel: Option<DuelTermsJson>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct IdentityJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    player_id: Option<PlayerId>,
    application: Option<String>,
    connection: Option<String>,
    connected_at: i64,
}

#[derive(Serialize, Deserialize)]
struct PageDriverJson {
    identity: IdentityJson,
    player: PlayerJson,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct FlagsJson {
    has_chat_step: bool,
    has_unclocked_step: bool,
    slow_steps: u32,
    absent_bots: Vec<usize>,
    forfeited: Vec<usize>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SeatSecretsJson {
    key: Option<String>,
    guest: GuestJson,
    holder: Option<IdentityJson>,
    choice: Option<ChoiceJson>,
    missed_turns: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum GuestJson {
    #[default]
    Person,
    Client,
    Returning(PlayerJson),
}

#[derive(Serialize, Deserialize)]
struct ChoiceJson {
    direction: Direction,
    note: Option<String>,
    /// A Battlesnake bot's latency in milliseconds, and whether it missed the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    bot: Option<(u32, bool)>,
}

impl SessionJson {
    /// The seats and the timing of a match.
    pub fn into_arena(self) -> Option<Arena> {
        self.arena.map(Into::into)
    }
}

impl From<Session> for SessionJson {
    fn from(Session { status, owner, event, starter, kind, saved_at }: Session) -> Self {
        let starter = starter.map(Into::into);
        match kind {
            SessionKind::Classic { control, secrets } => {
                let ClassicSecrets { client_name, last_driver, pages, flags, puzzle, entrant } =
                    secrets;
                let RankingFlags { has_chat_step, has_unclocked_step, slow_steps } = flags;
                let private = PrivateJson {
                    client_name,
                    starter,
                    last_driver: last_driver.map(Into::into),
                    pages: convert_all(pages),
                    puzzle: puzzle.map(|PuzzleAttempt { answer, played }| (answer, played)),
                    entrant: entrant.map(Into::into),
                    flags: FlagsJson {
                        has_chat_step,
                        has_unclocked_step,
                        slow_steps,
                        ..FlagsJson::default()
                    },
                    ..PrivateJson::default()
                };
                Self {
                    status,
                    control: control.into(),
                    arena: None,
                    private,
                    owner,
                    event,
                    saved_at,
                }
            }
            SessionKind::Match { arena, secrets } => {
                let MatchSecrets { host_key, seats, flags, duel } = secrets;
                let RatingFlags { absent_bots, forfeited } = flags;
                let private = PrivateJson {
                    starter,
                    flags: FlagsJson { absent_bots, forfeited, ..FlagsJson::default() },
                    host_key: Some(host_key.as_str().to_owned()),
                    seats: convert_all(seats),
                    duel: duel.map(Into::into),
                    ..PrivateJson::default()
                };
                let arena = Some(arena.into());
                Self {
                    status,
                    control: ControlJson::default(),
                    arena,
                    private,
                    owner,
                    event,
                    saved_at,
                }
            }
        }
    }
}

impl TryFrom<SessionJson> for Session {
    type Error = &'static str;

    fn try_from(json: SessionJson) -> Result<Self, Self::Error> {
        let SessionJson { status, control, arena, private, owner, event, saved_at } = json;
        let FlagsJson { has_chat_step, has_unclocked_step, slow_steps, absent_bots, forfeited } =
            private.flags;
        let kind = match arena {
            None => SessionKind::Classic {
                control: control.into(),
                secrets: ClassicSecrets {
                    client_name: private.client_name,
                    last_driver: private.last_driver.map(Into::into),
                    pages: convert_all(private.pages),
                    puzzle: private.puzzle.map(|(answer, played)| PuzzleAttempt { answer, played }),
                    entrant: private.entrant.map(Into::into),
                    flags: RankingFlags { has_chat_step, has_unclocked_step, slow_steps },
                },
            },
            Some(arena) => SessionKind::Match {
                arena: arena.into(),
                secrets: MatchSecrets {
                    host_key: private.host_key.ok_or("it is a match without a host key")?.into(),
                    seats: convert_all(private.seats),
                    duel: private.duel.map(Into::into),
                    flags: RatingFlags { absent_bots, forfeited },
                },
            },
        };
        Ok(Self { status, owner, event, starter: private.starter.map(Into::into), kind, saved_at })
    }
}

impl From<Control> for ControlJson {
    fn from(Control { driver, viewer, autopilot, tick_ms, stop_at_score }: Control) -> Self {
        Self { driver: driver.map(Into::into), viewer, autopilot, tick_ms, stop_at_score }
    }
}

impl From<ControlJson> for Control {
    fn from(json: ControlJson) -> Self {
        let ControlJson { driver, viewer, autopilot, tick_ms, stop_at_score } = json;
        Self { driver: driver.map(Into::into), viewer, autopilot, tick_ms, stop_at_score }
    }
}

impl From<Identity> for IdentityJson {
    fn from(identity: Identity) -> Self {
        match identity {
            Identity::Player(player_id) => Self { player_id: Some(player_id), ..Self::default() },
            Identity::Anonymous(Fingerprint { application, connection, connected_at }) => {
                Self { player_id: None, application, connection, connected_at }
            }
        }
    }
}

impl From<IdentityJson> for Identity {
    fn from(
        IdentityJson { player_id, application, connection, connected_at }: IdentityJson,
    ) -> Self {
        let fingerprint = Fingerprint { application, connection, connected_at };
        player_id.map_or(Self::Anonymous(fingerprint), Self::Player)
    }
}

impl From<PageDriver> for PageDriverJson {
    fn from(PageDriver { identity, player }: PageDriver) -> Self {
        Self { identity: identity.into(), player: player.into() }
    }
}

impl From<PageDriverJson> for PageDriver {
    fn from(PageDriverJson { identity, player }: PageDriverJson) -> Self {
        Self { identity: identity.into(), player: player.into() }
    }
}

impl From<SeatSecrets> for SeatSecretsJson {
    fn from(SeatSecrets { key, guest, holder, pending_move, missed_turns }: SeatSecrets) -> Self {
        Self {
            key: key.map(|key| key.as_str().to_owned()),
            guest: guest.into(),
            holder: holder.map(Into::into),
            choice: pending_move.map(Into::into),
            missed_turns,
        }
    }
}

impl From<SeatSecretsJson> for SeatSecrets {
    fn from(SeatSecretsJson { key, guest, holder, choice, missed_turns }: SeatSecretsJson) -> Self {
        Self {
            key: key.map(Into::into),
            guest: guest.into(),
            holder: holder.map(Into::into),
            pending_move: choice.map(Into::into),
            missed_turns,
        }
    }
}

impl From<PendingMove> for ChoiceJson {
    fn from(PendingMove { direction, note, bot }: PendingMove) -> Self {
        Self { direction, note, bot: bot.map(|bot| (bot.latency_ms, bot.missed)) }
    }
}

impl From<ChoiceJson> for PendingMove {
    fn from(ChoiceJson { direction, note, bot }: ChoiceJson) -> Self {
        Self {
            direction,
            note,
            bot: bot.map(|(latency_ms, missed)| BotReport { latency_ms, missed }),
        }
    }
}

impl From<Guest> for GuestJson {
    fn from(guest: Guest) -> Self {
        match guest {
            Guest::Person => Self::Person,
            Guest::Client => Self::Client,
            Guest::Known(player) => Self::Returning(player.into()),
        }
    }
}

impl From<GuestJson> for Guest {
    fn from(json: GuestJson) -> Self {
        match json {
            GuestJson::Person => Self::Person,
            GuestJson::Client => Self::Client,
            GuestJson::Returning(player) => Self::Known(player.into()),
        }
    }
}
