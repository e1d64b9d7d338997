//! SVG's shapes, with their layers, labels and fills. A millimetre on the page is a metre.

use std::collections::HashMap;

use glam::{DAffine2, DVec2, dvec2};
use limelight_geometry::boolean;
use roxmltree::Node;
use svgtypes::{Color, Length, LengthUnit, Transform, ViewBox};

use super::svg_paths::{length, subpaths};
use super::{labels, xml};
use crate::map_file::{RawFeature, Shape, check_made_points};
use crate::{FormatError, MapFile};

/// Clones of clones multiply, and may go round in a circle.
const MOST_ELEMENTS: usize = 1_000_000;
const DEEPEST: usize = 250;

/// What an element takes from those round it.
#[derive(Clone, Default)]
struct Inherited<'a> {
    to_ground: DAffine2,
    groups: Vec<&'a str>,
    fill: Option<&'a str>,
    stroke: Option<&'a str>,
    fill_rule: Option<&'a str>,
    depth: usize,
}

struct Reader<'a> {
    file: MapFile,
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    /// The style sheets' selectors, each with its declarations, in order.
    rules: Vec<(&'a str, &'a str)>,
    visited: usize,
    /// The points so far, and as many again as would fill the text that each shape repeats.
    made: usize,
}

pub fn read(text: &str) -> Result<MapFile, FormatError> {
    let document = xml::parse(text)?;
    let root = document.root_element();
    let sheets = root.descendants().filter(|node| node.tag_name().name() == "style");
    let blocks = sheets.flat_map(|sheet| sheet.children()).filter_map(|node| node.text());
    let rules = blocks.flat_map(|text| text.split('}')).filter_map(|rule| rule.split_once('{'));
    let mut reader = Reader {
        file: MapFile::local_drawing("SVG"),
        by_id: root.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect(),
        rules: rules
            .flat_map(|(names, style)| names.split(',').map(move |name| (name.trim(), style)))
            .collect(),
        visited: 0,
        made: 0,
    };
    let to_ground = page(root, &mut reader.file.assumed);
    reader.visit(root, &Inherited { to_ground, ..Inherited::default() })?;
    Ok(reader.file)
}

/// To metres east and north of the page's middle.
fn page(root: Node, assumed: &mut Vec<String>) -> DAffine2 {
    let view_box = root.attribute("viewBox").and_then(|text| text.parse::<ViewBox>().ok());
    let side = |name| root.attribute(name).and_then(|text| text.parse::<Length>().ok());
    let size = dvec2(length(root, "width"), length(root, "height"));
    let (corner, extent) =
        view_box.map_or((DVec2::ZERO, size), |own| (dvec2(own.x, own.y), dvec2(own.w, own.h)));
    let is_physical = size.x > 0.0
        && side("width").is_some_and(|width| {
            !matches!(width.unit, LengthUnit::None | LengthUnit::Px | LengthUnit::Percent)
        });
    let scale = if is_physical {
        let fit = size / extent;
        25.4 / 96.0 * if fit.y > 0.0 { fit.min_element() } else { fit.x }
    } else {
        1.0
    };
    let why = if is_physical {
        "1 mm on the page is 1 m"
    } else {
        "the page has no size in mm, so one unit is 1 m"
    };
    let [width, height] = (extent * scale).to_array();
    assumed.push(format!(
        "{why}: it is {width:.0} x {height:.0} m, centred on the origin; the source's scale, turn, east and north change that"
    ));
    DAffine2::from_scale(dvec2(scale, -scale)) * DAffine2::from_translation(-corner - extent / 2.0)
}

/// What the artist called it. An editor's own ids, such as `path12-3`, say nothing.
fn label<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    let labelled = node.attributes().find(|own| ["label", "data-name"].contains(&own.name()));
    let title = || node.children().find(|own| own.tag_name().name() == "title")?.text();
    let is_automatic = |id: &str| {
        let stem =
            id.trim_end_matches(|letter: char| letter.is_ascii_digit() || "-_".contains(letter));
        stem != id
            && ["path", "layer", node.tag_name().name()].contains(&stem.to_lowercase().as_str())
    };
    let id = || node.attribute("id").filter(|id| !is_automatic(id));
    labelled.map(|own| own.value()).or_else(title).or_else(id)
}

impl<'a> Reader<'a> {
    /// From its `style`, else a sheet's rule for its id, class or tag, else its attribute.
    fn property(&self, node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
        let declared = |style: &'a str| {
            let mut pairs = style.rsplit(';').filter_map(|pair| pair.split_once(':'));
            pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value)
        };
        let weight = |selector: &str| match selector.split_at_checked(1) {
            Some(("#", id)) => (node.attribute("id") == Some(id)).then_some(2),
            Some((".", class)) => {
                node.attribute("class")?.split_whitespace().any(|own| own == class).then_some(1)
            }
            _ => (selector == node.tag_name().name()).then_some(0),
        };
        let ruled = || {
            let fitting =
                self.rules.iter().filter_map(|(own, style)| Some((weight(own)?, declared(style)?)));
            fitting.max_by_key(|&(weight, _)| weight).map(|(_, value)| value)
        };
        let value =
            node.attribute("style").and_then(declared).or_else(ruled).or(node.attribute(name));
        value.map(str::trim).filter(|&value| value != "inherit")
    }

    fn visit(&mut self, node: Node<'a, 'a>, outer: &Inherited<'a>) -> Result<(), FormatError> {
        self.visited += 1;
        if self.visited > MOST_ELEMENTS || outer.depth > DEEPEST {
            return Err(xml::error_at(
                node,
                "there are too many shapes, or a clone holds itself".into(),
            ));
        }
        if self.property(node, "display") == Some("none") {
            self.file.tally.note("skipped: hidden layer or shape");
            return Ok(());
        }
        let Transform { a, b, c, d, e, f } =
            node.attribute("transform").unwrap_or_default().parse().map_err(|error| {
                xml::error_at(node, format!("its transform does not read: {error}"))
            })?;
        let mut own = Inherited {
            to_ground: outer.to_ground * DAffine2::from_cols_array(&[a, b, c, d, e, f]),
            groups: outer.groups.clone(),
            fill: self.property(node, "fill").or(outer.fill),
            stroke: self.property(node, "stroke").or(outer.stroke),
            fill_rule: self.property(node, "fill-rule").or(outer.fill_rule),
            depth: outer.depth + 1,
        };
        match node.tag_name().name() {
            tag @ ("svg" | "g" | "a" | "switch" | "symbol") => {
                own.groups.extend(label(node).filter(|_| tag != "svg"));
                let drawn = node
                    .children()
                    .filter(|own| own.is_element() && own.tag_name().name() != "symbol");
                drawn.into_iter().try_for_each(|child| self.visit(child, &own))?;
            }
            "use" => {
                let link = node.attributes().find(|own| own.name() == "href");
                let original =
                    link.and_then(|link| self.by_id.get(link.value().strip_prefix('#')?));
                own.to_ground *=
                    DAffine2::from_translation(dvec2(length(node, "x"), length(node, "y")));
                own.groups.extend(label(node));
                match original {
                    Some(&original) => self.visit(original, &own)?,
                    None => {
                        self.file.tally.note("skipped: clone of something that is not in the file")
                    }
                }
            }
            "text" | "image" => self.file.tally.note("skipped: text or picture"),
            _ => self.shape(node, &own)?,
        }
        Ok(())
    }

    fn shape(&mut self, node: Node<'a, 'a>, own: &Inherited<'a>) -> Result<(), FormatError> {
        let mut parts = subpaths(node).map_err(|cause| xml::error_at(node, cause))?;
        let name = label(node).unwrap_or_default();
        let texts = node.attributes().map(|own| own.value()).chain(own.groups.iter().copied());
        self.made += parts.iter().map(Vec::len).sum::<usize>()
            + texts.chain([name]).map(str::len).sum::<usize>() / size_of::<DVec2>();
        check_made_points(self.made).map_err(|error| xml::error_at(node, error.cause))?;
        for point in parts.iter_mut().flatten() {
            *point = own.to_ground.transform_point2(*point);
        }
        let mut tags = labels(name, &own.groups);
        let color = |paint: Option<&str>| paint?.parse::<Color>().ok();
        if let Some(Color { red, green, blue, .. }) = color(own.fill).or(color(own.stroke)) {
            tags.insert("color", &format!("#{red:02x}{green:02x}{blue:02x}"));
        }
        let is_closed = |part: &Vec<DVec2>| part.first() == part.last();
        // An open path may be a wall though it is filled. What is not gets closed later.
        let is_area =
            parts.iter().all(is_closed) || own.fill != Some("none") && parts.iter().any(is_closed);
        let shape = match parts.len() {
            0 => return Ok(()),
            _ if is_area => Shape::Areas(boolean::nest(parts, own.fill_rule != Some("evenodd"))),
            _ => Shape::Lines(parts),
        };
        self.file.features.push(RawFeature {
            id: node.attribute("id").map(String::from),
            tags,
            shape,
        });
        Ok(())
    }
}
