//! The ground for a file: one level of detail, with its surfaces and stripes in plain textures.

use glam::{DAffine2, Vec2, Vec3};
use limelight_derive::Keyed;
use limelight_world::course::Surface;
use limelight_world::{Batch, Material, Mesh, Slot, Texture, Wrap, srgb};
use rayon::prelude::*;

use super::cover::MASK_SIDE;
use super::material::{BARE_SRGB, srgb_of};
use super::paint::Painter;
use super::quadtree::{self, Node};
use super::relief::Lattice;

/// The longer side has from half this many nodes to this many.
const NODES_ACROSS: f64 = 16.0;
/// The viewport's stripes have this share of their contrast when seen from above.
const SEEN_FROM_ABOVE: f32 = 0.35;

pub fn batches(painter: &Painter) -> Vec<Batch> {
    let nodes = quadtree::level(painter.land.terrain.cell_m, painter.land.bounds, NODES_ACROSS);
    let mut batches: Vec<_> = nodes.into_par_iter().map(|node| ground(painter, node)).collect();
    let mut water = Mesh::default();
    for (outline, level_m) in &painter.ponds.0 {
        let finish = limelight_world::Finish::new(Surface::Water.finish().srgb);
        outline.polygons.iter().for_each(|polygon| water.level(polygon, *level_m, true, finish));
    }
    let material = Material { color: Vec3::ONE, roughness: 0.1, ..Material::default() };
    batches.push(Batch { material: Some(Keyed::new(material)), ..Batch::single(water) });
    batches
}

fn ground(painter: &Painter, node: Node) -> Batch {
    let raster = node.raster(MASK_SIDE);
    let shares = painter
        .masks
        .within(raster.bounds.grown(raster.cell().x))
        .paint(raster, DAffine2::IDENTITY);
    let (bare, width_m) = (srgb::color_to_linear(BARE_SRGB), painter.stripes.width_m);
    let mut shades = vec![1.0; MASK_SIDE * MASK_SIDE];
    let is_wide_enough = |period_m: f64| period_m > 4.0 * raster.cell().x;
    for swath in &painter.turf.within(raster.bounds).0 {
        let strength = SEEN_FROM_ABOVE
            * painter.stripes.contrast
            * f32::from(is_wide_enough(swath.period_m(width_m)));
        for polygon in swath.polygons.iter() {
            raster.fill(polygon, |span| {
                for index in span {
                    let shade = swath.shade(swath.at(raster.center(index)), width_m);
                    shades[index] = 1.0 + strength * shade as f32;
                }
            });
        }
    }
    let mut colors = vec![bare; shades.len()];
    for (surface, shares) in shares {
        let own = srgb::color_to_linear(srgb_of(surface));
        for ((color, share), shade) in colors.iter_mut().zip(shares).zip(&shades) {
            *color += (own * if surface.is_mown() { *shade } else { 1.0 } - bare) * share;
        }
    }
    let texel = |color: Vec3| srgb::bytes(color.map(srgb::from_linear).extend(1.0));
    let texture = Texture::square(MASK_SIDE as u32, colors.into_iter().map(texel).collect());
    let mut material = Material {
        color: Vec3::ONE,
        roughness: 1.0,
        wrap: [Wrap::Clamp; 2],
        ..Material::default()
    };
    material.maps[Slot::Color as usize] = Some(Keyed::new(texture));
    let mut mesh = Lattice::new(&painter.land, node).mesh();
    for vertex in &mut mesh.vertices {
        vertex.uv = (vertex.uv * (MASK_SIDE - 1) as f32 + Vec2::splat(0.5)) / MASK_SIDE as f32;
    }
    Batch { material: Some(Keyed::new(material)), ..Batch::single(mesh) }
}
