//! The values or edges that a rule has seen.

use foldhash::HashSet;

/// A text can claim any size before it shows an element, so only so much is set aside.
const MOST_EXPECTED: i128 = 1 << 22;

/// Keys near zero are bits, which keeps a permutation of millions in the cache.
#[derive(Default)]
pub struct KeySet {
    dense: Vec<u64>,
    sparse: HashSet<i128>,
    /// The keys that were gained since the checkpoint.
    recent: Vec<i128>,
}

impl KeySet {
    pub fn reset(&mut self, expected: i128) {
        self.dense.clear();
        self.dense.resize(expected.clamp(0, MOST_EXPECTED) as usize / 16 + 1, 0);
        // Clearing costs as much as the capacity, which one huge subcase may have left behind.
        self.sparse.shrink_to(self.sparse.len().max(64));
        self.sparse.clear();
        self.recent.clear();
    }

    pub fn contains(&self, key: i128) -> bool {
        match self.bit(key) {
            Some((word, bit)) => self.dense[word] & bit != 0,
            None => self.sparse.contains(&key),
        }
    }

    pub fn insert(&mut self, key: i128) {
        self.recent.push(key);
        match self.bit(key) {
            Some((word, bit)) => self.dense[word] |= bit,
            None => _ = self.sparse.insert(key),
        }
    }

    pub fn checkpoint(&mut self) {
        self.recent.clear();
    }

    pub fn roll_back(&mut self) {
        while let Some(key) = self.recent.pop() {
            match self.bit(key) {
                Some((word, bit)) => self.dense[word] &= !bit,
                None => _ = self.sparse.remove(&key),
            }
        }
    }

    fn bit(&self, key: i128) -> Option<(usize, u64)> {
        let key = usize::try_from(key).ok().filter(|key| key / 64 < self.dense.len())?;
        Some((key / 64, 1 << (key % 64)))
    }
}
