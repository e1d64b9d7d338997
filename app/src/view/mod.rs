//! The viewport panel: the picture, the tools over it, and what the mouse does there.

mod backdrop;
mod cube_card;
mod flight;
mod gizmo;
mod navigate;
mod picture;
mod points;
mod rationing;
mod select;
mod toolbar;
mod transform;

use std::collections::BTreeSet;

use egui::{Rect, Sense, Ui};
use limelight_api::{Carried, Cx, Tool, View, theme, widgets};
use limelight_viewport::{Quality, ViewMode};
use limelight_world::Aabb;

pub use gizmo::Mode;
pub use navigate::{leave_buildings, look_down, toggle_look_through, toggle_plan};
pub use picture::Picture;

pub struct Viewport {
    /// None without a graphics device; the tools still work.
    picture: Option<Picture>,
    pub hidden_tools: BTreeSet<&'static str>,
    /// Every tool draws through a project's camera, as it does in the free view.
    marks_through_camera: bool,
    pub gizmo: gizmo::Settings,
    /// None to choose from the adapter.
    pub quality: Option<Quality>,
    backdrop: backdrop::Backdrop,
    pointer: select::Pointer,
    flight: flight::Flight,
    cube_card: cube_card::CubeCard,
    /// Of the whole panel, which a camera's picture may not fill.
    aspect: f32,
    /// As it was last drawn.
    pub view: Option<View>,
}

impl Viewport {
    pub fn new(picture: Option<Picture>) -> Self {
        Self {
            picture,
            hidden_tools: BTreeSet::new(),
            backdrop: backdrop::Backdrop::default(),
            pointer: select::Pointer::default(),
            flight: flight::Flight::default(),
            cube_card: cube_card::CubeCard::default(),
            aspect: 1.5,
            marks_through_camera: false,
            view: None,
            gizmo: gizmo::Settings::default(),
            quality: None,
        }
    }

    pub fn aspect(&self) -> f32 {
        self.aspect
    }

    /// Whether the wheel has just moved a project's camera, so that the gesture should stay open.
    pub fn is_wheeling(&self, ctx: &egui::Context) -> bool {
        self.flight.is_wheeling(ctx)
    }

    pub fn frame(&self, cx: &mut Cx, bounds: Aabb) {
        if cx.snapshot.terrain().is_some() {
            navigate::leave_the_ground(cx, bounds);
        }
        *navigate::own_camera(cx) = navigate::own_camera(cx).framing(bounds, self.aspect());
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (rect, response) = ui.allocate_exact_size(
            ui.available_size().max(egui::Vec2::splat(8.0)),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "3D view")
        });
        ui.shrink_clip_rect(rect);
        let mut tools: Vec<Tool> = cx
            .snapshot
            .registry
            .tools
            .iter()
            .filter(|tool| !self.hidden_tools.contains(tool.name))
            .filter(|tool| !tool.hides_on_heat_map || cx.session.view_mode != ViewMode::Lux)
            .copied()
            .collect();
        self.aspect = rect.aspect_ratio();
        cx.follow_shots();
        self.flight.navigate(ui, cx, &response, picture_frame(cx, rect), &tools);
        let view = *self.view.insert(View::new(cx.camera(), picture_frame(cx, rect)));
        if cx.session.look_through.is_some() && !self.marks_through_camera {
            for tool in tools.iter_mut().filter(|tool| !tool.shows_through_camera) {
                *tool = Tool { pick: tool.pick, hides: tool.hides, ..Tool::named(tool.name) };
            }
        }
        if view.rect != rect {
            ui.painter().rect_filled(rect, 0, theme::BACKDROP);
        }

        let mut scene =
            self.backdrop.scene(cx, view.camera, view.rect.height() * ui.pixels_per_point());
        tools.iter().for_each(|tool| (tool.paint)(cx, &mut scene));
        self.cube_card.choose(cx, &mut scene);
        if let Some(picture) = &mut self.picture {
            picture.show(ui, view.rect, scene, self.quality, &|map, batches| {
                cx.snapshot.seen_from(map, batches)
            });
        }
        if flight::flown_camera(cx).is_some() {
            ui.painter().rect_stroke(view.rect, 0, (1.5, theme::ACCENT), egui::StrokeKind::Inside);
        }
        tools.iter().for_each(|tool| (tool.overlay)(ui, cx, &view));
        self.pointer.ui(ui, cx, &view, &response, &tools, self.gizmo);
        Self::receive_drop(ui, cx, &view, &response, &tools);
        self.toolbars(ui, cx, rect);
        self.cube_card.ui(ui, rect, self.picture.as_ref().and_then(Picture::unfolded));
        toolbar::compass(ui.painter(), &view);
        let is_empty =
            cx.snapshot.world.bounds().is_empty() && cx.snapshot.ids("sources").next().is_none();
        let placing = cx.session.placing.map(|placing| {
            format!(
                "{}: click on {}. Escape stops.",
                placing.label,
                if placing.on_surfaces { "a surface" } else { "the ground" }
            )
        });
        let previews_night = cx.session.night_view
            && cx.session.look_through.is_some()
            && cx.document().get("environment/sky").is_ok_and(|sky| sky != "night");
        if let Some(words) = placing
            .or_else(|| {
                previews_night.then(|| {
                    "Night is only a preview (N). The Scene panel sets the sky that is played"
                        .into()
                })
            })
            .or_else(|| is_empty.then(|| "Drop a map or a model here, or use the Add menu".into()))
        {
            widgets::tag(
                ui.painter(),
                rect.center_bottom() - egui::Vec2::Y * 20.0,
                &words,
                theme::ACCENT,
            );
        }
    }

    /// Shows where an asset that is dragged from a panel would land, and lets it land.
    fn receive_drop(ui: &Ui, cx: &mut Cx, view: &View, response: &egui::Response, tools: &[Tool]) {
        let Some((carried, pointer)) =
            response.dnd_hover_payload::<Carried>().zip(ui.pointer_hover_pos())
        else {
            return;
        };
        let Some(point) = select::surface(cx, tools, view.ray(pointer)) else { return };
        let corners = carried.bounds.corners().map(|corner| corner + point);
        if !carried.bounds.is_empty() {
            view.wire_box(ui.painter(), corners, egui::Stroke::new(1.5, theme::ACCENT));
        }
        select::pointer_tag(ui, pointer, &carried.name);
        if response.dnd_release_payload::<Carried>().is_some() {
            (carried.drop)(cx, &carried.name, point.as_dvec3());
        }
    }
}

/// Through a project's camera the picture has the shape that it is rendered in.
fn picture_frame(cx: &Cx, panel: Rect) -> Rect {
    let is_through =
        cx.session.look_through.as_ref().is_some_and(|id| cx.now().camera(id).is_some());
    cx.session.picture_aspect.filter(|_| is_through).map_or(panel, |aspect| {
        let height = panel.height().min(panel.width() / aspect);
        Rect::from_center_size(panel.center(), egui::vec2(height * aspect, height))
    })
}
