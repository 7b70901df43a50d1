//! The card with a finished game's review, and its second try.

use yew::prelude::*;

use crate::{
    app::{Action, AppState},
    page::widgets::{Button, Hint, Shape, Text},
    screens::replay::ReplayAction,
};

pub fn review_card(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let Some(screen) = app.replay() else { return html! {} };
    let Some(replay) = screen.replay() else { return html! {} };
    let Some(study) = &replay.study else { return html! {} };
    let is_room_free = app.play.is_room_free(&app.shell);
    let wasted_steps = study.timeline.meals.iter().map(|meal| meal.wasted_steps).sum();
    let lost_turns = study.timeline.lost_turn.map(|turn| turn..replay.last_turn());
    let is_lost = lost_turns.is_some_and(|turns| turns.contains(&replay.turn()));
    html! {
        <section class="card review">
            if let Some(review) = screen.review() {
                <h2><Text of={say.verdict(review, replay.last_turn())} /></h2>
                if let Some((turn, note)) = review.note_turn.zip(review.note.clone()) {
                    <p class="reasoning">
                        if Some(turn) != review.last_safe_turn {
                            <span class="turn" translate="no">{turn}</span>
                        }
                        <bdi class="note"><Text of={note} /></bdi>
                    </p>
                }
                if review.last_safe_turn.is_some() {
                    <div class="buttons even">
                        <Button icon={Shape::EYE} label={say.show_mistake}
                            sends={Action::Replay(ReplayAction::ShowMistake)} />
                        <Button icon={Shape::PLAY} label={say.play_escape}
                            disabled={review.escape.is_empty()}
                            sends={Action::Replay(ReplayAction::PlayEscape)} />
                    </div>
                }
            }
            <Button icon={Shape::RESTART} label={say.try_again}
                sends={Action::TryAgain} />
            if is_lost {
                <Hint text={(say.already_lost)(replay.turn())} />
            }
            <Hint text={if is_room_free { say.try_again_detail } else { say.try_again_locally }} />
            <p class="legend hint">
                <span class="food">{say.strip_food}</span>
                <Text class="wasted" of={(say.strip_wasted)(wasted_steps)} />
                if study.timeline.lost_turn.is_some() { <span class="lost">{say.strip_lost}</span> }
            </p>
        </section>
    }
}
