//! Matches: seats, keys, turns and what comes after.

use snake_shared::{
    engine::{Cause, Death, Direction::*, EndReason, Ruleset},
    wire::{Arena, Game, Seat, Status, Step},
};
use snake_solver::bots::BuiltInBot;

use super::*;
use crate::{
    route::Route,
    testing::{SEED, duel},
};

fn taken(kind: PlayerKind) -> Seat {
    Seat { player: Some(Player::new(kind, "x")), ..Seat::default() }
}

fn kept() -> Seat {
    Seat { reserved: true, ..Seat::default() }
}

fn lobby(seats: [Seat; 2]) -> RoomState {
    RoomState { status: Status::Ready, ..duel(seats, None) }
}

/// A person and an AI, and whether the turn still waits for the person.
fn lockstep(thinking: bool) -> RoomState {
    let seats = [Seat { thinking, ..taken(PlayerKind::Person) }, taken(PlayerKind::Client)];
    duel(seats, None)
}

fn real_time() -> RoomState {
    let mut room = lockstep(false);
    room.game = Game::Match(Arena { pace_ms: Some(250), ..room.arena().unwrap().clone() });
    room
}

fn seats_of(room: RoomState) -> ServerMessage {
    ServerMessage::Seats { status: room.status, arena: room.arena().unwrap().clone() }
}

fn seated(key: &str) -> ServerMessage {
    ServerMessage::Seated { seat: key.into(), snake: 0 }
}

fn resume(key: &str) -> ClientMessage {
    ClientMessage::ResumeSeat { seat: key.into() }
}

fn sent_move(turn: u32, direction: Direction) -> ClientMessage {
    ClientMessage::Move { seat: "key".into(), turn, direction }
}

fn ended() -> ServerMessage {
    ServerMessage::End { turn: 0, end_reason: EndReason::Stopped, seed: Some(SEED) }
}

fn with_keys(seat_keys: SeatKeys) -> Page {
    Page::new(Startup { seat_keys, ..Startup::default() })
}

/// Whether the keys that the page last stored for its tab are empty.
fn has_dropped_its_keys(page: &Page) -> bool {
    let last = page.effects.iter().rfind(|effect| matches!(effect, Effect::SaveSeatKeys { .. }));
    last == Some(&Effect::SaveSeatKeys { own: None, offered: None })
}

fn seconds_left(page: &Page) -> Option<u32> {
    page.app.play.seating.seconds_left(page.app.play.room(), page.time.now)
}

/// A page that loads with `keys`, and has yet to hear what they open.
fn loading(room: RoomState, keys: SeatKeys, can_drive: bool) -> Page {
    let mut page = with_keys(keys);
    page.hear(ServerMessage::State(room.into()));
    page.welcome(can_drive);
    page
}

/// A page that has the first seat, as it is after a reload.
fn playing(room: RoomState) -> Page {
    let mut page = loading(room, SeatKeys { own: Some("key".into()), ..SeatKeys::default() }, true);
    page.hear(seated("key"));
    page.pong();
    page
}

fn guest(room: RoomState) -> Page {
    loading(room, SeatKeys { offered: Some("key".into()), ..SeatKeys::default() }, false)
}

#[test]
fn one_click_opens_a_duel_with_a_bot_and_takes_the_other_seat() {
    let mut page = Page::joining(RoomState::empty("main"));
    let open = ClientMessage::StartMatch {
        mode: None,
        seats: Some(2),
        side: Some(11),
        bots: vec!["careful".into()],
        turn_timeout_s: None,
        join: true,
    };
    let sent = page.act(Action::Match(MatchAction::PlayBot(BuiltInBot::Careful, Ruleset::ARENA)));
    assert_eq!(sent, [open]);
}

#[test]
fn a_duel_moves_to_ones_own_room_if_someone_else_has_just_taken_this_one() {
    let mut page = Page::joining(RoomState::empty("main"));
    let asked = page.act(Action::Match(MatchAction::PlayBot(BuiltInBot::Greedy, Ruleset::ARENA)));
    page.refuse(RefusalCode::MatchInProgress);
    let own_room = page.app.shell.connection.own_room();
    assert_eq!((&page.app.shell.route.room, page.notice()), (&own_room, None));

    page.hear(ServerMessage::State(RoomState::empty(&own_room).into()));
    assert_eq!(page.welcome(true), asked);
}

#[test]
fn every_stored_key_is_tried_on_a_kept_seat() {
    let key = |game: &str| MatchKey::Seat { game_id: game.into(), snake: 0, key: game.into() };
    let matches = vec![key("this room's"), key("a later duel's")];
    let mut page =
        loading(lobby([kept(), kept()]), SeatKeys { matches, ..SeatKeys::default() }, true);
    assert_eq!(page.refuse(RefusalCode::StaleGame), [resume("this room's")]);
    page.pong();
    assert_eq!(page.refuse(RefusalCode::StaleGame), []);
}

#[test]
fn only_a_host_who_gives_up_or_stops_nobody_ends_a_match_with_one_click() {
    let bots = duel([taken(PlayerKind::Bot), taken(PlayerKind::Bot)], Some(250));
    let mut eliminated = lockstep(false);
    eliminated.position.snakes[0].death = Some(Death { turn: 0, cause: Cause::Wall, by: None });
    let cases = [
        ("a living player", playing(lockstep(true)), true),
        ("a player who is out", playing(eliminated), false),
        ("someone who watches people", Page::joining(lockstep(true)), false),
        ("someone who watches bots", Page::joining(bots), true),
    ];
    for (case, mut page, expected) in cases {
        assert!(!page.app.play.may_end_match_at_once(&page.app.shell), "{case}, who is no host");
        page.hear(ServerMessage::Hosting { host_key: "host".into() });
        assert_eq!(page.app.play.may_end_match_at_once(&page.app.shell), expected, "{case}");
    }
}

#[test]
fn a_rematch_is_offered_only_to_those_who_played() {
    for (mut page, expected) in [
        (playing(lockstep(true)), Some(MatchAction::Rematch)),
        (Page::joining(lockstep(true)), None),
    ] {
        page.hear(ended());
        assert_eq!(page.app.play.rematch(&page.app.shell), expected);
    }
}

#[test]
fn a_draw_among_the_others_is_shown_as_the_loss_that_it_is_rated_as() {
    for (is_loss, title) in [(true, "You lose"), (false, "A draw")] {
        let mut page = playing(lockstep(true));
        page.hear(ServerMessage::End { turn: 0, end_reason: EndReason::Draw, seed: Some(SEED) });
        let standing =
            PageStanding { game_id: Some("g".into()), is_loss, ..PageStanding::default() };
        page.hear(ServerMessage::Standing(standing));
        assert_eq!(page.app.play.caption(&page.app.shell).title, title);
    }
}

#[test]
fn only_the_first_refusal_of_a_click_is_shown() {
    let mut page = playing(lockstep(true));
    page.hear(ended());
    page.act(Action::Match(MatchAction::Rematch));
    page.refuse(RefusalCode::MatchInProgress);
    page.refuse(RefusalCode::MatchFull);
    let first = Problem::new(RefusalCode::MatchInProgress, "No.");
    assert_eq!(page.notice(), Some(&Notice::Problem(first)));
}

#[test]
fn a_double_click_asks_for_one_seat() {
    for button in
        [MatchAction::Join, MatchAction::InvitePerson, MatchAction::AddBot("greedy".into())]
    {
        let mut page = Page::joining(lobby(Default::default()));
        let click = |page: &mut Page| page.act(Action::Match(button.clone())).len();
        assert_eq!([click(&mut page), click(&mut page)], [1, 0], "{button:?}");
        page.pong();
        assert_eq!(click(&mut page), 1, "{button:?}");
    }
}

#[test]
fn a_guest_takes_the_kept_seat_with_no_token() {
    let mut page = guest(lobby([kept(), Seat::default()]));
    page.hear(seated("key"));
    assert!(
        page.app.play.seating.is_invited(page.app.play.room())
            && page.app.play.can_take_a_seat(&page.app.shell)
    );
    let join = ClientMessage::JoinMatch { seat: Some("key".into()) };
    assert_eq!(page.act(Action::Match(MatchAction::Join)), [join]);
}

#[test]
fn an_invitation_is_void_when_it_is_old_or_freed_or_its_lobby_closes() {
    let outcome = |page: Page| {
        assert!(has_dropped_its_keys(&page) && !page.app.play.can_take_a_seat(&page.app.shell));
        page.notice().cloned()
    };
    assert_eq!(outcome(guest(running())), Some(Notice::InvitationExpired));
    let mut old = guest(lobby([kept(), kept()]));
    old.refuse(RefusalCode::BadSeat);
    assert_eq!(outcome(old), Some(Notice::InvitationExpired));
    for change in [seats_of(lobby([Seat::default(), kept()])), ended()] {
        let mut page = guest(lobby([kept(), kept()]));
        page.hear(seated("key"));
        page.hear(change);
        assert_eq!(outcome(page), Some(Notice::SeatLost));
    }
}

#[test]
fn a_tab_whose_click_was_never_answered_looks_for_its_seat_until_it_has_one() {
    let mut page = Page::joining(lobby(Default::default()));
    let filled = || seats_of(lobby([taken(PlayerKind::Person), Seat::default()]));
    assert_eq!(page.count_sent(ClientMessage::FindSeat), 1);
    page.act(Action::Match(MatchAction::Join));
    page.act(Action::Disconnected);
    page.hear(ServerMessage::State(lobby(Default::default()).into()));
    page.welcome(true);
    page.hear(filled());
    assert_eq!(page.count_sent(ClientMessage::FindSeat), 2);
    page.hear(seated("key"));
    page.hear(filled());
    assert_eq!(
        (
            page.app.play.seating.is_seated(page.app.play.room()),
            page.count_sent(ClientMessage::FindSeat)
        ),
        (true, 0)
    );
}

#[test]
fn no_key_starts_a_classic_game_while_a_duel_is_asked_for_or_out_of_reach() {
    let mut page = Page::joining(RoomState::empty("main"));
    page.act(Action::Match(MatchAction::PlayBot(BuiltInBot::Greedy, Ruleset::ARENA)));
    assert_eq!(page.press(Up), []);

    let mut page = playing(real_time());
    page.act(Action::Disconnected);
    page.wait(5000);
    page.press(Up);
    assert_eq!((page.phase(), page.can_steer()), (Phase::Offline, false));
}

#[test]
fn a_new_tab_tries_the_browsers_last_key_only_on_a_seat_that_is_kept() {
    let matches = vec![MatchKey::Seat { game_id: "f".into(), snake: 0, key: "key".into() }];
    for (first_seat, tries) in [(kept(), true), (taken(PlayerKind::Person), false)] {
        let mut page = with_keys(SeatKeys { matches: matches.clone(), ..SeatKeys::default() });
        let sent = page.hear(ServerMessage::State(lobby([first_seat, kept()]).into()));
        assert_eq!(sent.contains(&resume("key")), tries);
    }
}

#[test]
fn an_old_link_does_not_cost_a_tab_its_seat() {
    let keys = SeatKeys { own: Some("key".into()), offered: Some("old".into()), matches: vec![] };
    let mut page = loading(lockstep(true), keys, true);
    assert_eq!(page.refuse(RefusalCode::BadSeat), [resume("key")]);
}

#[test]
fn only_a_page_that_may_drive_asks_whom_the_seats_are_kept_for() {
    for can_drive in [true, false] {
        let mut page = loading(lobby([kept(), kept()]), SeatKeys::default(), can_drive);
        assert_eq!(page.count_sent(ClientMessage::GetKeptSeats), usize::from(can_drive));
    }
}

#[test]
fn another_tab_of_the_browser_resumes_the_seat_and_ends_the_match_as_its_host() {
    let mut first = playing(lockstep(true));
    first.hear(ServerMessage::Hosting { host_key: "host".into() });
    let saved = |effect| if let Effect::SaveMatchKey(key) = effect { Some(key) } else { None };
    let matches = first.effects.into_iter().filter_map(saved).collect();

    let mut second = loading(lockstep(true), SeatKeys { matches, ..SeatKeys::default() }, true);
    assert_eq!(second.app.play.seating.resumable_snakes(second.app.play.room()), [0]);
    assert_eq!(second.act(Action::Match(MatchAction::Resume(0))), [resume("key")]);
    second.hear(seated("key"));
    let seat = Some("key".into());
    let end = ClientMessage::End { game_id: "g".into(), host_key: Some("host".into()), seat };
    assert_eq!(second.act(Action::Match(MatchAction::End)), [end]);
}

#[test]
fn the_operator_ends_a_match_without_the_hosts_key() {
    let mut page = Page::joining(lockstep(true));
    page.act(Action::Match(MatchAction::End));
    assert_eq!(page.count_sent(ClientMessage::EndMatch { game_id: "g".into(), seat: None }), 1);
}

#[test]
fn a_lockstep_turn_takes_one_key_and_shows_the_time_left() {
    let mut page = playing(lockstep(true));
    page.hear(ServerMessage::Deadline { turn: 0, ms_left: 60_000 });
    page.wait(1000);
    assert_eq!((page.phase(), seconds_left(&page)), (Phase::YourMove, Some(59)));
    assert_eq!([page.press(Left), page.press(Up), page.press(Down)].concat(), [sent_move(1, Up)]);
    assert_eq!((page.phase(), page.can_steer()), (Phase::Playing, false));

    let step = Step { moves: vec![Up, Right], ..Step::default() };
    assert_eq!(page.hear(ServerMessage::Step { turn: 1, step }), []);
    assert_eq!((page.phase(), seconds_left(&page)), (Phase::YourMove, None));
}

#[test]
fn a_move_that_was_made_before_a_reload_is_not_asked_for_again() {
    let mut page = playing(lockstep(false));
    assert_eq!((page.phase(), page.press(Up)), (Phase::Playing, vec![]));
}

#[test]
fn real_time_begins_with_a_countdown_in_which_a_key_is_taken() {
    let mut page = playing(lockstep(false));
    page.hear(seats_of(real_time()));
    page.hear(ServerMessage::Deadline { turn: 0, ms_left: 3000 });
    assert_eq!(page.press(Up), [sent_move(1, Up)]);
    for seconds in [3, 2, 1] {
        let shown = (page.phase(), seconds_left(&page));
        assert_eq!(shown, (Phase::Countdown, Some(seconds)));
        page.wait(1000);
    }
    assert_eq!(page.phase(), Phase::Playing);
}

#[test]
fn a_match_that_begins_brings_its_player_back_to_the_board() {
    let mut page = playing(lobby([taken(PlayerKind::Person), Seat::default()]));
    page.act(Action::Visit(Screen::Rankings(None)));
    page.hear(seats_of(real_time()));
    assert_eq!(page.count(&Effect::PushAddress(Route::default())), 1);
    assert_eq!(page.count(&Effect::ShowBoard), 1);
}

#[test]
fn no_key_replaces_the_result_of_a_match() {
    let mut page = playing(real_time());
    page.hear(ended());
    page.wait(5000);
    assert_eq!([page.act(Action::Key(Key::Space)), page.press(Up)].concat(), []);
    assert_eq!(page.phase(), Phase::Over);
}

#[test]
fn whoever_asks_for_a_rematch_sits_down_and_the_other_is_invited() {
    let mut asker = playing(real_time());
    let mut rival = playing(real_time());
    asker.hear(ended());
    let join = ClientMessage::JoinMatch { seat: Some("key".into()) };
    assert_eq!(asker.act(Action::Match(MatchAction::Rematch)), [join]);
    assert_eq!(asker.count_sent(ClientMessage::Rematch { game_id: "g".into() }), 1);

    rival.hear(ended());
    let next = RoomState { game_id: Some("h".into()), ..lobby([kept(), kept()]) };
    assert_eq!(rival.hear(ServerMessage::Start(next.into())), [resume("key")]);
    rival.hear(seated("key"));
    assert!(rival.app.play.seating.is_invited(rival.app.play.room()));
}

#[test]
fn the_key_of_the_last_match_is_dropped_without_a_notice() {
    let mut page = playing(real_time());
    let next = RoomState { game_id: Some("h".into()), ..lobby(Default::default()) };
    page.hear(ServerMessage::Start(next.into()));
    page.refuse(RefusalCode::BadSeat);
    assert!(has_dropped_its_keys(&page));
    assert_eq!(page.notice(), None);
    assert!(page.app.play.can_take_a_seat(&page.app.shell));
}
