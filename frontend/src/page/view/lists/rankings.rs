//! The screen of best scores and arena ratings.

use snake_shared::wire::{PlayerKind, RankedGame, Rating};
use yew::prelude::*;

use super::parts::{Heading, NotLoaded, PlayerName, ReplayRow, RowFigure};
use crate::{
    model::Load,
    page::{
        browser,
        context::{use_model, use_phrases},
        view::widgets::{Empty, Hint, Icon, Shape},
    },
};

#[component]
pub fn Rankings() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    html! {
        <main class="list">
            <Heading title={say.rankings} detail={say.rankings_detail} />
            if let Load::Ready(best) = &model.rankings {
                <div class="rankings">
                    <Scores kind={PlayerKind::Person} title={say.people} games={best.people.clone()} />
                    <Scores kind={PlayerKind::Client} title={say.clients} games={best.clients.clone()} />
                    <Scores kind={PlayerKind::Autopilot} title={say.autopilot} games={best.autopilot.clone()} />
                    <Ranking icon={Shape::TROPHY} title={say.arena_ratings} order={say.ratings_order}
                        is_empty={best.arena.is_empty()}>
                        for entry in &best.arena {
                            <RatingRow entry={entry.clone()} />
                        }
                    </Ranking>
                </div>
            } else {
                <NotLoaded failure={model.rankings.failure().cloned()} />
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
    /// Its rows, best first.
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
        <Ranking icon={Shape::player(*kind)} {title} order={say.scores_order} is_empty={games.is_empty()}>
            for game in games {
                <ReplayRow game_id={game.game_id.clone()}>
                    <div class="who">
                        <div class="title">
                            <bdi class="name" translate="no">{say.ranked_name(*kind, &game.player)}</bdi>
                            if game.step_by_step {
                                <span class="tag">{say.step_by_step}</span>
                            }
                        </div>
                        <Hint text={browser::date_text(game.started_at, say)} />
                    </div>
                    <RowFigure value={game.score.to_string()} detail={(say.step_count)(game.steps)} />
                </ReplayRow>
            }
        </Ranking>
    }
}

#[derive(PartialEq, Properties)]
struct RatingRowProps {
    entry: Rating,
}

#[component]
fn RatingRow(RatingRowProps { entry }: &RatingRowProps) -> Html {
    let say = use_phrases();
    let rating = entry;
    let Rating { wins, draws, losses, .. } = rating;
    // An older store may not say how all of a player's matches ended.
    let tally = match wins + draws + losses == rating.games {
        true => (say.tally)(*wins, *draws, *losses),
        false => (say.match_count)(rating.games),
    };
    let detail =
        format!("{} ± {}", browser::tenths(rating.rating), browser::tenths(rating.uncertainty));
    html! {
        <li>
            <div class="row">
                <div class="who">
                    <PlayerName kind={rating.player.kind} name={say.name_of(&rating.player).to_owned()} />
                    <Hint text={tally} />
                </div>
                <RowFigure value={browser::tenths(rating.rating - 3.0 * rating.uncertainty)} {detail} />
            </div>
        </li>
    }
}
