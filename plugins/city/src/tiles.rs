//! Sorts the city into tiles, and refuses one that has too many.

use std::collections::{BTreeMap, BTreeSet};

use limelight_api::grouped;
use limelight_derive::{Grid, Keyed, Tile};
use limelight_geometry::{Bounds, Index, Polygon, Segment};
use limelight_world::city::{City, Cover, District, Level};

/// Every stage keeps something for each tile, and some for each square of ground in it.
const MOST_TILES: usize = 20_000;
const MOST_KM2: f64 = 500.0;
/// Of a thing and a tile that it may touch. Large things that lie on one another add no tiles.
const MOST_PAIRS: usize = 5_000_000;

struct Tiling {
    grid: Grid,
    districts: BTreeMap<Tile, District>,
    pairs: usize,
}

/// It stops as soon as the city is past a limit, and says which.
pub fn sort(grid: Grid, whole: District) -> Result<City, String> {
    let mut tiling = Tiling { grid, districts: BTreeMap::new(), pairs: 0 };
    for road in whole.roads.iter().filter(|road| road.level != Level::Tunnel) {
        let mut tiles = BTreeSet::new();
        for segment in road.line.segments() {
            tiles.extend(tiling.entered_by(segment)?);
        }
        for tile in tiles {
            tiling.district(tile)?.roads.push(road.clone());
        }
    }
    for building in &whole.buildings {
        for tile in tiling.covered_by(&building.footprint)? {
            tiling.district(tile)?.buildings.push(building.clone());
        }
    }
    for plaza in whole.areas.iter().filter(|area| area.cover == Cover::Plaza) {
        for tile in tiling.covered_by(&plaza.polygon)? {
            tiling.district(tile)?;
        }
    }
    let tiles: Vec<Tile> = tiling.districts.keys().copied().collect();
    for lamp in &whole.lamps {
        tiling.district(grid.tile_at(lamp.position))?.lamps.push(lamp.clone());
    }

    let mut districts = std::mem::take(&mut tiling.districts);
    for tile in tiles.iter().flat_map(|&tile| grid.around(tile, 1.0)) {
        districts.entry(tile).or_default();
    }
    for junction in &whole.junctions {
        let district = districts.entry(grid.tile_at(junction.position)).or_default();
        district.junctions.push(junction.clone());
    }
    let areas = whole.areas.iter().filter(|area| area.cover != Cover::Park);
    let areas = Index::new(areas.map(|area| (area.polygon.bounds(), area)));
    for (&tile, district) in &mut districts {
        let bounds = grid.corners(tile).into();
        for &area in areas.touching(bounds) {
            tiling.count_pair()?;
            district.areas.extend(area.polygon.overlaps(bounds).then(|| area.clone()));
        }
        district.areas.sort_by_key(Keyed::key);
    }
    let districts = Keyed::new(
        districts.into_iter().map(|(tile, district)| (tile, Keyed::new(district))).collect(),
    );
    let bounds = Bounds::of(tiles.iter().flat_map(|&tile| grid.corners(tile)));
    let tile_names = tiles.iter().map(|tile| tile.to_string().into()).collect();
    Ok(City { grid, tiles, tile_names, bounds, districts, whole: Keyed::new(whole), terrain: None })
}

impl Tiling {
    fn district(&mut self, tile: Tile) -> Result<&mut District, String> {
        let count = self.districts.len() + usize::from(!self.districts.contains_key(&tile));
        let side_m = self.grid.tile_size_m;
        if count > MOST_TILES {
            return Err(format!(
                "it covers more than {} tiles of {side_m} m; check its units, cut a smaller part from it, or raise project/tile_size",
                grouped(MOST_TILES)
            ));
        } else if count as f64 * side_m * side_m > MOST_KM2 * 1e6 {
            return Err(format!(
                "its tiles of {side_m} m cover more than {MOST_KM2} km²; check its units, cut a smaller part from it, or lower project/tile_size"
            ));
        }
        Ok(self.districts.entry(tile).or_default())
    }

    fn count_pair(&mut self) -> Result<(), String> {
        self.pairs += 1;
        if self.pairs <= MOST_PAIRS {
            return Ok(());
        }
        Err(format!(
            "its roads, buildings and areas reach over tiles more than {} times in all; check its units and its models' scales, or remove what is repeated",
            grouped(MOST_PAIRS)
        ))
    }

    fn tiles_where(
        &mut self,
        bounds: Bounds,
        is_wanted: impl Fn(Bounds) -> bool,
    ) -> Result<Vec<Tile>, String> {
        let mut tiles = Vec::new();
        for tile in self.grid.tiles_in(bounds.min, bounds.max) {
            self.count_pair()?;
            tiles.extend(is_wanted(self.grid.corners(tile).into()).then_some(tile));
        }
        Ok(tiles)
    }

    fn covered_by(&mut self, polygon: &Polygon) -> Result<Vec<Tile>, String> {
        self.tiles_where(polygon.bounds(), |tile| polygon.overlaps(tile))
    }

    /// Some come twice. A road that only reaches a tile's edge does not bring it into being.
    fn entered_by(&mut self, segment: Segment) -> Result<Vec<Tile>, String> {
        let length_m = segment.length();
        let enters =
            |tile| segment.clip(tile).is_some_and(|(from, to)| (to - from) * length_m > 1e-3);
        // A piece at a time, since the box round a long diagonal is nearly all empty.
        let (pieces, mut tiles) = ((length_m / self.grid.tile_size_m).ceil(), Vec::new());
        for piece in 0..pieces as usize {
            let ends = [piece, piece + 1].map(|end| segment.at(end as f64 / pieces));
            tiles.extend(self.tiles_where(ends.into(), enters)?);
        }
        Ok(tiles)
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, dvec2};
    use limelight_world::city::Area;

    use super::*;

    /// Copies of one plaza, which covers that many tiles each way.
    fn plazas(tile_size_m: f64, size: DVec2, copies: usize) -> Result<usize, String> {
        let polygon = Polygon::rectangle(Bounds::from([DVec2::ZERO, size * tile_size_m - 1.0]));
        let plaza = Keyed::new(Area { id: "plaza".into(), cover: Cover::Plaza, polygon });
        let whole = District { areas: vec![plaza; copies], ..District::default() };
        sort(Grid { tile_size_m }, whole).map(|city| city.tiles.len())
    }

    #[test]
    fn a_city_may_have_20_000_tiles_and_500_square_kilometres_of_them() {
        assert_eq!(plazas(32.0, dvec2(200.0, 100.0), 1), Ok(20_000));
        assert!(plazas(32.0, dvec2(201.0, 100.0), 1).unwrap_err().contains("20,000 tiles"));
        assert_eq!(plazas(1000.0, dvec2(25.0, 20.0), 2), Ok(500));
        assert!(plazas(1000.0, dvec2(501.0, 1.0), 1).unwrap_err().contains("500 km²"));
    }

    #[test]
    fn a_diagonal_costs_only_the_tiles_beside_it_and_counts_toward_the_limit() {
        let mut tiling = Tiling { grid: Grid::default(), districts: BTreeMap::new(), pairs: 0 };
        let road = Segment(dvec2(64.0, 32.0), dvec2(64.0, 32.0) + 100.0 * 128.0);
        // It crosses 100 borders each way, and no corner.
        assert_eq!(BTreeSet::from_iter(tiling.entered_by(road).unwrap()).len(), 201);
        assert!(tiling.pairs <= 4 * 142);
        tiling.pairs = MOST_PAIRS - 200;
        assert!(tiling.entered_by(road).unwrap_err().contains("5,000,000 times"));
    }
}
