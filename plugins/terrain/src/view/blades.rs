//! Blades of grass round a camera that is near the ground. They lean the way that they were mown,
//! and take their colour from the ground's own material.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2, Vec2, Vec3, Vec3Swizzles, dvec2};
use limelight_derive::Keyed;
use limelight_geometry::{Bounds, Random, Raster, lift};
use limelight_world::course::Surface;
use limelight_world::{Aabb, Mesh, Vertex};

use super::paint::Painter;
use super::quadtree::Node;

const PLOT_M: f64 = 2.0;
/// Blades in each square metre, within each distance from the eye.
const DENSITIES: [(f32, f64); 4] = [(4.0, 1100.0), (6.5, 550.0), (9.5, 220.0), (14.0, 70.0)];
const MASK_SIDE: usize = 48;

fn height_m(surface: Option<Surface>) -> f64 {
    match surface {
        None | Some(Surface::DeepRough) => 0.13,
        Some(Surface::Rough | Surface::Wood) => 0.085,
        Some(Surface::FirstCut) => 0.05,
        Some(Surface::Fairway | Surface::Fringe) => 0.03,
        Some(Surface::Tee) => 0.024,
        Some(Surface::Green) => 0.01,
        Some(Surface::PineStraw | Surface::Water | Surface::Path | Surface::Bunker) => 0.0,
    }
}

/// A mesh, with its box, for each plot of a node that is near the eye.
pub fn near(painter: &Painter, node: Node, eye: Vec3) -> Vec<(Keyed<Mesh>, Aabb)> {
    let around = Bounds::around(eye.xz().as_dvec2(), DENSITIES[DENSITIES.len() - 1].0.into());
    let plots = Raster { bounds: node.bounds(), size: (node.size_m() / PLOT_M).ceil() as usize };
    let mut meshes = Vec::new();
    plots.each_in(around, |_, center| {
        let distance_m = lift(center, painter.land.terrain.height(center)).as_vec3().distance(eye);
        let density = DENSITIES.iter().find(|(within_m, _)| distance_m < *within_m);
        if let Some(&(_, density)) = density.filter(|_| painter.land.bounds.contains(center)) {
            let bounds = Bounds::around(center, plots.cell().x / 2.0);
            let made = painter.store.get("near blades", (painter.key, bounds, density), |_| {
                let mesh = plot(painter, bounds, density);
                ((mesh.clone(), mesh.bounds()), size_of_val(&*mesh.vertices))
            });
            meshes.extend((!made.1.is_empty()).then(|| (*made).clone()));
        }
    });
    meshes
}

/// A denser plot has the blades of a sparser one, and more.
fn plot(painter: &Painter, bounds: Bounds, density: f64) -> Keyed<Mesh> {
    let (terrain, stripe_width_m) = (painter.land.terrain.within(bounds), painter.stripes.width_m);
    let (masks, turf) = (painter.masks.within(bounds.grown(0.1)), painter.turf.within(bounds));
    painter.store.get("blades", (bounds, density, &terrain, &masks, &turf, stripe_width_m), |_| {
        let raster = Raster { bounds, size: MASK_SIDE };
        let shares = masks.paint(raster, DAffine2::IDENTITY);
        let (mut mesh, mut random) =
            (Mesh::default(), Random::named(&format!("{:.2}", bounds.min)));
        for _ in 0..(density * bounds.size().element_product()) as usize {
            let [x, z, tall, heading, facing, shade] = [(); 6].map(|()| random.between(0.0, 1.0));
            let cell =
                (dvec2(x, z) * MASK_SIDE as f64).as_usizevec2().min([MASK_SIDE - 1; 2].into());
            let top = shares.iter().find(|(_, own)| own[cell.y * MASK_SIDE + cell.x] > 0.4);
            let (surface, foot) = (top.map(|own| own.0), bounds.min + dvec2(x, z) * bounds.size());
            let length_m = height_m(surface) * (0.6 + 0.7 * tall);
            if length_m == 0.0 {
                continue;
            }
            let is_mown = surface.is_some_and(Surface::is_mown);
            let laid = if is_mown { turf.lean(foot, stripe_width_m) } else { DVec2::ZERO };
            let lean =
                0.9 * laid + DVec2::from_angle(heading * TAU) * if is_mown { 0.25 } else { 0.55 };
            let side = DVec2::from_angle(facing * TAU) * (0.003 + 0.04 * length_m);
            let root = lift(foot, terrain.height(foot));
            let tip = root + lift(lean, 1.0).normalize() * length_m;
            let first = mesh.vertices.len() as u32;
            for (corner, light) in
                [(root - lift(side, 0.0), 0.55), (root + lift(side, 0.0), 0.55), (tip, 1.0)]
            {
                let red = (light * (0.75 + 0.25 * shade)).powf(1.0 / 2.2) * 255.0;
                let mut vertex = Vertex::new(corner.as_vec3(), Vec3::Y, Vec2::ZERO);
                vertex.srgb = [red as u8, 0, 0, 255];
                mesh.vertices.push(vertex);
            }
            mesh.indices.extend([0, 1, 2, 0, 2, 1].map(|corner| first + corner));
        }
        let bytes = mesh.bytes();
        (mesh, bytes)
    })
}
