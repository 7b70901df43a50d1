//! Drawing for anyone who asks, at a cost that play does not feel.

use std::{
    sync::{Arc, Weak},
    time::Instant,
};

use axum::body::Bytes;
use parking_lot::Mutex;
use snake_game::refusal::Refusal;
use snake_render::Theme;
use snake_shared::{engine::Position, ids::GameId};
use tokio::{sync::Semaphore, task::spawn_blocking};

use super::recent::Recent;

/// How many different pictures may wait for each painter.
const QUEUE: usize = 32;
const KEPT_PICTURES: usize = 16;

/// Held by the one request that draws a subject, while others for that subject wait.
type SubjectLock = tokio::sync::Mutex<()>;

/// Draws each picture once, however many ask for it at the same time.
#[derive(Default)]
pub struct Painters {
    /// Apart from `animations`, so that no preview waits for a GIF.
    stills: Painter,
    animations: Painter,
    in_progress: Mutex<Vec<(Subject, Weak<SubjectLock>)>>,
}

/// All that a picture depends on.
#[derive(Clone, PartialEq)]
pub enum Subject {
    Position(Position),
    SavedTurn { game_id: GameId, turn: u32 },
    Animation { game_id: GameId, from: u32, to: u32, theme: Theme },
}

impl Painters {
    /// The picture of `subject`. Unless it is cached, `draw` makes it from what `load` gives.
    pub async fn picture<T: Send + 'static>(
        &self,
        subject: Subject,
        load: impl Future<Output = Result<T, Refusal>>,
        draw: impl FnOnce(T) -> Vec<u8> + Send + 'static,
    ) -> Result<Bytes, Refusal> {
        let painter = match subject {
            Subject::Animation { .. } => &self.animations,
            Subject::Position(_) | Subject::SavedTurn { .. } => &self.stills,
        };
        let lock = self.lock_of(&subject).lock_owned().await;
        if let Some(known) = painter.drawn.get(&subject) {
            return Ok(known);
        }
        let drawn = painter.drawn.clone();
        // The work holds the lock and fills the cache, so it serves the others if this caller goes.
        let draw_and_keep = move |loaded| {
            let picture = drawn.add(subject, draw(loaded).into());
            drop(lock);
            picture
        };
        painter.paint(load, draw_and_keep).await
    }

    fn lock_of(&self, subject: &Subject) -> Arc<SubjectLock> {
        let mut locks = self.in_progress.lock();
        locks.retain(|(_, lock)| lock.strong_count() > 0);
        let known = locks.iter().find(|(it, _)| it == subject).and_then(|(_, lock)| lock.upgrade());
        known.unwrap_or_else(|| {
            let lock = Arc::default();
            locks.push((subject.clone(), Arc::downgrade(&lock)));
            lock
        })
    }
}

/// Makes one picture at a time, and then rests for as long: half a core at most.
struct Painter {
    queue: Semaphore,
    turn: Arc<Semaphore>,
    /// A picture in a popular post is asked for again and again.
    drawn: Recent<Subject, Bytes, KEPT_PICTURES>,
}

impl Default for Painter {
    fn default() -> Self {
        Self {
            queue: Semaphore::new(QUEUE),
            turn: Semaphore::new(1).into(),
            drawn: Recent::default(),
        }
    }
}

impl Painter {
    async fn paint<T: Send + 'static>(
        &self,
        load: impl Future<Output = Result<T, Refusal>>,
        draw: impl FnOnce(T) -> Bytes + Send + 'static,
    ) -> Result<Bytes, Refusal> {
        let _place = self.queue.try_acquire().or(Err(Refusal::Busy("requests for pictures")))?;
        let turn = Arc::clone(&self.turn).acquire_owned().await.or(Err(Refusal::Unavailable))?;
        let began = Instant::now();
        let loaded = load.await?;
        // The work keeps its turn, so that hanging up frees nothing.
        let work = spawn_blocking(move || {
            let picture = draw(loaded);
            tokio::spawn(async move {
                tokio::time::sleep(began.elapsed()).await;
                drop(turn);
            });
            picture
        });
        work.await.or(Err(Refusal::Unavailable))
    }
}
