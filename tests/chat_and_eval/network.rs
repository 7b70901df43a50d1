//! Reaching a provider through a proxy, or without the system's certificates.

use crate::support::{Api, Home, KEY, Model, Running, assert_has, say, serve, socks_proxy_to};

#[tokio::test]
async fn a_socks_proxy_is_used_and_an_unencrypted_key_is_announced() {
    for scheme in ["socks5", "socks5h"] {
        let model = Model::with_answers(Api::Openai, [say("Through.")]).await;
        let proxy = socks_proxy_to(&model.url, scheme).await;
        // A loopback address would bypass the proxy, and 0.0.0.0 does not count as one. A request
        // that bypassed it anyway would reach this empty server, and fail.
        let address = serve(axum::Router::new()).await.replace("127.0.0.1", "0.0.0.0");
        let home = Home::new();
        let mut command = home.relay_command("chat");
        command.args(["--base-url", &address, "--model", "scripted", "--retries", "0", "hi"]);
        command.env("ALL_PROXY", proxy).env("SNAKE_MCP_API_KEY", KEY);
        let chat = Running::start(&mut command).finish().await.with_code(0);
        assert_has(&chat.stdout, "Through.");
        assert_has(&chat.stderr, &format!("SNAKE_MCP_API_KEY is sent to {address}, unencrypted"));
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn only_https_needs_the_systems_certificates() {
    let model = Model::with_answers(Api::Openai, [say("Plain.")]).await;
    let home = Home::new();
    home.write("none/empty.pem", "");
    let chat = async |url: &str| {
        let mut command = home.relay_command("chat");
        command
            .args(["--base-url", url, "--model", "scripted", "hi"])
            .env("SNAKE_MCP_API_KEY", KEY);
        command.env("SSL_CERT_FILE", "none/empty.pem").env("SSL_CERT_DIR", "none");
        Running::start(&mut command).finish().await
    };
    assert_has(&chat(&model.url).await.with_code(0).stdout, "Plain.");
    let secure = chat(&model.url.replace("http", "https")).await.with_code(1);
    assert_has(&secure.stderr, "cannot set up HTTPS: ");
    assert_has(&secure.stderr, "certificates");
}
