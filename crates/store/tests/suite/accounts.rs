//! Accounts, and the games and ratings that belong to their ids.

use snake_game::{Command, Sender, refusal::Refusal};
use snake_shared::wire::{PlayerKind, Ranking};
use snake_store::{AccountEdit, Selection, admin::UnrankedCounts};

use crate::support::*;

fn add(name: &str) -> AccountEdit {
    AccountEdit::Add { account: account(name), key_hash: key_hash(name), max_players: 3 }
}

fn rename(joined_as: &str, name: &str) -> AccountEdit {
    AccountEdit::Rename { player_id: account(joined_as).player_id, name: name.to_owned() }
}

async fn store_with_players() -> TestStore {
    let store = TestStore::new();
    for name in ["Amy", "Ben"] {
        store.store.edit(add(name)).await.unwrap();
    }
    store
}

#[tokio::test]
async fn an_edit_is_checked_against_the_accounts_as_they_are() {
    let store = store_with_players().await;
    let remove = |name| AccountEdit::Remove(account(name).player_id);
    let gone = || Refusal::NotFound("That player has been removed.".into());
    let edits = [
        (add("ＡＭＹ"), Err(Refusal::NameTaken("ＡＭＹ".into()))),
        (rename("Ben", "amy"), Err(Refusal::NameTaken("amy".into()))),
        (rename("Amy", "AMY"), Ok(())),
        (add("Cy"), Ok(())),
        (add("Di"), Err(Refusal::PlayerLimit(3))),
        (remove("Amy"), Ok(())),
        (rename("Amy", "Ann"), Err(gone())),
        (add("amy"), Ok(())),
        (remove("Amy"), Err(gone())),
    ];
    for (edit, expected) in edits {
        assert_eq!(store.admin.edit(edit.clone()).unwrap(), expected, "{edit:?}");
    }
    let accounts = store.read(|reader| reader.accounts());
    assert_eq!(accounts.list(), ["amy", "Ben", "Cy"].map(account));
    assert_eq!(accounts.with_key(&key_hash("Amy")), None);
}

#[tokio::test]
async fn a_rename_shows_in_every_list_and_leaves_the_old_name_free_of_games() {
    let store = store_with_players().await;
    let game_id = store.add(TestGame::finished(&ai_of("Amy", "app"), 1)).await;
    store.add(TestGame::duel_of([&page_of("Amy"), &ai_of("Ben", "app")], &[1])).await;
    store.store.edit(rename("Amy", "Ann")).await.unwrap();
    store.add(TestGame::duel_of([&page_of("Amy"), &person("Amy")], &[1])).await;

    let ranked = &store.read(|reader| reader.rankings(None)).clients[0];
    assert_eq!((ranked.player.as_str(), &ranked.player_id), ("Ann · app", &Some("id-Amy".into())));
    assert_eq!(store.tallies(), ["Ann 2-0-0", "Amy 0-0-1", "Ben · app 0-0-1"]);
    let record = store.read(|reader| reader.export(&game_id)).unwrap();
    assert_eq!(record.players[0].name, "Ann · app");
    assert_eq!(record.turns[0].driver.as_ref(), record.players.first());

    let found =
        |name| store.read(|reader| reader.search(Selection::Recent, Some(name), None, 9)).len();
    assert_eq!(["ann", "Ann · APP", "Amy", "Ben", "app"].map(found), [3, 1, 1, 1, 0]);
    let rated = |name| store.read(|reader| reader.ratings(Some(name), None, 9)).len();
    assert_eq!(["ann", "Ben", "Ben · app", "Ann · app", "app"].map(rated), [1, 1, 1, 0, 0]);
}

#[tokio::test]
async fn a_profile_has_a_players_games_their_best_in_each_ranking_and_their_ratings() {
    let store = store_with_players().await;
    let by_hand = store.add(TestGame::finished(&page_of("Amy"), 2)).await;
    let by_ai = store.add(TestGame::finished(&ai_of("Amy", "app"), 3)).await;
    store.add(TestGame::finished(&page_of("Amy"), 1)).await;
    store.add(TestGame::finished(&page_of("Ben"), 3)).await;
    store.add(TestGame::duel_of([&page_of("Amy"), &page_of("Ben")], &[0])).await;
    store.add(TestGame::duel_of([&page_of("Ben"), &ai_of("Amy", "app")], &[0])).await;

    let profile = store.read(|reader| reader.profile(account("Amy")));
    let bests = profile.bests.iter().map(|best| (best.ranking, best.place, &best.best.game_id));
    assert_eq!(
        Vec::from_iter(bests),
        [(Ranking::People, 2, &by_hand), (Ranking::Clients, 1, &by_ai)]
    );
    let rated = profile.ratings.iter().map(|rating| rating.player.kind);
    assert_eq!(Vec::from_iter(rated), [PlayerKind::Client, PlayerKind::Person]);
    assert_eq!(profile.games.len(), 5);

    let best = || store.read(|reader| reader.unaided_bests(&"id-Amy".into()))[0].score;
    assert_eq!(best(), 20);
    store.admin.delete(&by_hand).unwrap();
    assert_eq!(best(), 10);
}

#[tokio::test]
async fn unranking_a_player_covers_their_ais_and_not_a_former_owner_of_the_name() {
    let store = store_with_players().await;
    store.add(TestGame::finished(&page_of("Amy"), 1)).await;
    store.add(TestGame::finished(&ai_of("Ben", "app"), 1)).await;
    store.add(TestGame::duel_of([&page_of("Amy"), &ai_of("Ben", "app")], &[1])).await;
    let unrelated = store.add_win("Cy", "Di").await;
    for edit in [rename("Amy", "Ann"), rename("Ben", "Amy")] {
        store.store.edit(edit).await.unwrap();
    }

    assert_eq!(store.admin.unrank_name("Amy").unwrap(), UnrankedCounts { games: 1, ratings: 1 });
    store.admin.delete(&unrelated).unwrap();
    let rankings = store.read(|reader| reader.rankings(None));
    assert_eq!((rankings.people[0].player.as_str(), rankings.clients.len()), ("Ann", 0));
    assert_eq!(store.tallies(), ["Ann 1-0-0"]);
}

#[tokio::test]
async fn unranking_a_name_spares_a_removed_namesake_who_is_then_found_by_id() {
    let store = store_with_players().await;
    let removed_players_game = store.add(TestGame::finished(&page_of("Amy"), 1)).await;
    store.add(TestGame::finished(&page_of("Ben"), 1)).await;
    for edit in [AccountEdit::Remove("id-Amy".into()), rename("Ben", "Amy")] {
        store.store.edit(edit).await.unwrap();
    }
    let ranked = || store.read(|reader| reader.rankings(None)).people;
    assert_eq!(store.admin.unrank_name("Amy").unwrap().games, 1);
    assert_eq!(ranked()[0].game_id, removed_players_game);
    store.admin.unrank_name("id-Amy").unwrap();
    assert_eq!(ranked(), []);
}

#[tokio::test]
async fn the_turns_of_someone_without_a_key_show_the_name_that_they_gave_afterwards() {
    let store = TestStore::new();
    let mut game = TestGame::running(&person(""), 1);
    let autopilot = Command::Autopilot { enabled: true, stop_at_score: None, tick_ms: None };
    game.run(&person(""), autopilot);
    let direction = game.game.position().safe_moves(0)[0];
    game.change(|draft| draft.play_autopilot_moves(&[direction]));
    let mut game = game.ended();
    store.save(&mut game).await;
    let mut named = person("");
    if let Sender::Page { name, .. } = &mut named {
        *name = Some("Mei".into());
    }
    game.run(&named, Command::Sign);
    let game_id = store.add(game).await;

    let record = store.read(|reader| reader.export(&game_id)).unwrap();
    let drivers = record.turns.iter().filter_map(|step| step.driver.as_ref());
    let names = drivers.map(|driver| driver.owner_name().unwrap_or(&driver.name));
    assert_eq!(Vec::from_iter(names), ["Mei", "Mei"]);
}
