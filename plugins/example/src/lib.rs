//! A whole plugin: fences, whose posts are spaced by rule. `docs/plugins.md` goes through it.

use std::collections::BTreeMap;

use glam::{Affine3A, DVec3, Vec3};
use limelight_api::export::Exporter;
use limelight_api::{Collection, Command, Registry, Scene, Snapshot, World, icons};
use limelight_derive::{Keyed, Pass, Stage};
use limelight_document::{Document, Id, Record};
use limelight_world::{Batch, Finish, Instance, Mesh};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_GAPS: f64 = 10_000.0;

pub fn register(registry: &mut Registry) {
    registry.section::<Fence>();
    registry.collections.push(Collection::of::<Fence>("Fences", icons::ICON_FENCE));
    registry.commands.push(Command::adding("Add fence", |cx| {
        cx.add("Add fence", Fence::SECTION, "fence", Fence::default())
    }));
    registry.steps.push(derive);
    registry.painters.push(paint);
    registry.exporters.push(EXPORTER);
}

/// A straight row of posts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Fence {
    /// Of its first post.
    #[schemars(extend("unit" = "m"))]
    position: [f64; 3],
    /// From there to its last.
    #[schemars(extend("unit" = "m"))]
    run: [f64; 3],
    /// The most that there is between two posts.
    #[schemars(range(min = 0.1, max = 100), extend("unit" = "m", "soft_max" = 5))]
    spacing: f64,
    /// Of each post.
    #[schemars(range(min = 0.1, max = 100), extend("unit" = "m", "soft_max" = 3, "live" = true))]
    height: f64,
}

impl Default for Fence {
    fn default() -> Self {
        Self { position: [0.0; 3], run: [10.0, 0.0, 0.0], spacing: 2.0, height: 1.2 }
    }
}

impl Record for Fence {
    const SECTION: &'static str = "fences";
}

/// The channel of each fence's posts.
struct Posts(BTreeMap<Id, Keyed<Vec<DVec3>>>);

const SPACE: Stage<(DVec3, DVec3, f64), Vec<DVec3>> = Stage {
    name: "Spacing posts",
    version: 1,
    compute: |&(first, run, spacing_m)| {
        let gaps = (run.length() / spacing_m).ceil().clamp(1.0, MOST_GAPS);
        (0..=gaps as u32).map(|post| first + run * f64::from(post) / gaps).collect()
    },
};

fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let posts = |(id, own): (&Id, &Fence)| {
        (id.clone(), pass.run(&SPACE, &(own.position.into(), own.run.into(), own.spacing)))
    };
    world.channels.publish(Posts(document.records().map(posts).collect()));
}

fn paint(snapshot: Snapshot, scene: &mut Scene) {
    for (id, fence) in snapshot.document.records::<Fence>() {
        // In the window, the world may not have a new fence yet.
        let Some(posts) = snapshot.channel().and_then(|Posts(all)| all.get(id)) else { continue };
        let (mut post, height_m) = (Mesh::default(), fence.height as f32);
        post.cuboid(
            Vec3::Y * height_m / 2.0,
            Vec3::new(0.1, height_m, 0.1),
            Finish::new([150, 110, 70]),
        );
        let placed = |foot: &DVec3| Instance::at(Affine3A::from_translation(foot.as_vec3()));
        scene.batches.push(Batch::new(Keyed::new(post), posts.iter().map(placed).collect()));
    }
}

const EXPORTER: Exporter = Exporter {
    name: "fences",
    summary: "Where each fence's posts stand",
    draws: |_| false,
    has_content: |snapshot| snapshot.ids(Fence::SECTION).next().is_some(),
    has_tile: |_, _| false,
    plays_curves: false,
    earlier: |_| Vec::new(),
    write: |snapshot, _| {
        let all = snapshot.channel().into_iter().flat_map(|Posts(all)| all);
        let posts: BTreeMap<_, _> = all.map(|(id, posts)| (id, &**posts)).collect();
        Ok(vec![("fences.json".into(), serde_json::to_vec(&posts)?)])
    },
};
