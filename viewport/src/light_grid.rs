//! Lights sorted into square cells of the ground, so that a pixel looks only at those in reach.

use glam::{UVec2, Vec2, Vec3Swizzles, uvec2};
use limelight_world::Light;

const SMALLEST_CELL_M: f32 = 10.0;
const MOST_CELLS_ACROSS: f32 = 400.0;
/// The lists stay within 64 MiB; past that the cells grow.
const MOST_ENTRIES: f32 = 16e6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cells {
    pub min: Vec2,
    pub size_m: f32,
    pub counts: UVec2,
}

/// The cells, and a table of where each one's list starts, followed by the lists.
pub fn build(lights: &[Light]) -> (Cells, Vec<u32>) {
    if lights.is_empty() {
        return (Cells { size_m: 1.0, ..Cells::default() }, vec![0]);
    }
    let corner = |light: &Light, side: f32| light.position.xz() + side * light.range_m;
    let min = lights.iter().map(|light| corner(light, -1.0)).fold(Vec2::MAX, Vec2::min);
    let max = lights.iter().map(|light| corner(light, 1.0)).fold(Vec2::MIN, Vec2::max);
    let lit_m2: f32 = lights.iter().map(|light| 4.0 * light.range_m.powi(2)).sum();
    let size_m = ((max - min).max_element() / MOST_CELLS_ACROSS)
        .max(SMALLEST_CELL_M)
        .max((lit_m2 / MOST_ENTRIES).sqrt());
    let cell_at = |point: Vec2| ((point - min) / size_m).as_uvec2();
    let counts = cell_at(max) + 1;

    let mut pairs = Vec::new();
    for (number, light) in lights.iter().enumerate() {
        let (first, last) = (cell_at(corner(light, -1.0)), cell_at(corner(light, 1.0)));
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| uvec2(x, y))) {
            let low = min + cell.as_vec2() * size_m;
            if light.position.xz().clamp(low, low + size_m).distance(light.position.xz())
                < light.range_m
            {
                pairs.push(((cell.y * counts.x + cell.x) as usize, number as u32));
            }
        }
    }
    // A counting sort: each cell's entry first holds where its list ends, and is walked back.
    let header = counts.element_product() as usize + 1;
    let mut table = vec![0; header + pairs.len()];
    pairs.iter().for_each(|&(cell, _)| table[cell] += 1);
    let mut end = header as u32;
    for entry in &mut table[..header] {
        end += *entry;
        *entry = end;
    }
    for (cell, number) in pairs {
        table[cell] -= 1;
        let slot = table[cell] as usize;
        table[slot] = number;
    }
    (Cells { min, size_m, counts }, table)
}
