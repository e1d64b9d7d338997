use std::str::FromStr;

use glam::{DVec2, dvec2};
use limelight_geometry::Bounds;
use limelight_world::map::Tags;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::overpass::check_remark;
use super::{Elements, Member, Node, Way};
use crate::{CUT_OFF, FormatError, MapFile};

/// The node, way or relation being read.
#[derive(Default)]
struct Open {
    id: i64,
    position: DVec2,
    /// JOSM keeps deleted things in its files.
    deleted: bool,
    tags: Tags,
    nodes: Vec<Node>,
    members: Vec<Member>,
}

pub fn read_xml(text: &str) -> Result<MapFile, FormatError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut elements, mut open, mut in_osm) = (Elements::default(), Open::default(), false);
    loop {
        let step = match reader.read_event() {
            Ok(Event::Start(tag)) if !in_osm => {
                in_osm = tag.name().0 == "osm";
                let wrong = || {
                    format!(
                        "this XML starts with <{}>, but a map starts with <osm>, <kml> or <svg>",
                        tag.name().0
                    )
                };
                in_osm.then_some(()).ok_or_else(wrong)
            }
            Ok(Event::Start(tag)) => start(&tag, &mut open, &mut elements),
            Ok(Event::End(tag)) if tag.name().0 == "osm" => {
                return elements.into_file("OpenStreetMap XML");
            }
            Ok(Event::End(tag)) => {
                end(tag.name().0, &mut open, &mut elements);
                Ok(())
            }
            Ok(Event::Text(remark)) => check_remark(&remark).map_err(|error| error.cause),
            Ok(Event::Eof) => Err(CUT_OFF.to_owned()),
            Err(_) if !text.trim_end().ends_with("</osm>") && in_osm => Err(CUT_OFF.to_owned()),
            Err(error) => Err(error.to_string()),
            Ok(_) => Ok(()),
        };
        if let Err(cause) = step {
            let read = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
            return Err(FormatError {
                line: Some(read.iter().filter(|&&byte| byte == b'\n').count() + 1),
                cause,
            });
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, String> {
    let Some(attribute) = tag.try_get_attribute(name).map_err(|error| error.to_string())? else {
        return Ok(None);
    };
    attribute
        .normalized_value(XmlVersion::Implicit1_0)
        .map(|value| Some(value.into()))
        .map_err(|error| error.to_string())
}

fn number<T: FromStr>(tag: &BytesStart, name: &str) -> Result<T, String> {
    let text =
        attribute(tag, name)?.ok_or_else(|| format!("<{}> has no `{name}`", tag.name().0))?;
    text.trim()
        .replace(',', ".")
        .parse()
        .map_err(|_| format!("`{name}` is `{text}`, which is not a number"))
}

fn position(tag: &BytesStart, [lon, lat]: [&str; 2]) -> Result<DVec2, String> {
    let position = dvec2(number(tag, lon)?, number(tag, lat)?);
    let on_earth = position.abs().cmple(dvec2(180.0, 90.0)).all();
    on_earth
        .then_some(position)
        .ok_or_else(|| format!("{position} is not a longitude and latitude"))
}

fn start(tag: &BytesStart, open: &mut Open, elements: &mut Elements) -> Result<(), String> {
    let is =
        |name: &str, value: &str| attribute(tag, name).map(|found| found.as_deref() == Some(value));
    match tag.name().0 {
        // Overpass also gives each way its own bounds.
        "bounds" if open.id == 0 => {
            let bounds = Bounds::of([
                position(tag, ["minlon", "minlat"])?,
                position(tag, ["maxlon", "maxlat"])?,
            ]);
            elements.bounds = Some(elements.bounds.unwrap_or_default().union(bounds));
        }
        name @ ("node" | "way" | "relation") => {
            *open = Open {
                id: number(tag, "id")?,
                deleted: is("action", "delete")? || is("visible", "false")?,
                ..Open::default()
            };
            if name == "node" && !open.deleted {
                open.position = position(tag, ["lon", "lat"])?;
            }
        }
        "tag" => open.tags.insert(
            &attribute(tag, "k")?.unwrap_or_default(),
            &attribute(tag, "v")?.unwrap_or_default(),
        ),
        "nd" => {
            let node = match (attribute(tag, "lat")?, attribute(tag, "ref")?) {
                (Some(_), _) => Node::At(position(tag, ["lon", "lat"])?),
                (None, Some(_)) => Node::Id(number(tag, "ref")?),
                (None, None) => Node::Missing,
            };
            open.members.last_mut().map_or(&mut open.nodes, |member| &mut member.nodes).push(node);
        }
        "member" if is("type", "way")? => {
            open.members.push(Member {
                way: number(tag, "ref")?,
                inner: is("role", "inner")?,
                nodes: Vec::new(),
            });
        }
        _ => {}
    }
    Ok(())
}

fn end(name: &str, open: &mut Open, elements: &mut Elements) {
    if !matches!(name, "node" | "way" | "relation") {
        return;
    }
    let Open { id, position, deleted, tags, nodes, members } = std::mem::take(open);
    match name {
        _ if deleted => {}
        "node" => elements.add_node(id, position, tags),
        "way" => elements.add_way(id, Way { tags, nodes }),
        _ => drop(elements.relations.insert(id, (tags, members))),
    }
}
