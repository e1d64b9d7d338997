//! The one table of commands, which feeds the menus, the shortcuts and the palette.

use egui::{Key, KeyboardShortcut, Modifiers};
use limelight_api::{Cx, Workspace};
use limelight_viewport::ViewMode;

use super::dialogs::Dialog;
use super::files::Intent;
use super::picker::Purpose;
use super::{App, dock, palette};
use crate::editor::Editor;
use crate::panels::records;
use crate::view::Mode;

pub const MENUS: [&str; 7] = ["File", "Edit", "Add", "Animate", "Camera", "View", "Window"];

pub struct Command {
    pub menu: &'static str,
    pub label: String,
    pub shortcut: Option<KeyboardShortcut>,
    pub enabled: bool,
    /// A line stands above it in its menu.
    pub starts_group: bool,
    pub run: Box<dyn Fn(&mut App)>,
}

#[derive(Default)]
struct Table {
    commands: Vec<Command>,
    menu: &'static str,
    enabled: bool,
    starts_group: bool,
}

impl Table {
    fn group(&mut self, menu: &'static str, enabled: bool) {
        (self.starts_group, self.menu, self.enabled) = (menu == self.menu, menu, enabled);
    }

    fn add(
        &mut self,
        label: impl Into<String>,
        keys: Option<(Modifiers, Key)>,
        run: impl Fn(&mut App) + 'static,
    ) {
        let shortcut = keys.map(|(modifiers, key)| KeyboardShortcut::new(modifiers, key));
        let starts_group = std::mem::take(&mut self.starts_group);
        self.commands.push(Command {
            menu: self.menu,
            label: label.into(),
            shortcut,
            enabled: self.enabled,
            starts_group,
            run: Box::new(run),
        });
    }

    fn add_from_plugins(&mut self, registry: &limelight_api::Registry) {
        let (menu, mut is_first) = (self.menu, true);
        for group in registry.command_groups() {
            for (index, command) in group.iter().filter(|own| own.menu == menu).enumerate() {
                self.starts_group |= !std::mem::take(&mut is_first) && index == 0;
                self.on_cx(command.label, command.keys, command.run);
            }
        }
    }

    fn on_editor(&mut self, label: &str, keys: Option<(Modifiers, Key)>, run: fn(&mut Editor)) {
        self.add(label, keys, move |app| app.editor.iter_mut().for_each(run));
    }

    fn on_cx(&mut self, label: &str, keys: Option<(Modifiers, Key)>, run: fn(&mut Cx)) {
        self.add(label, keys, move |app| app.with_cx(|cx, _, _| run(cx)));
    }
}

impl App {
    pub(super) fn commands(&self) -> Vec<Command> {
        let plain = |key| Some((Modifiers::NONE, key));
        let control = |key| Some((Modifiers::COMMAND, key));
        let shifted = |key| Some((Modifiers::COMMAND | Modifiers::SHIFT, key));
        let (open, history) =
            (self.editor.is_some(), self.editor.as_ref().map(|editor| &editor.history));
        let mut table = Table::default();

        table.group("File", true);
        table.add("New", control(Key::N), |app| app.intend(Intent::New(None)));
        table.add("Open…", control(Key::O), |app| app.pick(Purpose::Open));
        for (index, sample) in self.registry.samples.iter().enumerate() {
            table.add(format!("Open sample: {}", sample.title), None, move |app| {
                app.intend(Intent::New(Some(index)))
            });
        }
        for dir in self.preferences.recent.iter().take(5) {
            let name = dir.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let dir = dir.clone();
            table.add(format!("Open recent: {name}"), None, move |app| {
                app.intend(Intent::Open(dir.clone()))
            });
        }
        table.group("File", open);
        table.add("Save", control(Key::S), |app| app.save(None));
        table.add("Save as…", shifted(Key::S), |app| app.pick(Purpose::SaveAs(None)));
        table.group("File", true);
        table.add("Import…", control(Key::I), |app| app.pick(Purpose::Import(None)));
        table.enabled = open;
        table.add("Export…", control(Key::E), App::ask_export);
        table.add("Screenshot, frames or video…", plain(Key::F12), App::ask_screenshot);
        table.group("File", open);
        table.add("Close project", control(Key::W), |app| app.intend(Intent::Close));
        table.enabled = true;
        table.add("Quit", control(Key::Q), |app| app.intend(Intent::Quit));

        table.group("Edit", history.is_some_and(|history| history.cursor() > 0));
        table.on_editor("Undo", control(Key::Z), |editor| editor.history.undo());
        table.enabled = history.is_some_and(|history| history.cursor() + 1 < history.step_count());
        table.on_editor("Redo", shifted(Key::Z), |editor| editor.history.redo());
        table.group(
            "Edit",
            self.editor.as_ref().is_some_and(|editor| editor.session.selection.active().is_some()),
        );
        table.on_cx("Duplicate", control(Key::D), records::duplicate);
        table.add("Rename", plain(Key::F2), |app| {
            app.dock.reveal(dock::INSPECTOR);
            app.focus_window_of(dock::INSPECTOR);
            crate::panels::inspector::start_renaming(&app.ctx);
        });
        table.on_cx("Delete", plain(Key::Delete), records::delete);
        table.on_cx("Revert to the rules, or restore", None, records::revert);
        table.on_cx("Select none", shifted(Key::A), |cx| cx.session.selection.set([]));
        table.group("Edit", table.enabled);
        table.add_from_plugins(&self.registry);
        table.group("Edit", true);
        table.add("Command palette…", control(Key::K), |app| {
            app.dialog = Some(Dialog::Palette(palette::Palette::with_early_keys(&app.ctx)))
        });

        table.group("Add", open);
        table.add_from_plugins(&self.registry);

        table.group("Animate", open);
        table.on_cx("Play or pause", plain(Key::Space), |cx| cx.session.playing ^= true);
        table.add_from_plugins(&self.registry);

        table.group("Camera", open);
        table.add_from_plugins(&self.registry);

        table.group("View", open);
        table.on_cx("Frame selection", plain(Key::F), |cx| cx.frame_selection());
        table.on_cx("Frame everything", plain(Key::Home), |cx| {
            cx.actions.push(limelight_api::Action::Frame(cx.snapshot.world.bounds()))
        });
        table.add_from_plugins(&self.registry);
        table.on_cx("Plan view", plain(Key::T), crate::view::toggle_plan);
        table.on_cx("Night view", plain(Key::N), |cx| cx.session.night_view ^= true);
        table.on_cx("Heat map", plain(Key::U), |cx| cx.session.toggle_heat_map());
        table.on_cx("Look through camera", plain(Key::C), crate::view::toggle_look_through);
        table.on_cx("Focus plane", None, |cx| cx.session.shows_focus ^= true);
        table.group("View", open);
        for mode in ViewMode::ALL {
            table.add(format!("View mode: {}", mode.title().to_lowercase()), None, move |app| {
                app.with_cx(|cx, _, _| cx.session.view_mode = mode)
            });
        }
        table.group("View", open);
        for (mode, key) in [(Mode::Move, Key::W), (Mode::Rotate, Key::E), (Mode::Scale, Key::R)] {
            table.add(format!("{mode:?} gizmo"), plain(key), move |app| {
                app.dock.viewport.gizmo.mode = mode
            });
        }
        table
            .add("Local or world axes", plain(Key::X), |app| app.dock.viewport.gizmo.local ^= true);

        table.group("Window", open);
        for (workspace, key) in Workspace::ALL.into_iter().zip([Key::Num1, Key::Num2, Key::Num3]) {
            table.add(format!("{} workspace", workspace.title()), control(key), move |app| {
                app.dock.workspace = workspace
            });
        }
        table.group("Window", open);
        for title in dock::titles(&self.registry) {
            table.add(format!("Show {title}"), None, move |app| {
                app.dock.reveal(title);
                app.focus_window_of(title);
            });
        }
        table.group("Window", open);
        table.add("Picture only", control(Key::Space), |app| app.dock.is_picture_only ^= true);
        table.add("Full screen", plain(Key::F11), |app| app.toggle_full_screen());
        // Only in the palette, since each panel has a button for it.
        table.menu = "Panels";
        for title in dock::titles(&self.registry) {
            table.add(format!("Pop out {title}"), None, move |app| {
                _ = app.dock.popped.insert(title)
            });
        }
        table.menu = "Window";
        table.group("Window", true);
        table.add("Reset layout", None, |app| app.dock.reset(&app.registry));
        let other = if self.preferences.own_file_browser {
            "Use the system's file dialogs"
        } else {
            "Use Limelight's file browser"
        };
        table.add(other, None, |app| {
            app.preferences.own_file_browser ^= true;
            app.preferences.save(&app.home);
        });
        table.commands
    }

    /// Runs after the panels, which may have taken a key for themselves.
    pub(super) fn shortcuts(&mut self) {
        let has_key = |input: &egui::InputState| {
            input.events.iter().any(|event| matches!(event, egui::Event::Key { pressed: true, .. }))
        };
        if !self.ctx.input(|input| has_key(input) && !input.pointer.any_down()) {
            return;
        }
        let typing = self.frames.was_typing
            || self.ctx.text_edit_focused()
            || egui::Popup::is_any_open(&self.ctx);
        let mut commands = self.commands();
        // Ctrl+Z would also answer to Ctrl+Shift+Z, so that one is asked first.
        commands.sort_by_key(|command| {
            command.shortcut.is_some_and(|keys| !keys.modifiers.shift && !keys.modifiers.alt)
        });
        // After a slow frame, what was typed for the palette can come along with its shortcut.
        let palette = KeyboardShortcut::new(Modifiers::COMMAND, Key::K);
        if self.ctx.input(|input| input.events.iter().any(palette::is_shortcut)) {
            commands.retain(|command| command.shortcut == Some(palette));
        }
        for command in commands {
            let keys = command
                .shortcut
                .filter(|keys| !typing || keys.modifiers.command && keys.logical_key != Key::Z);
            if keys.is_some_and(|keys| self.ctx.input_mut(|input| input.consume_shortcut(&keys)))
                && command.enabled
            {
                (command.run)(self);
                self.ctx.request_repaint();
            }
        }
    }
}
