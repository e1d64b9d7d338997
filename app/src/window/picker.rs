//! Choosing files and folders: the system's dialog where there is one, or else our own browser.

use std::future::Future;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use egui::Key;
use limelight_api::widgets::{self, Row};
use limelight_api::{icons, import, theme};
use limelight_document::Id;
use limelight_document::storage::PROJECT_FILE;

use super::App;
use super::dialogs::{Dialog, buttons, modal};
use super::export_form::ExportForm;
use super::files::Intent;

/// With no portal and no zenity, Linux answers as if cancelled, only sooner than a person could.
const TOO_QUICK: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub enum Purpose {
    Open,
    /// With what to do afterwards.
    SaveAs(Option<Intent>),
    Import(Option<import::Kind>),
    Relink(Id),
    ExportFolder(ExportForm),
    ScreenshotFolder(super::screenshot::ScreenshotForm),
}

impl Purpose {
    /// The title, and the word on the button.
    fn words(&self) -> (String, &'static str) {
        let (title, verb) = match self {
            Self::Open => ("Open a project folder", "Open"),
            Self::SaveAs(_) => ("Save as a new project folder", "Save"),
            Self::Import(None) => ("Import a map, a model or another file", "Import"),
            Self::Import(_) => ("Import assets, or a folder of models", "Import"),
            Self::ScreenshotFolder(_) => ("Choose a folder for the picture", "Choose"),
            Self::Relink(id) => {
                return (format!("Choose a file for {}", id.replace(':', "/")), "Use it");
            }
            Self::ExportFolder(_) => ("Choose a folder to export to", "Choose"),
        };
        (title.into(), verb)
    }

    fn wants_files(&self) -> bool {
        matches!(self, Self::Import(_) | Self::Relink(_))
    }
}

pub struct Browser {
    purpose: Purpose,
    typed: String,
    /// The folder on show, and its entries, each with whether it is a folder.
    listing: (PathBuf, Vec<(bool, String)>),
    is_new: bool,
}

/// A path as people type or paste it: perhaps quoted, starting with `~`, or whole after the folder that was there.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let path = Path::new(text.rfind("//").filter(|&at| at > 0).map_or(text, |at| &text[at + 1..]));
    path.strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

fn list(folder: &Path, with_files: bool) -> Vec<(bool, String)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries
        .map(|entry| (entry.path().is_dir(), entry.file_name().to_string_lossy().into_owned()))
        .collect();
    entries.retain(|(is_folder, name)| !name.starts_with('.') && (*is_folder || with_files));
    entries.sort_by_key(|(is_folder, name)| (!is_folder, name.to_lowercase()));
    entries
}

impl App {
    pub(super) fn pick(&mut self, purpose: Purpose) {
        let recent = self
            .preferences
            .recent
            .first()
            .and_then(|root| root.parent())
            .filter(|folder| folder.is_dir());
        let folder = self
            .last_folder
            .clone()
            .or(recent.map(PathBuf::from))
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default();
        if self.preferences.own_file_browser || self.has_no_system_dialog {
            let name = if matches!(purpose, Purpose::SaveAs(_)) { "untitled" } else { "" };
            let typed = folder.join(name).display().to_string();
            self.dialog = Some(Dialog::Browser(Browser {
                purpose,
                typed,
                listing: Default::default(),
                is_new: true,
            }));
            return;
        }
        let dialog = rfd::AsyncFileDialog::new().set_title(purpose.words().0).set_directory(folder);
        fn one(
            answer: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
        ) -> Pin<Box<dyn Future<Output = Option<Vec<rfd::FileHandle>>> + Send>> {
            Box::pin(async { Some(vec![answer.await?]) })
        }
        let answer = match purpose {
            Purpose::Import(_) => Box::pin(dialog.pick_files()),
            Purpose::Relink(_) => one(dialog.pick_file()),
            Purpose::SaveAs(_) => one(dialog.set_file_name("untitled").save_file()),
            Purpose::Open | Purpose::ExportFolder(_) | Purpose::ScreenshotFolder(_) => {
                one(dialog.pick_folder())
            }
        };
        self.jobs.start("Waiting for the file dialog".into(), self.wake(), move |_| {
            let start = Instant::now();
            let paths: Vec<PathBuf> = pollster::block_on(answer)
                .iter()
                .flatten()
                .map(|file| file.path().to_owned())
                .collect();
            let is_missing = paths.is_empty() && start.elapsed() < TOO_QUICK;
            Box::new(move |app| {
                app.has_no_system_dialog = is_missing;
                if is_missing { app.pick(purpose) } else { app.picked(purpose, paths) }
            })
        });
    }

    /// No paths means that it was cancelled.
    fn picked(&mut self, purpose: Purpose, paths: Vec<PathBuf>) {
        self.last_folder = paths
            .first()
            .and_then(|path| path.parent())
            .filter(|folder| folder.is_dir())
            .map(PathBuf::from)
            .or(self.last_folder.take());
        match (purpose, paths.first()) {
            (Purpose::ExportFolder(mut form), folder) => {
                form.folder = folder.map_or(form.folder, |folder| folder.display().to_string());
                self.dialog = Some(Dialog::Export(form));
            }
            (Purpose::ScreenshotFolder(mut form), folder) => {
                folder.inspect(|folder| form.move_to(folder));
                self.dialog = Some(Dialog::Screenshot(form));
            }
            (_, None) => {}
            (Purpose::Open, Some(folder)) => self.intend(Intent::Open(folder.clone())),
            (Purpose::SaveAs(then), Some(folder)) => self.save_as(folder, then),
            (Purpose::Import(kind), _) => {
                self.import(paths, import::Options { kind, ..Default::default() })
            }
            (Purpose::Relink(id), _) => {
                self.import(paths, import::Options { replaces: Some(id), ..Default::default() })
            }
        }
    }

    /// Returns whether it stays open.
    pub(super) fn browse(&mut self, browser: &mut Browser) -> bool {
        let (title, verb) = browser.purpose.words();
        let (mut choice, mut takes_folder) = (None, false);
        let dismissed = modal(&self.ctx, &title, 560.0, |ui| {
            let entered = browser.path_field(ui);
            let opened = browser.entries(ui);
            choice = buttons(ui, &[verb, "Cancel"]);
            // Enter goes into a folder, and only the button imports it whole.
            takes_folder = choice.is_some() && matches!(browser.purpose, Purpose::Import(_));
            choice = choice.or((entered || opened).then_some(verb));
        });
        let path = typed_path(&browser.typed);
        if choice == Some(verb)
            && (browser.purpose.wants_files() && path.is_dir() && !takes_folder
                || path.as_os_str().is_empty())
        {
            browser.is_new = true;
            return true;
        }
        if choice.is_some() || dismissed {
            self.picked(
                browser.purpose.clone(),
                (choice == Some(verb)).then_some(path).into_iter().collect(),
            );
        }
        choice.is_none() && !dismissed
    }
}

impl Browser {
    /// Returns whether Enter was pressed.
    fn path_field(&mut self, ui: &mut egui::Ui) -> bool {
        ui.horizontal(|ui| {
            let up = widgets::icon_button(ui, icons::ICON_ARROW_UPWARD, "Up one folder", false)
                .clicked();
            if let Some(parent) = self.listing.0.parent().filter(|_| up) {
                self.typed = parent.display().to_string();
            }
            let field = egui::TextEdit::singleline(&mut self.typed)
                .desired_width(f32::INFINITY)
                .margin(egui::Margin::symmetric(6, 4));
            let response = ui.add(field).accessible_name("Path");
            if std::mem::take(&mut self.is_new) {
                response.request_focus();
            }
            response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        })
        .inner
    }

    /// Returns whether a file or a project was double-clicked.
    fn entries(&mut self, ui: &mut egui::Ui) -> bool {
        let path = typed_path(&self.typed);
        let is_project = |folder: &Path| {
            matches!(self.purpose, Purpose::Open) && folder.join(PROJECT_FILE).exists()
        };
        let folder = path
            .ancestors()
            .find(|folder| folder.is_dir() && !is_project(folder))
            .unwrap_or(Path::new("."));
        if self.listing.0 != folder {
            self.listing = (folder.to_owned(), list(folder, self.purpose.wants_files()));
        }
        let mut opened = false;
        egui::Frame::new().fill(theme::BACKDROP).corner_radius(theme::RADIUS).show(ui, |ui| {
            ui.set_height(11.0 * theme::ROW);
            ui.spacing_mut().item_spacing.y = 0.0;
            egui::ScrollArea::vertical().id_salt(folder).auto_shrink(false).show_rows(
                ui,
                theme::ROW,
                self.listing.1.len(),
                |ui, rows| {
                    for (is_folder, name) in &self.listing.1[rows] {
                        let entry = folder.join(name);
                        let icon = Some(if *is_folder {
                            icons::ICON_FOLDER
                        } else {
                            icons::ICON_DESCRIPTION
                        });
                        let detail =
                            if is_project(&entry) { "Project".into() } else { String::new() };
                        let response = widgets::list_row(
                            ui,
                            &Row {
                                icon,
                                label: name.clone(),
                                detail,
                                marked: true,
                                ..Row::default()
                            },
                            entry == path,
                        );
                        if response.clicked() {
                            opened = response.double_clicked() && entry == path;
                            self.typed = entry.display().to_string();
                        }
                    }
                },
            );
        });
        opened
    }
}
