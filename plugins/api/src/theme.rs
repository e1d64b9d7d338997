//! Every colour and measure of the interface, by name.

use std::sync::Arc;

use egui::{Color32, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, vec2};

pub const BACKDROP: Color32 = Color32::from_rgb(11, 12, 13);
pub const PANEL: Color32 = Color32::from_rgb(19, 20, 22);
pub const HEADER: Color32 = Color32::from_rgb(27, 29, 32);
pub const FIELD: Color32 = Color32::from_rgb(36, 38, 42);
pub const HOVER: Color32 = Color32::from_rgb(48, 51, 56);
pub const HAIRLINE: Color32 = Color32::from_rgb(42, 44, 48);
/// Behind text that lies over the picture.
pub const SCRIM: Color32 = Color32::from_rgba_premultiplied(13, 14, 15, 205);

pub const TEXT_STRONG: Color32 = Color32::from_rgb(240, 241, 236);
pub const TEXT: Color32 = Color32::from_rgb(196, 199, 196);
pub const TEXT_WEAK: Color32 = Color32::from_rgb(136, 140, 142);

pub const ACCENT: Color32 = Color32::from_rgb(200, 228, 74);
/// The accent as a background.
pub const SELECTED: Color32 = Color32::from_rgb(55, 64, 28);
pub const WARNING: Color32 = Color32::from_rgb(245, 176, 56);
pub const ERROR: Color32 = Color32::from_rgb(246, 104, 92);

/// For telling kinds apart, after Okabe and Ito's set for colour-blind readers.
pub const ORANGE: Color32 = Color32::from_rgb(235, 125, 40);
pub const SKY: Color32 = Color32::from_rgb(86, 180, 233);
pub const GREEN: Color32 = Color32::from_rgb(20, 184, 138);
pub const PINK: Color32 = Color32::from_rgb(220, 135, 185);
pub const YELLOW: Color32 = Color32::from_rgb(244, 226, 120);
/// For amounts, from little to much. It grows lighter, so it reads without its hues.
pub const RAMP: [Color32; 4] = [
    Color32::from_rgb(58, 66, 122),
    Color32::from_rgb(52, 112, 156),
    Color32::from_rgb(84, 184, 150),
    YELLOW,
];
/// For X, Y and Z, and a curve's channels.
pub const AXES: [Color32; 4] = [Color32::from_rgb(240, 108, 84), GREEN, SKY, YELLOW];

pub const ROW: f32 = 24.0;
pub const GAP: f32 = 8.0;
pub const RADIUS: u8 = 4;
pub const BODY: FontId = FontId::proportional(12.5);
pub const SMALL: FontId = FontId::proportional(11.0);
pub const ICON: FontId = FontId::proportional(16.0);

const BOLD: &str = "bold";

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

pub fn hairline() -> Stroke {
    Stroke::new(1.0, HAIRLINE)
}

/// The fonts are there from the next frame on.
pub fn install(ctx: &egui::Context) {
    let mut fonts = FontDefinitions::empty();
    let mut add = |name: &str, data: FontData, families: &[FontFamily]| {
        fonts.font_data.insert(name.into(), Arc::new(data));
        families
            .iter()
            .for_each(|family| fonts.families.entry(family.clone()).or_default().push(name.into()));
    };
    let families = [FontFamily::Proportional, FontFamily::Monospace, bold(0.0).family];
    add(
        "Inter",
        FontData::from_static(include_bytes!("../../../assets/fonts/Inter-Regular.otf")),
        &families[..2],
    );
    add(
        BOLD,
        FontData::from_static(include_bytes!("../../../assets/fonts/Inter-SemiBold.otf")),
        &families[2..],
    );
    add("icons", egui_material_icons::font_insert().data, &families);
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(style);
    // Time is read once a frame, so a slow frame would turn a click into a long press.
    ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
}

fn style(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Body, BODY),
        (TextStyle::Button, BODY),
        (TextStyle::Monospace, BODY),
        (TextStyle::Small, SMALL),
        (TextStyle::Heading, bold(15.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.animation_time = 0.0;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(GAP, 4.0);
    spacing.button_padding = vec2(GAP, 3.0);
    spacing.interact_size = vec2(ROW, ROW - 2.0);
    spacing.menu_margin = 6.into();
    spacing.window_margin = 16.into();
    spacing.tooltip_width = 320.0;

    let visuals = &mut style.visuals;
    *visuals = egui::Visuals::dark();
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, HEADER, BACKDROP);
    (visuals.text_edit_bg_color, visuals.weak_text_color) = (Some(FIELD), Some(TEXT_WEAK));
    (visuals.warn_fg_color, visuals.error_fg_color, visuals.hyperlink_color) =
        (WARNING, ERROR, ACCENT);
    (visuals.selection.bg_fill, visuals.selection.stroke) = (SELECTED, Stroke::new(1.0, ACCENT));
    (visuals.window_corner_radius, visuals.menu_corner_radius) =
        ((2 * RADIUS).into(), RADIUS.into());
    visuals.window_stroke = hairline();
    visuals.text_cursor.stroke.color = ACCENT;
    // A blinking cursor would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, FIELD, TEXT),
        (&mut widgets.hovered, HOVER, TEXT_STRONG),
        (&mut widgets.active, HOVER, TEXT_STRONG),
        (&mut widgets.open, HOVER, TEXT_STRONG),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::NONE);
        (widget.fg_stroke, widget.corner_radius, widget.expansion) =
            (Stroke::new(1.3, text), RADIUS.into(), 0.0);
    }
    // Boxes and radio buttons must show on a popup too.
    widgets.inactive.bg_fill = HOVER;
    widgets.noninteractive.bg_stroke = hairline();
}
