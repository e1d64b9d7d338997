//! What the selected probe sees, in the Inspector.

use egui::{RichText, Ui};
use limelight_api::widgets::{self, Row, header};
use limelight_api::{Cx, counted, grouped, icons, theme};
use limelight_derive::overrides::Corrected;

use super::flags::{Flag, MOVE, MoveProbes};
use super::survey::OCCLUDED_WITHIN_M;
use super::tool::{OCCLUDED, VISIBLE};
use crate::Probe;

pub fn ui(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    let Some(all) = cx.snapshot.channel::<Corrected<Probe>>() else { return };
    let probes: Vec<&Probe> =
        paths.iter().filter_map(|path| all.find(path.strip_prefix("probes/")?)).collect();
    near_walls(ui, cx, &probes);
    if let [probe] = probes[..] {
        draw_list(ui, cx, probe);
    }
}

fn near_walls(ui: &mut Ui, cx: &mut Cx, probes: &[&Probe]) {
    let flags: Vec<&Flag> =
        probes.iter().filter_map(|probe| Flag::of(cx.snapshot, probe)).collect();
    let words = match flags[..] {
        [] => return,
        [flag] if probes.len() == 1 => format!("It {}", flag.words()),
        _ => {
            format!("{} of these with mostly one near wall in view.", counted(flags.len(), "probe"))
        }
    };
    ui.add(egui::Label::new(RichText::new(words).color(theme::WARNING)).wrap());
    let help =
        "To a nearby place in its volume with more room. Lock a probe to accept where it is.";
    if flags.iter().any(|flag| flag.fix().is_some())
        && widgets::button(ui, icons::ICON_OPEN_WITH, MOVE, help, false).clicked()
    {
        let ids = flags.iter().map(|flag| flag.probe.id.to_string());
        cx.perform(MOVE, &MoveProbes { probes: Some(ids.collect()) });
    }
}

fn draw_list(ui: &mut Ui, cx: &mut Cx, probe: &Probe) {
    let Some(sight) = super::of(cx.snapshot, probe.position.as_vec3()) else { return };
    header(ui, "Draw list", |_| {});
    let lists = [
        ("Visible buildings".to_owned(), VISIBLE, &sight.buildings.visible),
        (format!("Occluded within {OCCLUDED_WITHIN_M} m"), OCCLUDED, &sight.buildings.occluded),
    ];
    for (title, color, buildings) in lists {
        let id = ui.scope_id().with(&title);
        let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        let heading = Row {
            icon: Some(if is_open {
                icons::ICON_EXPAND_CIRCLE_DOWN
            } else {
                icons::ICON_EXPAND_CIRCLE_RIGHT
            }),
            icon_color: Some(color),
            label: title.clone(),
            detail: grouped(buildings.len()),
            ..Row::default()
        };
        if widgets::list_row(ui, &heading, false)
            .on_hover_text("List them, nearest first")
            .clicked()
        {
            ui.data_mut(|data| data.insert_temp(id, !is_open));
        }
        if is_open {
            let (eye, grid) = (glam::Vec3Swizzles::xz(probe.position), cx.snapshot.world.grid);
            let mut rows: Vec<_> = buildings
                .iter()
                .map(|own| (own.footprint.nearest(eye).distance(eye), own))
                .collect();
            rows.sort_by(|a, b| a.0.total_cmp(&b.0));
            widgets::list(ui, cx, &title, 7.0 * theme::ROW, rows.len(), |index| Row {
                path: Some(format!("buildings/{}", rows[index].1.id)),
                label: rows[index].1.id.to_string(),
                detail: format!(
                    "{}{} m",
                    if super::is_impostor(grid, probe, rows[index].1) { "impostor, " } else { "" },
                    grouped(rows[index].0.round() as usize)
                ),
                indent: 1,
                ..Row::default()
            });
        }
    }
}
