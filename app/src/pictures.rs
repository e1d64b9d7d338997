//! Screenshots, frame sequences and videos, for the window and for `render`. Rows go to the file as they are
//! drawn, so the largest picture is never whole in memory.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Result, anyhow, bail};
use glam::UVec2;
use limelight_api::Snapshot;
use limelight_document::storage::failed_at;
use limelight_document::{Edit, Id, animate};
use limelight_formats::picture::{write_exr, write_png};
use limelight_music::Music;
use limelight_viewport::{
    Band, Gpu, GpuError, MAX_SIDE, Output, Quality, Renderer, Scene, ViewMode,
};
use limelight_world::Camera;

use crate::video::{self, Encoder, Track};

/// A whole band of the widest EXR is hundreds of megabytes, too much to copy.
const ROWS_AT_ONCE: usize = 64;
/// Ten hours at 30 frames a second.
pub const MOST_FRAMES: u32 = 1_080_000;

#[derive(Clone)]
pub enum Viewpoint {
    /// The camera of each frame's shot, or else the main one, or else a view of everything.
    Opening,
    Named(Id),
    Fixed(Camera),
}

#[derive(Clone)]
pub struct Shoot {
    /// Its suffix picks the format.
    pub out: PathBuf,
    pub size: UVec2,
    pub viewpoint: Viewpoint,
    pub time_s: f64,
    /// For a sequence: frames in each second, and how many in all.
    pub frames: Option<(f64, u32)>,
    /// Made after the curves, for these pictures only.
    pub edits: Vec<Edit>,
    pub mode: ViewMode,
    pub quality: Quality,
}

pub fn output_of(file: &Path) -> Result<Output, &'static str> {
    match file.extension().map(|suffix| suffix.to_string_lossy().to_lowercase()).as_deref() {
        _ if file.file_name().is_none() => Err("the picture needs a file name"),
        _ if video::suffix_of(file).is_some() => Ok(Output::Display),
        None | Some("png") => Ok(Output::Display),
        Some("exr") => Ok(Output::Luminance),
        _ => Err(
            "the name must end in .png or .exr for pictures, or in .mp4, .mov, .mkv or .webm for a video",
        ),
    }
}

/// How many frames lie between a time and a later one, which is itself left out.
pub fn frame_count(from_s: f64, until_s: f64, rate: f64) -> u32 {
    (((until_s - from_s) * rate - 1e-6).ceil() as u32).max(1)
}

/// In a sequence, `shot.png` gives `shot_0000.png` and on.
pub fn frame_file(out: &Path, frame: u32, frames: Option<(f64, u32)>) -> PathBuf {
    let Some((_, count)) = frames.filter(|_| video::suffix_of(out).is_none()) else {
        return out.to_owned();
    };
    let (mut name, digits) =
        (out.file_stem().unwrap_or_default().to_owned(), (count - 1).to_string().len().max(4));
    name.push(format!("_{frame:0digits$}."));
    name.push(out.extension().unwrap_or("png".as_ref()));
    out.with_file_name(name)
}

impl Shoot {
    /// The world must draw. `progress` is given the share that is done, and returns false to stop.
    pub fn take(&self, snapshot: Snapshot, progress: &mut dyn FnMut(f32) -> bool) -> Result<()> {
        let (rate, count) = self.frames.unwrap_or((1.0, 1));
        if let Some(problem) = snapshot.world.first_error() {
            bail!("{}", problem.message);
        } else if self.size.min_element() == 0 || self.size.max_element() > MAX_SIDE {
            bail!("a picture is from 1 to {MAX_SIDE} pixels a side");
        } else if count > MOST_FRAMES {
            bail!("a sequence has at most {MOST_FRAMES} frames");
        }
        let mut scene = self.scene(snapshot, self.time_s)?;
        let start = |_| Encoder::start(&self.out, self.size, (rate, count), self.track(snapshot));
        let mut encoder = video::suffix_of(&self.out).map(start).transpose()?;
        let mut renderer = Renderer::new(Gpu::headless()?);
        for frame in 0..count {
            if frame > 0 {
                scene = self.scene(snapshot, self.time_s + f64::from(frame) / rate)?;
            }
            let seen = |map: &_, batches: &mut _| snapshot.seen_from(map, batches);
            renderer.finish_cube_maps(&scene, self.size, self.quality, &seen)?;
            let mut progress = |share: f32| progress((frame as f32 + share) / count as f32);
            let Some(encoder) = &mut encoder else {
                self.write(
                    &mut renderer,
                    &scene,
                    &frame_file(&self.out, frame, self.frames),
                    &mut progress,
                )?;
                continue;
            };
            let mut sink = |band: Band| matches!(band, Band::Display(rows) if encoder.take(rows));
            match renderer.capture(&scene, self.size, self.quality, Output::Display, &mut sink) {
                Ok(()) if progress(1.0) => {}
                Ok(()) => bail!(GpuError::Cancelled),
                Err(GpuError::Cancelled) => break,
                Err(error) => bail!(error),
            }
        }
        encoder.map_or(Ok(()), |own| own.finish(&self.out))
    }

    fn track<'a>(&self, snapshot: Snapshot<'a>) -> Option<Track<'a>> {
        let music = snapshot.document.settings::<Music>();
        let file = music.file(snapshot.document).filter(|_| !music.muted)?.bytes();
        Some(Track { file, delay_s: music.start - self.time_s, gain: music.gain() })
    }

    fn scene(&self, snapshot: Snapshot, time_s: f64) -> Result<Scene> {
        let document = &animate::pose(snapshot.document, time_s).0.apply(&self.edits)?;
        let now = Snapshot { document, time_s, ..snapshot };
        let camera = match &self.viewpoint {
            Viewpoint::Opening => now.opening_camera(self.size.x as f32 / self.size.y as f32),
            Viewpoint::Named(id) => now
                .camera(id)
                .ok_or_else(|| anyhow!("there is no camera `{id}`; `get cameras` lists them"))?,
            Viewpoint::Fixed(camera) => *camera,
        };
        let mut scene = now.scene_in(camera, self.mode);
        now.reflect(&snapshot.document.apply(&self.edits)?, &mut scene);
        Ok(scene)
    }

    /// A picture that fails, or is stopped, leaves whatever file was there.
    fn write(
        &self,
        renderer: &mut Renderer,
        scene: &Scene,
        path: &Path,
        progress: &mut dyn FnMut(f32) -> bool,
    ) -> Result<()> {
        let (output, size) =
            (output_of(path).map_err(|cause| anyhow!(cause))?, self.size.to_array());
        let draft = path.with_file_name(format!(".limelight-{}.tmp", std::process::id()));
        let create =
            || path.parent().map(fs::create_dir_all).transpose().and_then(|_| File::create(&draft));
        let mut file = BufWriter::new(create().map_err(failed_at(path))?);
        let ((display, display_bands), (luminance, luminance_bands)) =
            (mpsc::sync_channel(0), mpsc::sync_channel(0));
        let (drawn, written) = std::thread::scope(|scope| {
            let writer = scope.spawn(move || {
                match output {
                    Output::Display => write_png(&mut file, size, display_bands.into_iter()),
                    Output::Luminance => write_exr(&mut file, size, luminance_bands.into_iter()),
                }?;
                std::io::Write::flush(&mut file)
            });
            let mut pixels = 0;
            let mut sink = move |band: Band| {
                let step = ROWS_AT_ONCE * size[0] as usize;
                let (count, is_taken) = match band {
                    Band::Display(rows) => (
                        rows.len(),
                        rows.chunks(step).all(|rows| display.send(rows.to_vec()).is_ok()),
                    ),
                    Band::Luminance(rows) => (
                        rows.len(),
                        rows.chunks(step).all(|rows| luminance.send(rows.to_vec()).is_ok()),
                    ),
                };
                pixels += count;
                is_taken && progress(pixels as f32 / self.size.element_product() as f32)
            };
            let drawn = renderer.capture(scene, self.size, self.quality, output, &mut sink);
            drop(sink);
            (
                drawn,
                writer.join().unwrap_or_else(|_| Err(std::io::Error::other("the encoder failed"))),
            )
        });
        let outcome = match drawn {
            // A writer that fails stops the drawing, so its own error is the cause.
            Ok(()) | Err(GpuError::Cancelled) => written
                .and_then(|()| fs::rename(&draft, path))
                .map_err(|error| failed_at(path)(error).into()),
            Err(error) => Err(error.into()),
        };
        let _ = fs::remove_file(&draft);
        outcome
    }
}
