//! The read-only JSON routes under `/api`: live and saved games, rankings, and facts about the
//! relay.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, Query, State},
    http::{HeaderMap, header},
    response::IntoResponse,
    routing::get,
};
use snake_game::refusal::Refusal;
use snake_shared::{
    battlesnake::Request,
    engine::Ruleset,
    ids::GameId,
    wire::{GameList, LiveList, Rankings, RelayInfo},
};
use snake_solver::review::Review;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{error::HttpError, headers::bearer, query::QueryParams};
use crate::{
    relay::{Credential, Relay},
    saved_games::Requester,
};

const DEFAULT_SAVED_GAMES: u32 = 20;
const DEFAULT_LIVE_ROOMS: usize = 24;
const MAX_LIMIT: u32 = 100;
/// Bounds the exports in memory. One can be megabytes, and stays for as long as its reader takes.
static EXPORT_SLOTS: Semaphore = Semaphore::const_new(32);

type RelayState = State<Arc<Relay>>;

/// The `order` of `/api/live`, which also decides what `from` and `next` mean.
#[derive(Clone, Copy)]
enum LiveOrder {
    /// By place on the wall. The cursor is a place, which stays valid while rooms come and go.
    Wall,
    /// The most watchable first. The cursor is an offset into that ranking.
    Watchable,
}

pub fn routes() -> Router<Arc<Relay>> {
    Router::new()
        .route("/api/info", get(info))
        .route("/api/live", get(live))
        .route("/api/games", get(games))
        .route("/api/games/{game_id}", get(game))
        .route("/api/games/{game_id}/review", get(review))
        .route("/api/games/{game_id}/request", get(request))
        .route("/api/leaderboard", get(leaderboard))
}

async fn info(State(relay): RelayState, headers: HeaderMap) -> Json<RelayInfo> {
    let mut info = RelayInfo {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        protected: relay.token.is_some(),
        has_players: relay.has_players(),
        public_url: relay.settings.public_url.clone().map(String::from),
        bots: relay.services().bots.names().to_vec(),
        command: None,
        args: Vec::new(),
        join_link: None,
    };
    // Paths give away the operator's user name, so nobody else is told them.
    if matches!(relay.classify(bearer(&headers)), Credential::Operator) {
        info.command = std::env::current_exe().ok().map(|binary| binary.display().to_string());
        info.join_link = relay.join_link();
        info.args = relay.settings.stdio_arguments().unwrap_or_default();
        // The operator's page may be open on loopback, and then needs another address to share.
        let on_the_network = || relay.network_links().into_iter().next().map(String::from);
        info.public_url = info.public_url.or_else(on_the_network);
    }
    Json(info)
}

async fn live(
    State(relay): RelayState,
    query: Query<QueryParams>,
) -> Result<Json<LiveList>, HttpError> {
    let limit = query.number("limit")?.unwrap_or(DEFAULT_LIVE_ROOMS).clamp(1, MAX_LIMIT as usize);
    let from = query.number("from")?.unwrap_or(0);
    let order =
        query.choice("order", &[("wall", LiveOrder::Wall), ("watchable", LiveOrder::Watchable)])?;
    let summaries = match order {
        LiveOrder::Wall => relay.services().live.unfinished(),
        LiveOrder::Watchable => relay.services().live.most_watchable(),
    };
    let with_cursors = summaries.iter().enumerate().map(|(offset, summary)| match order {
        LiveOrder::Wall => (summary.place, summary),
        LiveOrder::Watchable => (offset, summary),
    });
    let mut rest = with_cursors.skip_while(|&(cursor, _)| cursor < from);
    let rooms = rest.by_ref().take(limit).map(|(_, summary)| summary.listing()).collect();
    let next = rest.next().map(|(cursor, _)| cursor);
    Ok(Json(LiveList { rooms, total: summaries.len(), next }))
}

async fn games(
    State(relay): RelayState,
    query: Query<QueryParams>,
) -> Result<Json<GameList>, HttpError> {
    let limit = query.number("limit")?.unwrap_or(DEFAULT_SAVED_GAMES).clamp(1, MAX_LIMIT);
    let before = query.number("before")?;
    Ok(Json(relay.read(move |store| store.games(limit, before)).await?))
}

async fn game(
    State(relay): RelayState,
    Path(game_id): Path<GameId>,
) -> Result<impl IntoResponse, HttpError> {
    let slot = EXPORT_SLOTS.acquire().await.map_err(|_| Refusal::Unavailable)?;
    let json = relay.saved_games.export(&game_id, Requester::Viewer).await?;
    let export = Export { json, _slot: slot };
    Ok(([(header::CONTENT_TYPE, "application/json")], Bytes::from_owner(export)))
}

/// The body of an export. It holds its slot until the last byte has been written.
struct Export {
    json: String,
    _slot: SemaphorePermit<'static>,
}

impl AsRef<[u8]> for Export {
    fn as_ref(&self) -> &[u8] {
        self.json.as_bytes()
    }
}

async fn review(
    State(relay): RelayState,
    Path(game_id): Path<GameId>,
) -> Result<Json<Review>, HttpError> {
    let (_, reviewed) = relay.saved_games.review(&game_id, Requester::Viewer).await?;
    Ok(Json(reviewed.review.clone()))
}

async fn request(
    State(relay): RelayState,
    Path(game_id): Path<GameId>,
    query: Query<QueryParams>,
) -> Result<Json<Request>, HttpError> {
    let (Some(turn), Some(snake)) = (query.number("turn")?, query.get("snake")) else {
        let usage = "Name a turn and a snake, as in ?turn=12&snake=0.";
        return Err(Refusal::BadArgument(usage.to_owned()).into());
    };
    Ok(Json(relay.saved_games.request(&game_id, turn, snake.to_owned()).await?))
}

async fn leaderboard(
    State(relay): RelayState,
    query: Query<QueryParams>,
) -> Result<Json<Rankings>, HttpError> {
    let mode = query.get("mode").map(Ruleset::parse_mode).transpose().map_err(Refusal::from)?;
    Ok(Json(relay.read(move |store| store.rankings(mode)).await?))
}
