//! OpenStreetMap: nodes, ways and relations from any of its three encodings, made into features.

mod overpass;
mod pbf;
mod xml;

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;
use limelight_geometry::{Bounds, Polygon};
use limelight_world::map::Tags;

pub use overpass::{OverpassElement, from_overpass};
pub use pbf::read_pbf;
pub use xml::read_xml;

use crate::map_file::{RawFeature, Shape, check_made_points};
use crate::{FormatError, MapFile, crs};

pub const CREDIT: &str = "© OpenStreetMap contributors, ODbL";

/// A way's node: named, or with its position given in place.
#[derive(Clone, Copy)]
enum Node {
    Id(i64),
    At(DVec2),
    Missing,
}

#[derive(Default)]
struct Way {
    tags: Tags,
    nodes: Vec<Node>,
}

/// A way of a relation, with its nodes if they are given in place.
struct Member {
    way: i64,
    inner: bool,
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Elements {
    bounds: Option<Bounds>,
    positions: HashMap<i64, DVec2>,
    tagged_nodes: BTreeMap<i64, Tags>,
    ways: BTreeMap<i64, Way>,
    relations: BTreeMap<i64, (Tags, Vec<Member>)>,
}

impl Elements {
    fn add_node(&mut self, id: i64, position: DVec2, tags: Tags) {
        self.positions.insert(id, position);
        if !tags.is_empty() {
            self.tagged_nodes.insert(id, tags);
        }
    }

    /// Overpass may list a way twice, once without its tags.
    fn add_way(&mut self, id: i64, way: Way) {
        if !way.tags.is_empty() || !self.ways.contains_key(&id) {
            self.ways.insert(id, way);
        }
    }

    /// The stretches between nodes that the extract lacks.
    fn runs(&self, nodes: &[Node]) -> Vec<Vec<DVec2>> {
        let position = |node: &Node| match *node {
            Node::Id(id) => self.positions.get(&id).copied(),
            Node::At(position) => Some(position),
            Node::Missing => None,
        };
        let runs = nodes.split(|node| position(node).is_none()).filter(|run| run.len() >= 2);
        runs.map(|run| run.iter().filter_map(position).collect()).collect()
    }

    fn nodes_of<'a>(&'a self, member: &'a Member) -> &'a [Node] {
        let listed = self.ways.get(&member.way).filter(|_| member.nodes.is_empty());
        listed.map_or(&member.nodes, |way| &way.nodes)
    }

    fn into_file(self, format: &'static str) -> Result<MapFile, FormatError> {
        let multipolygons =
            self.relations.iter().filter(|(_, (tags, _))| tags.is("type", &["multipolygon"]));
        let members = multipolygons.clone().flat_map(|(_, (_, members))| members);
        check_made_points(members.map(|member| self.nodes_of(member).len()).sum())?;
        let crs = Some(crs::LONGITUDE_LATITUDE.to_owned());
        let mut file = MapFile {
            format,
            crs,
            credit: CREDIT.into(),
            bounds: self.bounds,
            is_extract: true,
            ..MapFile::default()
        };
        let mut features = Vec::new();
        let mut add = |kind: &str, id: i64, tags: &Tags, shape| {
            features.push(RawFeature {
                id: Some(format!("{kind}/{id}")),
                tags: tags.clone(),
                shape,
            });
        };
        for (&id, tags) in &self.tagged_nodes {
            add("node", id, tags, Shape::Points(vec![self.positions[&id]]));
        }
        for (&id, way) in self.ways.iter().filter(|(_, way)| !way.tags.is_empty()) {
            let runs = self.runs(&way.nodes);
            if runs.is_empty() {
                file.tally.note("skipped: way with under two of its nodes in the file");
                continue;
            }
            if runs[0].len() < way.nodes.len() {
                file.tally.note("shortened: way with some nodes not in the file");
            }
            add("way", id, &way.tags, Shape::Lines(runs));
        }
        for (&id, (tags, members)) in multipolygons {
            let rings = |inner: bool| {
                let own = members.iter().filter(|member| member.inner == inner);
                join_rings(own.flat_map(|member| self.runs(self.nodes_of(member))).collect())
            };
            let mut tags = tags.clone();
            // A multipolygon is an area whatever else it is.
            tags.insert("area", "yes");
            match nest(rings(false), rings(true)) {
                areas if areas.is_empty() => {
                    file.tally.note("skipped: multipolygon whose outer ring is not all in the file")
                }
                areas => add("relation", id, &tags, Shape::Areas(areas)),
            }
        }
        Ok(MapFile { features, ..file })
    }
}

/// Joins ways end to end. What does not close is dropped.
fn join_rings(mut ways: Vec<Vec<DVec2>>) -> Vec<Vec<DVec2>> {
    let mut rings = Vec::new();
    while let Some(mut ring) = ways.pop() {
        while ring.first() != ring.last()
            && let Some(index) =
                ways.iter().position(|way| [way.first(), way.last()].contains(&ring.last()))
        {
            let mut next = ways.swap_remove(index);
            if next.first() != ring.last() {
                next.reverse();
            }
            ring.extend(&next[1..]);
        }
        if ring.first() == ring.last() {
            rings.push(ring);
        }
    }
    rings
}

/// Gives each hole to the smallest outer ring around it, so that an island in a hole stays whole.
fn nest(outers: Vec<Vec<DVec2>>, inners: Vec<Vec<DVec2>>) -> Vec<Vec<Vec<DVec2>>> {
    let filled = |ring: &Vec<DVec2>| Polygon::new(vec![ring.clone()]);
    let shells: Vec<Polygon> = outers.iter().map(filled).collect();
    let mut areas: Vec<_> = outers.into_iter().map(|outer| vec![outer]).collect();
    for inner in inners {
        let hole = filled(&inner);
        let (point, size) = (hole.interior_point(), hole.area());
        let around = shells
            .iter()
            .enumerate()
            .filter(|(_, shell)| shell.contains(point) && shell.area() > size);
        if let Some((index, _)) = around.min_by(|a, b| a.1.area().total_cmp(&b.1.area())) {
            areas[index].push(inner);
        }
    }
    areas
}

pub fn is_id(id: &str) -> bool {
    ["way/", "node/", "relation/"].iter().any(|kind| id.starts_with(kind))
}
