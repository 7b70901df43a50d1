//! Tokens, and a relay that stops answering.

use snake_shared::{engine::Direction::Up, wire::RoomState};

use super::*;
use crate::{
    app::{Action, Startup},
    screens::play::{ClassicAction, MatchAction, Phase},
    testing::{Page, own_game, running},
};

fn hello(token: &str) -> ClientMessage {
    ClientMessage::Hello { token: Some(token.into()), key: None, player: None }
}

fn arriving(stored: Option<&str>, offered: &str) -> (Page, Vec<ClientMessage>) {
    let credentials = Credentials {
        token: stored.map(Into::into),
        offered_token: Some(offered.into()),
        ..Credentials::default()
    };
    let mut page = Page::new(Startup { credentials, ..Startup::default() });
    let sent = page.hear(ServerMessage::State(running().into()));
    (page, sent)
}

#[test]
fn a_links_token_does_not_replace_one_that_works() {
    let (mut page, sent) = arriving(Some("good"), "oops");
    assert_eq!(sent, [hello("good")]);
    page.welcome(true);
    assert_eq!(page.app.shell.connection.credentials.tokens(), ["good"]);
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
    assert_eq!(
        (page.app.play.can_play(&page.app.shell), &page.app.shell.connection.credentials.token),
        (false, &None)
    );
    assert_eq!(page.count(&Effect::SaveToken("oops".into())), 0);
}

#[test]
fn a_button_that_gets_no_answer_ends_the_connection_within_seven_seconds() {
    for action in [
        Action::Classic(ClassicAction::NewGame),
        Action::Match(MatchAction::Open {
            mode: snake_shared::engine::Ruleset::ARENA,
            seats: 2,
            side: 11,
        }),
    ] {
        let mut page = Page::joining(RoomState::empty("main"));
        page.act(action);
        page.wait(6000);
        assert!(page.app.shell.is_online());
        page.wait(1000);
        assert_eq!((page.phase(), page.count(&Effect::Reconnect)), (Phase::Offline, 1));
    }
}

#[test]
fn a_download_that_gets_no_answer_ends_the_connection_within_seven_seconds() {
    for (is_answered, is_online) in [(false, false), (true, true)] {
        let mut page = Page::joining(running());
        page.act(Action::Waiting(true));
        if is_answered {
            page.act(Action::Waiting(false));
        }
        page.wait(7000);
        assert_eq!(page.app.shell.is_online(), is_online);
    }
}

#[test]
fn after_the_relay_stops_the_keys_look_disabled_until_they_start_a_local_game() {
    let mut page = Page::joining(own_game());
    page.act(Action::Disconnected);
    assert!(!page.can_steer() && !page.app.play.can_pause(&page.app.shell));
    page.wait(2000);
    assert!(page.can_steer());
    page.press(Up);
    assert!(page.app.play.games.is_local());
}
