//! A list whose readers each catch up at their own pace.

/// Items in the order of their ids. Each remembers the revision at which it last changed, so a
/// reader needs only a cursor, and one that is slow skips an item's intermediate states.
pub struct RevisionedList<T> {
    items: Vec<(u64, T)>,
    revision: u64,
}

/// An item of a [`RevisionedList`].
pub trait Item: Clone {
    fn id(&self) -> u64;

    /// Roughly the memory that the item takes.
    fn bytes(&self) -> usize;
}

/// A reader's place in a [`RevisionedList`]. The default is before its first change.
#[derive(Clone, Copy, Default)]
pub struct Cursor(u64);

/// One read returns about this much at most, so that it does not hold up a socket's other messages.
const BYTES_PER_READ: usize = 64 << 10;

impl<T> Default for RevisionedList<T> {
    fn default() -> Self {
        Self { items: Vec::new(), revision: 0 }
    }
}

impl<T: Item> RevisionedList<T> {
    /// Adds `item`, or puts it in place of the one with the same id.
    pub fn put(&mut self, item: T) {
        self.revision += 1;
        match self.items.binary_search_by_key(&item.id(), |(_, known)| known.id()) {
            Ok(index) => self.items[index] = (self.revision, item),
            Err(index) => self.items.insert(index, (self.revision, item)),
        }
    }

    pub fn remove(&mut self, index: usize) {
        self.items.remove(index);
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> {
        self.items.iter().map(|(_, item)| item)
    }

    /// A change that is made through this iterator is not sent to readers who already have the
    /// item.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut().map(|(_, item)| item)
    }

    pub fn bytes(&self) -> usize {
        self.iter().map(T::bytes).sum()
    }

    /// The next items that have changed after `cursor`, which then moves past them.
    pub fn read(&self, cursor: &mut Cursor) -> Vec<T> {
        let mut unread: Vec<_> = self.items.iter().filter(|(at, _)| *at > cursor.0).collect();
        unread.sort_by_key(|(revision, _)| *revision);
        let mut items = Vec::new();
        let mut bytes = 0;
        for (revision, item) in unread {
            bytes += item.bytes();
            if bytes > BYTES_PER_READ && !items.is_empty() {
                break;
            }
            items.push(item.clone());
            cursor.0 = *revision;
        }
        items
    }

    pub fn has_changes_after(&self, cursor: Cursor) -> bool {
        self.items.iter().any(|(revision, _)| *revision > cursor.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An id and a size.
    impl Item for (u64, usize) {
        fn id(&self) -> u64 {
            self.0
        }

        fn bytes(&self) -> usize {
            self.1
        }
    }

    #[test]
    fn a_reader_gets_the_latest_state_of_each_item_once_in_reads_of_bounded_size() {
        let mut list = RevisionedList::default();
        let mut cursor = Cursor::default();
        for item in [(1, 10), (2, 10), (1, 20), (3, 2 * BYTES_PER_READ)] {
            list.put(item);
        }
        assert_eq!(list.read(&mut cursor), [(2, 10), (1, 20)]);
        assert!(list.has_changes_after(cursor));
        assert_eq!(list.read(&mut cursor), [(3, 2 * BYTES_PER_READ)]);
        assert!(!list.has_changes_after(cursor));
        list.put((2, 30));
        assert_eq!(list.read(&mut cursor), [(2, 30)]);
    }
}
