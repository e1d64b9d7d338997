//! The points of SVG's paths and basic shapes.

use glam::{DVec2, dvec2};
use roxmltree::Node;
use svgtypes::{
    Length, LengthUnit, PathParser, PathSegment, SimplePathSegment as Step, SimplifyingPathParser,
};

use super::flatten::{flatten, join_ends, tolerance};

/// `svgtypes` cuts an arc into more curves the larger it is, without limit.
const LARGEST_RADIUS: f64 = 1e12;
/// It takes a line for an arc with a radius up to this.
const LEAST_RADIUS: f64 = 1e-5;
/// It calls itself again for each step in a row that draws nothing.
const MOST_IDLE_STEPS: usize = 200;

/// In user units. Zero if it is missing, or relative to a font or the page.
pub fn length(node: Node, name: &str) -> f64 {
    let own = node.attribute(name).and_then(|text| text.parse::<Length>().ok()).unwrap_or_default();
    own.number
        * match own.unit {
            LengthUnit::None | LengthUnit::Px => 1.0,
            LengthUnit::In => 96.0,
            LengthUnit::Cm => 96.0 / 2.54,
            LengthUnit::Mm => 96.0 / 25.4,
            LengthUnit::Pt => 96.0 / 72.0,
            LengthUnit::Pc => 16.0,
            LengthUnit::Em | LengthUnit::Ex | LengthUnit::Percent => 0.0,
        }
}

/// The path that the standard gives as equal to a shape.
fn path_data(node: Node) -> Option<String> {
    let pair = |names: [&str; 2]| DVec2::from(names.map(|name| length(node, name)));
    let rounded_box = |corner: DVec2, size: DVec2, radii: DVec2| {
        let [rx, ry] = radii.min(size / 2.0).to_array();
        let ([left, top], [right, bottom]) = (corner.to_array(), (corner + size).to_array());
        let arc = format!("A {rx} {ry} 0 0 1");
        format!(
            "M {0} {top} H {1} {arc} {right} {2} V {3} {arc} {1} {bottom} H {0} {arc} {left} {3} V {2} {arc} {0} {top} Z",
            left + rx,
            right - rx,
            top + ry,
            bottom - ry
        )
    };
    let ellipse = |radii: DVec2| rounded_box(pair(["cx", "cy"]) - radii, radii * 2.0, radii);
    // One radius stands for both.
    let radii = if node.has_attribute("rx") {
        pair(["rx", if node.has_attribute("ry") { "ry" } else { "rx" }])
    } else {
        pair(["ry", "ry"])
    };
    let points = node.attribute("points").filter(|points| !points.trim().is_empty());
    Some(match node.tag_name().name() {
        "path" => node.attribute("d")?.to_owned(),
        "polyline" => format!("M {}", points?),
        "polygon" => format!("M {} Z", points?),
        "line" => format!(
            "M {}",
            ["x1", "y1", "x2", "y2"].map(|name| length(node, name).to_string()).join(" ")
        ),
        "rect" => rounded_box(pair(["x", "y"]), pair(["width", "height"]), radii),
        "circle" => ellipse(pair(["r", "r"])),
        "ellipse" => ellipse(radii),
        _ => return None,
    })
}

/// Refuses what would take all of the simplifying parser's memory or stack.
fn check_steps(data: &str) -> Result<(), &'static str> {
    use PathSegment::*;
    let (mut at, mut start, mut idle) = (DVec2::ZERO, DVec2::ZERO, 0);
    for step in PathParser::from(data).map_while(Result::ok) {
        let origin = if step.is_abs() { DVec2::ZERO } else { at };
        let to = match step {
            MoveTo { x, y, .. }
            | LineTo { x, y, .. }
            | CurveTo { x, y, .. }
            | SmoothCurveTo { x, y, .. }
            | Quadratic { x, y, .. }
            | SmoothQuadratic { x, y, .. }
            | EllipticalArc { x, y, .. } => origin + dvec2(x, y),
            HorizontalLineTo { x, .. } => at.with_x(origin.x + x),
            VerticalLineTo { y, .. } => at.with_y(origin.y + y),
            ClosePath { .. } => start,
        };
        let mut is_idle = matches!(step, ClosePath { .. });
        match step {
            MoveTo { .. } => start = to,
            EllipticalArc { rx, ry, .. } if rx.abs().min(ry.abs()) > LEAST_RADIUS => {
                let (radii, chord) = (dvec2(rx, ry).abs(), at.distance(to));
                // Radii that are too small to span the chord are scaled up until they do.
                let radius = radii.max_element() * (chord / radii.min_element()).max(1.0);
                if radius > LARGEST_RADIUS || !chord.is_finite() {
                    return Err("an arc is too large");
                }
                is_idle = chord > 0.0 && chord < radius * 1e-9;
            }
            _ => {}
        }
        (at, idle) = (to, if is_idle { idle + 1 } else { 0 });
        if idle > MOST_IDLE_STEPS {
            return Err("hundreds of steps in a row draw nothing");
        }
    }
    Ok(())
}

/// A closed one ends on its first point.
pub fn subpaths(node: Node) -> Result<Vec<Vec<DVec2>>, String> {
    let data = path_data(node).unwrap_or_default();
    let unread = |cause: &dyn std::fmt::Display| {
        format!("the points of this <{}> do not read: {cause}", node.tag_name().name())
    };
    check_steps(&data).map_err(|cause| unread(&cause))?;
    // Each subpath is a run of Béziers, by their control points after the first.
    let mut runs: Vec<Vec<Vec<DVec2>>> = Vec::new();
    for step in SimplifyingPathParser::from(data.as_str()) {
        let step = step.map_err(|error| unread(&error))?;
        let controls = match step {
            Step::MoveTo { x, y } => {
                runs.push(Vec::new());
                vec![dvec2(x, y)]
            }
            Step::LineTo { x, y } => vec![dvec2(x, y)],
            Step::Quadratic { x1, y1, x, y } => vec![dvec2(x1, y1), dvec2(x, y)],
            Step::CurveTo { x1, y1, x2, y2, x, y } => {
                vec![dvec2(x1, y1), dvec2(x2, y2), dvec2(x, y)]
            }
            Step::ClosePath => runs.last().map(|run| run[0].clone()).unwrap_or_default(),
        };
        if let Some(run) = runs.last_mut() {
            run.push(controls);
        }
    }
    Ok(runs.iter().filter(|run| run.len() > 1).map(|run| flattened(run)).collect())
}

fn flattened(run: &[Vec<DVec2>]) -> Vec<DVec2> {
    let (mut points, tolerance) = (run[0].clone(), tolerance(run.iter().flatten().copied()));
    for controls in &run[1..] {
        let start = points[points.len() - 1];
        let at = |t: f64| {
            let mut blend = [start; 4];
            blend[1..=controls.len()].copy_from_slice(controls);
            for index in (0..controls.len()).rev().flat_map(|round| 0..=round) {
                blend[index] = blend[index] * (1.0 - t) + blend[index + 1] * t;
            }
            blend[0]
        };
        points.extend(&flatten(at, &[0.0, 1.0], tolerance)[1..]);
    }
    points.dedup_by(|a, b| a.distance(*b) < tolerance * 1e-6);
    join_ends(&mut points);
    points
}
