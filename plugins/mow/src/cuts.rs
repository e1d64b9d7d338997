//! Splits a fairway into pieces that are mown each in its own way.

use glam::DVec2;
use limelight_api::{Operation, Problem, Severity, Snapshot};
use limelight_document::{Document, Edit, Id, Record};
use limelight_geometry::{Polygon, Segment, boolean, lift, rounded};
use limelight_world::course::{Outline, Surface};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::direction::Piece;
use crate::items::pieces;
use crate::model::MowCut;

/// A new cut reaches this far past the fairway's edges.
const OVERHANG_M: f64 = 5.0;
/// A bend nearer than this to the end of a piece would leave only a sliver.
const SHORTEST_PART_M: f64 = 15.0;

pub struct Part {
    pub polygons: Vec<Polygon>,
    pub cuts: Vec<Id>,
}

impl MowCut {
    pub fn segment(&self) -> Segment {
        Segment(self.ends[0].into(), self.ends[1].into())
    }
}

pub fn set(id: &str, ends: [DVec2; 2]) -> Edit {
    Edit::set(MowCut::path(id), json!({ "ends": ends.map(|end| end.map(|part| rounded(part, 2))) }))
}

/// From the tee on. An outline that nothing cuts is its only part.
pub fn parts(outline: &Outline, cuts: &[(Id, MowCut)]) -> Vec<Part> {
    let mut parts = vec![Part { polygons: outline.polygons.clone(), cuts: Vec::new() }];
    for (id, cut) in cuts.iter().filter(|_| outline.surface == Surface::Fairway) {
        let (line, reach_m) = (cut.segment(), 2.0 * outline.bounds().size().length());
        let split = |part: Part| {
            let edges = part.polygons.iter().flat_map(Polygon::edges);
            let crossings: Vec<_> = edges.filter_map(|edge| line.crossing(edge)).collect();
            let [(first, _), _, ..] = crossings[..] else { return vec![part] };
            let (start, along) = (line.at(first), line.direction() * reach_m);
            let side = |out: DVec2| {
                let half =
                    vec![start - along, start + along, start + along + out, start - along + out];
                let polygons = boolean::intersection(&part.polygons, &[Polygon::new(vec![half])]);
                Part { polygons, cuts: [&part.cuts[..], std::slice::from_ref(id)].concat() }
            };
            vec![side(along.perp()), side(-along.perp())]
        };
        parts =
            parts.into_iter().flat_map(split).filter(|part| !part.polygons.is_empty()).collect();
    }
    let ahead =
        |part: &Part| Polygon::centroid(&part.polygons).dot(outline.play.unwrap_or(DVec2::X));
    parts.sort_by(|a, b| ahead(a).total_cmp(&ahead(b)));
    parts
}

/// A warning for each cut that splits nothing.
pub fn idle(document: &Document, pieces: &[Piece]) -> Vec<Problem> {
    let idle = document
        .records::<MowCut>()
        .filter(|(id, _)| !pieces.iter().any(|own| own.cuts.contains(id)));
    let problem = |(id, cut): (&Id, &MowCut)| {
        let words = format!(
            "The mow cut {id} does not cross a fairway from side to side, so it splits nothing."
        );
        Problem::new(Severity::Warning, words)
            .at(lift(cut.segment().at(0.5), 0.0))
            .fix("Discard", vec![Edit::unset(MowCut::path(id))])
            .about(MowCut::path(id))
    };
    idle.map(problem).collect()
}

/// Cuts a fairway in two, at the sharpest bend of its hole's line or else across its middle.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SplitMow {
    /// The id of a fairway, as `get mow` lists them.
    pub piece: String,
}

impl Operation for SplitMow {
    const NAME: &'static str = "split-mow";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        let is_it = |own: &&Piece| *own.id == *self.piece && own.surface == Surface::Fairway;
        let piece = pieces(snapshot).iter().find(is_it).ok_or_else(|| {
            format!("there is no fairway `{}`; `get mow` lists the pieces", self.piece)
        })?;
        let middle = || span(piece, piece.inside, piece.rectangle.axis.perp());
        let ends = bend(piece).or_else(middle).ok_or("the fairway is too thin to split")?;
        Ok(vec![set(&snapshot.document.free_id(MowCut::SECTION, "cut"), ends)])
    }
}

fn bend(piece: &Piece) -> Option<[DVec2; 2]> {
    let (line, rectangle) = (piece.line.as_ref()?, piece.rectangle);
    let corners = line.segments().zip(line.segments().skip(1)).filter_map(|(before, after)| {
        let (coming, going) = (before.direction(), after.direction());
        let from_end_m =
            rectangle.length / 2.0 - (after.0 - rectangle.center).dot(rectangle.axis).abs();
        let ends = span(piece, after.0, (coming + going).try_normalize()?.perp())?;
        (from_end_m > SHORTEST_PART_M).then_some((coming.dot(going), ends))
    });
    corners.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ends)| ends)
}

/// Right across a piece, on the line through a point.
fn span(piece: &Piece, point: DVec2, across: DVec2) -> Option<[DVec2; 2]> {
    let reach = across * piece.rectangle.length;
    let line = Segment(point - reach, point + reach);
    let edges = piece.polygons.iter().flat_map(Polygon::edges);
    let shares: Vec<f64> = edges.filter_map(|edge| Some(line.crossing(edge)?.0)).collect();
    let (first, last) =
        (shares.iter().copied().reduce(f64::min)?, shares.into_iter().reduce(f64::max)?);
    (first < last)
        .then(|| [line.at(first) - across * OVERHANG_M, line.at(last) + across * OVERHANG_M])
}
