//! Bakes ambient occlusion into the models whose settings ask for it, once they have their textures.

use limelight_api::World;
use limelight_bake::Occlusion;
use limelight_derive::{Keyed, Load, Pass, key_of};
use limelight_document::storage::Fault;
use limelight_world::Texture;
use limelight_world::model::Model;

use super::flatten::ModelFile;
use super::load::{crashed, warn};
use super::model::{AssetSettings, OcclusionTarget};

type Input = (Keyed<Model>, Vec<Option<Keyed<Texture>>>, Occlusion);
type Output = (Keyed<Model>, Vec<Keyed<Texture>>);

static OCCLUSION: Load<Input, Output, Fault> = Load {
    name: "Baking ambient occlusion",
    version: 1,
    compute: |input @ (model, images, occlusion)| {
        let (model, maps) = occlusion.bake(model, images);
        Ok((Keyed::known(key_of(input), model), maps.into_iter().map(Keyed::new).collect()))
    },
    crashed,
    bytes: |(model, maps)| {
        let texels = maps.iter().map(|map| 4 * (map.size[0] * map.size[1]) as usize);
        (super::load::MODELS.bytes)(model) + texels.sum::<usize>()
    },
    codec: None,
};

fn wanted(settings: &AssetSettings, model: &Model) -> Option<Occlusion> {
    let target = settings.occlusion.filter(|&own| own != OcclusionTarget::Off)?;
    Some(Occlusion {
        reach_m: (settings.occlusion_reach.unwrap_or(AssetSettings::REACH_M)
            / settings.stretch(model)) as f32,
        map_side: (target == OcclusionTarget::Texture)
            .then(|| settings.occlusion_size.unwrap_or(AssetSettings::MAP_SIDE)),
    })
}

/// A model stays plain until its bake is ready.
pub fn bake(pass: &mut Pass, world: &mut World, models: &mut [ModelFile]) {
    let input = |file: &ModelFile| {
        let model = file.parsed.clone()?;
        wanted(&file.settings, &model).map(|own| (model, file.images.clone(), own))
    };
    let (files, inputs): (Vec<_>, _) =
        models.iter_mut().filter_map(|file| input(file).map(|own| (file, own))).unzip();
    for (file, baked) in files.into_iter().zip(pass.load(&OCCLUSION, inputs)) {
        match baked {
            Some(Ok(baked)) => {
                file.parsed = Some(baked.0.clone());
                file.images.extend(baked.1.iter().cloned().map(Some));
            }
            Some(Err(fault)) => warn(world, &file.path, fault),
            None => {}
        }
    }
}
