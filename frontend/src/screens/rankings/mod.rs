//! The screen of best scores and arena ratings.

use snake_shared::wire::{self, PlayerKind, RankedGame};
use yew::prelude::*;

use crate::{
    connection::{Load, OnReturn},
    page::{
        context::use_phrases,
        format,
        hooks::use_fetch,
        widgets::{
            Empty, Heading, Hint, Icon, RatingRow, ReplayRow, Shape, not_loaded, row_figure,
        },
    },
};

#[component]
pub fn Rankings() -> Html {
    let say = use_phrases();
    let rankings = use_fetch::<wire::Rankings>("api/leaderboard", OnReturn::Refresh);
    let rankings = rankings.read();
    html! {
        <main class="list">
            <Heading title={say.rankings} detail={say.rankings_detail} />
            if let Load::Ready(best) = &*rankings {
                <div class="rankings">
                    <Scores kind={PlayerKind::Person} title={say.people}
                        games={best.people.clone()} />
                    <Scores kind={PlayerKind::Client} title={say.clients}
                        games={best.clients.clone()} />
                    <Scores kind={PlayerKind::Autopilot} title={say.autopilot}
                        games={best.autopilot.clone()} />
                    <Ranking icon={Shape::TROPHY} title={say.arena_ratings}
                        order={say.ratings_order}
                        is_empty={best.arena.is_empty()}>
                        for rating in &best.arena {
                            <RatingRow rating={rating.clone()} />
                        }
                    </Ranking>
                </div>
            } else {
                {not_loaded(rankings.failure(), say)}
            }
        </main>
    }
}

#[derive(PartialEq, Properties)]
struct RankingProps {
    icon: Shape,
    title: AttrValue,
    /// What puts one row above another.
    order: AttrValue,
    is_empty: bool,
    /// The rows, best first.
    children: Html,
}

#[component]
fn Ranking(RankingProps { icon, title, order, is_empty, children }: &RankingProps) -> Html {
    let say = use_phrases();
    html! {
        <section class="card ranking">
            <h3><Icon shape={*icon} />{title}</h3>
            <Hint text={order} />
            if *is_empty {
                <Empty icon={Shape::TROPHY} text={say.nobody_yet} />
            } else {
                <ol class="rows">{children.clone()}</ol>
            }
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct ScoresProps {
    kind: PlayerKind,
    title: AttrValue,
    games: Vec<RankedGame>,
}

/// The best classic games of one kind of player.
#[component]
fn Scores(ScoresProps { kind, title, games }: &ScoresProps) -> Html {
    let say = use_phrases();
    html! {
        <Ranking icon={Shape::player(*kind)} {title} order={say.scores_order}
            is_empty={games.is_empty()}>
            for game in games {
                <ReplayRow game_id={game.game_id.clone()}>
                    <div class="who">
                        <div class="title">
                            <bdi class="name" translate="no">
                                {say.translated_name(*kind, &game.player)}
                            </bdi>
                            if game.step_by_step {
                                <span class="tag">{say.step_by_step}</span>
                            }
                        </div>
                        <Hint text={format::date(game.started_at, say)} />
                    </div>
                    {row_figure(game.score.to_string(), (say.step_count)(game.steps))}
                </ReplayRow>
            }
        </Ranking>
    }
}
