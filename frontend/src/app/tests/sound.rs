//! Who hears what.

use snake_shared::{
    engine::{
        Direction::{self, *},
        EndReason,
    },
    wire::{PlayerKind, RoomState, ServerMessage},
};

use crate::{
    app::Action,
    board::Cue,
    live::Speed,
    shell::{Effect, Setting},
    testing::{Page, SEED, driven_by, own_game, stepped, with_food},
};

fn player() -> Page {
    let mut page = Page::joining(RoomState::empty("main"));
    page.hear(ServerMessage::Start(with_food(own_game()).into()));
    page
}

/// Plays the steps that the relay sends, and returns the sounds of each.
fn sounds(page: &mut Page, moves: &[Direction]) -> Vec<Cue> {
    page.effects.clear();
    for &direction in moves {
        page.hear(stepped(page.app.play.room().position.turn + 1, direction));
        page.wait(500);
    }
    let sound = |effect: &Effect| if let Effect::Sound(cue) = effect { Some(*cue) } else { None };
    page.effects.iter().filter_map(sound).collect()
}

#[test]
fn a_player_hears_and_feels_a_bite_a_turn_and_a_death() {
    let mut page = player();
    assert_eq!(
        sounds(&mut page, &[Right, Up, Up, Up, Up, Up, Up]),
        [Cue::Eat, Cue::Turn, Cue::Die]
    );
    assert_eq!(page.count(&Effect::Vibrate(Cue::Die)), 1);
}

#[test]
fn right_after_a_turn_a_bite_is_heard_but_another_turn_is_not() {
    let mut page = player();
    page.act(Action::Set(Setting::Speed(Speed::Step)));
    for direction in [Down, Right, Up] {
        page.press(direction);
    }
    assert_eq!([Cue::Turn, Cue::Eat].map(|cue| page.count(&Effect::Sound(cue))), [1, 1]);
}

#[test]
fn a_target_that_is_reached_is_a_win() {
    let mut page = player();
    page.hear(ServerMessage::End { turn: 0, end_reason: EndReason::Target, seed: Some(SEED) });
    assert_eq!(page.count(&Effect::Sound(Cue::Win)), 1);
}

#[test]
fn a_mute_is_saved_and_silences_everything() {
    let mut page = player();
    page.act(Action::ToggleSound);
    assert_eq!(page.count(&Effect::SaveSetting(Setting::Muted(true))), 1);
    assert_eq!(sounds(&mut page, &[Right]), []);
    assert_eq!(page.count(&Effect::Vibrate(Cue::Eat)), 0);
}

#[test]
fn a_viewer_hears_nothing_until_it_asks_and_never_vibrates() {
    let mut page = Page::joining(with_food(driven_by(PlayerKind::Client, None)));
    assert_eq!(sounds(&mut page, &[Right]), []);
    page.act(Action::ToggleSound);
    assert_eq!(sounds(&mut page, &[Right]), [Cue::Eat]);
    assert_eq!(page.count(&Effect::Vibrate(Cue::Eat)), 0);
}
