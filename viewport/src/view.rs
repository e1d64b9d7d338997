use glam::{Mat4, UVec2, vec2};
use limelight_world::Camera;

/// The part of a picture that one set of targets holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub picture_size: UVec2,
    /// The top left, in the picture's pixels.
    pub corner: UVec2,
    /// In the targets' pixels.
    pub size: UVec2,
    /// The picture's pixels along one of the targets'. A power of two.
    pub scale: u32,
}

impl View {
    pub fn whole(picture_size: UVec2) -> Self {
        Self::shrunk(picture_size, 1)
    }

    pub fn shrunk(picture_size: UVec2, scale: u32) -> Self {
        Self {
            picture_size,
            corner: UVec2::ZERO,
            size: picture_size.map(|side| side.div_ceil(scale)),
            scale,
        }
    }

    pub fn aspect(&self) -> f32 {
        self.picture_size.x as f32 / self.picture_size.y as f32
    }

    /// The distance to what is in a corner of the picture, for each metre of its depth.
    pub fn corner_stretch(&self, camera: &Camera) -> f32 {
        ((camera.fov_deg.to_radians() / 2.0).tan() * self.aspect().hypot(1.0)).hypot(1.0)
    }

    pub fn clip_from_relative(&self, camera: &Camera) -> Mat4 {
        let whole = self.picture_size.as_vec2();
        let half = (self.size * self.scale).as_vec2() / whole;
        let center = (self.corner.as_vec2() / whole * 2.0 + half - 1.0) * vec2(1.0, -1.0);
        Mat4::from_scale(half.recip().extend(1.0))
            * Mat4::from_translation(-center.extend(0.0))
            * camera.clip_from_relative(self.aspect())
    }
}
