//! What impostors take of memory.

use std::collections::HashSet;
use std::sync::Arc;

use limelight_world::Batch;

use crate::Zone;
use crate::zone::Far;

/// The bytes that are always resident.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    /// Each prefab once, each tile's distant mesh, and the instances that hibernate.
    pub geometry: usize,
    pub lowest_mips: usize,
    /// The polygons that glow or mirror.
    pub panes: usize,
    pub prefabs: usize,
}

/// Its mesh and its instances.
pub(crate) fn batch_bytes(batch: &Batch) -> usize {
    batch.mesh.bytes() + instance_bytes(batch)
}

pub(crate) fn instance_bytes(batch: &Batch) -> usize {
    size_of::<Batch>() + size_of_val(&**batch.instances)
}

impl Far {
    pub(crate) fn bytes(&self) -> usize {
        let distant = self.distant.iter().map(|own| batch_bytes(&own.0));
        distant.chain(self.hibernating.iter().map(instance_bytes)).sum()
    }
}

impl Memory {
    pub fn of<'a>(zones: impl IntoIterator<Item = &'a Arc<Zone>>) -> Self {
        let (mut memory, mut seen) = (Self::default(), HashSet::new());
        for zone in zones {
            memory.lowest_mips += zone.lowest.bytes;
            memory.geometry += zone.tiles.values().map(Far::bytes).sum::<usize>();
            memory.geometry += zone.hibernating.iter().map(instance_bytes).sum::<usize>();
            memory.geometry += size_of_val(&*zone.atlas.rects) + size_of_val(&*zone.tones);
            for impostor in zone.impostors.iter().filter(|own| seen.insert(Arc::as_ptr(own))) {
                memory.panes += impostor.near.pane_bytes();
                memory.geometry += impostor.bytes() - impostor.near.pane_bytes();
            }
        }
        Self { prefabs: seen.len(), ..memory }
    }

    pub fn total(self) -> usize {
        self.geometry + self.lowest_mips + self.panes
    }
}
