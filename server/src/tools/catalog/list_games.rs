//! The tool `list_games`.

use serde::Deserialize;
use snake_game::refusal::Refusal;
use snake_shared::{engine::Ruleset, names::player_name, wire::LiveRoom};
use snake_store::Selection;

use crate::{
    saved_games::Requester,
    tools::{
        arguments::{Kind, Parameter, common::EVENT},
        result::Listing,
        spec::{Impact, Scope, Spec, Waits},
        tool::{LookupContext, LookupTool},
    },
};

const DEFAULT_LIMIT: u32 = 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListGames {
    kind: Option<ListKind>,
    mode: Option<Ruleset>,
    player: Option<String>,
    limit: Option<u32>,
    event: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum ListKind {
    Recent,
    Live,
    Best,
    Ratings,
}

struct Filter {
    player: Option<String>,
    mode: Option<Ruleset>,
    limit: u32,
}

impl LookupTool for ListGames {
    const SPEC: Spec = Spec {
        name: "list_games",
        title: "List games and rankings",
        description: "List live or saved games with their links, or see who leads the rankings.",
        own_parameters: &[
            Parameter::optional("kind", Kind::Choice(&["recent", "live", "best", "ratings"]))
                .describe(
                    "The default is recent. best lists the rankings, or a player's top scores. \
                     ratings lists the ratings from matches.",
                ),
            Parameter::optional("mode", Kind::Mode(None))
                .describe("List only this mode. Each has its own rankings or ratings."),
            Parameter::optional("player", Kind::Text).describe("List only this player."),
            Parameter::optional("limit", Kind::Integer { min: 1, max: 100 })
                .describe("The default is 10."),
            EVENT.describe("List the standings of this race or league instead, such as \"daily\"."),
        ],
        scope: Scope::Saved,
        impact: Impact::Reads,
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: false,
    };

    type Report = Listing;

    async fn report(self, context: LookupContext<'_>) -> Result<Listing, Refusal> {
        let filter = Filter {
            player: self.player.as_deref().and_then(player_name),
            mode: self.mode,
            limit: self.limit.unwrap_or(DEFAULT_LIMIT),
        };
        if let Some(event) = self.event {
            let events = &context.relay.events;
            let report = events.current(&events.resolve(&event).await?).await?.table.report;
            return Ok(Listing::of_event(report, filter.limit as usize, context.links));
        }
        match self.kind.unwrap_or(ListKind::Recent) {
            ListKind::Recent => saved(&context, Selection::Recent, filter).await,
            ListKind::Best => saved(&context, Selection::Best, filter).await,
            ListKind::Live => Ok(live(&context, &filter)),
            ListKind::Ratings => ratings(&context, filter).await,
        }
    }
}

async fn saved(
    context: &LookupContext<'_>,
    selection: Selection,
    Filter { player, mode, limit }: Filter,
) -> Result<Listing, Refusal> {
    let saved_games = &context.relay.saved_games;
    let games = saved_games
        .query(Requester::Tool, move |store| {
            store.search(selection, player.as_deref(), mode, limit)
        })
        .await?;
    Ok(Listing::of_saved(games, context.links))
}

async fn ratings(
    context: &LookupContext<'_>,
    Filter { player, mode, limit }: Filter,
) -> Result<Listing, Refusal> {
    let saved_games = &context.relay.saved_games;
    let ratings = saved_games
        .query(Requester::Tool, move |store| store.ratings(player.as_deref(), mode, limit))
        .await?;
    Ok(Listing::of_ratings(ratings))
}

/// Lists the rooms of the wall, the most watchable first.
fn live(context: &LookupContext<'_>, filter: &Filter) -> Listing {
    let has_the_player = |room: &LiveRoom| match &filter.player {
        Some(name) => {
            let mut names =
                room.players.iter().flat_map(|player| [Some(&*player.name), player.owner_name()]);
            names.any(|known| known.is_some_and(|known| known.eq_ignore_ascii_case(name)))
        }
        None => true,
    };
    let summaries = context.relay.services().live.most_watchable();
    let has_the_mode = |room: &LiveRoom| filter.mode.is_none_or(|mode| room.rules == mode);
    let rooms = summaries
        .iter()
        .map(|summary| summary.listing())
        .filter(has_the_player)
        .filter(has_the_mode)
        .collect();
    Listing::of_live(rooms, filter.limit as usize, context.links)
}
