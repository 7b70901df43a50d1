//! `games prune`.

use std::time::Duration;

use clap::{ArgGroup, Args};
use snake_shared::text::count;
use snake_store::admin::{Access, PrunePlan, PruneRule};
use snake_system::clock::unix_ms;

use crate::{
    cli::stdout::say,
    election::{folder::Folder, maintenance},
};

#[derive(Args)]
#[command(group = ArgGroup::new("rule").required(true).multiple(true))]
pub struct Prune {
    /// Delete games that began longer ago than this, such as 12h, 30d or 6months
    #[arg(long, value_name = "AGE", group = "rule", value_parser = crate::cli::duration::parse)]
    older_than: Option<Duration>,
    /// Keep this many of the newest games
    #[arg(long, value_name = "COUNT", group = "rule")]
    keep: Option<u32>,
    /// Delete ranked games and rated matches too. The ratings stay
    #[arg(long)]
    include_ranked: bool,
    /// As --include-ranked, but keep this many of each ranking's best
    #[arg(long, value_name = "COUNT")]
    keep_best: Option<u32>,
    /// Say what would be deleted, and delete nothing
    #[arg(long)]
    dry_run: bool,
}

impl Prune {
    pub fn run(self, folder: &Folder) -> anyhow::Result<()> {
        let access = if self.dry_run { Access::Read } else { Access::Write };
        let store = maintenance::open_store(folder, access)?.admin;
        let plan = store.plan_prune(&self.rule())?;
        let games = count(plan.games.len(), "game");
        if self.dry_run {
            for (game_id, _) in &plan.games {
                say(game_id);
            }
            say(format!("This would delete {games}."));
        } else {
            let before = megabytes(store.size());
            store.prune(&plan)?;
            say(format!(
                "Deleted {games}. The store went from {before} to {}.",
                megabytes(store.size())
            ));
        }
        report_kept(&plan);
        Ok(())
    }

    fn rule(&self) -> PruneRule {
        let ago = |age: Duration| unix_ms() - i64::try_from(age.as_millis()).unwrap_or(i64::MAX);
        PruneRule {
            keep_since: self.older_than.map(ago),
            keep_newest: self.keep.unwrap_or(0),
            keep_best: self.keep_best.or(self.include_ranked.then_some(0)),
        }
    }
}

fn report_kept(plan: &PrunePlan) {
    if plan.kept_as_ranked > 0 {
        let games = count(plan.kept_as_ranked, "ranked game");
        say(format!("Kept {games}, which --include-ranked would delete."));
    }
    if plan.kept_for_events > 0 {
        let games = count(plan.kept_for_events, "game");
        say(format!("Kept {games} of events, which stay until `events delete`."));
    }
    if plan.kept_as_running > 0 {
        let games = count(plan.kept_as_running, "unfinished game");
        say(format!("Kept {games}, which `games delete` removes while no relay runs."));
    }
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
