//! The routes that give games as pictures, which any site may embed.

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::{Path, Query, State},
    http::header,
    response::IntoResponse,
    routing::get,
};
use snake_render::Theme;
use snake_shared::{ids::GameId, names::RoomName};

use super::{error::HttpError, guard::RESOURCE_POLICY, query::QueryParams};
use crate::relay::Relay;

type RelayState = State<Arc<Relay>>;

pub fn routes() -> Router<Arc<Relay>> {
    Router::new()
        .route("/api/games/{game_id}/replay.gif", get(animation))
        .route("/api/games/{game_id}/preview.png", get(game_preview))
        .route("/api/rooms/{room}/preview.png", get(room_preview))
}

async fn animation(
    State(relay): RelayState,
    Path(game_id): Path<GameId>,
    query: Query<QueryParams>,
) -> Result<impl IntoResponse, HttpError> {
    let theme = query.choice("theme", &[("light", Theme::Light), ("dark", Theme::Dark)])?;
    let turns = (query.number("from")?, query.number("to")?);
    Ok(picture("image/gif", relay.pictures.animation(&game_id, turns, theme).await?))
}

async fn game_preview(
    State(relay): RelayState,
    Path(game_id): Path<GameId>,
    query: Query<QueryParams>,
) -> Result<impl IntoResponse, HttpError> {
    Ok(picture("image/png", relay.pictures.game_preview(&game_id, query.number("turn")?).await?))
}

async fn room_preview(
    State(relay): RelayState,
    Path(room): Path<String>,
) -> Result<impl IntoResponse, HttpError> {
    let room = RoomName::parse(&room)?;
    Ok(picture("image/png", relay.pictures.room_preview(&room).await?))
}

fn picture(content_type: &'static str, bytes: Bytes) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, content_type), (RESOURCE_POLICY, "cross-origin")], bytes)
}
