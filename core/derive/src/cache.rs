use std::any::Any;
use std::collections::HashMap;

use crate::{Key, Keyed};

/// What an entry costs beyond its value.
const OVERHEAD_BYTES: usize = 160;

struct Slot {
    value: Box<dyn Any + Send>,
    bytes: usize,
    last_used: u64,
}

/// Results by the key of their stage and input. The least recently used go when it is over budget.
pub struct Cache {
    slots: HashMap<Key, Slot>,
    bytes: usize,
    budget_bytes: usize,
    clock: u64,
}

impl Cache {
    pub fn new(budget_bytes: usize) -> Self {
        Self { slots: HashMap::new(), bytes: 0, budget_bytes, clock: 0 }
    }

    pub fn get<T: 'static>(&mut self, key: Key) -> Option<Keyed<T>> {
        let slot = self.slots.get_mut(&key)?;
        slot.last_used = self.clock;
        slot.value.downcast_ref().cloned()
    }

    /// The value is a [`Keyed`].
    pub fn insert(&mut self, key: Key, value: Box<dyn Any + Send>, bytes: usize) {
        let slot = Slot { value, bytes: bytes + OVERHEAD_BYTES, last_used: self.clock };
        self.bytes += slot.bytes;
        self.bytes -= self.slots.insert(key, slot).map_or(0, |old| old.bytes);
    }

    /// What the pass used stays, whatever the budget.
    pub fn end_pass(&mut self) {
        if self.bytes > self.budget_bytes {
            let mut by_age: Vec<_> =
                self.slots.iter().map(|(&key, slot)| (slot.last_used, key)).collect();
            by_age.sort_unstable();
            for (last_used, key) in by_age {
                // Well under the budget, so that the next pass need not sort again.
                if last_used == self.clock || self.bytes <= self.budget_bytes / 4 * 3 {
                    break;
                }
                self.bytes -= self.slots.remove(&key).map_or(0, |slot| slot.bytes);
            }
        }
        self.clock += 1;
    }
}
