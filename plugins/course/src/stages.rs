//! From the maps and the artist's changes to the `Course` channel.

use limelight_api::{Action, Problem, Severity, World, counted};
use limelight_derive::{Keyed, Pass, Stage};
use limelight_document::{Document, Edit, Record};
use limelight_geometry::Polyline;
use limelight_world::Id;
use limelight_world::course::{Course, Hole, Outline, Wall};
use limelight_world::map::Maps;

use crate::correct::{Shapes, corrected};
use crate::model::{OutlineOverride, Role, SurfaceRule};
use crate::read::{self, Imported};
use crate::shape::Shape;
use crate::{holes, islands, panel};

const MOST_CLUES_NAMED: usize = 6;

const READ: Stage<(Maps, Vec<SurfaceRule>), Imported> = Stage {
    name: "Reading the course",
    version: 2,
    compute: |(maps, rules)| read::shapes(maps, rules),
};

type Changes = (Keyed<Imported>, Vec<(Id, OutlineOverride)>);

const CORRECT: Stage<Changes, Shapes> = Stage {
    name: "Changing outlines",
    version: 1,
    compute: |(imported, overrides)| corrected(&imported.shapes, overrides),
};

type Placed = (Keyed<Shape>, Keyed<Vec<Hole>>);

/// One for each shape, so that an edit makes only its own again.
const OUTLINE: Stage<Placed, Option<Keyed<Outline>>> = Stage {
    name: "Making outlines",
    version: 1,
    compute: |(shape, holes)| {
        let (surface, polygons) = (shape.role?.surface()?, shape.area());
        let mut outline =
            Outline { id: shape.id.clone(), surface, polygons, hole: shape.hole, play: None };
        holes::find_hole(&mut outline, holes);
        (!outline.polygons.is_empty()).then(|| Keyed::new(outline))
    },
};

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let maps = world.channels.get::<Maps>().cloned().unwrap_or_default();
    let rules = document.records::<SurfaceRule>().map(|(_, rule)| rule.clone()).collect();
    let imported = pass.run(&READ, &(maps, rules));
    let shapes = pass.run(&CORRECT, &(imported.clone(), document.table()));
    let used = || shapes.all.iter().filter(|shape| shape.is_in_use());
    let lines = used().filter(|shape| shape.role == Some(Role::HoleLine));
    let holes = Keyed::new(holes::numbered(lines.map(|shape| &**shape)));
    let outline =
        |shape: &Keyed<Shape>| Option::clone(&pass.run(&OUTLINE, &(shape.clone(), holes.clone())));
    let outlines = islands::cut_out(used().filter_map(outline).collect(), pass);
    world.channels.publish(Keyed::new(Course {
        outlines,
        walls: used().flat_map(|shape| walls(shape)).collect(),
        holes: holes.to_vec(),
        trees: imported.trees.clone(),
    }));
    world.problems.extend(problems(document, &shapes));
    world.channels.publish(shapes);
}

fn walls(shape: &Shape) -> Vec<Wall> {
    let (lines, stem): (Vec<Polyline>, _) = match shape.role {
        Some(Role::Wall) => (shape.lines.clone(), shape.id.to_string()),
        Some(Role::WalledWater) => (shape.shores().collect(), format!("{}-wall", shape.id)),
        _ => return Vec::new(),
    };
    let id = |index: usize| if index == 0 { stem.clone() } else { format!("{stem}.{index}") };
    lines.into_iter().enumerate().map(|(index, line)| Wall { id: id(index).into(), line }).collect()
}

fn problems(document: &Document, shapes: &Shapes) -> Vec<Problem> {
    let discardable = |severity, id: &str, message: String| {
        let path = OutlineOverride::path(id);
        Problem::new(severity, message).fix("Discard", vec![Edit::unset(&path)]).about(path)
    };
    let orphan = |id: &Id| {
        let is_kept =
            document.record::<OutlineOverride>(id).is_some_and(|own| own.points.is_some());
        let effect =
            if is_kept { "Your version of it stays." } else { "Your change does nothing for now." };
        let problem = discardable(
            Severity::Warning,
            id,
            format!("Orphan: no source has the outline {id} any more. {effect}"),
        );
        let keep = vec![Edit::unset(format!("{}/anchor", OutlineOverride::path(id)))];
        if is_kept { problem.fix("Keep", keep) } else { problem }
    };
    let unfinished = shapes
        .all
        .iter()
        .filter(|shape| shape.is_changed && shape.is_in_use() && shape.bounds().is_empty());
    let unfinished = unfinished.map(|shape| {
        discardable(
            Severity::Note,
            &shape.id,
            format!("The outline {} has too few points so far.", shape.id),
        )
    });
    shapes.orphans.iter().map(orphan).chain(unfinished).chain(unknown(shapes)).collect()
}

fn unknown(shapes: &Shapes) -> Option<Problem> {
    let first = &shapes.all[*shapes.unknown.values().next()?.first()?];
    let clues = shapes
        .unknown
        .iter()
        .take(MOST_CLUES_NAMED)
        .map(|(clue, all)| format!("`{clue}` ({})", all.len()));
    let message = format!(
        "No surface is known for {}: {}{}. Map them in the Outlines panel, or in surface_rules.",
        counted(shapes.unknown.values().map(Vec::len).sum(), "shape"),
        clues.collect::<Vec<_>>().join(", "),
        if shapes.unknown.len() > MOST_CLUES_NAMED { " and more" } else { "" },
    );
    let problem = Problem::new(Severity::Warning, message).about(OutlineOverride::path(&first.id));
    Some(problem.action("Map", Action::Reveal(panel::TITLE)))
}
