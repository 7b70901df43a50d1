//! Drawing for anyone who asks, at a cost that play does not feel.

use std::{sync::Arc, time::Instant};

use axum::body::Bytes;
use snake_picture::Theme;
use tokio::{sync::Semaphore, task::spawn_blocking};

use super::recent::Recent;
use crate::refusal::Refusal;

/// How many may wait for each painter.
const QUEUE: usize = 32;

/// Two, so that no preview waits for an animation.
#[derive(Default)]
pub struct Painters {
    pub stills: Painter,
    pub animations: Painter,
    /// A picture in a popular post is asked for again and again.
    pub drawn: Recent<Subject, Bytes, 16>,
}

/// All that a picture of a saved game depends on.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub game_id: String,
    pub turns: (u32, u32),
    /// An animation's.
    pub theme: Option<Theme>,
}

/// Makes one picture at a time, and then rests for as long: half a core at most.
pub struct Painter {
    queue: Semaphore,
    turn: Arc<Semaphore>,
}

impl Default for Painter {
    fn default() -> Self {
        Self { queue: Semaphore::new(QUEUE), turn: Semaphore::new(1).into() }
    }
}

impl Painter {
    pub async fn paint<T: Send + 'static>(
        &self,
        subject: impl Future<Output = Result<T, Refusal>>,
        draw: impl FnOnce(T) -> Vec<u8> + Send + 'static,
    ) -> Result<Bytes, Refusal> {
        let _place = self.queue.try_acquire().or(Err(Refusal::Busy("requests for pictures")))?;
        let turn = Arc::clone(&self.turn).acquire_owned().await.or(Err(Refusal::Unavailable))?;
        let (began, subject) = (Instant::now(), subject.await?);
        // The work keeps its turn, so that hanging up frees nothing.
        let work = spawn_blocking(move || {
            let picture = draw(subject);
            tokio::spawn(async move {
                tokio::time::sleep(began.elapsed()).await;
                drop(turn);
            });
            picture.into()
        });
        work.await.or(Err(Refusal::Unavailable))
    }
}
