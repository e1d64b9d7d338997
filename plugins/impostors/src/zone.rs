//! All of a zone that is always in memory, and what is streamed from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat3, Vec3};
use limelight_derive::{Key, Keyed, Tile, key_of};
use limelight_impostor::{Atlas, Impostor, Maps, Tones};
use limelight_world::detail::{Origin, Part};
use limelight_world::{Batch, Instance, Mesh, Vertex, srgb};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::plan::{Building, Plot, ZonePlan};
use crate::skin::Skin;

/// The slow part of a zone, which is cached on disk.
#[derive(Serialize, Deserialize)]
pub(crate) struct Painted {
    atlas: Atlas,
    lowest: Maps,
    tones: Vec<Tones>,
}

impl Painted {
    pub fn new(plan: &ZonePlan, impostors: &[Arc<Impostor>]) -> Self {
        let sized = plan
            .buildings()
            .zip(impostors)
            .map(|(own, made)| (&**made, own.scale() * own.sharpness));
        let atlas = Atlas::new(&sized.collect::<Vec<_>>(), plan.atlas_side);
        let (lowest, tones) = project(plan, impostors, &atlas, Atlas::LOWEST);
        Self { atlas, lowest, tones }
    }
}

fn project(
    plan: &ZonePlan,
    impostors: &[Arc<Impostor>],
    atlas: &Atlas,
    level: u32,
) -> (Maps, Vec<Tones>) {
    let (mut maps, mut tones) =
        (Maps::blank(atlas, level), vec![Tones::default(); impostors.len()]);
    let likeness = |(index, own): (usize, &Building)| {
        (own.subject.look, own.prefab(), atlas.rects[index].size.to_array())
    };
    let mut buildings: Vec<_> =
        plan.buildings().enumerate().map(|own| (likeness(own), own)).collect();
    buildings.sort_by_key(|own| own.0);
    for same in buildings.chunk_by(|a, b| a.0 == b.0) {
        let (first, building) = same[0].1;
        let patch = atlas.patch(first, &building.faces(), &impostors[first], level);
        for &(_, (index, _)) in same {
            maps.paste(atlas, index, &patch);
            tones[index] = patch.tones;
        }
    }
    (maps, tones)
}

/// A batch with no material yet, and which of a [`Skin`]'s it takes.
pub type Bare = (Batch, usize);

/// A tile from afar.
pub struct Far {
    pub plot: Keyed<Plot>,
    /// The index of its first building in the zone.
    pub first: usize,
    pub distant: Vec<Bare>,
    pub hibernating: Vec<Batch>,
}

pub struct Zone {
    pub plan: Keyed<ZonePlan>,
    /// These two, and the atlas's rectangles, are by building.
    pub impostors: Vec<Arc<Impostor>>,
    pub tones: Vec<Tones>,
    pub atlas: Atlas,
    pub lowest: Skin,
    pub tiles: BTreeMap<Tile, Far>,
    /// Those of all its tiles together.
    pub hibernating: Vec<Batch>,
    brightest: f32,
}

fn material_of(building: &Building) -> usize {
    usize::from(building.subject.origin != Origin::Model)
}

impl Zone {
    pub(crate) fn new(
        plan: Keyed<ZonePlan>,
        impostors: Vec<Arc<Impostor>>,
        painted: Painted,
    ) -> Self {
        let Painted { atlas, lowest, tones } = painted;
        let brightest = tones.iter().map(|own| own.glow.max_element()).fold(0.0, f32::max);
        let lowest = Skin::new(plan.key(), Atlas::LOWEST, lowest, brightest);
        let (hibernating, mut all) = (Vec::new(), Vec::new());
        let mut zone = Self {
            plan,
            impostors,
            tones,
            atlas,
            lowest,
            hibernating,
            tiles: BTreeMap::new(),
            brightest,
        };
        let mut first = 0;
        for (tile, plot) in zone.plan.clone().plots.iter() {
            let streamed = plot.buildings.iter().filter(|own| own.is_streamed);
            let parts: Vec<Part> = streamed.flat_map(Building::hibernating).collect();
            all.extend_from_slice(&parts);
            zone.tiles.insert(*tile, zone.far(plot, first, parts));
            first += plot.buildings.len();
        }
        Self { hibernating: Part::batches(all), ..zone }
    }

    fn far(&self, plot: &Keyed<Plot>, first: usize, hibernating: Vec<Part>) -> Far {
        let mut meshes = [Mesh::default(), Mesh::default()];
        for (index, building) in (first..).zip(&plot.buildings).filter(|own| own.1.is_streamed) {
            self.add_distant(&mut meshes[material_of(building)], index, building, self.hue(index));
        }
        let bare = |(material, mut mesh): (usize, Mesh)| {
            mesh.vertices.shrink_to_fit();
            mesh.indices.shrink_to_fit();
            let mesh = Keyed::known(key_of(&(&self.plan, first, material)), mesh);
            (!mesh.indices.is_empty())
                .then(|| (Batch::new(mesh, vec![Instance::default()]), material))
        };
        let distant = meshes.into_iter().enumerate().filter_map(bare).collect();
        Far { plot: plot.clone(), first, distant, hibernating: Part::batches(hibernating) }
    }

    /// Of what a building gives off, as a share of the brightest in the zone.
    fn hue(&self, index: usize) -> Vec3 {
        self.tones[index].glow / self.brightest.max(f32::MIN_POSITIVE)
    }

    /// In the world, with a linear colour on its vertices.
    pub fn add_distant(&self, mesh: &mut Mesh, index: usize, building: &Building, color: Vec3) {
        let (impostor, matrix) = (&self.impostors[index], building.subject.world_from_own);
        let (own, [scale, shift]) = (impostor.mesh(&impostor.distant), self.atlas.transform(index));
        let (turn, first) =
            (Mat3::from(matrix.matrix3).inverse().transpose(), mesh.vertices.len() as u32);
        mesh.vertices.extend(own.vertices.iter().map(|vertex| {
            let position = matrix.transform_point3(vertex.position);
            let mut placed =
                Vertex::new(position, turn * vertex.normal(), vertex.uv * scale + shift);
            placed.srgb = srgb::bytes(color.map(srgb::from_linear).extend(1.0));
            placed
        }));
        let order = if matrix.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let triangles = own.indices.as_chunks::<3>().0.iter();
        mesh.indices.extend(triangles.flat_map(|corners| order.map(|own| first + corners[own])));
    }

    /// A tile's near impostors: a batch for each prefab, whose instances have their own rectangles.
    pub fn near(&self, tile: Tile) -> Vec<Bare> {
        let Some(Far { plot, first, .. }) = self.tiles.get(&tile) else { return Vec::new() };
        let (mut groups, mut numbers) = (Vec::new(), FxHashMap::<(Key, usize), usize>::default());
        for (index, building) in (*first..).zip(&plot.buildings).filter(|own| own.1.is_streamed) {
            let mut instance = Instance::at(building.subject.world_from_own);
            let [scale, shift] = self.atlas.transform(index);
            (instance.tint, instance.stripes) =
                (self.hue(index), [scale.x, scale.y, shift.x, shift.y]);
            let key = (building.prefab(), material_of(building));
            let number = *numbers.entry(key).or_insert(groups.len());
            groups.extend(
                (number == groups.len()).then(|| (key, &self.impostors[index], Vec::new())),
            );
            groups[number].2.push(instance);
        }
        let bare = |((key, material), impostor, instances): ((Key, usize), &Arc<Impostor>, _)| {
            (Batch::new(Keyed::known(key, impostor.mesh(&impostor.near)), instances), material)
        };
        groups.into_iter().filter(|own| own.1.near.triangle_count() > 0).map(bare).collect()
    }

    /// They are projected again from the source, which takes less time than reading them would.
    pub fn maps(&self, level: u32) -> Maps {
        project(&self.plan, &self.impostors, &self.atlas, level).0
    }

    pub fn skin(&self, level: u32) -> Skin {
        Skin::new(self.plan.key(), level, self.maps(level), self.brightest)
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.plan.buildings().position(|own| *own.subject.id == *id)
    }
}
