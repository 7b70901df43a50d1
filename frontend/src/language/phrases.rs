//! Everything that the page says. Each language gives a value for every field, or does not compile.

use snake_shared::{
    engine::{Cause, Direction, EndReason},
    record::RecordError,
    wire::{Player, PlayerKind, Problem, Ranking, RefusalCode, RoomState, UNREACHABLE_BOT_NOTE},
};
use snake_solver::review::{Review, Verdict};

type Text = &'static str;

/// One language's phrases. One that holds a value is a function of that value.
pub struct Phrases {
    /// The BCP 47 tag for the `lang` attribute and for dates.
    pub tag: Text,
    /// The browsers' tags that choose this language, alone or with more subtags after them.
    /// Saved settings name the language by the first, so that never changes.
    pub browser_tags: &'static [Text],
    pub language_name: Text,
    pub language_button: Text,

    // The header
    pub page_title: Text,
    pub snake: Text,
    pub play_tab: Text,
    pub live: Text,
    pub replays: Text,
    pub rankings: Text,
    pub room: Text,
    pub connecting: Text,
    pub connected: Text,
    pub disconnected: Text,
    pub after_viewer_count: Text,
    pub share: Text,
    pub embed_the_board: Text,
    pub copy_embed_code: Text,
    pub light_theme: Text,
    pub dark_theme: Text,
    pub mute: Text,
    pub unmute: Text,

    // Around the board
    pub snake_board: Text,
    pub score: Text,
    pub length: Text,
    pub steps: Text,
    pub your_best: Text,
    pub turn: Text,
    pub alive: Text,
    pub longest: Text,
    pub time_left: Text,
    pub game_keys: Text,
    pub match_keys: Text,
    pub spoken_score: fn(score: u32) -> String,
    pub spoken_score_of: fn(name: &str, score: u32) -> String,
    pub sentence_break: Text,

    // Over the board
    pub now_connecting: Text,
    pub no_such_room: Text,
    pub go_to_main_room: Text,
    pub offline: Text,
    pub offline_detail: Text,
    pub play_offline: Text,
    pub no_game_yet: Text,
    pub no_game_yet_detail: Text,
    pub ready: Text,
    pub ready_detail: Text,
    pub start_game: Text,
    pub connect_an_ai: Text,
    pub waiting_for_players: Text,
    pub seat_kept_for_you: Text,
    pub seats_taken: fn(taken: usize, seats: usize) -> String,
    pub take_a_seat: Text,
    pub resume_as: fn(name: &str) -> String,
    pub playing: Text,
    pub paused: Text,
    pub steer_to_go_on: Text,
    pub autopilot_waits: Text,
    pub watching: Text,
    pub your_move: Text,
    pub others_move: Text,
    pub replay: Text,
    pub you_win: Text,
    pub own_death: fn(cause: &str) -> String,
    pub wins: fn(name: &str) -> String,
    pub victory: Text,
    pub target_reached: Text,
    pub draw: Text,
    pub match_over: Text,
    pub game_over: Text,
    pub new_best: Text,
    pub place_in: fn(place: u32, ranking: &str) -> String,
    pub sign_game: Text,
    pub your_name: Text,
    pub name_for_ratings: Text,
    pub play_again: Text,
    pub copy_replay_link: Text,
    pub classic_game: Text,
    pub rematch: Text,
    pub play_a_bot: Text,
    pub easy: Text,
    pub medium: Text,
    pub hard: Text,

    // The driver and the controls
    pub you: Text,
    pub driving: Text,
    pub local_game: Text,
    pub nobody_is_driving: Text,
    pub snake_is_waiting: Text,
    pub no_game_is_running: Text,
    pub autopilot_recovering: Text,
    pub autopilot_safe: Text,
    pub autopilot_target: fn(score: u32) -> String,
    pub rejoin: Text,
    pub take_over: Text,
    pub own_room: Text,
    pub token_refused: Text,
    pub watch_only: Text,
    pub new_game: Text,
    pub pause: Text,
    pub resume: Text,
    pub rewind: Text,
    pub speed: Text,
    pub speed_step: Text,
    pub speed_slow: Text,
    pub speed_normal: Text,
    pub speed_fast: Text,
    pub speed_max: Text,
    pub board: Text,
    pub name: Text,
    pub name_placeholder: Text,
    pub autopilot: Text,
    pub show_route: Text,

    // The panels
    pub panels: Text,
    pub moves: Text,
    pub no_moves_yet: Text,
    pub arena: Text,
    pub connect_ai: Text,
    pub mcp_client: Text,
    pub transport: Text,
    pub add_settings_to: fn(file: &str) -> String,
    pub copy_settings: Text,
    pub needs_node: Text,
    pub restart_and_say: Text,
    pub copy_sentence: Text,
    pub sentence: Text,
    pub sentence_in_room: fn(room: &str) -> String,
    pub traffic: Text,
    pub no_traffic_yet: Text,
    pub new_calls: Text,
    pub call_running: Text,
    pub arguments: Text,
    pub result: Text,

    // Matches
    pub arena_rules: Text,
    pub real_time_pace: fn(ms: u32) -> String,
    pub lockstep_pace: fn(seconds: u32) -> String,
    pub seats: Text,
    pub bot_unreachable: Text,
    pub open_a_match: Text,
    pub end_match: Text,
    pub really_end: Text,
    pub give_a_seat: Text,
    pub guest: Text,
    pub guest_ai: Text,
    pub send_guest_link: fn(seat: usize) -> String,
    pub copy_guest_link: Text,
    pub tell_guest_ai: fn(seat: usize) -> String,
    pub copy_guest_invitation: Text,
    pub invite_an_ai: Text,
    pub invite_own_ai: Text,
    pub copy_invitation: Text,
    pub invitation: fn(room: &str) -> String,
    /// Follows `invitation` in a rematch.
    pub invitation_as: fn(name: &str) -> String,
    /// Follows `invitation` on a shared relay.
    pub invitation_access: fn(url: &str, key: &str) -> String,
    pub open_seat: Text,
    pub kept_for_a_guest: Text,
    pub kept_for: fn(name: &str) -> String,
    pub free_seat: fn(seat: usize) -> String,
    pub winner: Text,
    pub thinking: Text,
    pub length_of: fn(cells: usize) -> String,
    pub health_of: fn(health: u8) -> String,
    /// Follows the cause of a death.
    pub by_rival: fn(name: &str) -> String,
    pub on_turn: fn(turn: u32) -> String,
    /// Dates a note.
    pub turns_ago: fn(turns: u32) -> String,

    // Replays
    pub start_replay: Text,
    pub first_turn: Text,
    pub previous_turn: Text,
    pub next_turn: Text,
    pub last_turn: Text,
    pub back_to_live: Text,
    pub watch_live: Text,
    pub close_file: Text,
    pub replay_keys: Text,
    pub still_running: Text,
    pub played_at: Text,
    pub seed: Text,
    pub seed_is_secret: Text,
    pub link_to_turn: Text,
    pub export: Text,
    pub gif_up_to_here: Text,
    pub no_note_yet: Text,

    // Reviews
    pub trapped: fn(turn: u32, steps_before_end: u32, better: Direction) -> String,
    pub blunder: fn(turn: u32, better: Direction) -> String,
    pub safe_until: fn(turn: u32) -> String,
    pub already_lost: fn(turn: u32) -> String,
    pub no_move_to_blame: Text,
    pub show_mistake: Text,
    pub play_escape: Text,
    pub try_again: Text,
    pub try_again_detail: Text,
    pub try_again_locally: Text,
    pub next_game_is_local: Text,
    pub review_delayed: Text,
    pub no_game_to_review: Text,
    pub escaping: Text,
    pub escaped: Text,
    pub strip_food: Text,
    pub strip_wasted: fn(steps: u32) -> String,
    pub strip_lost: Text,

    // Puzzles
    pub puzzles: Text,
    pub daily_puzzle: Text,
    pub puzzle_number: fn(number: u32) -> String,
    pub no_such_puzzle: fn(last: u32) -> String,
    pub depth: Text,
    pub streak: Text,
    pub best_streak: Text,
    pub which_move: Text,
    pub puzzle_rules: Text,
    pub puzzle_depth_detail: Text,
    pub not_in_streak: Text,
    pub right_answer: Text,
    pub wrong_answer: Text,
    pub trap_lasts: fn(steps: u32, better: Direction) -> String,
    pub next_puzzle: Text,

    // Saved games and rankings
    pub loading: Text,
    pub all_replays: Text,
    pub recent_games: Text,
    pub recent_games_detail: Text,
    pub no_games_yet: Text,
    pub older_games: Text,
    pub open_a_file: Text,
    pub nobody: Text,
    pub in_progress: Text,
    pub a_match: Text,
    pub step_count: fn(count: u32) -> String,
    pub match_count: fn(count: u32) -> String,
    pub tally: fn(wins: u32, draws: u32, losses: u32) -> String,
    pub rankings_detail: Text,
    pub scores_order: Text,
    pub ratings_order: Text,
    pub people: Text,
    pub clients: Text,
    pub arena_ratings: Text,
    pub nobody_yet: Text,
    pub step_by_step: Text,

    // Notices
    pub copied: Text,
    pub copy_failed: Text,
    pub next_board: fn(side: u8) -> String,
    pub unreachable: Text,
    pub invitation_expired: Text,
    pub seat_lost: Text,
    pub downloading: Text,
    pub download_failed: fn(cause: &str) -> String,
    pub file_has_no_link: Text,
    pub local_game_has_no_link: Text,

    // What the engine reports
    pub direction: fn(Direction) -> Text,
    pub player_kind: fn(PlayerKind) -> Text,
    pub cause: fn(Cause) -> Text,
    pub end_reason: fn(EndReason) -> Text,
    pub bad_file: fn(&RecordError) -> String,

    pub refusals: Refusals,
}

/// What the page says for the relay's refusals, whose own messages are written for models.
pub struct Refusals {
    pub bad_room: Text,
    pub unauthorized: Text,
    pub no_game: Text,
    pub game_over: Text,
    pub stale_game: Text,
    pub wrong_turn: Text,
    pub reversal: Text,
    pub not_driver: Text,
    pub match_in_progress: Text,
    pub no_match: Text,
    pub match_full: Text,
    pub not_started: Text,
    pub bad_seat: Text,
    pub eliminated: Text,
    pub already_moved: Text,
    pub not_host: Text,
    pub unknown_bot: Text,
    pub not_found: Text,

    // These go before the relay's message, which has details that they cannot give.
    pub before_bad_message: Text,
    pub before_bad_argument: Text,
    pub before_room_limit: Text,
    pub before_storage: Text,
}

impl Phrases {
    /// A player's name. The autopilot's is translated.
    pub fn name_of<'a>(&self, player: &'a Player) -> &'a str {
        match player.kind == PlayerKind::Autopilot || player.name.is_empty() {
            true => (self.player_kind)(player.kind),
            false => &player.name,
        }
    }

    /// The names of a match's seats, in order. Namesakes are numbered.
    pub fn names_of<'a>(&self, seats: impl IntoIterator<Item = Option<&'a Player>>) -> Vec<String> {
        let names =
            Vec::from_iter(seats.into_iter().map(|it| it.map_or("", |it| self.name_of(it))));
        let numbered = |(seat, &name): (usize, &&str)| {
            let count = |names: &[&str]| names.iter().filter(|&&other| other == name).count();
            if count(&names) > 1 {
                format!("{name} {}", count(&names[..=seat]))
            } else {
                name.into()
            }
        };
        names.iter().enumerate().map(numbered).collect()
    }

    /// The name of the player of `snake`, told apart from any namesake.
    pub fn seat_name(&self, room: &RoomState, snake: usize) -> String {
        let names = self.names_of(room.seats().iter().map(|seat| seat.player.as_ref()));
        names.into_iter().nth(snake).unwrap_or_default()
    }

    pub fn ranking_title(&self, ranking: Ranking) -> Text {
        match ranking {
            Ranking::People => self.people,
            Ranking::Clients => self.clients,
            Ranking::Autopilot => self.autopilot,
            Ranking::Arena => self.arena_ratings,
        }
    }

    /// The name in a row of the ranking of `kind`. The autopilot's rows name whom it played for.
    pub fn ranked_name<'a>(&self, kind: PlayerKind, name: &'a str) -> &'a str {
        if (kind, name) == (PlayerKind::Autopilot, "autopilot") {
            (self.player_kind)(kind)
        } else {
            name
        }
    }

    /// A seat's note: its player's own words, or the relay's in this language.
    pub fn note_of<'a>(&self, player: &Player, note: &'a str) -> &'a str {
        let is_relays = player.kind == PlayerKind::Bot && note == UNREACHABLE_BOT_NOTE;
        if is_relays { self.bot_unreachable } else { note }
    }

    /// A review's verdict on a game that ended on `last_turn`.
    pub fn verdict(&self, review: &Review, last_turn: u32) -> String {
        match (review.last_safe_turn, review.escape.first(), review.lost_turn) {
            (Some(turn), Some(&better), _) if review.verdict == Verdict::Blunder => {
                (self.blunder)(turn, better)
            }
            (Some(turn), Some(&better), _) if review.blames_a_move() => {
                (self.trapped)(turn, last_turn.saturating_sub(turn), better)
            }
            (Some(turn), ..) => (self.safe_until)(turn),
            (None, _, Some(turn)) => (self.already_lost)(turn),
            (None, _, None) => self.no_move_to_blame.into(),
        }
    }

    /// A refusal in this language, or else in the relay's own words.
    pub fn problem(&self, problem: &Problem) -> String {
        let (say, message) = (&self.refusals, &problem.message);
        match problem.code {
            RefusalCode::BadRoom => say.bad_room.into(),
            RefusalCode::Unauthorized => say.unauthorized.into(),
            RefusalCode::NoGame => say.no_game.into(),
            RefusalCode::GameOver => say.game_over.into(),
            RefusalCode::StaleGame => say.stale_game.into(),
            RefusalCode::WrongTurn => say.wrong_turn.into(),
            RefusalCode::Reversal => say.reversal.into(),
            RefusalCode::NotDriver => say.not_driver.into(),
            RefusalCode::MatchInProgress => say.match_in_progress.into(),
            RefusalCode::NoMatch => say.no_match.into(),
            RefusalCode::MatchFull => say.match_full.into(),
            RefusalCode::NotStarted => say.not_started.into(),
            RefusalCode::BadSeat => say.bad_seat.into(),
            RefusalCode::Eliminated => say.eliminated.into(),
            RefusalCode::AlreadyMoved => say.already_moved.into(),
            RefusalCode::NotHost => say.not_host.into(),
            RefusalCode::UnknownBot => say.unknown_bot.into(),
            RefusalCode::NotFound => say.not_found.into(),
            RefusalCode::BadMessage => [say.before_bad_message, message].concat(),
            RefusalCode::BadArgument => [say.before_bad_argument, message].concat(),
            RefusalCode::RoomLimit => [say.before_room_limit, message].concat(),
            RefusalCode::Storage => [say.before_storage, message].concat(),
            _ => message.clone(),
        }
    }
}
