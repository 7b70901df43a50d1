//! The review of the live game whose snake died last, and the state of its download.

use snake_shared::ids::GameId;
use snake_solver::review::Review;

use super::{Load, retry::Retry};

#[derive(Debug)]
pub struct LiveReview {
    pub game_id: GameId,
    pub review: Load<Review>,
    pub retry: Retry,
}
