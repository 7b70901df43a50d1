//! Tokens, and a relay that stops answering.

use snake_shared::engine::Direction::Up;

use super::*;

fn hello(token: &str) -> ClientMessage {
    ClientMessage::Hello { token: Some(token.into()), player: None }
}

fn arriving(stored: Option<&str>, offered: &str) -> (Page, Vec<ClientMessage>) {
    let (token, offered_token) = (stored.map(Into::into), Some(offered.into()));
    let mut page = Page::with_keys(Keys { token, offered_token, ..Keys::default() });
    let sent = page.hear(ServerMessage::State(running().into()));
    (page, sent)
}

#[test]
fn a_links_token_does_not_replace_one_that_works() {
    let (mut page, sent) = arriving(Some("good"), "oops");
    assert_eq!(sent, [hello("good")]);
    page.welcome(true);
    assert_eq!(page.model.keys.tokens(), ["good"]);
}

#[test]
fn a_links_token_is_tried_next_and_then_without_the_full_stop_of_a_chat() {
    let (mut page, _) = arriving(Some("old"), "new。");
    assert_eq!(page.welcome(false), [hello("new。")]);
    assert_eq!(page.welcome(false), [hello("new")]);
    page.welcome(true);
    assert_eq!(page.count(&Effect::SaveToken("new".into())), 1);
}

#[test]
fn a_token_that_is_refused_is_not_stored() {
    let (mut page, _) = arriving(None, "oops");
    page.welcome(false);
    assert_eq!((page.model.can_play(), &page.model.keys.token), (false, &None));
    assert_eq!(page.count(&Effect::SaveToken("oops".into())), 0);
}

#[test]
fn a_button_that_gets_no_answer_ends_the_connection_within_seven_seconds() {
    for action in [Action::Play(Play::NewGame), Action::Match(Match::Open)] {
        let mut page = Page::joining(RoomState::empty("main"));
        page.act(action);
        page.wait(6000);
        assert!(page.model.is_online());
        page.wait(1000);
        assert_eq!((page.model.phase(), page.count(&Effect::Reconnect)), (Phase::Offline, 1));
    }
}

#[test]
fn a_screen_that_a_hung_relay_never_sends_says_so_and_is_fetched_again() {
    let mut page = Page::joining(running());
    page.act(Action::Arrived(page.model.route_to(Screen::Rankings)));
    page.wait(7000);
    assert_eq!(page.model.rankings.failure(), Some(&Notice::Unreachable));
    page.hear(ServerMessage::State(running().into()));
    assert_eq!(page.count(&Effect::Fetch(Resource::Leaderboard)), 2);
}

#[test]
fn after_the_relay_stops_the_keys_look_disabled_until_they_start_a_local_game() {
    let mut page = Page::joining(own_game());
    page.act(Action::Disconnected);
    assert!(!page.model.can_steer() && !page.model.can_pause());
    page.wait(2000);
    assert!(page.model.can_steer());
    page.press(Up);
    assert!(page.model.is_local());
}
