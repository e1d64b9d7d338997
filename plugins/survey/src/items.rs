//! Each survey as a thing to list, inspect and `get`.

use glam::{DVec3, Vec3Swizzles};
use limelight_api::{Collection, Generated, Item, Snapshot, grouped, icons, object};
use limelight_document::sections::Units;
use limelight_document::{Document, Record, label_of};
use limelight_formats::crs;
use limelight_geometry::{lift, rounded};
use limelight_survey::{About, Kind, Returns, unit_name};
use limelight_world::Aabb;
use serde_json::json;

use crate::model::Survey;
use crate::natural::Surveys;
use crate::placement::{Placement, frame};

pub const COLLECTION: Collection = Collection {
    section: Survey::SECTION,
    title: "Surveys",
    icon: icons::ICON_LANDSCAPE,
    generated: Some(Generated {
        draws: |_| false,
        ids: |world| Box::new(world.channels.all::<Surveys>().flat_map(|own| own.0.keys())),
        item,
        anchor: |snapshot, id, _| {
            snapshot.channel::<Surveys>().is_some_and(|own| own.0.contains_key(id))
        },
    }),
};

fn units(metres: f64) -> Option<Units> {
    let all = [Units::M, Units::Ft, Units::UsFt, Units::Cm, Units::Mm, Units::In];
    all.into_iter().find(|own| unit_name(own.metres()) == unit_name(metres))
}

/// Of what was used, in metres: its size east and north, and its lowest and highest.
fn measures(about: &About, survey: &Survey) -> [[f64; 2]; 2] {
    let (frame, [min, max]) = (frame(about, survey), about.extent);
    let size = (max - min).xy() * frame.lengths_m(min.midpoint(max).xy());
    [size.into(), [min.z, max.z].map(|own| own * frame.height_unit_m())]
}

/// What was read and what was assumed, a line each.
pub fn describe(document: &Document, id: &str, about: &About) -> Vec<String> {
    let survey = Survey::of(document, id);
    let (frame, [[east, north], [low, high]]) = (frame(about, &survey), measures(about, &survey));
    let what = match about.kind {
        Kind::Scan => "points",
        Kind::Mesh => "triangles",
        Kind::Raster | Kind::Picture => "samples",
    };
    let [used, total] = [about.used, about.total].map(|own| grouped(own as usize));
    let cell = rounded(Placement::new(document, id, about).cell_m.x, 3);
    let mut lines = vec![format!(
        "read: {used} of {total} {what}, over {east:.1} x {north:.1} m, from {low:.2} to {high:.2} m high, in cells of {cell} m"
    )];
    if about.kind == Kind::Picture {
        lines.extend(survey.cell.is_none().then(|| "assumed: pixels 1 m apart".into()));
        let range = || format!("assumed: {} m from black to white", Survey::HEIGHT_RANGE_M);
        lines.extend(survey.height_range.is_none().then(range));
    } else {
        let name = frame.on_earth().map_or(crs::LOCAL, |own| {
            if own.starts_with('+') { "a projection of its own" } else { own }
        });
        let plan = frame.plan_unit_m().map_or("degrees".into(), unit_name);
        lines.push(format!(
            "coordinates: {name}, in {plan}, with heights in {}",
            unit_name(frame.height_unit_m())
        ));
        lines.extend(about.frame.assumptions(&survey.choices().frame));
    }
    lines.extend(about.notes.iter().cloned());
    lines
}

pub fn sentences(document: &Document, id: &str, about: &About) -> Vec<String> {
    let sentence = |line: String| {
        let (first, rest) = line.split_at(line.chars().next().map_or(0, char::len_utf8));
        format!("{}{rest}.", label_of(first))
    };
    describe(document, id, about).into_iter().map(sentence).collect()
}

fn item(snapshot: Snapshot, id: &str) -> Option<Item> {
    let (about, corners) = snapshot.channel::<Surveys>()?.0.get(id)?;
    let (document, survey) = (snapshot.document, Survey::of(snapshot.document, id));
    let (frame, [size, heights]) = (frame(about, &survey), measures(about, &survey));
    let placement = Placement::new(document, id, about);
    // A scan with no ground class falls back to the filter, and only its note records that.
    let has_fallen_back = about.notes.iter().any(|own| own.starts_with("filtered for ground"));
    let values = json!({
        "kind": about.kind,
        "format": about.format,
        "crs": frame.on_earth().unwrap_or(crs::LOCAL),
        "units": frame.plan_unit_m().and_then(units),
        "height_units": units(frame.height_unit_m()),
        "nudge": DVec3::ZERO,
        "cell": rounded(placement.cell_m.x, 6),
        "ground": if has_fallen_back { Returns::Filtered } else { about.returns },
        "height_range": (about.kind == Kind::Picture).then_some(Survey::HEIGHT_RANGE_M),
        "used": about.used,
        "total": about.total,
        "size": size,
        "heights": heights,
    });
    let posts = corners
        .iter()
        .flatten()
        .flat_map(|&own| heights.map(|height| lift(own, height + placement.shift.y).as_vec3()));
    Some(Item {
        values: object(values),
        note: sentences(document, id, about).join("\n"),
        bounds: Aabb::of(posts),
    })
}
