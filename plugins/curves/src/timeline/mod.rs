//! What lies along the time axis, above and behind the keys.

pub mod backdrop;
mod grid;
pub mod lanes;
mod lifetimes;
pub mod ruler;
pub mod snap;

use egui::{PointerButton, Response, Ui};

/// Where a drag takes a thing that stands at `x`. It keeps its first distance from the pointer.
fn dragged_to(ui: &Ui, response: &Response, x: f32) -> Option<f32> {
    let origin = ui.input(|input| input.pointer.press_origin());
    if let Some(origin) = origin.filter(|_| response.drag_started()) {
        ui.data_mut(|data| data.insert_temp(response.id, x - origin.x));
    }
    let pointer =
        response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary))?;
    Some(pointer.x + ui.data(|data| data.get_temp::<f32>(response.id)).unwrap_or(0.0))
}
