//! The real app, driven by mouse and keyboard.

use std::cell::Ref;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use limelight_app::editor::Editor;
use limelight_app::window::{Options, Rescue, Shell};
use serde_json::Value;

use crate::support::*;

pub struct Window {
    pub harness: Harness<'static, Shell>,
    pub folder: Folder,
    rescue: Rescue,
}

impl Window {
    /// Opens the folder's project `p`, or if there is none, the start screen. Only with `pixels`
    /// is there a graphics device.
    pub fn open(folder: Folder, pixels: bool) -> Self {
        Self::start(folder, pixels, Rescue::default())
    }

    /// As the program does once the graphics device is lost.
    pub fn reopen(self) -> Self {
        drop(self.harness);
        Self::start(self.folder, false, self.rescue)
    }

    fn start(folder: Folder, pixels: bool, rescue: Rescue) -> Self {
        folder.write(
            "home/preferences.json",
            r#"{"own_file_browser":true,"layouts":{"Course":"unreadable"}}"#,
        );
        let options = Options {
            dir: Some(folder.path("p")).filter(|dir| dir.exists()),
            home: folder.path("home"),
            rescue: rescue.clone(),
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05);
        let builder = if pixels { builder.wgpu() } else { builder };
        let harness = builder
            .build_eframe(|creation| Shell::new(creation, limelight_app::registry(), options));
        let mut window = Self { harness, folder, rescue };
        window.settle();
        window
    }

    pub fn sample(name: &str) -> Self {
        Self::open(Folder::sample(name), false)
    }

    pub fn settle(&mut self) {
        eventually(|| {
            self.harness.step();
            self.harness.state().app().is_settled()
        });
        self.harness.run_steps(2);
    }

    /// Draws frames until something is so, whether or not the editor comes to rest.
    #[track_caller]
    pub fn step_until(&mut self, mut is_so: impl FnMut(&Self) -> bool) {
        eventually(|| {
            self.harness.step();
            is_so(self)
        });
    }

    /// Lets the editor come to rest, again and again until something is so.
    #[track_caller]
    pub fn settle_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        eventually(|| {
            self.settle();
            is_so(self)
        });
    }

    #[track_caller]
    pub fn wait_for(&mut self, words: &str) {
        self.settle_until(|window| window.shows(words));
    }

    pub fn editor(&self) -> Ref<'_, Editor> {
        Ref::map(self.harness.state().app(), |app| app.editor().unwrap())
    }

    /// At the playhead.
    pub fn get(&self, path: &str) -> Value {
        let editor = self.editor();
        limelight_api::Snapshot { document: &editor.animated(), ..editor.snapshot() }
            .get(path)
            .unwrap()
    }

    /// The undo steps since the project was opened.
    pub fn steps(&self) -> usize {
        self.editor().history.cursor()
    }

    /// Of the last widget with that label.
    pub fn rect(&self, label: &str) -> Rect {
        self.harness.get_all_by_label(label).last().unwrap().rect()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    pub fn on_screen(&self, point: Vec3) -> Pos2 {
        self.harness.state().app().view().unwrap().visible(point).unwrap()
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    pub fn click_at(&mut self, at: Pos2, button: PointerButton) {
        self.harness.hover_at(at);
        // Long enough not to be a double click.
        self.harness.run_steps(8);
        self.button(at, button, true);
        self.button(at, button, false);
        self.settle();
    }

    pub fn click_with(&mut self, at: Pos2, modifiers: Modifiers) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.click_at(at, PointerButton::Primary);
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    }

    pub fn scroll_to(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().scroll_to_me();
        self.harness.run_steps(10);
    }

    pub fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center(), PointerButton::Primary);
    }

    /// Presses and moves, and leaves the button down.
    pub fn hold(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.step();
        self.button(from, PointerButton::Primary, true);
        for step in 1..=3 {
            self.harness.hover_at(from.lerp(to, step as f32 / 3.0));
            self.settle();
        }
    }

    pub fn release(&mut self, at: Pos2) {
        self.button(at, PointerButton::Primary, false);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hold(from, to);
        self.release(to);
    }

    pub fn drag_with(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.drag(from, to);
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of the focused field, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn type_into(&mut self, label: &str, text: &str) {
        self.click(label);
        self.enter(text);
    }

    pub fn command(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.enter(words);
    }

    /// Checks that a drag shows at once, cancels on Escape, and is one step that undoes and redoes.
    /// Returns the value that it gave.
    #[track_caller]
    pub fn check_drag(&mut self, from: Pos2, to: Pos2, path: &str) -> Value {
        let (before, steps) = (self.get(path), self.steps());
        self.hold(from, to);
        assert_ne!(self.get(path), before, "a drag previews");
        self.press(Modifiers::NONE, Key::Escape);
        self.harness.hover_at(to + (to - from) / 4.0);
        self.release(to);
        assert_eq!((self.get(path), self.steps()), (before.clone(), steps), "Escape cancels");

        self.drag(from, to);
        let after = self.get(path);
        assert!(after != before && self.steps() == steps + 1, "a drag is one step");
        self.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(self.get(path), before, "it undoes");
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(self.get(path), after, "it redoes");
        after
    }
}
