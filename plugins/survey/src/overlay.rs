//! Shows steep ground, and the edges of the selected surveys.

use egui::{Mesh, Stroke, Ui};
use glam::{DVec2, dvec2, ivec2, vec2};
use limelight_api::{Cx, Tool, View, World, theme};
use limelight_derive::{Keyed, Pass, Tile, TileMap, TileStage, differing};
use limelight_document::Document;
use limelight_geometry::{Segment, lift};
use limelight_world::terrain::{Natural, PATCH_CELLS, PATCH_SAMPLES, Patch};

use crate::model::Gridding;
use crate::natural::Surveys;

/// Cells are merged into squares at least this wide on screen.
const SMALLEST_POINTS: f32 = 4.0;

#[derive(Clone, Copy, Default)]
pub struct ShowsSteep(pub bool);

/// The channel of steep cells: for each patch, a bit for each cell of each row.
pub struct Steep(TileMap<Vec<u64>>);

impl Steep {
    pub fn cells(&self) -> usize {
        self.0.values().flat_map(|rows| rows.iter()).map(|row| row.count_ones() as usize).sum()
    }
}

/// The patches, and the rise across a cell that is steep.
type Source = (TileMap<Patch>, f32);

const STEEP: TileStage<Source, (Keyed<Patch>, f32), Vec<u64>> = TileStage {
    name: "Finding steep ground",
    version: 1,
    tiles: |(patches, _)| patches.keys().copied().collect(),
    gather: |(patches, rise), tile| (patches.get(&tile).cloned().unwrap_or_default(), *rise),
    compute: |(patch, rise)| {
        let rows = || patch.heights().chunks(PATCH_SAMPLES);
        let row = |(north, south): (&[f32], &[f32])| {
            (0..PATCH_CELLS).fold(0, |bits, x| {
                // The two diagonals are at right angles, and longer than a side by the root of 2.
                let falls = vec2(south[x + 1] - north[x], south[x] - north[x + 1]);
                bits | u64::from(falls.length_squared() >= 2.0 * rise * rise) << x
            })
        };
        rows().zip(rows().skip(1)).map(row).collect()
    },
    touched: |old, new| (old.1 == new.1).then(|| differing(&old.0, &new.0)),
};

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let Some(Natural(natural)) = world.channels.get() else { return };
    let rise = document.settings::<Gridding>().steep_from.to_radians().tan() * natural.cell_m;
    let steep = pass.run_tiles_on(natural.grid(), &STEEP, &(natural.patches.clone(), rise as f32));
    world.channels.publish(Steep(steep));
}

pub fn tool() -> Tool {
    Tool { overlay, ..Tool::named("Surveys") }
}

fn overlay(ui: &mut Ui, cx: &mut Cx, view: &View) {
    if cx.session.draft::<ShowsSteep>().0 {
        ui.painter().extend(steep(cx, view).map(egui::Shape::mesh));
    }
    for (id, (_, corners)) in cx.snapshot.channel::<Surveys>().iter().flat_map(|own| &own.0) {
        if let Some(own) =
            corners.filter(|_| cx.session.selection.contains(&format!("surveys/{id}")))
        {
            let edges = (0..4).map(|side| Segment(own[side], own[(side + 1) % 4]));
            view.drape(ui.painter(), cx.snapshot, edges, Stroke::new(1.5, theme::ACCENT));
        }
    }
}

fn steep(cx: &Cx, view: &View) -> Option<Mesh> {
    let (Steep(steep), Natural(natural)) = (cx.snapshot.channel()?, cx.snapshot.channel()?);
    let (mut mesh, color) = (Mesh::default(), theme::ORANGE.gamma_multiply(0.55));
    let on_ground = |point: DVec2| lift(point, natural.height(point)).as_vec3();
    for (&Tile { x, z }, rows) in steep.iter().filter(|own| own.1.iter().any(|&row| row != 0)) {
        let origin = (ivec2(x, z) * PATCH_CELLS as i32).as_dvec2();
        let middle = on_ground((origin + PATCH_CELLS as f64 / 2.0) * natural.cell_m);
        let cell_points = view.ground_scale_at(middle).abs() * natural.cell_m as f32;
        let reach = 2.0 * PATCH_CELLS as f32 * natural.cell_m as f32;
        let is_in_view = view
            .project(middle)
            .is_some_and(|at| view.rect.expand(reach * view.scale_at(middle)).contains(at));
        if !is_in_view && view.camera.eye.distance(middle) > reach {
            continue;
        }
        let side =
            ((SMALLEST_POINTS / cell_points).min(PATCH_CELLS as f32) as usize).next_power_of_two();
        for (band, rows) in rows.chunks(side).enumerate() {
            for column in (0..PATCH_CELLS).step_by(side) {
                let count: u32 =
                    rows.iter().map(|row| (row >> column << (64 - side)).count_ones()).sum();
                if count == 0 {
                    continue;
                }
                let corner = |x: usize, z: usize| {
                    let sample =
                        origin + dvec2((column + x * side) as f64, ((band + z) * side) as f64);
                    view.project(on_ground(sample * natural.cell_m))
                };
                let [Some(a), Some(b), Some(c), Some(d)] =
                    [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)]
                else {
                    continue;
                };
                let (first, share) =
                    (mesh.vertices.len() as u32, (count as f32).sqrt() / side as f32);
                [a, b, c, d]
                    .into_iter()
                    .for_each(|at| mesh.colored_vertex(at, color.gamma_multiply(share)));
                mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|own| first + own));
            }
        }
    }
    Some(mesh)
}
