//! How a surface with no material looks. `patterns.wgsl` has the same numbers.

use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use crate::{Instance, Pattern, Vertex, srgb};

const GLASS: Vec3 = vec3(0.035, 0.05, 0.07);
const GLASS_GLOSS: f32 = 0.85;

/// Linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub albedo: Vec3,
    pub gloss: f32,
    /// Luminances: at all times, and more at night.
    pub glow: Vec3,
    pub night_glow: Vec3,
}

impl Vertex {
    /// Of the brightest room.
    pub const WINDOW_CD_PER_M2: Vec3 = vec3(2.1, 1.35, 0.6);

    pub fn is_facade(&self) -> bool {
        self.finish[0] == Pattern::Facade as u8
    }

    pub fn is_pane(&self) -> bool {
        self.finish[0] == Pattern::Pane as u8
    }

    /// With its pattern averaged out.
    pub fn mean_paint(&self, instance: &Instance) -> Paint {
        self.paint(instance, |duty| (duty.element_product(), 1.1, 0.1))
    }

    pub fn paint_at(&self, instance: &Instance, uv: Vec2) -> Paint {
        self.paint(instance, |duty| {
            let room = hash(uv.floor() + f32::from(self.finish[3]) * vec2(37.0, 11.0));
            let is_glass = (uv - uv.floor() - 0.5).abs().cmplt(duty / 2.0).all();
            (is_glass.into(), 0.6 + room, if room >= 0.84 { (room - 0.78) * 4.5 } else { 0.0 })
        })
    }

    /// From the share of a bay and a storey that is window, `window` gives the share of glass, its
    /// shade, and how brightly it is lit.
    fn paint(&self, instance: &Instance, window: impl Fn(Vec2) -> (f32, f32, f32)) -> Paint {
        let color = srgb::color_to_linear(self.srgb);
        let wall = Paint {
            albedo: color * instance.tint,
            gloss: instance.gloss,
            glow: instance.glow * f32::from(self.glows()),
            night_glow: Vec3::ZERO,
        };
        if self.is_pane() {
            Paint { albedo: color, gloss: GLASS_GLOSS, night_glow: instance.glow, ..wall }
        } else if self.is_facade() {
            let shares = (f32::from(self.finish[3]) * vec2(0.173, 0.311)).fract();
            let (glass, shade, lit) = window(vec2(0.42, 0.46) + vec2(0.42, 0.16) * shares);
            Paint {
                albedo: wall.albedo.lerp(GLASS * shade, glass),
                gloss: glass * GLASS_GLOSS,
                night_glow: Self::WINDOW_CD_PER_M2 * lit * glass,
                ..wall
            }
        } else {
            wall
        }
    }
}

fn hash(cell: Vec2) -> f32 {
    let mixed = cell.as_ivec2().as_uvec2().wrapping_mul(UVec2::new(1_597_334_677, 3_812_015_801));
    ((mixed.x ^ mixed.y).wrapping_mul(1_597_334_677) >> 8) as f32 / 16_777_216.0
}
