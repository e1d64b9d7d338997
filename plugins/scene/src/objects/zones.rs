//! Resolves the instances into world space, tile by tile, and says what is wrong with them.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3Swizzles};
use limelight_api::{Extent, Nesting, Problem, Severity, Workspace, World, assets};
use limelight_derive::{Keyed, Pass, TileMap, by_tile};
use limelight_document::sections::Binding;
use limelight_document::{Document, Edit, Id, Record};
use limelight_world::city::ModelBuildings;
use limelight_world::effect::Look;
use limelight_world::library::{Asset, Library, Piece};
use limelight_world::{Aabb, Material};

use super::footprint::{self, Standing};
use super::hierarchy::{DEEPEST, Hierarchy, lineage, lineage_ids, parent_of};
use super::instance::Instance;
use super::light::Light;
use super::prop::Prop;
use crate::assets::flatten::link;
use crate::cameras::model::Camera;

/// With more models than this, once prefabs are resolved, memory would run out.
const MOST_PIECES: usize = 2_000_000;

/// An instance at rest.
#[derive(Clone, serde::Serialize)]
pub struct Placement {
    pub id: Id,
    pub asset: Keyed<Asset>,
    pub world_from_asset: Affine3A,
    /// Its own and its parents'.
    pub tags: Vec<String>,
    pub material: Option<Keyed<Material>>,
    pub look: Look,
    pub hidden: bool,
    /// A curve or a clip moves it, so it is placed anew on every frame.
    pub moves: bool,
}

/// The channel of placements, by the tile of their origin.
pub struct Zones(pub TileMap<Vec<Placement>>);

impl Placement {
    pub fn id_of(&self, piece: &Piece) -> String {
        format!("{}{}", link(&self.id), piece.suffix)
    }

    /// In lower case.
    pub fn tags_of(&self, piece: &Piece) -> BTreeSet<String> {
        self.tags.iter().chain(&piece.tags).map(|tag| tag.trim().to_lowercase()).collect()
    }
}

impl Zones {
    pub fn iter(&self) -> impl Iterator<Item = &Placement> {
        self.0.values().flat_map(|placements| placements.iter())
    }
}

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let library = world.channels.get::<Keyed<Library>>().cloned().unwrap_or_default();
    let tree = Hierarchy { document, library: &library, time_s: None };
    let bindings = document.records::<Binding>();
    let bound: BTreeSet<&str> = bindings
        .filter_map(|(_, binding)| binding.path.strip_prefix("instances/")?.split('/').next())
        .collect();
    let (mut tiles, mut buildings) = (Vec::new(), Vec::new());
    let (mut bounds, mut piece_count) = (Aabb::default(), 0);
    for (id, instance) in document.records::<Instance>() {
        let path = format!("{}/{id}", Instance::SECTION);
        let Some(asset) = assets::require(world, &path, &instance.asset) else { continue };
        piece_count += asset.pieces.len() + asset.lights.len();
        if piece_count > MOST_PIECES {
            let message = format!(
                "{path} takes the project past {MOST_PIECES} placed models and lights, so it and the rest are left out."
            );
            world.problems.push(Problem::new(Severity::Error, message).about(path));
            break;
        }
        let is_playing = |name: &str| name.contains('/') || bound.contains(name);
        let placement = Placement {
            id: id.clone(),
            world_from_asset: tree.frame(id),
            tags: lineage(document, id).flat_map(|(_, own)| own.tags.clone()).collect(),
            material: library.materials.get(instance.material.as_str()).cloned(),
            look: instance.look(id),
            hidden: tree.hides(id),
            moves: asset.is_animated() || lineage(document, id).any(|(name, _)| is_playing(name)),
            asset,
        };
        world.problems.extend(unknown_clip(&path, instance, &placement.asset));
        let tile = pass.grid.tile_at(placement.world_from_asset.translation.xz().as_dvec2());
        buildings
            .extend(outlines(pass, world, &path, &placement).into_iter().map(|own| (tile, own)));
        bounds = bounds.union(placement.asset.bounds.placed(placement.world_from_asset));
        tiles.push((tile, placement));
    }
    let props = document
        .records::<Prop>()
        .map(|(_, prop)| prop.drawn(&library).bounds().placed(tree.frame(&prop.parent)));
    let lights = document.records::<Light>().map(|(_, light)| {
        Aabb::around(light.light().placed(tree.frame(&light.parent)).position, 3.0)
    });
    let bounds = props.chain(lights).fold(bounds, Aabb::union);
    if !bounds.is_empty() && bounds.size().is_finite() {
        world.channels.publish(Extent(bounds, Workspace::Animation));
    }
    check_references(tree, world);
    world.channels.publish(nesting(document));
    world
        .channels
        .publish(ModelBuildings(pass.run_tiles(&footprint::BUILDINGS, &by_tile(buildings))));
    world.channels.publish(Zones(by_tile(tiles)));
}

fn outlines(
    pass: &mut Pass,
    world: &mut World,
    path: &str,
    placement: &Placement,
) -> Vec<Standing> {
    let mut buildings = Vec::new();
    for piece in
        placement.asset.pieces.iter().filter(|piece| placement.tags_of(piece).contains("building"))
    {
        let world_from_model = placement.world_from_asset * piece.asset_from_model;
        let bounds = piece.model.bounds.placed(world_from_model);
        if bounds.size().length() < footprint::LARGEST_M && bounds.center().length() < 1e8 {
            match footprint::standing(pass, &placement.id_of(piece), &piece.model, world_from_model)
            {
                Ok(standing) => buildings.extend(standing),
                Err(cause) => {
                    world.report.failures.push(format!("Outlining {path} failed: {cause}"))
                }
            }
        } else if !bounds.is_empty() {
            let message = format!(
                "{path} is over 20 km across, so it does not count as a building. Check its units."
            );
            world.problems.push(Problem::new(Severity::Warning, message).about(path.into()));
        }
    }
    buildings
}

fn unknown_clip(path: &str, instance: &Instance, asset: &Asset) -> Option<Problem> {
    let mut clips = asset.pieces.iter().flat_map(|piece| &piece.model.parsed.clips);
    let is_unknown = !instance.clip.is_empty() && clips.all(|clip| clip.name != instance.clip);
    is_unknown.then(|| {
        let message = format!(
            "{path} plays the clip {}, which {} does not have.",
            instance.clip, instance.asset
        );
        Problem::new(Severity::Warning, message)
            .fix("Play the default", vec![Edit::unset(format!("{path}/clip"))])
            .about(path.into())
    })
}

/// Parents and materials that are not there.
fn check_references(tree: Hierarchy, world: &mut World) {
    let document = tree.document;
    let mut report = |severity, path: String, field: &str, what: String| {
        let problem = Problem::new(severity, format!("{path} {what}."));
        world.problems.push(
            problem.fix("Clear it", vec![Edit::unset(format!("{path}/{field}"))]).about(path),
        );
    };
    for section in [Instance::SECTION, Prop::SECTION, Light::SECTION, Camera::SECTION] {
        for path in document.entries(section).map(|(id, _)| format!("{section}/{id}")) {
            let parent = parent_of(document, &path).unwrap_or_default();
            let chain: Vec<&str> = lineage(document, parent).map(|(name, _)| name).collect();
            if !parent.is_empty()
                && (chain.is_empty() || parent.contains('/') && tree.node(parent).is_none())
            {
                report(
                    Severity::Warning,
                    path,
                    "parent",
                    format!("has the parent {parent}, which does not exist"),
                );
            } else if chain.len() == DEEPEST {
                report(
                    Severity::Error,
                    path,
                    "parent",
                    format!(
                        "has parents that form a cycle, or are over {DEEPEST} deep: {} → …",
                        chain[..4].join(" → ")
                    ),
                );
            }
        }
    }
    let instances = document
        .records::<Instance>()
        .map(|(id, instance)| (Instance::SECTION, id, &instance.material));
    for (section, id, material) in instances
        .chain(document.records::<Prop>().map(|(id, prop)| (Prop::SECTION, id, &prop.material)))
    {
        if !material.is_empty() && !tree.library.materials.contains_key(material.as_str()) {
            report(
                Severity::Warning,
                format!("{section}/{id}"),
                "material",
                format!("has the material {material}, which does not exist"),
            );
        }
    }
}

/// Sorting by the names from the root down puts each child after its parent.
pub fn nesting(document: &Document) -> Nesting {
    let mut rows: Vec<(Vec<&str>, &Id)> = Vec::new();
    for (id, _) in document.records::<Instance>() {
        let mut names: Vec<&str> = lineage_ids(document, id).collect();
        names.reverse();
        rows.push((if names.len() == DEEPEST { vec![id] } else { names }, id));
    }
    rows.sort();
    Nesting(
        Instance::SECTION,
        rows.into_iter().map(|(names, id)| (id.clone(), names.len() as u8 - 1)).collect(),
    )
}
