//! Tells from a few rays whether a point is inside something.

use super::Faces;
use crate::rays::MISS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Sky,
    Front,
    /// Of a face that has only one side.
    Back,
}

impl Faces<'_> {
    pub fn sight(&self, side: u32) -> Sight {
        match side {
            MISS => Sight::Sky,
            _ if side.is_multiple_of(2) || self.all[side as usize / 2].is_double_sided() => {
                Sight::Front
            }
            _ => Sight::Back,
        }
    }
}

/// How many rays saw each [`Sight`].
#[derive(Clone, Copy, Default)]
pub struct Enclosure([u8; 3]);

impl Enclosure {
    pub fn add(&mut self, sight: Sight) {
        self.0[sight as usize] += 1;
    }

    pub fn share(self, sight: Sight) -> f32 {
        f32::from(self.0[sight as usize]) / f32::from(self.0.iter().sum::<u8>().max(1))
    }

    /// A building has no floor of its own, so nearly half of what is seen in it can be the ground's front.
    pub fn is_sealed_inside(self) -> bool {
        self.0[Sight::Sky as usize] == 0 && self.share(Sight::Back) > 0.33
    }

    /// Also in a shell with holes. Under a one-sided awning, at most half is its back.
    pub fn is_inside(self) -> bool {
        self.is_sealed_inside() || self.share(Sight::Back) > 0.7
    }
}
