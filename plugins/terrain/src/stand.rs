use glam::{Affine3A, DVec3, Vec3, Vec3Swizzles};
use limelight_api::pose::Pose;
use limelight_api::{Command, Operation, Problem, Severity, Snapshot, counted};
use limelight_document::Edit;
use limelight_world::terrain::Natural;
use schemars::JsonSchema;
use serde::Deserialize;

/// The sections of things that are placed by hand, and how far above the ground each is raised.
const PLACED: [(&str, f32); 8] = [
    ("props", 0.0),
    ("instances", 0.0),
    ("rocks", 0.0),
    ("placed_rocks", 0.0),
    ("branches", 0.0),
    ("lamps", 0.0),
    ("probes", 2.0),
    ("lights", 2.0),
];
const SUNK_M: f32 = 0.3;
/// In each section, since this is done after every edit.
const MOST_REVIEWED: usize = 5000;

pub const COMMAND: Command =
    Command::editing("Stand on the ground", Some((egui::Modifiers::SHIFT, egui::Key::G)), |cx| {
        let paths =
            cx.session.selection.iter().filter(|path| Pose::of(cx.snapshot, path).is_some());
        cx.perform("Stand on the ground", &Stand { paths: paths.map(String::from).collect() });
    });

/// Moves things up or down until they stand on the terrain: a prop or an instance on its lowest point, and anything else on its position.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stand {
    /// Such as props/crate.
    pub paths: Vec<String>,
}

impl Operation for Stand {
    const NAME: &'static str = "stand-on-ground";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        let stand = |path: &String| {
            let pose = Pose::of(snapshot, path)?;
            let Span { ground_m, foot_m, .. } = Span::of(snapshot, &pose)?;
            pose.moved("position", Vec3::Y * (ground_m - foot_m))
        };
        self.paths
            .iter()
            .map(|path| stand(path).ok_or_else(|| format!("{path} is not a thing with a position")))
            .collect()
    }
}

/// The heights of a thing, and of the ground at it.
struct Span {
    ground_m: f32,
    foot_m: f32,
    top_m: f32,
}

impl Span {
    fn of(snapshot: Snapshot, pose: &Pose) -> Option<Self> {
        let position = pose.point("position")?;
        let is_solid = pose.path.starts_with("props/") || pose.path.starts_with("instances/");
        let solid = snapshot.bounds(&pose.path).filter(|_| is_solid);
        let [foot_m, top_m] = solid.map_or([position.y; 2], |own| [own.min.y, own.max.y]);
        Some(Self { ground_m: snapshot.ground_m(position.xz().as_dvec2()) as f32, foot_m, top_m })
    }
}

/// What was placed by hand stays put when a survey comes, and so may end up under it.
pub fn buried(snapshot: Snapshot) -> Option<Problem> {
    snapshot.channel::<Natural>()?;
    let (document, mut paths, mut edits) = (snapshot.document, Vec::new(), Vec::new());
    for (section, clearance_m) in PLACED {
        // A record's own position is far quicker to read than its box.
        let is_low = |path: &String| {
            let position = document.get(&format!("{path}/position")).ok();
            let position = position.and_then(|own| serde_json::from_value::<DVec3>(own).ok());
            position.is_some_and(|own| own.y + f64::from(SUNK_M) < snapshot.ground_m(own.xz()))
                && !document.get(&format!("{path}/hidden")).is_ok_and(|own| own == true)
        };
        let all =
            document.entries(section).take(MOST_REVIEWED).map(|(id, _)| format!("{section}/{id}"));
        for pose in all.filter(is_low).filter_map(|path| Pose::of(snapshot, &path)) {
            // A child rises with its parent.
            let is_free = !pose.is_locked() && pose.world_from_parent == Affine3A::IDENTITY;
            if let Some(span) =
                Span::of(snapshot, &pose).filter(|own| is_free && own.top_m + SUNK_M < own.ground_m)
            {
                edits.extend(
                    pose.moved("position", Vec3::Y * (span.ground_m + clearance_m - span.foot_m)),
                );
                paths.push(pose.path);
            }
        }
    }
    let (first, count) = (paths.first()?.clone(), counted(paths.len(), "thing"));
    let message = format!("The terrain covers {count} that you placed, such as {first}.");
    Some(Problem::new(Severity::Note, message).fix("Raise", edits).about(first))
}
