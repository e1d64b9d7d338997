use std::sync::Arc;

use glam::DVec3;
use limelight_derive::overrides::Placed;
use limelight_document::{Document, Id};
use limelight_geometry::{lift, millimetres, plan_direction};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Filled, LampOverride, LampRule, LampSettings};

/// An override finds a lamp on its own side of its own street this far off, and any other the second.
const SAME_SIDE_REACH_M: f64 = 20.0;
const REACH_M: f64 = 3.0;
/// A shorter pole carries its lantern on top, with no arm.
const ARM_FROM_HEIGHT_M: f64 = 5.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Rule,
    Fill,
    Import,
    Manual,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Mount {
    Pole,
    Wall,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lamp {
    /// `<rule>-<road>-<side><slot>` for a rule's lamp.
    pub id: Id,
    pub rule: Option<Id>,
    pub source: Source,
    /// The road or plaza that it lines, or its own id if it is mapped.
    pub lines: Id,
    /// `L` or `R` of the road's direction.
    pub side: char,
    /// The foot.
    pub position: DVec3,
    pub facing_deg: f64,
    pub height_m: f64,
    pub mount: Mount,
    /// How far it slid along the street to find a place.
    pub slid_m: f64,
    pub moved: bool,
    pub fill: Option<Arc<Filled>>,
}

impl Lamp {
    /// A lamp that no rule placed.
    pub(crate) fn loose(id: Id, source: Source, position: DVec3, height_m: f64) -> Self {
        let lines = id.clone();
        Self {
            id,
            rule: None,
            source,
            lines,
            side: 'R',
            position,
            facing_deg: 270.0,
            height_m,
            mount: Mount::Pole,
            slid_m: 0.0,
            moved: false,
            fill: None,
        }
    }

    pub fn arm_m(&self) -> f64 {
        match self.mount {
            Mount::Wall => 0.5,
            Mount::Pole if self.height_m >= ARM_FROM_HEIGHT_M => 1.5,
            Mount::Pole => 0.0,
        }
    }

    pub fn light_position(&self) -> DVec3 {
        millimetres(
            self.position + lift(plan_direction(self.facing_deg) * self.arm_m(), self.height_m),
        )
    }

    /// Lumens and kelvin. They are live, so they are looked up rather than derived.
    pub fn light(&self, document: &Document) -> (f64, f64) {
        let own = document.record::<LampOverride>(&self.id);
        let rule = self.rule.as_ref().and_then(|id| document.record::<LampRule>(id));
        let was = own.and_then(|own| own.was.as_ref()).filter(|was| was.rule.is_some());
        let (lumens, kelvin) = rule
            .map(|rule| (rule.lumens, rule.kelvin))
            .or(was.map(|was| (was.lumens, was.kelvin)))
            .unwrap_or_else(|| {
                let settings = document.settings::<LampSettings>();
                (settings.lumens, settings.kelvin)
            });
        (
            own.and_then(|own| own.lumens).unwrap_or(lumens),
            own.and_then(|own| own.kelvin).unwrap_or(kelvin),
        )
    }
}

impl Placed for Lamp {
    type Override = LampOverride;
    const STAGES: [&'static str; 4] =
        ["Indexing lamps", "Matching lamp overrides", "Overriding lamps", "Checking lamps"];
    const REACH_M: f64 = SAME_SIDE_REACH_M;

    fn id(&self) -> &Id {
        &self.id
    }

    fn rename(&mut self, id: Id) {
        self.id = id;
    }

    fn position(&self) -> DVec3 {
        self.position
    }

    fn anchor(correction: &LampOverride) -> Option<DVec3> {
        // A fill lamp that the artist has touched stands by itself, and the fill works round it.
        correction.anchor.filter(|_| correction.fill().is_none()).map(DVec3::from)
    }

    fn may_match(&self, id: &str, correction: &LampOverride, distance_m: f64) -> bool {
        let same_side = || {
            *self.id == *id
                || id.rsplit_once('-').is_some_and(|(road, slot)| {
                    slot.starts_with(self.side) && road.ends_with(&*self.lines)
                })
        };
        // A removal is about a place more than a lamp, and taking the wrong one is hard to notice.
        let along_m = if correction.removed && *self.id != *id {
            SAME_SIDE_REACH_M / 2.0
        } else {
            SAME_SIDE_REACH_M
        };
        distance_m < REACH_M || distance_m < along_m && same_side()
    }

    fn corrected(
        id: &Id,
        generated: Option<&Self>,
        correction: &LampOverride,
    ) -> Option<(Self, bool)> {
        let mut lamp = match (generated, &correction.was) {
            (Some(generated), _) => {
                Self { id: id.clone(), moved: correction.position.is_some(), ..generated.clone() }
            }
            (None, None) => Self::loose(
                id.clone(),
                Source::Manual,
                correction.place()?,
                LampSettings::default().height,
            ),
            (None, Some(was)) => {
                let source = if was.fill.is_some() { Source::Fill } else { Source::Manual };
                let lamp = Self::loose(id.clone(), source, correction.place()?, was.height);
                Self {
                    fill: was.fill.clone(),
                    moved: was.fill.is_some() && correction.position.is_some(),
                    rule: was.rule.clone(),
                    mount: was.mount,
                    facing_deg: was.facing_deg,
                    ..lamp
                }
            }
        };
        lamp.position = correction.position.map_or(lamp.position, DVec3::from);
        lamp.facing_deg = correction.facing_deg.unwrap_or(lamp.facing_deg);
        lamp.height_m = correction.height.unwrap_or(lamp.height_m);
        Some((lamp, correction.removed))
    }
}
