//! Covers, and the screens that watch the whole relay.

use snake_shared::wire::ServerMessage;

use crate::{
    app::{Action, Key},
    language::Language,
    route::{Route, Screen},
    screens::play::Phase,
    shell::{Effect, Setting},
    testing::{Page, recorded, running},
};

fn screen(query: &str) -> Screen {
    Route::parse(query).screen
}

/// A page whose play screen is covered by a file, and the id of that cover.
fn covered() -> (Page, u32) {
    let mut page = Page::joining(running());
    page.act(Action::OpenFile(serde_json::to_vec(&recorded(5).0).unwrap()));
    let id = page.effects.iter().find_map(|effect| match effect {
        Effect::PushCover(id) => Some(*id),
        _ => None,
    });
    (page, id.unwrap())
}

#[test]
fn the_wall_and_tv_leave_the_room_and_other_screens_stay_in_it() {
    let cases = [("?view=live", 1), ("?view=tv", 1), ("?view=games", 0), ("?view=puzzles", 0)];
    for (query, reconnections) in cases {
        let mut page = Page::joining(running());
        page.effects.clear();
        page.act(Action::Visit(screen(query)));
        assert_eq!(page.count(&Effect::CloseSocket), reconnections, "{query}");
        page.act(Action::Visit(Screen::Play));
        assert_eq!(page.count(&Effect::OpenSocket), reconnections, "{query}");
    }
}

#[test]
fn a_message_that_was_queued_when_the_socket_closed_is_ignored() {
    let mut page = Page::joining(running());
    page.act(Action::Visit(screen("?view=live")));
    assert_eq!(page.hear(ServerMessage::State(running().into())), []);
    assert!(!page.app.shell.is_online());
}

#[test]
fn the_walls_language_lasts_until_another_is_chosen() {
    let mut page = Page::offline();
    page.act(Action::Visit(screen("?view=live&page=2&lang=zh-CN")));
    page.act(Action::Visit(Screen::Play));
    assert_eq!(page.app.shell.language(), Language::of("zh-CN"));

    page.act(Action::Visit(Screen::Wall(page.app.shell.watch_options)));
    page.act(Action::Set(Setting::Language(Language::of("en"))));
    assert_eq!(page.app.shell.language(), Language::of("en"));
    assert_eq!(page.count(&Effect::ReplaceAddress(Route::parse("?view=live&page=2"))), 1);
}

#[test]
fn a_cover_is_closed_once_however_often_escape_is_pressed_meanwhile() {
    let (mut page, _) = covered();
    for _ in 0..2 {
        page.app.update(Action::Key(Key::Escape), page.time);
    }
    assert_eq!(page.app.take_effects(), [Effect::PopCover]);
}

#[test]
fn forward_reopens_only_the_cover_that_was_closed_last() {
    for is_last in [true, false] {
        let (mut page, id) = covered();
        page.act(Action::CloseCover);
        assert_eq!((page.app.replay().is_none(), page.phase()), (true, Phase::Unattended));
        let cover = Some(if is_last { id } else { !id });
        page.act(Action::Returned { route: Route::default(), cover });
        assert_eq!(page.app.replay().is_some(), is_last);
    }
}
