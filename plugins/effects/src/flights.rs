//! Each flock's simulation. In the window a thread works through the timeline, and until it reaches
//! the playhead the flock stays as it was last seen. A command waits.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use limelight_api::{Snapshot, World};
use limelight_derive::Pass;
use limelight_document::sections::Timeline;
use limelight_document::{Document, Id, animate};
use limelight_flock::{Boid, Flight, STEPS_PER_S, State};

use crate::model::Flock;

/// Each has a thread and checkpoints of its own.
pub const MOST_FLOCKS: usize = 100;
/// Of checkpoints.
const MOST_BYTES_EACH: usize = 128 << 20;
const MOST_BYTES_IN_ALL: usize = 512 << 20;
/// A flock stops after an hour.
const MOST_STEPS: f64 = 3600.0 * STEPS_PER_S;
/// The window waits for no more than this many steps of one boid, which take about 30 ms.
const MOST_WORK: u64 = 100_000;
/// Reading a step's curves costs as much as this many boids.
const STEP_WORK: u64 = 100;

#[derive(Clone)]
pub struct Flown {
    /// The flock and its curves alone.
    script: Document,
    begins_s: f64,
    pub flight: Arc<Flight>,
    is_hurried: bool,
    /// It outlives a change of the script.
    shown: Arc<Mutex<Arc<State>>>,
}

/// The channel of flights, by their flocks' ids.
#[derive(Clone, Default)]
pub struct Flights(pub BTreeMap<Id, Flown>);

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let old: Flights = pass.or_last_good("flights", None).unwrap_or_default();
    let count = document.records::<Flock>().count().clamp(1, MOST_FLOCKS);
    let most_bytes = MOST_BYTES_EACH.min(MOST_BYTES_IN_ALL / count);
    let flown = |(id, flock): (&Id, &Flock)| {
        let script =
            animate::alone(document, id, flock.flying(), |field| !Flock::SHOWING.contains(&field));
        let own = match old.0.get(id) {
            Some(own) if own.script == script && own.is_hurried == pass.is_hurried() => own.clone(),
            before => Flown::new(id, flock, script, before, pass.is_hurried(), most_bytes),
        };
        (id.clone(), own)
    };
    let flights = Flights(document.records().take(MOST_FLOCKS).map(flown).collect());
    pass.or_last_good("flights", Some(flights.clone()));
    world.channels.publish(flights);
}

impl Flown {
    fn new(
        id: &Id,
        flock: &Flock,
        script: Document,
        before: Option<&Self>,
        is_hurried: bool,
        most_bytes: usize,
    ) -> Self {
        let (begins_s, at_rest) = (flock.start - flock.head_start, flock.rules());
        let (id, document) = (id.clone(), script.clone());
        let flight = Arc::new(Flight::new(most_bytes, move |step| {
            let posed = animate::pose(&document, begins_s + f64::from(step) / STEPS_PER_S).0;
            posed.record::<Flock>(&id).map_or(at_rest, Flock::rules)
        }));
        let shown = before.map(|own| own.shown.clone()).unwrap_or_default();
        let own = Self { script, begins_s, flight, is_hurried, shown };
        if is_hurried {
            let (flight, last) = (Arc::downgrade(&own.flight), own.last_step());
            std::thread::spawn(move || {
                while let Some(flight) = flight.upgrade().filter(|own| own.prepared_until() <= last)
                {
                    flight.prepare();
                }
            });
        }
        own
    }

    fn last_step(&self) -> u32 {
        self.step_at(self.script.settings::<Timeline>().duration).0
    }

    /// The step, and the seconds since it.
    pub fn step_at(&self, time_s: f64) -> (u32, f32) {
        let steps = ((time_s - self.begins_s) * STEPS_PER_S).clamp(0.0, MOST_STEPS);
        // Frame times that differ only by rounding must give the same step and the same remainder.
        let steps = (steps * 1024.0).round() / 1024.0;
        (steps as u32, (steps.fract() / STEPS_PER_S) as f32)
    }

    /// The share of the way to a time that is done, if the window should not wait for the rest.
    pub fn lag(&self, flock: &Flock, time_s: f64) -> Option<f32> {
        let ((step, _), prepared) = (self.step_at(time_s), self.flight.prepared_until());
        let work = u64::from(self.flight.steps_to(step)) * (u64::from(flock.count) + STEP_WORK);
        let is_behind = self.is_hurried && step >= prepared && work > MOST_WORK;
        // Past the timeline's end no thread works ahead, so each frame does a little.
        if is_behind && prepared > self.last_step() {
            self.flight.prepare();
        }
        is_behind.then(|| prepared as f32 / step as f32)
    }

    fn boids(&self, flock: &Flock, time_s: f64) -> Vec<Boid> {
        let (step, since_s) = self.step_at(time_s);
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        if self.lag(flock, time_s).is_some() {
            return shown.boids.clone();
        }
        *shown = self.flight.at(step);
        shown.drifted(since_s).collect()
    }
}

/// A flock that can be seen at the snapshot's time.
pub struct Flying<'a> {
    pub id: &'a Id,
    pub flock: &'a Flock,
    pub flown: &'a Flown,
    time_s: f64,
}

impl<'a> Flying<'a> {
    pub fn all(snapshot: Snapshot<'a>) -> impl Iterator<Item = Self> {
        let (time_s, flocks) = (snapshot.time_s, snapshot.document.records::<Flock>());
        let alive =
            flocks.filter(move |(_, own)| !own.hidden && own.lifetime().contains(&time_s.max(0.0)));
        alive.filter_map(move |(id, flock)| {
            Some(Self { id, flock, flown: snapshot.channel::<Flights>()?.0.get(id)?, time_s })
        })
    }

    /// Each with its size.
    pub fn boids(&self) -> impl Iterator<Item = (Boid, f32)> + use<> {
        let Flock { size, variety, .. } = *self.flock;
        // Steps of the golden ratio spread the sizes evenly, however many there are.
        let size = move |index: usize| {
            (size * (1.0 - variety * (index as f64 * 0.618_034).fract())) as f32
        };
        self.flown
            .boids(self.flock, self.time_s)
            .into_iter()
            .enumerate()
            .map(move |(index, boid)| (boid, size(index)))
    }
}
