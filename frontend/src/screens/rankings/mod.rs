//! The screen of best scores and arena ratings, for one mode at a time.

use snake_shared::{
    engine::{GameKind, Ruleset},
    wire::{self, PlayerKind, RankedGame},
};
use yew::prelude::*;

use crate::{
    app::Action,
    connection::{Load, OnReturn},
    page::{
        context::use_phrases,
        format,
        hooks::use_fetch,
        widgets::{
            Choice, Choices, Hint, Icon, RatingRow, ReplayRow, Shape, Text, empty, heading,
            not_loaded, row_figure,
        },
    },
    route::{Query, Screen},
};

#[derive(PartialEq, Properties)]
pub struct RankingsProps {
    pub mode: Option<Ruleset>,
}

#[component]
pub fn Rankings(&RankingsProps { mode }: &RankingsProps) -> Html {
    let say = use_phrases();
    let query = Query::default().with_some("mode", mode.map(Ruleset::mode));
    let rankings =
        use_fetch::<wire::Rankings>(&format!("api/leaderboard{query}"), OnReturn::Refresh);
    let rankings = rankings.read();
    html! {
        <main class="list">
            {heading(say.rankings, say.rankings_detail, html! {})}
            for (kind, label) in [(GameKind::Classic, say.scores), (GameKind::Match, say.arena)] {
                <div class="field">
                    <Text of={label} />
                    <Choices class="chips" {label}>
                        for listed in kind.rulesets() {
                            <Choice label={say.mode_name(listed)}
                                is_chosen={mode.map_or(listed.is_default(), |mode| mode == listed)}
                                sends={Action::Visit(Screen::rankings_of(listed))} />
                        }
                    </Choices>
                </div>
            }
            if let Load::Ready(best) = &*rankings {
                <div class="rankings">
                    if mode.is_none_or(Ruleset::is_classic) {
                        <Scores kind={PlayerKind::Person} title={say.people}
                            games={best.people.clone()} />
                        <Scores kind={PlayerKind::Client} title={say.clients}
                            games={best.clients.clone()} />
                        <Scores kind={PlayerKind::Autopilot} title={say.autopilot}
                            games={best.autopilot.clone()} />
                    }
                    if mode.is_none_or(Ruleset::is_match) {
                        <Ranking icon={Shape::TROPHY} title={say.arena_ratings}
                            order={say.ratings_order}
                            is_empty={best.arena.is_empty()}>
                            for rating in &best.arena {
                                <RatingRow rating={rating.clone()} />
                            }
                        </Ranking>
                    }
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
                {empty(Shape::TROPHY, say.nobody_yet)}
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
