use egui::{Response, Ui, vec2};

use super::{Row, list_row};
use crate::theme::ROW;

/// A longer list gets a search box.
const SEARCHED_FROM: usize = 9;

/// Picks one of many names, or none. The options are asked for only while the list is open.
pub fn chooser(
    ui: &mut Ui,
    width: f32,
    label: &str,
    current: &str,
    none: &str,
    options: impl FnOnce() -> Vec<String>,
) -> (Response, Option<String>) {
    let combo = egui::ComboBox::from_id_salt(label)
        .width(width)
        .height(14.0 * ROW)
        .truncate()
        .selected_text(if current.is_empty() { none } else { without_folder(current) })
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let (id, mut picked) = (ui.scope_id().with("search"), None);
    let list = |ui: &mut Ui| {
        ui.set_width(width.max(240.0));
        let mut options = options();
        let mut search: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        if options.len() >= SEARCHED_FROM {
            let field = egui::TextEdit::singleline(&mut search)
                .hint_text("Search")
                .desired_width(f32::INFINITY);
            ui.add(field)
                .accessible_name(format!("Search {}", label.to_lowercase()))
                .request_focus();
            options.retain(|option| option.to_lowercase().contains(&search.trim().to_lowercase()));
        }
        options.insert(0, String::new());
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().max_height(12.0 * ROW).show_rows(
            ui,
            ROW,
            options.len(),
            |ui, rows| {
                for option in &options[rows] {
                    let label =
                        if option.is_empty() { none } else { without_folder(option) }.to_owned();
                    if list_row(ui, &Row { label, ..Row::default() }, option == current).clicked() {
                        picked = Some(option.clone());
                        search.clear();
                        ui.close();
                    }
                }
            },
        );
        ui.data_mut(|data| data.insert_temp(id, search));
    };
    let response = ui.allocate_ui(vec2(width, ROW - 2.0), |ui| combo.show_ui(ui, list).response);
    (response.inner.accessible_name(label), picked.filter(|picked| picked != current))
}

fn without_folder(name: &str) -> &str {
    name.strip_prefix("sources/").or(name.strip_prefix("prefabs/")).unwrap_or(name)
}
