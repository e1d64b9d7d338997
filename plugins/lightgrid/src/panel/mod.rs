//! The Light grid panel, which owns the window's bake.

mod baking;
pub mod tiles;
mod volumes;

use std::time::Duration;

use egui::Ui;
use glam::Vec3Swizzles;
use limelight_api::theme::ROW;
use limelight_api::widgets::{self, Properties, body, header, properties};
use limelight_api::{Action, Command, Cx, Icon, Panel, icons};
use limelight_derive::{Keyed, Tile};
use limelight_document::Record;

use crate::bake::background::{Baker, Progress, Request};
use crate::bake::{Choice, Order};
use crate::plan::Plan;
use crate::view::{Shelf, Shown};
use crate::{GridSettings, Status};

pub const TITLE: &str = "Light grid";

pub const BAKE: Command = Command {
    menu: "View",
    label: "Bake the light grid",
    keys: Some((egui::Modifiers::COMMAND, egui::Key::B)),
    run: |cx| {
        cx.session.set_draft(WantsBake(Some(Scope::default())));
        cx.actions.push(Action::Reveal(TITLE));
    },
};

/// What a bake is asked to cover.
#[derive(Clone, Default)]
struct Scope {
    /// With none, all.
    tiles: Vec<Tile>,
    /// What is up to date too.
    forces: bool,
}

/// A draft of the session.
#[derive(Clone, Default)]
struct WantsBake(Option<Scope>);

#[derive(Default)]
pub struct GridPanel {
    status: Status,
    baker: Option<Baker>,
    /// These two are of the bake that is running, or of the last.
    progress: Progress,
    scope: Scope,
    device: Choice,
}

/// `12 s`, `4 min`, `2.5 h`.
pub fn span(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ ..100.0 => format!("{:.0} s", seconds.max(1.0)),
        seconds @ ..6000.0 => format!("{:.0} min", seconds / 60.0),
        seconds => format!("{:.1} h", seconds / 3600.0),
    }
}

impl Panel for GridPanel {
    fn update(&mut self, ctx: &egui::Context, cx: &mut Cx) {
        let Some(bakes) = cx.snapshot.bakes else { return };
        let (catalog, WantsBake(wants_bake)) = (Shelf::of(bakes).catalog(), cx.session.draft());
        cx.session.is_baking |= wants_bake.is_some() || !catalog.indices.is_empty();
        let Some(plan) = cx.snapshot.channel::<Plan>() else { return };
        let order = Order::of(&cx.document().settings::<GridSettings>());
        if self.status.update(plan, &catalog, &order) {
            let stale_places = self.status.all.stale.clone().map(Keyed::new);
            cx.session.set_draft(Shown { stale_places, ..cx.session.draft() });
            cx.session.set_draft(tiles::Tallies(self.status.tiles.clone(), order.presets));
        }
        let focus = cx.camera().target.xz().as_dvec2();
        if let Some(scope) = &wants_bake {
            self.scope = scope.clone();
        }
        let Scope { tiles, forces } = &self.scope;
        let request = || Request {
            plan: plan.clone(),
            bakes: bakes.clone(),
            order: Order { forces: *forces, ..order },
            focus,
            tiles: tiles.clone(),
        };
        if wants_bake.is_some() {
            cx.session.set_draft(WantsBake(None));
            let ctx = ctx.clone();
            self.baker
                .get_or_insert_with(|| {
                    Baker::start(request(), self.device, move || ctx.request_repaint())
                })
                .pause(false);
        }
        if let Some(baker) = &self.baker {
            baker.follow(request());
            self.progress = baker.progress();
            if let Some(Err(cause)) = &self.progress.outcome {
                cx.actions.push(Action::Refuse(format!("Not baked: {cause}")));
            } else if !self.progress.is_paused {
                ctx.request_repaint_after(Duration::from_millis(400));
            }
        }
        self.baker.take_if(|_| self.progress.outcome.is_some());
        Shelf::of(bakes).freeze(self.baker.is_some());
    }

    fn status(&self) -> Option<(Icon, String)> {
        let stale = self.status.all.stale.iter().map(Vec::len).max().unwrap_or_default();
        let words = match &self.baker {
            Some(_) if self.progress.is_paused => "Bake paused".into(),
            Some(_) => format!("Baking: {:.0}%", 100.0 * self.progress.share()),
            None if stale > 0 => format!("{} stale", limelight_api::counted(stale, "volume")),
            None => return None,
        };
        Some((icons::ICON_GRID_VIEW, words))
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        cx.session.is_baking = true;
        widgets::toolbar(ui, |ui| self.buttons(ui, cx));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            body(ui, |ui| self.summary(ui, cx));
            header(ui, "Show", |_| {});
            body(ui, |ui| {
                shown(ui, cx);
                properties(
                    ui,
                    cx,
                    &["environment".to_owned()],
                    Properties::Only(&["sky", "blend_to", "blend"]),
                );
            });
            header(ui, "Volumes", |_| {});
            body(ui, |ui| volumes::ui(ui, cx, &self.status));
            header(ui, "Settings", |_| {});
            body(ui, |ui| {
                properties(ui, cx, &[GridSettings::SECTION.to_owned()], Properties::All);
                self.device_row(ui);
            });
        });
    }
}

fn shown(ui: &mut Ui, cx: &mut Cx) {
    let mut shown = cx.session.draft::<Shown>();
    let mut is_split = shown.split.is_some();
    ui.horizontal_wrapped(|ui| {
        for (icon, label, help, is_on) in [
            (icons::ICON_COMPARE, "Split", "Show the left of the viewport without the grid. Drag the line to move it.", &mut is_split),
            (icons::ICON_BLUR_ON, "Samples", "A slice of balls round the point that you look at, each lit by its own sample", &mut shown.samples),
            (icons::ICON_GRID_VIEW, "Volumes", "One layer of capture volumes, coloured by why each is kept or dropped", &mut shown.volumes),
            (icons::ICON_HISTORY, "Stale", "Stripe in amber what has changed since it was baked", &mut shown.stale),
            (icons::ICON_BLOCK, "Invalid", "Mark the slice's moved samples amber and its buried ones red, and tint red the surfaces that no sample can see", &mut shown.invalid),
        ] {
            *is_on ^= widgets::button(ui, icon, label, help, *is_on).clicked();
        }
    });
    shown.split = is_split.then(|| shown.split.unwrap_or(0.5));
    widgets::property_row(
        ui,
        "Height",
        "Of the slice of samples, and of the layer of volumes",
        false,
        |ui| {
            let height = egui::DragValue::new(&mut shown.height_m)
                .speed(0.1)
                .range(-9000.0..=9000.0)
                .suffix(" m")
                .max_decimals(1);
            ui.add_sized([ui.available_width() - ROW, ROW - 2.0], height)
                .accessible_name("Slice height");
        },
    );
    cx.session.set_draft(shown);
}
