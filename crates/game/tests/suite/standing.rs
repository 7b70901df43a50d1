//! What a page is told about how the room's game counts for it.

use snake_game::Opening;
use snake_shared::{engine::Size, wire::PageStanding};

use crate::support::*;

/// The standing of tab 1 in the browser "home".
fn standing(room: &Room) -> PageStanding {
    room.game.standing_of(&identity("home", "1"))
}

#[test]
fn a_score_is_unaided_while_only_tabs_of_one_browser_have_moved() {
    let other_tab = || page(2, "Mei");
    let other_browser = || page_in("away", 3, "Mei");
    // The columns: who eats a food each, whether this tab has played, and the unaided score.
    let cases = [
        (vec![], false, None),
        (vec![mei()], true, Some(10)),
        (vec![other_tab()], false, Some(10)),
        (vec![mei(), other_tab()], true, Some(20)),
        (vec![other_browser()], false, None),
        (vec![mei(), other_browser()], true, None),
        (vec![mei(), client("Ada")], true, None),
        (vec![mei(), chat()], true, None),
    ];
    for (movers, has_played, unaided_score) in cases {
        let mut room = Room::after(|room| room.start_game(&mei()));
        movers.iter().for_each(|mover| room.eat(mover));
        let game_id = room.game.id().cloned();
        let expected = PageStanding { game_id, has_played, unaided_score, ..Default::default() };
        assert_eq!(standing(&room), expected, "{movers:?}");
    }
}

#[test]
fn the_autopilot_is_help_even_before_it_moves() {
    let mut room = Room::after(|room| room.start_game(&mei()));
    room.eat(&mei());
    room.run(&client("Ada"), AUTOPILOT_ON);
    assert_eq!(standing(&room).unaided_score, None);
}

#[test]
fn a_retry_is_a_browsers_own_if_it_started_it_and_nobody_else_has_moved() {
    let cases = [
        (mei(), mei(), true),
        (page(2, "Mei"), mei(), true),
        (page_in("away", 3, "Mei"), mei(), false),
        (client("Ada"), mei(), false),
        (mei(), client("Ada"), false),
    ];
    for (starter, mover, is_own_retry) in cases {
        let mut room = Room::new();
        room.run(&starter, start_at(Opening::Position(SEED.classic(Size::STANDARD), SEED)));
        room.eat(&mover);
        let standing = standing(&room);
        assert_eq!(standing.is_own_retry, is_own_retry, "{starter:?} {mover:?}");
        assert_eq!(standing.unaided_score, None);
    }
}

#[test]
fn an_empty_room_has_no_standing_and_a_match_has_only_its_id() {
    let mut room = Room::new();
    assert_eq!(standing(&room), PageStanding::default());
    room.start_match(&[mei(), client("Ada")]);
    let game_id = room.game.id().cloned();
    assert_eq!(standing(&room), PageStanding { game_id, ..Default::default() });
}
