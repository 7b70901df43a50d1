//! Access control: the token, guests' seats, and the checks of `Host` and `Origin`.

use reqwest::Method;
use serde_json::json;

use crate::support::{Api, Relay, StdioClient, Viewer, contact, failure_of, folder, message_of};

const DRIVING: [(Method, &str); 6] = [
    (Method::POST, "/mcp"),
    (Method::GET, "/sse"),
    (Method::POST, "/message"),
    (Method::GET, "/tools/list"),
    (Method::POST, "/tools/list"),
    (Method::POST, "/tools/call"),
];
const READING: [&str; 9] = [
    "/",
    "/ws",
    "/api/info",
    "/api/games",
    "/api/games/any",
    "/api/leaderboard",
    "/healthz",
    "/metrics",
    "/.well-known/oauth-protected-resource",
];
const PEER: [&str; 4] = ["/peer/v1/call", "/peer/v1/app", "/peer/v1/read", "/peer/v1/revision"];

async fn status(relay: &Api, method: Method, path: &str, header: (&str, &str)) -> u16 {
    let request = relay.client.request(method, relay.url(path)).header(header.0, header.1);
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn a_foreign_host_or_origin_is_refused_on_every_route() {
    let relay = Relay::start().await;
    let foreign = [
        ("host", "evil.example"),
        ("host", "localhost.evil.example"),
        ("host", "192.168.1.9"),
        ("origin", "https://evil.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
    ];
    let reading = READING.map(|path| (Method::GET, path));
    let peer = PEER.map(|path| (Method::POST, path));
    for (method, path) in DRIVING.into_iter().chain(reading).chain(peer) {
        for header in foreign {
            assert_eq!(
                status(&relay, method.clone(), path, header).await,
                403,
                "{path} {header:?}"
            );
        }
    }
    for own in [("host", "localhost:8080"), ("host", "[::1]"), ("origin", &relay.url(""))] {
        assert_eq!(status(&relay, Method::GET, "/healthz", own).await, 200, "{own:?}");
    }
}

#[tokio::test]
async fn the_peer_routes_accept_only_the_secret_in_the_data_folder() {
    let folder = folder();
    let relay = Relay::in_folder(folder.path(), &["--token", "sesame"]).await;
    let contact = contact(folder.path());
    let secret = format!("Bearer {}", contact["secret"].as_str().unwrap());
    let version = contact["version"].as_str().unwrap();
    // The secret passes authentication, so that request fails later, for its empty body.
    let offers =
        [("", 403), ("Bearer sesame", 403), (&secret[..secret.len() - 1], 403), (&secret, 400)];
    for path in PEER {
        for (offer, expected) in offers {
            let request = relay.client.post(relay.url(path)).header("snake-mcp-version", version);
            let response = request.header("authorization", offer).send().await.unwrap();
            assert_eq!(response.status(), expected, "{path} {offer}");
        }
    }
    assert_eq!(status(&relay, Method::POST, "/tools/list", ("authorization", &secret)).await, 401);
}

#[tokio::test]
async fn a_foreign_host_is_served_only_with_the_token_or_a_seats_key() {
    let shared = Relay::with(&["--token", "sesame"]).await;
    let unshared = Relay::start().await;
    shared.call("start_match", json!({"room": "pit"})).await;
    let seat =
        shared.call("join_match", json!({"room": "pit", "player": "Ada"})).await["seat"].take();
    let cases = [
        (&shared, "sesame", 200),
        (&shared, seat.as_str().unwrap(), 200),
        (&shared, "guess", 403),
        (&unshared, "sesame", 403),
    ];
    for (relay, key, status) in cases {
        let request =
            relay.client.get(relay.url("/tools/list")).header("host", "host.docker.internal:8080");
        assert_eq!(request.bearer_auth(key).send().await.unwrap().status(), status, "{key}");
    }
}

#[tokio::test]
async fn an_allowed_origin_gets_cors_and_needs_no_token_for_its_preflight() {
    let relay =
        Relay::with(&["--allow-origin", "https://App.example:443/", "--token", "sesame"]).await;
    let preflight = relay
        .client
        .request(Method::OPTIONS, relay.url("/mcp"))
        .header("origin", "https://app.example")
        .header("access-control-request-headers", "authorization, mcp-protocol-version");
    let response = preflight.send().await.unwrap();
    assert_eq!(response.status(), 204);
    assert_eq!(response.headers()["access-control-allow-origin"], "https://app.example");
    assert_eq!(
        response.headers()["access-control-allow-headers"],
        "authorization, mcp-protocol-version"
    );
    assert_eq!(
        status(&relay, Method::OPTIONS, "/mcp", ("origin", "http://app.example")).await,
        403
    );
}

#[tokio::test]
async fn on_a_shared_relay_anyone_watches_and_only_the_token_drives() {
    let relay = Relay::with(&["--token", "open-sesame", "--log", "debug"]).await;
    for (method, path) in DRIVING {
        for offer in [
            ("accept", "*/*"),
            ("authorization", "Bearer open-sesam"),
            ("authorization", "open-sesame"),
        ] {
            assert_eq!(status(&relay, method.clone(), path, offer).await, 401, "{path} {offer:?}");
        }
    }
    let stranger = Api { token: None, ..relay.api.clone() };
    let mut watcher = Viewer::player(&stranger, "main", "Eve").await;
    assert_eq!(watcher.heard.last().unwrap()["can_drive"], false);
    for kind in ["start", "start_match", "join_match", "invite"] {
        watcher.refused(json!({"type": kind}), "unauthorized").await;
    }
    watcher.refused(json!({"type": "follow", "traffic": true}), "unauthorized").await;
    watcher.refused(json!({"type": "join_match", "seat": "guess"}), "bad_seat").await;

    let mut operator = Viewer::player(&relay, "main", "Mei").await;
    operator.ask(json!({"type": "start"}), "start").await;
    let state = relay.step("up").await;
    watcher.until(|room| room.position.turn == 1).await;
    let export = stranger.get(&format!("/api/games/{}", state["game_id"].as_str().unwrap())).await;
    let info = stranger.get("/api/info").await;
    assert_eq!((&info["protected"], info.get("command")), (&json!(true), None));

    let everything = json!([state, export, info, watcher.heard, relay.stop("TERM").await.1]);
    assert!(!everything.to_string().contains("open-sesame"), "{everything}");
}

#[tokio::test]
async fn a_generated_token_is_printed_saved_privately_and_reused_after_a_restart() {
    let folder = folder();
    let flags = ["--public-url", "https://snake.example/games/snake"];
    let relay = Relay::in_folder(folder.path(), &flags).await;
    let token = relay.token.clone().unwrap();
    let page = "https://snake.example/games/snake/";
    assert!(relay.banner.contains(&format!("Play:   {page}#token={token}\nWatch:  {page}\n")));
    assert_eq!(relay.state().await["watch_url"], page);
    #[cfg(unix)]
    for name in ["token", "relay.json"] {
        use std::os::unix::fs::PermissionsExt;
        let mode = std::fs::metadata(folder.path().join(name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
    StdioClient::start(folder.path(), &[]).await.call("start_game", json!({})).await;
    relay.kill().await;

    let (_, log) = StdioClient::start(folder.path(), &flags).await.close().await;
    assert!(log.contains("needs the token") && !log.contains(&token), "{log}");
    assert_eq!(Relay::in_folder(folder.path(), &flags).await.token, Some(token));
}

#[tokio::test]
async fn a_blank_token_is_refused_rather_than_left_open() {
    let folder = folder();
    let data = folder.path().to_str().unwrap();
    assert!(
        failure_of(&["--port=0", "--data-dir", data, "--token", " "]).await.contains("--token")
    );
}

#[tokio::test]
async fn an_invitation_admits_its_guest_to_one_seat_and_nothing_else() {
    let relay = Relay::with(&["--token", "sesame"]).await;
    let mut host = Viewer::player(&relay, "pit", "Mei").await;
    host.ask(json!({"type": "start_match"}), "hosting").await;
    let for_page = host.ask(json!({"type": "invite"}), "invitation").await["seat"].take();
    let for_model = host.ask(json!({"type": "invite"}), "invitation").await["seat"].take();
    relay.refused("join_match", json!({"room": "pit", "player": "Eve"}), "match_full").await;

    let mut page = Viewer::player(&Api { token: None, ..relay.api.clone() }, "pit", "Bo").await;
    page.ask(json!({"type": "join_match", "seat": for_page}), "seated").await;
    page.refused(json!({"type": "start"}), "unauthorized").await;
    let model = Api { token: for_model.as_str().map(str::to_owned), ..relay.api.clone() };
    assert_eq!(model.call("join_match", json!({"player": "Ada"})).await["seat"], for_model);
    for tool in ["start_game", "start_match", "move_path", "auto_path_find", "end_game"] {
        let refused = model.refused(tool, json!({"room": "main"}), "unauthorized").await;
        assert!(message_of(&refused).ends_with(": move_step, get_state, wait_for, join_match."));
    }

    page.send(json!({"type": "move", "seat": for_page, "turn": 1, "direction": "up"})).await;
    let resolved = model.call("move_step", json!({"seat": for_model, "direction": "down"})).await;
    assert_eq!(
        json!([resolved["turn"], resolved["you"], resolved["direction"]]),
        json!([1, 1, "down"])
    );
}

#[tokio::test]
async fn the_page_is_served_compressed_with_the_usual_headers() {
    let relay = Relay::start().await;
    let get = |path: &str| relay.client.get(relay.url(path));
    let mut total = 0;
    for path in ["/", "/boot.js", "/snake-frontend.js", "/snake-frontend_bg.wasm"] {
        let response = get(path).header("accept-encoding", "gzip, br").send().await.unwrap();
        let headers = response.headers().clone();
        assert_eq!(
            (response.status().as_u16(), headers["content-encoding"].as_bytes()),
            (200, &b"br"[..]),
            "{path}"
        );
        assert!(
            headers["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'")
        );
        assert_eq!(headers["x-content-type-options"], "nosniff");
        total += response.bytes().await.unwrap().len();

        let again = get(path).header("if-none-match", &headers["etag"]).send().await.unwrap();
        assert_eq!(again.status(), 304);
    }
    assert!(total > 50_000, "the real page is embedded, not the stand-in");
    let refusing = get("/").header("accept-encoding", "br;q=0, gzip").send().await.unwrap();
    assert_eq!(refusing.headers()["content-encoding"], "gzip");
}

#[tokio::test]
async fn a_guest_is_told_of_a_missed_deadline_and_looks_back_only_at_its_own_match() {
    let relay = Relay::with(&["--token", "sesame"]).await;
    let mut host = Viewer::player(&relay, "pit", "Mei").await;
    host.ask(json!({"type": "start_match", "bots": ["greedy"], "turn_timeout_s": 1}), "hosting")
        .await;
    let key = host.ask(json!({"type": "invite"}), "invitation").await["seat"].take();
    let guest = Api { token: key.as_str().map(str::to_owned), ..relay.api.clone() };
    guest.call("join_match", json!({"player": "Ada"})).await;
    host.until(|room| room.position.turn >= 1).await;
    assert_eq!(guest.state().await["missed_turns"][0], 1);

    assert_eq!(guest.call("get_state", json!({"turn": 1})).await["turn"], 1);
    let another_game = relay.fail_puzzle("den").await["game_id"].take();
    guest.refused("get_state", json!({"game_id": another_game, "turn": 1}), "stale_game").await;
}
