//! The card of a match.

mod rivals;
mod seats;

use snake_shared::{ids::GameId, wire::Status};
use yew::prelude::*;

use crate::model::{Action, Match};

pub use self::{rivals::Rivals, seats::Seats};
use super::{
    controls::{RewindButton, WatchOnly},
    name_field::NameField,
    widgets::{Icon, Shape, Text},
};
use crate::page::context::{use_dispatch, use_model, use_phrases};

#[component]
pub fn MatchCard() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let status = model.shown().status;
    let (is_seated, may_sit) = (model.is_seated(), model.can_drive || model.is_invited());
    html! {
        <section class="card">
            <Seats />
            if !is_seated && may_sit && status == Status::Ready {
                <NameField label={say.name} placeholder={say.name_placeholder} />
            }
            if !is_seated && !may_sit {
                <WatchOnly />
            }
            <div class="buttons even">
                if status != Status::Ready {
                    <RewindButton />
                }
                if model.can_drive && status != Status::Over {
                    <EndButton key={model.room().game_id.as_ref().map_or("", GameId::as_str)} />
                }
            </div>
        </section>
    }
}

/// Ends the match. Anyone but its host is asked first, since the match is someone else's.
#[component]
fn EndButton() -> Html {
    let (model, say, dispatch) = (use_model(), use_phrases(), use_dispatch());
    let (model, is_asking) = (model.read(), use_state(|| false));
    let (label, class) = if *is_asking { (say.really_end, "danger") } else { (say.end_match, "") };
    let is_sure = model.is_host() || *is_asking;
    let onclick = move |_| match is_sure {
        true => dispatch.emit(Action::Match(Match::End).into()),
        false => is_asking.set(true),
    };
    html! {
        <button type="button" {class} disabled={!model.can_command()} {onclick}>
            <Icon shape={Shape::STOP} /><Text of={label} />
        </button>
    }
}
