//! Live and saved games, rankings, and what the page needs to know about its relay.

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
    ids::GameId,
    wire::{GameList, LiveList, Rankings, RelayInfo},
};
use snake_solver::review::Review;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{headers::bearer, query::Parameters, refusals::HttpError};
use crate::{relay::Relay, saved_games::Requester};

const DEFAULT_PAGE_LENGTH: u32 = 20;
const DEFAULT_LIVE_ROOMS: usize = 24;
const MAX_PAGE_LENGTH: u32 = 100;
/// An export can be megabytes, and stays in memory for as long as its reader takes.
static EXPORT_SLOTS: Semaphore = Semaphore::const_new(32);

type Shared = State<Arc<Relay>>;

pub fn routes() -> Router<Arc<Relay>> {
    Router::new()
        .route("/api/info", get(info))
        .route("/api/live", get(live))
        .route("/api/games", get(games))
        .route("/api/games/{game_id}", get(game))
        .route("/api/games/{game_id}/review", get(review))
        .route("/api/leaderboard", get(leaderboard))
}

async fn info(State(relay): Shared, headers: HeaderMap) -> Json<RelayInfo> {
    // Paths give away the operator's user name, so watchers are not told them.
    let binary = std::env::current_exe().ok().filter(|_| relay.admits(bearer(&headers)));
    let args = binary.as_ref().and_then(|_| relay.settings.stdio_arguments().ok());
    // A page that is open on loopback shares this. Only the operator's can be.
    let nearby = || relay.network_links().into_iter().next().filter(|_| binary.is_some());
    let public_url = relay.settings.public_url.clone().or_else(nearby).map(String::from);
    Json(RelayInfo {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        protected: relay.token.is_some(),
        public_url,
        bots: relay.services().bots.names().to_vec(),
        command: binary.map(|path| path.display().to_string()),
        args: args.unwrap_or_default(),
    })
}

async fn live(State(relay): Shared, query: Query<Parameters>) -> Result<Json<LiveList>, HttpError> {
    let limit =
        query.number("limit")?.unwrap_or(DEFAULT_LIVE_ROOMS).clamp(1, MAX_PAGE_LENGTH as usize);
    let from = query.number("from")?.unwrap_or(0);
    let live = &relay.services().live;
    // A room's place is a cursor that holds while others come and go. Its rank is not.
    let (summaries, start, next) = match query.get("order") {
        None | Some("wall") => {
            let summaries = live.unfinished();
            let start = summaries.partition_point(|summary| summary.place < from);
            let next = summaries.get(start + limit).map(|summary| summary.place);
            (summaries, start, next)
        }
        Some("watchable") => {
            let summaries = live.most_watchable();
            let next = Some(from.saturating_add(limit)).filter(|&next| next < summaries.len());
            (summaries, from, next)
        }
        Some(_) => {
            return Err(Refusal::BadArgument("order must be wall or watchable.".into()).into());
        }
    };
    let rooms = summaries.iter().skip(start).take(limit).map(|summary| summary.listing()).collect();
    Ok(Json(LiveList { rooms, total: summaries.len(), next }))
}

async fn games(
    State(relay): Shared,
    query: Query<Parameters>,
) -> Result<Json<GameList>, HttpError> {
    let limit = query.number("limit")?.unwrap_or(DEFAULT_PAGE_LENGTH).clamp(1, MAX_PAGE_LENGTH);
    let before = query.number("before")?;
    Ok(Json(relay.read(move |store| store.games(limit, before)).await?))
}

async fn game(
    State(relay): Shared,
    Path(game_id): Path<GameId>,
) -> Result<impl IntoResponse, HttpError> {
    let _slot = EXPORT_SLOTS.acquire().await.or(Err(Refusal::Unavailable))?;
    let export =
        Export { json: relay.saved_games.export(&game_id, Requester::Viewer).await?, _slot };
    Ok(([(header::CONTENT_TYPE, "application/json")], Bytes::from_owner(export)))
}

/// A game's file on its way out. It keeps its slot until the last byte has been written.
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
    State(relay): Shared,
    Path(game_id): Path<GameId>,
) -> Result<Json<Review>, HttpError> {
    let (_, reviewed) = relay.saved_games.review(&game_id, Requester::Viewer).await?;
    Ok(Json(reviewed.review.clone()))
}

async fn leaderboard(State(relay): Shared) -> Result<Json<Rankings>, HttpError> {
    Ok(Json(relay.read(|store| store.leaderboard()).await?))
}
