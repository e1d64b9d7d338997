use std::collections::BTreeMap;

use egui::Ui;
use limelight_api::widgets::{self, Properties, Row, body, header, icon_button, properties};
use limelight_api::{Action, Cx, Panel, counted, icons, placed};
use limelight_derive::overrides::Corrected;
use limelight_derive::{Key, Keyed};
use limelight_document::{Edit, Id, Record};
use limelight_world::city::City;

use crate::model::{AllLamps, LampOverride, LampRule, LampSettings, rules_in_order};
use crate::spacing::SolveSpacing;
use crate::{Lamp, polar, tool};

#[derive(Default)]
pub struct LampPanel {
    /// The rules whose fields are shown. They stay while other things are selected.
    shown: Vec<String>,
    /// How many lamps each rule has placed, for the lamps with that key.
    counts: (Key, BTreeMap<Option<Id>, usize>),
}

fn path(id: &str) -> String {
    format!("{}/{id}", LampRule::SECTION)
}

/// A rule for the selected tiles goes first, where it takes them. Any other goes last, where it
/// changes nothing yet.
pub fn add_rule(cx: &mut Cx) {
    let tiles: Vec<_> = cx
        .session
        .selection
        .within("tiles")
        .iter()
        .map(|path| path.replace("tiles/", ""))
        .collect();
    let rules = rules_in_order(cx.document());
    let (neighbour, step) =
        if tiles.is_empty() { (rules.last(), 10) } else { (rules.first(), -10) };
    let order = neighbour.map_or(0, |(_, rule)| rule.order.saturating_add(step));
    cx.add(
        "Add lamp rule",
        LampRule::SECTION,
        "rule",
        LampRule { order, tiles, ..LampRule::default() },
    );
}

pub fn solve_button(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    let help = "Set the widest spacing at which this luminaire lights the rule's typical streets to their targets";
    if !paths.is_empty()
        && widgets::button(ui, icons::ICON_STRAIGHTEN, "Solve spacing", help, false).clicked()
    {
        for rule in paths {
            cx.perform(
                "Solve spacing",
                &SolveSpacing { rule: rule.clone(), width: None, sidewalk: 0.0 },
            );
            if let Some(Action::Edit { edits, .. }) = cx.actions.last()
                && let [Edit::Set { value, .. }] = &edits[..]
            {
                let name = rule.rsplit('/').next().unwrap_or(rule);
                cx.actions.push(Action::Report(format!("The spacing of {name} is now {value} m")));
            }
        }
    }
}

impl Panel for LampPanel {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let lamps = cx.snapshot.channel::<Corrected<Lamp>>();
        let total: usize =
            lamps.map_or(0, |lamps| lamps.tiles.values().map(|tile| tile.len()).sum());
        let has_city =
            cx.snapshot.channel::<Keyed<City>>().is_some_and(|city| !city.tiles.is_empty());
        widgets::toolbar(ui, |ui| {
            let night = cx.session.night_view;
            cx.session.night_view ^= widgets::button(
                ui,
                icons::ICON_DARK_MODE,
                "Night",
                "See the lamps' light on the street (N)",
                night,
            )
            .clicked();
            placed::place_button(ui, cx, icons::ICON_ADD_LOCATION, tool::PLACING);
            ui.weak(counted(total, "lamp"));
        });
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let words = "Rules place lamps along roads. Import a map, or choose Add > Draw road.";
            if !has_city && widgets::empty_state(ui, icons::ICON_MAP, words, Some("Import a map…"))
            {
                cx.actions.push(Action::Import(None));
            }
            body(ui, |ui| properties(ui, cx, &[AllLamps::SECTION.to_owned()], Properties::All));
            self.rules(ui, cx);
            let mapped =
                cx.snapshot.channel::<Keyed<City>>().map_or(0, |city| city.whole.lamps.len());
            header(ui, "Mapped and added lamps", |ui| {
                drop(ui.weak(format!("{} in the map", limelight_api::grouped(mapped))))
            });
            body(ui, |ui| {
                let paths = [LampSettings::SECTION.to_owned()];
                properties(ui, cx, &paths, Properties::All);
                polar::ui(ui, cx, &paths);
            });
            placed::override_list(ui, cx, LampOverride::SECTION);
        });
    }
}

impl LampPanel {
    fn rules(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let rules = rules_in_order(cx.document());
        self.follow_selection(cx, &rules);
        let current = rules.iter().position(|(id, _)| self.shown.first() == Some(&path(id)));
        header(ui, "Rules, first match wins", |ui| {
            if icon_button(
                ui,
                icons::ICON_ADD,
                "Add a rule, for the selected tiles if there are any",
                false,
            )
            .clicked()
            {
                add_rule(cx);
            }
            let Some(current) = current else { return };
            if icon_button(ui, icons::ICON_DELETE, "Delete rule", false).clicked() {
                cx.edit("Delete lamp rule", self.shown.iter().map(Edit::unset));
            }
            for (icon, label, other) in [
                (icons::ICON_ARROW_DOWNWARD, "Move rule down", current + 1),
                (icons::ICON_ARROW_UPWARD, "Move rule up", current.wrapping_sub(1)),
            ] {
                if ui
                    .add_enabled_ui(other < rules.len(), |ui| icon_button(ui, icon, label, false))
                    .inner
                    .clicked()
                {
                    let mut order = rules.clone();
                    order.swap(current, other);
                    cx.edit(
                        label,
                        (1..).zip(order).map(|(rank, (id, _))| {
                            Edit::set(format!("{}/order", path(id)), 10 * rank)
                        }),
                    );
                }
            }
        });
        if let Some(lamps) =
            cx.snapshot.channel::<Corrected<Lamp>>().filter(|own| own.tiles.key() != self.counts.0)
        {
            self.counts = (lamps.tiles.key(), BTreeMap::new());
            for lamp in lamps.iter().filter(|lamp| lamp.fill.is_none()) {
                *self.counts.1.entry(lamp.rule.clone()).or_default() += 1;
            }
        }
        let count = |id: &Id| self.counts.1.get(&Some(id.clone())).copied().unwrap_or(0);
        let counts: Vec<_> = rules.iter().map(|own| count(own.0)).collect();
        widgets::list(ui, cx, "rules", 160.0, rules.len(), |index| {
            let (id, rule) = rules[index];

            Row {
                path: Some(path(id)),
                icon: Some(if current == Some(index) {
                    icons::ICON_RADIO_BUTTON_CHECKED
                } else {
                    icons::ICON_RADIO_BUTTON_UNCHECKED
                }),
                label: if rule.tiles.is_empty() {
                    id.to_string()
                } else {
                    format!("{id}, in {}", counted(rule.tiles.len(), "tile"))
                },
                detail: if rule.enabled { counted(counts[index], "lamp") } else { "Off".into() },
                dimmed: !rule.enabled,
                ..Row::default()
            }
        });
        body(ui, |ui| {
            if current.is_some_and(|index| counts[index] == 0 && rules[index].1.enabled)
                && counts.iter().any(|&count| count > 0)
            {
                widgets::hint(
                    ui,
                    "No road is left for this rule. Move it up, or change its road classes.",
                );
            }
            properties(ui, cx, &self.shown, Properties::All);
            solve_button(ui, cx, &self.shown);
            polar::ui(ui, cx, &self.shown);
        });
    }

    /// Shows the selected rules, or the rule of the selected lamp.
    fn follow_selection(&mut self, cx: &Cx, rules: &[(&Id, &LampRule)]) {
        let selected = cx.session.selection.within(LampRule::SECTION);
        let lamp = cx.session.selection.active().and_then(|path| {
            cx.snapshot.channel::<Corrected<Lamp>>()?.find(path.strip_prefix("lamps/")?)
        });
        if !selected.is_empty() {
            self.shown = selected;
        } else if let Some(rule) = lamp.and_then(|lamp| lamp.rule.as_ref()) {
            self.shown = vec![path(rule)];
        }
        self.shown.retain(|shown| rules.iter().any(|(id, _)| path(id) == *shown));
        if self.shown.is_empty() {
            self.shown.extend(rules.first().map(|(id, _)| path(id)));
        }
    }
}
