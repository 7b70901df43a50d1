//! A player's profile: their bests, ratings and latest games.

mod own;

use snake_shared::{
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
        context::{use_app, use_phrases},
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
        Load::Ready(Profile { account, bests, ratings, games }) => html! {
            <>
                {title(app, account)}
                <div class="rankings">
                    <List icon={Shape::TROPHY} title={say.best_games} is_empty={bests.is_empty()}>
                        for best in bests { {best_row(best, say)} }
                    </List>
                    <List icon={Shape::PERSON} title={say.arena_ratings}
                        is_empty={ratings.is_empty()}>
                        for rating in ratings { <RatingRow rating={rating.clone()} /> }
                    </List>
                </div>
                <List icon={Shape::REWIND} title={say.recent_games} is_empty={games.is_empty()}>
                    for game in games {
                        <GameRow key={game.game_id.as_str()} game={game.clone()} />
                    }
                </List>
            </>
        },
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
    let challenge = MatchAction::Challenge(account.player_id.clone());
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

#[derive(PartialEq, Properties)]
struct ListProps {
    icon: Shape,
    title: AttrValue,
    is_empty: bool,
    children: Html,
}

#[component]
fn List(ListProps { icon, title, is_empty, children }: &ListProps) -> Html {
    let say = use_phrases();
    html! {
        <section class="card games">
            <h3><Icon shape={*icon} />{title}</h3>
            if *is_empty {
                <p class="hint">{say.none_yet}</p>
            } else {
                <ol class="rows">{children.clone()}</ol>
            }
        </section>
    }
}

fn best_row(RankedBest { mode, ranking, place, best }: &RankedBest, say: &Phrases) -> Html {
    let place = (say.place_in)(*place, say.ranking_title(*ranking));
    html! {
        <ReplayRow game_id={best.game_id.clone()}>
            <div class="who"><Text of={say.in_mode(*mode, &place)} /></div>
            {row_figure(best.score.to_string(), say.score.to_owned())}
        </ReplayRow>
    }
}
