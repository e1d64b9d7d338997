//! The drawn terrain, its overlays, its section and its tee cameras.

use std::collections::HashSet;
use std::f32::consts::TAU;

use egui::{PointerButton, vec2};
use glam::{DVec2, UVec2, Vec3, Vec3Swizzles, vec3};
use limelight_api::{Registry, Snapshot, World};
use limelight_app::pictures::{Shoot, Viewpoint};
use limelight_derive::{Engine, Keyed, Pass};
use limelight_document::{Document, Edit};
use limelight_geometry::Bounds;
use limelight_viewport::{Quality, ViewMode};
use limelight_world::terrain::{Natural, PATCH_SAMPLES, Patch, Terrain};
use limelight_world::{Camera, Vertex};
use serde_json::json;

use crate::harness::Window;
use crate::support::*;

/// A course on a survey of 4097 x 4097 samples, a metre apart.
struct Site {
    registry: Registry,
    engine: Engine,
    document: Document,
    world: World,
}

/// Waves 64 m long each way, which are zero at the origin.
fn waves<const BASE_M: i32, const HEIGHT_M: i32>(_: &Document, _: &mut Pass, world: &mut World) {
    let wave = |sample: usize| HEIGHT_M as f32 * ((sample % 64) as f32 / 64.0 * TAU).sin();
    let heights = (0..PATCH_SAMPLES.pow(2))
        .map(|index| BASE_M as f32 + wave(index % PATCH_SAMPLES) + wave(index / PATCH_SAMPLES));
    let (patch, bounds) =
        (Keyed::new(Patch::new(heights.collect())), Bounds::around(DVec2::ZERO, 2048.0));
    let tiles = Terrain::grid_for(1.0).tiles_in(bounds.min, bounds.max - 0.5);
    let patches = Keyed::new(tiles.map(|tile| (tile, patch.clone())).collect());
    world.channels.publish(Natural(Keyed::new(Terrain::new(1.0, bounds, patches))));
}

impl Site {
    fn new(survey: fn(&Document, &mut Pass, &mut World), map: Map) -> Self {
        let mut registry = limelight_app::registry();
        registry.ground_steps.insert(0, survey);
        let (document, mut engine) =
            (registry.new_document(None).apply(&map.edits()).unwrap(), Engine::default());
        Self {
            world: World::derive_all(&registry, &document, &mut engine),
            registry,
            engine,
            document,
        }
    }

    fn snapshot(&self) -> Snapshot<'_> {
        Snapshot::new(&self.registry, &self.document, &self.world)
    }

    fn apply(&mut self, edits: &[Edit]) {
        self.document = self.snapshot().apply(edits).unwrap();
        self.world = World::derive_all(&self.registry, &self.document, &mut self.engine);
    }

    fn picture(&self, camera: Camera, mode: ViewMode, side: u32) -> Vec<[u16; 3]> {
        let folder = Folder::new();
        let shoot = Shoot {
            out: folder.path("a.png"),
            size: UVec2::splat(side),
            viewpoint: Viewpoint::Fixed(camera),
            time_s: 0.0,
            frames: None,
            edits: Vec::new(),
            mode,
            quality: Quality::Draft,
        };
        shoot.take(self.snapshot(), &mut |_| true).unwrap();
        folder.image("a.png").1.as_chunks().0.to_vec()
    }
}

fn hole() -> Map {
    Map::default()
        .block(json!({ "golf": "fairway" }), (-20.0, -20.0), (200.0, 20.0))
        .line(json!({ "golf": "hole", "ref": 3 }), &[(16.0, 0.0), (176.0, 0.0)])
}

#[test]
fn a_large_terrain_has_few_triangles_and_no_cracks_and_draws_the_same_again() {
    let mut site = Site::new(waves::<2000, 5>, hole());
    site.apply(&[Edit::set("environment/ground", false)]);
    let camera = Camera::looking(vec3(-150.0, 2090.0, 40.0), vec3(0.0, 2000.0, 0.0));
    let batches = site.snapshot().scene(camera).batches;
    let triangles: usize = batches.iter().map(|batch| batch.mesh.indices.len() / 3).sum();
    assert!(triangles < 2 * 4096 * 4096 / 50, "{triangles}");

    let first = site.picture(camera, ViewMode::Albedo, 300);
    let holes = first.iter().filter(|[_, green, _]| *green < 50).count();
    assert_eq!(holes, 0, "the backdrop shows through");
    site.snapshot().scene(Camera::looking(vec3(900.0, 2030.0, 0.0), Vec3::Y * 2000.0));
    assert!(first == site.picture(camera, ViewMode::Albedo, 300));
}

#[test]
fn an_edit_remakes_only_the_nodes_near_it() {
    let mut site = Site::new(
        waves::<0, 2>,
        hole().block(json!({ "golf": "tee" }), (-90.0, 0.0), (-80.0, 6.0)),
    );
    let camera = Camera::looking(vec3(-150.0, 60.0, 0.0), Vec3::ZERO);
    let materials = |site: &Site| -> HashSet<_> {
        let batches = site.snapshot().scene(camera).batches;
        batches.into_iter().filter_map(|batch| Some(batch.material?.key())).collect()
    };
    let before = materials(&site);
    site.apply(&[Edit::set("mow/f3/offset_deg", 40)]);
    let changed = materials(&site).difference(&before).count();
    assert!((1..=2).contains(&changed) && before.len() > 50, "{changed} of {}", before.len());
}

#[test]
fn a_plan_shows_a_ponds_depth_in_the_legends_colour_high_up_and_below_zero() {
    for (survey, level_m) in
        [(waves::<2000, 0> as fn(&_, &mut Pass, &mut _), 2000.0), (waves::<-400, 0>, -400.0)]
    {
        let mut site = Site::new(
            survey,
            hole().block(json!({ "golf": "water_hazard" }), (0.0, 50.0), (80.0, 130.0)),
        );
        site.apply(&[
            Edit::set("water/f3/max_depth", 2.25),
            Edit::set("course_view/overlay", "depth"),
        ]);
        let target = vec3(40.0, level_m, 90.0);
        let camera = Camera { plan: true, ..Camera::looking(target + Vec3::Y * 150.0, target) };
        let pixels = site.picture(camera, ViewMode::Lit, 32);
        // The fifth class, from 2 to 2.5 m.
        let (middle, expected) = (pixels[16 * 32 + 16], [44, 130, 184]);
        assert!(
            middle.iter().zip(expected).all(|(own, other)| own.abs_diff(other) < 8),
            "{middle:?}"
        );
        assert!(pixels[0][1] > pixels[0][2], "grass is green: {:?}", pixels[0]);
    }
}

#[test]
fn a_level_sheet_at_the_bottom_of_a_survey_is_the_sea() {
    let coast = |_: &Document, _: &mut Pass, world: &mut World| {
        let bounds = Bounds::around(DVec2::ZERO, 256.0);
        let patch = |tile| {
            let heights = Terrain::samples_of(1.0, tile)
                .centers()
                .map(|at| 1.0 + at.y.max(0.0) as f32 / 10.0);
            (tile, Keyed::new(Patch::new(heights.collect())))
        };
        let patches = Terrain::grid_for(1.0).tiles_in(bounds.min, bounds.max - 0.5).map(patch);
        world.channels.publish(Natural(Keyed::new(Terrain::new(
            1.0,
            bounds,
            Keyed::new(patches.collect()),
        ))));
    };
    let mut site = Site::new(coast, hole());
    // From beyond the survey's northern edge to its land in the south.
    let are_blue = |site: &Site| {
        let camera = Camera { plan: true, ..Camera::looking(Vec3::Y * 1200.0, Vec3::ZERO) };
        let pixels = site.picture(camera, ViewMode::Albedo, 32);
        [0, 12, 20].map(|row| pixels[row * 32 + 14]).map(|[red, _, blue]| blue > red)
    };
    assert_eq!(are_blue(&site), [false; 3], "local ground has no sea");
    site.apply(&[Edit::set("project/geo", json!({ "crs": "EPSG:32610", "origin": [5e5, 4e6] }))]);
    site.apply(&[Edit::unset("sources/map.geojson")]);
    assert_eq!(are_blue(&site), [true, true, false]);
    site.apply(&[Edit::set("course_view", json!({ "sea": "at_level", "sea_level": 40 }))]);
    assert_eq!(are_blue(&site), [true; 3]);
}

#[test]
fn flags_and_tee_cameras_stand_on_the_ground_and_blades_lean_as_they_were_mown() {
    let mut site = Site::new(waves::<700, 3>, hole());
    site.apply(&[Edit::set("mow/f1/pattern", "half_and_half")]);
    // The tee is on a crest, and the green in a trough.
    let tee = site.snapshot().camera("tee-3").unwrap();
    assert!(tee.eye.abs_diff_eq(vec3(11.0, 704.7, 0.0), 0.01), "{tee:?}");
    assert!(tee.target.abs_diff_eq(vec3(176.0, 697.0, 0.0), 0.01), "{tee:?}");
    let batches = site.snapshot().scene(tee).batches;
    let flag = batches.iter().find(|batch| batch.material.is_none()).unwrap();
    assert!((flag.bounds.min.y - 697.0).abs() < 0.01);

    let blades =
        batches.iter().filter(|batch| batch.material.is_some() && batch.bounds.size().x < 3.0);
    let blades: Vec<&[Vertex; 3]> =
        blades.flat_map(|batch| batch.mesh.vertices.as_chunks().0).collect();
    assert!(blades.len() > 10_000);
    for [left, right, tip] in blades {
        let root = left.position.midpoint(right.position);
        let lean = (tip.position - root).xz().normalize();
        assert!(root.z.abs() < 0.01 || lean.x * root.z.signum() > 0.9, "{lean} at {root}");
    }
}

#[test]
fn gltf_holds_the_whole_ground_with_its_colours() {
    let folder = Folder::mapped(hole());
    folder.run("export p gltf --out out");
    let bytes = folder.bytes("out/scene.glb");
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let root: serde_json::Value = serde_json::from_slice(&bytes[20..20 + length]).unwrap();
    let mut area = 0.0;
    for part in root["meshes"].as_array().unwrap().iter().map(|mesh| &mesh["primitives"][0]) {
        let of =
            |list: &str, index: &serde_json::Value| &root[list][index.as_u64().unwrap() as usize];
        let points = of("accessors", &part["attributes"]["POSITION"]);
        if of("materials", &part["material"])["pbrMetallicRoughness"]["baseColorTexture"]
            .is_object()
        {
            area += (vector(&points["max"]) - vector(&points["min"])).xz().element_product();
        }
    }
    let Bounds { min, max } = folder.open("p").snapshot().terrain().unwrap().bounds;
    assert!((1.0..1.6).contains(&(area / (max - min).element_product())), "{area}");
}

#[test]
fn a_section_is_drawn_and_dragged_and_the_view_goes_to_a_tee() {
    let mut window = Window::open(Folder::mapped(hole()), false);
    window.press(egui::Modifiers::NONE, egui::Key::F);
    window.click("Draw section");
    let ends = [vec3(0.0, 0.0, 60.0), vec3(150.0, 0.0, 60.0)].map(|end| window.on_screen(end));
    ends.into_iter().for_each(|end| window.click_at(end, PointerButton::Primary));
    assert!(window.shows("A to B: 150.0 m, +0.00 m"));
    window.check_drag(ends[1], ends[1] + vec2(30.0, 0.0), "course_view/section");
    window.click("Tee view");
    window.click("Hole 3, 160 m");
    assert!(window.editor().session.camera.eye.abs_diff_eq(vec3(11.0, 1.7, 0.0), 0.01));
}
