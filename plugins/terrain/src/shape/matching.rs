//! Gives each override to its pond or bunker: by id, or else by overlap.

use glam::DVec2;
use limelight_api::{Problem, Severity};
use limelight_derive::{Keyed, overrides};
use limelight_document::{Document, Edit, Id, Record};
use limelight_geometry::Bounds;
use limelight_world::course::Outline;

/// Two outlines with different ids are the same if their bounds share this much of their union.
const SAME_OVERLAP: f64 = 0.3;

pub struct Matched<R> {
    /// Its override's, if it has one.
    pub id: Id,
    pub outline: Keyed<Outline>,
    pub own: R,
}

pub fn matched<'a, R: Record>(
    document: &Document,
    outlines: impl Iterator<Item = &'a Keyed<Outline>>,
    was: fn(&R) -> Option<[[f64; 2]; 2]>,
    problems: &mut Vec<Problem>,
) -> Vec<Matched<R>> {
    let (records, was) = (document.table::<R>(), |own: &R| {
        was(own).map(|corners| Bounds::of(corners.map(DVec2::from)))
    });
    let mut all: Vec<_> = outlines
        .map(|outline| Matched {
            id: outline.id.clone(),
            outline: outline.clone(),
            own: R::default(),
        })
        .collect();
    let mut candidates = Vec::new();
    for (number, (id, own)) in records.iter().enumerate() {
        for (index, Matched { outline, .. }) in all.iter().enumerate() {
            let misfit = match was(own).map_or(0.0, |was| was.overlap(outline.bounds())) {
                overlap if overlap > SAME_OVERLAP => {
                    Some(if outline.id == *id { 0.0 } else { 1.0 - overlap })
                }
                _ => (outline.id == *id).then_some(1.0),
            };
            candidates.extend(misfit.map(|misfit| (misfit, number, index)));
        }
    }
    let chosen = overrides::assign(candidates);
    for own in all.iter_mut().filter(|own| document.entry(R::SECTION, &own.id).is_some()) {
        own.id = overrides::displaced_id(&own.id, &records);
    }
    for (&number, &index) in &chosen {
        (all[index].id, all[index].own) = records[number].clone();
    }
    // Some maps have each pond twice, and the copy would undo what is done to the other.
    for &index in chosen.values() {
        let (outline, own) = (all[index].outline.clone(), all[index].own.clone());
        let is_twin = |other: &&mut Matched<R>| {
            other.outline.polygons == outline.polygons
                && document.entry(R::SECTION, &other.id).is_none()
        };
        all.iter_mut().filter(is_twin).for_each(|twin| twin.own = own.clone());
    }
    for (_, (id, own)) in
        records.iter().enumerate().filter(|(number, _)| !chosen.contains_key(number))
    {
        let path = R::path(id);
        let mut problem = Problem::new(
            Severity::Warning,
            format!("Orphan: {path}, which you shaped, is not in the course any more."),
        );
        let free = all.iter().filter(|other| document.entry(R::SECTION, &other.id).is_none());
        let away = free.filter_map(|other| {
            Some((other.outline.bounds().center().distance(was(own)?.center()), &other.id))
        });
        if let Some((distance_m, nearest)) = away.min_by(|a, b| a.0.total_cmp(&b.0)) {
            problem = problem.reattach(document, &path, nearest, distance_m);
        }
        problems.push(problem.fix("Discard", vec![Edit::unset(&path)]).about(path));
    }
    all
}
