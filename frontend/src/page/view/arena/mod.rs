//! The card of a match.

mod seats;

use snake_frontend::model::{Action, Match};
use snake_shared::wire::Status;
use yew::prelude::*;

pub use self::seats::Seats;
use super::{
    controls::{NameField, RewindButton, WatchOnly},
    widgets::{Button, Shape},
};
use crate::page::context::{use_model, use_phrases};

#[component]
pub fn MatchCard() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let status = model.shown().status;
    let (is_seated, may_sit) = (model.own_snake.is_some(), model.can_drive || model.is_invited());
    html! {
        <section class="card">
            <Seats />
            if !is_seated && may_sit && status == Status::Ready {
                <NameField />
            }
            if !is_seated && !may_sit {
                <WatchOnly />
            }
            <div class="buttons even">
                if status != Status::Ready {
                    <RewindButton />
                }
                if model.keys.host_key.is_some() && status != Status::Over {
                    <Button icon={Shape::STOP} label={say.end_match} sends={Action::Match(Match::End)} />
                }
            </div>
        </section>
    }
}
