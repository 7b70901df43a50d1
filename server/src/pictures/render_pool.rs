//! Rendering for anyone who asks, at a bounded cost to the games that are being played.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Weak},
    time::Instant,
};

use axum::body::Bytes;
use hashlink::LruCache;
use parking_lot::Mutex;
use snake_game::refusal::Refusal;
use tokio::{sync::Semaphore, task::spawn_blocking};

use crate::metrics::Metrics;

/// How many different pictures may be rendering or waiting. Further requests are refused.
const MAX_QUEUED: usize = 32;
const CACHED_PICTURES: usize = 16;

/// Held by the one request that renders a picture, while other requests for that picture wait.
type PictureLock = tokio::sync::Mutex<()>;

/// Renders pictures, each identified by a `Key`, on the blocking pool.
///
/// - It uses half a core at most: it renders one picture at a time, and then rests for as long.
/// - Concurrent requests for one picture are coalesced, so they share one rendering.
/// - The latest pictures are cached, because one in a popular post is requested again and again.
pub struct RenderPool<Key> {
    queue: Semaphore,
    worker: Arc<Semaphore>,
    in_flight: Mutex<HashMap<Key, Weak<PictureLock>>>,
    cache: Arc<Mutex<LruCache<Key, Bytes>>>,
    metrics: Arc<Metrics>,
}

impl<Key: Clone + Eq + Hash + Send + 'static> RenderPool<Key> {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        Self {
            queue: Semaphore::new(MAX_QUEUED),
            worker: Arc::new(Semaphore::new(1)),
            in_flight: Mutex::default(),
            cache: Arc::new(Mutex::new(LruCache::new(CACHED_PICTURES))),
            metrics,
        }
    }

    /// The picture for `key`. Unless it is cached, `draw` renders it from the output of `load`.
    ///
    /// # Errors
    /// Fails if the queue is full, or if `load` fails.
    pub async fn render<T: Send + 'static>(
        &self,
        key: Key,
        load: impl Future<Output = Result<T, Refusal>>,
        draw: impl FnOnce(T) -> Vec<u8> + Send + 'static,
    ) -> Result<Bytes, Refusal> {
        let picture_lock = self.lock_for(&key).lock_owned().await;
        if let Some(cached) = self.cache.lock().get(&key) {
            return Ok(cached.clone());
        }
        let _queued = self.queue.try_acquire().or(Err(Refusal::Busy("requests for pictures")))?;
        let worker =
            Arc::clone(&self.worker).acquire_owned().await.or(Err(Refusal::Unavailable))?;
        let began = Instant::now();
        let loaded = load.await?;

        self.metrics.pictures_drawn.add(1);
        let cache = Arc::clone(&self.cache);
        // The job owns the lock and the worker. If its caller hangs up, the job still fills the
        // cache for the others, and the limit on CPU time still holds.
        let job = spawn_blocking(move || {
            let picture = Bytes::from(draw(loaded));
            cache.lock().insert(key, picture.clone());
            drop(picture_lock);
            tokio::spawn(async move {
                tokio::time::sleep(began.elapsed()).await;
                drop(worker);
            });
            picture
        });
        job.await.or(Err(Refusal::Unavailable))
    }

    fn lock_for(&self, key: &Key) -> Arc<PictureLock> {
        let mut in_flight = self.in_flight.lock();
        in_flight.retain(|_, lock| lock.strong_count() > 0);
        in_flight.get(key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let lock = Arc::default();
            in_flight.insert(key.clone(), Arc::downgrade(&lock));
            lock
        })
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use futures_util::{FutureExt, future::join_all};

    use super::*;

    async fn render(pool: &RenderPool<usize>, key: usize) -> Bytes {
        pool.render(key, async { Ok(key) }, |key| key.to_string().into_bytes()).await.unwrap()
    }

    #[tokio::test]
    async fn concurrent_requests_for_one_picture_share_one_rendering() {
        let pool = RenderPool::new(Arc::default());
        let pictures = join_all([7, 7, 8, 7].map(|key| render(&pool, key))).await;
        assert_eq!(pictures, ["7", "7", "8", "7"]);
        assert_eq!(pool.metrics.pictures_drawn.get(), 2);
    }

    #[tokio::test]
    async fn the_least_recently_used_picture_is_evicted() {
        let pool = RenderPool::new(Arc::default());
        for key in (0..CACHED_PICTURES).chain([0, CACHED_PICTURES]) {
            render(&pool, key).await;
        }
        let cache = pool.cache.lock();
        assert!(cache.contains_key(&0) && !cache.contains_key(&1));
    }

    #[tokio::test]
    async fn a_request_beyond_a_full_queue_is_refused() {
        let pool = RenderPool::new(Arc::default());
        let request = |key| Box::pin(pool.render(key, pending(), |()| Vec::new()));
        let mut queued: Vec<_> = (0..MAX_QUEUED).map(request).collect();
        for request in &mut queued {
            assert_eq!(request.now_or_never(), None);
        }
        assert!(matches!(request(MAX_QUEUED).await, Err(Refusal::Busy(_))));
    }
}
