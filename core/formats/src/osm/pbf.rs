use glam::dvec2;
use limelight_geometry::Bounds;
use limelight_world::map::Tags;
use osmpbf::{BlobDecode, BlobReader, Element, RelMemberType};

use super::{Elements, Member, Node, Way};
use crate::{FormatError, MapFile};

/// The format is compressed, so the size of a file says little about the memory that it needs.
const MAX_NODES: usize = 20_000_000;
/// Of ways to their nodes, and of relations to their members.
const MAX_REFERENCES: usize = 2 * MAX_NODES;

pub fn read_pbf(bytes: &[u8]) -> Result<MapFile, FormatError> {
    // The decoder's sums of coordinates are unchecked.
    let damaged = |_| Err(FormatError::new("it is damaged; download or export the file again"));
    std::panic::catch_unwind(|| read_blocks(bytes)).unwrap_or_else(damaged)
}

fn read_blocks(bytes: &[u8]) -> Result<MapFile, FormatError> {
    let (mut elements, mut references) = (Elements::default(), 0);
    for (index, blob) in BlobReader::new(bytes).enumerate() {
        let fail = |error: osmpbf::Error| {
            FormatError::new(format!(
                "block {} is cut off or damaged ({error}); download or export the file again",
                index + 1
            ))
        };
        match blob.map_err(fail)?.decode().map_err(fail)? {
            BlobDecode::OsmHeader(header) => {
                elements.bounds = header
                    .bbox()
                    .map(|b| Bounds::of([dvec2(b.left, b.bottom), dvec2(b.right, b.top)]));
            }
            BlobDecode::OsmData(block) => {
                for element in block.elements() {
                    references += match &element {
                        Element::Way(way) => way.raw_refs().len().max(way.node_locations().len()),
                        Element::Relation(relation) => relation.members().len(),
                        Element::Node(_) | Element::DenseNode(_) => 0,
                    };
                    if references > MAX_REFERENCES {
                        return Err(too_large(MAX_REFERENCES, "members of ways and relations"));
                    }
                    add(&mut elements, element);
                }
            }
            BlobDecode::Unknown(_) => {}
        }
        if elements.positions.len() > MAX_NODES {
            return Err(too_large(MAX_NODES, "nodes"));
        }
    }
    elements.into_file("OpenStreetMap PBF")
}

fn too_large(most: usize, what: &str) -> FormatError {
    FormatError::new(format!("it has more than {most} {what}; cut out the part that you need"))
}

fn add(elements: &mut Elements, element: Element) {
    fn tags<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Tags {
        let mut tags = Tags::default();
        pairs.for_each(|(key, value)| tags.insert(key, value));
        tags
    }
    // Dividing gives the very number that the XML's decimals would.
    let position = |lon: i64, lat: i64| dvec2(lon as f64, lat as f64) / 1e9;
    match element {
        Element::Node(node) => elements.add_node(
            node.id(),
            position(node.nano_lon(), node.nano_lat()),
            tags(node.tags()),
        ),
        Element::DenseNode(node) => elements.add_node(
            node.id(),
            position(node.nano_lon(), node.nano_lat()),
            tags(node.tags()),
        ),
        Element::Way(way) => {
            let placed: Vec<_> = way
                .node_locations()
                .map(|node| Node::At(position(node.nano_lon(), node.nano_lat())))
                .collect();
            let nodes = if placed.is_empty() { way.refs().map(Node::Id).collect() } else { placed };
            elements.add_way(way.id(), Way { tags: tags(way.tags()), nodes });
        }
        Element::Relation(relation) => {
            let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
            let members = ways.map(|way| Member {
                way: way.member_id,
                inner: way.role().is_ok_and(|role| role == "inner"),
                nodes: Vec::new(),
            });
            elements.relations.insert(relation.id(), (tags(relation.tags()), members.collect()));
        }
    }
}

#[test]
fn a_latitude_that_overflows_is_an_error() {
    let block = b"\0\0\0\x0b\x0a\x07OSMData\x18\x1b\x0a\x19\x0a\x02\x0a\0\x12\x13\x12\x11";
    let node = b"\x0a\x01\x02\x42\x09\xff\xff\xff\xff\xff\xff\xff\xff\x7f\x4a\x01\0";
    let error = read_pbf(&[&block[..], node].concat()).err().unwrap();
    assert!(error.cause.starts_with("it is damaged"), "{}", error.cause);
}
