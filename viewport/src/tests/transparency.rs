use glam::{Vec4, vec3};
use limelight_geometry::Random;
use limelight_world::Light;
use limelight_world::effect::Transparency;

use super::*;

fn clear(batch: Batch, light: Vec4, transparency: Transparency) -> Batch {
    let own = Material {
        color: Vec3::ZERO,
        metallic: 1.0,
        emissive: light.truncate(),
        opacity: light.w,
        ..Material::default()
    };
    made_of(batch, Material { transparency, double_sided: true, ..own })
}

/// It fills the view, and is tilted so that it crosses the others.
struct Pane {
    center: Vec3,
    axes: [Vec3; 2],
    light: Vec4,
}

fn panes(count: usize) -> Vec<Pane> {
    let mut random = Random::named("panes");
    let pane = |_| {
        let tilt = random.vector() * 0.25;
        let light = (random.vector().abs()).extend(random.between(0.05, 0.3) as f32);
        Pane {
            center: Vec3::NEG_Z * (5.0 + tilt.z),
            axes: [vec3(1.0, 0.0, tilt.x), vec3(0.0, 1.0, tilt.y)].map(|own| own * 16.0),
            light,
        }
    };
    (0..count).map(pane).collect()
}

fn scene_of<'a>(panes: impl Iterator<Item = &'a Pane>) -> Scene {
    let batch = |own: &Pane| {
        clear(
            Batch::single(sheet(own.center, own.axes[0], own.axes[1])),
            own.light,
            Transparency::Blend,
        )
    };
    Scene {
        batches: panes.map(batch).chain([glowing(wall(30.0), Vec3::Y)]).collect(),
        ..void(ahead())
    }
}

/// The errors of the pixels that no two panes cross in, against a sort of the pixel's own ray.
fn errors(picture: &Picture, panes: &[Pane]) -> Vec<f32> {
    let error = |index: usize| {
        let ray = ray_ahead(index / SIDE, index % SIDE);
        let depth =
            |own: &Pane| ray.hit_plane(own.center, own.axes[0].cross(own.axes[1])).unwrap().z;
        let mut layers: Vec<_> = panes.iter().map(|own| (depth(own), own.light)).collect();
        layers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let blend = layers
            .iter()
            .fold(Vec3::Y, |behind, (_, light)| behind.lerp(light.truncate(), light.w));
        let is_clear = layers.windows(2).all(|pair| pair[1].0 - pair[0].0 > 3e-4);
        is_clear.then(|| (picture[index / SIDE][index % SIDE] - blend).abs().max_element())
    };
    (0..SIDE * SIDE).filter_map(error).collect()
}

fn worst(errors: &[f32]) -> f32 {
    errors.iter().copied().fold(0.0, f32::max)
}

#[test]
fn thirty_two_crossing_layers_blend_as_if_sorted_in_any_order() {
    if !has_lists() {
        return;
    }
    let all = panes(32);
    let first = luminance(&scene_of(all.iter()));
    let found = errors(&first, &all);
    assert!(
        found.len() > SIDE * SIDE / 2 && worst(&found) < 1.0 / 255.0,
        "{} {}",
        found.len(),
        worst(&found)
    );
    assert!(luminance(&scene_of(all.iter().rev())) == first);
    assert!(luminance(&scene_of((0..32).map(|own| &all[own * 13 % 32]))) == first);
    assert!(
        worst(&errors(&luminance_without_lists(&scene_of(all.iter())), &all)) > 0.1,
        "they do cross"
    );
}

#[test]
fn a_pool_that_is_too_small_changes_nothing_and_deeper_layers_are_merged() {
    if !has_lists() {
        return;
    }
    let (all, mut own) = (panes(48), renderer());
    let mut draw = |most_nodes| {
        own.layers.lists.free();
        let usual = std::mem::replace(&mut own.layers.lists.most_nodes, most_nodes);
        let picture = luminance_by(&mut own, &scene_of(all.iter()), Quality::Low);
        own.layers.lists.most_nodes = usual;
        assert!(own.listed_fragments() >= (48 * SIDE * SIDE) as u64);
        picture
    };
    let (grown, tiled) = (draw(1 << 20), draw(100_000));
    assert!(
        grown.iter().flatten().zip(tiled.iter().flatten()).all(|(a, b)| a.abs_diff_eq(*b, 1e-3))
    );
    assert!(worst(&errors(&grown, &all)) < 0.02);
}

#[test]
fn without_lists_sheets_that_do_not_cross_are_still_in_order() {
    let flat = |own: Pane| Pane { axes: [Vec3::X * 16.0, Vec3::Y * 16.0], ..own };
    let all: Vec<_> = panes(6).into_iter().map(flat).collect();
    let found = errors(&luminance_without_lists(&scene_of(all.iter())), &all);
    assert!(found.len() == SIDE * SIDE && worst(&found) < 1.0 / 255.0);
}

#[test]
fn solids_hide_layers_and_their_edges_stay_smooth() {
    let mut scene = void(ahead());
    let block = cuboid(vec3(-5.0 + 1.0 / SIDE as f32, 0.0, -1.0), vec3(10.0, 10.0, 0.0), white());
    scene.batches = vec![
        clear(wall(3.0), Vec4::new(2.0, 0.0, 0.0, 0.5), Transparency::Blend),
        glowing(block, Vec3::Z),
    ];
    let row = &luminance(&scene)[20][MIDDLE - 1..];
    for (found, expected) in row.iter().zip([Vec3::Z, vec3(0.5, 0.0, 0.5), Vec3::X]) {
        assert_near(*found, expected, 0.01);
    }
}

#[test]
fn each_kind_meets_the_fog_as_its_formula_says() {
    let mut scene =
        Scene { sky: Sky::uniform(Vec3::ONE), ground_srgb: None, ..Scene::new(ahead()) };
    scene.fog = Fog { density_per_m: 0.1, base_m: 100.0, ..Fog::default() };
    let mut through = |layers: &[Batch]| {
        scene.batches = [&[glowing(wall(8.0), Vec3::ZERO)], layers].concat();
        luminance(&scene)[MIDDLE][MIDDLE]
    };
    let (bare, light) = (through(&[]), vec3(3.0, 0.0, 0.0));
    let solid = through(&[glowing(wall(4.0), light)]);
    assert_near(
        through(&[clear(wall(4.0), light.extend(0.25), Transparency::Blend)]),
        bare.lerp(solid, 0.25),
        0.01,
    );
    assert_near(
        through(&[clear(wall(4.0), light.extend(0.5), Transparency::Add)]),
        bare + light * 0.5 * (-0.4_f32).exp(),
        0.01,
    );
    // Clear glass takes 4% of what is behind it, and mirrors as much of the sky.
    let glass = Material {
        transparency: Transparency::Glass,
        opacity: 0.0,
        roughness: 0.0,
        ..Material::default()
    };
    let mirror =
        Material { color: Vec3::ONE, metallic: 1.0, roughness: 0.0, ..Material::default() };
    let mirrored = through(&[made_of(wall(4.0), mirror)]);
    assert_near(through(&[made_of(wall(4.0), glass)]), bare.lerp(mirrored, 0.04), 0.005);
}

#[test]
fn only_what_is_mostly_opaque_casts_a_shadow() {
    let lit_under = |opacity, transparency| {
        let pane = clear(
            cuboid(vec3(10.0, 10.0, 0.0), vec3(4.0, 0.1, 4.0), white()),
            Vec4::W * opacity,
            transparency,
        );
        let lights = vec![Light::point(vec3(20.0, 20.0, 0.0), Vec3::splat(9000.0))];
        luminance(&Scene { batches: vec![floor(), pane], lights, ..void(plan()) })[MIDDLE][MIDDLE].x
            > 1.0
    };
    assert!(
        lit_under(0.3, Transparency::Blend)
            && lit_under(0.9, Transparency::Glass)
            && !lit_under(0.9, Transparency::Blend)
    );
}

#[test]
fn depth_complexity_counts_the_layers() {
    let count = |layers: usize| {
        luminance(&Scene { mode: ViewMode::Layers, ..scene_of(panes(layers).iter()) })[10][70].x
    };
    assert!(((count(9) - count(0)) * 4.0 - 9.0).abs() < 0.05);
}

#[test]
fn the_lens_blurs_a_bright_layer_by_its_own_depth() {
    if !has_lists() {
        return;
    }
    let spark = clear(
        Batch::single(sheet(Vec3::NEG_Z * 0.2, Vec3::X * 0.003, Vec3::Y * 0.003)),
        Vec4::ONE,
        Transparency::Add,
    );
    let peak = |focus_m| {
        let camera = Camera { fov_deg: 30.0, lens: Some((focus_m, 0.7)), ..ahead() };
        luminance(&Scene { batches: vec![spark.clone()], ..void(camera) })[MIDDLE][MIDDLE].x
    };
    assert!(peak(0.2) > 0.95 && peak(0.6) < 0.6, "{} {}", peak(0.2), peak(0.6));
}
