//! New, open, save, import and export.

use std::path::{Path, PathBuf};

use egui::{Align2, Ui, ViewportCommand};
use limelight_api::{Snapshot, counted, export, import, theme};
use limelight_document::sections::{Source, SourceKind};
use limelight_document::storage::PROJECT_FILE;
use limelight_document::{Edit, Id};

use super::App;
use super::dialogs::{Dialog, ImportForm};
use super::export_form::ExportForm;
use super::picker::Purpose;
use crate::editor::Editor;

/// Something that replaces the open project, and so may have to ask first.
#[derive(Clone)]
pub enum Intent {
    /// With the index of a sample.
    New(Option<usize>),
    Open(PathBuf),
    Close,
    Quit,
}

impl App {
    pub(super) fn intend(&mut self, intent: Intent) {
        if self.editor.as_ref().is_some_and(Editor::has_unsaved_work) {
            self.dialog = Some(Dialog::Unsaved(intent));
        } else {
            self.carry_out(intent);
        }
    }

    pub(super) fn carry_out(&mut self, intent: Intent) {
        let registry = self.registry.clone();
        let editor = match &intent {
            Intent::New(sample) => {
                let document = registry.new_document(sample.map(|index| &registry.samples[index]));
                Some(Editor::new(registry, document, &self.home, self.wake()))
            }
            Intent::Open(path) => match Editor::open(registry, project_folder(path), self.wake()) {
                Ok(editor) => Some(editor),
                Err(error) => return self.notices.error(error),
            },
            Intent::Close | Intent::Quit => None,
        };
        (self.first_look, self.export_folder, self.last_screenshot) =
            (editor.is_some(), None, None);
        std::mem::replace(&mut self.editor, editor).into_iter().for_each(Editor::close);
        self.jobs.retain(|_, _| false);
        self.dock.renew_panels(&self.registry);
        self.note_recent();
        self.ctx.request_repaint();
        if matches!(intent, Intent::Quit) {
            self.ctx.send_viewport_cmd_to(egui::ViewportId::ROOT, ViewportCommand::Close);
        }
    }

    fn note_recent(&mut self) {
        if let Some(root) = self.editor.as_ref().and_then(Editor::root) {
            self.preferences.note_recent(root);
            self.preferences.save(&self.home);
        }
    }

    pub(super) fn save(&mut self, then: Option<Intent>) {
        match self.editor.as_mut().filter(|editor| editor.root().is_some()).map(Editor::save) {
            None => self.pick(Purpose::SaveAs(then)),
            Some(Ok(true)) => self.saved(then),
            Some(Ok(false)) => {}
            Some(Err(error)) => self.notices.error(error.context("Not saved")),
        }
    }

    pub(super) fn save_as(&mut self, root: &Path, then: Option<Intent>) {
        let Some(editor) = &mut self.editor else { return };
        if editor.root() == Some(root) {
            return self.save(then);
        }
        match editor.save_as(root) {
            Ok(()) => self.saved(then),
            Err(error) => self.notices.error(error.context("Not saved")),
        }
    }

    fn saved(&mut self, then: Option<Intent>) {
        self.notices.report(
            self.editor
                .iter()
                .filter_map(Editor::root)
                .map(|root| format!("Saved {}", root.display()))
                .collect(),
        );
        self.note_recent();
        then.into_iter().for_each(|intent| self.carry_out(intent));
    }

    pub(super) fn import(&mut self, files: Vec<PathBuf>, options: import::Options) {
        if self.editor.is_none() {
            self.carry_out(Intent::New(None));
        }
        let Some(editor) = &self.editor else { return };
        let (registry, document, root) =
            (self.registry.clone(), editor.document().clone(), editor.root().map(PathBuf::from));
        // The origin of a map or a survey may be far away, or underground.
        let has_land = document.records::<Source>().any(|(_, own)| own.kind != SourceKind::Asset);
        let spot = has_land.then(|| editor.snapshot().ground_in_view(editor.camera()));
        let options = import::Options { cache: Some(editor.cache()), spot, ..options };
        let name = match &files[..] {
            [file] => file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            _ => counted(files.len(), "file"),
        };
        self.jobs.start(format!("Importing {name}"), self.wake(), move |_| {
            let imported =
                import::import_all(&registry, &document, root.as_deref(), &files, &options);
            Box::new(move |app| {
                let Some(editor) = &mut app.editor else { return };
                match imported {
                    // Another import has fixed the origin meanwhile, so this one must be projected again.
                    _ if editor.document().get("project/geo") != document.get("project/geo") => {
                        app.import(files, options)
                    }
                    Ok(imported) => {
                        let is_placed = imported
                            .edits
                            .iter()
                            .any(|edit| matches!(edit, Edit::Put { section: "instances", .. }));
                        let is_first_map = editor
                            .document()
                            .records::<Source>()
                            .all(|(_, source)| source.kind != SourceKind::Map)
                            && imported.edits.iter().any(|edit| edit.path() == "project/geo");
                        app.first_look |=
                            (is_placed || is_first_map) && editor.world().bounds().is_empty();
                        let placed = imported
                            .edits
                            .iter()
                            .map(Edit::path)
                            .filter(|path| path.starts_with("instances/"));
                        if is_placed && options.replaces.is_none() {
                            editor.session.selection.set(placed);
                        }
                        editor.history.commit();
                        let verb = match &options.replaces {
                            Some(old) if imported.path != format!("sources/{old}") => {
                                let new = imported.path.replacen("sources/", "assets/", 1);
                                let was_selected =
                                    editor.session.selection.contains(&format!("assets/{old}"));
                                editor.session.selection.extend(was_selected.then_some(new));
                                format!("Replace {old} with")
                            }
                            _ => "Import".into(),
                        };
                        editor.note_original(options.replaces, None);
                        match editor.edit(&format!("{verb} {name}"), imported.edits) {
                            Ok(()) => app.notices.imported(imported.report),
                            Err(error) => app.notices.error(error),
                        }
                        editor.history.commit();
                        editor.publish();
                    }
                    Err(error)
                        if error.fault.cause.contains("CRS")
                            || error.fault.cause.contains("--crs") =>
                    {
                        app.dialog = Some(Dialog::Import(ImportForm {
                            files,
                            options,
                            error: error.to_string(),
                        }));
                    }
                    Err(error) => {
                        app.notices.error(format!("Not imported: {error}"));
                        editor.note_original(options.replaces, Some(error));
                    }
                }
            })
        });
    }

    pub(super) fn reimport(&mut self, id: Id) {
        let original = self
            .editor
            .as_ref()
            .and_then(|editor| import::original_of(editor.root(), editor.document().record(&id)?));
        original.into_iter().for_each(|file| {
            self.import(
                vec![import::resolved(&file)],
                import::Options { replaces: Some(id.clone()), ..Default::default() },
            )
        });
    }

    pub(super) fn ask_export(&mut self) {
        self.dialog = self.editor.as_ref().map(|editor| {
            Dialog::Export(ExportForm::new(
                editor,
                self.export_folder.as_deref(),
                self.export_engine,
            ))
        });
    }

    pub(super) fn export(&mut self, names: Vec<String>, options: export::Options, out: PathBuf) {
        let Some(editor) = &self.editor else { return };
        if let Some(error) = editor.broken_file(&names) {
            return self.notices.error(format!("Not exported: {error}"));
        }
        let (registry, document, mut engine) =
            (self.registry.clone(), editor.document().clone(), editor.new_engine());
        let bakes = editor.new_bakes();
        (self.export_folder, self.export_engine) = (Some(out.clone()), options.engine);
        self.jobs.start("Exporting".into(), self.wake(), move |progress| {
            let world = export::derive(&registry, &document, &mut engine, &names, &bakes);
            let snapshot = Snapshot::new(&registry, &document, &world).with_bakes(&bakes);
            let written = if progress.is_cancelled() {
                Ok(Vec::new())
            } else {
                export::export(snapshot, &names, &options, &out, &mut |share| {
                    progress.report(share)
                })
            };
            let faults = limelight_lightgrid::faults(snapshot)
                .into_iter()
                .map(|own| format!("warning: {own}"));
            Box::new(move |app| match written {
                Ok(files) => {
                    let done =
                        format!("Exported {} to {}", counted(files.len(), "file"), out.display());
                    let note =
                        export::engine_note(&options, &files).map(|note| format!("note: {note}"));
                    app.notices.report([done].into_iter().chain(faults).chain(note).collect())
                }
                Err(error) => app.notices.error(format!("Not exported: {error}")),
            })
        });
    }

    /// A project is opened, and anything else imported.
    pub(super) fn dropped_files(&mut self, ui: &Ui) {
        let (hovering, files): (_, Vec<PathBuf>) = ui.input(|input| {
            (
                !input.raw.hovered_files.is_empty(),
                input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect(),
            )
        });
        if hovering {
            let (painter, rect) = (
                ui.ctx().layer_painter(egui::LayerId::new(
                    egui::Order::Foreground,
                    egui::Id::unique("drop"),
                )),
                ui.ctx().content_rect(),
            );
            painter.rect_filled(rect, 0, theme::SCRIM);
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                "Drop to import",
                theme::bold(22.0),
                theme::ACCENT,
            );
        }
        match &files[..] {
            [] => {}
            [path] if path.join(PROJECT_FILE).exists() || path.ends_with(PROJECT_FILE) => {
                self.intend(Intent::Open(path.clone()))
            }
            _ => self.import(files, import::Options::default()),
        }
    }
}

fn project_folder(path: &Path) -> &Path {
    path.parent().filter(|_| path.ends_with(PROJECT_FILE)).unwrap_or(path)
}
