//! The rankings of classic games.

use snake_game::{Command, Opening};
use snake_shared::{
    engine::{Ruleset, Size},
    wire::{RankedGame, Ranking},
};
use snake_store::admin::{UnrankOutcome, UnrankedCounts};

use crate::support::*;

fn names(ranking: &[RankedGame]) -> Vec<&str> {
    ranking.iter().map(|game| game.player.as_str()).collect()
}

#[tokio::test]
async fn higher_scores_come_first_then_fewer_steps_then_older_games() {
    let store = TestStore::new();
    let mut slow = TestGame::running(&client("slow"), 1);
    slow.step(&client("slow"));
    let slow_steps = slow.game.position().turn;
    let slow = store.add(slow.ended()).await;
    let older = store.add(TestGame::finished(&client("older"), 1)).await;
    let newer = store.add(TestGame::finished(&client("newer"), 1)).await;
    let best = store.add(TestGame::finished(&client("=1+1"), 2)).await;

    let clients = store.read(|reader| reader.rankings(None)).clients;
    assert_eq!(names(&clients), ["=1+1", "older", "newer", "slow"]);
    assert_eq!((clients[3].score, clients[3].steps), (10, slow_steps));
    for (place, id) in (1..).zip([best, older, newer, slow]) {
        assert_eq!(store.read(|reader| reader.place_of_game(&id)), Some((Ranking::Clients, place)));
    }
}

#[tokio::test]
async fn each_kind_of_player_has_a_ranking_and_an_unranked_game_has_no_place() {
    let store = TestStore::new();
    let mut helped = TestGame::running(&client("Bo"), 1);
    let autopilot = Command::Autopilot { enabled: true, stop_at_score: None, tick_ms: None };
    helped.run(&client("Bo"), autopilot);
    let mut seeded = TestGame::start(
        "main",
        &client("Cy"),
        Opening::Fresh(Ruleset::CLASSIC, Size::STANDARD, Some(SEED)),
    );
    seeded.eat(&client("Cy"), 1);
    let cases = [
        (TestGame::finished(&person("Mei"), 1), Some((Ranking::People, 1))),
        (TestGame::finished(&client("Ada"), 1), Some((Ranking::Clients, 1))),
        (helped.ended(), Some((Ranking::Autopilot, 1))),
        (seeded.ended(), None),
        (TestGame::running(&client("Di"), 1), None),
        (TestGame::duel(["Ada", "Bo"], &[0]), None),
    ];
    for (game, place) in cases {
        let id = store.add(game).await;
        assert_eq!(store.read(|reader| reader.place_of_game(&id)), place);
    }
    let rankings = store.read(|reader| reader.rankings(None));
    let lists = [&rankings.people, &rankings.clients, &rankings.autopilot];
    assert_eq!(lists.map(|list| names(list)), [["Mei"], ["Ada"], ["Bo"]]);
}

#[tokio::test]
async fn a_ranking_lists_20_games_and_a_game_below_them_still_has_a_place() {
    let store = TestStore::new();
    for _ in 0..20 {
        store.add(TestGame::finished(&client("Ada"), 1)).await;
    }
    let last = store.add(TestGame::finished(&client("Ada"), 1)).await;
    assert_eq!(store.read(|reader| reader.rankings(None)).clients.len(), 20);
    assert_eq!(store.read(|reader| reader.place_of_game(&last)), Some((Ranking::Clients, 21)));
}

#[tokio::test]
async fn a_name_given_after_the_end_is_listed_unless_the_game_was_unranked() {
    for (is_unranked, expected) in [(false, vec!["Bob"]), (true, vec![])] {
        let store = TestStore::new();
        let mut page = person("");
        let mut game = TestGame::finished(&page, 1);
        store.save(&mut game).await;
        if is_unranked {
            assert_eq!(store.admin.unrank_game(&game.id()).unwrap(), UnrankOutcome::Done);
            assert_eq!(store.admin.unrank_game(&game.id()).unwrap(), UnrankOutcome::WasNotRanked);
        }
        if let snake_game::Sender::Page { name, .. } = &mut page {
            *name = Some("Bob".to_owned());
        }
        game.run(&page, Command::Rename);
        store.save(&mut game).await;
        assert_eq!(names(&store.read(|reader| reader.rankings(None)).people), expected);
    }
}

#[tokio::test]
async fn unranking_a_name_matches_whole_names_also_in_shared_games() {
    let store = TestStore::new();
    for players in [&["Ada"][..], &["Adam"], &["Bo", "Ada"], &["Bo", "Nada"]] {
        let mut game = TestGame::running(&client(players[0]), 0);
        players.iter().for_each(|name| game.eat(&client(name), 1));
        store.add(game.ended()).await;
    }
    assert_eq!(store.admin.unrank_name("Ada").unwrap(), UnrankedCounts { games: 2, ratings: 0 });
    assert_eq!(names(&store.read(|reader| reader.rankings(None)).clients), ["Bo + Nada", "Adam"]);
    assert_eq!(store.game_ids().len(), 4);
}
