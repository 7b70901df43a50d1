//! Reaching a provider from machines that are set up in other ways.

use crate::support::{Api, Home, KEY, Model, Running, assert_has, say, socks_proxy_to};

#[tokio::test]
async fn a_socks_proxy_is_used_and_an_unencrypted_key_is_announced() {
    // Neither name counts as this machine's, which would skip the proxy, nor leads beyond it.
    for (scheme, host) in [("socks5", "0.0.0.0:9"), ("socks5h", "model.invalid")] {
        let model = Model::playing(Api::Openai, [say("Through.")]).await;
        let proxy = format!("{scheme}://{}", socks_proxy_to(&model.url).await);
        let (home, address) = (Home::new(), format!("http://{host}"));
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
    let (home, model) = (Home::new(), Model::playing(Api::Openai, [say("Plain.")]).await);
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
