//! A player's profile: their bests, ratings and latest games.

mod own;

use snake_shared::{
    engine::Ruleset,
    ids::PlayerId,
    wire::{Account, Profile, RankedBest, RefusalCode},
};
use yew::prelude::*;

use self::own::OwnCard;
use crate::{
    app::{Action, AppState},
    connection::{Load, OnReturn},
    language::Phrases,
    page::{
        context::use_app,
        hooks::use_fetch,
        widgets::{
            Button, GameRow, Icon, PageLink, RatingRow, ReplayRow, Shape, Text, empty, not_loaded,
            row_figure,
        },
    },
    route::encode,
    screens::play::MatchAction,
    shell::Notice,
};

#[derive(PartialEq, Properties)]
pub struct ProfileViewProps {
    pub player_id: PlayerId,
}

#[component]
pub fn ProfileView(ProfileViewProps { player_id }: &ProfileViewProps) -> Html {
    let app = use_app();
    let app = &*app.read();
    let say = app.shell.phrases();
    let url = format!("api/players/{}", encode(player_id.as_str()));
    let profile = use_fetch::<Profile>(&url, OnReturn::Refresh);
    let content = match &*profile.read() {
        Load::Ready(Profile { account, bests, ratings, games }) => {
            let bests = bests.iter().map(|best| best_row(best, say));
            let ratings =
                ratings.iter().map(|rating| html! { <RatingRow rating={rating.clone()} /> });
            let games = games.iter().map(|game| {
                html! { <GameRow key={game.game_id.as_str()} game={game.clone()} /> }
            });
            html! {
                <>
                    {title(app, account)}
                    <div class="rankings">
                        {list(Shape::TROPHY, say.best_games, bests.collect(), say)}
                        {list(Shape::PERSON, say.arena_ratings, ratings.collect(), say)}
                    </div>
                    {list(Shape::REWIND, say.recent_games, games.collect(), say)}
                </>
            }
        }
        Load::Failed(Notice::Problem(problem)) if problem.code == RefusalCode::NotFound => html! {
            <section class="card">{empty(Shape::PERSON, say.no_such_player)}</section>
        },
        other => not_loaded(other.failure(), say),
    };
    html! { <main class="list profile">{content}</main> }
}

fn title(app: &AppState, account: &Account) -> Html {
    let shell = &app.shell;
    let say = shell.phrases();
    let membership = &shell.connection.membership;
    let is_own = membership.is(account);
    let challenge = MatchAction::Challenge(account.player_id.clone(), Ruleset::ARENA);
    html! {
        <>
            <div class="heading">
                <div>
                    <h2><bdi translate="no">{&account.name}</bdi></h2>
                    <p class="hint">{say.profile_detail}</p>
                </div>
                <div class="buttons">
                    <PageLink class="button" room={account.room.clone()}>
                        <Icon shape={if is_own { Shape::PLAY } else { Shape::EYE }} />
                        <Text of={if is_own { say.my_room } else { say.visit_room }} />
                    </PageLink>
                    if membership.is_player() && !is_own {
                        <Button class="primary" icon={Shape::PERSON} label={say.challenge}
                            disabled={!shell.is_online()}
                            sends={Action::Match(challenge)} />
                    }
                </div>
            </div>
            if is_own { <OwnCard /> }
        </>
    }
}

fn list(icon: Shape, title: &str, rows: Vec<Html>, say: &Phrases) -> Html {
    html! {
        <section class="card games">
            <h3><Icon shape={icon} />{title}</h3>
            if rows.is_empty() {
                <p class="hint">{say.none_yet}</p>
            } else {
                <ol class="rows">{for rows}</ol>
            }
        </section>
    }
}

fn best_row(RankedBest { ranking, place, best }: &RankedBest, say: &Phrases) -> Html {
    let place = (say.place_in)(*place, say.ranking_title(*ranking));
    html! {
        <ReplayRow game_id={best.game_id.clone()}>
            <div class="who"><Text of={say.in_mode(best.mode, &place)} /></div>
            {row_figure(best.score.to_string(), say.score.to_owned())}
        </ReplayRow>
    }
}
