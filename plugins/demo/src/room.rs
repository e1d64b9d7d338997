//! The library itself: twelve bays on two storeys, under a dome.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::shop::{Shop, cut_corners, white};
use crate::{File, bay};

pub const FILE: File = ("library.glb", library);
/// The shelves' fronts.
pub const FRONT: f32 = -6.4;
const BACK: f32 = -6.68;
/// Half a bay's width, at the back.
const HALF: f32 = 1.8;
pub const GALLERY: f32 = 3.6;
const EAVES: f32 = 7.0;
const DOME_M: f32 = 6.5;
pub const OCULUS: Vec2 = vec2(1.0, 10.9);
/// A row of books reaches from the middle post to the side.
pub const ROW_M: [f32; 2] = [0.04, 1.5];
pub const SHELF_PITCH: f32 = 0.37;
pub const SHELVES: u32 = 7;

/// The height of the lowest shelf in each of a bay's cases. The first bay has the hearth, and every other a window above.
pub fn cases(number: u32) -> impl Iterator<Item = f32> {
    [(number != 0).then_some(0.56), number.is_multiple_of(2).then_some(GALLERY + 0.3)]
        .into_iter()
        .flatten()
}

fn library() -> Vec<u8> {
    let mut shop = Shop::default();
    shop.add("floor", Affine3A::IDENTITY, |mesh| {
        mesh.lathe(Vec3::ZERO, &[vec2(7.2, 0.0), Vec2::ZERO], 24, white());
        mesh.vertices.iter_mut().for_each(|own| own.uv = own.position.xz() / 14.0 + 0.5);
    });
    gallery(&mut shop);
    dome(&mut shop);
    for number in 0..12 {
        shop.frame = bay(number);
        shop.block("panelling", [-HALF, 0.0, BACK - 0.1], [HALF, EAVES, BACK]);
        let shelves = |first| (0..SHELVES).map(move |shelf| first + shelf as f32 * SHELF_PITCH);
        for height in cases(number).flat_map(shelves) {
            shop.block("wood", [-1.55, height - 0.03, BACK], [1.55, height, FRONT + 0.01]);
        }
        if number == 0 {
            hearth(&mut shop);
        } else {
            case(&mut shop, 0.0, 0.53);
        }
        if number % 2 == 0 {
            case(&mut shop, GALLERY, 0.27);
        } else {
            window(&mut shop);
        }
        shop.frame = bay(number) * Affine3A::from_rotation_y(PI / 12.0);
        column(&mut shop);
    }
    shop.glb()
}

fn case(shop: &mut Shop, floor: f32, plinth_m: f32) {
    let top = floor + plinth_m + SHELVES as f32 * SHELF_PITCH;
    shop.block("wood", [-HALF, floor, BACK], [HALF, floor + plinth_m, FRONT + 0.02]);
    shop.block("wood", [-HALF, top, BACK], [HALF, top + 0.5, FRONT + 0.03]);
    shop.block("brass", [-HALF, top + 0.03, BACK], [HALF, top + 0.05, FRONT + 0.04]);
    for (left, right) in [(-HALF, -1.52), (-0.03, 0.03), (1.52, HALF)] {
        shop.block("wood", [left, floor, BACK], [right, top, FRONT + 0.025]);
    }
    for left in [-1.45, -0.72, 0.06, 0.79] {
        shop.block(
            "wood",
            [left, floor + 0.1, FRONT],
            [left + 0.66, floor + plinth_m - 0.08, FRONT + 0.04],
        );
    }
}

fn hearth(shop: &mut Shop) {
    shop.block("damask", [-HALF, 0.0, BACK], [HALF, GALLERY, FRONT - 0.05]);
    shop.block("wood", [-HALF, 0.0, BACK], [HALF, 0.95, FRONT - 0.02]);
    shop.block("wood", [-HALF, 3.1, BACK], [HALF, GALLERY, FRONT + 0.03]);
    shop.block("soot", [-0.62, 0.0, BACK], [0.62, 0.95, FRONT]);
    for side in [-1.0, 1.0] {
        shop.block("stone", [0.6 * side, 0.0, BACK], [0.9 * side, 0.95, FRONT + 0.2]);
    }
    for (half, bottom, top, out) in [
        (0.92, 0.95, 1.15, 0.22),
        (0.98, 1.15, 1.2, 0.27),
        (1.06, 1.2, 1.26, 0.34),
        (1.1, 0.0, 0.05, 0.6),
    ] {
        shop.block("stone", [-half, bottom, BACK], [half, top, FRONT + out]);
    }
    // The portrait's frame: an oval moulding, turned and then stood up.
    let upright = Affine3A::from_translation(vec3(0.0, 2.12, FRONT - 0.05))
        * Affine3A::from_scale(vec3(1.0, 1.25, 1.0))
        * Affine3A::from_rotation_x(FRAC_PI_2);
    let own = shop.frame;
    shop.frame = own * upright;
    let moulding = [
        (0.6, 0.0),
        (0.61, 0.07),
        (0.57, 0.1),
        (0.545, 0.05),
        (0.51, 0.035),
        (0.5, 0.06),
        (0.48, 0.05),
        (0.475, 0.0),
    ];
    shop.turned("gilt", [0.0; 3], 72, &cut_corners(&moulding));
    for bead in 0..72 {
        let place = (Vec2::from_angle(bead as f32 * PI / 36.0) * 0.527).extend(0.048).xzy();
        shop.add("gilt", Affine3A::IDENTITY, |mesh| {
            mesh.ellipsoid(place, Vec2::splat(0.015), 8, white())
        });
    }
    shop.add("portrait", Affine3A::IDENTITY, |mesh| {
        mesh.lathe(Vec3::Y * 0.015, &[vec2(0.5, 0.0), Vec2::ZERO], 48, white());
        mesh.vertices.iter_mut().for_each(|own| own.uv = own.position.xz() + 0.5);
    });
    shop.frame = own;
}

fn window(shop: &mut Shop) {
    shop.block("stone", [-HALF, GALLERY, BACK], [HALF, EAVES, BACK + 0.05]);
    let (sill, spring, z) = (GALLERY + 0.75, GALLERY + 2.15, BACK + 0.06);
    for middle in [-0.62, 0.62] {
        let arch = |step: u8| {
            (vec2(middle, spring) + Vec2::from_angle(f32::from(step) * PI / 12.0) * 0.5).extend(z)
        };
        let rim: Vec<_> = (0..=12)
            .map(arch)
            .chain([vec3(middle - 0.5, sill, z), vec3(middle + 0.5, sill, z), arch(0)])
            .collect();
        shop.add("pane", Affine3A::IDENTITY, |mesh| {
            let vertex = |own: &Vec3| {
                limelight_world::Vertex::new(*own, Vec3::Z, vec2(own.x - middle, sill - own.y))
            };
            mesh.vertices.extend(rim.iter().map(vertex));
            mesh.indices.extend((1..14).flat_map(|corner| [0, corner, corner + 1]));
        });
        shop.bar("stone", 0.07, rim);
    }
}

/// Where two bays meet, with its rib of the dome and its bracket under the gallery.
fn column(shop: &mut Shop) {
    for (floor, height_m) in [(0.0, GALLERY - 0.3), (GALLERY, EAVES - GALLERY - 0.35)] {
        let foot = [0.0, floor, -6.5];
        shop.moulding(
            "stone",
            foot,
            16,
            &[(0.27, 0.0), (0.27, 0.3), (0.22, 0.34), (0.22, 0.4), (0.17, 0.44)],
        );
        shop.turned("marble", foot, 16, &[(0.17, 0.4), (0.17, 1.2), (0.145, height_m - 0.3)]);
        let capital = [
            (0.145, -0.36),
            (0.18, -0.34),
            (0.15, -0.3),
            (0.17, -0.14),
            (0.29, -0.04),
            (0.28, 0.0),
        ];
        shop.turned(
            "gilt",
            foot,
            16,
            &cut_corners(&capital.map(|(radius, rise)| (radius, height_m + rise))),
        );
    }
    let curl = |step: u8| {
        (vec2(-5.5, 2.55) + Vec2::from_angle(PI - f32::from(step) * PI / 16.0) * vec2(0.88, 0.78))
            .extend(0.0)
            .zyx()
    };
    shop.bar("brass", 0.025, (0..=8).map(curl));
    shop.bar(
        "stone",
        0.13,
        (0..=14)
            .map(|step| dome_at(f32::from(step as u8) / 14.0))
            .map(|own| vec3(0.0, own.y, -own.x)),
    );
}

/// A radius and a height, from the eaves at 0 to the oculus at 1.
fn dome_at(share: f32) -> Vec2 {
    let last = (OCULUS.x / DOME_M).acos();
    vec2(
        DOME_M * (share * last).cos(),
        EAVES + (OCULUS.y - EAVES) * (share * last).sin() / last.sin(),
    )
}

fn dome(shop: &mut Shop) {
    let profile: Vec<_> = (0..=20_u8).rev().map(|step| dome_at(f32::from(step) / 20.0)).collect();
    shop.add("vault", Affine3A::IDENTITY, |mesh| {
        mesh.lathe(Vec3::ZERO, &profile, 48, white());
        mesh.vertices.iter_mut().for_each(|own| {
            own.uv = own.position.xz() * (0.04 + (OCULUS.y - own.position.y) * 0.009) * 0.99 + 0.5
        });
    });
    let cornice = [
        (6.9, 0.05),
        (6.05, 0.05),
        (6.05, -0.06),
        (6.15, -0.1),
        (6.15, -0.2),
        (6.3, -0.26),
        (6.3, -0.36),
        (6.9, -0.36),
    ];
    shop.moulding("stone", [0.0, EAVES, 0.0], 48, &cornice);
    shop.moulding(
        "gilt",
        [0.0, OCULUS.y, 0.0],
        48,
        &[(1.0, 0.4), (0.95, -0.12), (1.1, -0.2), (1.3, -0.12), (1.35, 0.0)],
    );
    shop.moulding("pane", [0.0, OCULUS.y + 0.4, 0.0], 24, &[(0.0, 0.0), (1.05, 0.0)]);
}

fn gallery(shop: &mut Shop) {
    let deck = [
        (6.95, 0.0),
        (5.35, 0.0),
        (5.35, -0.06),
        (5.42, -0.09),
        (5.42, -0.22),
        (5.5, -0.28),
        (6.95, -0.28),
    ];
    shop.moulding("wood", [0.0, GALLERY, 0.0], 60, &deck);
    shop.moulding(
        "brass",
        [0.0, GALLERY, 0.0],
        60,
        &[(5.43, -0.14), (5.4, -0.14), (5.4, -0.17), (5.43, -0.17)],
    );
    shop.moulding(
        "wood",
        [0.0, GALLERY + 0.9, 0.0],
        60,
        &[(5.42, 0.0), (5.54, 0.0), (5.53, 0.06), (5.43, 0.06), (5.42, 0.0)],
    );
    let baluster = [(0.03, 0.0), (0.016, 0.1), (0.038, 0.25), (0.013, 0.6), (0.022, 0.9)];
    for post in 0..156 {
        let place = Vec2::from_angle(post as f32 * PI / 78.0) * 5.48;
        shop.turned("wood", [place.x, GALLERY, place.y], 6, &baluster);
    }
}
