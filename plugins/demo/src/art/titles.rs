//! The mask that gilds the books' spines: a cell for each title.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use glam::{Vec2, Vec3, vec2};

use super::{picture, ramp};

pub const COLUMNS: u32 = 24;
pub const TITLES: [&str; 48] = [
    "On Light",
    "Tides",
    "The Moon",
    "Salt",
    "Of Clocks",
    "Lenses",
    "Atlas",
    "Comets",
    "Moths",
    "Old Roads",
    "Glass",
    "The Deep",
    "Echoes",
    "Winter",
    "Bees",
    "Shadows",
    "Of Sleep",
    "Rivers",
    "Amber",
    "Optics",
    "Ferns",
    "The North",
    "Bells",
    "Keys",
    "Mirrors",
    "Storms",
    "Embers",
    "Islands",
    "Numbers",
    "Dusk",
    "Owls",
    "Harmony",
    "Ink",
    "The Sun",
    "Mazes",
    "Orbits",
    "Wax",
    "Riddles",
    "Gardens",
    "Mercury",
    "Dreams",
    "Maps",
    "Silence",
    "Prisms",
    "Fables",
    "Of Wings",
    "Dust",
    "Lanterns",
];
/// A spine lying on its side, so that its title reads from left to right.
const LENGTH: usize = 512;
const WIDTH: usize = 80;
const LONGEST_TITLE_PX: f32 = 236.0;
const TRACKING: f32 = 0.08;

/// How much of each pixel the letters cover.
fn lettering(font: &FontRef, title: &str) -> Vec<f32> {
    let glyphs: Vec<_> = title.to_uppercase().chars().map(|letter| font.glyph_id(letter)).collect();
    let advance = |glyph| font.as_scaled(1.0).h_advance(glyph) + TRACKING;
    let length = glyphs.iter().copied().map(advance).sum::<f32>() - TRACKING;
    let (size, mut cover) = ((LONGEST_TITLE_PX / length).min(46.0), vec![0.0; LENGTH * WIDTH]);
    let mut pen =
        point(0.47 * LENGTH as f32 - length * size / 2.0, WIDTH as f32 / 2.0 + 0.3 * size);
    for glyph in glyphs {
        if let Some(outline) = font.outline_glyph(glyph.with_scale_and_position(size, pen)) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, share| {
                cover[(corner.y as usize + y as usize) * LENGTH + corner.x as usize + x as usize] +=
                    share
            });
        }
        pen.x += advance(glyph) * size;
    }
    cover
}

/// Rules across the spine, and an ornament at each end, in one of a few styles.
fn tooling(place: Vec2, style: usize) -> f32 {
    let across = place.y - WIDTH as f32 / 2.0;
    let rule = |at: f32, half: f32| ramp(half + 0.7, half - 0.7, (place.x - at).abs());
    let rules = [
        (22.0, 2.5),
        (31.0, 1.0),
        (92.0, 1.0),
        (100.0, 2.0),
        (382.0, 2.0),
        (390.0, 1.0),
        (481.0, 1.0),
        (490.0, 2.5),
    ];
    let ornament = |at: f32| {
        let offset = vec2(place.x - at, across).abs();
        match style % 4 {
            0 => ramp(15.0, 13.5, offset.element_sum()) * ramp(6.0, 7.5, offset.element_sum()),
            1 => ramp(4.6, 4.2, offset.x.sqrt() + offset.y.sqrt()),
            2 => ramp(2.2, 1.0, (offset.length() - 12.0).abs()) + ramp(5.0, 4.0, offset.length()),
            _ => ramp(9.0, 7.8, (offset - 7.5).length() + 2.0),
        }
    };
    let ruled: f32 =
        rules.into_iter().skip(style % 3 / 2 * 2).map(|(at, half)| rule(at, half)).sum();
    (ruled + ornament(62.0) + ornament(436.0)) * ramp(38.0, 36.0, across.abs())
}

pub fn sheet() -> Vec<u8> {
    let font =
        FontRef::try_from_slice(include_bytes!("../../../../assets/fonts/Inter-SemiBold.otf"))
            .expect("a test opens every sample");
    let (letters, cells) = (
        TITLES.map(|title| lettering(&font, title)),
        vec2(COLUMNS as f32, (TITLES.len() as u32 / COLUMNS) as f32),
    );
    picture((cells * vec2(WIDTH as f32, LENGTH as f32)).as_uvec2().into(), |uv| {
        let (cell, within) = ((uv * cells).floor(), (uv * cells).fract());
        let (index, place) = (
            (cell.y * cells.x + cell.x) as usize,
            vec2(within.y * LENGTH as f32, (1.0 - within.x) * WIDTH as f32),
        );
        Vec3::splat(
            letters[index][place.y as usize * LENGTH + place.x as usize] + tooling(place, index),
        )
    })
}
