//! The things that a camera can keep looking at, or keep in focus.

use glam::{Affine3A, Vec3};
use limelight_api::references::Reference;
use limelight_api::{Cx, Problem, Severity, World};
use limelight_derive::{Keyed, Pass};
use limelight_document::{Document, Edit, Record};
use limelight_world::Ray;
use limelight_world::library::Library;

use super::model::Camera;
use crate::objects::hierarchy::{Hierarchy, instance_id};
use crate::objects::instance::Instance;
use crate::objects::light::Light;
use crate::objects::prop::Prop;
use crate::objects::{solids, transform};

/// The subject that never moves, so that its offset is a point of the world.
const WORLD: &str = "world";
const SECTIONS: [&str; 3] = [Instance::SECTION, Prop::SECTION, Light::SECTION];

pub const REFERENCE: Reference = Reference {
    kind: "subject",
    none: "Nothing",
    options: |snapshot, _| {
        let paths = |section| snapshot.ids(section).map(move |id| format!("{section}/{id}"));
        [WORLD.to_owned()].into_iter().chain(SECTIONS.into_iter().flat_map(paths)).collect()
    },
    name_of: |path| SECTIONS.contains(&path.split_once('/')?.0).then(|| path.to_owned()),
};

/// From a subject's own space to the world. An instance's name may go on to a node of its model.
pub fn frame(tree: Hierarchy, subject: &str) -> Option<Affine3A> {
    let document = tree.document;
    Some(match subject.split_once('/') {
        Some((Instance::SECTION, name)) => {
            document.record::<Instance>(instance_id(name))?;
            (!name.contains('/') || tree.node(name).is_some()).then(|| tree.frame(name))?
        }
        Some((Prop::SECTION, id)) => {
            let prop = document.record::<Prop>(id)?;
            tree.frame(&prop.parent) * transform(prop.position, prop.rotation_deg, [1.0; 3])
        }
        Some((Light::SECTION, id)) => {
            let light = document.record::<Light>(id)?;
            tree.frame(&light.parent) * transform(light.position, [0.0; 3], [1.0; 3])
        }
        _ => (subject == WORLD).then_some(Affine3A::IDENTITY)?,
    })
}

/// The subject whose surface a clicked point is on, and its frame.
pub fn clicked(cx: &Cx, point: Vec3) -> (String, Affine3A) {
    let view = cx.camera();
    let origin = if view.plan { point.with_y(view.origin().y) } else { view.eye };
    let ray = Ray { origin, direction: (point - origin).normalize_or_zero() };
    // Something else, such as a building, may have been in front.
    let is_there = |(distance_m, _): &(f32, String)| *distance_m < origin.distance(point) * 1.001;
    let found = solids::pick(cx, ray).filter(is_there).and_then(|(_, path)| {
        let frame = frame(Hierarchy::of(cx.now())?, &path)?;
        Some((path, frame))
    });
    found.unwrap_or((WORLD.into(), Affine3A::IDENTITY))
}

pub fn check(document: &Document, _: &mut Pass, world: &mut World) {
    let library = world.channels.get::<Keyed<Library>>().cloned().unwrap_or_default();
    let tree = Hierarchy { document, library: &library, time_s: None };
    for (id, camera) in document.records::<Camera>() {
        for (field, verb, subject) in
            [("look_at", "looks at", &camera.look_at), ("focus_on", "focuses on", &camera.focus_on)]
        {
            if !subject.is_empty() && frame(tree, subject).is_none() {
                let path = Camera::path(id);
                let message =
                    format!("{path} {verb} {subject}, which is no instance, prop or light.");
                let clear = vec![Edit::unset(format!("{path}/{field}"))];
                world.problems.push(
                    Problem::new(Severity::Warning, message).fix("Clear it", clear).about(path),
                );
            }
        }
    }
}
