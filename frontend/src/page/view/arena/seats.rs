//! The seats of the match on the board, live or replayed.

use snake_shared::{
    engine::{Death, FULL_HEALTH, Snake},
    wire::{Player, Status},
};
use yew::prelude::*;

use crate::page::{
    context::{use_model, use_phrases},
    view::widgets::{Avatar, Shape},
};

#[component]
pub fn Seats() -> Html {
    let (model, say) = (use_model(), use_phrases());
    html! {
        <ol class="seats">
            for (index, seat) in model.read().shown().seats().iter().enumerate() {
                <li class={format!("seat-{index}")}>
                    if seat.player.is_some() {
                        <TakenSeat {index} />
                    } else {
                        <Avatar icon={Shape::PLUS} is_active=false />
                        <p class="who hint">
                            {if seat.reserved { say.kept_for_a_guest } else { say.open_seat }}
                        </p>
                    }
                </li>
            }
        </ol>
    }
}

#[derive(PartialEq, Properties)]
struct TakenSeatProps {
    index: usize,
}

#[component]
fn TakenSeat(&TakenSeatProps { index }: &TakenSeatProps) -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let room = model.shown();
    let Some((seat, player)) = room.seats().get(index).zip(room.player_of(index)) else {
        return html! {};
    };
    let snake = room.game.snakes.get(index).filter(|_| room.status != Status::Ready);
    let is_alive = snake.is_none_or(Snake::is_alive);
    html! {
        <>
            <Avatar icon={Shape::player(player.kind)} is_active={is_alive} />
            <div class="who">
                <div class="title">
                    <bdi class="name">{say.name_of(player)}</bdi>
                    if model.own_snake_index() == Some(index) {
                        <span class="tag">{say.you}</span>
                    }
                    if room.game.winner() == Some(index) {
                        <span class="tag gold">{say.winner}</span>
                    } else if seat.thinking && is_alive && room.status == Status::Running {
                        <span class="tag thinking">{say.thinking}</span>
                    }
                    if let Some(snake) = snake {
                        <span class="length">{(say.length_of)(snake.body.len())}</span>
                    }
                </div>
                if let Some(death) = snake.and_then(|snake| snake.death) {
                    <Elimination {death} rival={death.by.and_then(|by| room.player_of(by)).cloned()} />
                } else if let Some(snake) = snake {
                    <Health value={snake.health} />
                } else {
                    <p class="hint">{(say.player_kind)(player.kind)}</p>
                }
                if let Some(note) = &seat.note {
                    <bdi class="note">{say.note_of(player, note)}</bdi>
                }
            </div>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct HealthProps {
    value: u8,
}

#[component]
fn Health(&HealthProps { value }: &HealthProps) -> Html {
    let say = use_phrases();
    html! {
        <div class="vitals">
            <progress max={FULL_HEALTH.to_string()} value={value.to_string()} aria-hidden="true" />
            <span>{(say.health_of)(value)}</span>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct EliminationProps {
    death: Death,
    rival: Option<Player>,
}

#[component]
fn Elimination(EliminationProps { death, rival }: &EliminationProps) -> Html {
    let say = use_phrases();
    let (cause, turn) = ((say.cause)(death.cause), (say.on_turn)(death.turn));
    let rival = rival.as_ref().map(|rival| (say.by_rival)(say.name_of(rival))).unwrap_or_default();
    html! { <p class="hint">{format!("{cause}{rival} · {turn}")}</p> }
}
