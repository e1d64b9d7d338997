//! Jobs too slow to wait for in a pass, such as parsing a model. In the window they run on threads
//! of their own, and a later pass picks up their results.

use std::any::Any;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use serde::Serialize;

use crate::pass::caught;
use crate::{DiskCache, Key, Keyed, Pass, key_of};

/// How long a pass that has nothing else to do waits for a job, before it looks for a new edit.
const PATIENCE: Duration = Duration::from_millis(25);
/// An input that has not changed for this long is no longer being dragged.
const REST: Duration = Duration::from_millis(200);

pub struct Load<I, O, E> {
    pub name: &'static str,
    pub version: u32,
    pub compute: fn(&I) -> Result<O, E>,
    /// What a panic becomes, given its message.
    pub crashed: fn(String) -> E,
    /// About how much memory a result takes.
    pub bytes: fn(&O) -> usize,
    /// With this, results are also kept on disk.
    pub codec: Option<Codec<O>>,
}

pub struct Codec<O> {
    pub encode: fn(&O) -> Vec<u8>,
    pub decode: fn(&[u8]) -> Option<O>,
}

/// None while the job runs. The key is that of the input, so a large result is never hashed.
pub type Loaded<O, E> = Option<Result<Keyed<O>, E>>;

struct Finished {
    key: Key,
    /// A `Keyed<Result<Keyed<O>, E>>`.
    result: Box<dyn Any + Send>,
    bytes: usize,
    /// The stage's name, unless the disk had the result.
    computed: Option<&'static str>,
}

pub(crate) struct Workers {
    running: HashSet<Key>,
    /// For each stage, when each of the inputs that it lacks was first asked for.
    asked: HashMap<&'static str, HashMap<Key, Instant>>,
    sender: mpsc::Sender<Finished>,
    results: mpsc::Receiver<Finished>,
}

impl Default for Workers {
    fn default() -> Self {
        let (sender, results) = mpsc::channel();
        Self { running: HashSet::new(), asked: HashMap::new(), sender, results }
    }
}

impl<I, O: Send + Sync + 'static, E: Send + Sync + 'static> Load<I, O, E> {
    fn run(&self, key: Key, input: &I, disk: Option<&DiskCache>) -> Finished {
        let stored = disk.zip(self.codec.as_ref());
        let kept = stored.and_then(|(disk, codec)| disk.get(key, codec.decode));
        let computed = kept.is_none().then_some(self.name);
        let result = kept.map_or_else(
            || caught(|| (self.compute)(input)).unwrap_or_else(|cause| Err((self.crashed)(cause))),
            Ok,
        );
        if let (Some((disk, codec)), Ok(output), Some(_)) = (stored, &result, computed) {
            disk.put(key, &(codec.encode)(output));
        }
        let bytes = result.as_ref().map_or(0, self.bytes);
        let result = Keyed::known(key, result.map(|output| Keyed::known(key, output)));
        Finished { key, result: Box::new(result), bytes, computed }
    }
}

impl Pass<'_> {
    /// A result for each input. A pass with no time limit waits for them all.
    pub fn load<I, O, E>(
        &mut self,
        stage: &'static Load<I, O, E>,
        inputs: Vec<I>,
    ) -> Vec<Loaded<O, E>>
    where
        I: Serialize + Send + 'static,
        O: Send + Sync + 'static,
        E: Clone + Send + Sync + 'static,
    {
        self.load_after(Duration::ZERO, stage, inputs)
    }

    /// The same for a job that a slider changes, which begins only once its input has come to rest.
    pub fn load_at_rest<I, O, E>(
        &mut self,
        stage: &'static Load<I, O, E>,
        inputs: Vec<I>,
    ) -> Vec<Loaded<O, E>>
    where
        I: Serialize + Send + 'static,
        O: Send + Sync + 'static,
        E: Clone + Send + Sync + 'static,
    {
        self.load_after(REST, stage, inputs)
    }

    fn load_after<I, O, E>(
        &mut self,
        delay: Duration,
        stage: &'static Load<I, O, E>,
        inputs: Vec<I>,
    ) -> Vec<Loaded<O, E>>
    where
        I: Serialize + Send + 'static,
        O: Send + Sync + 'static,
        E: Clone + Send + Sync + 'static,
    {
        while let Ok(finished) = self.engine.workers.results.try_recv() {
            self.keep(finished);
        }
        let keys: Vec<Key> =
            inputs.iter().map(|input| key_of(&(stage.name, stage.version, input))).collect();
        let cached = |pass: &mut Self, key: Key| {
            pass.engine.cache.get::<Result<Keyed<O>, E>>(key).map(|result| Result::clone(&result))
        };
        let missing: BTreeMap<Key, I> = keys
            .iter()
            .copied()
            .zip(inputs)
            .filter(|&(key, _)| cached(self, key).is_none())
            .collect();
        let disk = self.engine.disk.clone();
        if self.slice.is_none() {
            let finished: Vec<_> = missing
                .into_par_iter()
                .map(|(key, input)| stage.run(key, &input, disk.as_ref()))
                .collect();
            finished.into_iter().for_each(|finished| self.keep(finished));
        } else if !missing.is_empty() {
            self.report.pending.push((stage.name, missing.len(), keys.len()));
            self.report.loading += 1;
            let workers = &mut self.engine.workers;
            let asked = workers.asked.entry(stage.name).or_default();
            asked.retain(|key, _| missing.contains_key(key));
            for (key, input) in missing {
                if asked.entry(key).or_insert_with(Instant::now).elapsed() >= delay
                    && workers.running.len() < rayon::current_num_threads()
                    && workers.running.insert(key)
                {
                    let (sender, disk) = (workers.sender.clone(), disk.clone());
                    std::thread::spawn(move || {
                        drop(sender.send(stage.run(key, &input, disk.as_ref())))
                    });
                }
            }
        }
        keys.into_iter().map(|key| cached(self, key)).collect()
    }

    /// Keeps a pass whose only unfinished work is on other threads from being repeated at once.
    pub(crate) fn wait_for_loads(&mut self) {
        if self.report.loading > 0
            && self.report.loading == self.report.pending.len()
            && self.report.computed.is_empty()
            && let Ok(finished) = self.engine.workers.results.recv_timeout(PATIENCE)
        {
            self.keep(finished);
        }
    }

    fn keep(&mut self, Finished { key, result, bytes, computed }: Finished) {
        self.engine.workers.running.remove(&key);
        self.engine.cache.insert(key, result, bytes);
        self.report.computed.extend(computed.map(|name| (name, None)));
    }
}
