//! Resolves the instances into world space, tile by tile, and says what is wrong with them.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Vec3Swizzles};
use limelight_api::{Extent, Nesting, Problem, Severity, Workspace, World, assets};
use limelight_derive::{Grid, Keyed, Pass, Tile, TileMap, by_tile};
use limelight_document::sections::Binding;
use limelight_document::{Document, Entry, Id, Record};
use limelight_world::city::ModelBuildings;
use limelight_world::effect::Look;
use limelight_world::library::{Asset, Library, Piece};
use limelight_world::{Aabb, Material};

use super::footprint::{self, Standing};
use super::hierarchy::{Hierarchy, lineage, nesting};
use super::instance::Instance;
use super::light::Light;
use super::prop::Prop;
use super::references::{check_clip, check_material, check_parent};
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
    /// At rest.
    pub hidden: bool,
    /// A curve or a clip drives it, so it is placed anew on every frame.
    pub moves: bool,
}

/// The channel of placements, by the tile of their origin.
pub struct Zones(pub TileMap<Vec<Placement>>);

impl Placement {
    pub fn is_shown(&self, tree: Hierarchy) -> bool {
        !if self.moves { tree.hides(&self.id) } else { self.hidden }
    }

    pub fn id_of(&self, piece: &Piece) -> String {
        format!("{}{}", link(&self.id), piece.suffix)
    }

    /// In lower case.
    pub fn tags_of(&self, piece: &Piece) -> BTreeSet<String> {
        self.tags.iter().chain(&piece.tags).map(|tag| tag.trim().to_lowercase()).collect()
    }

    fn buildings(&self) -> impl Iterator<Item = &Piece> {
        self.asset.pieces.iter().filter(|piece| self.tags_of(piece).contains("building"))
    }
}

impl Zones {
    pub fn iter(&self) -> impl Iterator<Item = &Placement> {
        self.0.values().flat_map(|placements| placements.iter())
    }
}

/// All that [`Resolved`] depends on.
#[derive(PartialEq)]
struct Basis {
    instances: Vec<(Id, Entry)>,
    /// The ids of those that follow a curve.
    bound: BTreeSet<String>,
    library: Keyed<Library>,
    grid: Grid,
}

/// What comes of the instances. It is kept from pass to pass, as most edits leave them alone, and is
/// no stage because its basis is far quicker to compare than to hash.
struct Resolved {
    basis: Basis,
    zones: TileMap<Vec<Placement>>,
    bounds: Aabb,
    /// The placements that have a piece with the tag `building`.
    buildings: Vec<(Tile, Placement)>,
    nesting: Vec<(Id, u8)>,
    /// Each asset that is missing or has faults, with the path of the first instance that names it.
    broken: Vec<(String, String)>,
    problems: Vec<Problem>,
}

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let library = world.channels.get::<Keyed<Library>>().cloned().unwrap_or_default();
    let tree = Hierarchy { document, library: &library, time_s: None };
    let basis = Basis::of(document, library.clone(), pass.grid);
    let resolved = match pass.or_last_good::<Arc<Resolved>>("zones", None) {
        Some(kept) if kept.basis == basis => kept,
        _ => Arc::new(resolve(tree, basis)),
    };
    pass.or_last_good("zones", Some(resolved.clone()));

    for (asset, path) in &resolved.broken {
        assets::require(world, path, asset);
    }
    world.problems.extend_from_slice(&resolved.problems);
    let mut buildings = Vec::new();
    for (tile, placement) in &resolved.buildings {
        buildings.extend(outlines(pass, world, placement).into_iter().map(|own| (*tile, own)));
    }
    let bounds = resolved.bounds.union(others(tree, &mut world.problems));
    if !bounds.is_empty() && bounds.size().is_finite() {
        world.channels.publish(Extent(bounds, Workspace::Animation));
    }
    world.channels.publish(Nesting(Instance::SECTION, resolved.nesting.clone()));
    world
        .channels
        .publish(ModelBuildings(pass.run_tiles(&footprint::BUILDINGS, &by_tile(buildings))));
    world.channels.publish(Zones(resolved.zones.clone()));
}

impl Basis {
    fn of(document: &Document, library: Keyed<Library>, grid: Grid) -> Self {
        let instances =
            document.entries(Instance::SECTION).map(|(id, entry)| (id.clone(), entry.clone()));
        let bound = document
            .records::<Binding>()
            .filter_map(|(_, binding)| binding.path.strip_prefix("instances/")?.split('/').next());
        Self {
            instances: instances.collect(),
            bound: bound.map(String::from).collect(),
            library,
            grid,
        }
    }
}

fn resolve(tree: Hierarchy, basis: Basis) -> Resolved {
    let (document, library) = (tree.document, tree.library);
    let (mut tiles, mut broken, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    let (mut named, mut bounds, mut piece_count) = (BTreeSet::new(), Aabb::default(), 0);
    for (id, instance) in document.records::<Instance>() {
        let path = Instance::path(id);
        problems.extend(check_parent(tree, &path));
        problems.extend(check_material(library, &path, &instance.material));
        if instance.asset.is_empty() || piece_count > MOST_PIECES {
            continue;
        }
        let asset = tree.asset(instance);
        if asset.is_none_or(|asset| !asset.faults.is_empty()) && named.insert(&instance.asset) {
            broken.push((instance.asset.clone(), path.clone()));
        }
        let Some(asset) = asset else { continue };
        piece_count += asset.pieces.len() + asset.lights.len();
        if piece_count > MOST_PIECES {
            let message = format!(
                "{path} takes the project past {MOST_PIECES} placed models and lights, so it and the rest are left out."
            );
            problems.push(Problem::new(Severity::Error, message).about(path));
            continue;
        }
        problems.extend(check_clip(&path, instance, asset));
        let is_playing = |name: &str| name.contains('/') || basis.bound.contains(name);
        let placement = Placement {
            id: id.clone(),
            asset: asset.clone(),
            world_from_asset: tree.frame(id),
            tags: lineage(document, id).flat_map(|(_, own)| own.tags.clone()).collect(),
            material: library.materials.get(instance.material.as_str()).cloned(),
            look: instance.look(id),
            hidden: tree.hides(id),
            moves: asset.is_animated() || lineage(document, id).any(|(name, _)| is_playing(name)),
        };
        bounds = bounds.union(asset.bounds.placed(placement.world_from_asset));
        tiles.push((
            basis.grid.tile_at(placement.world_from_asset.translation.xz().as_dvec2()),
            placement,
        ));
    }
    let buildings =
        tiles.iter().filter(|(_, own)| own.buildings().next().is_some()).cloned().collect();
    Resolved {
        basis,
        zones: by_tile(tiles),
        bounds,
        buildings,
        nesting: nesting(document),
        broken,
        problems,
    }
}

/// The box of the props and lights. It also checks the parents and materials that they and the cameras name.
fn others(tree: Hierarchy, problems: &mut Vec<Problem>) -> Aabb {
    let document = tree.document;
    for section in [Prop::SECTION, Light::SECTION, Camera::SECTION] {
        let paths = document.entries(section).map(|(id, _)| format!("{section}/{id}"));
        problems.extend(paths.filter_map(|path| check_parent(tree, &path)));
    }
    let mut bounds = Aabb::default();
    for (id, prop) in document.records::<Prop>() {
        problems.extend(check_material(tree.library, &Prop::path(id), &prop.material));
        bounds = bounds.union(prop.drawn(tree.library).bounds().placed(tree.frame(&prop.parent)));
    }
    let lights = document.records::<Light>().map(|(_, light)| {
        Aabb::around(light.light().placed(tree.frame(&light.parent)).position, 3.0)
    });
    lights.fold(bounds, Aabb::union)
}

fn outlines(pass: &mut Pass, world: &mut World, placement: &Placement) -> Vec<Standing> {
    let (path, mut buildings) = (Instance::path(&placement.id), Vec::new());
    for piece in placement.buildings() {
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
            world.problems.push(Problem::new(Severity::Warning, message).about(path.clone()));
        }
    }
    buildings
}

#[test]
fn instances_are_resolved_again_only_when_they_change() {
    use limelight_document::Edit;
    let (registry, mut engine) =
        (limelight_api::Registry::new(&[crate::register]), Default::default());
    let mut document = registry.new_document(None);
    let mut after = |edit: Edit| {
        document = document.apply([&edit]).unwrap();
        let world = World::derive(&registry, &document, &mut engine);
        let warnings = world.problems.iter().filter(|own| own.message.contains("material none"));
        (world.channels.get::<Zones>().unwrap().0.clone(), warnings.count())
    };
    after(Edit::put("lamp", crate::assets::model::Prefab::default()));
    let lamp = Instance { asset: "lamp".into(), material: "none".into(), ..Instance::default() };
    let (first, warnings) = after(Edit::put("a", lamp));
    let (kept, repeated) = after(Edit::set("timeline/duration", 30));
    assert!(std::ptr::eq(&*first, &*kept) && (warnings, repeated) == (1, 1));
    let (moved, _) = after(Edit::set("instances/a/position", [0, 2, 0]));
    assert_eq!(Zones(moved).iter().next().unwrap().world_from_asset.translation.y, 2.0);
}
