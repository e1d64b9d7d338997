use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Arc;

use serde::{Serialize, Serializer};

/// A hash of contents.
pub type Key = u128;

thread_local! {
    /// The size of all that this thread has keyed, from which the cache learns what a job made.
    pub(crate) static BYTES_KEYED: Cell<usize> = const { Cell::new(0) };
}

/// The encoding has no field names, so a type must not use `flatten` or `skip_serializing_if`.
pub fn key_of(value: &impl Serialize) -> Key {
    xxhash_rust::xxh3::xxh3_128(&encode(value))
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::with_capacity(256)).expect("stage values have known lengths")
}

/// A shared value with the hash of its contents. Comparing or hashing it again costs nothing.
#[derive(Debug)]
pub struct Keyed<T> {
    key: Key,
    value: Arc<T>,
}

impl<T: Serialize> Keyed<T> {
    pub fn new(value: T) -> Self {
        let bytes = encode(&value);
        BYTES_KEYED.set(BYTES_KEYED.get().wrapping_add(bytes.len() + size_of::<T>()));
        Self { key: xxhash_rust::xxh3::xxh3_128(&bytes), value: Arc::new(value) }
    }
}

impl<T> Keyed<T> {
    /// For a large value, with the key of whatever it is a pure function of.
    pub fn known(key: Key, value: T) -> Self {
        Self { key, value: Arc::new(value) }
    }

    /// The same in a stage, whose cache must learn how large it is.
    pub fn weighed(key: Key, bytes: usize, value: T) -> Self {
        BYTES_KEYED.set(BYTES_KEYED.get().wrapping_add(bytes));
        Self::known(key, value)
    }

    /// The same value under another key.
    pub fn salted(&self, salt: Key) -> Self {
        Self { key: self.key ^ salt, value: self.value.clone() }
    }

    pub fn key(&self) -> Key {
        self.key
    }
}

/// The values that only one of two lists has.
pub fn unshared<'a, T: 'a>(
    lists: [impl Iterator<Item = &'a Keyed<T>> + Clone; 2],
) -> impl Iterator<Item = &'a Keyed<T>> {
    let keys = lists.clone().map(|list| list.map(Keyed::key).collect::<HashSet<_>>());
    lists.into_iter().flatten().filter(move |own| !keys.iter().all(|keys| keys.contains(&own.key)))
}

impl<T> Clone for Keyed<T> {
    fn clone(&self) -> Self {
        Self { key: self.key, value: self.value.clone() }
    }
}

impl<T: Default + Serialize> Default for Keyed<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> PartialEq for Keyed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<T> std::ops::Deref for Keyed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Serialize for Keyed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.key.to_le_bytes())
    }
}
