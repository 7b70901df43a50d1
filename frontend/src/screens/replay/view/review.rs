//! The card with a finished game's review, and its second try.

use snake_solver::review::{Elimination, Review};
use yew::prelude::*;

use super::graph::graph;
use crate::{
    app::{Action, AppState},
    board::{Replay, Study},
    page::{
        game::quoted_note,
        widgets::{Button, Hint, Shape, Text},
    },
    screens::replay::{ReplayAction, ReplayScreen},
};

pub fn review_card(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let Some(screen) = app.replay() else { return html! {} };
    let Some(replay) = screen.replay().filter(|replay| replay.is_complete()) else {
        return html! {};
    };
    if replay.record.players.len() < replay.state().seats().len() {
        return html! {};
    }
    let progress = if screen.is_review_delayed() { say.review_delayed } else { say.reviewing };
    html! {
        <section class="card review" aria-busy={replay.study.is_none().to_string()}>
            {match &replay.study {
                None => html! { <Hint text={progress} /> },
                Some(study) if replay.state().is_match() => match_review(app, screen, replay, study),
                Some(study) => classic_review(app, screen, replay, study),
            }}
        </section>
    }
}

fn classic_review(app: &AppState, screen: &ReplayScreen, replay: &Replay, study: &Study) -> Html {
    let say = app.shell.phrases();
    let is_room_free = app.play.is_room_free(&app.shell);
    let wasted_steps = study.timeline.meals.iter().map(|meal| meal.wasted_steps).sum();
    let lost_turns = study.timeline.lost_turn.map(|turn| turn..replay.last_turn());
    let is_lost = lost_turns.is_some_and(|turns| turns.contains(&replay.turn()));
    html! {
        <>
            if let Some(review) = screen.review() {
                {classic_verdict(app, review, replay.last_turn())}
            }
            <Button icon={Shape::RESTART} label={say.try_again} sends={Action::TryAgain} />
            if is_lost {
                <Hint text={(say.already_lost)(replay.turn())} />
            }
            <Hint text={if is_room_free { say.try_again_detail } else { say.try_again_locally }} />
            <p class="legend hint">
                <span class="food">{say.strip_food}</span>
                <Text class="wasted" of={(say.strip_wasted)(wasted_steps)} />
                if study.timeline.lost_turn.is_some() { <span class="lost">{say.strip_lost}</span> }
            </p>
        </>
    }
}

fn classic_verdict(app: &AppState, review: &Review, last_turn: u32) -> Html {
    let say = app.shell.phrases();
    html! {
        <>
            <h2><Text of={say.verdict(review, last_turn)} /></h2>
            if let Some((turn, note)) = review.note_turn.zip(review.note.clone()) {
                {quoted_note(note, Some(turn).filter(|&turn| Some(turn) != review.last_safe_turn))}
            }
            if review.last_safe_turn.is_some() {
                <div class="buttons even">
                    <Button icon={Shape::EYE} label={say.show_mistake}
                        sends={Action::Replay(ReplayAction::ShowMistake)} />
                    <Button icon={Shape::PLAY} label={say.play_escape}
                        disabled={review.escape.is_empty()}
                        sends={Action::Replay(ReplayAction::PlayLine)} />
                </div>
            }
        </>
    }
}

fn match_review(app: &AppState, screen: &ReplayScreen, replay: &Replay, study: &Study) -> Html {
    let say = app.shell.phrases();
    let room = replay.state();
    let chosen = study.death().map(|death| death.snake);
    let death_button = |death: &Elimination| {
        let is_chosen = Some(death.snake) == chosen;
        html! {
            <Button class={classes!(format!("seat-{}", death.snake), is_chosen.then_some("chosen"))}
                icon={Shape::EYE} label={say.mistake_of(room, death)}
                sends={Action::Replay(ReplayAction::ShowMistakeOf(death.snake))} />
        }
    };
    html! {
        <>
            if let Some(death) = study.death() {
                {match_verdict(app, replay, death)}
            }
            if let Some((turn, snake)) = screen.start_of_second_try()
                && app.shell.connection.may_sit()
            {
                <Button icon={Shape::RESTART} label={say.try_again} sends={Action::TryAgain}
                    disabled={!app.shell.is_online()} />
                <Hint text={(say.retry_match_detail)(&say.seat_name(room, snake), turn)} />
            }
            if study.review.deaths.len() > 1 {
                <div class="deaths">{for study.review.deaths.iter().map(death_button)}</div>
            }
            {graph(&study.timeline, replay.turn(), say)}
        </>
    }
}

fn match_verdict(app: &AppState, replay: &Replay, death: &Elimination) -> Html {
    let say = app.shell.phrases();
    html! {
        <>
            <h2><Text of={say.mistake_of(replay.state(), death)} /></h2>
            if let Some(note) = death.played_note.clone() {
                {quoted_note(note, None)}
            }
            if let Some(horizon) = death.horizon.filter(|_| death.better.is_some()) {
                <Hint text={(say.safe_means)(horizon)} />
            }
            <div class="buttons even">
                <Button icon={Shape::EYE} label={say.show_mistake}
                    sends={Action::Replay(ReplayAction::ShowMistake)} />
                if !death.forced_line.is_empty() {
                    <Button icon={Shape::PLAY} label={say.play_kill}
                        sends={Action::Replay(ReplayAction::PlayLine)} />
                }
            </div>
        </>
    }
}
