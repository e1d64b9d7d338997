//! A `<mesh>` and its primitives.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};
use roxmltree::NodeId;

use super::controller::Deformation;
use super::xml::{Element, Index, Table};
use crate::draft::Draft;
use crate::limits::Budget;
use crate::surface::{self, Corner, Face, Normal, Surface};
use crate::{Result, notes};

pub struct Binding<'a> {
    pub material: usize,
    pub uv_set: Option<&'a str>,
}

/// A source, and where its index is among those of a corner.
#[derive(Clone, Copy)]
struct Input<'a> {
    source: Element<'a>,
    offset: usize,
}

struct Inputs<'a> {
    position: Input<'a>,
    normal: Option<Input<'a>>,
    uv: Option<Input<'a>>,
    color: Option<Input<'a>>,
    /// How many indices a corner has.
    stride: usize,
}

/// The sources of one type that have been parsed, since a mesh's primitives share them.
struct Parsed<T>(HashMap<NodeId, Rc<[T]>>, fn(Table) -> Rc<[T]>);

pub fn primitives(mesh: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    const TAGS: [&str; 7] =
        ["triangles", "polylist", "polygons", "tristrips", "trifans", "lines", "linestrips"];
    mesh.children().filter(|child| TAGS.contains(&child.tag()))
}

pub fn points(table: Table) -> Rc<[Vec3]> {
    table.rows([0.0; 3]).map(Vec3::from).collect()
}

/// Gives the part of each primitive that has triangles.
pub fn add(
    mesh: Element,
    bindings: &[Binding],
    deformation: &Deformation,
    index: &Index,
    draft: &mut Draft,
) -> Result<Vec<Option<usize>>> {
    let mut vectors = Parsed(HashMap::new(), points);
    let mut uvs = Parsed::<Vec2>(HashMap::new(), |table| {
        table.rows([0.0; 2]).map(|[u, v]| surface::flipped(u, v)).collect()
    });
    let mut colors = Parsed::<Vec4>(HashMap::new(), |table| {
        table.rows([1.0; 4]).map(|color| surface::linear_of_srgb(color.into())).collect()
    });
    let mut parts = Vec::new();
    for (primitive, binding) in primitives(mesh).zip(bindings) {
        if primitive.tag().starts_with("line") {
            draft.notes.count(primitive.whole("count", 1)?, notes::LINE);
            parts.push(None);
            continue;
        }
        let inputs = Inputs::of(primitive, mesh, binding.uv_set, index, draft)?;
        let (corners, sizes) = polygons(primitive, &inputs, draft)?;
        let faces = sizes.into_iter().map(|corners| Face { corners, material: binding.material });
        let surface = Surface {
            positions: &vectors.get(Some(inputs.position), index, &draft.budget)?,
            normals: &vectors.get(inputs.normal, index, &draft.budget)?,
            uvs: &uvs.get(inputs.uv, index, &draft.budget)?,
            colors: &colors.get(inputs.color, index, &draft.budget)?,
            tangents: &[],
            influences: &deformation.influences,
            morphs: &deformation.morphs,
            corners,
            faces: faces.collect(),
        };
        parts
            .push(draft.add_surface(&surface).map_err(|fault| primitive.error(fault.cause))?.pop());
    }
    Ok(parts)
}

impl<T> Parsed<T> {
    fn get(&mut self, input: Option<Input>, index: &Index, budget: &Budget) -> Result<Rc<[T]>> {
        let Some(Input { source, .. }) = input else { return Ok(Rc::new([])) };
        if !self.0.contains_key(&source.key()) {
            self.0.insert(source.key(), self.1(index.table(source, budget)?));
        }
        Ok(self.0[&source.key()].clone())
    }
}

impl<'a> Inputs<'a> {
    fn of(
        primitive: Element,
        mesh: Element,
        uv_set: Option<&str>,
        index: &Index<'a>,
        draft: &Draft,
    ) -> Result<Self> {
        let (mut all, mut stride) = (Vec::new(), 1);
        for input in primitive.all("input") {
            let offset = input.whole("offset", 0)?;
            stride = stride.max(offset + 1);
            if input.attribute("semantic") == Some("VERTEX") {
                let vertices = mesh.required("vertices")?;
                draft.budget.spend(vertices.size())?;
                all.extend(vertices.all("input").map(|input| (input, offset)));
            } else {
                all.push((input, offset));
            }
        }
        let having =
            |semantic| all.iter().filter(move |it| it.0.attribute("semantic") == Some(semantic));
        draft.notes.count(having("TEXCOORD").skip(1).count(), notes::EXTRA_UVS);
        draft.notes.count(having("COLOR").skip(1).count(), notes::EXTRA_COLORS);
        let find = |semantic, set: Option<&str>| {
            let chosen = having(semantic).find(|it| set.is_some() && it.0.attribute("set") == set);
            let input = chosen.or(having(semantic).next()).map(|&(input, offset)| {
                Ok(Input { source: index.linked(input, "source", "source")?, offset })
            });
            input.transpose()
        };
        Ok(Self {
            position: find("POSITION", None)?
                .ok_or_else(|| primitive.error("these faces have no positions"))?,
            normal: find("NORMAL", None)?,
            uv: find("TEXCOORD", uv_set)?,
            color: find("COLOR", None)?,
            stride,
        })
    }

    fn corners(&self, list: Element, budget: &Budget) -> Result<Vec<Corner>> {
        let indices: Vec<i32> = list.numbers(budget)?;
        if !indices.len().is_multiple_of(self.stride) {
            let (count, stride) = (indices.len(), self.stride);
            return Err(list.error(format!("{count} indices do not make corners of {stride} each")));
        }
        let corner = |indices: &[i32]| {
            // Some exporters write -1 for a corner that lacks something.
            let own = |input: Option<Input>| u32::try_from(indices[input?.offset]).ok();
            Corner {
                position: indices[self.position.offset] as u32,
                normal: own(self.normal).map_or(Normal::Creased, Normal::Given),
                uv: own(self.uv),
                color: own(self.color),
            }
        };
        Ok(indices.chunks_exact(self.stride).map(corner).collect())
    }
}

/// All the corners, and how many each face has.
fn polygons(
    primitive: Element,
    inputs: &Inputs,
    draft: &Draft,
) -> Result<(Vec<Corner>, Vec<usize>)> {
    let (mut corners, mut sizes) = (Vec::new(), Vec::new());
    for child in primitive.children() {
        let list = match child.tag() {
            "p" => child,
            "ph" => {
                let sentence = "[hole in a polygon is|holes in polygons are] filled in.";
                draft.notes.count(child.all("h").count(), sentence);
                child.required("p")?
            }
            _ => continue,
        };
        let own = inputs.corners(list, &draft.budget)?;
        sizes.push(own.len());
        match primitive.tag() {
            "tristrips" => corners.extend(surface::strip(&own)),
            "trifans" => corners.extend(surface::fan(&own)),
            _ if corners.is_empty() => corners = own,
            _ => corners.extend(own),
        }
    }
    match primitive.tag() {
        "polygons" => {}
        "polylist" => {
            let counts = primitive.child("vcount").map(|counts| counts.numbers(&draft.budget));
            sizes = counts.transpose()?.unwrap_or_default();
        }
        _ => sizes = vec![3; corners.len() / 3],
    }
    let (declared, found) = (primitive.whole("count", 0)?, sizes.len());
    if found < declared && primitive.tag() != "tristrips" && primitive.tag() != "trifans" {
        return Err(primitive.error(format!("only {found} of these {declared} faces are listed")));
    }
    Ok((corners, sizes))
}
