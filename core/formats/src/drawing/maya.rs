//! The NURBS and Bézier curves of a Maya ASCII scene, under their groups' transforms.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3Swizzles};

use super::flatten::{flatten, tolerance};
use super::mel::{Statement, each_statement};
use super::nurbs::Nurbs;
use super::{DEEPEST, from_above};
use crate::{FormatError, MapFile};

/// The short and long names of a transform's vectors.
const VECTORS: [[&str; 2]; 10] = [
    ["t", "translate"],
    ["r", "rotate"],
    ["s", "scale"],
    ["sh", "shear"],
    ["ra", "rotateAxis"],
    ["jo", "jointOrient"],
    ["rp", "rotatePivot"],
    ["rpt", "rotatePivotTranslate"],
    ["sp", "scalePivot"],
    ["spt", "scalePivotTranslate"],
];
/// By `rotateOrder`: the axes in the order that they turn.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];

#[derive(Default)]
struct Node<'a> {
    name: &'a str,
    /// Always an earlier node.
    parent: Option<usize>,
    vectors: HashMap<&'static str, DVec3>,
    rotate_order: usize,
    ignores_parent: bool,
    offset: DAffine3,
    is_curve: bool,
    /// It only feeds a deformer.
    is_intermediate: bool,
    curve: Option<Nurbs>,
}

#[derive(Default)]
struct Scene<'a> {
    nodes: Vec<Node<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// The node that `setAttr` is about.
    current: Option<usize>,
    metres_per_unit: f64,
    is_in_radians: bool,
    is_z_up: bool,
}

pub fn is_maya(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(4096)];
    start.trim_start().starts_with("//Maya ASCII") || start.contains("createNode ")
}

pub fn read(text: &str) -> Result<MapFile, FormatError> {
    let mut scene = Scene { metres_per_unit: 0.01, ..Scene::default() };
    each_statement(text, |statement| {
        scene.take(statement).map_err(|cause| FormatError { line: Some(statement.line), cause })
    })?;
    let mut file = MapFile::local_drawing("Maya ASCII");
    file.metres_per_unit = Some(scene.metres_per_unit);
    let plan = |point: DVec3| if scene.is_z_up { point.xy() } else { from_above(point) };
    for node in scene.nodes.iter().filter(|node| node.is_curve && !node.is_intermediate) {
        let Some(curve) = &node.curve else {
            file.tally
                .note("skipped: curve that only its history makes; delete its history in Maya");
            continue;
        };
        let above: Vec<&Node> = scene.ancestors(node).collect();
        let moving =
            above.iter().position(|own| own.ignores_parent).map_or(above.len(), |at| at + 1);
        let to_world = above[..moving]
            .iter()
            .fold(DAffine3::IDENTITY, |inner, own| own.matrix(scene.is_in_radians) * inner);
        let place = |point| plan(to_world.transform_point3(point));
        let tolerance = tolerance(curve.points.iter().map(|&(point, _)| place(point)));
        let groups: Vec<_> = above.iter().skip(1).rev().map(|own| own.name).collect();
        let points = flatten(|t| place(curve.at(t)), curve.breaks(), tolerance);
        file.add_curve(above.first().unwrap_or(&node).name, &groups, points);
    }
    if scene.is_z_up {
        file.assumed.push("Z is up, as the top camera looks along it".into());
    }
    Ok(file)
}

impl<'a> Scene<'a> {
    /// From its parent up.
    fn ancestors(&self, node: &Node) -> impl Iterator<Item = &Node<'a>> {
        let chain = std::iter::successors(node.parent, |&index| self.nodes[index].parent);
        chain.map(|index| &self.nodes[index])
    }

    /// By its name or, where names repeat, a path such as `|holes|first|green`.
    fn find(&self, path: &str) -> Option<usize> {
        let fits = |&index: &usize| {
            let mut above = self.ancestors(&self.nodes[index]).map(|node| node.name);
            path.rsplit('|').skip(1).all(|name| above.next().unwrap_or_default() == name)
        };
        self.by_name.get(path.rsplit('|').next()?)?.iter().copied().rfind(fits)
    }

    fn take(&mut self, statement: &Statement<'a>) -> Result<(), String> {
        match statement.words[..] {
            ["createNode", kind, ..] => {
                let name = statement.flag(["-n", "-name"]).unwrap_or(kind);
                let parent = statement.flag(["-p", "-parent"]).and_then(|path| self.find(path));
                let is_curve = kind == "nurbsCurve" || kind == "bezierCurve";
                let node = Node { name, parent, is_curve, ..Node::default() };
                if self.ancestors(&node).count() > DEEPEST {
                    return Err(format!("its groups are nested over {DEEPEST} deep"));
                }
                self.current = Some(self.nodes.len());
                self.by_name.entry(name).or_default().push(self.nodes.len());
                self.nodes.push(node);
            }
            ["select", .., path] => self.current = self.find(path),
            ["currentUnit", ..] => {
                self.is_in_radians =
                    statement.flag(["-a", "-angle"]).is_some_and(|unit| unit.starts_with("rad"));
                self.metres_per_unit = match statement.flag(["-l", "-linear"]).unwrap_or("cm") {
                    "mm" | "millimeter" => 0.001,
                    "cm" | "centimeter" => 0.01,
                    "m" | "meter" => 1.0,
                    "km" | "kilometer" => 1000.0,
                    "in" | "inch" => 0.0254,
                    "ft" | "foot" => 0.3048,
                    "yd" | "yard" => 0.9144,
                    "mi" | "mile" => 1609.344,
                    unit => return Err(format!("`{unit}` is not one of Maya's units")),
                };
            }
            ["setAttr", ..] => {
                let named = statement.words.iter().position(|word| word.starts_with('.'));
                let (Some(node), Some(at)) = (self.current, named) else { return Ok(()) };
                let (name, node) = (&statement.words[at][1..], &mut self.nodes[node]);
                let values = match &statement.words[at + 1..] {
                    ["-type", _, values @ ..] | values => values,
                };
                node.set(name, values)
                    .ok_or_else(|| format!("the values of {}.{name} do not read", node.name))?;
                // The file does not name its up axis, but its top camera stands on it.
                if node.name == "top" && name == "t" {
                    self.is_z_up = !node.vectors.contains_key("r");
                } else if node.name == "top" && name == "r" {
                    self.is_z_up = node.vector("r").x == 0.0;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn numbers(words: &[&str]) -> Option<Vec<f64>> {
    words.iter().map(|word| word.parse().ok().filter(|own: &f64| own.is_finite())).collect()
}

impl Node<'_> {
    /// None if it is an attribute that matters, and its values are wrong.
    fn set(&mut self, name: &str, values: &[&str]) -> Option<()> {
        let is_on = matches!(values, ["yes" | "on" | "true" | "1"]);
        match name {
            _ if values.is_empty() => {}
            "cc" | "cached" if self.is_curve => self.curve = Some(curve(values)?),
            "io" | "intermediateObject" => self.is_intermediate = is_on,
            "it" | "inheritsTransform" => self.ignores_parent = !is_on,
            "ro" | "rotateOrder" => self.rotate_order = values[0].parse().unwrap_or(0),
            "opm" | "offsetParentMatrix" => {
                let matrix = numbers(values).filter(|all| all.len() == 16);
                matrix.inspect(|all| {
                    self.offset = DAffine3::from_mat4(glam::DMat4::from_cols_slice(all))
                });
            }
            // Other kinds of node use the same short names for other things.
            _ => {
                let axis_of = |own: &str| match name.strip_prefix(own)? {
                    "" => Some(None),
                    axis => ["x", "y", "z"]
                        .iter()
                        .position(|own| own.eq_ignore_ascii_case(axis))
                        .map(Some),
                };
                let found = VECTORS
                    .iter()
                    .find_map(|names| Some((names[0], names.iter().find_map(|own| axis_of(own))?)));
                let Some((key, axis)) = found else { return Some(()) };
                let mut vector = self.vector(key);
                match (axis, numbers(values).as_deref()) {
                    (None, Some(&[x, y, z])) => vector = DVec3::new(x, y, z),
                    (Some(axis), Some(&[value])) => vector[axis] = value,
                    _ => {}
                }
                self.vectors.insert(key, vector);
            }
        }
        Some(())
    }

    fn vector(&self, name: &str) -> DVec3 {
        self.vectors.get(name).copied().unwrap_or(if name == "s" {
            DVec3::ONE
        } else {
            DVec3::ZERO
        })
    }

    /// As the reference of Maya's transform node gives it.
    fn matrix(&self, is_in_radians: bool) -> DAffine3 {
        let shift = DAffine3::from_translation;
        let turn = |name: &str, order: [usize; 3]| {
            let angles = if is_in_radians {
                self.vector(name)
            } else {
                self.vector(name).map(f64::to_radians)
            };
            let about = |axis: usize| DQuat::from_axis_angle(DVec3::AXES[axis], angles[axis]);
            DAffine3::from_quat(about(order[2]) * about(order[1]) * about(order[0]))
        };
        let [xy, xz, yz] = self.vector("sh").to_array();
        let shear = DMat3::from_cols_array(&[1.0, 0.0, 0.0, xy, 1.0, 0.0, xz, yz, 1.0]);
        let [t, rp, rpt, sp, spt] = ["t", "rp", "rpt", "sp", "spt"].map(|name| self.vector(name));
        self.offset
            * shift(t + rpt + rp)
            * turn("jo", ORDERS[0])
            * turn("r", *ORDERS.get(self.rotate_order).unwrap_or(&ORDERS[0]))
            * turn("ra", ORDERS[0])
            * shift(spt + sp - rp)
            * DAffine3::from_mat3(shear * DMat3::from_diagonal(self.vector("s")))
            * shift(-sp)
    }
}

/// Degree, spans, form, whether it is rational and its dimension; then the knots and the points,
/// each after their count. A periodic curve repeats its first points, so the form is not needed.
fn curve(values: &[&str]) -> Option<Nurbs> {
    let [degree, _, _, rational, dimension, knots, rest @ ..] = values else { return None };
    let (knots, rest) = rest.split_at_checked(knots.parse().ok()?)?;
    let dimension = dimension.parse::<usize>().ok().filter(|own| (2..=3).contains(own))?;
    let width = dimension + usize::from(matches!(*rational, "yes" | "true" | "1"));
    let rows = numbers(rest.get(1..)?.get(..rest[0].parse::<usize>().ok()?.checked_mul(width)?)?)?;
    let point = |row: &[f64]| {
        let height = if dimension == 3 { row[2] } else { 0.0 };
        (DVec3::new(row[0], row[1], height), row.get(dimension).copied().unwrap_or(1.0))
    };
    Nurbs::new(degree.parse().ok()?, numbers(knots)?, rows.chunks(width).map(point).collect())
}
