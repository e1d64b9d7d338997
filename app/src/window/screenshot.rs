//! The dialog that takes a screenshot, a frame sequence or a video.

use std::path::PathBuf;

use egui::Ui;
use glam::{DVec2, dvec2};
use limelight_api::widgets::{self, property_row};
use limelight_api::{Snapshot, World, counted, icons, theme};
use limelight_document::sections::Timeline;
use limelight_viewport::{MAX_SIDE, Quality};

use super::App;
use super::dialogs::{Dialog, buttons, modal};
use super::picker::{Purpose, typed_path};
use crate::pictures::{Shoot, Viewpoint, frame_count, output_of};
use crate::video;

const SIZES: [(&str, [f64; 2]); 5] = [
    ("720p", [1280.0, 720.0]),
    ("1080p", [1920.0, 1080.0]),
    ("4K", [3840.0, 2160.0]),
    ("8K", [7680.0, 4320.0]),
    ("16K", [15360.0, 8640.0]),
];

#[derive(Clone)]
pub struct ScreenshotForm {
    pub file: String,
    size: DVec2,
    quality: Quality,
    is_sequence: bool,
    from_s: f64,
    until_s: f64,
    rate: f64,
}

impl App {
    pub(super) fn ask_screenshot(&mut self) {
        let Some(editor) = &self.editor else { return };
        let folder =
            editor.root().map(PathBuf::from).or_else(std::env::home_dir).unwrap_or_default();
        let mut form = self.last_screenshot.clone().unwrap_or_else(|| ScreenshotForm {
            file: folder.join("screenshots").join("shot.png").display().to_string(),
            size: dvec2(1920.0, 1080.0),
            quality: Quality::High,
            is_sequence: false,
            from_s: 0.0,
            until_s: editor.document().settings::<Timeline>().duration,
            rate: 30.0,
        });
        let session = &editor.session;
        if let Some(aspect) = session.picture_aspect.filter(|_| session.look_through.is_some()) {
            form.size.y = (form.size.x / f64::from(aspect)).round();
        }
        self.dialog = Some(Dialog::Screenshot(form));
    }

    /// Returns whether it stays open.
    pub(super) fn screenshot_form(&mut self, form: &mut ScreenshotForm) -> bool {
        let (mut choice, mut browse) = (None, false);
        let dismissed = modal(&self.ctx, "Screenshot", 480.0, |ui| {
            widgets::hint(
                ui,
                "What the viewport shows, without markers. EXR holds luminance in cd/m², before exposure and grading. A video has the song.",
            );
            ui.add_space(theme::GAP);
            form.picture_rows(ui);
            form.sequence_rows(ui);
            ui.add_space(theme::GAP);
            browse = form.file_rows(ui);
            let path = typed_path(&form.file);
            let verb = if crate::pictures::frame_file(&path, 0, form.frames()).is_file() {
                "Replace"
            } else {
                "Render"
            };
            let is_video = video::suffix_of(&path).is_some();
            form.is_sequence |= is_video;
            let lacks_ffmpeg = (is_video && video::program().is_err())
                .then_some("video needs ffmpeg, which is not on the PATH");
            let refusal = output_of(&path).err().or(lacks_ffmpeg).inspect(|cause| {
                drop(ui.colored_label(theme::WARNING, limelight_document::label_of(cause)))
            });
            let labels = [verb, "Cancel"];
            choice = buttons(ui, if refusal.is_none() { &labels } else { &["Close"] })
                .map(|choice| choice == verb);
        });
        if browse {
            self.pick(Purpose::ScreenshotFolder(form.clone()));
        } else if choice == Some(true) {
            self.shoot(form);
        }
        choice.is_none() && !dismissed && !browse
    }

    fn shoot(&mut self, form: &ScreenshotForm) {
        let Some(editor) = &self.editor else { return };
        let session = &editor.session;
        let night = session.night_edits();
        let shoot = Shoot {
            out: typed_path(&form.file),
            size: form.size.as_uvec2(),
            viewpoint: match session.look_through.clone() {
                Some(_) if session.follows_shots => Viewpoint::Opening,
                Some(id) => Viewpoint::Named(id),
                None => Viewpoint::Fixed(session.camera),
            },
            time_s: if form.is_sequence { form.from_s } else { session.time_s },
            frames: form.frames(),
            edits: session
                .previews
                .iter()
                .filter(|_| !form.is_sequence)
                .cloned()
                .chain(night)
                .collect(),
            mode: session.view_mode,
            quality: form.quality,
        };
        let (registry, document, mut engine) =
            (self.registry.clone(), editor.document().clone(), editor.new_engine());
        let bakes = editor.new_bakes();
        self.last_screenshot = Some(form.clone());
        self.jobs.start("Rendering".into(), self.wake(), move |progress| {
            let world = World::derive_all(&registry, &document, &mut engine);
            let outcome = shoot.take(
                Snapshot::new(&registry, &document, &world).with_bakes(&bakes),
                &mut |share| progress.report(share),
            );
            let what = shoot.frames.map_or_else(String::new, |(_, count)| {
                let link = if video::suffix_of(&shoot.out).is_some() { " to" } else { ", from" };
                format!("{}{link} ", counted(count as usize, "frame"))
            });
            Box::new(move |app| match outcome {
                Ok(()) => app.notices.report(vec![format!(
                    "Wrote {what}{}",
                    crate::pictures::frame_file(&shoot.out, 0, shoot.frames).display()
                )]),
                Err(error) => app.notices.error(error.context("Not rendered")),
            })
        });
    }
}

impl ScreenshotForm {
    fn frames(&self) -> Option<(f64, u32)> {
        self.is_sequence.then(|| (self.rate, frame_count(self.from_s, self.until_s, self.rate)))
    }

    pub fn move_to(&mut self, folder: &std::path::Path) {
        self.file = folder
            .join(typed_path(&self.file).file_name().unwrap_or_default())
            .display()
            .to_string();
    }

    fn picture_rows(&mut self, ui: &mut Ui) {
        property_row(ui, "Size", "Up to 16384 pixels a side", false, |ui| {
            widgets::number(ui, 90.0, "Width", "px", 100.0, &mut self.size.x);
            widgets::number(ui, 90.0, "Height", "px", 100.0, &mut self.size.y);
        });
        self.size = self.size.round().clamp(DVec2::ONE, DVec2::splat(MAX_SIDE.into()));
        property_row(ui, "", "", false, |ui| {
            for (label, size) in SIZES {
                ui.selectable_value(&mut self.size, size.into(), label);
            }
        });
        property_row(ui, "Quality", "Of shadows, edges and blur", false, |ui| {
            for quality in Quality::ALL {
                ui.selectable_value(&mut self.quality, quality, quality.title());
            }
        });
    }

    fn sequence_rows(&mut self, ui: &mut Ui) {
        property_row(ui, "Time", "One picture, or a numbered file for each frame", false, |ui| {
            ui.selectable_value(&mut self.is_sequence, false, "At the playhead");
            ui.selectable_value(&mut self.is_sequence, true, "Frame sequence");
        });
        if self.is_sequence {
            property_row(
                ui,
                &counted(frame_count(self.from_s, self.until_s, self.rate) as usize, "frame"),
                "From, until, and the rate",
                false,
                |ui| {
                    ui.horizontal(|ui| {
                        ui.weak("From ");
                        widgets::number(ui, 64.0, "From", "s", 1.0, &mut self.from_s);
                        ui.weak(" until ");
                        widgets::number(ui, 64.0, "Until", "s", 1.0, &mut self.until_s);
                        ui.weak(" at ");
                        widgets::number(ui, 70.0, "Rate", "fps", 1.0, &mut self.rate);
                    });
                },
            );
            self.rate = self.rate.clamp(0.01, 1000.0);
        }
    }

    /// Returns whether Browse was clicked.
    fn file_rows(&mut self, ui: &mut Ui) -> bool {
        property_row(ui, "Format", "", false, |ui| {
            let path = typed_path(&self.file);
            for suffix in ["png", "exr", "mp4", "webm"] {
                let is_on = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(suffix));
                if ui.selectable_label(is_on, suffix.to_uppercase()).clicked() {
                    self.file = path.with_extension(suffix).display().to_string();
                }
            }
        });
        property_row(ui, "File", "Its folder is made if it does not exist", false, |ui| {
            let field = egui::TextEdit::singleline(&mut self.file)
                .desired_width(ui.available_width() - theme::ROW);
            ui.add(field.margin(egui::Margin::symmetric(6, 4))).accessible_name("File");
            widgets::icon_button(ui, icons::ICON_FOLDER_OPEN, "Choose a folder…", false).clicked()
        })
    }
}
