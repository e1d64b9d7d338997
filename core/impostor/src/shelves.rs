//! Packs rectangles in rows, the tallest first.

use glam::Vec2;

/// The least corner of each, and the size of all. No row is longer than `width`, unless one
/// rectangle is.
pub fn pack(sizes: &[Vec2], width: f32) -> (Vec<Vec2>, Vec2) {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by(|&a, &b| sizes[b].y.total_cmp(&sizes[a].y));
    let (mut corners, mut whole) = (vec![Vec2::ZERO; sizes.len()], Vec2::ZERO);
    // The free end of each row.
    let mut rows: Vec<Vec2> = Vec::new();
    for index in order {
        let size = sizes[index];
        let row = rows.iter().position(|end| end.x + size.x <= width).unwrap_or_else(|| {
            rows.push(Vec2::Y * whole.y);
            rows.len() - 1
        });
        corners[index] = rows[row];
        whole = whole.max(rows[row] + size);
        rows[row].x += size.x;
    }
    (corners, whole)
}
