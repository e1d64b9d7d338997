//! A copy of a design, standing somewhere.

use glam::{Affine3A, DVec3};
use limelight_derive::overrides::Placed;
use limelight_document::{Document, Id};
use serde::Serialize;

use crate::model::{Build, Rock, RockOverride, Stance};

/// An override takes any rock this near to where its own was.
const NEAR_M: f64 = 0.75;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlacedRock {
    /// `<scatter>-<place>`.
    pub id: Id,
    /// None if it was placed by hand.
    pub scatter: Option<Id>,
    pub position: DVec3,
    pub stance: Stance,
    pub locked: bool,
}

/// The design that a name means. No name means the first.
pub fn design<'a>(document: &'a Document, name: &str) -> Option<(&'a Id, &'a Rock)> {
    document.records::<Rock>().find(|(id, _)| name.is_empty() || ***id == *name)
}

impl PlacedRock {
    pub fn world_from_mesh(&self, build: Build) -> Affine3A {
        build.world_from_mesh(
            self.position,
            self.stance.rotation_deg.into(),
            self.stance.scale.into(),
        )
    }
}

impl Placed for PlacedRock {
    type Override = RockOverride;
    const STAGES: [&'static str; 4] =
        ["Indexing rocks", "Matching rock overrides", "Overriding rocks", "Checking rocks"];
    const REACH_M: f64 = 6.0;

    fn id(&self) -> &Id {
        &self.id
    }

    fn rename(&mut self, id: Id) {
        self.id = id;
    }

    fn position(&self) -> DVec3 {
        self.position
    }

    fn anchor(correction: &RockOverride) -> Option<DVec3> {
        correction.anchor.map(DVec3::from)
    }

    fn may_match(&self, id: &str, _: &RockOverride, distance_m: f64) -> bool {
        distance_m < NEAR_M || *self.id == *id && distance_m < Self::REACH_M
    }

    fn corrected(id: &Id, generated: Option<&Self>, own: &RockOverride) -> Option<(Self, bool)> {
        let position = own.position.or(generated.map(|own| own.position.into())).or(own.anchor)?;
        let plain = || Stance {
            rock: String::new(),
            variation: 0,
            rotation_deg: [0.0; 3],
            scale: [1.0; 3],
        };
        let under =
            generated.map(|own| own.stance.clone()).or(own.was.clone()).unwrap_or_else(plain);
        let stance = Stance {
            rock: own.rock.clone().unwrap_or(under.rock),
            variation: own.variation.unwrap_or(under.variation),
            rotation_deg: own.rotation_deg.unwrap_or(under.rotation_deg),
            scale: own.scale.unwrap_or(under.scale),
        };
        let scatter = generated.and_then(|own| own.scatter.clone());
        Some((
            Self { id: id.clone(), scatter, position: position.into(), stance, locked: own.locked },
            own.removed,
        ))
    }
}
