//! Sorts a branch's meshes into parts, guesses what each is, and lays the artist's corrections over that.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use limelight_card::guess::{self, Clues, Role};
use limelight_card::{CUTOFF, Foliage, Piece};
use limelight_derive::Keyed;
use limelight_document::sections::Source;
use limelight_document::{Document, Id};
use limelight_world::library::{Asset, Pictures};
use limelight_world::{Material, NormalY, Slot, Texture};

use crate::model::{Kind, PartOverride};

const LONGEST_ID: usize = 200;
/// In the order of [`Role`]. A material has no place for the last.
const SLOTS: [Slot; 3] = [Slot::Color, Slot::Normal, Slot::Opacity];

/// Meshes that share a material, as the model has them.
pub struct Group {
    /// The model's path, or the built-in twig's name.
    owner: String,
    name: String,
    /// What the names of its objects say, if they agree.
    objects_say_leaf: Option<bool>,
    pieces: Vec<Piece>,
}

#[derive(Clone)]
pub struct Part {
    /// `<model>#<name>`.
    pub id: Id,
    pub name: String,
    /// What its kind was guessed from.
    pub reason: &'static str,
    /// With every field set.
    pub values: PartOverride,
    pub pieces: Vec<Piece>,
}

impl Group {
    pub fn of_twig(pieces: &[Piece], foliage: Foliage) -> Vec<Self> {
        let names = ["bark", ["leaves", "needles"][foliage as usize]];
        let group = |(name, piece): (&str, &Piece)| Self {
            owner: "twig".into(),
            name: name.into(),
            objects_say_leaf: None,
            pieces: vec![piece.clone()],
        };
        names.into_iter().zip(pieces).map(group).collect()
    }

    /// A material is split where some of its objects are named as leaves and others are not.
    pub fn of_asset(asset: &Asset) -> Vec<Self> {
        let mut groups = BTreeMap::<(&str, &str, bool), (Option<bool>, Vec<Piece>)>::new();
        for own in &asset.pieces {
            let parsed = &own.model.parsed;
            let uses = parsed
                .nodes
                .iter()
                .flat_map(|node| node.parts.iter().map(move |&part| (node, part)));
            for ((node, part), shape) in uses.zip(&own.model.shapes) {
                let name =
                    parsed.materials.get(parsed.parts[part].material).map_or("", |own| &own.0);
                let said =
                    guess::is_leaf_name(&node.name).filter(|_| guess::is_leaf_name(name).is_none());
                let group = groups.entry((&own.model.path, name, said == Some(true))).or_default();
                group.0 = group.0.or(said);
                group.1.push(Piece {
                    mesh: shape.mesh.clone(),
                    mesh_bounds: shape.mesh_bounds,
                    card_from_mesh: own.asset_from_model * shape.instance.world_from_model(),
                    material: own.material.clone().or(shape.material.clone()).unwrap_or_default(),
                    srs: None,
                    specular: 0.5,
                    subsurface: 0.0,
                    flips_green: false,
                });
            }
        }
        let keys: BTreeSet<_> = groups.keys().copied().collect();
        let group =
            |((owner, name, is_leaf), (objects_say_leaf, pieces)): ((&str, &str, bool), _)| {
                let is_split = is_leaf && keys.contains(&(owner, name, false));
                let name = if is_split { format!("{name} leaves") } else { name.into() };
                Self { owner: owner.into(), name, objects_say_leaf, pieces }
            };
        groups.into_iter().map(group).collect()
    }

    pub fn id(&self) -> Id {
        let id =
            format!("{}#{}", Source::id_of(&self.owner).unwrap_or(self.owner.clone()), self.name);
        let id = id.replace(|own: char| own == '/' || own.is_control(), "-");
        id[..id.floor_char_boundary(LONGEST_ID)].into()
    }

    fn material(&self) -> &Material {
        &self.pieces[0].material
    }

    /// For each role, the file that its material names, or else the likeliest of some others.
    pub fn guess_files<'a>(
        &self,
        pictures: &'a Pictures,
        others: impl Iterator<Item = &'a str> + Clone,
        chosen_diffuse: Option<&str>,
    ) -> [Option<&'a str>; 4] {
        let named = |role: Role| {
            let own = self.material().maps[*SLOTS.get(role as usize)? as usize].as_ref()?;
            pictures.0.iter().find(|(_, picture)| *picture == own).map(|own| &**own.0)
        };
        let is_leaf = guess::is_leaf_name(&self.name).or(self.objects_say_leaf);
        let find = |role: Role, diffuse: Option<&str>| {
            named(role).or_else(|| {
                guess::texture(others.clone(), role, &Clues { name: &self.name, is_leaf, diffuse })
            })
        };
        let diffuse = find(Role::Diffuse, None);
        Role::ALL.map(|role| {
            if role == Role::Diffuse { diffuse } else { find(role, chosen_diffuse.or(diffuse)) }
        })
    }

    /// Whether it is leaves, and from what that is known.
    fn guess_kind(
        &self,
        diffuse: &str,
        maps: &[Option<Keyed<Texture>>; 4],
    ) -> (bool, &'static str) {
        let is_cut = maps[Role::Opacity as usize].is_some()
            || maps[0].as_deref().is_some_and(guess::has_cut_outs);
        let clues = [
            (self.objects_say_leaf, "its objects' names"),
            (guess::is_leaf_name(&self.name), "its material's name"),
            (is_cut.then_some(true), "its alpha"),
            (
                guess::is_leaf_name(diffuse.rsplit('/').next().unwrap_or_default()),
                "its texture's name",
            ),
        ];
        clues
            .into_iter()
            .find_map(|(is_leaf, reason)| Some((is_leaf?, reason)))
            .unwrap_or((false, "its having no alpha"))
    }

    pub fn part(&self, document: &Document, pictures: &Pictures) -> Part {
        let (id, source) = (self.id(), self.material());
        let own = document.record::<PartOverride>(&id).cloned().unwrap_or_default();
        let folder = self.owner.rfind('/').map(|at| &self.owner[..=at]);
        let beside = pictures.0.keys().map(String::as_str).filter(|path| {
            // A texture that is imported on its own goes straight into sources/.
            folder.is_some_and(|own| path.starts_with(own) || path.matches('/').count() == 1)
                && limelight_formats::texture::is_texture_name(path)
        });
        let guessed = self.guess_files(
            pictures,
            beside,
            own.diffuse.as_deref().filter(|own| !own.is_empty()),
        );
        let files: [&str; 4] = std::array::from_fn(|role| {
            own.files()[role].as_deref().or(guessed[role]).unwrap_or_default()
        });
        // The twig's maps are in no file. Any other that is in none is a placeholder.
        let built_in = |role: usize| {
            source.maps[*SLOTS.get(role)? as usize].clone().filter(|_| folder.is_none())
        };
        let maps: [_; 4] = std::array::from_fn(|role| {
            pictures
                .0
                .get(files[role])
                .cloned()
                .or_else(|| built_in(role).filter(|_| own.files()[role].is_none()))
        });
        let (is_leaf, reason) = self.guess_kind(files[0], &maps);
        let kind = own.kind.unwrap_or(if is_leaf { Kind::Leaves } else { Kind::Bark });

        let is_leaf = kind == Kind::Leaves;
        let mut material = Material {
            cutoff: if is_leaf { CUTOFF } else { source.cutoff },
            double_sided: true,
            opacity: 1.0,
            ..source.clone()
        };
        if source.maps[Slot::Color as usize].is_none() && maps[0].is_some() {
            material.color = Vec3::ONE;
        }
        SLOTS
            .into_iter()
            .zip(&maps)
            .for_each(|(slot, map)| material.maps[slot as usize] = map.clone());
        if let Some(roughness) = own.roughness {
            (material.blinn_phong, material.roughness, material.maps[Slot::Finish as usize]) =
                (false, roughness as f32, None);
        }
        let (specular, subsurface, normal_y) = (
            own.specular.unwrap_or(0.5),
            own.subsurface.unwrap_or(1.0),
            own.normal_y.unwrap_or_default(),
        );
        let [diffuse, normal, opacity, srs] = files.map(|own| Some(own.to_owned()));
        let roughness = Some(limelight_geometry::rounded(material.lobe_roughness().into(), 3));
        let material = Keyed::new(material);
        let dressed = |piece: &Piece| Piece {
            material: material.clone(),
            srs: maps[Role::Srs as usize].clone(),
            specular: specular as f32,
            subsurface: if is_leaf { subsurface as f32 } else { 0.0 },
            flips_green: normal_y == NormalY::Down,
            ..piece.clone()
        };
        let values = PartOverride {
            kind: Some(kind),
            diffuse,
            normal,
            normal_y: Some(normal_y),
            opacity,
            srs,
            specular: Some(specular),
            roughness,
            subsurface: Some(subsurface),
        };
        Part {
            id,
            name: self.name.clone(),
            reason,
            values,
            pieces: self.pieces.iter().map(dressed).collect(),
        }
    }
}

impl Part {
    pub fn triangle_count(&self) -> usize {
        self.pieces.iter().map(|own| own.mesh.indices.len() / 3).sum()
    }

    pub fn is_skipped(&self) -> bool {
        self.values.kind == Some(Kind::Skipped)
    }

    pub fn kind_word(&self) -> &'static str {
        ["bark", "leaves", "skipped"][self.values.kind.unwrap_or(Kind::Bark) as usize]
    }
}
