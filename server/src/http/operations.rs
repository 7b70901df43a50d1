//! The routes for operators: `/healthz`, and `/metrics` in the Prometheus text format.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};
use serde_json::json;
use snake_game::refusal::Refusal;

use crate::relay::Relay;

pub fn routes() -> Router<Arc<Relay>> {
    Router::new().route("/healthz", get(health)).route("/metrics", get(metrics))
}

async fn health(State(relay): State<Arc<Relay>>) -> impl IntoResponse {
    match relay.services().store.health.error() {
        None => {
            (StatusCode::OK, Json(json!({"status": "ok", "version": env!("CARGO_PKG_VERSION")})))
        }
        Some(error) => {
            let failing = json!({"status": "failing", "error": Refusal::from(error).problem()});
            (StatusCode::SERVICE_UNAVAILABLE, Json(failing))
        }
    }
}

async fn metrics(State(relay): State<Arc<Relay>>) -> impl IntoResponse {
    let counts = &relay.services().metrics;
    let series = [
        ("live_rooms", "Rooms that count against --max-rooms.", relay.rooms.live() as u64),
        (
            "rooms_in_memory",
            "Rooms that are live, watched or just read.",
            relay.rooms.in_memory() as u64,
        ),
        ("sockets", "Open viewer sockets.", relay.sockets() as u64),
        ("steps_total", "Turns played.", counts.steps.get()),
        ("tool_calls_total", "Tool calls answered.", counts.tool_calls.get()),
        ("tool_refusals_total", "Tool calls refused.", counts.tool_refusals.get()),
        (
            "resyncs_total",
            "Whole states sent to viewers that fell behind or asked.",
            counts.resyncs.get(),
        ),
        (
            "dropped_viewers_total",
            "Viewers dropped for not answering pings.",
            counts.dropped_viewers.get(),
        ),
        ("pictures_drawn_total", "GIFs and previews drawn.", counts.pictures_drawn.get()),
    ];
    let text = series.map(|(name, help, value)| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        format!("# HELP snake_{name} {help}\n# TYPE snake_{name} {kind}\nsnake_{name} {value}\n")
    });
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text.concat())
}
