//! How deep a hollow is, by the distance from its edge.

use limelight_api::{Problem, Severity};
use limelight_derive::Keyed;
use limelight_document::{Document, animate};
use serde::Serialize;

/// Fine enough that a table differs from its curve by far less than a 16-bit step.
const STEPS: usize = 512;
/// A curve with larger values is no profile, and could overflow the heights.
const LARGEST_SHARE: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Profile {
    pub depth_m: f64,
    pub width_m: f64,
    /// Shares of the depth, evenly across the width. With none, it is a bowl.
    shares: Option<Keyed<Vec<f64>>>,
}

/// The profile with no curve: steep at the edge, and level at the bottom.
pub fn bowl(share: f64) -> f64 {
    share * (2.0 - share)
}

impl Profile {
    /// The curve's keys span the width, whatever their times. `path` is the record that names it.
    pub fn new(
        document: &Document,
        [depth_m, width_m]: [f64; 2],
        name: &str,
        path: &str,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let curve = animate::find_curve(document, name).filter(|_| !name.is_empty());
        let shares = curve.and_then(|(_, curve)| {
            let (first, last) = (curve.keys().first()?.time, curve.keys().last()?.time);
            let share =
                |step: usize| curve.sample(first + (last - first) * step as f64 / STEPS as f64)[0];
            Some((0..=STEPS).map(share).collect::<Vec<_>>())
        });
        let shares = match shares {
            Some(own) if own.iter().all(|share| share.abs() <= LARGEST_SHARE) => Ok(own),
            Some(_) => Err(format!("has values beyond {LARGEST_SHARE}")),
            None => Err("is missing or has no keys".into()),
        };
        if let Err(cause) = &shares
            && !name.is_empty()
        {
            let message =
                format!("{path}: its profile, the curve `{name}`, {cause}, so it is a plain bowl.");
            problems.push(Problem::new(Severity::Warning, message).about(path.into()));
        }
        Self { depth_m, width_m, shares: shares.ok().map(Keyed::new) }
    }

    pub fn depth_at(&self, distance_m: f64) -> f64 {
        let across = (distance_m / self.width_m).clamp(0.0, 1.0);
        let Some(shares) = &self.shares else { return self.depth_m * bowl(across) };
        let step = ((across * STEPS as f64) as usize).min(STEPS - 1);
        let rest = across * STEPS as f64 - step as f64;
        self.depth_m * (shares[step] + (shares[step + 1] - shares[step]) * rest)
    }
}

#[test]
fn a_curve_that_would_overflow_gives_a_bowl_and_a_warning() {
    let edit = limelight_document::Edit::set(
        "curves/deep",
        serde_json::json!({ "keys": [{ "time": 0, "value": 0 }, { "time": 1, "value": 1e300 }] }),
    );
    let (document, mut problems) =
        (Document::new(Default::default()).apply([&edit]).unwrap(), Vec::new());
    let profile = Profile::new(&document, [2.0, 8.0], "deep", "water/a", &mut problems);
    assert_eq!((profile.depth_at(4.0), problems.len()), (1.5, 1));
}
