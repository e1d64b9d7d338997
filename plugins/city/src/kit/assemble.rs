//! Puts the kit's models together into a building.

use glam::{Affine3A, DVec2, Mat3, Vec3, vec3};
use limelight_geometry::{Random, Segment, lift};
use limelight_world::city::Building;
use limelight_world::detail::{Part, Treatment};
use limelight_world::library::Shape;
use limelight_world::{Id, Instance, Pattern, Vertex, srgb};
use serde::Serialize;

use super::design::{self, Design, Kind, Wall, bays};
use super::modules::{self, CELL, CORNICE_M, KIT, PARAPET_M};
use crate::mesh_buildings::Colors;

/// Raise it when the same design gives other parts.
pub const VERSION: u32 = 1;
const TRIMS: [[u8; 3]; 3] = [[222, 216, 202], [196, 188, 172], [92, 88, 84]];
/// The share of rooms that are lit at night.
const LIT_SHARE: f64 = 0.16;
/// Buildings of these many storeys may need a tank for their water.
const TANK_STOREYS: std::ops::Range<usize> = 5..24;

/// What differs between the buildings of one design.
#[derive(Serialize)]
pub struct Dressing {
    /// It seeds which rooms are lit, and what stands on the roof.
    id: Id,
    colors: Colors,
    trim: [u8; 3],
    has_open_roof: bool,
}

impl Dressing {
    pub fn of(building: &Building, all: &[&Building]) -> Self {
        Self {
            id: building.id.clone(),
            colors: Colors::of(building),
            trim: TRIMS[usize::from(building.style / 32) % TRIMS.len()],
            has_open_roof: design::has_open_roof(building, all),
        }
    }
}

struct Builder<'a> {
    design: &'a Design,
    wall: Vec3,
    trim: Vec3,
    random: Random,
    parts: Vec<Part>,
}

fn linear(srgb: [u8; 3]) -> Vec3 {
    srgb.map(srgb::byte_to_linear).into()
}

pub fn parts(design: &Design, dressing: &Dressing) -> Vec<Part> {
    let (wall, random) = (linear(dressing.colors.wall), Random::named(&dressing.id));
    let mut builder =
        Builder { design, wall, trim: linear(dressing.trim), random, parts: Vec::new() };
    for (edge, &wall) in design.plan.edges().zip(&design.walls) {
        builder.wall(edge, wall);
    }
    builder.roof(linear(dressing.colors.roof));
    if dressing.has_open_roof && !design.has_underside {
        builder.roof_things();
    }
    builder.parts
}

impl Builder<'_> {
    fn add(&mut self, module: &Shape, matrix: Affine3A, tint: Vec3) -> &mut Part {
        let mut instance = Instance::at(matrix);
        instance.tint = tint;
        let shape = Shape { instance, ..module.clone() };
        self.parts.push(Part { shape, treatment: Treatment::Include, is_trim: false });
        self.parts.last_mut().expect("one was just added")
    }

    fn wall(&mut self, edge: Segment, Wall { is_party, from_m }: Wall) {
        let (length_m, height_m) = (edge.length() as f32, self.design.height_m as f32);
        let (bays, storeys, from_m) = (bays(edge), self.design.storeys(), from_m as f32);
        if from_m >= height_m || length_m < 1e-3 {
            return;
        }
        let right = lift(-edge.direction(), 0.0).as_vec3();
        // From a place along the wall and up it, stretched along it and up.
        let at = |x: f32, y: f32, wide: f32, high: f32| {
            let axes = Mat3::from_cols(right * wide, Vec3::Y * high, right.cross(Vec3::Y));
            Affine3A::from_mat3_translation(axes, lift(edge.1, y.into()).as_vec3() + right * x)
        };
        let (bay_m, storey_m) = (length_m / bays as f32, height_m / storeys as f32);
        let first =
            if is_party || bays == 0 { storeys } else { (from_m / storey_m).ceil() as usize };
        let blank_to_m = if first < storeys { first as f32 * storey_m } else { height_m };
        if blank_to_m > from_m {
            self.add(&KIT.panel, at(0.0, from_m, length_m, blank_to_m - from_m), self.wall);
        }
        if !self.design.has_underside || storeys > 0 {
            self.add(&KIT.parapet, at(0.0, height_m, length_m, 1.0), self.wall);
        }
        if first >= storeys {
            return;
        }
        for (storey, bay) in
            (first..storeys).flat_map(|storey| (0..bays).map(move |bay| (storey, bay)))
        {
            let place =
                at(bay as f32 * bay_m, storey as f32 * storey_m, bay_m / CELL.x, storey_m / CELL.y);
            self.cell(place, storey == 0 && self.design.is_on_street, bay % 6 == (bays / 2).min(2));
        }
        if matches!(self.design.kind, Kind::Ribbed | Kind::Banded) {
            let step = if self.design.kind == Kind::Ribbed { 1 } else { bays };
            for line in (0..=bays).step_by(step) {
                let x = (line as f32 * bay_m)
                    .clamp(0.26_f32.min(length_m / 2.0), (length_m - 0.26).max(length_m / 2.0));
                self.add(&KIT.pier, at(x, from_m, 1.0, height_m + PARAPET_M - from_m), self.wall);
                // It closes the ends of the ribbons.
                if line % bays == 0 {
                    let end = at(line as f32 * bay_m, from_m, 1.0, height_m - from_m);
                    let turn = if line == 0 { 1.0 } else { -1.0 } * std::f32::consts::FRAC_PI_2;
                    let cheek = Affine3A::from_translation(
                        Vec3::NEG_Z * if line == 0 { 0.0 } else { 0.08 },
                    ) * Affine3A::from_rotation_y(turn)
                        * Affine3A::from_scale(vec3(0.08, 1.0, 1.0));
                    self.add(&KIT.panel, end * cheek, self.wall);
                }
            }
            return;
        }
        let lap_m = if self.design.walls.iter().any(|own| own.is_party) { 0.0 } else { CORNICE_M };
        self.add(&KIT.cornice, at(-lap_m, height_m, length_m + lap_m, 1.0), self.trim);
        for bracket in 0..2 * bays {
            let place = at((bracket as f32 + 0.5) * bay_m / 2.0, height_m, 1.0, 1.0);
            self.add(&KIT.bracket, place, self.trim).is_trim = true;
        }
        if first == 0 && storeys > 1 {
            self.add(&KIT.band, at(0.0, storey_m, length_m, 1.0), self.trim).is_trim = true;
        }
    }

    fn cell(&mut self, place: Affine3A, is_on_street: bool, is_entrance: bool) {
        let (cell, trim) = match (self.design.kind, is_on_street) {
            (_, true) if is_entrance => (&KIT.door[0], Some(&KIT.door[1])),
            (Kind::WalkUp, _) => (&KIT.sash[0], Some(&KIT.sash[1])),
            (_, true) => (&KIT.shop[0], Some(&KIT.shop[1])),
            (Kind::Loft, false) => (&KIT.loft[0], Some(&KIT.loft[1])),
            (Kind::Ribbed | Kind::Banded, false) => (&KIT.curtain, None),
        };
        let (is_lit, level) = (self.random.chance(LIT_SHARE), self.random.between(0.27, 1.0));
        self.add(cell, place, self.wall).shape.instance.glow =
            Vertex::WINDOW_CD_PER_M2 * level as f32 * f32::from(is_lit);
        if let Some(trim) = trim {
            self.add(trim, place, self.trim).is_trim = true;
        }
    }

    fn roof(&mut self, tint: Vec3) {
        let Design { plan, height_m, has_underside, .. } = self.design;
        let (bounds, up) = (plan.bounds(), Vec3::Y * *height_m as f32);
        if !has_underside && (plan.area() - bounds.size().element_product()).abs() < 1e-6 {
            let size = Affine3A::from_scale(lift(bounds.size(), 1.0).as_vec3());
            self.add(
                &KIT.roof,
                Affine3A::from_translation(lift(bounds.min, 0.0).as_vec3() + up) * size,
                tint,
            );
        } else {
            let own = modules::shape(|mesh| {
                mesh.level(plan, *height_m, true, modules::white().pattern(Pattern::Paving));
                if *has_underside {
                    mesh.level(plan, 0.0, false, modules::white());
                }
            });
            self.add(&own, Affine3A::IDENTITY, tint);
        }
        let middle = plan.interior_point();
        if self.design.has_bulkhead && self.has_room(middle, 3.0) {
            self.add(&KIT.bulkhead, self.on_roof(middle), self.wall);
        }
    }

    fn has_room(&self, point: DVec2, radius_m: f64) -> bool {
        self.design.plan.contains(point)
            && self.design.plan.nearest(point).distance(point) > radius_m
    }

    fn on_roof(&self, point: DVec2) -> Affine3A {
        Affine3A::from_translation(lift(point, self.design.height_m).as_vec3())
    }

    /// A tank is what tells one roof from another, and a vent is too small to matter from afar.
    fn roof_things(&mut self) {
        let (bounds, mut taken) =
            (self.design.plan.bounds(), vec![self.design.plan.interior_point()]);
        let mut wants_tank =
            TANK_STOREYS.contains(&self.design.storeys()) && self.random.chance(0.45);
        for _ in 0..6 {
            let [x, z] = [0, 1].map(|axis| self.random.between(bounds.min[axis], bounds.max[axis]));
            let point = DVec2::new(x, z);
            if self.has_room(point, 2.2) && taken.iter().all(|own| own.distance(point) > 4.2) {
                let (module, treatment) = if std::mem::take(&mut wants_tank) {
                    (&KIT.tank, Treatment::Hibernate)
                } else {
                    (&KIT.vent, Treatment::Skip)
                };
                self.add(module, self.on_roof(point), Vec3::ONE).treatment = treatment;
                taken.push(point);
            }
        }
    }
}
