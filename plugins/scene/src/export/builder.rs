//! Gathers shapes, lights and whole models into one model, sharing what they share.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use limelight_api::Snapshot;
use limelight_derive::{Key, Keyed, key_of};
use limelight_formats::image::{Pixels, encode_png};
use limelight_world::library::{Piece, Shape};
use limelight_world::model::{Image, Model, Node, Part, Skin};
use limelight_world::{Light, Material, Mesh, Texels, Texture};

use crate::assets::catalog::Catalog;
use crate::materials::retouch;

/// glTF has no layers, so surfaces that lie in one plane are lifted apart by this much for each.
const LAYER_M: f32 = 0.002;

pub struct Builder<'a> {
    pub model: Model,
    catalog: Option<&'a Catalog>,
    changed: retouch::Retouched,
    names: HashMap<Key, &'a str>,
    /// The index of each thing already added, by the key of what it was made from.
    materials: HashMap<Key, usize>,
    images: HashMap<Key, usize>,
    parts: HashMap<Key, usize>,
}

pub fn node_at(name: &str, parent: Option<usize>, matrix: Affine3A) -> Node {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
    Node { name: name.into(), parent, translation, rotation, scale, ..Node::default() }
}

pub fn light_node(name: &str, parent: Option<usize>, light: Light) -> Node {
    Node {
        name: name.into(),
        parent,
        translation: light.position,
        rotation: Quat::from_rotation_arc(Vec3::NEG_Z, light.direction),
        light: Some(Light { position: Vec3::ZERO, direction: Vec3::NEG_Z, ..light }),
        ..Node::default()
    }
}

impl<'a> Builder<'a> {
    pub fn new(snapshot: Snapshot<'a>) -> Self {
        let changed = retouch::changed(snapshot.document, snapshot.world);
        let library = snapshot.channel::<Keyed<limelight_world::library::Library>>();
        let named = library.into_iter().flat_map(|library| &library.materials);
        let names = named
            .map(|(id, base)| {
                (
                    changed.get(&base.key()).unwrap_or(base).key(),
                    id.rsplit('#').next().unwrap_or(id),
                )
            })
            .collect();
        let (materials, images, parts) = Default::default();
        Self {
            model: Model { metres_per_unit: 1.0, ..Model::default() },
            catalog: snapshot.channel(),
            changed,
            names,
            materials,
            images,
            parts,
        }
    }

    pub fn node(&mut self, node: Node) -> usize {
        self.model.nodes.push(node);
        self.model.nodes.len() - 1
    }

    fn material(&mut self, material: &Keyed<Material>) -> usize {
        let material = self.changed.get(&material.key()).unwrap_or(material);
        *self.materials.entry(material.key()).or_insert_with(|| {
            let plain = material.with_maps(|_, texture| {
                if let Entry::Vacant(entry) = self.images.entry(texture.key()) {
                    let origin = self.catalog.and_then(|own| own.origins.get(&texture.key()));
                    let bytes = origin.map(|(_, bytes)| bytes.clone()).or_else(|| png(texture))?;
                    entry.insert(self.model.images.len());
                    self.model.images.push(Image::Embedded(bytes));
                }
                self.images.get(&texture.key()).copied()
            });
            let name = self.names.get(&material.key()).copied().unwrap_or("surface");
            self.model.materials.push((name.into(), Material { shader: None, ..plain }));
            self.model.materials.len() - 1
        })
    }

    fn part(&mut self, key: Key, make: impl FnOnce() -> Part) -> usize {
        *self.parts.entry(key).or_insert_with(|| {
            self.model.parts.push(make());
            self.model.parts.len() - 1
        })
    }

    pub fn shape(&mut self, name: &str, parent: Option<usize>, shape: &Shape) -> usize {
        let instance = &shape.instance;
        let own = || {
            let (color, metallic, emissive) = (instance.tint, instance.metal, instance.glow);
            Keyed::new(Material {
                color,
                metallic,
                emissive,
                roughness: 1.0 - 0.9 * instance.gloss,
                ..Material::default()
            })
        };
        let material = self.material(&shape.material.clone().unwrap_or_else(own));
        let part = self.part(key_of(&(&shape.mesh, material)), || Part {
            mesh: lifted(&shape.mesh),
            bounds: shape.mesh_bounds,
            material,
            influences: [].into(),
            morphs: Vec::new(),
        });
        self.node(Node { parts: vec![part], ..node_at(name, parent, instance.world_from_model()) })
    }

    /// Adds all of a model's nodes, and returns the index of the first.
    pub fn piece(
        &mut self,
        name: &str,
        parent: usize,
        piece: &Piece,
        material: Option<&Keyed<Material>>,
    ) -> usize {
        let levels =
            piece.levels.iter().filter(|level| **level != (Vec3::ONE, Quat::IDENTITY, Vec3::ZERO));
        let root = levels.fold(parent, |parent, &(scale, rotation, translation)| {
            self.node(Node {
                name: name.into(),
                parent: Some(parent),
                scale,
                rotation,
                translation,
                ..Node::default()
            })
        });
        let (model, first, first_skin) =
            (&piece.model.parsed, self.model.nodes.len(), self.model.skins.len());
        for node in &model.nodes {
            let mut parts = Vec::new();
            for &index in &node.parts {
                let part = &model.parts[index];
                let material = self.material(
                    material
                        .or(piece.material.as_ref())
                        .unwrap_or(&piece.model.materials[part.material]),
                );
                parts.push(
                    self.part(key_of(&(model, index, material)), || Part {
                        material,
                        ..part.clone()
                    }),
                );
            }
            let (parent, skin) = (
                Some(node.parent.map_or(root, |parent| first + parent)),
                node.skin.map(|skin| first_skin + skin),
            );
            self.node(Node { parent, parts, skin, ..node.clone() });
        }
        let moved = |skin: &Skin| Skin {
            joints: skin.joints.iter().map(|&(joint, bound)| (first + joint, bound)).collect(),
        };
        self.model.skins.extend(model.skins.iter().map(moved));
        first
    }
}

fn lifted(mesh: &Keyed<Mesh>) -> Keyed<Mesh> {
    if mesh.vertices.iter().all(|vertex| vertex.finish[1] == 0) {
        return mesh.clone();
    }
    let mut own = Mesh::clone(mesh);
    own.vertices
        .iter_mut()
        .for_each(|vertex| vertex.position.y += LAYER_M * f32::from(vertex.finish[1]));
    Keyed::known(key_of(&("lifted", mesh)), own)
}

/// For a texture that was generated, and so has no file.
fn png(texture: &Texture) -> Option<Arc<[u8]>> {
    let Texels::Bytes(texels) = &texture.texels else { return None };
    encode_png(texture.size, Pixels::Rgba8(texels.as_flattened())).ok().map(Arc::from)
}
