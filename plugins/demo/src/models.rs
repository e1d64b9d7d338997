//! The things that stand in the library.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use limelight_geometry::Random;
use limelight_world::Vertex;

use crate::File;
use crate::room::OCULUS;
use crate::shop::{Shop, cut_corners, white};

pub const DESK_TOP: f32 = 0.8;
pub const STICK_M: f32 = 0.13;
/// A sconce's cups, from where it is fixed.
pub const CUPS: [[f32; 3]; 3] = [[-0.2, 0.1, 0.24], [0.0, 0.17, 0.34], [0.2, 0.1, 0.24]];

pub const FILES: [File; 14] = [
    ("book.glb", || made(book)),
    ("desk.glb", || made(desk)),
    ("sconce.glb", || made(sconce)),
    ("platform.glb", || made(platform)),
    ("hourglass.glb", || made(hourglass)),
    ("candle.glb", || made(candle)),
    ("flame.glb", || made(flame)),
    ("stick.glb", || {
        turned(&[
            (0.0, 0.0),
            (0.06, 0.0),
            (0.058, 0.012),
            (0.016, 0.02),
            (0.007, 0.04),
            (0.02, 0.06),
            (0.006, 0.085),
            (0.012, 0.112),
            (0.04, 0.122),
            (0.036, STICK_M),
            (0.0, STICK_M),
        ])
    }),
    ("flask.glb", || {
        turned(&[
            (0.0, 0.0),
            (0.045, 0.0),
            (0.085, 0.05),
            (0.065, 0.115),
            (0.014, 0.14),
            (0.014, 0.22),
            (0.022, 0.235),
        ])
    }),
    ("bottle.glb", || {
        turned(&[
            (0.0, 0.0),
            (0.04, 0.0),
            (0.04, 0.02),
            (0.04, 0.15),
            (0.04, 0.19),
            (0.013, 0.21),
            (0.012, 0.27),
            (0.018, 0.28),
            (0.014, 0.29),
        ])
    }),
    ("goblet.glb", || {
        turned(&[
            (0.0, 0.0),
            (0.04, 0.0),
            (0.005, 0.012),
            (0.004, 0.04),
            (0.012, 0.05),
            (0.004, 0.06),
            (0.006, 0.08),
            (0.048, 0.1),
            (0.042, 0.15),
            (0.036, 0.175),
        ])
    }),
    ("shade.glb", || {
        turned(&[
            (0.05, 0.0),
            (0.052, 0.03),
            (0.085, 0.08),
            (0.085, 0.17),
            (0.05, 0.25),
            (0.048, 0.3),
            (0.058, 0.32),
        ])
    }),
    ("beam.glb", || {
        made(|shop| shop.turned("air", [0.0; 3], 48, &[(2.3, 0.0), (0.9 * OCULUS.x, OCULUS.y)]))
    }),
    ("mote.glb", || {
        made(|shop| {
            shop.add("dust", Affine3A::IDENTITY, |mesh| {
                mesh.ellipsoid(Vec3::ZERO, Vec2::ONE, 6, white())
            })
        })
    }),
];

fn made(build: impl FnOnce(&mut Shop)) -> Vec<u8> {
    let mut shop = Shop::default();
    build(&mut shop);
    shop.glb()
}

fn turned(profile: &[(f32, f32)]) -> Vec<u8> {
    made(|shop| shop.turned("surface", [0.0; 3], 32, &cut_corners(profile)))
}

/// It fills a unit cube behind its spine, on which the texture coordinates run from 0 to 1.
fn book(shop: &mut Shop) {
    shop.add("cover", Affine3A::IDENTITY, |mesh| {
        let round = [
            (-0.5, -1.0, -3.0),
            (-0.5, -0.06, -0.05),
            (-0.3, -0.012, 0.22),
            (0.0, 0.0, 0.5),
            (0.3, -0.012, 0.78),
            (0.5, -0.06, 1.05),
            (0.5, -1.0, 4.0),
        ];
        for (x, z, u) in round {
            // Tilted as they will be once the book is scaled to be four times as deep as it is thick.
            let normal =
                if z < -0.5 { Vec3::X * x } else { vec3(x * 0.6, 0.0, 1.1 - 1.9 * f32::abs(x)) };
            mesh.vertices
                .extend([0.0, 1.0].map(|y| Vertex::new(vec3(x, y, z), normal, vec2(u, 1.0 - y))));
        }
        mesh.indices
            .extend((0..6).flat_map(|side| [0, 2, 3, 0, 3, 1].map(|corner| 2 * side + corner)));
    });
    shop.add("pages", Affine3A::IDENTITY, |mesh| {
        let face = |[a, b]: [(f32, f32); 2]| {
            [vec3(-0.5, a.0, a.1), vec3(0.5, a.0, a.1), vec3(0.5, b.0, b.1), vec3(-0.5, b.0, b.1)]
        };
        for edge in [
            [(0.98, -0.02), (0.98, -0.98)],
            [(0.98, -0.98), (0.02, -0.98)],
            [(0.02, -0.98), (0.02, -0.02)],
        ] {
            mesh.quad(face(edge), [Vec2::ZERO, Vec2::ONE], white());
        }
    });
}

fn desk(shop: &mut Shop) {
    shop.block("wood", [-1.0, DESK_TOP - 0.045, -0.48], [1.0, DESK_TOP, 0.48]);
    shop.block("wood", [-0.9, 0.62, -0.4], [0.9, DESK_TOP - 0.045, 0.4]);
    let leg = cut_corners(&[
        (0.04, 0.0),
        (0.02, 0.08),
        (0.03, 0.2),
        (0.075, 0.45),
        (0.02, 0.54),
        (0.05, 0.63),
    ]);
    for (x, z) in [(-0.85, -0.35), (0.85, -0.35), (-0.85, 0.35), (0.85, 0.35)] {
        shop.turned("wood", [x, 0.0, z], 12, &leg);
    }
}

fn sconce(shop: &mut Shop) {
    shop.add("brass", Affine3A::IDENTITY, |mesh| {
        mesh.ellipsoid(Vec3::ZERO, vec2(0.045, 0.11), 10, white())
    });
    for cup in CUPS.map(Vec3::from) {
        let arm = |step: u8| {
            let share = f32::from(step) / 6.0;
            (cup * (share * FRAC_PI_2).sin())
                .with_y(cup.y * share - 0.6 * share * share * (1.0 - share) * 1.4)
        };
        shop.bar("brass", 0.008, (0..=6).map(arm));
        shop.turned(
            "brass",
            cup.into(),
            10,
            &[(0.0, -0.025), (0.014, -0.015), (0.04, 0.0), (0.0, 0.0)],
        );
    }
}

/// A metre high, to be scaled down.
fn candle(shop: &mut Shop) {
    let wax = [
        (0.016, 0.0),
        (0.0155, 0.3),
        (0.015, 0.55),
        (0.015, 0.75),
        (0.015, 0.9),
        (0.0155, 0.98),
        (0.013, 1.0),
        (0.0, 0.98),
    ];
    shop.turned("wax", [0.0; 3], 16, &wax);
    shop.turned("wick", [0.0; 3], 5, &[(0.001, 0.98), (0.001, 1.09), (0.0, 1.1)]);
}

fn flame(shop: &mut Shop) {
    let corners = [(-0.02, -0.004), (0.02, -0.004), (0.02, 0.076), (-0.02, 0.076)]
        .map(|(x, y)| vec3(x, y, 0.0));
    shop.add("fire", Affine3A::IDENTITY, |mesh| mesh.quad(corners, [Vec2::Y, Vec2::X], white()));
}

fn hourglass(shop: &mut Shop) {
    let bulbs = [
        (0.02, 0.012),
        (0.05, 0.03),
        (0.045, 0.085),
        (0.0, 0.115),
        (0.0, 0.125),
        (0.045, 0.155),
        (0.05, 0.21),
        (0.02, 0.228),
    ];
    shop.turned(
        "glass",
        [0.0; 3],
        28,
        &cut_corners(&bulbs.map(|(radius, height): (f32, f32)| (radius.max(0.004), height))),
    );
    shop.turned(
        "sand",
        [0.0; 3],
        20,
        &[
            (0.02, 0.013),
            (0.041, 0.034),
            (0.001, 0.06),
            (0.001, 0.125),
            (0.034, 0.158),
            (0.0, 0.152),
        ],
    );
    for height in [0.0, 0.228] {
        shop.moulding(
            "brass",
            [0.0, height, 0.0],
            24,
            &[(0.0, 0.0), (0.066, 0.0), (0.066, 0.012), (0.0, 0.012)],
        );
    }
    for post in 0..3_u8 {
        let place = Vec2::from_angle(f32::from(post) * TAU / 3.0) * 0.058;
        shop.bar("brass", 0.004, [0.0, 0.23].map(|height| vec3(place.x, height, place.y)));
    }
}

/// Its deck is at zero, over a root of broken stone.
fn platform(shop: &mut Shop) {
    let deck = [
        (0.9, -0.26),
        (1.1, -0.2),
        (1.1, -0.14),
        (1.18, -0.1),
        (1.18, 0.0),
        (0.85, 0.0),
        (0.85, 0.07),
        (0.55, 0.07),
        (0.55, 0.14),
        (0.0, 0.14),
    ];
    shop.moulding("stone", [0.0; 3], 64, &deck);
    shop.moulding(
        "gilt",
        [0.0; 3],
        64,
        &[(1.17, -0.075), (1.195, -0.07), (1.195, -0.03), (1.17, -0.025)],
    );
    let pedestal = [
        (0.26, 0.14),
        (0.24, 0.19),
        (0.07, 0.24),
        (0.04, 0.36),
        (0.1, 0.44),
        (0.03, 0.5),
        (0.05, 0.56),
        (0.16, 0.62),
    ];
    shop.turned("gilt", [0.0; 3], 32, &cut_corners(&pedestal));
    let mut random = Random::named("root");
    for shard in 0..70_u8 {
        let share = f32::from(shard) / 70.0;
        let place = Vec2::from_angle(f32::from(shard) * 2.4) * 0.88 * share.sqrt();
        let drop_m = 0.1
            + (1.0 - share.sqrt()) * random.between(0.5, 1.05) as f32
            + random.between(0.0, 0.12) as f32;
        shop.moulding(
            "rock",
            [place.x, -0.22, place.y],
            5,
            &[(0.0, -drop_m - 0.08), (0.09, -drop_m), (0.15, 0.0)],
        );
    }
}
