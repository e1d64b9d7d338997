use glam::{DVec2, DVec3, Vec3Swizzles, dvec3};
use limelight_derive::overrides::Placed;
use limelight_document::Id;
use limelight_world::Aabb;
use serde::Serialize;

use crate::model::ProbeOverride;

const MANUAL_SIZE_M: DVec3 = dvec3(32.0, 16.0, 32.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Major,
    Minor,
    Road,
    Center,
    Manual,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Probe {
    /// `<tile>-<column>.<row>of<subdivisions>`, counted from the north-west.
    pub id: Id,
    pub center: DVec3,
    pub size: DVec3,
    pub position: DVec3,
    pub reason: Reason,
    /// Where it would be, were a building not in the way.
    pub pushed_from: Option<DVec3>,
    pub locked: bool,
}

impl Probe {
    pub fn volume(&self) -> Aabb {
        Aabb::of([-0.5, 0.5].map(|side| (self.center + self.size * side).as_vec3()))
    }
}

impl Placed for Probe {
    type Override = ProbeOverride;
    const STAGES: [&'static str; 4] =
        ["Indexing probes", "Matching probe overrides", "Overriding probes", "Checking probes"];
    /// An override finds the probe of another cell this far from where its own was.
    const REACH_M: f64 = 12.0;

    fn id(&self) -> &Id {
        &self.id
    }

    fn rename(&mut self, id: Id) {
        self.id = id;
    }

    fn position(&self) -> DVec3 {
        self.position
    }

    fn home(&self) -> DVec2 {
        self.center.xz()
    }

    fn anchor(correction: &ProbeOverride) -> Option<DVec3> {
        correction.anchor.map(DVec3::from)
    }

    fn may_match(&self, id: &str, _: &ProbeOverride, distance_m: f64) -> bool {
        distance_m < Self::REACH_M || *self.id == *id && distance_m < self.size.xz().length()
    }

    fn corrected(
        id: &Id,
        generated: Option<&Self>,
        correction: &ProbeOverride,
    ) -> Option<(Self, bool)> {
        let by_hand = correction
            .position
            .or(correction.anchor.filter(|_| correction.removed && generated.is_none()))
            .map(DVec3::from);
        let mut probe = match generated {
            // A probe that was locked where it stood still stands there for the same reason.
            Some(generated) if by_hand.is_none_or(|position| position == generated.position) => {
                generated.clone()
            }
            _ => {
                let position = by_hand?;
                let volume = generated
                    .map(|probe| [probe.center, probe.size])
                    .or(correction.was.map(|was| was.map(DVec3::from)));
                let [center, size] = volume.unwrap_or([
                    position.with_y(position.y.max(MANUAL_SIZE_M.y / 2.0)),
                    MANUAL_SIZE_M,
                ]);
                Self {
                    id: id.clone(),
                    center,
                    size,
                    position,
                    reason: Reason::Manual,
                    pushed_from: None,
                    locked: false,
                }
            }
        };
        (probe.id, probe.locked) = (id.clone(), correction.locked);
        probe.center = correction.center.map_or(probe.center, DVec3::from);
        probe.size = correction.size.map_or(probe.size, DVec3::from);
        Some((probe, correction.removed))
    }
}
