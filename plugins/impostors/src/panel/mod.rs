//! The Impostors panel.

mod compare;
mod studio;

use std::sync::Arc;

use egui::{Align, Color32, Sense, Ui, vec2};
use limelight_api::theme::{self, ROW};
use limelight_api::widgets::{self, Properties, body, header, hint, properties};
use limelight_api::{Action, Cx, Icon, Panel, counted, grouped, icons, size};
use limelight_derive::{Key, key_of};
use limelight_document::{Id, Record};

use crate::model::{ImpostorOverride, ImpostorSettings};
use crate::plan::{Impostors, Plan, zone_of};
use crate::{Memory, Zone};
use compare::Comparison;
use studio::Sitter;

pub const TITLE: &str = "Impostors";

#[derive(Default)]
pub struct ImpostorPanel {
    comparison: Comparison,
    /// The last building that was shown, while a change to it is being built.
    sitter: Option<(Id, Sitter)>,
    memory: (Key, Memory),
    /// Zones that are built and all zones, while some are being built.
    progress: Option<(usize, usize)>,
}

fn current(own: &Impostors) -> Vec<Arc<Zone>> {
    let zones = own.workshop.zones();
    let is_current = |zone: &&Arc<Zone>| own.plan.zones.get(&zone.plan.place) == Some(&zone.plan);
    zones.values().filter(is_current).cloned().collect()
}

/// A building can be selected as itself, as an instance or as its impostor. An outline that its
/// parts replace gives the tallest of those.
fn selected(cx: &Cx, plan: &Plan) -> Vec<Id> {
    let find = |path: &str| {
        let (section, id) = path.split_once('/')?;
        let own = plan.find(id).map(|own| own.1).or_else(|| {
            let bounds = cx.snapshot.bounds(path).filter(|_| section == "buildings")?;
            let within =
                plan.buildings().filter(|own| own.subject.bounds.distance(bounds.center()) == 0.0);
            within.max_by(|a, b| a.subject.bounds.max.y.total_cmp(&b.subject.bounds.max.y))
        });
        let is_building = ["buildings", "instances", ImpostorOverride::SECTION].contains(&section);
        own.filter(|_| is_building).map(|own| own.subject.id.clone())
    };
    cx.session.selection.iter().filter_map(find).collect()
}

/// A name and a figure.
fn figure(ui: &mut Ui, label: &str, help: &str, value: &str, color: Color32) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width() - 4.0, ROW - 6.0), Sense::hover());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, format!("{label}: {value}"))
    });
    let taken = widgets::text(ui.painter(), rect, Align::Max, value, theme::BODY, color);
    widgets::text(
        ui.painter(),
        rect.with_max_x(rect.right() - taken - 4.0),
        Align::Min,
        label,
        theme::BODY,
        theme::TEXT_WEAK,
    );
    response.on_hover_text(help);
}

impl Panel for ImpostorPanel {
    fn update(&mut self, _: &egui::Context, cx: &mut Cx) {
        let busy = cx.snapshot.channel::<Impostors>().filter(|own| !own.streamer.is_idle());
        self.progress =
            busy.map(|own| (current(own).len(), own.plan.zones.len())).filter(|own| own.0 < own.1);
    }

    fn status(&self) -> Option<(Icon, String)> {
        let (done, all) = self.progress?;
        Some((icons::ICON_LOCATION_CITY, format!("Impostors: {done} of {}", counted(all, "zone"))))
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(own) = cx.snapshot.channel::<Impostors>().filter(|own| !own.plan.zones.is_empty())
        else {
            let words = "Buildings get cheap stand-ins here. Import a map, or place a model.";
            if widgets::empty_state(ui, icons::ICON_LOCATION_CITY, words, Some("Import…")) {
                cx.actions.push(Action::Import(None));
            }
            return;
        };
        cx.snapshot.wake().into_iter().for_each(|wake| own.build_all(wake));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.building(ui, cx, own);
            header(ui, "Memory", |ui| {
                if widgets::icon_button(ui, icons::ICON_UPLOAD, "Export impostors…", false)
                    .clicked()
                {
                    cx.actions.push(Action::Export(crate::export::EXPORTER.name));
                }
            });
            body(ui, |ui| self.memory(ui, cx, own));
            header(ui, "Settings", |_| {});
            body(ui, |ui| {
                for section in ["city", ImpostorSettings::SECTION] {
                    properties(ui, cx, &[section.to_owned()], Properties::All);
                }
            });
        });
    }
}

impl ImpostorPanel {
    fn building(&mut self, ui: &mut Ui, cx: &mut Cx, own: &Impostors) {
        let ids = selected(cx, &own.plan);
        let Some((tile, building)) = ids.first().and_then(|id| own.plan.find(id)) else {
            return body(ui, |ui| {
                hint(ui, "Click a building to compare it with its impostor, and to change that.")
            });
        };
        let id = &building.subject.id;
        header(ui, &format!("{id}, in {tile}"), |_| {});
        let zone = current(own).into_iter().find(|zone| zone.plan.place == zone_of(tile));
        let fresh =
            zone.and_then(|zone| Some((id.clone(), Sitter { index: zone.index_of(id)?, zone })));
        let is_fresh = fresh.is_some();
        self.sitter = fresh.or(self.sitter.take().filter(|own| own.0 == *id));
        body(ui, |ui| {
            match &self.sitter {
                Some((_, sitter)) => {
                    self.comparison.ui(ui, sitter);
                    self.figures(ui, sitter, is_fresh);
                }
                None => hint(ui, "Building its zone…"),
            }
            if let Some(fault) = own.workshop.fault(building) {
                ui.add(egui::Label::new(widgets::message(&fault)).wrap());
            }
            let paths: Vec<_> =
                ids.iter().map(|id| format!("{}/{id}", ImpostorOverride::SECTION)).collect();
            properties(
                ui,
                cx,
                &paths,
                Properties::Only(&["treatment", "budget", "relief", "panes", "sharpness"]),
            );
        });
    }

    fn figures(&self, ui: &mut Ui, sitter @ Sitter { zone, index }: &Sitter, is_fresh: bool) {
        let Some(building) = zone.plan.buildings().nth(*index) else { return };
        let (made, color) =
            (&zone.impostors[*index], if is_fresh { theme::TEXT } else { theme::TEXT_WEAK });
        let [source, near, distant] =
            [made.source_triangles, made.near.triangle_count(), made.distant.triangle_count()]
                .map(grouped);
        let help = "Of the source, of the impostor against its budget, and of what is drawn from over 300 m away";
        let words = format!("{source} → {near} of {} → {distant}", grouped(building.recipe.budget));
        figure(ui, "Triangles", help, &words, color);
        let error = format!("{:.0} cm", 100.0 * made.error * building.scale());
        let words = self.comparison.likeness(sitter).map_or(error.clone(), |own| {
            format!(
                "{error}, image {:.1}%, outline {:.1}%",
                100.0 * own.image_error,
                100.0 * (1.0 - own.silhouette)
            )
        });
        let help = "About how far a face may have moved; the RMS difference of 16 pictures; and the share of the silhouette that differs in the worst of them";
        figure(ui, "Error", help, &words, color);
        let (texels, users) = (zone.atlas.rects[*index].size, Arc::strong_count(made));
        let shared = if users > 1 { format!(" shared by {users}") } else { String::new() };
        let words =
            format!("{}{shared}, {} × {} px", size(made.bytes() as u64), texels.x, texels.y);
        figure(
            ui,
            "Memory",
            "Its prefab's mesh, and its own rectangle of the albedo atlas",
            &words,
            color,
        );
    }

    fn memory(&mut self, ui: &mut Ui, cx: &Cx, own: &Impostors) {
        let zones = current(own);
        let key = key_of(&zones.iter().map(|zone| &zone.plan).collect::<Vec<_>>());
        if self.memory.0 != key {
            self.memory = (key, Memory::of(&zones));
        }
        let (memory, budget) =
            (self.memory.1, cx.document().settings::<ImpostorSettings>().budget_bytes());
        let color = if memory.total() > budget { theme::WARNING } else { theme::ACCENT };
        ui.add(
            egui::ProgressBar::new(memory.total() as f32 / budget as f32)
                .desired_height(6.0)
                .fill(color),
        )
        .accessible_name("Resident memory");
        let words = format!("{} of {}", size(memory.total() as u64), size(budget as u64));
        figure(ui, "Resident", "What is always in memory, against the budget", &words, color);
        for (label, help, bytes) in [
            (
                "  Geometry",
                "Each prefab's mesh once, each tile's distant mesh, and what hibernates",
                memory.geometry,
            ),
            (
                "  Lowest mips",
                "Both atlases of each zone, from an eighth of their size down",
                memory.lowest_mips,
            ),
            (
                "  Glowing and reflective",
                "The polygons that stay apart from their walls",
                memory.panes,
            ),
            (
                "Streamed in now",
                "Full detail, near impostors and higher mips round the camera",
                own.streamer.held().bytes(),
            ),
        ] {
            figure(ui, label, help, &size(bytes as u64), theme::TEXT);
        }
        let buildings = counted(zones.iter().map(|zone| zone.impostors.len()).sum(), "building");
        let so_far = match own.plan.zones.len() - zones.len() {
            0 => String::new(),
            left => format!(" so far, with {} to build", counted(left, "zone")),
        };
        hint(ui, &format!("{buildings} from {}{so_far}.", counted(memory.prefabs, "prefab")));
        if own.streamer.has_failed() {
            ui.colored_label(
                theme::ERROR,
                "A zone failed. This is a bug in Limelight; please report it.",
            );
        }
    }
}
