//! Draws the panel's pictures of one building, on a thread of its own.

use std::sync::Arc;

use egui::{Color32, ColorImage};
use glam::{Affine3A, UVec2, Vec3, uvec2};
use limelight_derive::Key;
use limelight_impostor::picture::{self, Likeness, View};
use limelight_impostor::{Faces, Impostor};
use limelight_world::library::Shape;
use limelight_world::{Aabb, srgb};

use crate::Zone;
use crate::items::MEASURING_SIDE;

/// Fully exploded, things have moved by this share of the building's width.
const SPREAD: f32 = 0.45;
/// The atlases are shown at this level.
const ATLAS_LEVEL: u32 = 1;

#[derive(Clone)]
pub struct Sitter {
    pub zone: Arc<Zone>,
    pub index: usize,
}

impl Sitter {
    pub fn key(&self) -> (Key, usize) {
        (self.zone.plan.key(), self.index)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pose {
    /// The source, the bare impostor and the textured one. `explosion` is from 0 to 1.
    Models {
        view: View,
        size: UVec2,
        explosion: f32,
    },
    Atlases,
}

pub struct Prints {
    pub of: (Key, usize),
    pub pose: Pose,
    pub images: Vec<ColorImage>,
    pub likeness: Likeness,
}

struct Sitting {
    of: (Key, usize),
    source: Vec<Shape>,
    impostor: Shape,
    likeness: Likeness,
}

#[derive(Default)]
pub struct Studio(Option<Sitting>);

impl Studio {
    pub fn print(&mut self, sitter: &Sitter, pose: Pose) -> Option<Prints> {
        self.0.take_if(|own| own.of != sitter.key());
        if self.0.is_none() {
            self.0 = Sitting::new(sitter);
        }
        let sitting = self.0.as_ref()?;
        let images = match pose {
            Pose::Models { view, size, explosion } => sitting.models(view, size, explosion),
            Pose::Atlases => {
                let maps = sitter.zone.maps(ATLAS_LEVEL);
                let image = |(size, texels): (UVec2, Vec<[u8; 4]>)| {
                    ColorImage::from_rgba_premultiplied(
                        size.as_usizevec2().into(),
                        texels.as_flattened(),
                    )
                };
                [(maps.size, maps.albedo), (maps.size / 2, maps.finish)].map(image).into()
            }
        };
        Some(Prints { of: sitting.of, pose, images, likeness: sitting.likeness })
    }
}

impl Sitting {
    fn new(sitter @ Sitter { zone, index }: &Sitter) -> Option<Self> {
        let (building, made): (_, &Impostor) =
            (zone.plan.buildings().nth(*index)?, &zone.impostors[*index]);
        let faces = building.faces();
        let impostor = made.textured(&faces, zone.atlas.rects[*index].size);
        let likeness =
            Likeness::new(&faces, &Faces::new(vec![impostor.clone()]), MEASURING_SIDE, false);
        Some(Self { of: sitter.key(), source: building.source(), impostor, likeness })
    }

    fn models(&self, view: View, size: UVec2, explosion: f32) -> Vec<ColorImage> {
        let bounds = self.source.iter().map(Shape::bounds).fold(Aabb::default(), Aabb::union);
        let spread = explosion * SPREAD * bounds.size().x.max(bounds.size().z);
        let half = (bounds.size() / 2.0).max(Vec3::splat(1e-6));
        let moved = |shape: &Shape| {
            shape.placed(Affine3A::from_translation(
                (shape.bounds().center() - bounds.center()) / half * spread,
            ))
        };
        let source = Faces::new(self.source.iter().map(moved).collect());
        let impostor = Faces::new(vec![self.impostor.clone()]).exploded(spread);
        let image = |(faces, is_bare): (&Faces, bool)| {
            halved(size, &picture::draw(faces, view, bounds.grown(spread), 2 * size, is_bare))
        };
        [(&source, false), (&impostor, true), (&impostor, false)].map(image).into()
    }
}

/// From four times as many pixels.
fn halved(size: UVec2, pixels: &[Option<Vec3>]) -> ColorImage {
    let pixel = |index: u32| {
        let first = 2 * uvec2(index % size.x, index / size.x);
        let at = |step: UVec2| pixels[(first + step).dot(uvec2(1, 2 * size.x)) as usize];
        let covered = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].into_iter().filter_map(at);
        let sum: glam::Vec4 = covered.map(|own| own.extend(1.0)).sum();
        let [red, green, blue] = (sum.truncate() / sum.w.max(1.0))
            .to_array()
            .map(|own| (srgb::from_linear(own) * 255.0) as u8);
        Color32::from_rgba_unmultiplied(red, green, blue, (sum.w * 63.75) as u8)
    };
    ColorImage::new(size.as_usizevec2().into(), (0..size.element_product()).map(pixel).collect())
}
