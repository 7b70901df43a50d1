//! The seats of the match on the board, live or replayed.

use crate::model::{Action, Match, SeatNote};
use snake_shared::{
    engine::{Death, FULL_HEALTH, Snake},
    wire::{KeptFor, PlayerKind, Status},
};
use yew::prelude::*;

use crate::page::{
    context::{use_model, use_phrases},
    view::{
        notes::NoteOfSeat,
        widgets::{Avatar, Hint, IconButton, Shape, Text},
    },
};

#[component]
pub fn Seats() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let may_free = model.shown().status == Status::Ready && model.can_drive;
    html! {
        <ol class="seats">
            for (index, seat) in model.shown().seats().iter().enumerate() {
                <li class={classes!(format!("seat-{index}"), SeatNote::of(model.shown(), index).map(|_| "noted"))}>
                    if seat.player.is_some() { <TakenSeat {index} /> } else { <EmptySeat {index} /> }
                    if may_free && seat.player.as_ref().map_or(seat.reserved, |it| it.kind == PlayerKind::Bot) {
                        <IconButton class="quiet" icon={Shape::CLOSE} label={(say.free_seat)(index + 1)}
                            sends={Action::Match(Match::Free(index))} disabled={!model.can_command()} />
                    }
                </li>
            }
        </ol>
    }
}

#[derive(PartialEq, Properties)]
struct SeatProps {
    index: usize,
}

#[component]
fn EmptySeat(&SeatProps { index }: &SeatProps) -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let text = match model.kept_for(index) {
        Some(KeptFor::Rematch { player }) => (say.kept_for)(say.name_of(player)),
        _ if model.shown().is_seat_kept(index) => say.kept_for_a_guest.into(),
        _ => say.open_seat.into(),
    };
    html! {
        <>
            <Avatar icon={Shape::PLUS} is_active=false />
            <div class="who"><Hint {text} /></div>
        </>
    }
}

#[component]
fn TakenSeat(&SeatProps { index }: &SeatProps) -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let room = model.shown();
    let Some((seat, player)) = room.seats().get(index).zip(room.player_of(index)) else {
        return html! {};
    };
    let snake = room.position.snakes.get(index).filter(|_| room.status != Status::Ready);
    let is_alive = snake.is_none_or(Snake::is_alive);
    html! {
        <>
            <Avatar icon={Shape::player(player.kind)} is_active={is_alive} />
            <div class="who">
                <div class="title">
                    <bdi class="name" translate="no">{say.seat_name(room, index)}</bdi>
                    if model.own_snake_index() == Some(index) {
                        <Text class="tag" of={say.you} />
                    }
                    if room.position.winner() == Some(index) {
                        <Text class="tag gold" of={say.winner} />
                    } else if seat.thinking && is_alive && room.status == Status::Running {
                        <Text class="tag thinking" of={say.thinking} />
                    }
                    if let Some(snake) = snake {
                        <Text class="length" of={(say.length_of)(snake.body.len())} />
                    }
                </div>
                if let Some(death) = snake.and_then(|snake| snake.death) {
                    <Elimination {death} rival={death.by.map(|by| say.seat_name(room, by))} />
                } else if let Some(snake) = snake {
                    <Health value={snake.health} />
                } else {
                    <Hint text={(say.player_kind)(player.kind)} />
                }
                <NoteOfSeat snake={index} />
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
            <Text of={(say.health_of)(value)} />
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct EliminationProps {
    death: Death,
    rival: Option<String>,
}

#[component]
fn Elimination(EliminationProps { death, rival }: &EliminationProps) -> Html {
    let say = use_phrases();
    let (cause, turn) = ((say.cause)(death.cause), (say.on_turn)(death.turn));
    let rival = rival.as_deref().map(say.by_rival).unwrap_or_default();
    html! { <Hint text={format!("{cause}{rival} · {turn}")} /> }
}
