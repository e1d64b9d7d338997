//! The widgets that every panel is made of.

mod basic;
mod chooser;
mod dial;
mod easel;
mod editor;
mod list;
mod properties;

pub use basic::{
    body, button, empty_state, fold, header, hint, icon_button, legend, long_menu, message,
    primary_button, property_row, selection_box, tag, text, toolbar,
};
pub use chooser::chooser;
pub use dial::dial;
pub use easel::Easel;
pub use editor::{number, select_all, text_box};
pub use list::{Row, list, list_row};
pub use properties::{Properties, field_row, properties};
