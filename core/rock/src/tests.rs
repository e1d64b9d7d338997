use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec3A, Vec4};
use limelight_derive::Keyed;
use limelight_geometry::{Random, even_direction};
use limelight_trace::Scenery;
use limelight_world::{Batch, Mesh, Texture, Wrap};

use crate::cube::Spot;
use crate::noise::least_two;
use crate::*;

fn ball() -> Form {
    Form {
        proportions: [1.0; 3],
        main_layer: false,
        roughness: 0.0,
        cracks: 0.0,
        flat_base: 0.0,
        ..Form::default()
    }
}

fn volume(mesh: &Mesh) -> f32 {
    mesh.triangles().map(|[a, b, c]| f64::from(a.dot(b.cross(c))) / 6.0).sum::<f64>() as f32
}

/// Every edge is used once each way, and every face looks away from the centre.
#[track_caller]
fn assert_solid(lattice: &Lattice, form: &Form) {
    let (mesh, mut edges) = (lattice.mesh(), HashMap::new());
    for [a, b, c] in mesh.triangles() {
        assert!((b - a).cross(c - a).dot(a - Vec3::from(lattice.center)) > 0.0, "{form:?}");
        for edge in [[a, b], [b, c], [c, a]] {
            *edges.entry(edge.map(|own| own.to_array().map(f32::to_bits))).or_insert(0) += 1;
        }
    }
    assert!(
        edges.iter().all(|(&[a, b], &count)| count == 1 && edges.contains_key(&[b, a])),
        "{form:?}"
    );
    assert!(
        mesh.vertices
            .iter()
            .all(|own| own.position.is_finite() && (own.normal().length() - 1.0).abs() < 1e-3)
    );
}

#[test]
fn a_thousand_seeds_are_closed_and_face_outward() {
    for seed in 0..1000 {
        let form = Preset::ALL[seed as usize % 6].form(seed);
        assert_solid(&Lattice::new(&form, 4 + seed % 3), &form);
    }
}

#[test]
fn so_are_the_finest_level_and_the_wildest_settings() {
    assert_solid(&Lattice::new(&Preset::Crag.form(7), 0), &Preset::Crag.form(7));
    let mut random = Random::named("wild");
    for seed in 0..100 {
        let mut end = |low: f64, high: f64| random.pick([low, high]);
        let form = Form {
            seed,
            proportions: [(); 3].map(|()| end(0.05, 20.0)),
            sharpness: end(0.0, 1.0),
            roughness: 1.0,
            cracks: 1.0,
            flat_base: end(0.0, 1.0),
            main_facets: end(8.0, 64.0) as u32,
            main_strength: end(0.0, 2.0),
            chip_scale: end(0.1, 40.0),
            chip_strength: end(0.0, 4.0),
            ledge_strength: end(0.0, 4.0),
            swell_strength: end(0.0, 4.0),
            crack_strength: end(0.0, 4.0),
            crack_scale: end(0.1, 20.0),
            ..Form::default()
        };
        assert_solid(&Lattice::new(&form, 5), &form);
    }
}

#[test]
fn with_no_layer_it_is_a_ball_and_each_layer_changes_it() {
    let mesh = Lattice::new(&ball(), 2).mesh();
    assert!((volume(&mesh) - std::f32::consts::PI / 6.0).abs() < 1e-3);
    let switches: [fn(&mut Form) -> &mut bool; 6] = [
        |own| &mut own.main_layer,
        |own| &mut own.chip_layer,
        |own| &mut own.ledge_layer,
        |own| &mut own.swell_layer,
        |own| &mut own.grain_layer,
        |own| &mut own.crack_layer,
    ];
    let mut form = Form { roughness: 0.5, cracks: 0.5, ..ball() };
    switches.iter().for_each(|switch| *switch(&mut form) = false);
    assert_eq!(Lattice::new(&form, 2).mesh(), mesh);
    for switch in switches {
        let mut own = form.clone();
        *switch(&mut own) = true;
        assert_ne!(Lattice::new(&own, 2).mesh(), mesh);
    }
}

#[test]
fn it_has_its_proportions_and_a_flat_base() {
    let form = Form { proportions: [1.0, 4.0, 2.0], flat_base: 0.8, ..Form::default() };
    let mesh = Lattice::new(&form, 2).mesh();
    assert!(mesh.bounds().size().abs_diff_eq(Vec3::new(0.25, 1.0, 0.5), 0.03));
    let on_ground = mesh.vertices.iter().filter(|own| own.position.y.abs() < 1e-5).count();
    assert!(on_ground > mesh.vertices.len() / 6 && mesh.bounds().min.y > -1e-5);
}

#[test]
fn levels_share_their_points_and_their_uvs() {
    let finest = Lattice::new(&Form::default(), 0);
    let levels = finest.levels(&finest.coarsened(2).mesh_for_maps(), 2);
    let triangles: Vec<_> = levels.iter().map(|own| own.indices.len() / 3).collect();
    assert_eq!(triangles, [256, 128, 64, 32, 16, 8, 4].map(|cells| 12 * cells * cells));
    for pair in levels.windows(2) {
        let places: HashMap<_, _> = pair[0]
            .vertices
            .iter()
            .map(|own| (own.uv.to_array().map(f32::to_bits), own.position))
            .collect();
        assert!(
            pair[1]
                .vertices
                .iter()
                .all(|own| places[&own.uv.to_array().map(f32::to_bits)] == own.position)
        );
    }
    assert_eq!(Lattice::new(&Form::default(), 6).mesh_for_maps(), levels[6]);
}

#[test]
fn a_spot_is_found_again_from_its_direction_and_its_uv() {
    for number in 0..500 {
        let direction = Vec3A::from(even_direction(number, 500));
        assert!(
            Spot::at_uv(Spot::toward(direction * 3.0).uv())
                .direction()
                .abs_diff_eq(direction, 1e-5)
        );
    }
}

#[test]
fn the_two_least_are_found_in_any_lane() {
    let mut random = Random::named("least");
    for _ in 0..200 {
        let mut numbers = [(); 12].map(|()| random.between(0.0, 1.0) as f32);
        let found = least_two(numbers.chunks(4).map(Vec4::from_slice));
        numbers.sort_by(f32::total_cmp);
        assert_eq!(found, numbers[..2]);
    }
}

/// A point on each of some triangles: its place, its normal, its tangent and its UV.
fn probes(mesh: &Mesh) -> impl Iterator<Item = (Vec3, Vec3, Vec4, Vec2)> {
    mesh.indices.as_chunks::<3>().0.iter().step_by(17).map(|corners| {
        let weighed =
            corners.map(|own| mesh.vertices[own as usize]).into_iter().zip([0.2, 0.3, 0.5]);
        weighed.fold(
            Default::default(),
            |(place, normal, tangent, uv): (Vec3, Vec3, Vec4, Vec2), (own, weight)| {
                (
                    place + own.position * weight,
                    normal + own.normal() * weight,
                    tangent + own.tangent().unwrap() * weight,
                    uv + own.uv * weight,
                )
            },
        )
    })
}

/// The truth is the face that a ray meets in a tree of the finest level's triangles.
#[test]
fn the_normal_map_is_within_five_degrees_of_the_finest_level() {
    for preset in [Preset::Boulder, Preset::Crag] {
        let finest = Lattice::new(&preset.form(7), 0);
        let maps = Maps::bake(
            &finest,
            &Coat::default(),
            Baking { side: 1024, source_level: 0, game_level: 2 },
        );
        let scenery = Scenery::of(&[Batch::single(finest.mesh())]);
        let errors = probes(&maps.mesh).filter_map(|(place, normal, tangent, uv)| {
            let truth = scenery.first_hit(place + normal * 0.02, -normal.normalize(), 0.1)?.normal;
            let texel = maps.normal.blended(uv, [Wrap::Clamp; 2]) * 2.0 - 1.0;
            let up = normal.cross(tangent.truncate()) * tangent.w.signum();
            let mapped = tangent.truncate() * texel.x + up * texel.y + normal * texel.z;
            Some(Vec3::new(
                mapped.angle_between(truth).to_degrees(),
                normal.angle_between(truth).to_degrees(),
                1.0,
            ))
        });
        let [mapped, bare, count] = errors.sum::<Vec3>().to_array();
        println!(
            "{preset:?}: {:.2} degrees with the map, {:.2} without, at {count} points",
            mapped / count,
            bare / count
        );
        assert!(count > 2000.0 && mapped / count < 5.0 && bare > 1.5 * mapped);
    }
}

#[test]
fn occlusion_is_near_what_rays_find() {
    let finest = Lattice::new(&Preset::Crag.form(3), 2);
    let maps =
        Maps::bake(&finest, &Coat::default(), Baking { side: 512, source_level: 2, game_level: 3 });
    let scenery = Scenery::of(&[Batch::single(maps.mesh.clone())]);
    let mut sums = Vec3::ZERO;
    for (place, normal, _, uv) in probes(&maps.mesh) {
        let rays = (0..256).map(|own| even_direction(own, 256)).filter(|own| own.dot(normal) > 0.0);
        let weighed = |own: Vec3| {
            Vec2::new(scenery.blocks(place + normal * 1e-4, own, 2.0).into(), 1.0) * own.dot(normal)
        };
        let hidden = rays.map(weighed).sum::<Vec2>();
        let (truth, baked) =
            (hidden.x / hidden.y, 1.0 - maps.occlusion.blended(uv, [Wrap::Clamp; 2]).x);
        sums += Vec3::new((truth - baked).abs(), truth, baked);
    }
    assert!(sums.x < 0.6 * sums.y, "{sums}");
}

#[test]
fn a_picture_that_does_not_tile_leaves_no_seam() {
    let ramp =
        (0..64 * 64).map(|own| [(own % 64 * 4) as u8, (own / 64 * 4) as u8, 90, 255]).collect();
    let coat = Coat {
        image: Some(Keyed::new(Texture::square(64, ramp))),
        repeats: 3.0,
        ..Coat::default()
    };
    let mesh = Lattice::new(&ball(), 0).sketch(&coat);
    let edges = mesh
        .indices
        .as_chunks::<3>()
        .0
        .iter()
        .map(|own| [own[0], own[1]].map(|own| mesh.vertices[own as usize].srgb));
    let largest_step =
        edges.flat_map(|[a, b]| [0, 1].map(|own| a[own].abs_diff(b[own]))).max().unwrap();
    let reds = || mesh.vertices.iter().map(|own| own.srgb[0]);
    assert!(
        largest_step < 12 && reds().min().unwrap() < 10 && reds().max().unwrap() > 240,
        "{largest_step}"
    );
}
