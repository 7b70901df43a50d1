//! Leagues: entries, pairings, forfeits, and what a restart does to a round.

use serde_json::{Value, json};

use crate::support::{
    Api, Relay, SHARED, StdioClient, column, duel_results, eventually, folder, message_of,
    new_event, text_of, toward_food,
};

fn league(settings: Value) -> Value {
    new_event("Cup", "league", settings)
}

fn join_as(player: &str) -> Value {
    json!({"event": "cup", "player": player})
}

async fn enter(entrant: &Api, player: &str) {
    let entered = entrant.call("join_match", join_as(player)).await;
    assert_eq!((&entered["timed_out"], entered.get("seat")), (&json!(true), None), "{entered}");
}

/// Takes the entrant's next duel, plays it toward the food, and returns the last result's text.
async fn play_duel(entrant: &Api, player: &str) -> String {
    let mut result = entrant.result("join_match", join_as(player)).await;
    let seat = result["structuredContent"]["seat"].clone();
    loop {
        let state = &result["structuredContent"];
        assert_eq!(result["isError"], false, "{state}");
        result = match (state["status"].as_str(), state["your_move"].as_bool()) {
            (Some("over"), _) => return text_of(&result).to_owned(),
            (_, Some(true)) => {
                let step = json!({"seat": seat, "direction": toward_food(state)});
                entrant.result("move_step", step).await
            }
            _ => entrant.result("wait_for", json!({"seat": seat})).await,
        };
    }
}

#[tokio::test]
async fn bots_play_a_whole_league_with_byes_and_a_knockout() {
    let relay = Relay::start().await;
    let settings = json!({"pairing": "round_robin", "places": 3, "knockout": 2, "max_turns": 4});
    relay.create_event(league(settings)).await;
    assert_eq!(relay.edit_event("cup", "start").await["league"]["rounds"], 3);
    let report = relay.closed_event("cup").await;

    let results = duel_results(&report);
    assert_eq!(results.iter().filter(|&&result| result == "bye").count(), 3);
    let duels = report["league"]["duels"].as_array().unwrap();
    let last = duels.last().unwrap();
    assert_eq!((&last["round"], &last["winner"]), (&json!(4), &json!(0)), "{report}");
    assert_eq!(column(&report, "place"), json!([1, 2, 3]));
    assert_eq!(relay.game_ids().await.len(), results.len() - 3);
    for duel in duels.iter().filter(|duel| duel["result"] != "bye") {
        assert_eq!(relay.export(&duel["game_id"]).await.event, Some("cup".into()));
    }
}

#[tokio::test]
async fn one_call_brings_an_entrant_to_each_duel_until_the_league_closes() {
    let relay = Relay::with(SHARED).await;
    relay.create_event(league(json!({"places": 4, "rounds": 2, "max_turns": 3}))).await;
    let amy = relay.join("Amy").await;
    enter(&amy, "Claude").await;
    let (text, _) = tokio::join!(play_duel(&amy, "Claude"), relay.edit_event("cup", "start"));
    assert!(text.contains("call join_match with event \"cup\" again"), "{text}");
    let first_duel = relay.event("cup").await["league"]["duels"][0]["game_id"].take();
    amy.call("join_match", json!({"event": "cup", "game_id": first_duel})).await;
    play_duel(&amy, "Claude").await;
    amy.refused("join_match", join_as("Claude"), "event_closed").await;

    let report = relay.event("cup").await;
    assert_eq!(duel_results(&report).len(), 4);
    let rows = report["standings"].as_array().unwrap();
    let own = rows.iter().find(|row| row["name"] == "Amy · Claude").unwrap();
    let record = own["record"].as_array().unwrap().iter().map(|count| count.as_u64().unwrap());
    assert_eq!(record.sum::<u64>(), 2);
}

#[tokio::test]
async fn entering_twice_late_or_after_the_close_is_refused() {
    let relay = Relay::with(SHARED).await;
    relay.create_event(league(json!({}))).await;
    let (amy, ben) = (relay.join("Amy").await, relay.join("Ben").await);
    let refusal = amy.refused("join_match", json!({"player": ""}), "bad_argument").await;
    assert!(message_of(&refusal).contains("needs player"), "{refusal}");
    let entry = json!({"type": "enter_league", "event": "cup"});
    let mut page = amy.page(&amy.room).await;
    assert_eq!(page.ask(entry.clone(), "event").await["you"]["row"], 0);
    page.refused(entry.clone(), "already_entered").await;
    amy.refused("join_match", join_as("Claude"), "already_entered").await;
    let (_, refusal) = relay.post("/api/events/cup/start", json!({})).await;
    assert!(message_of(&refusal).contains("needs two entrants"), "{refusal}");

    page.ask(json!({"type": "leave_league", "event": "cup"}), "event").await;
    enter(&amy, "Claude").await;
    enter(&relay, "Teacher").await;
    relay.edit_event("cup", "start").await;
    ben.refused("join_match", join_as("Qwen"), "event_started").await;
    page.refused(json!({"type": "leave_league", "event": "cup"}), "event_started").await;
    ben.refused("start_game", json!({"event": "cup"}), "bad_argument").await;

    relay.edit_event("cup", "close").await;
    ben.page(&ben.room).await.refused(entry, "event_closed").await;
    eventually(async || duel_results(&relay.event("cup").await) == ["void"]).await;
    assert_eq!(column(&relay.event("cup").await, "score"), json!([0, 0]));
}

#[tokio::test]
async fn a_players_page_is_offered_its_seat_and_nobody_else_can_take_it() {
    let relay = Relay::with(SHARED).await;
    relay.create_event(league(json!({"bots": ["greedy"]}))).await;
    let (amy, ben) = (relay.join("Amy").await, relay.join("Ben").await);
    let mut page = amy.page(&amy.room).await;
    page.ask(json!({"type": "enter_league", "event": "cup"}), "event").await;
    relay.edit_event("cup", "start").await;

    let offer = loop {
        if let Some(seat) = page.expect("own_seats").await["seats"].get(0) {
            break seat.clone();
        }
    };
    assert_eq!(offer["event"], "cup");
    let room = offer["room"].as_str().unwrap();
    for intruder in [&ben, &amy] {
        intruder.refused("join_match", json!({"room": room, "player": "Amy"}), "match_full").await;
    }
    assert_eq!(ben.result("end_game", json!({"room": room})).await["isError"], true);
    assert_eq!(ben.result("start_game", json!({"room": room})).await["isError"], true);
    assert_eq!(duel_results(&relay.event("cup").await), ["undecided"]);
}

#[tokio::test]
async fn an_entrant_who_does_not_come_forfeits_after_the_wait() {
    let relay = Relay::start().await;
    relay.create_event(league(json!({"bots": ["random"], "wait_s": 1}))).await;
    enter(&relay, "Ada").await;
    relay.edit_event("cup", "start").await;
    let report = relay.closed_event("cup").await;
    assert_eq!(duel_results(&report), ["forfeit"]);
    assert_eq!(column(&report, "name"), json!(["random", "Ada"]));
    assert_eq!(column(&report, "score"), json!([3, 0]));
    assert_eq!(relay.tallies().await, json!([]), "a duel that was never played is not rated");
}

#[tokio::test]
async fn a_duel_goes_on_after_a_hand_over_and_is_counted_once() {
    let folder = folder();
    let doomed = StdioClient::start(folder.path(), &[]).await;
    let mut ada = StdioClient::start(folder.path(), &[]).await;
    let relay = Api::of(folder.path());
    relay.create_event(league(json!({"places": 4, "rounds": 2, "max_turns": 3}))).await;
    ada.call("join_match", join_as("Ada")).await;
    relay.edit_event("cup", "start").await;

    let mut doomed = Some(doomed);
    for _round in 0..2 {
        let mut state = ada.call("join_match", join_as("Ada")).await;
        let seat = state["seat"].clone();
        while state["status"] != "over" {
            state = if state["your_move"] == true {
                ada.call("move_step", json!({"seat": seat, "direction": toward_food(&state)})).await
            } else {
                ada.call("wait_for", json!({"seat": seat})).await
            };
            if let Some(doomed) = doomed.take_if(|_| state["turn"] == 1) {
                doomed.kill().await;
            }
        }
    }
    assert!(doomed.is_none());
    let report = relay.closed_event("cup").await;
    let results = duel_results(&report);
    assert!(results.iter().all(|result| ["win", "draw"].contains(result)), "{results:?}");
    assert_eq!((results.len(), relay.game_ids().await.len()), (4, 4));
}
