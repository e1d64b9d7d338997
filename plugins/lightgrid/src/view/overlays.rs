//! The volumes, a slice of samples, and the split between before and after.

use std::sync::LazyLock;

use egui::{Color32, Stroke, Ui};
use glam::{Affine3A, IVec3, Vec2, Vec3, ivec3};
use limelight_api::{Cx, Marker, Scene, Tool, View, theme, widgets};
use limelight_bake::grid::{SIDE, State, bounds_of, index_of, volume_at};
use limelight_derive::Keyed;
use limelight_document::Record;
use limelight_world::{Batch, Finish, Instance, Mesh};

use super::Shelf;
use crate::model::{Force, VolumeOverride};
use crate::plan::{Plan, Slot, place_of};

/// How far round the point that is looked at the overlays go, in samples and in volumes.
const SLICE_REACH: i32 = 20;
const VOLUME_REACH: i32 = 7;

static BALL: LazyLock<Keyed<Mesh>> = LazyLock::new(|| {
    let mut mesh = Mesh::default();
    mesh.ellipsoid(Vec3::ZERO, Vec2::splat(0.22), 10, Finish::new([225; 3]));
    Keyed::new(mesh)
});

/// A draft of the session: what is shown of the grid.
#[derive(Clone)]
pub struct Shown {
    pub volumes: bool,
    pub samples: bool,
    pub stale: bool,
    pub invalid: bool,
    /// The share of the viewport's width that is shown without the grid.
    pub split: Option<f32>,
    /// Of the slice, and of the layer of volumes.
    pub height_m: f32,
    /// By preset.
    pub stale_places: [Keyed<Vec<IVec3>>; 4],
}

impl Default for Shown {
    fn default() -> Self {
        Self {
            volumes: false,
            samples: false,
            stale: true,
            invalid: false,
            split: None,
            height_m: 1.5,
            stale_places: Default::default(),
        }
    }
}

pub fn tools() -> [Tool; 2] {
    [
        Tool {
            paint,
            overlay,
            shows_through_camera: true,
            hides_on_heat_map: true,
            ..Tool::named("Light grid")
        },
        Tool { markers, overlay: outlines, ..Tool::named("Capture volumes") },
    ]
}

pub fn color(slot: &Slot) -> Color32 {
    match slot.force {
        Force::Auto => {
            [theme::GREEN, theme::TEXT_WEAK, theme::SKY, theme::ORANGE][slot.reason as usize]
        }
        Force::In => theme::YELLOW,
        Force::Out => theme::PINK,
    }
}

/// The samples round the point that is looked at, at the slice's height.
fn slice(cx: &Cx, shown: &Shown) -> Vec<(Vec3, State)> {
    let sky = cx
        .lit(cx.animated)
        .get("environment/sky")
        .ok()
        .and_then(|own| serde_json::from_value(own).ok());
    let resident =
        cx.snapshot.bakes.zip(sky).and_then(|(bakes, sky)| Shelf::of(bakes).resident(sky, None));
    let Some(resident) = resident else { return Vec::new() };
    let (middle, span) =
        (cx.camera().target.with_y(shown.height_m).floor().as_ivec3(), -SLICE_REACH..=SLICE_REACH);
    let cells = span.clone().flat_map(|z| span.clone().map(move |x| ivec3(x, 0, z)));
    let sample = |cell: IVec3| {
        let states = resident.states.get(&cell.div_euclid(IVec3::splat(SIDE)))?;
        Some((cell.as_vec3() + 0.5, states[index_of(cell.rem_euclid(IVec3::splat(SIDE)), SIDE)]))
    };
    cells
        .filter(|own| own.length_squared() <= SLICE_REACH.pow(2))
        .filter_map(|own| sample(middle + own))
        .collect()
}

fn paint(cx: &Cx, scene: &mut Scene) {
    let (Some(baked), shown) = (&mut scene.baked, cx.session.draft::<Shown>()) else { return };
    (baked.split, baked.marks_invalid) = (shown.split, shown.invalid);
    baked.stale = Some(shown.stale_places[scene.presets[0].0 as usize].clone())
        .filter(|own| shown.stale && !own.is_empty());
    if shown.samples {
        let valid = slice(cx, &shown).into_iter().filter(|own| own.1 != State::Buried);
        let ball = |(center, _)| {
            let mut instance = Instance::at(Affine3A::from_translation(center));
            instance.stripes = Instance::SAMPLE;
            instance
        };
        let balls = Batch::new(BALL.clone(), valid.map(ball).collect()).shadowless();
        scene.batches.extend(Some(balls).filter(|own| !own.bounds.is_empty()));
    }
}

fn overlay(ui: &mut Ui, cx: &mut Cx, view: &View) {
    let mut shown = cx.session.draft::<Shown>();
    for (center, state) in if shown.invalid { slice(cx, &shown) } else { Vec::new() } {
        let color = match state {
            State::Moved => theme::WARNING,
            State::Buried => theme::ERROR,
            _ => continue,
        };
        let radius = (0.08 * view.scale_at(center)).clamp(0.8, 3.0);
        ui.painter()
            .extend(view.visible(center).map(|at| egui::Shape::circle_filled(at, radius, color)));
    }
    let Some(share) = shown.split else { return };
    let (rect, x) = (view.rect, view.rect.left() + share * view.rect.width());
    let grip = egui::Rect::from_x_y_ranges(x - 7.0..=x + 7.0, rect.y_range());
    let response = ui
        .interact(grip, ui.scope_id().with("split"), egui::Sense::DRAG)
        .on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, "Split"));
    let color =
        if response.hovered() || response.dragged() { theme::ACCENT } else { theme::TEXT_STRONG };
    ui.painter().vline(x, rect.y_range(), Stroke::new(1.5, color));
    for (side, label) in [(-1.0, "Before"), (1.0, "After")] {
        widgets::tag(
            ui.painter(),
            egui::pos2(x + side * 34.0, rect.bottom() - 22.0),
            label,
            theme::TEXT_STRONG,
        );
    }
    if let Some(pointer) = response.interact_pointer_pos() {
        shown.split = Some(((pointer.x - rect.left()) / rect.width()).clamp(0.02, 0.98));
        cx.session.set_draft(shown);
    }
}

/// One layer of them, round the point that is looked at.
fn layer<'a>(cx: &Cx<'a>) -> Vec<&'a Slot> {
    let shown = cx.session.draft::<Shown>();
    let Some(plan) = cx.snapshot.channel::<Plan>().filter(|_| shown.volumes) else {
        return Vec::new();
    };
    let (middle, span) =
        (volume_at(cx.camera().target.with_y(shown.height_m)), -VOLUME_REACH..=VOLUME_REACH);
    let places = span.clone().flat_map(|z| span.clone().map(move |x| middle + ivec3(x, 0, z)));
    places.filter_map(|place| plan.slot(place)).collect()
}

fn markers(cx: &Cx, view: &View) -> Vec<Marker> {
    let marker = |slot: &Slot| {
        let bounds = bounds_of(slot.place);
        let (path, center) = (
            format!("{}/{}", VolumeOverride::SECTION, slot.id),
            bounds.center().with_y(bounds.min.y + 0.5),
        );
        let radius = (0.9 * view.scale_at(center)).clamp(2.0, 5.0);
        Marker {
            moves: None,
            is_hollow: !slot.is_kept(),
            ..Marker::new(path, center, color(slot), radius)
        }
    };
    layer(cx).into_iter().map(marker).collect()
}

fn outlines(ui: &mut Ui, cx: &mut Cx, view: &View) {
    for slot in layer(cx) {
        let corners = bounds_of(slot.place).grown(-0.3).corners();
        let stroke =
            Stroke::new(1.0, color(slot).gamma_multiply(if slot.is_kept() { 0.55 } else { 0.35 }));
        view.ring(ui.painter(), &[0, 1, 5, 4].map(|index| corners[index]), stroke);
    }
    for path in cx.session.selection.within(VolumeOverride::SECTION).iter().take(256) {
        let place = path.split_once('/').and_then(|(_, id)| place_of(id));
        place.into_iter().for_each(|own| {
            view.wire_box(ui.painter(), bounds_of(own).corners(), Stroke::new(1.5, theme::ACCENT))
        });
    }
}
