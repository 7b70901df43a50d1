//! Putting a name on a finished classic game after its room has moved on to another.

use snake_game::{Command, Draft, refusal::Refusal};
use snake_shared::ids::GameId;
use snake_store::{Change, GameUpdate};

use super::{request::Request, services::Services};

impl Services {
    /// Runs [`Command::Sign`] for the sender of `request`. No actor has the game any more, so it is
    /// loaded, changed and saved here.
    pub async fn sign_past_game(&self, game_id: GameId, request: Request) -> Result<(), Refusal> {
        let game = self.load(move |store| {
            let Some(row) = store.game(&game_id)? else { return Ok(None) };
            let latest = store.latest_game(&row.room)?;
            let is_past = latest.is_none_or(|latest| latest.game_id != game_id);
            Ok((is_past && row.rules.is_classic()).then_some(row))
        });
        let game = game.await?.ok_or(Refusal::StaleGame)?;
        let request = request.with(Command::Sign);
        request.admit(&game, &self.players.accounts())?;

        let mut draft = Draft::of(&game, self);
        draft.apply(&request.sender, None, Command::Sign)?;
        if draft.is_changed() {
            let games = GameUpdate::of(&draft.game, Vec::new()).into_iter().collect();
            self.store.save(Change { games, receipt: None }).await?;
        }
        Ok(())
    }
}
