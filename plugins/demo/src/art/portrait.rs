//! A silhouette in profile, which burns away to the same head full of stars.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{noise, picture, ramp, stars};
use crate::shop::cut_corners;

/// In hundredths of the picture, from the breast up over the face and down the back.
const PROFILE: [(f32, f32); 49] = [
    (24.0, 102.0),
    (27.0, 88.0),
    (36.0, 78.0),
    (44.5, 71.0),
    (45.0, 64.0),
    (42.5, 58.0),
    (39.0, 57.2),
    (34.0, 58.2),
    (31.2, 56.6),
    (31.8, 54.0),
    (31.9, 52.8),
    (29.9, 51.8),
    (30.3, 50.8),
    (31.6, 50.3),
    (29.3, 49.5),
    (29.8, 48.3),
    (30.4, 46.8),
    (28.6, 46.2),
    (26.2, 45.2),
    (27.2, 43.2),
    (30.0, 39.5),
    (30.8, 37.6),
    (29.8, 35.5),
    (30.4, 31.0),
    (32.0, 27.0),
    (30.2, 25.5),
    (31.5, 21.5),
    (38.0, 17.5),
    (47.0, 15.5),
    (56.0, 17.0),
    (61.0, 20.0),
    (63.5, 16.5),
    (71.0, 16.0),
    (77.5, 21.0),
    (78.0, 28.0),
    (73.5, 33.0),
    (69.0, 33.0),
    (69.0, 39.0),
    (65.5, 46.0),
    (60.5, 51.0),
    (58.5, 54.0),
    (58.0, 60.0),
    (60.0, 67.0),
    (66.0, 73.0),
    (73.0, 80.0),
    (77.0, 90.0),
    (78.0, 102.0),
    (50.0, 106.0),
    (24.0, 102.0),
];
/// The oval is this much higher than it is wide.
const STRETCH: Vec2 = vec2(1.0, 1.25);

/// `paint` is also given the distance from the outline, which is negative inside.
pub fn painting(paint: fn(Vec2, f32) -> Vec3) -> Vec<u8> {
    let outline: Vec<_> =
        cut_corners(&PROFILE).into_iter().map(|own| Vec2::from(own) / 100.0 * STRETCH).collect();
    picture([560, 700], |uv| {
        let (point, mut nearest, mut sign) = (uv * STRETCH, f32::MAX, 1.0);
        for pair in outline.windows(2) {
            let (edge, offset) = (pair[1] - pair[0], point - pair[0]);
            nearest = nearest.min(
                (offset - edge * (offset.dot(edge) / edge.length_squared()).clamp(0.0, 1.0))
                    .length_squared(),
            );
            if (pair[0].y > point.y) != (pair[1].y > point.y)
                && offset.x < edge.x * offset.y / edge.y
            {
                sign = -sign;
            }
        }
        paint(uv, nearest.sqrt() * sign)
    })
}

pub fn by_day(uv: Vec2, distance: f32) -> Vec3 {
    let age = ramp(0.15, 0.62, (uv - 0.5).length() + 0.07 * noise(uv, Vec2::splat(6.0), 4));
    let paper = vec3(0.88, 0.79, 0.6).lerp(vec3(0.5, 0.36, 0.2), age);
    let from_crown = (uv - vec2(0.69, 0.25)) * STRETCH;
    let hair = ramp(0.72, 0.95, (from_crown.to_angle() * 34.0 + from_crown.length() * 26.0).sin())
        * ramp(0.0, 0.05, (uv - vec2(0.37, 0.27)).dot(vec2(0.72, -0.69)))
        * ramp(-0.004, -0.016, distance);
    let along = (uv.x - 0.445) / 0.021;
    let pearl =
        vec2((along.fract() - 0.5) * 0.021, (uv.y - 0.705 + 0.0012 * along * along) * STRETCH.y)
            .length();
    let jewels = (ramp(0.0095, 0.007, pearl) * f32::from((0.0..7.0).contains(&along))).max(ramp(
        0.012,
        0.009,
        ((uv - vec2(0.505, 0.485)) * STRETCH).length(),
    ));
    let ink = vec3(0.09, 0.07, 0.07)
        .lerp(vec3(0.7, 0.52, 0.25), 0.45 * hair)
        .lerp(vec3(0.9, 0.84, 0.7), jewels);
    paper.lerp(ink, ramp(0.0015, -0.0015, distance))
}

pub fn by_night(uv: Vec2, distance: f32) -> Vec3 {
    let point = uv * STRETCH;
    let cloud = ramp(-0.4, 0.9, noise(uv, Vec2::splat(4.0), 4));
    let sky = vec3(0.1, 0.2, 0.5).lerp(vec3(0.3, 0.62, 0.8), cloud * ramp(0.0, 1.1, uv.y));
    let disc = |center: Vec2, radius: f32| ramp(0.002, -0.002, point.distance(center) - radius);
    let moon = disc(vec2(0.49, 0.39), 0.085) * (1.0 - disc(vec2(0.52, 0.37), 0.075));
    let inside = sky.lerp(
        vec3(1.0, 0.95, 0.78),
        (moon + stars(point, 15.0, 0.7) + 0.7 * stars(point, 43.0, 0.35)).min(1.0),
    );
    let rays = ramp(0.5, 1.0, ((point - vec2(0.5, 0.45)).to_angle() * 48.0).sin())
        * ramp(0.24, 0.0, distance);
    let outside = vec3(0.05, 0.05, 0.08).lerp(vec3(0.7, 0.52, 0.22), 0.55 * rays);
    outside
        .lerp(inside, ramp(0.0015, -0.0015, distance))
        .lerp(vec3(1.0, 0.85, 0.5), ramp(0.004, 0.0015, distance.abs()))
}

/// It spreads from the brow, raggedly.
pub fn burn(uv: Vec2) -> Vec3 {
    Vec3::splat(0.12 + 1.2 * uv.distance(vec2(0.45, 0.36)) + 0.16 * noise(uv, Vec2::splat(6.0), 4))
}
