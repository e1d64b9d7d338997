//! Opening the window, and opening it again with the same work in it when the graphics device is lost.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use limelight_api::{Registry, Workspace};
use limelight_document::storage::Store;

use super::{App, Options, Shell, start};
use crate::editor::Editor;

const HEADLESS: &str = "Every command but `play` works without one. See `limelight --help`.";
/// It gives up after this many windows in a row have each lasted less than that long. After a panic,
/// one try is spent on clearing the event loop.
const MOST_RETRIES: u32 = 6;
const HEALTHY: Duration = Duration::from_secs(20);

/// What is carried from a window whose device was lost to the next.
pub struct Rescued {
    pub cause: String,
    editor: Option<Editor>,
    workspace: Workspace,
}

pub type Rescue = Rc<Cell<Option<Rescued>>>;

/// Returns when the window is closed.
pub fn run(registry: fn() -> Registry, mut dir: Option<PathBuf>) -> Result<()> {
    dir.as_ref().map(|dir| Store::open(dir, registry().schema().clone())).transpose()?;
    if !has_display() {
        bail!("there is no display, so the editor cannot open.\n{HEADLESS}");
    }
    let data = directories::ProjectDirs::from("", "", "Limelight")
        .map(|folders| folders.data_dir().to_owned());
    let home = std::env::var_os("LIMELIGHT_HOME")
        .map(PathBuf::from)
        .or(data)
        .unwrap_or_else(|| std::env::temp_dir().join("limelight"));
    let (rescue, mut retries) = (Rescue::default(), 0);
    loop {
        let (options, start) = (
            Options { dir: dir.take(), home: home.clone(), rescue: rescue.clone() },
            Instant::now(),
        );
        let create: eframe::AppCreator =
            Box::new(|creation| Ok(Box::new(Shell::new(creation, registry(), options))));
        // Drawing the interface on a lost device can panic before the loss is seen.
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            eframe::run_native("Limelight", native_options(), create)
        }));
        let Some(rescued) = rescue.take() else {
            let outcome = outcome.unwrap_or_else(|panic| resume_unwind(panic));
            return outcome.map_err(|error| anyhow!("the editor needs a display and a graphics adapter, and could not open: {error}\n{HEADLESS}"));
        };
        retries = if start.elapsed() < HEALTHY { retries + 1 } else { 1 };
        if retries > MOST_RETRIES {
            rescued.editor.into_iter().for_each(Editor::abandon);
            bail!(
                "the graphics device was lost ({}), and does not come back. Unsaved work is kept, and is offered when you next open the project.",
                rescued.cause
            );
        }
        rescue.set(Some(rescued));
    }
}

pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(all(unix, not(target_os = "macos")))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

pub fn native_options() -> eframe::NativeOptions {
    let mut setup = eframe::egui_wgpu::WgpuSetupCreateNew::without_display_handle();
    setup.device_descriptor = Arc::new(limelight_viewport::device_descriptor);
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("limelight")
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([900.0, 540.0]);
    let mut native =
        eframe::NativeOptions { viewport: viewport.with_icon(start::icon()), ..Default::default() };
    // The interface has no gradients, and the picture has its own dither.
    native.dithering = false;
    native.wgpu_options.wgpu_setup = setup.into();
    native
}

impl App {
    pub fn gpu(&self) -> Option<&limelight_viewport::Gpu> {
        self.gpu.as_ref()
    }

    /// Returns whether the device is lost, in which case the work has been handed on.
    pub(super) fn check_device(&mut self) -> bool {
        match self.gpu.as_ref().and_then(limelight_viewport::Gpu::failure) {
            Some(limelight_viewport::GpuFailure::Lost(cause)) => {
                let editor = self.editor.take().or_else(|| self.rescue.take()?.editor);
                self.rescue.set(Some(Rescued { cause, editor, workspace: self.dock.workspace }));
                return true;
            }
            Some(limelight_viewport::GpuFailure::Error(cause)) => {
                self.notices.error(format!("The picture may be wrong: {cause}"))
            }
            None => {}
        }
        false
    }

    pub(super) fn resume(&mut self, Rescued { cause, editor, workspace }: Rescued) {
        (self.editor, self.dock.workspace) = (editor, workspace);
        let wake = self.wake();
        self.editor.iter_mut().for_each(|editor| editor.move_to_window(wake.clone()));
        self.dock.renew_panels(&self.registry);
        self.notices.error(format!("The graphics device was lost ({cause}), so the window was opened again.\nYour work and its undo history are as you left them."));
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.check_device();
    }
}
