use egui::Ui;
use limelight_api::widgets::{self, Properties, body, header, properties};
use limelight_api::{Action, Cx, counted, icons, placed};
use limelight_derive::overrides::Corrected;
use limelight_document::{Edit, Record};

use crate::model::{ProbeOverride, ProbeRules};
use crate::{Probe, Reason, tool};

const NO_PROBES: &str = "Every tile with a road or a building gets probes. Import OpenStreetMap or GeoJSON to get some.";

pub fn ui(ui: &mut Ui, cx: &mut Cx) {
    let probes: Vec<&Probe> =
        cx.snapshot.channel::<Corrected<Probe>>().into_iter().flat_map(Corrected::iter).collect();
    widgets::toolbar(ui, |ui| {
        placed::place_button(ui, cx, icons::ICON_ADD_LOCATION, tool::PLACING);
        let selected = cx.session.selection.within(ProbeOverride::SECTION);
        let locked = selected.first().is_some_and(|path| {
            cx.snapshot.get(&format!("{path}/locked")).is_ok_and(|locked| locked == true)
        });
        let help = "Keep the selected probes where they are, whatever the rules do";
        if ui
            .add_enabled_ui(!selected.is_empty(), |ui| {
                widgets::button(ui, icons::ICON_LOCK, "Lock", help, locked)
            })
            .inner
            .clicked()
        {
            cx.edit(
                if locked { "Unlock probes" } else { "Lock probes" },
                selected.iter().map(|path| Edit::set(format!("{path}/locked"), !locked)),
            );
        }
        ui.weak(counted(probes.len(), "probe"));
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        if probes.is_empty()
            && widgets::empty_state(ui, icons::ICON_MAP, NO_PROBES, Some("Import a map…"))
        {
            cx.actions.push(Action::Import(None));
        }
        header(ui, "Rules", |_| {});
        body(ui, |ui| properties(ui, cx, &[ProbeRules::SECTION.to_owned()], Properties::All));
        crate::cube_maps::settings(ui, cx);
        header(ui, "Why each is where it is", |_| {});
        body(ui, |ui| reasons(ui, &probes));
        placed::override_list(ui, cx, ProbeOverride::SECTION);
    });
}

fn reasons(ui: &mut Ui, probes: &[&Probe]) {
    let entry = |reason: Reason| {
        let count = probes.iter().filter(|probe| probe.reason == reason).count();
        (tool::color(reason), reason.label(), count)
    };
    let all = [Reason::Major, Reason::Minor, Reason::Road, Reason::Center, Reason::Manual];
    widgets::legend(ui, &all.map(entry));
    let pushed = counted(probes.iter().filter(|own| own.pushed_from.is_some()).count(), "probe");
    let words = "pushed out of buildings, each drawn with a line from where it began.";
    widgets::hint(ui, &format!("{pushed} {words}"));
}
