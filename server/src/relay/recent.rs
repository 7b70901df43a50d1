//! A memory of the latest results of slow work.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;

/// The last `KEPT` values, newest first. Its clones share them.
#[derive(Clone)]
pub struct Recent<K, V, const KEPT: usize>(Arc<Mutex<VecDeque<(K, V)>>>);

impl<K, V, const KEPT: usize> Default for Recent<K, V, KEPT> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: PartialEq, V: Clone, const KEPT: usize> Recent<K, V, KEPT> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.lock().iter().find(|(known, _)| known == key).map(|(_, value)| value.clone())
    }

    pub fn add(&self, key: K, value: V) -> V {
        let mut entries = self.0.lock();
        entries.truncate(KEPT - 1);
        entries.push_front((key, value.clone()));
        value
    }
}
