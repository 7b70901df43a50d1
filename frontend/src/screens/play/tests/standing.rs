//! The best score.

use snake_shared::engine::Direction::*;

use super::*;

const ASK: ClientMessage = ClientMessage::GetStanding { seat: None };

fn answer(unaided_score: Option<u32>) -> ServerMessage {
    ServerMessage::Standing(PageStanding {
        game_id: Some("g".into()),
        unaided_score,
        ..PageStanding::default()
    })
}

fn is_best_game(page: &Page) -> bool {
    page.app.shell.is_best_game(page.app.shown().room)
}

#[test]
fn the_relay_is_asked_on_arrival_and_at_each_bite_but_not_at_each_step() {
    let mut page = Page::joining(with_food(own_game()));
    page.act(Action::Set(Setting::Speed(Speed::Step)));
    assert_eq!(page.count_sent(ASK), 1);
    page.press(Right);
    assert_eq!(page.count_sent(ASK), 1);
    page.press(Down);
    assert_eq!(page.count_sent(ASK), 0);
}

#[test]
fn a_page_that_only_watches_never_asks() {
    let mut page = Page::new(Startup::default());
    page.hear(ServerMessage::State(running().into()));
    page.welcome(false);
    page.hear(ServerMessage::Steps { turn: 1, steps: vec![step(Up); 6] });
    assert_eq!(page.count_sent(ASK), 0);
}

#[test]
fn only_an_unaided_score_is_a_personal_best() {
    let mut page = Page::joining(with_food(own_game()));
    page.hear(stepped(1, Right));
    page.hear(answer(Some(10)));
    page.wait(500);
    assert!(is_best_game(&page));
    page.hear(stepped(2, Right));
    page.hear(answer(None));
    page.wait(500);
    assert_eq!((page.app.shell.settings.best, is_best_game(&page)), (10, false));
}

#[test]
fn another_tab_brings_its_best_score_and_theme_but_not_its_speed_or_name() {
    let mut page = Page::joining(running());
    let shared = Settings { best: 80, dark: Some(true), ..Settings::default() };
    let other = Settings { speed: Speed::Fast, name: "Mei".into(), ..shared.clone() };
    page.act(Action::Stored(other, Vec::new()));
    assert_eq!(page.app.shell.settings, shared);
}

#[test]
fn a_signed_game_keeps_its_name_when_the_next_person_types_theirs() {
    let signs =
        |sent: Vec<ClientMessage>| sent.contains(&ClientMessage::Sign { game_id: "g".into() });
    for is_replaced in [false, true] {
        let mut page = Page::joining(RoomState { status: Status::Over, ..running() });
        let standing =
            PageStanding { game_id: Some("g".into()), has_played: true, ..PageStanding::default() };
        page.hear(ServerMessage::Standing(standing));
        page.act(Action::Set(Setting::Name("Mei".into())));
        assert!(signs(page.act(Action::Signed)));

        if is_replaced {
            page.hear(ServerMessage::Start(
                RoomState { game_id: Some("h".into()), ..running() }.into(),
            ));
        }
        page.act(Action::Set(Setting::Name("Bob".into())));
        assert!(!signs(page.act(Action::Renamed)), "{is_replaced}");
    }
}
