//! The sequence diagram of one exchange.

use yew::prelude::*;

use super::{act, duration};
use crate::{
    app::AppState,
    page::widgets::{Button, IconButton, Shape, empty},
    screens::play::{
        TrafficAction,
        traffic::{
            reading,
            sequence::{self, Lane, SequenceStep},
        },
    },
};

pub fn diagram(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let phrases = shell.phrases();
    let say = &phrases.sequence;
    let traffic = &play.panels.traffic;
    let Some(exchange) = traffic.traced() else {
        return empty(Shape::PLUG, say.nothing_yet);
    };
    let name = |lane| match lane {
        Lane::User => say.user,
        Lane::Model => say.model,
        Lane::Client => say.client,
        Lane::Server => say.server,
        Lane::Page => say.page,
    };
    let step = |SequenceStep { from, to, label, sentence }| {
        let direction = if (from as u8) < to as u8 { "rightwards" } else { "leftwards" };
        let left = (from as u8).min(to as u8);
        let width = (from as u8).abs_diff(to as u8);
        html! {
            <li>
                <div class={classes!("arrow", direction)} data-left={left.to_string()}
                    data-width={width.to_string()}>
                    <span class="unseen">{format!("{} → {}", name(from), name(to))}</span>
                    <code>{label}</code>
                </div>
                <p>{sentence}</p>
            </li>
        }
    };
    let [earlier, later] = traffic.neighbours(exchange.id).map(|it| it.cloned());
    let title = exchange.subject.as_ref().unwrap_or(&exchange.method);
    html! {
        <>
            <div class="toolbar">
                <IconButton class="repeats" icon={Shape::BACK} label={say.earlier}
                    disabled={earlier.is_none()}
                    sends={act(TrafficAction::Trace(earlier.clone()))} />
                <IconButton class="repeats" icon={Shape::FORWARD} label={say.later}
                    disabled={later.is_none()}
                    sends={act(TrafficAction::Trace(later.clone()))} />
                <span class="what" translate="no">
                    <code class="subject">{title}</code>
                    <span class="arguments">{reading::arguments(exchange)}</span>
                    <span class="duration">{duration(exchange, phrases)}</span>
                </span>
                if !traffic.traces_the_latest() {
                    <Button icon={Shape::LAST} label={say.latest}
                        sends={act(TrafficAction::Trace(None))} />
                }
            </div>
            <div class="diagram scroller" translate="no">
                <div class="lanes">
                    for lane in Lane::ALL { <b>{name(lane)}</b> }
                </div>
                <ol>
                    for each in sequence::steps(exchange, !traffic.shows_a_file(), say) {
                        {step(each)}
                    }
                </ol>
            </div>
        </>
    }
}
