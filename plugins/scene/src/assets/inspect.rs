//! The Inspector's rows for a file of the library, and for a prefab.

use egui::Ui;
use limelight_api::widgets::{self, Row};
use limelight_api::{Action, Cx, Snapshot, counted, icons};
use limelight_derive::Keyed;
use limelight_document::sections::{Source, SourceFile};
use limelight_document::{Edit, Record};
use limelight_world::library::Library;

use super::items::model;
use super::model::{AssetSettings, Prefab};
use crate::materials::model::material_id;

/// The edits that remove a file, and the settings that it has.
fn removal(snapshot: Snapshot, id: &str) -> Vec<Edit> {
    let sections = [SourceFile::SECTION, Source::SECTION, AssetSettings::SECTION].into_iter();
    sections
        .filter(|section| snapshot.document.entry(section, id).is_some())
        .map(|section| Edit::unset(format!("{section}/{id}")))
        .collect()
}

/// Rows that lead to the materials of an asset.
pub fn material_links(ui: &mut Ui, cx: &mut Cx, asset: &str) {
    let asset = cx.snapshot.channel::<Keyed<Library>>().and_then(|library| library.find(asset));
    let models =
        asset.into_iter().flat_map(|asset| asset.pieces.iter().take(200)).map(|piece| &piece.model);
    let named = models.flat_map(|model| {
        model.parsed.materials.iter().map(|(name, _)| (material_id(&model.path, name), name))
    });
    let materials: Vec<_> =
        named.collect::<std::collections::BTreeMap<_, _>>().into_iter().collect();
    if !materials.is_empty() {
        widgets::hint(ui, &counted(materials.len(), "material"));
    }
    widgets::list(ui, cx, "materials", 120.0, materials.len(), |index| Row {
        path: Some(format!("materials/{}", materials[index].0)),
        icon: Some(icons::ICON_TEXTURE),
        label: materials[index].1.clone(),
        ..Row::default()
    });
}

pub fn inspect_file(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    let [path] = paths else { return };
    let id = path.split_once('/').map_or("", |(_, id)| id);
    let file = Source::file_of(id);
    ui.horizontal_wrapped(|ui| {
        if widgets::button(
            ui,
            icons::ICON_LINK,
            "Replace…",
            "Swap in another file, keeping all that uses this one",
            false,
        )
        .clicked()
        {
            cx.actions.push(Action::Relink(id.into()));
        }
        if widgets::button(
            ui,
            icons::ICON_DELETE,
            "Remove",
            "Take the file out of the project",
            false,
        )
        .clicked()
        {
            let source = format!("sources/{id}");
            let users = limelight_api::references::follow(cx.snapshot, &source, &source);
            match users.first().map(Edit::path) {
                Some(user) => cx.actions.push(Action::Refuse(format!(
                    "{file} is in use in {}, such as {user}. Change or delete those first.",
                    counted(users.len(), "place")
                ))),
                None => cx.edit(format!("Remove {file}"), removal(cx.snapshot, id)),
            }
        }
    });
    for note in model(cx.snapshot, &file).into_iter().flat_map(|model| &model.parsed.notes) {
        widgets::hint(ui, note);
    }
    material_links(ui, cx, &file);
}

pub fn inspect_prefab(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    let id = paths[0].split_once('/').map_or("", |(_, id)| id);
    let Some(prefab) = cx.document().record::<Prefab>(id).filter(|_| paths.len() == 1) else {
        return;
    };
    let (items, lights) =
        (counted(prefab.items.len(), "item"), counted(prefab.lights.len(), "light"));
    let words = format!(
        "{items} and {lights}. To change them, edit {}; or place it, unpack it, and right-click it in Assets.",
        Prefab::file_of(id)
    );
    widgets::hint(ui, &words);
    material_links(ui, cx, &Prefab::file_of(id));
}
