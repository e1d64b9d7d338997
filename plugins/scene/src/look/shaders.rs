//! The artist's WGSL files in use, as materials or as post effects, and their parameters.

use glam::Vec3;
use limelight_api::widgets;
use limelight_api::{Command, Cx, Details, Problem, Severity, World};
use limelight_document::sections::{Source, SourceFile};
use limelight_document::{Document, Edit, Field, Object, Record};
use limelight_viewport::{EFFECT_TEMPLATE, MATERIAL_TEMPLATE};
use limelight_world::{Parameter, ParameterKind, Shaded, ShaderKind};
use serde_json::{Value, json};

use super::model::PostEffect;
use crate::assets::catalog::Catalog;
use crate::assets::kind::Kind;
use crate::materials::model::MaterialRecord;
use crate::objects::tidy;

pub const ADD_EFFECT: Command = Command::adding("Add post effect", |cx| {
    let (shader, file) = new_file(cx.document(), "effect", EFFECT_TEMPLATE);
    let id = cx.document().free_id(PostEffect::SECTION, "effect");
    let order = cx
        .document()
        .records::<PostEffect>()
        .map(|(_, effect)| (effect.order + 1).min(1000))
        .max()
        .unwrap_or(0);
    cx.edit(
        "Add post effect",
        [file, Edit::put(id.clone(), PostEffect { shader, order, ..PostEffect::default() })],
    );
    cx.session.selection.set([PostEffect::path(&id)]);
});

pub const ADD_MATERIAL: Command = Command::adding("Add shader material", |cx| {
    let (shader, file) = new_file(cx.document(), "material", MATERIAL_TEMPLATE);
    crate::materials::items::add(
        cx,
        "material",
        MaterialRecord { shader: Some(shader), ..Default::default() },
        vec![file],
    );
});

/// Its path, and the edit that makes it.
fn new_file(document: &Document, stem: &str, source: &str) -> (String, Edit) {
    let mut names = [format!("{stem}.wgsl")]
        .into_iter()
        .chain((2..).map(|number| format!("{stem}-{number}.wgsl")));
    let id = names
        .find(|name| *document.free_id(SourceFile::SECTION, name) == **name)
        .unwrap_or_default();
    (Source::file_of(&id), Edit::put(id, SourceFile::new(source.as_bytes().into())))
}

fn to_json(parameter: &Parameter) -> Value {
    let value = parameter
        .default
        .to_array()
        .map(|part| part.to_string().parse::<f64>().unwrap_or_default());
    if parameter.kind == ParameterKind::Number { json!(value[0]) } else { json!(value) }
}

fn from_json(parameter: &Parameter, value: &Value) -> Option<Vec3> {
    match parameter.kind {
        ParameterKind::Number => value.as_f64().map(|number| Vec3::X * number as f32),
        _ => serde_json::from_value(value.clone()).ok(),
    }
}

pub fn defaults(catalog: &Catalog, path: &str) -> Object {
    let parameters = catalog.shaders.get(path).into_iter().flat_map(|shader| &shader.parameters);
    parameters.map(|parameter| (parameter.name.clone(), to_json(parameter))).collect()
}

/// A post effect's parameters, with the shader's defaults for those that are not set.
pub const PARAMETERS: Details = Details {
    section: PostEffect::SECTION,
    names: &["parameters"],
    draws: false,
    values: |snapshot, id| {
        let effect = snapshot.document.record::<PostEffect>(id)?;
        let mut all = defaults(snapshot.channel::<Catalog>()?, &effect.shader);
        all.extend(effect.parameters.clone());
        Some(Object::from_iter([("parameters".to_owned(), all.into())]))
    },
};

pub fn shaded(catalog: &Catalog, path: &str, kind: ShaderKind, values: &Object) -> Option<Shaded> {
    let shader = catalog.shaders.get(path).filter(|shader| shader.kind == kind)?;
    let value = |parameter: &Parameter| {
        values
            .get(&parameter.name)
            .and_then(|value| from_json(parameter, value))
            .unwrap_or(parameter.default)
    };
    Some(Shaded { values: shader.parameters.iter().map(value).collect(), shader: shader.clone() })
}

/// A picture cannot do without the file, so in a world that draws its faults are errors.
pub fn require_file(world: &mut World, user: &str, file: &str, kind: Kind) {
    let severity = if world.draws { Severity::Error } else { Severity::Warning };
    let is_there = world.channels.get::<Catalog>().is_some_and(|catalog| catalog.has_file(file));
    if is_there && Kind::of_name(file) == Some(kind) {
        let faults = world
            .problems
            .iter_mut()
            .filter(|problem| problem.file.as_ref().is_some_and(|error| error.file == file));
        faults.for_each(|problem| problem.severity = severity);
    } else if !file.is_empty() {
        let message = format!(
            "{user} → {file}: the project has no such {} file; `get assets` lists its files",
            kind.title()
        );
        world.problems.push(Problem::new(severity, message).about(user.into()));
    }
}

pub fn require(world: &mut World, user: &str, file: &str, kind: ShaderKind, values: &Object) {
    require_file(world, user, file, Kind::Shader);
    let Some(shader) =
        world.channels.get::<Catalog>().and_then(|catalog| catalog.shaders.get(file)).cloned()
    else {
        return;
    };
    if shader.kind != kind {
        let [wanted, found] = if kind == ShaderKind::Material {
            ["material", "post effect"]
        } else {
            ["post effect", "material"]
        };
        let message = format!("{user} needs a {wanted} shader, but {file} is a {found}.");
        return world.problems.push(Problem::new(Severity::Warning, message).about(user.into()));
    }
    for (name, value) in values {
        if !shader.parameters.iter().any(|own| own.name == *name && from_json(own, value).is_some())
        {
            let message = format!(
                "{user} sets `{name}`, but {file} has no parameter of that name and size. It does nothing for now."
            );
            let discard = vec![Edit::unset(format!("{user}/parameters/{name}"))];
            world.problems.push(
                Problem::new(Severity::Note, message).fix("Discard", discard).about(user.into()),
            );
        }
    }
}

/// A keyable row for each parameter of the first record's shader.
pub fn parameter_rows(ui: &mut egui::Ui, cx: &mut Cx, paths: &[String]) {
    let document = cx.document();
    let Ok(Value::String(file)) = document.get(&format!("{}/shader", paths[0])) else { return };
    let shader = cx.snapshot.channel::<Catalog>().and_then(|catalog| catalog.shaders.get(&file));
    let named = document
        .schema()
        .locate(&format!("{}/parameters", paths[0]))
        .ok()
        .and_then(|address| address.field);
    let Some((shader, named)) = shader.zip(named) else { return };
    ui.spacing_mut().item_spacing.y = 2.0;
    for parameter in &shader.parameters {
        let (kind, usual) = match parameter.kind {
            ParameterKind::Number => (limelight_document::Kind::Number, [named.min, named.max]),
            ParameterKind::Vector => (limelight_document::Kind::Vector, [named.min, named.max]),
            ParameterKind::Color => (limelight_document::Kind::Color, [0.0, named.max]),
        };
        let [min, max] = parameter
            .range
            .map_or(usual, |[min, max]| [tidy(Vec3::splat(min))[0], tidy(Vec3::splat(max))[0]]);
        let mut field: Field = named.entry(&parameter.name, kind);
        (field.min, field.max, field.default) = (min.min(max), max, to_json(parameter));
        field.help = if parameter.help.is_empty() {
            format!("A parameter of {file}.")
        } else {
            parameter.help.clone()
        };
        widgets::field_row(ui, cx, paths, &field);
    }
    widgets::hint(
        ui,
        &format!("Edit {file} in the saved project's folder. It reloads as you save."),
    );
}
