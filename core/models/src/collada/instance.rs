//! A geometry or a controller on a node, with the materials that are bound to it there.

use limelight_world::Slot;
use limelight_world::model::Part;
use roxmltree::NodeId;

use super::Reader;
use super::geometry::{self, Binding};
use super::xml::Element;
use crate::{Result, limits, notes};

/// The geometry or controller, and for each primitive its UV set and whether it needs tangents.
pub type MeshKey<'a> = (NodeId, Vec<(Option<&'a str>, bool)>);

/// A geometry and what deforms it.
pub struct Chain<'a> {
    pub geometry: Element<'a>,
    pub morph: Option<Element<'a>>,
    pub skin: Option<Element<'a>>,
}

impl<'a> Reader<'a> {
    pub(super) fn instance(&mut self, instance: Element<'a>, node: usize) -> Result<()> {
        let owner = self.index.linked(instance, "url", &instance.tag()["instance_".len()..])?;
        let chain = self.chain(owner)?;
        self.draft.budget.spend(chain.geometry.size() / 8)?;
        let Some(mesh) = chain.geometry.child("mesh") else {
            let is_curve = chain.geometry.child("spline").is_some();
            let other = "[solid or convex hull is|solids or convex hulls are] not read.";
            self.draft.notes.one(if is_curve { notes::CURVE } else { other });
            return Ok(());
        };
        let is_two_sided =
            chain.geometry.child("extra").is_some_and(super::materials::is_two_sided);
        let mut bindings = Vec::new();
        for primitive in geometry::primitives(mesh) {
            let binding = self.binding(instance, primitive)?;
            self.draft.model.materials[binding.material].1.double_sided |= is_two_sided;
            bindings.push(binding);
        }
        let parts = self.parts(owner, &chain, mesh, &bindings)?;
        let is_deformed = chain.skin.is_some() || chain.morph.is_some();
        let is_taken = is_deformed && !self.draft.model.nodes[node].parts.is_empty();
        let node = self.holder(node, is_taken, owner.name())?;
        self.draft.model.nodes[node].parts.extend(parts);
        if let Some(morph) = chain.morph {
            let weights = self.index.input(morph.required("targets")?, "MORPH_WEIGHT")?;
            self.draft.model.nodes[node].weights =
                self.index.table(weights, &self.draft.budget)?.values;
            self.placed.entry(weights.key()).or_default().push(node);
        }
        self.skinned.extend(chain.skin.map(|skin| (instance, skin, node)));
        Ok(())
    }

    fn chain(&mut self, owner: Element<'a>) -> Result<Chain<'a>> {
        let mut chain = Chain { geometry: owner, morph: None, skin: None };
        self.used.insert(owner.key());
        while chain.geometry.tag() == "controller" {
            self.draft.budget.spend(chain.geometry.size())?;
            let (deformer, earlier) = match chain.geometry.child("skin") {
                Some(skin) => (skin, chain.skin.replace(skin)),
                None => {
                    let morph = chain.geometry.required("morph")?;
                    (morph, chain.morph.replace(morph))
                }
            };
            if earlier.is_some() {
                return Err(
                    deformer.error(format!("a mesh has more than one <{}>", deformer.tag()))
                );
            }
            let inner =
                deformer.attribute("source").and_then(|url| self.index.get("controller", url));
            chain.geometry = match inner.filter(|inner| inner.key() != chain.geometry.key()) {
                Some(inner) => inner,
                None => self.index.linked(deformer, "source", "geometry")?,
            };
            self.used.insert(chain.geometry.key());
        }
        Ok(chain)
    }

    fn binding(&mut self, instance: Element<'a>, primitive: Element) -> Result<Binding<'a>> {
        self.draft.budget.spend(instance.size() / 8)?;
        let symbol = primitive.attribute("material");
        let is_bound =
            |it: &Element| it.tag() == "instance_material" && it.attribute("symbol") == symbol;
        let bound = instance.descendants().find(is_bound);
        let target = bound.and_then(|bound| bound.attribute("target"));
        let Some(source) = target.or(symbol).and_then(|url| self.index.get("material", url)) else {
            self.draft.notes.count(target.iter().count(), notes::UNDEFINED_MATERIAL);
            return Ok(Binding { material: self.draft.plain_material(), uv_set: None });
        };
        let (material, uv_name) = self.material(source)?;
        let mut inputs = bound.into_iter().flat_map(|bound| bound.all("bind_vertex_input"));
        let input = inputs.find(|input| input.attribute("semantic") == uv_name);
        Ok(Binding { material, uv_set: input.and_then(|input| input.attribute("input_set")) })
    }

    /// A mesh is built once, however many materials it is seen in.
    fn parts(
        &mut self,
        owner: Element<'a>,
        chain: &Chain<'a>,
        mesh: Element<'a>,
        bindings: &[Binding<'a>],
    ) -> Result<Vec<usize>> {
        let needs = bindings.iter().map(|binding| {
            let maps = &self.draft.model.materials[binding.material].1.maps;
            (binding.uv_set, maps[Slot::Normal as usize].is_some())
        });
        let key = (owner.key(), needs.collect());
        if !self.meshes.contains_key(&key) {
            let deformation = self.deformation(chain)?;
            let parts = geometry::add(mesh, bindings, &deformation, &self.index, self.draft)?;
            self.meshes.insert(key.clone(), parts);
        }
        let all = &mut self.draft.model.parts;
        let mut parts = Vec::new();
        for (&part, &Binding { material, .. }) in self.meshes[&key].iter().zip(bindings) {
            parts.extend(part.map(|part| {
                if all[part].material == material {
                    return part;
                }
                *self.repainted.entry((part, material)).or_insert_with(|| {
                    all.push(Part { material, ..all[part].clone() });
                    all.len() - 1
                })
            }));
        }
        limits::check(all.len(), limits::PLACED_PARTS, "parts")?;
        Ok(parts)
    }
}
