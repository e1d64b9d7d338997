//! Video files, which `ffmpeg` encodes from frames that are piped to it.

use std::ffi::OsString;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use glam::UVec2;
use limelight_document::storage::failed_at;

pub const SUFFIXES: [&str; 4] = ["mp4", "mov", "mkv", "webm"];
/// Most encoders want even sides, and players take untagged colour for another standard.
const FILTER: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";
const QUALITY: &str =
    "-crf 17 -b:v 0 -b:a 192k -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

pub fn suffix_of(file: &Path) -> Option<&'static str> {
    SUFFIXES
        .into_iter()
        .find(|own| file.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case(own)))
}

/// What is heard with the frames.
pub struct Track<'a> {
    pub file: &'a [u8],
    /// From the first frame to the start of the song, which may be before it.
    pub delay_s: f64,
    pub gain: f32,
}

/// Until it is finished, whatever file was there stays.
pub struct Encoder {
    ffmpeg: Child,
    complaints: std::fs::File,
    /// Beside the file, so that the draft can be renamed. Only names of our own are given to `ffmpeg`.
    folder: tempfile::TempDir,
    draft: String,
}

impl Encoder {
    pub fn start(
        out: &Path,
        size: UVec2,
        (rate, count): (f64, u32),
        track: Option<Track>,
    ) -> Result<Self> {
        let beside = out.parent().filter(|own| *own != Path::new("")).unwrap_or(".".as_ref());
        let made = std::fs::create_dir_all(beside)
            .and_then(|()| tempfile::Builder::new().prefix(".limelight-").tempdir_in(beside));
        let (folder, draft) = (
            made.map_err(failed_at(out))?,
            format!("draft.{}", suffix_of(out).unwrap_or_default()),
        );
        let mut line = format!(
            "-v error -f rawvideo -pixel_format rgb24 -video_size {}x{} -framerate {rate} -i pipe:0",
            size.x, size.y
        );
        if let Some(Track { file, delay_s, gain }) = track {
            std::fs::write(folder.path().join("song"), file).map_err(failed_at(out))?;
            let (cut_s, wait_ms) = ((-delay_s).max(0.0), (delay_s.max(0.0) * 1e3).round());
            line += &format!(
                " -i song -map 0:v -map 1:a -af atrim=start={cut_s},asetpts=PTS-STARTPTS,adelay={wait_ms}:all=1,volume={gain},apad"
            );
        }
        line += &format!(" -vf {FILTER} {QUALITY} -t {} {draft}", f64::from(count) / rate);
        let complaints = tempfile::tempfile_in(folder.path()).map_err(failed_at(out))?;
        let spawned = Command::new(program()?)
            .args(line.split(' '))
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone()?)
            .spawn();
        Ok(Self { ffmpeg: spawned.context("ffmpeg did not start")?, complaints, folder, draft })
    }

    /// Returns false if it has stopped, and [`Self::finish`] then says why.
    pub fn take(&mut self, pixels: &[[u8; 3]]) -> bool {
        self.ffmpeg.stdin.as_mut().is_some_and(|pipe| pipe.write_all(pixels.as_flattened()).is_ok())
    }

    pub fn finish(mut self, out: &Path) -> Result<()> {
        if !self.ffmpeg.wait()?.success() {
            let mut said = Vec::new();
            self.complaints.rewind().and_then(|()| self.complaints.read_to_end(&mut said))?;
            bail!(
                "ffmpeg could not write {}: {}",
                out.display(),
                String::from_utf8_lossy(&said).trim()
            );
        }
        Ok(std::fs::rename(self.folder.path().join(&self.draft), out).map_err(failed_at(out))?)
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}

/// Only from folders that the path names in full, so that a project cannot bring its own.
pub fn program() -> Result<OsString> {
    let (path, name) = (
        std::env::var_os("PATH").unwrap_or_default(),
        format!("ffmpeg{}", std::env::consts::EXE_SUFFIX),
    );
    let found = std::env::split_paths(&path)
        .map(|folder| folder.join(&name))
        .find(|own| own.is_absolute() && own.is_file());
    found.map(Into::into).ok_or_else(|| anyhow!("video needs ffmpeg, which is not on the PATH; install it, or render a sequence of PNG frames"))
}
