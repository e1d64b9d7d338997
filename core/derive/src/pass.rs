//! One pass over the stages.
//!
//! A pass may give each stage a slice of time. The stage computes its tiles nearest the focus
//! first, and the others keep their old results until a later pass. Each pass starts from the
//! newest snapshot, so work for an older one is never begun.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use glam::DVec2;
use imbl::OrdMap;
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::Serialize;

use crate::cache::Cache;
use crate::keyed::BYTES_KEYED;
use crate::load::Workers;
use crate::{DiskCache, Grid, Key, Keyed, Tile, TileMap, key_of};

const DEFAULT_BUDGET_BYTES: usize = 256 << 20;
/// Tiles are gathered this many at a time, so that a slice is not spent on those it will not reach.
const GATHERED_AT_ONCE: usize = 32;

/// A step over a whole input. It is a plain function, so it can see nothing else.
pub struct Stage<I, O> {
    pub name: &'static str,
    /// Raise it when the same input gives a new output.
    pub version: u32,
    pub compute: fn(&I) -> O,
}

/// A step that runs tile by tile over a source `S`.
pub struct TileStage<S, I, O> {
    pub name: &'static str,
    pub version: u32,
    pub tiles: fn(&S) -> Vec<Tile>,
    /// Cheap: picks out what one tile depends on, margin included.
    pub gather: fn(&S, Tile) -> I,
    pub compute: fn(&I) -> O,
    /// Given the last source and this one: the only tiles that can have come, gone or changed, if that is known.
    /// The others are then not even gathered.
    pub touched: fn(&S, &S) -> Option<BTreeSet<Tile>>,
}

/// What a pass did.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub computed: Vec<(&'static str, Option<Tile>)>,
    /// For each stage that ran out of time: its name, the jobs left and all its jobs.
    pub pending: Vec<(&'static str, usize, usize)>,
    /// How many of those stages are waiting for other threads.
    pub loading: usize,
    /// Jobs that panicked. Each gave an empty result.
    pub failures: Vec<String>,
}

/// A tile stage's latest results, with the keys of the inputs that gave them.
struct Latest<S, O> {
    source: S,
    source_key: Key,
    /// The tiles that may not be up to date with the source.
    stale: BTreeSet<Tile>,
    inputs: BTreeMap<Tile, Key>,
    outputs: TileMap<O>,
}

/// What is kept from one pass to the next.
pub struct Engine {
    pub(crate) cache: Cache,
    pub(crate) disk: Option<DiskCache>,
    pub(crate) workers: Workers,
    latest: HashMap<&'static str, Box<dyn Any + Send>>,
    last_good: HashMap<String, Box<dyn Any + Send>>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::with_budget(DEFAULT_BUDGET_BYTES)
    }
}

impl Engine {
    pub fn with_budget(bytes: usize) -> Self {
        Self {
            cache: Cache::new(bytes),
            disk: None,
            workers: Workers::default(),
            latest: HashMap::new(),
            last_good: HashMap::new(),
        }
    }

    pub fn with_disk(disk: DiskCache) -> Self {
        Self { disk: Some(disk), ..Self::default() }
    }

    /// With no `slice`, every stage runs to its end.
    pub fn pass(&mut self, grid: Grid, focus: DVec2, slice: Option<Duration>) -> Pass<'_> {
        Pass { engine: self, grid, focus, slice, report: Report::default() }
    }
}

pub struct Pass<'a> {
    pub(crate) engine: &'a mut Engine,
    pub grid: Grid,
    focus: DVec2,
    pub(crate) slice: Option<Duration>,
    pub(crate) report: Report,
}

type Job<O> = Result<(Keyed<O>, usize), String>;

impl Pass<'_> {
    pub fn run<I, O>(&mut self, stage: &Stage<I, O>, input: &I) -> Keyed<O>
    where
        I: Serialize,
        O: Serialize + Default + Send + Sync + 'static,
    {
        let key = key_of(&(stage.name, stage.version, input));
        self.engine.cache.get(key).unwrap_or_else(|| {
            self.record(stage.name, None, key, contain(stage.compute, input)).unwrap_or_default()
        })
    }

    pub fn run_tiles<S, I, O>(&mut self, stage: &TileStage<S, I, O>, source: &S) -> TileMap<O>
    where
        S: Serialize + Clone + Send + 'static,
        I: Serialize + Send,
        O: Serialize + Default + Send + Sync + 'static,
    {
        let source_key = key_of(source);
        let latest = self
            .engine
            .latest
            .remove(stage.name)
            .and_then(|any| any.downcast::<Latest<S, O>>().ok());
        let latest = match latest {
            Some(latest) if latest.source_key == source_key && latest.stale.is_empty() => latest,
            stale => Box::new(self.update(stage, source, source_key, stale.map(|stale| *stale))),
        };
        let outputs = latest.outputs.clone();
        self.engine.latest.insert(stage.name, latest);
        outputs
    }

    /// The same for a stage whose tiles are not the project's, so that the nearest still come first.
    pub fn run_tiles_on<S, I, O>(
        &mut self,
        grid: Grid,
        stage: &TileStage<S, I, O>,
        source: &S,
    ) -> TileMap<O>
    where
        S: Serialize + Clone + Send + 'static,
        I: Serialize + Send,
        O: Serialize + Default + Send + Sync + 'static,
    {
        let usual = std::mem::replace(&mut self.grid, grid);
        let outputs = self.run_tiles(stage, source);
        self.grid = usual;
        outputs
    }

    pub fn disk(&self) -> Option<&DiskCache> {
        self.engine.disk.as_ref()
    }

    /// Whether every stage so far has finished.
    pub fn is_up_to_date(&self) -> bool {
        self.report.pending.is_empty()
    }

    /// For a stage whose results would be misleading while those before it are unfinished. Until
    /// they are done, it keeps its old ones.
    pub fn run_tiles_when_ready<S, I, O>(
        &mut self,
        stage: &TileStage<S, I, O>,
        source: &S,
    ) -> TileMap<O>
    where
        S: Serialize + Clone + Send + 'static,
        I: Serialize + Send,
        O: Serialize + Default + Send + Sync + 'static,
    {
        if self.is_up_to_date() {
            return self.run_tiles(stage, source);
        }
        let latest =
            self.engine.latest.get(stage.name).and_then(|any| any.downcast_ref::<Latest<S, O>>());
        latest.map(|latest| latest.outputs.clone()).unwrap_or_default()
    }

    fn update<S, I, O>(
        &mut self,
        stage: &TileStage<S, I, O>,
        source: &S,
        source_key: Key,
        old: Option<Latest<S, O>>,
    ) -> Latest<S, O>
    where
        S: Clone,
        I: Serialize + Send,
        O: Serialize + Default + Send + Sync + 'static,
    {
        let touched = old.as_ref().and_then(|old| {
            let is_same = old.source_key == source_key;
            if is_same { Some(BTreeSet::new()) } else { (stage.touched)(&old.source, source) }
        });
        let (mut stale, mut inputs, mut outputs) =
            old.map(|old| (old.stale, old.inputs, OrdMap::clone(&old.outputs))).unwrap_or_default();
        let mut tiles = (stage.tiles)(source);
        tiles.sort_unstable();
        stale.append(
            &mut touched.unwrap_or_else(|| outputs.keys().chain(&tiles).copied().collect()),
        );
        let (mut suspects, gone): (Vec<Tile>, Vec<Tile>) = std::mem::take(&mut stale)
            .into_iter()
            .partition(|tile| tiles.binary_search(tile).is_ok());
        for tile in gone {
            inputs.remove(&tile);
            outputs.remove(&tile);
        }
        let distance = |tile: &Tile| self.grid.center(*tile).distance_squared(self.focus);
        suspects.sort_by(|a, b| distance(a).total_cmp(&distance(b)));

        let deadline = self.slice.map(|slice| Instant::now() + slice);
        let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        let mut failed = Vec::new();
        let at_once = deadline.map_or(usize::MAX, |_| GATHERED_AT_ONCE);
        for (number, some) in suspects.chunks(at_once).enumerate() {
            if number > 0 && !has_time() {
                stale.extend(some);
                continue;
            }
            let mut missing = Vec::new();
            for &tile in some {
                let input = (stage.gather)(source, tile);
                let key = key_of(&(stage.name, stage.version, &input));
                if inputs.get(&tile) == Some(&key) {
                    continue;
                } else if let Some(output) = self.engine.cache.get(key) {
                    inputs.insert(tile, key);
                    outputs.insert(tile, output);
                } else {
                    missing.push((tile, key, input));
                }
            }
            let compute = stage.compute;
            let work = |(rank, (tile, key, input)): (usize, (Tile, Key, I))| {
                (tile, key, (rank == 0 || has_time()).then(|| contain(compute, &input)))
            };
            // Waking the pool takes longer than one or two small jobs.
            let few = missing.len() <= 2;
            let jobs = missing.into_iter().enumerate();
            let finished: Vec<_> =
                if few { jobs.map(work).collect() } else { jobs.par_bridge().map(work).collect() };
            for (tile, key, job) in finished {
                let Some(job) = job else {
                    stale.insert(tile);
                    continue;
                };
                let output = self.record(stage.name, Some(tile), key, job);
                if output.is_some() {
                    inputs.insert(tile, key);
                } else {
                    inputs.remove(&tile);
                    failed.push(tile);
                }
                outputs.insert(tile, output.unwrap_or_default());
            }
        }
        if !stale.is_empty() {
            self.report.pending.push((stage.name, stale.len(), tiles.len()));
        }
        stale.extend(failed);
        Latest { source: source.clone(), source_key, stale, inputs, outputs: Keyed::new(outputs) }
    }

    fn record<O: Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        tile: Option<Tile>,
        key: Key,
        job: Job<O>,
    ) -> Option<Keyed<O>> {
        self.report.computed.push((name, tile));
        match job {
            Ok((output, bytes)) => {
                self.engine.cache.insert(key, Box::new(output.clone()), bytes);
                Some(output)
            }
            Err(cause) => {
                let place = tile.map(|tile| format!(" in {tile}")).unwrap_or_default();
                self.report.failures.push(format!("{name} failed{place}: {cause}"));
                None
            }
        }
    }

    /// Whether someone is waiting at a window, so that slow work belongs on another thread.
    pub fn is_hurried(&self) -> bool {
        self.slice.is_some()
    }

    /// The value, or if there is none, the last one of that name: a file that breaks while it is
    /// being edited stays on screen.
    pub fn or_last_good<T: Clone + Send + 'static>(
        &mut self,
        name: &str,
        value: Option<T>,
    ) -> Option<T> {
        self.engine
            .last_good
            .extend(value.map(|value| (name.to_owned(), Box::new(value) as Box<dyn Any + Send>)));
        self.engine.last_good.get(name)?.downcast_ref().cloned()
    }

    pub fn finish(mut self) -> Report {
        self.wait_for_loads();
        self.engine.cache.end_pass();
        self.report
    }
}

fn contain<I, O: Serialize>(compute: fn(&I) -> O, input: &I) -> Job<O> {
    let before = BYTES_KEYED.get();
    let output = caught(|| Keyed::new(compute(input)))?;
    Ok((output, BYTES_KEYED.get().wrapping_sub(before)))
}

/// The result, or the message of a panic.
pub(crate) fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause").to_owned()
    })
}
