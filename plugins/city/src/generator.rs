//! The sample cities: an island with a street grid, a diagonal avenue, a park and two clusters of
//! towers. They are written as GeoJSON and imported like any other map.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};
use limelight_api::import::generated_source;
use limelight_document::Edit;
use limelight_formats::GeoJsonWriter;
use limelight_geometry::{Bounds, Polygon, Random, Segment, boolean, rounded};
use serde_json::json;

/// Between avenues, which run north, and between streets.
const BLOCK: DVec2 = dvec2(150.0, 76.0);
/// Keeps the grid off the tiles' borders.
const GRID_OFFSET: DVec2 = dvec2(22.0, 13.0);
/// From a centre line to the building line.
const FRONTAGE: DVec2 = dvec2(12.0, 8.5);
const SHORE_ROAD_FRONTAGE_M: f64 = 13.0;

struct Island {
    name: &'static str,
    radii: DVec2,
    /// The coast is a superellipse: 2 is an oval, more is squarer and less is pointed.
    exponent: f64,
    /// In blocks.
    park: [[i32; 2]; 2],
    plaza: [i32; 2],
    /// Each is a centre, a radius and the tallest tower.
    downtowns: &'static [(DVec2, f64, f64)],
}

pub fn town() -> Vec<Edit> {
    let downtowns = const { &[(dvec2(40.0, -110.0), 190.0, 170.0)] };
    let island = Island {
        name: "town.geojson",
        radii: dvec2(400.0, 440.0),
        exponent: 2.6,
        park: [[-1, 1], [0, 3]],
        plaza: [0, 0],
        downtowns,
    };
    island.edits(json!({ "position": [390, 235, 520], "target": [10, 10, 40], "fov_deg": 40, "focus_distance": 600 }))
}

pub fn manhattan() -> Vec<Edit> {
    let downtowns =
        const { &[(dvec2(0.0, 150.0), 750.0, 300.0), (dvec2(100.0, 2200.0), 520.0, 340.0)] };
    // The width is the one that gives 726 tiles.
    let island = Island {
        name: "manhattan.geojson",
        radii: dvec2(1358.8, 2950.0),
        exponent: 1.5,
        park: [[-2, -26], [2, -8]],
        plaza: [0, 4],
        downtowns,
    };
    island.edits(json!({ "position": [1900, 1000, 3900], "target": [0, 0, 1300], "fov_deg": 40, "focus_distance": 3000 }))
}

impl Island {
    fn edits(&self, camera: serde_json::Value) -> Vec<Edit> {
        let mut file = GeoJsonWriter::default();
        let ring_road = self.coast(0.0);
        let sea = Bounds::around(DVec2::ZERO, 60_000.0).corners().to_vec();
        file.area(json!({ "natural": "water" }), &[sea, self.coast(26.0).rings()[0].clone()]);
        file.area(
            json!({ "leisure": "park" }),
            &[self.coast(26.0).rings()[0].clone(), self.coast(7.0).rings()[0].clone()],
        );
        let ring = &ring_road.rings()[0];
        file.line(
            json!({ "highway": "secondary", "name": "Shore Drive" }),
            &[&ring[..], &ring[..1]].concat(),
        );
        let diagonal = Segment(self.radii * dvec2(-0.9, -1.6), self.radii * dvec2(1.3, 1.3));
        self.roads(&mut file, &ring_road, diagonal);
        self.park(&mut file);
        self.blocks(&mut file, diagonal);
        let mut edits = generated_source(self.name, file.finish());
        edits.push(Edit::set("cameras/main", camera));
        edits.push(Edit::set("city/facades", "kit"));
        edits
    }

    /// The shore road's line, moved outward.
    fn coast(&self, outward_m: f64) -> Polygon {
        let count = (self.radii.max_element() / 14.0).max(72.0) as usize;
        let point = |step: usize| {
            let angle = step as f64 / count as f64 * TAU;
            let direction = DVec2::from_angle(angle);
            let squarish =
                direction.abs().powf(self.exponent).element_sum().powf(-1.0 / self.exponent);
            let bays = 1.0 + 0.035 * (3.0 * angle + 1.0).sin() + 0.02 * (7.0 * angle).sin();
            direction * squarish * (self.radii * bays + outward_m)
        };
        Polygon::new(vec![(0..count).map(point).collect()])
    }

    fn cells(&self, axis: usize) -> std::ops::RangeInclusive<i32> {
        let count = (self.radii[axis] * 1.1 / BLOCK[axis]) as i32 + 1;
        -count..=count
    }

    fn park_bounds(&self) -> Bounds {
        Bounds::of(self.park.map(corner))
    }

    fn roads(&self, file: &mut GeoJsonWriter, ring_road: &Polygon, diagonal: Segment) {
        let far = self.radii * 2.0;
        let avenues = self.cells(0).map(|n| {
            let x = corner([n, 0]).x;
            let class = if n % 3 == 0 { "primary" } else { "tertiary" };
            (
                class,
                format!("Avenue {}", n - self.cells(0).start()),
                Segment(dvec2(x, -far.y), dvec2(x, far.y)),
            )
        });
        let streets = self.cells(1).map(|n| {
            let z = corner([0, n]).y;
            let class = if n % 4 == 0 { "tertiary" } else { "residential" };
            (
                class,
                format!("Street {}", self.cells(1).end() - n),
                Segment(dvec2(-far.x, z), dvec2(far.x, z)),
            )
        });
        let park = self.park_bounds();
        for (class, name, line) in
            avenues.chain(streets).chain([("secondary", "Long Way".to_owned(), diagonal)])
        {
            let mut cuts: Vec<f64> =
                ring_road.edges().filter_map(|edge| Some(line.crossing(edge)?.0)).collect();
            cuts.extend(
                line.clip(park.grown(-1.0))
                    .and(line.clip(park))
                    .into_iter()
                    .flat_map(|(enter, leave)| [enter, leave]),
            );
            cuts.sort_by(f64::total_cmp);
            for &[from, to] in
                cuts.as_chunks().0.iter().filter(|[from, to]| (to - from) * line.length() > 150.0)
            {
                file.line(json!({ "highway": class, "name": name }), &[line.at(from), line.at(to)]);
            }
        }
    }

    fn park(&self, file: &mut GeoJsonWriter) {
        let park = self.park_bounds().grown(-8.0);
        let oval = |share: f64, waves: f64| -> Vec<DVec2> {
            let point = |step: i32| {
                let angle = f64::from(step % 60) / 60.0 * TAU;
                park.center()
                    + DVec2::from_angle(angle) * park.size() / 2.0
                        * share
                        * (1.0 + 0.1 * (waves * angle).sin())
            };
            (0..=60).map(point).collect()
        };
        file.area(json!({ "leisure": "park" }), &[park.corners().to_vec()]);
        file.area(json!({ "natural": "water" }), &[oval(0.36, 3.0)]);
        file.line(json!({ "highway": "footway" }), &oval(0.62, 4.0));
        let path = Polygon::new(vec![oval(0.62, 4.0)]);
        for gate in park.corners() {
            file.line(json!({ "highway": "footway" }), &[gate, path.nearest(gate)]);
        }
    }

    fn blocks(&self, file: &mut GeoJsonWriter, diagonal: Segment) {
        let (buildable, park) = ([self.coast(-SHORE_ROAD_FRONTAGE_M)], self.park_bounds());
        let long_way = boolean::stroke(&[diagonal.0, diagonal.1], 22.0);
        for cell in self.cells(0).flat_map(|x| self.cells(1).map(move |z| [x, z])) {
            let block =
                Bounds { min: corner(cell) + FRONTAGE, max: corner(cell) + BLOCK - FRONTAGE };
            if park.contains(block.center()) || !buildable[0].overlaps(block) {
                continue;
            } else if cell == self.plaza {
                file.area(
                    json!({ "highway": "pedestrian", "area": "yes" }),
                    &[block.grown(2.0).corners().to_vec()],
                );
                continue;
            }
            let mut random = Random::named(&format!("{cell:?}"));
            let tallest = |&(center, radius, height): &(DVec2, f64, f64)| {
                height * (-(block.center().distance(center) / radius).powi(2)).exp()
            };
            let tower_m = self.downtowns.iter().map(tallest).fold(0.0, f64::max);
            let is_whole = block.corners().iter().all(|&point| buildable[0].contains(point))
                && !long_way[0].overlaps(block);
            for (lot, height_m) in lots(block, tower_m, &mut random) {
                let lot = [Polygon::rectangle(lot)];
                let pieces = if is_whole {
                    lot.to_vec()
                } else {
                    boolean::difference(&boolean::intersection(&lot, &buildable), &long_way)
                };
                for piece in pieces.iter().filter(|piece| piece.area() > 60.0) {
                    building(file, piece, height_m, &mut random);
                }
            }
        }
    }
}

fn corner([x, z]: [i32; 2]) -> DVec2 {
    dvec2(x.into(), z.into()) * BLOCK + GRID_OFFSET
}

/// Towers take the block's whole depth. Elsewhere two rows of houses stand back to back.
fn lots(block: Bounds, tower_m: f64, random: &mut Random) -> Vec<(Bounds, f64)> {
    let (mut lots, mut x) = (Vec::new(), block.min.x);
    while x < block.max.x {
        let is_tower = tower_m > 40.0 && random.chance(0.55);
        let end =
            x + if is_tower { random.between(30.0, 46.0) } else { random.between(11.0, 24.0) };
        let end = if end > block.max.x - 10.0 { block.max.x } else { end };
        let lot = |north: f64, south: f64| Bounds { min: dvec2(x, north), max: dvec2(end, south) };
        if is_tower {
            lots.push((lot(block.min.y, block.max.y), tower_m * random.between(0.35, 1.0)));
        } else {
            let mut house = || {
                (
                    random.between(19.0, 28.0),
                    (random.between(3.0, 7.0) + tower_m / 25.0).round() * 3.2,
                )
            };
            let ((north_m, north_height), (south_m, south_height)) = (house(), house());
            lots.extend([
                (lot(block.min.y, block.min.y + north_m), north_height),
                (lot(block.max.y - south_m, block.max.y), south_height),
            ]);
        }
        x = end;
    }
    lots
}

/// A tall one steps back twice on the way up.
fn building(file: &mut GeoJsonWriter, footprint: &Polygon, height_m: f64, random: &mut Random) {
    file.area(json!({ "building": "yes", "height": rounded(height_m, 1) }), footprint.rings());
    if height_m > 60.0 {
        for (inset_m, share) in
            [(0.0, random.between(0.15, 0.35)), (4.0, random.between(0.7, 0.9)), (8.5, 1.0)]
        {
            for part in boolean::grow(std::slice::from_ref(footprint), -inset_m) {
                file.area(
                    json!({ "building:part": "yes", "height": rounded(height_m * share, 1) }),
                    part.rings(),
                );
            }
        }
    }
}
