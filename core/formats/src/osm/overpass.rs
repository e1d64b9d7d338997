use glam::dvec2;
use serde::Deserialize;
use serde_json::Value;

use super::{Elements, Member, Node, Way};
use crate::geojson::tags_of;
use crate::{FormatError, MapFile};

/// A node, way, relation or member, as `out body` or `out geom` gives it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OverpassElement {
    #[serde(rename = "type")]
    kind: String,
    #[serde(alias = "ref")]
    id: i64,
    role: String,
    lon: Option<f64>,
    lat: Option<f64>,
    tags: Value,
    nodes: Vec<i64>,
    geometry: Vec<Option<Position>>,
    members: Vec<OverpassElement>,
}

#[derive(Deserialize)]
struct Position {
    lon: f64,
    lat: f64,
}

impl OverpassElement {
    fn kind(&self) -> String {
        self.kind.trim().to_ascii_lowercase()
    }

    fn nodes(&self) -> Vec<Node> {
        if self.geometry.is_empty() {
            return self.nodes.iter().copied().map(Node::Id).collect();
        }
        self.geometry
            .iter()
            .map(|at| at.as_ref().map_or(Node::Missing, |at| Node::At(dvec2(at.lon, at.lat))))
            .collect()
    }
}

/// A query that fails part way still gives valid JSON, with a remark.
pub(super) fn check_remark(remark: &str) -> Result<(), FormatError> {
    if remark.contains("error") {
        return Err(FormatError::new(format!(
            "the Overpass query did not finish ({}); run it again",
            remark.trim()
        )));
    }
    Ok(())
}

pub fn from_overpass(
    list: Vec<OverpassElement>,
    remark: Option<&str>,
) -> Result<MapFile, FormatError> {
    check_remark(remark.unwrap_or_default())?;
    let mut elements = Elements::default();
    for element in list {
        let tags = tags_of(&element.tags);
        match (element.kind().as_str(), element.lon.zip(element.lat)) {
            ("node", Some(position)) => elements.add_node(element.id, position.into(), tags),
            ("way", _) => elements.add_way(element.id, Way { tags, nodes: element.nodes() }),
            ("relation", _) if !tags.is_empty() => {
                let ways = element.members.iter().filter(|member| member.kind() == "way");
                let members = ways.map(|way| Member {
                    way: way.id,
                    inner: way.role.trim().eq_ignore_ascii_case("inner"),
                    nodes: way.nodes(),
                });
                elements.relations.insert(element.id, (tags, members.collect()));
            }
            _ => {}
        }
    }
    elements.into_file("Overpass JSON")
}
