//! Stopping a run, and resuming it. The rules for changed settings are tested in `snake-eval`.

use super::{
    PUZZLES, REPORT, RESULTS, good_steps, player, run_at, run_classic, step, win_draw_loss,
};
use crate::support::{Answer, Api, Home, Lineup, Model, Skill, assert_has, items};

#[tokio::test]
async fn a_game_that_an_outage_stopped_resumes_from_its_last_move() {
    let home = Home::new();
    let flags = "--games 2 --max-steps 50 --jobs 1 --retries 1";
    let second_game = good_steps(2, 50);
    let outage = vec![Answer::Reject(500, "down".into(), Some("0")); 2];
    let answers = [&good_steps(1, 50), &second_game[..40], &outage].concat();
    let model = Model::with_answers(Api::Openai, answers).await;
    let run = run_classic(&home, &model, flags).await.with_code(1);
    assert_has(&run.stderr, "Seed 2 is not scored");
    assert_has(&run.stdout, "finished 1 of 2 games");
    assert_has(&home.read(REPORT), "finished 1 of 2 games");
    let before = home.results();
    for player in items(&before["players"]) {
        assert_eq!(player["summary"]["games"], 1, "the baselines are scored on the same seeds");
    }

    model.set_answers(second_game[40..].to_vec());
    run_classic(&home, &model, flags).await.with_code(0);
    let after = home.results();
    let games = &player(&after, "scripted")["games"];
    assert_eq!(games[0], player(&before, "scripted")["games"][0]);
    assert_eq!(games[1]["moves"], player(&after, "autopilot")["games"][1]["moves"]);
    assert_eq!(games[1]["effort"]["replies"], 50);
}

#[tokio::test]
async fn a_tournament_that_an_outage_and_a_budget_stopped_ends_like_an_uninterrupted_one() {
    let flags = "tournament --bot greedy --games 2 --jobs 1 --retries 0 --max-tokens 10";
    let standing = |home: &Home| player(&home.results(), "greedy (model)").clone();
    let uninterrupted = Home::new();
    Lineup::of_one("greedy", Skill::Lookahead(1))
        .await
        .run(&uninterrupted, flags)
        .await
        .with_code(0);

    let mut requests = 0;
    let flaky = Model::start(Api::Openai, move |seen| {
        requests += 1;
        if requests == 4 {
            return Answer::Reject(402, "down".into(), None);
        }
        Skill::Lookahead(1).answer(seen)
    });
    let lineup = Lineup(vec![("greedy", flaky.await)]);
    let home = Home::new();
    lineup.run(&home, flags).await.with_code(1);
    assert_eq!(win_draw_loss(&standing(&home)), [0, 0, 0]);
    let run = lineup.run(&home, &format!("{flags} --budget 0.008")).await.with_code(1);
    assert_has(&run.stderr, "Stopped at the budget");
    lineup.run(&home, flags).await.with_code(0);
    for figure in ["cost", "rating", "deaths", "requests"] {
        assert_eq!(standing(&home)[figure], standing(&uninterrupted)[figure], "{figure}");
    }
}

#[tokio::test]
async fn changed_settings_are_refused_and_the_results_are_left_alone() {
    let home = Home::new();
    let lineup = Lineup::of_one("m", Skill::Reckless).await;
    lineup.run(&home, "eval --games 1").await.with_code(0);
    let saved = home.read(RESULTS);
    let cases = [
        ("--max-tokens 9", "m has played with other settings: model.max_tokens was null"),
        ("--safe-moves off", "safe_moves was true and is now false"),
        ("--suite puzzles", r#"suite was "survival" and is now "puzzles""#),
    ];
    for (change, cause) in cases {
        let run = lineup.run(&home, &format!("eval --games 1 {change}")).await.with_code(1);
        assert_has(&run.stderr, cause);
        assert_eq!(home.read(RESULTS), saved);
    }
}

#[tokio::test]
async fn a_model_of_the_same_name_at_another_address_is_refused() {
    let model = Model::unvalidated(Api::Openai, |_| step("up")).await;
    let other = Model::unvalidated(Api::Openai, |_| step("up")).await;
    for command in [PUZZLES, "tournament --bot random"] {
        let home = Home::new();
        run_at(&home, &format!("{command} --model m --games 1"), &model.url).await.with_code(0);
        let saved = home.read(RESULTS);
        let flags = format!("{command} --model m --games 2");
        for address in [other.url.clone(), format!("{}/team", model.url)] {
            let run = run_at(&home, &flags, &address).await.with_code(1);
            assert_has(&run.stderr, "another address");
            assert_eq!(home.read(RESULTS), saved);
        }
        let same_address = format!("{}/v1/", model.url);
        run_at(&home, &flags, &same_address).await.with_code(0);
    }
    assert_eq!(other.requests(), 0);
}

#[cfg(unix)]
mod signals {
    use nix::sys::signal::Signal::{SIGINT, SIGKILL};
    use serde_json::Value;
    use snake_shared::engine::{Seed, Size};

    use crate::{
        contests::{hanging, run_classic, scored_models, scored_seeds, start_classic, step},
        support::{Api, Home, Lineup, Model, Skill, assert_has, eventually, get, items},
    };

    #[tokio::test]
    async fn a_run_locks_its_folder_and_ctrl_c_keeps_its_moves() {
        let home = Home::new();
        let model = Model::with_answers(Api::Openai, [step("down"), hanging()]).await;
        let run = start_classic(&home, &model, "--games 1");
        model.until_requests(2).await;
        let second_run = run_classic(&home, &model, "--games 1").await.with_code(1);
        assert_has(&second_run.stderr, "another evaluation");
        run.signal(SIGINT);
        run.wait().await.with_code(130);
        assert_eq!(home.results()["unfinished"][0]["moves"], "D");
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn a_closed_terminal_closes_the_relays_store_cleanly() {
        let home = Home::new();
        let write_ahead_log = home.path("data/games.sqlite-wal");
        let model = Model::with_answers(Api::Openai, [step("down"), hanging()]).await;
        let run = start_classic(&home, &model, "--games 1");
        model.until_requests(2).await;
        assert!(write_ahead_log.exists());
        run.signal(nix::sys::signal::SIGHUP);
        run.wait().await.with_code(129);
        assert!(!write_ahead_log.exists());
    }

    #[tokio::test]
    async fn ctrl_c_ends_a_match_on_the_relay_and_keeps_its_moves() {
        let home = Home::new();
        let (_relay, url) = home.serve().await;
        let model = Model::start(Api::Openai, |seen| {
            if seen.user[0].starts_with("Turn 2,") {
                hanging()
            } else {
                Skill::Lookahead(1).answer(seen)
            }
        });
        let lineup = Lineup::single(model.await);
        let run = lineup.start(&home, "tournament --bot careful --games 1");
        lineup.model("m").until_requests(3).await;
        let on_relay = async || get(&format!("{url}/api/games")).await["games"][0].take();
        // The relay gets the turns in batches.
        eventually(async || on_relay().await["turn"] == 2).await;
        assert_eq!(on_relay().await["end_reason"], Value::Null);

        run.signal(SIGINT);
        run.wait().await.with_code(130);
        assert_eq!(on_relay().await["end_reason"], "stopped");
        assert_eq!(home.results()["unfinished"][0]["turns"], 2);
    }

    #[tokio::test]
    async fn the_games_that_a_killed_run_left_on_the_relay_are_ended_by_the_next() {
        for command in ["eval --games 2 --jobs 2", "tournament --bot random --games 2 --jobs 2"] {
            let home = Home::new();
            let model = Model::start(Api::Openai, |seen| {
                if seen.user[0].starts_with("Turn 0,") { step("up") } else { hanging() }
            });
            let lineup = Lineup::single(model.await);
            let run = lineup.start(&home, command);
            lineup.model("m").until_requests(4).await;
            run.signal(SIGKILL);
            run.wait().await;

            lineup.model("m").set_script(|_| step("up"));
            lineup.run(&home, command).await.with_code(0);
            let list = home.fetch_saved("/api/games").await;
            let games = items(&list["games"]);
            assert_eq!(games.len(), 4, "{list}");
            assert!(games.iter().all(|game| game["end_reason"].is_string()), "{list}");
            assert!(!home.path("out/.open-games.jsonl").exists());
        }
    }

    #[tokio::test]
    async fn a_game_that_finishes_before_an_earlier_seed_is_scored_only_after_it() {
        // Seed 2 gets no answer. The other job finishes seed 3 in four moves, and begins seed 4.
        let food = Seed::from_bits(2).classic(Size::new(6, 6).unwrap()).food[0];
        let mut other_requests = 0;
        let model = Model::start(Api::Openai, move |seen| {
            let prompt = &seen.user[0];
            let is_seed_2 =
                prompt.starts_with("Turn 0,") && prompt.contains(&format!("Food: {food}"));
            other_requests += usize::from(!is_seed_2);
            if is_seed_2 || other_requests > 4 { hanging() } else { step("up") }
        });
        let lineup = Lineup::single(model.await);
        let home = Home::new();
        let flags = "eval --seed 2 --games 3 --jobs 2";
        let run = lineup.start(&home, flags);
        lineup.model("m").until_requests(6).await;
        run.signal(SIGINT);
        assert_has(&run.wait().await.with_code(130).stdout, "Finished out of order");
        assert!(scored_models(&home.results()).is_empty());
        assert_eq!(home.results()["unfinished"][0]["ending"], "wall");

        lineup.model("m").set_script(|_| step("up"));
        lineup.run(&home, flags).await.with_code(0);
        assert_eq!(scored_seeds(&home.results(), "m"), [2, 3, 4]);
        assert_eq!(lineup.model("m").requests(), 6 + 2 * 4, "seed 3 is not played again");
    }
}
