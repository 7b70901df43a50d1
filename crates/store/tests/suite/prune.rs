//! Which games a prune rule deletes.

use snake_store::admin::PruneRule;

use crate::support::*;

#[tokio::test]
async fn a_game_is_kept_if_any_part_of_the_rule_keeps_it() {
    let rule =
        |keep_since, keep_newest, keep_best| PruneRule { keep_since, keep_newest, keep_best };
    // The columns: the rule, the games that it keeps, and how many of those it keeps as ranked.
    let cases: [(_, &[usize], _); 7] = [
        (rule(None, 0, None), &[0, 1, 2, 3], 3),
        (rule(None, 1, None), &[0, 1, 2, 3, 5], 3),
        (rule(None, 0, Some(1)), &[0, 2], 1),
        (rule(None, 0, Some(0)), &[0], 0),
        (rule(None, 3, Some(0)), &[0, 3, 4, 5], 0),
        (rule(Some(NOW_MS), 0, Some(0)), &[0, 1, 2, 3, 4, 5], 0),
        (rule(Some(NOW_MS + 1), 1, Some(0)), &[0, 5], 0),
    ];
    for (row, (rule, kept, kept_as_ranked)) in cases.into_iter().enumerate() {
        let store = TestStore::new();
        let ids = [
            store.add(TestGame::running(&client("running"), 1)).await,
            store.add(TestGame::finished(&client("second best"), 1)).await,
            store.add(TestGame::finished(&client("best"), 2)).await,
            store.add_win("Ada", "Bo").await,
            store.add(TestGame::finished(&client("no score"), 0)).await,
            store.add(TestGame::finished(&client("no score"), 0)).await,
        ];
        let ratings = store.ratings();
        let plan = store.admin.plan_prune(&rule).unwrap();
        assert_eq!(plan.kept_as_ranked, kept_as_ranked, "row {row}");
        assert_eq!(store.game_ids(), ids, "planning deletes nothing");

        store.admin.prune(&plan).unwrap();
        let kept: Vec<_> = kept.iter().map(|&index| ids[index].clone()).collect();
        assert_eq!(store.game_ids(), kept, "row {row}");
        assert_eq!(store.ratings(), ratings, "pruning changes no rating");
    }
}
