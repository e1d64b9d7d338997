use egui::{Color32, Stroke};
use glam::{Vec3, Vec3Swizzles};
use limelight_api::{Cx, Marker, Placing, Tool, View, icons, placed, theme};
use limelight_derive::overrides::Corrected;
use limelight_document::{Edit, Record};
use limelight_geometry::{millimetres, rounded};

use crate::model::{ProbeOverride, ProbeRules};
use crate::{Probe, Reason, cube_maps};

/// Probes are marked where their cell is at least this many points across.
const MARKED_FROM: f32 = 14.0;
const SMALLEST_VOLUME_M: f32 = 1.0;

pub const PLACING: Placing = Placing {
    label: "Add probe",
    on_surfaces: false,
    click: |cx, point| {
        let height_m = cx.document().settings::<ProbeRules>().height;
        placed::add(cx, PLACING.label, ProbeOverride::SECTION, point.with_y(point.y + height_m))
    },
};

pub fn color(reason: Reason) -> Color32 {
    [theme::ORANGE, theme::SKY, theme::GREEN, theme::PINK, theme::TEXT_STRONG][reason as usize]
}

pub fn tool() -> Tool {
    Tool {
        markers,
        overlay,
        paint: cube_maps::paint_probe_balls,
        hides_on_heat_map: true,
        ..Tool::named("Probes")
    }
}

/// Those in view and large enough, each with its cell's width on screen.
fn in_view<'a>(
    probes: impl Iterator<Item = &'a Probe>,
    view: &View,
) -> impl Iterator<Item = (&'a Probe, f32)> {
    let visible = probes.filter(|probe| view.visible(probe.position.as_vec3()).is_some());
    visible
        .map(|probe| {
            (probe, view.ground_scale_at(probe.position.as_vec3()) * probe.size.x.max(16.0) as f32)
        })
        .filter(|&(_, width)| width > MARKED_FROM)
}

fn markers(cx: &Cx, view: &View) -> Vec<Marker> {
    let Some(probes) = cx.snapshot.channel::<Corrected<Probe>>() else { return Vec::new() };
    let marker = |(probe, width): (&Probe, f32)| {
        let marker = Marker::new(
            format!("probes/{}", probe.id),
            probe.position.as_vec3(),
            color(probe.reason),
            (1.5 + width / 22.0).min(7.0),
        );
        if probe.locked {
            Marker { moves: None, radius: 7.0, icon: Some(icons::ICON_LOCK), ..marker }
        } else {
            marker
        }
    };
    let removed = in_view(probes.matches.removed.iter(), view).map(marker).map(Marker::removed);
    let ball_m = cube_maps::probe_ball_m(cx);
    let round_ball = |own: Marker| {
        if own.icon.is_some() { own } else { cube_maps::round_ball(own, ball_m, view) }
    };
    in_view(probes.iter(), view).map(marker).map(round_ball).chain(removed).collect()
}

fn overlay(ui: &mut egui::Ui, cx: &mut Cx, view: &View) {
    let Some(probes) = cx.snapshot.channel::<Corrected<Probe>>() else { return };
    let painter = ui.painter().clone();
    for (probe, _) in in_view(probes.iter().filter(|probe| probe.pushed_from.is_some()), view) {
        let (from, stroke) = (
            probe.pushed_from.unwrap_or_default().as_vec3(),
            Stroke::new(1.5, color(probe.reason)),
        );
        view.line(&painter, [from, probe.position.as_vec3()], stroke);
        painter.extend(view.project(from).map(|at| egui::Shape::circle_stroke(at, 2.5, stroke)));
    }
    placed::draw_moves::<Probe>(&painter, cx, view, ProbeOverride::SECTION);
    let paths = cx.session.selection.within(ProbeOverride::SECTION);
    let selected: Vec<&Probe> =
        paths.iter().filter_map(|path| probes.find(path.split_once('/')?.1)).collect();
    for probe in &selected {
        view.wire_box(&painter, probe.volume().corners(), Stroke::new(1.0, color(probe.reason)));
        view.line(
            &painter,
            [probe.position.as_vec3(), cx.snapshot.on_ground(probe.position.xz())],
            Stroke::new(1.0, color(probe.reason)),
        );
    }
    if let [probe] = selected[..]
        && !probe.locked
    {
        resize_handles(ui, cx, view, probe);
    }
}

/// A handle on each side and on top. The opposite face stays where it is.
fn resize_handles(ui: &mut egui::Ui, cx: &mut Cx, view: &View, probe: &Probe) {
    let volume = probe.volume();
    for (name, outward) in [
        ("east", Vec3::X),
        ("west", Vec3::NEG_X),
        ("south", Vec3::Z),
        ("north", Vec3::NEG_Z),
        ("top", Vec3::Y),
    ] {
        let half = outward * probe.size.as_vec3() / 2.0;
        let (face, opposite) = (volume.center() + half, volume.center() - half);
        let grip = if outward.y > 0.0 { face } else { face.with_y(volume.min.y) };
        if view.camera.plan && outward.y > 0.0 {
            continue;
        }
        let Some(pointer) =
            view.handle(ui, grip, &format!("Resize volume {name}"), color(probe.reason))
        else {
            continue;
        };
        let Some(moved_m) = view.ray(pointer).nearest_on_line(grip, outward) else { continue };
        let length_m = (2.0 * half.length() + moved_m).max(SMALLEST_VOLUME_M);
        let length_m =
            rounded(length_m.into(), if ui.input(|input| input.modifiers.command) { 0 } else { 2 });
        let size = glam::DVec3::select(
            outward.cmpne(Vec3::ZERO),
            glam::DVec3::splat(length_m),
            probe.size,
        );
        let center = millimetres(opposite.as_dvec3() + outward.as_dvec3() * length_m / 2.0);
        let path = |field: &str| format!("probes/{}/{field}", probe.id);
        cx.edit(
            "Resize probe volume",
            [Edit::set(path("center"), center), Edit::set(path("size"), size)],
        );
    }
}
