//! An instance's rows in the Inspector, beyond its plain fields.

use limelight_api::references::Reference;
use limelight_api::widgets::{self, Properties};
use limelight_api::{Cx, icons};

use super::hierarchy::Hierarchy;
use super::instance::Instance;
use crate::assets::inspect::material_links;
use crate::assets::prefab_edits;

pub const CLIPS: Reference = Reference {
    kind: "clip",
    none: "Default",
    options: |snapshot, path| {
        let instance = snapshot.document.record::<Instance>(path.trim_start_matches("instances/"));
        let asset = instance.and_then(|instance| Hierarchy::of(snapshot)?.asset(instance));
        let clips = asset
            .into_iter()
            .flat_map(|asset| &asset.pieces)
            .flat_map(|piece| &piece.model.parsed.clips);
        clips
            .map(|clip| clip.name.clone())
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    },
    name_of: |_| None,
};

pub fn inspect_instance(ui: &mut egui::Ui, cx: &mut Cx, paths: &[String]) {
    let Some(instance) =
        cx.document().record::<Instance>(paths[0].trim_start_matches("instances/"))
    else {
        return;
    };
    let asset = Hierarchy::of(cx.snapshot).and_then(|tree| tree.asset(instance));
    if asset.is_some_and(|asset| asset.is_animated()) {
        widgets::properties(ui, cx, paths, Properties::Only(&Instance::PLAYBACK_FIELDS));
    }
    let help = "Turn it into a group of what its prefab holds";
    if instance.asset.starts_with("prefabs/")
        && widgets::button(ui, icons::ICON_UNARCHIVE, "Unpack", help, false).clicked()
    {
        prefab_edits::unpack(cx);
    }
    material_links(ui, cx, &instance.asset);
}
