use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use limelight_derive::Keyed;
use limelight_world::{Finish, Material, Mesh, Slot, Texture, Wrap};

use crate::guess::{Clues, Role};
use crate::preview::{Stand, lit_card};
use crate::*;

const QUALITY: Quality = Quality { side: 64, samples: 4, directions: 256, corners: 8 };

/// A square of that half side, facing the camera.
fn square(half: f32, material: Material) -> Piece {
    let mut mesh = Mesh::default();
    let corners =
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| vec3(x, y, 0.0) * half);
    mesh.quad(corners, [Vec2::Y, Vec2::X], Finish::new([255; 3]));
    Piece::new(Keyed::new(mesh), material)
}

fn plain(color: Vec3) -> Material {
    Material { color, ..Material::default() }
}

fn mapped(slot: Slot, texel: impl Fn(Vec2) -> [u8; 4]) -> Material {
    let texels = (0..128 * 128)
        .map(|own| texel((vec2((own % 128) as f32, (own / 128) as f32) + 0.5) / 64.0 - 1.0));
    let mut material = Material { cutoff: CUTOFF, ..plain(Vec3::ONE) };
    material.maps[slot as usize] = Some(Keyed::new(Texture::square(128, texels.collect())));
    material
}

/// Green, with white where it is cut away.
fn disc() -> Piece {
    let material = mapped(Slot::Color, |at| {
        if at.length() < 0.9 { [0, 200, 102, 255] } else { [255, 255, 255, 0] }
    });
    Piece { subsurface: 1.0, ..square(0.8, material) }
}

/// At a point of the square.
fn at(map: &Texture, x: f32, y: f32) -> [u8; 4] {
    limelight_world::srgb::bytes(map.texel(vec2(x, -y) / 2.0 + 0.5, [Wrap::Clamp; 2]))
}

fn normal_at(card: &Card) -> Vec3 {
    Vec3::from_slice(&at(&card.normal, 0.0, 0.0).map(f32::from)) / 127.5 - 1.0
}

#[test]
fn the_camera_is_exact_and_edges_are_supersampled() {
    // Its left edge is a quarter of the way into a texel.
    let shift = Affine3A::from_translation(vec3(0.5 + 1.0 / 128.0, 0.5, -40.0));
    let card = Card::bake(&[square(0.5, plain(Vec3::X)).placed(shift)], QUALITY);
    let alphas = [(0.5, 0.5), (0.01, 0.5), (-0.01, 0.5), (0.5, -0.01), (0.99, 0.99)]
        .map(|(x, y)| at(&card.diffuse, x, y)[3]);
    assert_eq!((alphas, card.coverage), ([255, 191, 0, 0, 255], 0.25));
}

#[test]
fn alpha_cuts_leaves_and_shows_what_is_behind() {
    let behind = square(0.8, plain(Vec3::X)).placed(Affine3A::from_translation(Vec3::NEG_Z));
    let card = Card::bake(&[behind, disc()], QUALITY);
    assert_eq!(
        [at(&card.diffuse, 0.0, 0.0), at(&card.diffuse, 0.7, 0.7)],
        [[0, 200, 102, 255], [255, 0, 0, 255]]
    );
    assert_eq!(
        [at(&card.srs, 0.0, 0.0), at(&card.srs, 0.7, 0.7)],
        [[128, 153, 102, 255], [128, 153, 0, 255]]
    );
    let area = std::f32::consts::PI * 0.72 * 0.72 / 4.0;
    assert!((Card::bake(&[disc()], QUALITY).coverage - area).abs() < 0.005);
    assert!(extent(&[disc()]).unwrap()[1].abs_diff_eq(Vec2::splat(0.72), 0.01));
}

#[test]
fn colour_spreads_under_all_that_is_clear() {
    let card = Card::bake(&[square(0.1, plain(Vec3::Y))], Quality { side: 75, ..QUALITY });
    assert!(
        card.diffuse.bytes().iter().all(|own| own[..3] == [0, 255, 0])
            && at(&card.diffuse, 0.9, 0.9)[3] == 0
    );
}

#[test]
fn normals_take_in_the_turn_and_the_parts_own_map() {
    let turned = |piece: &Piece, turn: Quat| {
        normal_at(&Card::bake(&[piece.placed(Affine3A::from_quat(turn))], QUALITY))
    };
    let (flat, lean) = (square(0.9, plain(Vec3::ONE)), Quat::from_rotation_y(0.5));
    assert!(turned(&flat, lean).abs_diff_eq(lean * Vec3::Z, 0.01));
    let from_behind = Quat::from_rotation_y(0.5 + std::f32::consts::PI);
    assert!(turned(&flat, from_behind).abs_diff_eq(lean * Vec3::Z, 0.01));

    let (bumped, bump) =
        (square(0.9, mapped(Slot::Normal, |_| [166, 204, 222, 255])), vec3(0.3, 0.6, 0.74));
    let mut with_tangents = Mesh::clone(&bumped.mesh);
    with_tangents.vertices.iter_mut().for_each(|own| own.set_tangent(Vec3::X.extend(1.0)));
    for piece in [Piece { mesh: Keyed::new(with_tangents), ..bumped.clone() }, bumped] {
        let spin = Quat::from_rotation_z(1.0);
        assert!(turned(&piece, spin).abs_diff_eq(spin * bump, 0.02));
        assert!(
            turned(&Piece { flips_green: true, ..piece }, Quat::IDENTITY)
                .abs_diff_eq(bump.with_y(-0.6), 0.02)
        );
    }
}

/// A disc of radius r at a height h hides r² / (r² + h²) of the sky.
#[test]
fn occlusion_is_that_of_a_disc_overhead() {
    let tilt = Affine3A::from_rotation_y(1.0);
    let over = disc().placed(
        tilt * Affine3A::from_translation(Vec3::Z * 0.5) * Affine3A::from_scale(Vec3::splat(0.5)),
    );
    let card = Card::bake(
        &[square(0.3, plain(Vec3::ONE)).placed(tilt), over],
        Quality { side: 512, samples: 1, ..QUALITY },
    );
    let open = f32::from(at(&card.occlusion, 0.0, 0.0)[0]) / 255.0;
    assert!((open - 0.25 / (0.25 + 0.36 * 0.36)).abs() < 0.04, "{open}");
    assert_eq!(at(&Card::bake(&[disc()], QUALITY).occlusion, 0.0, 0.0)[0], 255);
}

#[test]
fn a_twig_keeps_its_coverage_in_every_level_and_stays_inside_its_outline() {
    let pieces =
        Twig::default().grow().map(|own| own.placed(Affine3A::from_translation(Vec3::NEG_Y * 0.5)));
    let card = Card::bake(&pieces, Quality::draft(256));
    let levels = card.diffuse_levels();
    assert!(levels.len() == 9 && card.coverage > 0.03);
    for level in &levels[..5] {
        let solid = level.iter().filter(|own| own[3] >= 128).count() as f32 / level.len() as f32;
        assert!((solid / card.coverage - 1.0).abs() < 0.1, "{solid} of {}", level.len());
    }
    assert!(card.outline.len() <= 8 && card.outline_share() < 0.3);
    for (index, _) in (0..).zip(&levels[0]).filter(|own| own.1[3] > 0) {
        let point = ((vec2((index % 256) as f32, (index / 256) as f32) + 0.5) / 128.0 - 1.0)
            * vec2(1.0, -1.0);
        let mut edges = card.outline.iter().zip(card.outline.iter().cycle().skip(1));
        assert!(edges.all(|(&a, &b)| (b - a).perp_dot(point - a) > 0.0));
    }
    assert!(card.mesh().triangles().all(|[a, b, c]| (b - a).cross(c - a).z > 0.0));
}

#[test]
fn light_from_behind_comes_through_leaves_alone() {
    let green = |piece: Piece, light_deg: f32| {
        at(
            &lit_card(&Card::bake(&[piece], QUALITY), Stand { turn_deg: 0.0, light_deg }, 16),
            0.0,
            0.0,
        )[1]
    };
    let bark = || Piece { subsurface: 0.0, ..disc() };
    assert_eq!(green(disc(), 0.0), green(bark(), 0.0));
    assert!(green(disc(), 180.0) > green(bark(), 180.0) + 50);
}

#[test]
fn textures_are_guessed_from_their_names() {
    let files = [
        "t/Bark_Oak_BaseColor.jpg",
        "t/Bark_Oak_NormalGL.jpg",
        "t/Bark_Oak_Roughness.jpg",
        "t/oak_color.png",
        "t/oak_n.tga",
        "t/LeafSet04_2K_Opacity.png",
        "t/ash_n.png",
    ];
    let guess = |role, name, diffuse| {
        guess::texture(
            files.into_iter(),
            role,
            &Clues { name, is_leaf: guess::is_leaf_name(name), diffuse },
        )
    };
    assert_eq!(guess(Role::Diffuse, "Trunk.001", None), Some(files[0]));
    assert_eq!(guess(Role::Normal, "anything", Some(files[0])), Some(files[1]));
    assert_eq!(guess(Role::Normal, "leaves", Some("sources/x/oak_color.png")), Some(files[4]));
    assert_eq!(guess(Role::Opacity, "foliage", None), Some(files[5]));
    assert_eq!(
        [guess(Role::Opacity, "leaves", Some(files[3])), guess(Role::Diffuse, "default", None)],
        [None; 2]
    );
    assert_eq!(
        ["branch_leaves", "Stem", "branch"].map(guess::is_leaf_name),
        [Some(true), Some(false), None]
    );
}

#[test]
fn normals_that_lie_in_their_faces_are_replaced() {
    let baked = |normal: Vec3| {
        let mut mesh = Mesh::clone(&square(0.5, plain(Vec3::ONE)).mesh);
        mesh.vertices.iter_mut().for_each(|own| own.set_normal(normal));
        normal_at(&Card::bake(&[Piece::new(Keyed::new(mesh), plain(Vec3::ONE))], Quality::draft(8)))
    };
    assert!(baked(vec3(0.6, 0.0, 0.8)).abs_diff_eq(vec3(0.6, 0.0, 0.8), 0.01));
    assert!(baked(vec3(0.96, 0.0, 0.28)).abs_diff_eq(Vec3::Z, 0.01));
}
