//! `limelight farm`: Slurm schedules the shards, and the files that they write say how far they are.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use limelight_api::counted;
use limelight_document::storage::cache_folder;
use limelight_lightgrid::Status;
use limelight_lightgrid::bake::Shard;
use limelight_lightgrid::store::Catalog;
use limelight_world::Preset;

use super::arguments::Farm;
use super::bake::Work;
use super::project::Project;
use super::{answer, tell};

/// Paths and options reach it as arguments, so none is ever read as shell text.
const SCRIPT: &str = r#"#!/bin/sh
count=$1
shift
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$count"
"#;
const TILES_PER_SHARD: usize = 4;
/// Slurm's usual limit on an array.
const MOST_SHARDS: usize = 1000;
/// The queue is asked ever less often, up to this, to spare the controller.
const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// For a controller that is restarting.
const PATIENCE: Duration = Duration::from_secs(300);

struct Job<'a> {
    work: Work,
    arguments: &'a Farm,
    root: PathBuf,
    baked: PathBuf,
    logs: PathBuf,
    count: u32,
    catalog: Catalog,
    status: Status,
}

pub fn farm(mut project: Project, arguments: &Farm) -> Result<()> {
    let work = Work::of(&mut project, &arguments.order)?;
    let root = std::path::absolute(project.store.root())?;
    let usual = work.tiles.len().div_ceil(TILES_PER_SHARD).clamp(1, MOST_SHARDS) as u32;
    let mut job = Job {
        count: arguments.shards.unwrap_or(usual),
        baked: project.bakes.folder().to_owned(),
        logs: cache_folder(&root).with_file_name("farm"),
        catalog: Catalog::default(),
        status: Status::default(),
        work,
        arguments,
        root,
    };
    let mut left = job.unfinished();
    if left.is_empty() {
        return answer("Submitted nothing: the light grid is up to date");
    }
    let (shards, whole) = (counted(left.len(), "shard"), job.cost_left());
    for _ in 0..=arguments.retries {
        let id = job.submit(&left)?;
        if arguments.no_wait {
            return answer(id);
        }
        tell(format!("Submitted job {id}, of {}", counted(left.len(), "shard")));
        job.wait(&id, whole)?;
        left = job.unfinished();
        if left.is_empty() {
            return answer(format!("Baked {shards}"));
        }
        for shard in &left {
            let log = job.logs.join(format!("{id}_{shard}.log"));
            tell(format!(
                "shard {shard}/{} failed: {} ({})",
                job.count,
                last_words(&log),
                log.display()
            ));
        }
    }
    bail!(
        "{} failed: {}; what the others baked is kept, and `limelight farm` submits only what is left",
        counted(left.len(), "shard"),
        ranges(&left)
    )
}

fn last_words(log: &Path) -> String {
    let text = std::fs::read(log)
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .unwrap_or_default();
    match text.lines().rfind(|line| !line.trim().is_empty()) {
        Some(line) if line.starts_with("Baked") => {
            "it baked something else, so the project has changed or its disk is not shared".into()
        }
        Some(line) => line.trim().chars().filter(|own| !own.is_control()).collect(),
        None => "it was killed, or never started".into(),
    }
}

impl Job<'_> {
    fn cost_left(&mut self) -> u64 {
        self.catalog = self.catalog.refreshed(&self.baked);
        self.status.update(&self.work.plan, &self.catalog, &self.work.order);
        self.work
            .tiles
            .iter()
            .filter_map(|tile| self.status.tiles.get(tile))
            .map(|own| own.due_cost)
            .sum()
    }

    /// The shards that have a tile which is not up to date.
    fn unfinished(&mut self) -> BTreeSet<u32> {
        self.cost_left();
        let has_work = |tile: &_| self.status.tiles.get(tile).is_some_and(|own| own.has_work);
        let owners = Shard::deal(&self.work.plan, &self.work.tiles, self.count);
        owners.into_iter().filter(|(tile, _)| has_work(tile)).map(|own| own.1).collect()
    }

    /// Returns the job's id.
    fn submit(&self, shards: &BTreeSet<u32>) -> Result<String> {
        let (Farm { order: asked, program, sbatch, .. }, order) =
            (self.arguments, &self.work.order);
        std::fs::create_dir_all(&self.logs).with_context(|| self.logs.display().to_string())?;
        // Slurm expands a percent sign anywhere in the log's path.
        let logs = self
            .logs
            .to_str()
            .filter(|own| !own.contains('\\'))
            .context("Slurm cannot write logs under the project's path; rename its folder")?;
        let mut command = Command::new("sbatch");
        command.args(["--parsable", "--job-name=limelight-bake", "--mem=2G"]);
        command
            .arg(format!("--array={}", ranges(shards)))
            .arg(format!("--output={}/%A_%a.log", logs.replace('%', "%%")));
        command.args(sbatch).arg("/dev/stdin").arg(self.count.to_string());
        command
            .arg(program.clone().map_or_else(std::env::current_exe, Ok)?)
            .arg("bake")
            .arg(&self.root);
        command.args([
            "--quality",
            order.quality.name(),
            "--device",
            &format!("{:?}", asked.device).to_lowercase(),
        ]);
        command.args(
            Preset::ALL
                .iter()
                .filter(|&&own| order.presets[own as usize])
                .map(|own| format!("--preset={}", own.name())),
        );
        command.args(asked.tiles.iter().map(|tile| format!("--tiles={tile}")));
        let started =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.context("sbatch cannot be run; use a machine that submits to Slurm, or run `bake --shard I/N` under another scheduler")?;
        // If it has already refused its options, its own words say why.
        let _ = child.stdin.take().map(|mut input| input.write_all(SCRIPT.as_bytes()));
        let output = child.wait_with_output()?;
        ensure!(
            output.status.success(),
            "Slurm refused the job: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        let printed = String::from_utf8_lossy(&output.stdout);
        let id = printed.trim().split(';').next().filter(|id| id.parse::<u64>().is_ok());
        id.map(String::from)
            .with_context(|| format!("sbatch printed `{}` in place of a job's id", printed.trim()))
    }

    fn wait(&mut self, id: &str, whole: u64) -> Result<()> {
        let (mut said, mut pause, mut heard_at) =
            (String::new(), Duration::from_millis(500), Instant::now());
        loop {
            let output = Command::new("squeue")
                .args(["--noheader", "--array", "--format=%T", "--jobs", id])
                .output();
            let output = output
                .with_context(|| format!("squeue cannot be run, so job {id} goes on unwatched"))?;
            let [states, complaint] = [&output.stdout, &output.stderr]
                .map(|own| String::from_utf8_lossy(own).trim().to_owned());
            // Slurm forgets a job some minutes after it ends.
            if output.status.success() && states.is_empty() || complaint.contains("Invalid job id")
            {
                return Ok(());
            } else if output.status.success() {
                let waiting = states.lines().filter(|own| own.trim() == "PENDING").count();
                let percent = 100 - 100 * self.cost_left().min(whole) / whole.max(1);
                let words = format!(
                    "{percent}% baked; {} running, {waiting} waiting",
                    states.lines().count() - waiting
                );
                if std::mem::replace(&mut said, words) != said {
                    tell(&said);
                }
                heard_at = Instant::now();
            }
            ensure!(
                heard_at.elapsed() < PATIENCE,
                "Slurm does not answer, so job {id} goes on unwatched: {complaint}"
            );
            std::thread::sleep(pause);
            pause = pause.mul_f64(1.1).min(LONGEST_WAIT);
        }
    }
}

/// `1-3,7`.
fn ranges(shards: &BTreeSet<u32>) -> String {
    let shards: Vec<u32> = shards.iter().copied().collect();
    let runs = shards.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
