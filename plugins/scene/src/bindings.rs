//! Finds curves that are bound to a material, a sky or a shader's parameter that is not there. The
//! document cannot tell, since these exist without a record.

use limelight_api::{Problem, Severity, World};
use limelight_derive::{Keyed, Pass};
use limelight_document::sections::Binding;
use limelight_document::{Document, Edit, animate};
use limelight_world::ParameterKind;
use limelight_world::library::Library;

use crate::assets::catalog::Catalog;
use crate::look::sky;

pub fn check(document: &Document, _: &mut Pass, world: &mut World) {
    for (id, binding) in document.records::<Binding>() {
        if let Some(cause) = fault(document, world, binding) {
            let (path, message) = (
                format!("bindings/{id}"),
                format!("A curve cannot drive {}: {cause}", binding.path),
            );
            world.problems.push(
                Problem::new(Severity::Warning, message)
                    .fix("Remove binding", vec![Edit::unset(&path)])
                    .about(path),
            );
        }
    }
}

fn fault(document: &Document, world: &World, binding: &Binding) -> Option<String> {
    let (library, catalog) =
        (world.channels.get::<Keyed<Library>>()?, world.channels.get::<Catalog>()?);
    match binding.path.split('/').collect::<Vec<_>>()[..] {
        ["materials", id, ..] if !library.materials.contains_key(id) => {
            Some("there is no such material".into())
        }
        ["sky", id, ..] if sky::item(id).is_none() => {
            Some("the skies are noon, sunset, overcast and night".into())
        }
        [section, id, "parameters", name] => {
            let file = document.get(&format!("{section}/{id}/shader")).ok()?;
            let shader = catalog.shaders.get(file.as_str()?)?;
            let Some(parameter) = shader.parameters.iter().find(|parameter| parameter.name == name)
            else {
                return Some("its shader has no such parameter".into());
            };
            let (wanted, curve) = (
                if parameter.kind == ParameterKind::Number { 1 } else { 3 },
                animate::find_curve(document, &binding.curve)?.1,
            );
            (!curve.keys().is_empty() && curve.channels() != wanted).then(|| {
                format!("it takes {wanted} value(s), but the curve has {}", curve.channels())
            })
        }
        _ => None,
    }
}
