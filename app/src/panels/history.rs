use limelight_api::theme::ROW;
use limelight_api::widgets::{Row, list_row};
use limelight_document::History;

/// Returns the step that was clicked.
pub fn ui(ui: &mut egui::Ui, history: &History) -> Option<usize> {
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        ROW,
        history.step_count(),
        |ui, steps| {
            for step in steps {
                let row = Row {
                    label: history.label(step).unwrap_or_default().into(),
                    dimmed: step > history.cursor(),
                    ..Row::default()
                };
                clicked = clicked
                    .or(list_row(ui, &row, step == history.cursor()).clicked().then_some(step));
            }
        },
    );
    clicked
}
