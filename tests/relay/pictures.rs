//! Pictures: in a tool's result, as a GIF, and in the preview of a link.

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::join_all;
use serde_json::{Value, json};
use tiny_skia::Pixmap;

use crate::support::{Api, Relay, http, text_of};

async fn fetch(relay: &Api, path: &str) -> reqwest::Response {
    http().get(relay.url(path)).send().await.unwrap()
}

/// A board in a picture. `corner` is its top left pixel, and `cell` the side of a cell in pixels.
struct DrawnBoard<'a> {
    rgba: &'a [u8],
    width: usize,
    corner: (usize, usize),
    cell: usize,
}

impl DrawnBoard<'_> {
    /// Checks that only the cells of the snake are green, and those of the food red.
    fn assert_shows(&self, state: &Value) {
        let side = state["width"].as_u64().unwrap() as usize;
        for (x, y) in (0..side * side).map(|index| (index % side, index / side)) {
            let middle = |corner, at| corner + at * self.cell + self.cell / 2;
            let pixel = 4 * (middle(self.corner.1, y) * self.width + middle(self.corner.0, x));
            let [red, green] = [0, 1].map(|channel| i32::from(self.rgba[pixel + channel]));
            let cell = json!({"x": x, "y": y});
            let snake = state["snake"].as_array().unwrap();
            // The head is skipped, because its eyes affect the colour of its middle.
            if snake[0] != cell {
                let expected = (snake.contains(&cell), state["food"][0] == cell);
                assert_eq!((green - red > 60, red - green > 60), expected, "{cell}");
            }
        }
    }
}

/// The width of a GIF, and the RGBA pixels on the screen after each of its frames.
fn frames(bytes: &[u8]) -> (usize, Vec<Vec<u8>>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(bytes).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![0; 4 * width * usize::from(decoder.height())];
    let show = |frame: Result<gif::Frame, _>| {
        let gif::Frame { top, left, width: columns, buffer, .. } = frame.unwrap();
        let rows = screen.chunks_mut(4 * width).skip(top.into());
        for (old, new) in rows.zip(buffer.chunks(4 * usize::from(columns))) {
            let pixels = old.chunks_mut(4).skip(left.into()).zip(new.chunks(4));
            for (old, new) in pixels.filter(|(_, new)| new[3] > 0) {
                old.copy_from_slice(new);
            }
        }
        screen.clone()
    };
    (width, decoder.into_iter().map(show).collect())
}

#[tokio::test]
async fn the_image_view_adds_a_picture_of_the_position() {
    let relay = Relay::start().await;
    relay.call("start_game", json!({})).await;
    relay.eat("main").await;
    let result = relay.result("get_state", json!({"view": "image"})).await;
    let state = &result["structuredContent"];
    let image = &result["content"][1];
    assert_eq!([&image["type"], &image["mimeType"]], ["image", "image/png"]);
    assert!(state["board"].is_array() && text_of(&result).contains("x is along the top"));
    let png = BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap();
    let png = Pixmap::decode_png(&png).unwrap();
    DrawnBoard { rgba: png.data(), width: png.width() as usize, corner: (32, 32), cell: 32 }
        .assert_shows(state);
    // Each label is above its column or beside its row, and touches neither of its neighbours.
    for at in 32..32 * 21 {
        let is_ink = |x, y| png.pixel(x, y).unwrap().red() < 128;
        let inked = [(0..28).any(|y| is_ink(at, y)), (0..28).any(|x| is_ink(x, at))];
        assert!(at % 32 != 0 || inked == [false; 2], "{at}");
        assert!(at % 32 != 16 || inked[1], "{at}");
    }
    assert_eq!(relay.result("get_state", json!({})).await["content"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_gif_shows_each_turn_of_its_range_and_grows_with_a_running_game() {
    let relay = Relay::start().await;
    let mut states = vec![relay.call("start_game", json!({"seed": 1})).await];
    let path = format!("/api/games/{}/replay.gif", states[0]["game_id"].as_str().unwrap());
    let gif = async |query| {
        frames(&fetch(&relay, &format!("{path}?{query}")).await.bytes().await.unwrap())
    };
    assert_eq!(gif("").await.1.len(), 1);
    for direction in ["right", "right", "down", "down", "right", "right", "down", "left"] {
        states.push(relay.step(direction).await);
    }
    for (query, turns) in [("", 0..9), ("from=3&to=6&theme=dark", 3..7), ("from=8&to=99", 8..9)] {
        let (width, frames) = gif(query).await;
        assert_eq!(frames.len(), turns.len());
        for (rgba, state) in frames.iter().zip(&states[turns]) {
            DrawnBoard { rgba, width, corner: (8, 30), cell: 16 }.assert_shows(state);
        }
    }
    let refusals = [
        ("from=9", "turns 0 to 8"),
        ("from=5&to=4", "no turn"),
        ("to=x", "whole number"),
        ("theme=x", "light or dark"),
    ];
    for (query, cause) in refusals {
        let response = fetch(&relay, &format!("{path}?{query}")).await;
        assert!(
            response.status() == 400 && response.text().await.unwrap().contains(cause),
            "{query}"
        );
    }
    assert_eq!(fetch(&relay, "/api/games/nothing/replay.gif").await.status(), 404);
}

#[tokio::test]
async fn a_long_game_is_sampled_any_200_steps_fit_a_megabyte_and_a_flood_is_survived() {
    let relay = Relay::start().await;
    relay.call("auto_path_find", json!({"tick_ms": 0})).await;
    while relay.call("wait_for", json!({})).await["status"] != "over" {}
    let end = relay.state().await;
    let path = format!("/api/games/{}/replay.gif", end["game_id"].as_str().unwrap());
    let gif = async |query: String| fetch(&relay, &format!("{path}?{query}")).await;
    let (width, all) = frames(&gif(String::new()).await.bytes().await.unwrap());
    assert_eq!(all.len(), 300);
    DrawnBoard { rgba: &all[299], width, corner: (8, 30), cell: 16 }.assert_shows(&end);
    for from in [0, 3000, end["turn"].as_u64().unwrap() - 200] {
        let bytes =
            gif(format!("from={from}&to={}", from + 200)).await.bytes().await.unwrap().len();
        assert!(bytes < 1_000_000, "{bytes} from turn {from}");
    }

    let flood = join_all((0..80).map(|turn| gif(format!("from={turn}&to={turn}")))).await;
    let count = |status| flood.iter().filter(|response| response.status() == status).count();
    // How many are refused depends on how fast they arrive. `RenderPool` tests the limit itself.
    assert!(count(200) >= 32 && count(200) + count(503) == 80);
}

#[tokio::test]
async fn a_picture_that_many_ask_for_at_once_is_drawn_once() {
    let relay = Relay::start().await;
    relay.call("auto_path_find", json!({"stop_at_score": 100, "tick_ms": 0})).await;
    let end = relay.call("wait_for", json!({})).await;
    let game = format!("/api/games/{}", end["game_id"].as_str().unwrap());
    let room = "/api/rooms/main/preview.png".to_owned();
    let paths = [format!("{game}/replay.gif"), format!("{game}/preview.png"), room];
    for (drawn, path) in (1..).zip(paths) {
        let download = async |_| {
            let response = relay.client.get(relay.url(&path)).send().await.unwrap();
            response.error_for_status().unwrap().bytes().await.unwrap()
        };
        let pictures = join_all((0..40).map(download)).await;
        assert!(pictures.iter().all(|picture| *picture == pictures[0]), "{path}");
        assert_eq!(relay.metric("pictures_drawn_total").await, drawn, "{path}");
    }
}

#[tokio::test]
async fn a_link_has_a_title_and_a_picture_at_the_public_address() {
    let relay = Relay::with(&["--public-url", "https://snake.example/play"]).await;
    let start =
        relay.start_with_food_out_of_reach(json!({"room": "教室", "player": "\"><b>Ada"})).await;
    let moved = relay.call("move_step", json!({"room": "教室", "direction": "up"})).await;
    let id = start["game_id"].as_str().unwrap();
    let links = [
        ("room=教室。".to_owned(), "room 教室 · Snake, live", &moved),
        (format!("replay={id}"), "0 points · Snake replay", &moved),
        (format!("replay={id}&turn=0"), "0 points · Snake replay", &start),
    ];
    for (query, title, state) in links {
        let page = fetch(&relay, &format!("/?{query}")).await.text().await.unwrap();
        let tag = |name| {
            page.split(&format!("og:{name}\" content=\""))
                .nth(1)
                .unwrap()
                .split('"')
                .next()
                .unwrap()
        };
        assert_eq!(tag("title"), format!("&quot;&gt;&lt;b&gt;Ada · {title}"));
        let picture =
            fetch(&relay, tag("image").strip_prefix("https://snake.example/play").unwrap()).await;
        assert_eq!(picture.headers()["cross-origin-resource-policy"], "cross-origin");
        let png = Pixmap::decode_png(&picture.bytes().await.unwrap()).unwrap();
        DrawnBoard { rgba: png.data(), width: 1200, corner: (310, 25), cell: 29 }
            .assert_shows(state);
    }
    for query in ["replay=nothing", "room=a%20b", "view=rankings"] {
        let page = fetch(&relay, &format!("/?{query}")).await.text().await.unwrap();
        assert!(page.contains("<title>Snake MCP</title>"));
    }
}
