//! Metaballs and flocks in the picture, and what can be wrong with them.

use glam::{Affine3A, Mat3, Vec3, Vec4};
use limelight_api::{Extent, Problem, Scene, Severity, Snapshot, Workspace, World, assets};
use limelight_derive::{Keyed, Pass};
use limelight_document::{Document, Edit, Id, Record};
use limelight_world::effect::{Look, Transparency};
use limelight_world::library::{Library, Playback, Shape};
use limelight_world::{Aabb, Batch, Material};

use crate::flights::{Flying, MOST_FLOCKS};
use crate::model::{Ball, Flock, Metaballs, single};

/// A model's animation is posed at this many moments, a quarter of a second apart, which boids share.
const POSES: usize = 4;
/// A flock has no more meshes in all than this, whatever its prefab holds.
const MOST_SHAPES: usize = 1_000_000;

/// Each one's centre and radius, before the scale.
pub fn balls_of(snapshot: Snapshot, id: &Id) -> Vec<Vec4> {
    let is_own =
        |name: &str| Metaballs::named(snapshot.document, name).is_some_and(|own| own.0 == id);
    let by_hand = snapshot
        .document
        .records::<Ball>()
        .filter(|(_, own)| !own.hidden && is_own(&own.metaballs));
    let flocks = Flying::all(snapshot)
        .filter(|own| own.flock.asset.is_empty() && is_own(&own.flock.metaballs));
    let flying = flocks.flat_map(|own| own.boids()).map(|(boid, size)| boid.position.extend(size));
    by_hand.map(|(_, own)| own.sphere()).chain(flying).collect()
}

pub fn finish(snapshot: Snapshot, scene: &mut Scene) {
    let Some(library) = snapshot.channel::<Keyed<Library>>() else { return };
    for (id, own) in snapshot.document.records::<Metaballs>().filter(|(_, own)| !own.hidden) {
        let scaled =
            balls_of(snapshot, id).into_iter().map(|ball| ball.with_w(ball.w * own.scale as f32));
        let balls: Vec<_> = scaled.filter(|ball| ball.w > 0.0).collect();
        let plain = || Material {
            color: single(own.color),
            metallic: own.metallic as f32,
            roughness: own.roughness as f32,
            emissive: single(own.color) * own.emission as f32,
            ..Material::default()
        };
        let material = library
            .materials
            .get(own.material.as_str())
            .map_or_else(plain, |base| Material::clone(&snapshot.retouched(base)));
        scene.metaballs.extend((!balls.is_empty()).then(|| limelight_world::Metaballs {
            balls: Keyed::new(balls),
            reach: own.reach as f32,
            material: Keyed::new(Material {
                transparency: Transparency::Solid,
                cutoff: 0.0,
                billboard: false,
                ..material
            }),
            casts_shadow: own.shadow,
        }));
    }
    for flying in Flying::all(snapshot) {
        scene.batches.extend(copies(snapshot, library, &flying));
    }
}

fn copies(snapshot: Snapshot, library: &Library, flying: &Flying) -> Vec<Batch> {
    let Some(asset) = library.find(&flying.flock.asset) else { return Vec::new() };
    let poses: [_; POSES] = std::array::from_fn(|pose| {
        let time_s = (snapshot.time_s - flying.flock.start + pose as f64 / POSES as f64) as f32;
        asset.contents(Some(Playback { clip: "", time_s, repeats: true })).0
    });
    let shapes = flying.boids().enumerate().flat_map(|(index, (boid, size))| {
        let forward = boid.velocity.normalize_or(Vec3::Z);
        let left = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        let place = Affine3A::from_mat3_translation(
            Mat3::from_cols(left, forward.cross(left), forward) * size,
            boid.position,
        );
        let look = Look { chance: (index as f64 * 0.754_878).fract() as f32, ..Look::default() };
        poses[index % POSES].iter().map(move |shape| shape.placed(place).with_look(look))
    });
    let retouched = |batch: Batch| Batch {
        material: batch.material.as_ref().map(|own| snapshot.retouched(own)),
        ..batch
    };
    Shape::batches(shapes.take(MOST_SHAPES)).into_iter().map(retouched).collect()
}

pub fn check(document: &Document, _: &mut Pass, world: &mut World) {
    let mut users = Vec::new();
    let mut bounds = Aabb::default();
    for (id, ball) in document.records::<Ball>() {
        users.push((Ball::path(id), &ball.metaballs));
        bounds = bounds.union(Aabb::around(single(ball.position), ball.radius as f32));
    }
    for (id, flock) in document.records::<Flock>() {
        assets::require(world, &Flock::path(id), &flock.asset);
        users.extend(flock.asset.is_empty().then(|| (Flock::path(id), &flock.metaballs)));
        bounds = bounds.union(Aabb::around(single(flock.position), flock.spread as f32 + 1.0));
    }
    if let Some(path) = document.records::<Flock>().nth(MOST_FLOCKS).map(|own| Flock::path(own.0)) {
        let message = format!(
            "{path} takes the project past {MOST_FLOCKS} flocks, so it and the rest are left out."
        );
        world.problems.push(Problem::new(Severity::Error, message).about(path));
    }
    if !bounds.is_empty() {
        world.channels.publish(Extent(bounds, Workspace::Animation));
    }
    for (path, name) in users.into_iter().filter(|own| Metaballs::named(document, own.1).is_none())
    {
        let id = if name.is_empty() { Metaballs::SECTION } else { name };
        let problem = Problem::new(
            Severity::Warning,
            format!("{path} is not drawn, since there is no {}.", Metaballs::path(id)),
        );
        world.problems.push(
            problem
                .fix("Add them", vec![Edit::set(Metaballs::path(id), Metaballs::default())])
                .about(path),
        );
    }
    let library = world.channels.get::<Keyed<Library>>().cloned().unwrap_or_default();
    for (id, Metaballs { material, .. }) in document.records() {
        if !material.is_empty() && !library.materials.contains_key(material.as_str()) {
            let path = Metaballs::path(id);
            let problem = Problem::new(
                Severity::Warning,
                format!("{path} has the material {material}, which does not exist."),
            );
            world.problems.push(
                problem.fix("Clear it", vec![Edit::unset(format!("{path}/material"))]).about(path),
            );
        }
    }
}
