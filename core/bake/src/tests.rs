use fearless_simd::{Level, dispatch};
use glam::{DVec3, Vec2, Vec3};
use limelight_geometry::Random;

use crate::grid::{
    COARSE_SIDE, Face, Lattice, Packed, SAMPLES, SIDE, Sample, State, Volume, Walls, cell_of,
};
use crate::rays::{Bundle, Directions, MISS, RAYS, Soup, Triangle};

fn point(random: &mut Random, reach: f64) -> Vec3 {
    DVec3::from([0; 3].map(|_| random.between(-reach, reach))).as_vec3()
}

/// In doubles, by the plane and then the edges.
fn brute_force(triangles: &[Triangle], origin: DVec3, way: DVec3) -> Option<(f64, u32)> {
    let hits = (0..).zip(triangles).filter_map(|(number, triangle)| {
        let [a, b, c] = triangle.corners.map(|own| own.as_dvec3());
        let normal = (b - a).cross(c - a);
        let distance = normal.dot(a - origin) / normal.dot(way);
        let is_inside = [(a, b), (b, c), (c, a)]
            .iter()
            .all(|(from, to)| (to - from).cross(origin + way * distance - from).dot(normal) >= 0.0);
        (distance > 0.0 && is_inside)
            .then_some((distance, 2 * number + u32::from(normal.dot(way) > 0.0)))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

#[test]
fn bundles_meet_what_brute_force_does_with_the_same_bits_on_any_processor() {
    let mut random = Random::named("soup");
    for count in [0, 1, 9, 700] {
        let mut triangle = |_| {
            let center = point(&mut random, 20.0);
            Triangle { corners: [0; 3].map(|_| center + point(&mut random, 6.0)), delay_m: 0.0 }
        };
        let soup = Soup::new((0..count).map(&mut triangle).collect());
        let mut wrong = 0;
        for way in Directions::new(40).ways.into_iter().chain(Vec3::AXES) {
            let points: Vec<_> = (0..RAYS).map(|_| point(&mut random, 8.0)).collect();
            let bundle = Bundle::new(points.iter().copied());
            let hits = soup.sweep(&bundle, way, Soup::ENDLESS_M);
            let plain = dispatch!(Level::baseline(), simd => soup.sweep_with(simd, &bundle, way, Soup::ENDLESS_M));
            assert_eq!((hits.sides, hits.distances_m), (plain.sides, plain.distances_m));
            for (ray, origin) in points.into_iter().enumerate() {
                let expected = brute_force(&soup.triangles, origin.as_dvec3(), way.as_dvec3());
                let (distance_m, side) = expected.unwrap_or((Soup::ENDLESS_M.into(), MISS));
                let agrees = side == hits.sides[ray]
                    && (distance_m - f64::from(hits.distances_m[ray])).abs() < 0.01;
                wrong +=
                    usize::from(!agrees || soup.blocks(origin, way, 10.0) != (distance_m < 10.0));
            }
        }
        // A ray may graze an edge.
        assert!(wrong <= 1, "{wrong} rays among {count} triangles");
    }
}

#[test]
fn a_pile_of_one_triangle_does_not_overflow_the_stack() {
    let triangle =
        Triangle { corners: [Vec3::X, Vec3::NEG_Z, Vec3::new(-1.0, 0.0, 1.0)], delay_m: 0.0 };
    let soup = Soup::new(vec![triangle; 50_000]);
    let hits = soup.sweep(&Bundle::new([Vec3::Y].into_iter()), Vec3::NEG_Y, 5.0);
    assert_eq!(hits.distances_m[0], 1.0);
}

#[test]
fn a_noisy_volume_keeps_its_light_to_half_a_percent_in_16_bytes_a_sample() {
    let mut random = Random::named("codec");
    let mut sample = |index: usize| {
        let level = 10_f32.powf(cell_of(index, SIDE).y as f32 / 2.0 - 3.0);
        let lean = Vec2::new(cell_of(index, SIDE).x as f32 / 30.0, -0.3);
        Sample([0; 6].map(|_| Face {
            lux: (Vec3::new(1.0, 0.7, 0.2) + point(&mut random, 0.003))
                * level
                * random.between(0.95, 1.05) as f32,
            lean,
        }))
    };
    let samples: Vec<_> = (0..SAMPLES).map(&mut sample).collect();
    let lattice = Lattice {
        states: vec![State::Traced; SAMPLES],
        walls: vec![Walls([[1, -2, 3, 4]; 4]); SAMPLES],
        traced: Default::default(),
    };
    let packed = Packed::new(&lattice, &samples.iter().collect::<Vec<_>>());
    let volume = Volume::decode(&packed.fine, SIDE).unwrap();
    assert!(packed.fine.len() + packed.coarse.len() <= 16 * SAMPLES, "{}", packed.fine.len());
    assert_eq!(volume.walls, lattice.walls);
    for (found, given) in
        volume.samples.iter().flat_map(|own| own.0).zip(samples.iter().flat_map(|own| own.0))
    {
        assert!(
            (found.lux / given.lux - 1.0).abs().max_element() < 0.004
                && found.lean.abs_diff_eq(given.lean, 0.017)
        );
    }
    assert_eq!(Volume::decode(&packed.coarse, COARSE_SIDE).unwrap().samples.len(), 64);
    assert!(
        Volume::decode(&packed.coarse, SIDE).is_none()
            && Volume::decode(&packed.fine[..999], SIDE).is_none()
    );
}
