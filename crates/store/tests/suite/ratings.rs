//! The ratings of matches, and taking a match or a name out of them.

use snake_shared::{
    engine::Ruleset,
    wire::{Ranking, Rating},
};
use snake_store::admin::{UnrankOutcome, UnrankedCounts};

use crate::support::*;

/// The ratings of `names`, best first.
fn ratings_of(store: &TestStore, names: &[&str]) -> Vec<Rating> {
    let mut ratings = store.ratings();
    ratings.retain(|rating| names.contains(&rating.player.name.as_str()));
    ratings
}

#[tokio::test]
async fn a_match_is_rated_once_however_often_it_is_saved() {
    let store = TestStore::new();
    let mut game = TestGame::duel(["Ada", "Bo"], &[0]);
    store.save(&mut game).await;
    store.save(&mut game).await;

    let ratings = store.ratings();
    let numbers = ratings.iter().map(|Rating { player, rating, uncertainty, games, .. }| {
        format!("{} {rating:.3} {uncertainty:.3} {games}", player.name)
    });
    assert_eq!(numbers.collect::<Vec<_>>(), ["Bo 27.635 8.066 1", "Ada 22.365 8.066 1"]);
    for (place, rating) in (1..).zip(&ratings) {
        let found = store.read(|reader| reader.place_of_player(&rating.player, Ruleset::ARENA));
        assert_eq!(found, Some((Ranking::Arena, place)));
    }
    assert_eq!(store.read(|reader| reader.ratings(Some("ADA"), None, 9)), ratings[1..]);
}

#[tokio::test]
async fn a_shared_first_place_is_a_draw_and_a_player_without_a_name_has_no_rating() {
    let store = TestStore::new();
    store.add_win("Bo", "Ada").await;
    store.add_win("Bo", "MCP client").await;
    store.add(TestGame::duel(["Ada", "Cy"], &[0, 1])).await;
    assert_eq!(store.tallies(), ["Bo 2-0-0", "Cy 0-1-0", "Ada 0-1-1"]);
}

#[tokio::test]
async fn removing_a_match_gives_the_ratings_of_a_store_that_never_had_it() {
    let matches = [("Ada", "Bo"), ("Bo", "Cy"), ("Di", "Ed"), ("Cy", "Ada")];
    for removed in 0..matches.len() {
        let store = TestStore::new();
        let without = TestStore::new();
        for (index, (winner, loser)) in matches.into_iter().enumerate() {
            store.add_win(winner, loser).await;
            if index != removed {
                without.add_win(winner, loser).await;
            }
        }
        let id = &store.game_ids()[removed];
        assert_eq!(store.admin.delete(id).unwrap(), UnrankOutcome::Done);
        for name in ["Ada", "Bo", "Cy", "Di", "Ed"] {
            assert_eq!(ratings_of(&store, &[name]), ratings_of(&without, &[name]), "{removed}");
        }
    }
}

#[tokio::test]
async fn the_rivals_of_an_unranked_name_keep_their_ratings_through_later_deletions() {
    let store = TestStore::new();
    let unrelated = store.add_win("Ed", "Di").await;
    for winner in ["Bo", "Cy", "Bo"] {
        store.add_win(winner, "Ada").await;
    }
    let expected = ratings_of(&store, &["Bo", "Cy"]);
    let latest = store.add_win("Bo", "Fay").await;

    assert_eq!(store.admin.unrank_name("Ada").unwrap(), UnrankedCounts { games: 0, ratings: 1 });
    store.admin.delete(&latest).unwrap();
    assert_eq!(ratings_of(&store, &["Bo", "Cy"]), expected);
    store.admin.delete(&unrelated).unwrap();
    assert_eq!(store.ratings(), expected);
}

#[tokio::test]
async fn the_rivals_of_a_name_that_schema_version_4_erased_keep_their_ratings() {
    let store = TestStore::new();
    let unrelated = store.add_win("Ed", "Di").await;
    for winner in ["Bo", "Cy", "Bo"] {
        store.add_win(winner, "Ada").await;
    }
    let expected = ratings_of(&store, &["Bo", "Cy"]);
    let erase = r#"
        UPDATE results SET places = replace(places, '{"kind":"client","name":"Ada"}', 'null');
        DELETE FROM ratings WHERE name = 'Ada'"#;
    store.sql().execute_batch(erase).unwrap();

    store.admin.delete(&unrelated).unwrap();
    assert_eq!(store.ratings(), expected);
}

#[tokio::test]
async fn the_room_of_a_deleted_match_is_remembered_for_its_seat_keys() {
    let store = TestStore::new();
    let duel = store.add_win("Ada", "Bo").await;
    let classic = store.add(TestGame::finished(&client("Ada"), 1)).await;
    for (id, room) in [(duel, Some("pit")), (classic, None)] {
        store.admin.delete(&id).unwrap();
        assert_eq!(store.read(|reader| reader.room_of_game(&id)).as_deref(), room);
    }
    assert_eq!(store.read(|reader| reader.rooms()), []);
}

#[tokio::test]
async fn each_mode_has_ratings_of_its_own_which_the_removal_of_anothers_match_leaves_alone() {
    let store = TestStore::new();
    let standard = store.add(TestGame::duel(["Ada", "Bo"], &[0])).await;
    store.add(TestGame::duel_in(Ruleset::ROYALE, [&client("Ada"), &client("Bo")], &[1])).await;
    let leader = |mode| {
        store
            .read(|reader| reader.rankings(mode))
            .arena
            .first()
            .map(|it| (it.player.name.clone(), it.games))
    };
    assert_eq!(leader(None), Some(("Bo".into(), 1)));
    assert_eq!(leader(Some(Ruleset::ROYALE)), Some(("Ada".into(), 1)));
    assert_eq!(store.read(|reader| reader.ratings(Some("Ada"), None, 9)).len(), 2);

    store.admin.delete(&standard).unwrap();
    assert_eq!(leader(None), None);
    assert_eq!(leader(Some(Ruleset::ROYALE)), Some(("Ada".into(), 1)));
}
