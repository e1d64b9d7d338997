//! The viewport panel: the picture, the tools over it, and what the mouse does there.

mod gizmo;
mod navigate;
mod picture;
mod select;

use std::collections::BTreeSet;

use egui::{Align, Layout, Rect, Sense, Ui, UiBuilder};
use limelight_api::widgets::{self, icon_button};
use limelight_api::{Cx, Snapshot, Tool, View, icons, theme};
use limelight_document::Edit;
use limelight_world::Aabb;

pub use navigate::{look_down, toggle_plan};
pub use picture::Picture;

pub struct Viewport {
    /// None without a graphics device; the tools still work.
    picture: Option<Picture>,
    pub hidden_tools: BTreeSet<&'static str>,
    pointer: select::Pointer,
    /// As it was last drawn.
    pub view: Option<View>,
}

impl Viewport {
    pub fn new(picture: Option<Picture>) -> Self {
        Self {
            picture,
            hidden_tools: BTreeSet::new(),
            pointer: select::Pointer::default(),
            view: None,
        }
    }

    pub fn aspect(&self) -> f32 {
        self.view.map_or(1.5, |view| view.rect.aspect_ratio())
    }

    pub fn frame(&self, cx: &mut Cx, bounds: Aabb) {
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
        let tools: Vec<Tool> = cx
            .snapshot
            .registry
            .tools
            .iter()
            .filter(|tool| !self.hidden_tools.contains(tool.name))
            .copied()
            .collect();
        navigate::navigate(ui, cx, &response, &tools);
        let view = *self.view.insert(View::new(cx.camera(), rect));

        let night = cx.session.night_view.then(|| Edit::set("environment/sky", "night"));
        let lit = cx.animated.apply(&night).unwrap_or_else(|_| cx.animated.clone());
        let mut scene = Snapshot { document: &lit, ..cx.snapshot }.scene(view.camera);
        tools.iter().for_each(|tool| (tool.paint)(cx, &mut scene));
        if let Some(picture) = &mut self.picture {
            picture.show(ui, rect, scene);
        }
        tools.iter().for_each(|tool| (tool.overlay)(ui, cx, &view));
        self.pointer.ui(ui, cx, &view, &response, &tools);
        self.toolbar(ui, cx, rect);
        gizmo::compass(ui.painter(), &view);
        let is_empty =
            cx.snapshot.world.bounds().is_empty() && cx.snapshot.ids("sources").next().is_none();
        let placing = cx
            .session
            .placing
            .map(|placing| format!("{}: click on the ground. Escape stops.", placing.label));
        if let Some(words) =
            placing.or_else(|| is_empty.then(|| "Drop a map here, or use the Add menu".into()))
        {
            widgets::tag(
                ui.painter(),
                rect.center_bottom() - egui::Vec2::Y * 20.0,
                &words,
                theme::ACCENT,
            );
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx, rect: Rect) {
        let mut ui = ui.new_child(
            UiBuilder::new().max_rect(rect.shrink(theme::GAP)).layout(Layout::top_down(Align::Min)),
        );
        egui::Frame::new()
            .fill(theme::SCRIM)
            .corner_radius(theme::RADIUS + 2)
            .inner_margin(3)
            .show(&mut ui, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.horizontal(|ui| {
                    camera_choice(ui, cx);
                    if icon_button(ui, icons::ICON_MAP, "Plan view (T)", cx.camera().plan).clicked()
                    {
                        toggle_plan(cx);
                    }
                    cx.session.night_view ^= icon_button(
                        ui,
                        icons::ICON_DARK_MODE,
                        "Night view (N)",
                        cx.session.night_view,
                    )
                    .clicked();
                    if icon_button(
                        ui,
                        icons::ICON_FILTER_CENTER_FOCUS,
                        "Frame the selection, or everything (F)",
                        false,
                    )
                    .clicked()
                    {
                        cx.frame_selection();
                    }
                    let menu =
                        egui::Popup::menu(&icon_button(ui, icons::ICON_LAYERS, "Overlays", false));
                    menu.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
                        for tool in &cx.snapshot.registry.tools {
                            if ui
                                .checkbox(&mut !self.hidden_tools.contains(tool.name), tool.name)
                                .changed()
                                && !self.hidden_tools.remove(tool.name)
                            {
                                self.hidden_tools.insert(tool.name);
                            }
                        }
                    });
                });
            });
    }
}

fn camera_choice(ui: &mut Ui, cx: &mut Cx) {
    let cameras: Vec<_> = cx.snapshot.ids("cameras").cloned().collect();
    let current = cx.session.look_through.clone().filter(|id| cameras.contains(id));
    let name = |id: Option<&str>| id.map_or("Free view".to_owned(), |id| format!("Camera {id}"));
    let combo = egui::ComboBox::from_id_salt("camera")
        .width(96.0)
        .selected_text(name(current.as_deref()))
        .show_ui(ui, |ui| {
            for choice in [None].into_iter().chain(cameras.into_iter().map(Some)) {
                let label = name(choice.as_deref());
                ui.selectable_value(&mut cx.session.look_through, choice, label);
            }
        });
    combo
        .response
        .accessible_name("View through")
        .on_hover_text("Look through one of the project's cameras (C)");
}
