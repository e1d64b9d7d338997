//! The Branches panel.

mod views;

use egui::Ui;
use glam::DVec3;
use limelight_api::import::Kind;
use limelight_api::widgets::{self, Properties, Row, body, fold, header, hint, properties};
use limelight_api::{Action, Cx, Panel, counted, icons, theme};
use limelight_document::{Id, Record};

use crate::cards::{Cards, Member};
use crate::export;
use crate::items::Fit;
use crate::model::{Branch, PartOverride};
use views::Views;

pub const TITLE: &str = "Branches";

const ARRANGEMENT: [&str; 4] = ["card", "offset", "turn_deg", "scale"];
const SOURCE: [&str; 8] =
    ["model", "foliage", "seed", "shoots", "spread_deg", "leaf_size", "leaf_density", "leaf_color"];
const OUTPUT: [&str; 7] = ["map_size", "samples", "corners", "normal_y", "trees", "size", "hidden"];

#[derive(Default)]
pub struct BranchesPanel {
    /// The branch that was last selected.
    current: Option<Id>,
    views: Views,
}

pub fn add_twig(cx: &mut Cx) {
    let others = || cx.document().records::<Branch>().map(|own| own.1);
    let taken: Vec<DVec3> =
        others().filter(|own| !own.hidden).map(|own| own.position.into()).collect();
    let mut branch = Branch { position: cx.free_ground(5.0, &taken).into(), ..Branch::default() };
    branch.twig.seed += others().count() as u32;
    let bounds = crate::draw::shown_bounds(&branch);
    cx.add("Add branch card", Branch::SECTION, "twig", branch);
    cx.actions.extend([Action::Frame(bounds), Action::Reveal(TITLE)]);
}

impl Panel for BranchesPanel {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let selected = cx
            .session
            .selection
            .active()
            .and_then(|own| own.strip_prefix("branches/"))
            .map(Id::from);
        let chosen = selected
            .into_iter()
            .chain(self.current.take())
            .chain(cx.snapshot.ids(Branch::SECTION).cloned());
        let current =
            chosen.into_iter().find_map(|id| Some((cx.document().record::<Branch>(&id)?, id)));
        self.current = current.as_ref().map(|own| own.1.clone());
        toolbar(ui, cx, current.as_ref().map(|own| (own.0, &own.1)));
        let Some((branch, id)) = current else {
            widgets::empty_state(
                ui,
                icons::ICON_ECO,
                "Bake a branch's model, or the built-in twig, into a flat card for trees.",
                None,
            );
            return;
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            list(ui, cx);
            let (path, all) = ([Branch::path(&id)], cx.snapshot.channel::<Cards>());
            let Some((all, member)) = all.and_then(|all| Some((all, all.members.get(&id)?))) else {
                return;
            };
            header(ui, &id, |ui| {
                if widgets::button(
                    ui,
                    icons::ICON_FIT_SCREEN,
                    "Fit",
                    "Fill the square with all that is on this card",
                    false,
                )
                .clicked()
                {
                    cx.perform("Fit card", &Fit { branch: id.to_string() });
                }
            });
            body(ui, |ui| {
                if let Some(baked) = all.cards.get(&member.card) {
                    self.views.ui(ui, cx, &path[0], branch, member, baked);
                }
                properties(ui, cx, &path, Properties::Only(&ARRANGEMENT));
            });
            parts(ui, cx, all, member);
            fold(ui, if branch.model.is_empty() { "Twig" } else { "Model" }, |ui| {
                properties(ui, cx, &path, Properties::Only(&SOURCE))
            });
            fold(ui, "Maps and trees", |ui| {
                properties(ui, cx, &[Branch::path(&member.card)], Properties::Only(&OUTPUT))
            });
        });
    }
}

fn toolbar(ui: &mut Ui, cx: &mut Cx, current: Option<(&Branch, &Id)>) {
    widgets::toolbar(ui, |ui| {
        if widgets::button(ui, icons::ICON_ADD, "Add twig", "A card of the built-in twig", false)
            .clicked()
        {
            add_twig(cx);
        }
        if widgets::button(
            ui,
            icons::ICON_DOWNLOAD,
            "Import…",
            "A card of a model: OBJ, glTF, FBX or Alembic",
            false,
        )
        .clicked()
        {
            cx.actions.push(Action::Import(Some(Kind::Branch)));
        }
        let Some((branch, id)) = current else { return };
        if widgets::button(
            ui,
            icons::ICON_LIBRARY_ADD,
            "Add to card",
            "Another copy of this branch, on the same card",
            false,
        )
        .clicked()
        {
            let card = if branch.card.is_empty() { id.to_string() } else { branch.card.clone() };
            let mut copy = Branch { card, scale: (0.8 * branch.scale).max(0.01), ..branch.clone() };
            copy.turn_deg[2] = (copy.turn_deg[2] - 30.0) % 360.0;
            copy.offset[0] = (copy.offset[0] + 0.35).min(1.0);
            cx.add("Add branch to card", Branch::SECTION, id, copy);
        }
        if widgets::icon_button(ui, icons::ICON_UPLOAD, "Export cards…", false).clicked() {
            cx.actions.push(Action::Export(export::EXPORTER.name));
        }
    });
}

/// Each card, and under it the branches that join it.
fn list(ui: &mut Ui, cx: &mut Cx) {
    let mut all: Vec<_> = cx.document().records::<Branch>().collect();
    all.sort_by_key(
        |(id, own)| if own.card.is_empty() { (&***id, false) } else { (&*own.card, true) },
    );
    widgets::list(ui, cx, "branches", 3.0 * theme::ROW, all.len(), |index| {
        let (id, own) = all[index];
        Row {
            path: Some(Branch::path(id)),
            icon: Some(icons::ICON_ECO),
            label: id.to_string(),
            detail: own
                .model
                .rsplit('/')
                .next()
                .filter(|own| !own.is_empty())
                .unwrap_or("Built in")
                .into(),
            indent: (!own.card.is_empty()).into(),
            switches: own.card.is_empty().then_some([own.hidden, own.locked]),
            ..Row::default()
        }
    });
}

fn parts(ui: &mut Ui, cx: &mut Cx, all: &Cards, member: &Member) {
    header(ui, &format!("Parts ({})", member.parts.len()), |_| {});
    let document = cx.document();
    widgets::list(ui, cx, "parts", 6.0 * theme::ROW, member.parts.len(), |index| {
        let part = &all.parts[&member.parts[index]];
        Row {
            path: Some(PartOverride::path(&part.id)),
            label: part.name.clone(),
            detail: format!("{}, {}", part.kind_word(), counted(part.triangle_count(), "triangle")),
            marked: document.record::<PartOverride>(&part.id).is_some(),
            dimmed: part.is_skipped(),
            ..Row::default()
        }
    });
    if cx.session.selection.within(PartOverride::SECTION).is_empty() {
        body(ui, |ui| {
            hint(ui, "Select a part to correct its kind and its textures in the Inspector.")
        });
    }
}
