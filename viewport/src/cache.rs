use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A sweep drops what has been neither asked for nor marked since the last one.
pub struct Cache<K, V> {
    entries: FxHashMap<K, (V, bool)>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default() }
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let (value, used) = self.entries.entry(key).or_insert_with(|| (make(), true));
        *used = true;
        value
    }

    /// Keeps a value through the next sweep, if it has been made.
    pub fn mark(&mut self, key: &K) -> Option<&V> {
        let (value, used) = self.entries.get_mut(key)?;
        *used = true;
        Some(value)
    }

    pub fn sweep(&mut self) {
        self.entries.retain(|_, (_, used)| std::mem::take(used));
    }
}

#[test]
fn what_is_unused_for_a_frame_is_made_again() {
    let mut cache = Cache::default();
    cache.get("shown", || 1);
    cache.get("culled", || 1);
    cache.get("deleted", || 1);
    cache.sweep();
    cache.get("shown", || 2);
    cache.mark(&"culled");
    cache.sweep();
    assert_eq!(["shown", "culled", "deleted"].map(|key| *cache.get(key, || 3)), [1, 1, 3]);
}
