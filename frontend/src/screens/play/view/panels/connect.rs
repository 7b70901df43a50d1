//! The settings that connect an AI to this relay.

use snake_shared::connect::{Application, Endpoint};
use yew::prelude::*;

use crate::{
    app::{Action, AppState},
    connection::Connection,
    page::{
        browser::address,
        widgets::{Choice, ChoiceField, Choices, Hint, Snippet},
    },
    screens::play::PanelAction,
};

pub fn connect_panel(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let chosen = play.panels.client;
    let over_http = play.panels.over_http;
    let home = shell.connection.membership.home();
    let room = Some(play.room().room.as_str())
        .filter(|&room| !room.is_empty() && room != home.unwrap_or("main"));
    // A player's settings name no room, so that their AI always comes back to their home.
    let setup = Setup {
        client: chosen,
        room: room.filter(|_| home.is_none()),
        connection: &shell.connection,
    };
    let http = setup.over_http();
    // The relay's own command is of no use on another machine, and only the operator is told it.
    let is_beside_relay = address::is_loopback() && home.is_none();
    let has_a_choice = is_beside_relay && http.is_some();
    let needs_bridge = !is_beside_relay && http.is_none();
    let settings = match http {
        None if needs_bridge => setup.over_bridge(),
        Some(_) if over_http || !is_beside_relay => http,
        _ => setup.over_stdio(),
    };
    // The sentence names the room too, for an AI that was set up for another.
    let sentence = room.map_or(say.sentence.into(), say.sentence_in_room);
    html! {
        <div key="connect" class="stack">
            <Choices class="chips" label={say.mcp_client}>
                for &client in Application::ALL {
                    <Choice label={client.title()} is_chosen={client == chosen}
                        sends={Action::Panel(PanelAction::Client(client))} />
                }
            </Choices>
            if has_a_choice {
                <ChoiceField label={say.transport}>
                    <Choice label="stdio" is_chosen={!over_http}
                        sends={Action::Panel(PanelAction::OverHttp(false))} />
                    <Choice label="HTTP" is_chosen={over_http}
                        sends={Action::Panel(PanelAction::OverHttp(true))} />
                </ChoiceField>
            }
            if needs_bridge {
                <Hint text={say.needs_node} />
            }
            <Hint text={(say.add_settings_to)(chosen.file())} />
            <Snippet class="code" text={settings.unwrap_or_default()}
                copy_label={say.copy_settings} />
            if home.is_some() {
                <Hint text={say.settings_have_key} />
            }
            <Hint text={say.restart_and_say} />
            <Snippet text={sentence} copy_label={say.copy_sentence} />
        </div>
    }
}

/// What goes into one MCP client's settings.
struct Setup<'a> {
    client: Application,
    /// The page's room, unless that is the default.
    room: Option<&'a str>,
    connection: &'a Connection,
}

impl Setup<'_> {
    /// Returns `None` for a client that reaches a local server only by stdio.
    fn over_http(&self) -> Option<String> {
        self.client.settings(Endpoint::Http { url: &self.url(), token: self.token() })
    }

    /// Has a stdio client launch `mcp-remote`, which speaks HTTP to the relay.
    fn over_bridge(&self) -> Option<String> {
        let mut args = vec!["-y".to_owned(), "mcp-remote".to_owned(), self.url()];
        if self.url().starts_with("http:") {
            args.push("--allow-http".to_owned());
        }
        if let Some(token) = self.token() {
            args.extend(["--header".to_owned(), format!("Authorization: Bearer {token}")]);
        }
        self.client.settings(Endpoint::Stdio { command: "npx", args: &args })
    }

    fn over_stdio(&self) -> Option<String> {
        let info = self.connection.info();
        let command = info.and_then(|info| info.command.as_deref()).unwrap_or("snake-mcp");
        let mut args = info.map_or_else(|| vec!["stdio".to_owned()], |info| info.args.clone());
        if let Some(room) = self.room {
            args.extend(["--room".to_owned(), room.to_owned()]);
        }
        self.client.settings(Endpoint::Stdio { command, args: &args })
    }

    fn url(&self) -> String {
        address::absolute(&self.room.map_or("mcp".into(), |room| format!("mcp?room={room}")))
    }

    fn token(&self) -> Option<&str> {
        match self.connection.membership.key() {
            Some(key) => Some(key.as_str()),
            None => self.connection.token().filter(|_| self.connection.is_relay_shared()),
        }
    }
}
