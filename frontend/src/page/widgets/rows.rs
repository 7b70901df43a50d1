//! The rows of a list of games, and of a list of ratings.

use snake_shared::{
    engine::GameKind,
    wire::{GameSummary, Rating},
};
use yew::prelude::*;

use super::{Hint, PageLink, ReplayRow, Text, player_name, row_figure};
use crate::{
    page::{context::use_phrases, format},
    route::Screen,
};

#[derive(PartialEq, Properties)]
pub struct GameRowProps {
    pub game: GameSummary,
}

#[component]
pub fn GameRow(GameRowProps { game }: &GameRowProps) -> Html {
    let say = use_phrases();
    let date = format::date(game.started_at, say);
    let facts = format!("{date} · {} · {}×{}", game.room, game.width, game.height);
    let names = say.names_of(game.players.iter().map(Some));
    let figure = match game.rules.kind() {
        GameKind::Classic => game.score.to_string(),
        GameKind::Match => say.a_match.to_owned(),
    };
    html! {
        <ReplayRow game_id={game.game_id.clone()}>
            <div class="who">
                <div class="players">
                    for (player, name) in game.players.iter().zip(names) {
                        {player_name(player.kind, name)}
                    }
                    if game.players.is_empty() {
                        <Text of={say.nobody} />
                    }
                </div>
                <Hint text={say.in_mode(game.rules, &facts)} />
            </div>
            if let Some(reason) = game.end_reason {
                <Text class="result" of={(say.end_reason)(reason)} />
            } else {
                <Text class="result live" of={say.in_progress} />
            }
            {row_figure(figure, (say.step_count)(game.turn))}
        </ReplayRow>
    }
}

#[derive(PartialEq, Properties)]
pub struct RatingRowProps {
    pub rating: Rating,
}

#[component]
pub fn RatingRow(RatingRowProps { rating }: &RatingRowProps) -> Html {
    let say = use_phrases();
    let Rating { wins, draws, losses, .. } = rating;
    // An older store may not say how all of a player's matches ended.
    let tally = if wins + draws + losses == rating.games {
        (say.tally)(*wins, *draws, *losses)
    } else {
        (say.match_count)(rating.games)
    };
    let detail =
        format!("{} ± {}", format::tenths(rating.rating), format::tenths(rating.uncertainty));
    let content = html! {
        <>
            <div class="who">
                {player_name(rating.player.kind, say.name_of(&rating.player))}
                <Hint text={say.in_mode(rating.mode, &tally)} />
            </div>
            {row_figure(format::tenths(rating.rating - 3.0 * rating.uncertainty), detail)}
        </>
    };
    html! {
        <li>
            if let Some(player_id) = rating.player.player_id.clone() {
                <PageLink class="row" to={Screen::Profile(player_id)}>{content}</PageLink>
            } else {
                <div class="row">{content}</div>
            }
        </li>
    }
}
