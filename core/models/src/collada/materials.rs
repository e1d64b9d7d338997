//! Effects in the common profile, and the chain from a texture to its image.

use glam::{Affine2, Vec2, Vec3, Vec4};
use limelight_world::model::Image;
use limelight_world::{Material, Slot, Wrap};

use super::Reader;
use super::xml::Element;
use crate::classic::{self, Map};
use crate::{Result, notes, text};

/// A Blinn-Phong exponent that gives a highlight as wide as a Phong exponent of 1 does.
const BLINN_PER_PHONG: f32 = 4.0;

pub fn is_two_sided(parent: Element) -> bool {
    parent.within("double_sided").is_some_and(|flag| ["1", "true"].contains(&flag.text()))
}

struct Effect<'a, 'r> {
    reader: &'r Reader<'a>,
    element: Element<'a>,
    /// `<phong>` or one of its siblings.
    shading: Element<'a>,
}

impl<'a> Reader<'a> {
    /// With the name of the UV set that its maps use.
    pub(super) fn material(&mut self, source: Element<'a>) -> Result<(usize, Option<&'a str>)> {
        if let Some(&known) = self.materials.get(&source.key()) {
            return Ok(known);
        }
        let url = source.child("instance_effect").and_then(|instance| instance.attribute("url"));
        let effect = url.and_then(|url| self.index.get("effect", url)).and_then(|element| {
            let mut choices = element.child("profile_COMMON")?.child("technique")?.children();
            let shading =
                choices.find(|it| ["phong", "blinn", "lambert", "constant"].contains(&it.tag()))?;
            Some(Effect { reader: self, element, shading })
        });
        let added = match effect {
            Some(effect) => {
                self.draft.budget.spend(effect.element.size())?;
                let texture = effect.shading.child("diffuse").and_then(|it| it.child("texture"));
                let texture = texture.or(effect.element.within("texture"));
                let material = effect.material()?;
                let added = classic::add_material(self.draft, source.name(), material)?;
                (added, texture.and_then(|texture| texture.attribute("texcoord")))
            }
            None => {
                self.draft.notes.one(
                    "[material has no common effect, and is|\
                     materials have no common effect, and are] drawn grey.",
                );
                (self.draft.add_material(source.name(), Material::default()), None)
            }
        };
        self.materials.insert(source.key(), added);
        Ok(added)
    }
}

impl<'a> Effect<'a, '_> {
    fn material(&self) -> Result<Material<Map>> {
        let notes = &self.reader.draft.notes;
        let mut material = classic::matt();
        let mut paint = |tag, slot: Slot| {
            let map = self.map(self.shading.child(tag))?;
            let color =
                if map.is_some() { Some(Vec3::ONE) } else { self.color(tag)?.map(Vec4::truncate) };
            material.maps[slot as usize] = map;
            Ok(color)
        };
        let (color, emissive, specular) = match self.shading.tag() {
            "constant" => {
                notes.one("unlit [material is|materials are] drawn lit.");
                (paint("emission", Slot::Color)?, None, None)
            }
            "lambert" => (paint("diffuse", Slot::Color)?, paint("emission", Slot::Emissive)?, None),
            _ => (
                paint("diffuse", Slot::Color)?,
                paint("emission", Slot::Emissive)?,
                paint("specular", Slot::Finish)?,
            ),
        };
        material.color = color.unwrap_or(material.color);
        (material.emissive, material.specular) =
            (emissive.unwrap_or_default(), specular.unwrap_or_default());
        if let Some(shininess) = self.float("shininess")? {
            material.shininess =
                shininess * if self.shading.tag() == "phong" { BLINN_PER_PHONG } else { 1.0 };
        }
        material.double_sided = is_two_sided(self.element);
        self.set_opacity(&mut material)?;
        let bump = self.element.within("bump");
        let mut normals = self.map(bump)?;
        let heights =
            normals.take_if(|map| match bump.and_then(|bump| bump.attribute("bumptype")) {
                Some(kind) => kind == "HEIGHTFIELD",
                None => map.is_named_as_heights(),
            });
        notes.count(heights.iter().count(), notes::HEIGHT_MAP);
        material.maps[Slot::Normal as usize] = normals;
        let is_read =
            |tag| ["diffuse", "emission", "specular", "transparent", "bump"].contains(&tag);
        let mapped = self.element.descendants().filter(|it| it.child("texture").is_some());
        notes.count(mapped.filter(|it| !is_read(it.tag())).count(), notes::OTHER_MAP);
        Ok(material)
    }

    fn set_opacity(&self, material: &mut Material<Map>) -> Result<()> {
        let transparent = self.shading.child("transparent");
        let mode = transparent.and_then(|it| it.attribute("opaque")).unwrap_or("A_ONE");
        let Some(map) = self.map(transparent)? else {
            let color = self.color("transparent")?.unwrap_or(Vec4::ONE);
            let filter = if mode.starts_with("RGB") {
                color.truncate().element_sum() / 3.0
            } else {
                color.w
            };
            let amount = filter * self.float("transparency")?.unwrap_or(1.0);
            let opacity = if mode.ends_with("ZERO") { 1.0 - amount } else { amount };
            // Exporters disagree on which way this runs, and none means a surface to be invisible.
            material.opacity = if opacity <= 0.0 { 1.0 } else { opacity };
            return Ok(());
        };
        let color = material.maps[Slot::Color as usize].as_ref();
        if mode.ends_with("ZERO") && color.is_none_or(|color| color.image != map.image) {
            self.reader.draft.notes.one("inverted opacity [map is|maps are] not read.");
        } else {
            material.maps[Slot::Opacity as usize] = Some(map);
        }
        Ok(())
    }

    fn parameter(&self, sid: &str) -> Option<Element<'a>> {
        self.element
            .descendants()
            .find(|it| it.tag() == "newparam" && it.attribute("sid") == Some(sid))
    }

    /// The element with a setting's numbers, which is in the setting or in a parameter.
    fn value(&self, tag: &str) -> Option<Element<'a>> {
        let setting = self.shading.child(tag)?;
        let parameter = setting.child("param").and_then(|it| self.parameter(it.attribute("ref")?));
        let is_value = |it: &Element| it.tag() == "color" || it.tag().starts_with("float");
        parameter.unwrap_or(setting).children().find(is_value)
    }

    fn float(&self, tag: &str) -> Result<Option<f32>> {
        self.value(tag).map(|value| Ok(value.floats(1, &self.reader.draft.budget)?[0])).transpose()
    }

    fn color(&self, tag: &str) -> Result<Option<Vec4>> {
        let Some(value) = self.value(tag) else { return Ok(None) };
        match value.numbers(&self.reader.draft.budget)?[..] {
            [grey] => Ok(Some(Vec3::splat(grey).extend(1.0))),
            [red, green, blue] => Ok(Some(Vec4::new(red, green, blue, 1.0))),
            [red, green, blue, alpha] => Ok(Some(Vec4::new(red, green, blue, alpha))),
            _ => Err(value.error("a colour needs three or four numbers")),
        }
    }

    fn map(&self, setting: Option<Element<'a>>) -> Result<Option<Map>> {
        let Some(texture) = setting.and_then(|it| it.child("texture")) else { return Ok(None) };
        let name = texture.attribute("texture").unwrap_or_default();
        let sampler = self.parameter(name);
        // 1.5 names the image in the sampler, 1.4 in a surface, and some exporters in the texture.
        let direct = sampler.and_then(|it| it.within("instance_image")?.attribute("url"));
        let surface =
            sampler.and_then(|it| self.parameter(it.within("source")?.text())).or(sampler);
        let id = direct.or(surface.and_then(|it| it.within("init_from")).map(Element::text));
        let image = self.reader.index.get("image", id.unwrap_or(name));
        let Some(image) = image.map(|image| self.image(image)).transpose()?.flatten() else {
            self.reader.draft.notes.one("[map names|maps name] no image, and cannot be read.");
            return Ok(None);
        };
        let wrap = ["wrap_s", "wrap_t"].map(|tag| {
            match sampler.and_then(|it| it.within(tag)).map(Element::text) {
                Some("CLAMP" | "BORDER") => Wrap::Clamp,
                Some("MIRROR") => Wrap::Mirror,
                _ => Wrap::Repeat,
            }
        });
        // Maya's extra, which other exporters write too.
        let number = |tag, default| {
            texture.within(tag).and_then(|it| it.text().parse().ok()).unwrap_or(default)
        };
        let map_from_uv = Affine2::from_scale_angle_translation(
            Vec2::new(number("repeatU", 1.0), number("repeatV", 1.0)),
            number("rotateUV", 0.0_f32).to_radians(),
            Vec2::new(number("offsetU", 0.0), number("offsetV", 0.0)),
        );
        Ok(Some(Map { image, map_from_uv, wrap }))
    }

    fn image(&self, image: Element) -> Result<Option<Image>> {
        if let Some(hex) = image.within("hex").or(image.child("data")) {
            self.reader.draft.budget.spend(hex.text().len() / 2)?;
            let digits = hex.text().chars().filter(|letter| !letter.is_whitespace());
            let digits: Option<Vec<_>> =
                digits.map(|digit| Some(digit.to_digit(16)? as u8)).collect();
            let digits = digits.filter(|digits| digits.len().is_multiple_of(2));
            let digits = digits.ok_or_else(|| hex.error("this image is not hexadecimal"))?;
            let bytes = digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low);
            return Ok(Some(Image::Embedded(bytes.collect())));
        }
        let uri = image.within("ref").or(image.child("init_from")).map_or("", Element::text);
        Ok(match text::data_of_uri(uri) {
            Some(data) => Some(Image::Embedded(data?.into())),
            None => (!uri.is_empty()).then(|| Image::File(text::path_of_uri(uri))),
        })
    }
}
