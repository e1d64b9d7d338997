//! The whole scene as one GLB file. The artist's objects keep their names and their hierarchy.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use limelight_api::export::{self, Exporter, Files};
use limelight_api::{Snapshot, World};
use limelight_document::sections::{Binding, Timeline};
use limelight_document::{Document, Record, animate};
use limelight_world::library::Shape;
use limelight_world::model::{Blend, Channel, Clip, Node, Track};

use super::animation;
use super::builder::{Builder, light_node, node_at};
use crate::cameras::model::Camera;
use crate::objects::draw::Drawn;
use crate::objects::hierarchy::{Hierarchy, instance_id, lineage_ids, nesting};
use crate::objects::instance::Instance;
use crate::objects::light::Light;
use crate::objects::prop::Prop;
use crate::objects::single;

const TINT_STEPS: f32 = 8.0;

pub const EXPORTER: Exporter = Exporter {
    name: "gltf",
    summary: "The scene as GLB, with lights, cameras and animation",
    plays_curves: true,
    earlier: |_| ["scene.glb"].map(String::from).into(),
    draws: |_| true,
    has_content: |snapshot| !snapshot.world.bounds().is_empty() || snapshot.main_camera().is_some(),
    has_tile: |_, _| false,
    write: |snapshot, _| write(snapshot),
};

struct Export<'a> {
    builder: Builder<'a>,
    /// By path, and for the nodes of an instance's model, by that path, a slash and their name.
    nodes: BTreeMap<String, usize>,
    times_s: Vec<f32>,
    tracks: Vec<Track>,
}

fn write(snapshot: Snapshot) -> std::io::Result<Files> {
    let first_frame = animate::pose(snapshot.document, 0.0).0;
    let start = Snapshot { document: &first_frame, ..snapshot };
    let times_s = animation::times_s(snapshot.document.settings::<Timeline>().duration);
    let mut export = Export {
        builder: Builder::new(start),
        nodes: BTreeMap::new(),
        times_s,
        tracks: Vec::new(),
    };
    export.scenery(start);
    if let Some(tree) = Hierarchy::of(start) {
        animation::check_size(animated_channels(tree), &export.times_s)
            .map_err(std::io::Error::other)?;
        // A hidden instance is still there, empty, if it carries a camera.
        let rigs = tree
            .document
            .records::<Camera>()
            .flat_map(|(_, camera)| lineage_ids(tree.document, &camera.parent));
        let rigs: BTreeSet<&str> = rigs.collect();
        nesting(tree.document)
            .iter()
            .filter(|(id, _)| !tree.hides(id) || rigs.contains(&**id))
            .for_each(|(id, _)| export.instance(tree, id));
        export.shots(snapshot);
        export.others(tree);
        export.curves(Hierarchy { document: snapshot.document, ..tree });
    }
    let mut model = export.builder.model;
    model.clips.extend(
        (!export.tracks.is_empty())
            .then(|| Clip { name: "timeline".into(), tracks: export.tracks }),
    );
    let credits = export::copyright(snapshot.document);
    Ok(vec![(
        "scene.glb".into(),
        limelight_formats::glb::write(&model, &credits).map_err(std::io::Error::other)?,
    )])
}

/// Those of the shown instances' clips, and a place, a turn and a scale for each record that is keyed.
fn animated_channels(tree: Hierarchy) -> usize {
    let shown = tree.document.records::<Instance>().filter(|(id, _)| !tree.hides(id));
    let of_clips = shown.flat_map(|(_, instance)| {
        let pieces = tree.asset(instance).into_iter().flat_map(|asset| &asset.pieces);
        let clips = pieces.flat_map(|piece| piece.model.parsed.clips_named(&instance.clip));
        clips.map(|clip| clip.tracks.len())
    });
    of_clips.sum::<usize>() + 3 * moved_paths(tree.document).len()
}

/// Of the records that follow a curve, and the cameras that follow something else.
fn moved_paths(document: &Document) -> BTreeSet<String> {
    let record =
        |binding: &Binding| binding.path.splitn(3, '/').take(2).collect::<Vec<_>>().join("/");
    let watching = document.records::<Camera>().filter(|(_, own)| !own.look_at.is_empty());
    let bound = document.records::<Binding>().map(|(_, binding)| record(binding));
    bound.chain(watching.map(|(id, _)| Camera::path(id))).collect()
}

/// The thing at a path, in its parent's space.
fn own_node(tree: Hierarchy, path: &str) -> Option<Node> {
    let (document, (section, id)) = (tree.document, path.split_once('/')?);
    Some(match section {
        Instance::SECTION => {
            let own = document.record::<Instance>(id)?;
            let [translation, angles, scale] =
                [own.position, own.rotation_deg, own.scale].map(single);
            Node {
                name: id.into(),
                translation,
                rotation: limelight_api::pose::rotation(angles),
                scale,
                ..Node::default()
            }
        }
        Prop::SECTION => node_at(
            id,
            None,
            document.record::<Prop>(id)?.drawn(tree.library).instance.world_from_model(),
        ),
        Light::SECTION => light_node(id, None, document.record::<Light>(id)?.light()),
        _ => camera_node(id, document.record::<Camera>(id)?.view(Some(tree))),
    })
}

fn camera_node(name: &str, view: limelight_world::Camera) -> Node {
    Node {
        fov_deg: Some(view.fov_deg),
        scale: Vec3::ONE,
        ..node_at(name, None, view.world_from_view())
    }
}

impl Export<'_> {
    /// What the other plugins draw, with the lamps lit.
    fn scenery(&mut self, snapshot: Snapshot) {
        let night = snapshot
            .document
            .apply(&limelight_api::sky_edits("night"))
            .unwrap_or_else(|_| snapshot.document.clone());
        let mut world =
            World { channels: snapshot.world.channels.without::<Drawn>(), ..World::default() };
        world.channels.publish(limelight_api::ForExport);
        let scene = Snapshot { document: &night, world: &world, ..snapshot }
            .scene(limelight_world::Camera::looking(Vec3::Z, Vec3::ZERO));
        let mut group = |name: &str, is_used: bool| {
            is_used.then(|| self.builder.node(Node { name: name.into(), ..Node::default() }))
        };
        let (meshes, lamps) =
            (group("scenery", !scene.batches.is_empty()), group("lamps", !scene.lights.is_empty()));
        for (number, batch) in
            scene.batches.iter().enumerate().filter(|(_, batch)| !batch.mesh.indices.is_empty())
        {
            let mesh_bounds = batch.mesh.bounds();
            for (index, &instance) in batch.instances.iter().enumerate() {
                // Each tint is a material and a mesh of its own, so near ones are made the same.
                let mut instance = instance;
                instance.tint = (instance.tint * TINT_STEPS).round() / TINT_STEPS;
                let shape = Shape {
                    mesh: batch.mesh.clone(),
                    mesh_bounds,
                    material: batch.material.clone(),
                    instance,
                };
                self.builder.shape(&format!("scenery-{number}-{index}"), meshes, &shape);
            }
        }
        for (number, light) in
            scene.lights.into_iter().map(limelight_world::Light::simplified).enumerate()
        {
            self.builder.node(light_node(&format!("lamp-{number}"), lamps, light));
        }
    }

    fn parent(&self, parent: &str) -> Option<usize> {
        let find = |name: &str| self.nodes.get(&format!("instances/{name}")).copied();
        find(parent).or_else(|| find(instance_id(parent)))
    }

    fn add(&mut self, tree: Hierarchy, path: String, parent: &str) -> Option<usize> {
        let index =
            self.builder.node(Node { parent: self.parent(parent), ..own_node(tree, &path)? });
        self.nodes.insert(path, index);
        Some(index)
    }

    fn instance(&mut self, tree: Hierarchy, id: &str) {
        let Some(instance) = tree.document.record::<Instance>(id) else { return };
        let (Some(own), Some(asset)) =
            (self.add(tree, format!("instances/{id}"), &instance.parent), tree.asset(instance))
        else {
            return;
        };
        let is_hidden = tree.hides(id);
        let material = tree.library.materials.get(instance.material.as_str());
        for piece in &asset.pieces {
            let (model, first) = (
                &piece.model.parsed,
                self.builder.piece(&format!("{id}{}", piece.suffix), own, piece, material),
            );
            for (index, node) in model.nodes.iter().enumerate() {
                self.nodes.entry(format!("instances/{id}/{}", node.name)).or_insert(first + index);
            }
            if is_hidden {
                for node in &mut self.builder.model.nodes[first..] {
                    (node.parts, node.skin, node.weights, node.light) = Default::default();
                }
            }
            let clips = model.clips_named(&instance.clip);
            let times_s = self.times_s.iter().filter(|_| !clips.is_empty());
            let clip_times_s: Vec<f32> = times_s
                .map(|&time_s| instance.playback(time_s.into()).clip_time_s(model))
                .collect();
            let is_kept = |track: &&Track| {
                !is_hidden
                    || ![Channel::Weights, Channel::Intensity, Channel::Color]
                        .contains(&track.channel)
            };
            for track in clips.iter().flat_map(|clip| &clip.tracks).filter(is_kept) {
                let frames = clip_times_s.iter().map(|&time_s| track.sample(time_s)).collect();
                let blend = if track.blend == Blend::Step { Blend::Step } else { Blend::Linear };
                self.tracks.push(animation::track(
                    first + track.node,
                    track.channel,
                    blend,
                    &self.times_s,
                    frames,
                ));
            }
        }
        for (suffix, light) in asset.lights.iter().filter(|_| !is_hidden) {
            self.builder.node(light_node(&format!("{id}{suffix}"), Some(own), *light));
        }
    }

    /// Bulbs are left out: in another renderer they would shut their lights in.
    fn others(&mut self, tree: Hierarchy) {
        let document = tree.document;
        for (id, prop) in tree.shown_props() {
            let index =
                self.builder.shape(id, self.parent(&prop.parent), &prop.drawn(tree.library));
            self.nodes.insert(format!("props/{id}"), index);
        }
        for (id, light) in tree.shown_lights() {
            self.add(tree, format!("lights/{id}"), &light.parent);
        }
        for (id, camera) in document.records::<Camera>().filter(|(_, camera)| !camera.is_stand_in())
        {
            self.add(tree, format!("cameras/{id}"), &camera.parent);
        }
    }

    /// glTF has no cuts, so one more camera goes wherever the one on air is.
    fn shots(&mut self, snapshot: Snapshot) {
        let shots = snapshot.shots();
        let cuts_s: Vec<f32> = shots.iter().map(|(start_s, ..)| *start_s as f32).collect();
        let Some(later_s) = cuts_s.get(1..) else { return };
        let times_s = animation::with_cuts(&self.times_s, later_s);
        let node_at_time = |&time_s: &f32| {
            let camera = &shots[later_s.partition_point(|cut_s| *cut_s <= time_s)].2.camera;
            let document = &animate::pose(snapshot.document, time_s.into()).0;
            let view = Snapshot { document, time_s: time_s.into(), ..snapshot }.camera(camera);
            view.map(|view| camera_node("shots", view)).unwrap_or_default()
        };
        let nodes: Vec<Node> = times_s.iter().map(node_at_time).collect();
        let (index, mut frames) =
            (self.builder.node(nodes[0].clone()), animation::Frames::default());
        nodes.iter().for_each(|node| frames.push(index, node));
        self.tracks.extend(frames.tracks(&times_s));
    }

    fn curves(&mut self, tree: Hierarchy) {
        let mut paths = moved_paths(tree.document);
        paths.retain(|path| self.nodes.contains_key(path));
        let mut frames = animation::Frames::default();
        for &time_s in self.times_s.iter().filter(|_| !paths.is_empty()) {
            let document = &animate::pose(tree.document, time_s.into()).0;
            for path in &paths {
                let node =
                    own_node(Hierarchy { document, time_s: Some(time_s.into()), ..tree }, path)
                        .unwrap_or_default();
                frames.push(self.nodes[path], &node);
            }
        }
        self.tracks.extend(frames.tracks(&self.times_s));
    }
}
