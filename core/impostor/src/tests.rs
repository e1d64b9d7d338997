use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, vec2, vec3};
use limelight_derive::Keyed;
use limelight_geometry::Random;
use limelight_world::library::Shape;
use limelight_world::{Finish, Instance, Mesh, Pattern, Texels};

use crate::picture::{self, Likeness, View};
use crate::soup::{Soup, normal_of};
use crate::{Atlas, Faces, Impostor, Maps, Recipe, simplify};

const RECIPE: Recipe =
    Recipe { budget: 5000, relief_m: 0.1, keeps_panes: true, is_grounded: true, scale: 1.0 };
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn placed(matrix: Affine3A, build: impl FnOnce(&mut Mesh)) -> Faces {
    let mut mesh = Mesh::default();
    build(&mut mesh);
    let mut instance = Instance::at(matrix);
    instance.glow = vec3(4.0, 2.0, 0.0);
    Faces::new(vec![Shape {
        mesh_bounds: mesh.bounds(),
        mesh: Keyed::new(mesh),
        material: None,
        instance,
    }])
}

fn faces(build: impl FnOnce(&mut Mesh)) -> Faces {
    placed(Affine3A::IDENTITY, build)
}

fn block(mesh: &mut Mesh, min: Vec3, max: Vec3, srgb: [u8; 3]) {
    mesh.cuboid(min.midpoint(max), max - min, Finish::new(srgb));
}

/// Facing +Z.
fn sheet(mesh: &mut Mesh, min: Vec2, max: Vec2, z: f32, finish: Finish) {
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
    mesh.quad(corners.map(|own| own.extend(z)), [Vec2::ZERO; 2], finish);
}

fn area(made: &Impostor) -> f32 {
    made.near.triangles().map(|own| normal_of(own).length() / 2.0).sum()
}

#[test]
fn a_wall_of_loose_overlapping_bricks_is_its_outline_and_its_hole() {
    let turned =
        Affine3A::from_rotation_translation(Quat::from_rotation_y(0.6), vec3(40.0, 0.0, -7.0));
    for matrix in [Affine3A::IDENTITY, turned, Affine3A::from_scale(vec3(-1.0, 1.0, 1.0))] {
        let mut random = Random::named("bricks");
        let wall = placed(matrix, |mesh| {
            for row in 0..10_u8 {
                let y = f32::from(row);
                let runs: &[[f32; 2]] = if (4..7).contains(&row) {
                    &[[0.0, 8.0], [12.0, 20.0]]
                } else {
                    &[[0.0, 20.0]]
                };
                for &[mut x, end] in runs {
                    while x < end {
                        let next = x + random.between(0.5, 2.0) as f32;
                        // Each laps the next, or falls short of it by a hair.
                        let right = (next + random.pick([0.2, 0.0, -0.0005])).min(end);
                        sheet(mesh, vec2(x, y), vec2(right, y + 1.0), 0.0, Finish::default());
                        x = next;
                    }
                }
            }
        });
        let made = Impostor::new(&wall, RECIPE);
        assert!(made.source_triangles > 250);
        assert_eq!(made.near.triangle_count(), 8);
        assert!((area(&made) - 188.0).abs() < 0.1, "{}", area(&made));
        assert!(made.near.triangles().all(|own| normal_of(own).dot(matrix.z_axis.into()) > 0.0));
    }
}

#[test]
fn rooms_party_walls_and_the_floor_go_but_what_shows_through_an_arch_stays() {
    let houses = faces(|mesh| {
        block(mesh, Vec3::ZERO, vec3(10.0, 8.0, 6.0), RED);
        block(mesh, Vec3::X * 10.0, vec3(20.0, 8.0, 6.0), RED);
        mesh.ellipsoid(vec3(5.0, 4.0, 3.0), Vec2::ONE, 24, Finish::default());
    });
    let made = Impostor::new(&houses, RECIPE);
    assert_eq!(made.near.triangle_count(), 10);
    assert!((area(&made) - (120.0 + 2.0 * 8.0 * 26.0)).abs() < 0.1);
    assert_eq!(
        Impostor::new(&houses, Recipe { is_grounded: false, ..RECIPE }).near.triangle_count(),
        12
    );

    let arch = faces(|mesh| {
        block(mesh, Vec3::ZERO, vec3(4.0, 5.0, 12.0), RED);
        block(mesh, Vec3::X * 7.0, vec3(11.0, 5.0, 12.0), RED);
        block(mesh, Vec3::Y * 5.0, vec3(11.0, 8.0, 12.0), RED);
    });
    let made = Impostor::new(&arch, RECIPE);
    let has = |x: f32, way: Vec3| {
        made.near
            .triangles()
            .any(|own| (own[0].x - x).abs() < 0.01 && normal_of(own).normalize().dot(way) > 0.99)
    };
    assert!(
        has(4.0, Vec3::X)
            && has(7.0, Vec3::NEG_X)
            && has(0.0, Vec3::NEG_Y) | has(11.0, Vec3::NEG_Y)
    );
}

/// With twelve plaques on its front.
fn studded(depth_m: f32, finish: Finish) -> Faces {
    faces(|mesh| {
        block(mesh, vec3(0.0, 0.0, -20.0), vec3(30.0, 20.0, 0.0), RED);
        for place in (0..12_u8)
            .map(|own| vec2(f32::from(own % 4) * 7.0 + 4.0, f32::from(own / 4) * 6.0 + 4.0))
        {
            mesh.cuboid(place.extend(0.0), vec3(3.0, 3.0, 2.0 * depth_m), finish);
        }
    })
}

#[test]
fn deep_relief_stays_and_shallow_relief_is_painted_but_for_its_panes() {
    let (matt, glass) = (Finish::new(BLUE), Finish::new(BLUE).pattern(Pattern::Pane));
    let count = |faces: Faces, recipe| {
        let made = Impostor::new(&faces, recipe);
        [made.near.triangle_count(), made.near.pane_triangle_count(), made.distant.triangle_count()]
    };
    assert_eq!(count(studded(0.3, matt), RECIPE), [10 + 12 * 10, 0, 10]);
    assert_eq!(count(studded(0.05, matt), RECIPE), [10, 0, 10]);
    assert_eq!(count(studded(0.05, glass), RECIPE), [10 + 12 * 2, 12 * 2, 10]);
    assert_eq!(count(studded(0.05, glass), Recipe { keeps_panes: false, ..RECIPE }), [10, 0, 10]);
    // Relief is given up before a wall is bent, and panes before a budget is broken.
    assert_eq!(count(studded(0.3, glass), Recipe { budget: 40, ..RECIPE }), [34, 24, 10]);
    assert_eq!(count(studded(0.3, glass), Recipe { budget: 20, ..RECIPE }), [10, 0, 10]);
}

#[test]
fn a_dome_and_a_heap_of_scraps_keep_any_budget() {
    let dome =
        faces(|mesh| mesh.ellipsoid(Vec3::Y * 10.0, Vec2::splat(10.0), 96, Finish::default()));
    let mut random = Random::named("scraps");
    let scraps = faces(|mesh| {
        let mut point = || Vec3::from([0; 3].map(|_| random.between(0.0, 9.0) as f32));
        (0..300).for_each(|_| {
            mesh.quad([point(), point(), point(), point()], [Vec2::ZERO; 2], Finish::default())
        });
    });
    for (source, budget) in
        [&dome, &scraps].into_iter().flat_map(|own| [12, 100, 500].map(|budget| (own, budget)))
    {
        let made = Impostor::new(source, Recipe { budget, is_grounded: false, ..RECIPE });
        assert!(
            (1..=budget).contains(&made.near.triangle_count()),
            "{budget}: {}",
            made.near.triangle_count()
        );
    }
    let made = Impostor::new(&dome, Recipe { budget: 1000, is_grounded: false, ..RECIPE });
    assert!(Likeness::new(&dome, &made.bare(&made.near), 128, true).silhouette > 0.98);
    for empty in
        [faces(|_| {}), faces(|mesh| mesh.quad([Vec3::ONE; 4], [Vec2::ZERO; 2], Finish::default()))]
    {
        assert_eq!(Impostor::new(&empty, RECIPE).near.triangle_count(), 0);
    }
}

#[test]
fn sewing_closes_t_junctions() {
    let cube = faces(|mesh| block(mesh, Vec3::ZERO, Vec3::ONE, RED));
    let mut triangles: Vec<_> = cube.all.iter().map(|own| own.corners).collect();
    let [a, b, c] = triangles.remove(0);
    let (near, far) = (a.lerp(b, 0.3), a.lerp(b, 0.8));
    triangles.extend([[a, near, c], [near, far, c], [far, b, c]]);
    let sewn = simplify::sewn(&Soup::new(1e-4, triangles.into_iter().map(|own| (own, false))));
    let edges: Vec<_> = sewn.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    assert!(sewn.len() == 16 && edges.iter().all(|&[from, to]| edges.contains(&[to, from])));
}

#[test]
fn likeness_is_the_share_that_two_outlines_have_in_common() {
    let ball = |radius: f32| {
        faces(|mesh| mesh.ellipsoid(Vec3::ZERO, Vec2::splat(radius), 64, Finish::default()))
    };
    let (same, smaller) = (
        Likeness::new(&ball(1.0), &ball(1.0), 200, true),
        Likeness::new(&ball(1.0), &ball(0.9), 200, true),
    );
    assert_eq!((same.silhouette, same.image_error), (1.0, 0.0));
    assert!((smaller.silhouette - 0.81).abs() < 0.01 && smaller.image_error > 0.1, "{smaller:?}");
}

#[test]
fn a_wall_that_another_hides_has_its_own_picture() {
    let wings = faces(|mesh| {
        block(mesh, Vec3::ZERO, vec3(20.0, 10.0, 4.0), BLUE);
        block(mesh, Vec3::Z * 24.0, vec3(20.0, 10.0, 28.0), RED);
    });
    let textured =
        Faces::new(vec![Impostor::new(&wings, RECIPE).textured(&wings, UVec2::splat(256))]);
    let view = View { turn_deg: 0.0, rise_deg: 50.0 };
    let [truth, found] = [&wings, &textured]
        .map(|own| picture::draw(own, view, wings.bounds, UVec2::splat(64), false));
    let is_same = |(a, b): &(&Option<Vec3>, Option<Vec3>)| {
        a.unwrap_or_default().abs_diff_eq(b.unwrap_or_default(), 0.02)
    };
    assert!(truth.iter().flatten().count() > 800);
    assert!(truth.iter().zip(found).filter(|own| !is_same(own)).count() < 8);
}

#[test]
fn each_building_keeps_its_own_colour_gloss_and_glow_down_to_the_lowest_mip() {
    let mut random = Random::named("zone");
    let mut building = |number: u8| {
        let size = Vec3::from([0; 3].map(|_| random.between(4.0, 60.0) as f32));
        let finish = Finish::new([number * 4, 200, 90]).pattern(if number % 2 == 1 {
            Pattern::Pane
        } else {
            Pattern::Plain
        });
        faces(|mesh| mesh.cuboid(size / 2.0, size, finish))
    };
    let sources: Vec<_> = (0..60).map(&mut building).collect();
    let made: Vec<_> = sources.iter().map(|own| Impostor::new(own, RECIPE)).collect();
    let atlas = Atlas::new(&made.iter().map(|own| (own, 1.0)).collect::<Vec<_>>(), 512);
    let filled: u32 = atlas.rects.iter().map(|own| own.size.element_product()).sum();
    assert!(
        atlas.size.max_element() <= 512 && filled > 512 * 512 * 2 / 3,
        "{filled} of {}",
        atlas.size
    );

    let mut maps = Maps::blank(&atlas, 0);
    for (number, (source, made)) in sources.iter().zip(&made).enumerate() {
        let patch = atlas.patch(number, source, made, 0);
        assert_eq!(patch.tones.glow.round(), vec3(4.0, 2.0, 0.0) * (number % 2) as f32);
        maps.paste(&atlas, number, &patch);
    }
    for (halvings, texture) in (0..).zip(maps.textures()) {
        let (Texels::Bytes(texels), size) = (texture.texels, atlas.size >> halvings) else {
            panic!("it is not bytes")
        };
        assert_eq!(UVec2::from(texture.size), size);
        let first: u32 = (0..Atlas::LOWEST).map(|level| (size >> level).element_product()).sum();
        let shift = Atlas::LOWEST + halvings;
        for (number, rect) in (0..).zip(&atlas.rects) {
            let finish = if number % 2 == 1 { [13, 217, 255, 255] } else { [0, 0, 0, 255] };
            for at in [rect.min >> shift, ((rect.min + rect.size) >> shift) - 1] {
                let found = texels[(first + at.y * (atlas.size.x >> shift) + at.x) as usize];
                assert_eq!(found, if halvings == 0 { [number * 4, 200, 90, 255] } else { finish });
            }
        }
    }
}
