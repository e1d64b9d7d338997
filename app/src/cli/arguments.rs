use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use glam::{UVec2, Vec3};
use limelight_api::export::Engine;
use limelight_api::import::Kind;
use limelight_derive::Tile;
use limelight_document::sections::Units;
use limelight_lightgrid::bake::{Choice, Shard};
use limelight_rocket::server::{Options, parse_origin};
use limelight_viewport::{Quality, ViewMode};
use limelight_world::Preset;

use super::values;

/// An editor for game and demo artists. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "limelight", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    /// The project to open. Without it, the start screen
    pub dir: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a project
    New {
        dir: PathBuf,
        /// Start from a sample
        #[arg(long)]
        sample: Option<String>,
    },
    /// Import maps, surveys, models, prefabs, textures, shaders, LUTs, IES files, curves, Rocket files, songs
    /// and MIDI, or a folder of models, luminaires or Rocket tracks
    Import {
        dir: PathBuf,
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// For a model or a prefab: scene places it, prefab makes a prefab of it, and asset only adds
        /// it. Every map is shapes. Terrain takes a mesh, a PNG or a table as the height of the ground.
        /// Branch makes a card of a model
        #[arg(long = "as", value_parser = values::kind)]
        kind: Option<Kind>,
        /// Put the file in the place of this one, such as sources/hero.obj, keeping all that uses it
        #[arg(long, value_name = "SOURCE")]
        replace: Option<String>,
        /// The files' coordinate system, EPSG:n or local, in place of the one they state or imply
        #[arg(long)]
        crs: Option<String>,
        /// The unit of local coordinates, or of a model's numbers: m, cm, mm, ft, us-ft or in
        #[arg(long, value_parser = values::units)]
        units: Option<Units>,
        /// The size in metres of the grid that a scan or a terrain mesh goes into, or of a
        /// heightmap's pixels
        #[arg(long, value_name = "METRES")]
        cell: Option<f64>,
    },
    /// Print the value at a path as JSON, or with no path all that the artist decided
    Get { dir: PathBuf, path: Option<String> },
    /// Set a field, or a record, whose missing fields take their defaults
    Set {
        dir: PathBuf,
        path: String,
        #[arg(allow_hyphen_values = true)]
        json: String,
    },
    /// Remove a record, reset a field, or clear an override
    Unset { dir: PathBuf, path: String },
    /// Make many edits, all or nothing: [{"set": PATH, "value": JSON}, {"unset": PATH}]
    Apply {
        dir: PathBuf,
        /// A JSON file, or - for standard input
        edits: PathBuf,
    },
    /// Make an edit that takes working out, such as simplifying a curve. Alone, it lists them
    Do {
        #[arg(requires = "operation")]
        dir: Option<PathBuf>,
        operation: Option<String>,
        /// Its arguments, as a JSON object
        #[arg(default_value = "{}")]
        json: String,
    },
    /// List problems, and fail if there is an error or a warning
    Check {
        dir: PathBuf,
        /// Print them as JSON, with the edits that would fix them
        #[arg(long)]
        json: bool,
        /// Fail if more than this many square metres of street are under their minimum lux
        #[arg(long, value_name = "M2")]
        max_dark: Option<u32>,
    },
    /// Write files for an engine
    Export {
        dir: PathBuf,
        /// Without these, all that the project has but cubemaps
        what: Vec<String>,
        /// The folder to write to
        #[arg(long)]
        out: PathBuf,
        /// Only these tiles, such as E1N1,E2N1
        #[arg(long, value_delimiter = ',')]
        tiles: Vec<Tile>,
        /// The side of images, in pixels
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..=16384))]
        size: Option<u32>,
        /// Bits in a pixel of the mow image
        #[arg(long, value_parser = ["8", "16"])]
        bits: Option<String>,
        /// Also write the lamps and probes for godot, unity, unreal or blender
        #[arg(long, value_name = "NAME", value_parser = values::engine)]
        engine: Option<Engine>,
    },
    /// Bake what is missing or stale of the light grid, into the project's baked/
    Bake(Bake),
    /// Bake on a Slurm cluster, as a job array of shards, and wait for it
    Farm(Farm),
    /// Draw a picture, a sequence or a video. It needs a graphics adapter, but no display
    Render(Render),
    /// Show the shots with the music, full screen
    ///
    /// Space pauses, the arrows skip 5 s, Home starts again, F11 leaves or fills the screen, and Escape ends it.
    Play(Play),
    /// Print values as one JSON array
    Sample {
        dir: PathBuf,
        #[command(subcommand)]
        what: Sampled,
    },
    /// Run the Rocket server with no window, saving the tracks and keys that demos make
    ///
    /// It takes these on standard input, one a line: play, pause, row N, time SECONDS, save (which
    /// has demos write their .track files), clients and quit.
    Serve(Serve),
    /// Print the JSON Schema of each section's records
    Schema {
        /// Print that of a whole file of this section instead, such as prefabs or instances
        section: Option<String>,
    },
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct BakeOrder {
    pub dir: PathBuf,
    /// noon, sunset, overcast or night; it may be repeated. Without it, those ticked in light_grid: all four
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = values::preset)]
    pub preset: Vec<Preset>,
    /// draft, default or final. Without it, light_grid/quality
    #[arg(long, value_parser = values::bake_quality)]
    pub quality: Option<limelight_bake::Quality>,
    /// Only these tiles, such as E1N1,E2N1
    #[arg(long, value_delimiter = ',')]
    pub tiles: Vec<Tile>,
    /// cpu, gpu, or auto, which takes the GPU if there is a hardware adapter
    #[arg(long, default_value = "auto", value_parser = values::device)]
    pub device: Choice,
}

#[derive(Args)]
pub struct Bake {
    #[command(flatten)]
    pub order: BakeOrder,
    /// Bake only part I of N, split by estimated cost. I runs from 1 to N, or from 0 to N - 1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Bake what is up to date too
    #[arg(long)]
    pub force: bool,
    /// Print each tile's volumes and an estimate of the time as JSON, and bake nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Farm {
    #[command(flatten)]
    pub order: BakeOrder,
    /// How many tasks to split the bake into. Without it, one for every four tiles, up to 1,000
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MOST)))]
    pub shards: Option<u32>,
    /// How often the shards that fail are submitted again
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub retries: u32,
    /// The limelight that the nodes run. Without it, this one, at the same path
    #[arg(long, value_name = "PATH")]
    pub program: Option<PathBuf>,
    /// Print the job's id once it is submitted, and do not wait for it
    #[arg(long)]
    pub no_wait: bool,
    /// Options for sbatch, after two dashes: -- --partition=render --cpus-per-task=16
    #[arg(last = true, value_name = "SBATCH OPTION")]
    pub sbatch: Vec<String>,
}

#[derive(Args)]
pub struct Render {
    pub dir: PathBuf,
    /// The file to write: PNG, EXR for luminance in cd/m², or with ffmpeg MP4, MOV, MKV or WebM
    #[arg(long, value_parser = values::picture_file)]
    pub out: PathBuf,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: UVec2,
    /// The time in seconds, or that of the first frame
    #[arg(long, default_value = "0", allow_hyphen_values = true, value_parser = values::finite)]
    pub time: f64,
    /// One of the project's cameras. Without it, the shots, or else the main one, or else a view of everything
    #[arg(long, value_name = "ID", conflicts_with_all = ["eye", "target"])]
    pub camera: Option<String>,
    /// Where to look from
    #[arg(long, value_name = "X,Y,Z", requires = "target", allow_hyphen_values = true, value_parser = values::point)]
    pub eye: Option<Vec3>,
    /// What to look at
    #[arg(long, value_name = "X,Y,Z", requires = "eye", allow_hyphen_values = true, value_parser = values::point)]
    pub target: Option<Vec3>,
    /// noon, sunset, overcast or night, in place of the project's sky
    #[arg(long)]
    pub sky: Option<String>,
    /// Write a sequence at this many frames a second: F_0000.png and on. A video has the timeline's rate without it
    #[arg(long, value_parser = values::rate)]
    pub fps: Option<f64>,
    /// How many frames. Without it, the sequence runs to the end of the timeline
    #[arg(long, requires = "fps", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// lit, albedo, normals, wireframe, lighting, lux, probes or layers
    #[arg(long, default_value = "lit", value_parser = values::mode)]
    pub mode: ViewMode,
    /// draft, low, medium or high
    #[arg(long, default_value = "high", value_parser = values::quality)]
    pub quality: Quality,
}

#[derive(Args)]
pub struct Play {
    pub dir: PathBuf,
    /// Where to begin, in seconds
    #[arg(long, default_value = "0", value_parser = values::finite)]
    pub time: f64,
    /// Begin again at the end, rather than close
    #[arg(long)]
    pub repeat: bool,
    /// In a window, rather than full screen
    #[arg(long)]
    pub window: bool,
    /// draft, low, medium or high. Without it, what suits the adapter
    #[arg(long, value_parser = values::quality)]
    pub quality: Option<Quality>,
}

#[derive(Args)]
pub struct Serve {
    pub dir: PathBuf,
    /// With 0 the system picks one
    #[arg(long, default_value_t = Options::default().port)]
    pub port: u16,
    /// For demos in a browser. Without it, the next after --port
    #[arg(long, value_name = "PORT")]
    pub websocket_port: Option<u16>,
    /// The address to listen at. 0.0.0.0 admits other computers
    #[arg(long, value_name = "ADDRESS", default_value_t = Options::default().ip)]
    pub bind: IpAddr,
    /// A web page that may connect besides local ones, such as https://example.org; it may be repeated
    #[arg(long, value_parser = parse_origin)]
    pub origin: Vec<String>,
    /// Start playing rather than paused
    #[arg(long)]
    pub play: bool,
}

#[derive(Subcommand)]
pub enum Sampled {
    /// A curve's value at each time, in the order given
    #[command(group = clap::ArgGroup::new("times").args(["at", "row"]).required(true).multiple(true))]
    Curve {
        name: String,
        /// A time in seconds; it may be repeated
        #[arg(long, value_name = "SECONDS", allow_hyphen_values = true, value_parser = values::finite)]
        at: Vec<f64>,
        /// A row of the tempo grid; it may be repeated
        #[arg(long, allow_hyphen_values = true, value_parser = values::finite)]
        row: Vec<f64>,
    },
    /// The height of the finished terrain, in metres
    Height {
        /// A place; it may be repeated
        #[arg(long, value_name = "X,Z", required = true, allow_hyphen_values = true, value_parser = values::place)]
        at: Vec<glam::DVec2>,
    },
    /// Direct light on a level surface from lamps and lights, with shadows, in lux
    Lux {
        /// A point; it may be repeated
        #[arg(long, value_name = "X,Y,Z", required = true, allow_hyphen_values = true, value_parser = values::point)]
        at: Vec<Vec3>,
    },
    /// Baked irradiance in lux, as RGB for the normals +X, -X, +Y, -Y, +Z and -Z
    Grid {
        /// noon, sunset, overcast or night
        #[arg(long, value_name = "NAME", value_parser = values::preset)]
        preset: Preset,
        /// A point; it may be repeated
        #[arg(long, value_name = "X,Y,Z", required = true, allow_hyphen_values = true, value_parser = values::point)]
        at: Vec<Vec3>,
        /// Print each normal's dominant direction instead
        #[arg(long)]
        directions: bool,
    },
}
