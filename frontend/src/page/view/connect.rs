//! The settings that connect an AI to this relay.

use snake_frontend::model::{Action, Setting};
use snake_shared::connect::{Application, Endpoint};
use yew::prelude::*;

use super::widgets::{Ui, group, text, when};
use crate::page::browser::address;

pub fn panel(ui: &Ui) -> Html {
    let (model, forms) = (ui.model, &ui.model.forms);
    let (info, url) = (model.info.as_ref(), address::absolute("mcp"));
    let token = model.keys.token.as_deref().filter(|_| info.is_some_and(|info| info.protected));
    let stdio = match info {
        Some(info) => Endpoint::Stdio {
            command: info.command.as_deref().unwrap_or("snake-mcp"),
            args: &info.args,
        },
        None => Endpoint::Stdio { command: "snake-mcp", args: &["stdio".into()] },
    };
    let http = forms.client.settings(Endpoint::Http { url: &url, token });
    let over_http = forms.over_http && http.is_some();
    let clients = Application::ALL.iter().map(|&client| {
        (client.title().into(), client == forms.client, Action::Set(Setting::Client(client)))
    });
    let transport = when(http.is_some(), || {
        let choices = [("stdio", false), ("HTTP", true)].map(|(label, is_http)| {
            (label.into(), is_http == over_http, Action::Set(Setting::OverHttp(is_http)))
        });
        ui.setting(ui.t("Over", "方式"), choices.into())
    });
    let settings = if over_http { http } else { forms.client.settings(stdio) };
    let parts = [
        ui.choices("chips", ui.t("MCP client", "MCP 客户端"), clients.collect()),
        transport,
        text(
            "p",
            "hint",
            ui.fill("1. Add this to {}", "1. 把以下内容加入 {}", &forms.client.file()),
        ),
        ui.snippet("code", ui.t("Copy the settings", "复制配置"), settings.unwrap_or_default()),
        text("p", "hint", ui.t("2. Restart the client, and say:", "2. 重启客户端，然后对它说：")),
        ui.snippet("", ui.t("Copy the sentence", "复制这句话"), sentence(ui)),
    ];
    group("div", "stack", parts)
}

fn sentence(ui: &Ui) -> String {
    match ui.model.room().room.as_str() {
        "" | "main" => ui
            .t(
                "Start a game of snake, move automatically, and stop at 100 points.",
                "开一局贪吃蛇，自动移动，得分到 100 分时停止。",
            )
            .into(),
        room => ui.fill(
            "Start a game of snake in room \"{}\", move automatically, and stop at 100 points.",
            "在房间“{}”开一局贪吃蛇，自动移动，得分到 100 分时停止。",
            &room,
        ),
    }
}
