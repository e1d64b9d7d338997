use egui::{Event, Key, Modifiers};
use limelight_api::theme;
use limelight_api::widgets::{self, Row};

use super::App;
use super::dialogs::modal;

const ROWS: usize = 12;

#[derive(Default)]
pub struct Palette {
    query: String,
    highlighted: usize,
    entered: bool,
}

pub fn is_shortcut(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::K, pressed: true, modifiers, .. } if modifiers.command)
}

fn field_id() -> egui::Id {
    egui::Id::unique("command")
}

impl Palette {
    /// After a slow frame, what was typed for it can come along with its shortcut.
    pub fn with_early_keys(ctx: &egui::Context) -> Self {
        ctx.input_mut(|input| {
            drop(input.events.drain(..input.events.iter().position(is_shortcut).unwrap_or(0)))
        });
        let mut palette =
            Self { entered: ctx.input(|input| input.key_pressed(Key::Enter)), ..Self::default() };
        palette.take_text(ctx);
        palette
    }

    /// For the frames before its field has the keyboard.
    fn take_text(&mut self, ctx: &egui::Context) {
        ctx.input_mut(|input| {
            input.events.retain(|event| match event {
                Event::Text(text) => {
                    self.query += text;
                    false
                }
                _ => true,
            })
        });
        // With no state, its cursor is at the end.
        ctx.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(field_id()));
    }
}

impl App {
    /// Returns whether it stays open.
    pub(super) fn palette(&mut self, palette: &mut Palette) -> bool {
        if !self.ctx.memory(|memory| memory.has_focus(field_id())) {
            palette.take_text(&self.ctx);
        }
        let query = palette.query.to_lowercase();
        let mut commands = self.commands();
        commands.retain(|command| {
            command.enabled
                && query.split_whitespace().all(|word| command.label.to_lowercase().contains(word))
        });
        commands.sort_by_key(|command| !command.label.to_lowercase().starts_with(query.trim()));
        let pressed = |key| self.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
        palette.highlighted =
            palette.highlighted.saturating_add_signed(step).min(commands.len().saturating_sub(1));
        // What was typed in this very frame has not been matched yet, so Enter waits for the next.
        let mut chosen = std::mem::replace(&mut palette.entered, pressed(Key::Enter))
            .then_some(palette.highlighted)
            // A stray Enter must not run the first row, which closes the project.
            .filter(|&row| row > 0 || !query.trim().is_empty());
        if palette.entered {
            self.ctx.request_repaint();
        }
        let dismissed = modal(&self.ctx, "Commands", 440.0, |ui| {
            let field = egui::TextEdit::singleline(&mut palette.query)
                .id(field_id())
                .hint_text("Type a command")
                .desired_width(f32::INFINITY);
            let response =
                ui.add(field.margin(egui::Margin::symmetric(8, 6))).accessible_name("Command");
            response.request_focus();
            if response.changed() {
                palette.highlighted = 0;
                ui.ctx().request_repaint();
            }
            ui.vertical(|ui| {
                ui.set_height(ROWS as f32 * theme::ROW);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, command) in commands
                    .iter()
                    .enumerate()
                    .skip((palette.highlighted + 1).saturating_sub(ROWS))
                    .take(ROWS)
                {
                    let detail = command
                        .shortcut
                        .map_or(command.menu.into(), |keys| ui.ctx().format_shortcut(&keys));
                    let row = Row { label: command.label.clone(), detail, ..Row::default() };
                    chosen = chosen.or(widgets::list_row(ui, &row, index == palette.highlighted)
                        .clicked()
                        .then_some(index));
                }
                if commands.is_empty() {
                    widgets::hint(ui, "No command has those words.");
                }
            });
        });
        let command = chosen.and_then(|index| commands.get(index));
        command.inspect(|command| (command.run)(self)).is_none() && !dismissed
    }
}
