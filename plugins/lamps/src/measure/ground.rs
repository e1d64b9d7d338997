//! The square metres of a block that people walk or drive on, and the street that each belongs to.

use glam::{DVec2, IVec2, Vec3, ivec2};
use limelight_api::GroundMap;
use limelight_derive::{Grid, Keyed, Tile};
use limelight_document::Id;
use limelight_geometry::{Polygon, Raster, lift};
use limelight_world::city::{
    Cover, District, KERB_HEIGHT_M, Level, MAX_HALF_WIDTH_M, RoadClass, Site, Stretch,
};
use serde::Serialize;

use super::settings::Surface;

/// The analysis has a grid of its own, so that no result depends on the project's tiles.
pub const SIDE: usize = GroundMap::SIDE;
pub const BLOCKS: Grid = Grid { tile_size_m: SIDE as f64 };
/// The widest road and its sidewalk.
pub const MARGIN_M: f64 = MAX_HALF_WIDTH_M + 10.0;
/// A building that begins higher than this leaves the ground under it in use.
const OPEN_FROM_M: f64 = 1.0;

/// A road or a plaza.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Street {
    pub id: Id,
    pub name: Id,
    pub surface: Surface,
}

impl Street {
    pub fn title(&self) -> String {
        match self.surface {
            _ if !self.name.is_empty() => self.name.to_string(),
            Some(RoadClass::Path) => format!("path {}", self.id),
            Some(_) => format!("road {}", self.id),
            None => format!("plaza {}", self.id),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cell {
    /// Row by row from the block's north-west corner.
    pub index: u16,
    pub street: u16,
    height_m: f32,
    /// It is dark on purpose.
    pub is_exempt: bool,
}

#[derive(Default, Serialize)]
pub struct Ground {
    pub block: Tile,
    pub streets: Vec<Street>,
    /// In order of their indices.
    pub cells: Vec<Cell>,
}

impl Ground {
    /// Of its north-west corner, in whole metres.
    pub fn place(&self, cell: Cell) -> IVec2 {
        let (index, side) = (i32::from(cell.index), SIDE as i32);
        ivec2(self.block.x, self.block.z) * side + ivec2(index % side, index / side)
    }

    /// The middle of a cell, on its surface.
    pub fn point(&self, cell: Cell) -> Vec3 {
        lift(self.place(cell).as_dvec2() + 0.5, cell.height_m.into()).as_vec3()
    }

    pub fn street(&self, cell: Cell) -> &Street {
        &self.streets[usize::from(cell.street)]
    }

    /// Among the cells.
    pub fn find(&self, point: DVec2) -> Option<usize> {
        let own = (point - BLOCKS.corners(self.block)[0]).as_uvec2();
        self.cells
            .binary_search_by_key(&((own.y * SIDE as u32 + own.x) as u16), |cell| cell.index)
            .ok()
    }
}

/// Where surfaces overlap, the first of these has the ground, and then the more important road.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Carriageway,
    Sidewalk,
    Plaza,
    Path,
}

type Claim<'a> = (Layer, Surface, &'a Id, &'a str);

/// Of the roads with their sidewalks, and the plazas. Ground that two of them share counts twice.
pub fn paved_km2(whole: &Keyed<District>) -> f64 {
    let roads = whole.roads.iter().filter(|road| road.level != Level::Tunnel).flat_map(|road| {
        let segments = road.line.segments().zip(&road.half_widths_m);
        segments.map(|(segment, half_m)| segment.length() * 2.0 * (half_m + road.sidewalk_m))
    });
    let plazas = whole.areas.iter().filter(|area| area.cover == Cover::Plaza);
    roads.chain(plazas.map(|area| area.polygon.area())).sum::<f64>() / 1e6
}

/// With the outlines of the areas that are dark on purpose.
pub fn survey((site, dark): &(Site, Vec<Keyed<Polygon>>)) -> Ground {
    let raster = Raster { bounds: site.bounds(), size: SIDE };
    let mut claims: Vec<Option<Claim>> = vec![None; SIDE * SIDE];
    let mut claim = |index: usize, new| {
        claims[index] = Some(claims[index].map_or(new, |old| Ord::min(old, new)));
    };
    for stretch in site.stretches() {
        let road = stretch.road;
        cover(site, stretch, |index, layer| {
            claim(index, (layer, Some(road.class), &road.id, &road.name[..]))
        });
    }
    for plaza in site.areas(Cover::Plaza) {
        raster.fill(&plaza.polygon, |span| {
            span.for_each(|index| claim(index, (Layer::Plaza, None, &plaza.id, "")))
        });
    }
    for building in
        site.buildings().into_iter().filter(|building| building.clearance_m() < OPEN_FROM_M)
    {
        raster.fill(&building.footprint, |span| claims[span].fill(None));
    }
    let mut exempt = vec![false; SIDE * SIDE];
    dark.iter().for_each(|outline| raster.fill(outline, |span| exempt[span].fill(true)));

    let mut ground = Ground { block: site.tile, ..Ground::default() };
    for (index, claim) in claims.into_iter().enumerate() {
        let Some((layer, surface, id, name)) = claim else { continue };
        let street = ground.streets.iter().position(|own| own.id == *id).unwrap_or_else(|| {
            ground.streets.push(Street { id: id.clone(), name: name.into(), surface });
            ground.streets.len() - 1
        });
        let kerb_m =
            if matches!(layer, Layer::Sidewalk | Layer::Plaza) { KERB_HEIGHT_M } else { 0.0 };
        ground.cells.push(Cell {
            index: index as u16,
            street: street as u16,
            height_m: (site.ground_m(raster.center(index)) + kerb_m) as f32,
            is_exempt: exempt[index],
        });
    }
    ground
}

fn cover(site: &Site, stretch: Stretch, mut claim: impl FnMut(usize, Layer)) {
    let Stretch { road, segment, half_width_m } = stretch;
    let (corner, outer_m) = (site.bounds().min, half_width_m + road.sidewalk_m);
    let reach = segment.bounds().grown(outer_m + 1.0);
    let [first, end] =
        [reach.min, reach.max].map(|own| (own - corner).min(DVec2::splat(SIDE as f64)).as_uvec2());
    for (row, column) in
        (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |column| (row, column)))
    {
        let distance_m = segment.distance(corner + DVec2::new(column.into(), row.into()) + 0.5);
        let layer = match road.class {
            _ if distance_m > outer_m => continue,
            RoadClass::Path => Layer::Path,
            class if class.has_carriageway() && distance_m < half_width_m => Layer::Carriageway,
            _ => Layer::Sidewalk,
        };
        claim(row as usize * SIDE + column as usize, layer);
    }
}

#[test]
fn the_paved_area_has_carriageways_and_sidewalks_but_no_tunnels() {
    let road = |level| {
        Keyed::new(limelight_world::city::Road {
            id: "road".into(),
            name: String::new(),
            class: RoadClass::Residential,
            level,
            one_way: false,
            line: limelight_geometry::Polyline::new(vec![DVec2::ZERO, DVec2::X * 1e5]).unwrap(),
            half_widths_m: vec![3.0],
            sidewalk_m: 2.0,
        })
    };
    let roads = [Level::Ground, Level::Bridge, Level::Tunnel].map(road).into();
    assert_eq!(paved_km2(&Keyed::new(District { roads, ..District::default() })), 2.0);
}
