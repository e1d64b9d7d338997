//! Perlin and Worley noise, four lattice points at a time. Projects depend on the exact numbers,
//! which a library does not promise to keep.

use std::sync::LazyLock;

use glam::{Affine3A, IVec3, Quat, Vec3, Vec3A, Vec4, ivec3, vec3, vec4};
use limelight_geometry::Random;

/// Both repeat after this many cells.
const PERIOD: i32 = 16;
/// Brings Perlin noise to between about -1 and 1.
const GAIN: f32 = 1.8;

pub fn random_turn(random: &mut Random) -> Quat {
    Quat::from_vec4(random.vector().extend(random.between(-1.0, 1.0) as f32).normalize())
}

/// Somewhere in the noise, turned any way, and scaled to that many cells a unit.
pub fn random_frame(random: &mut Random, scale: Vec3) -> Affine3A {
    let place = random.vector() * PERIOD as f32;
    Affine3A::from_rotation_translation(random_turn(random), place) * Affine3A::from_scale(scale)
}

fn index(cell: IVec3) -> usize {
    (cell & (PERIOD - 1)).dot(ivec3(1, PERIOD, PERIOD * PERIOD)) as usize
}

/// For each cell, `arrange` is given the random numbers of the cells at any step from it.
fn table<const N: usize, T>(
    name: &str,
    draw: fn(&mut Random) -> [f32; N],
    arrange: fn(&dyn Fn(IVec3) -> [f32; N]) -> T,
) -> Vec<T> {
    let mut random = Random::named(name);
    let numbers: Vec<_> = (0..PERIOD.pow(3)).map(|_| draw(&mut random)).collect();
    let cells = (0..PERIOD.pow(3)).map(|own| ivec3(own, own / PERIOD, own / PERIOD / PERIOD));
    cells.map(|cell| arrange(&|step| numbers[index(cell + step)])).collect()
}

fn lanes<const N: usize>(four: [[f32; N]; 4]) -> [Vec4; N] {
    std::array::from_fn(|part| four.map(|own| own[part]).into())
}

pub struct Noise {
    /// Of a cell's four near corners, and its four far ones.
    gradients: Vec<[[Vec4; 3]; 2]>,
    /// Of four cells in a row, from the one before: the point, and the slope and height of its plate.
    points: Vec<[Vec4; 7]>,
}

pub static NOISE: LazyLock<Noise> = LazyLock::new(|| Noise {
    gradients: table(
        "gradients",
        |random| random.vector().normalize().into(),
        |at| [0, 1].map(|z| lanes([0, 1, 2, 3].map(|own| at(ivec3(own & 1, own >> 1, z))))),
    ),
    points: table(
        "points",
        |random| {
            let [point, slope, height] = [(); 3].map(|()| random.vector());
            let point = 0.5 + 0.45 * point;
            [point.x, point.y, point.z, slope.x, slope.y, slope.z, height.x]
        },
        |at| {
            let mut row = lanes([-1, 0, 1, 2].map(|x| at(IVec3::X * x)));
            row[0] += vec4(-1.0, 0.0, 1.0, 2.0);
            row
        },
    ),
});

/// The Worley cells round a point.
pub struct Cells {
    /// Of each one's point.
    distances_squared: [Vec4; 9],
    heights: [Vec4; 9],
}

impl Noise {
    #[inline]
    pub fn perlin(&self, point: Vec3A) -> f32 {
        let (cell, within) = (point.floor(), point - point.floor());
        let x = within.x - vec4(0.0, 1.0, 0.0, 1.0);
        let y = within.y - vec4(0.0, 0.0, 1.0, 1.0);
        let ramps = |[a, b, c]: [Vec4; 3], z: f32| a * x + b * y + c * z;
        let [near, far] = self.gradients[index(cell.as_ivec3())];
        let fade = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
        let weights =
            (fade.x - vec4(1.0, 0.0, 1.0, 0.0)).abs() * (fade.y - vec4(1.0, 1.0, 0.0, 0.0)).abs();
        ramps(near, within.z).lerp(ramps(far, within.z - 1.0), fade.z).dot(weights) * GAIN
    }

    /// Each octave is half as strong as the last.
    #[inline]
    pub fn octaves(&self, mut point: Vec3A, count: u32) -> f32 {
        let (mut sum, mut strength) = (0.0, 1.0);
        for _ in 0..count {
            sum += strength * self.perlin(point);
            (point, strength) = (point * 2.07 + 5.3, strength / 2.0);
        }
        sum
    }

    /// Three that have nothing to do with each other.
    #[inline]
    pub fn warp(&self, point: Vec3A) -> Vec3A {
        vec3(self.perlin(point), self.perlin(point + 5.37), self.perlin(point + 10.71)).into()
    }

    #[inline(always)]
    pub fn cells(&self, point: Vec3A) -> Cells {
        let (cell, within) = (point.floor().as_ivec3(), point - point.floor());
        let mut cells = Cells { distances_squared: [Vec4::ZERO; 9], heights: [Vec4::ZERO; 9] };
        for row in 0..9 {
            let step = ivec3(0, row as i32 % 3 - 1, row as i32 / 3 - 1);
            let own = &self.points[index(cell + step)];
            let from = within - step.as_vec3a();
            let [x, y, z] = [own[0] - from.x, own[1] - from.y, own[2] - from.z];
            cells.distances_squared[row] = x * x + y * y + z * z;
            cells.heights[row] = own[3] * x + own[4] * y + own[5] * z + own[6] * 0.5;
        }
        cells
    }
}

/// The two least of some numbers.
#[inline]
pub fn least_two(numbers: impl IntoIterator<Item = Vec4>) -> [f32; 2] {
    let [mut first, mut second] = [Vec4::MAX; 2];
    for own in numbers {
        (first, second) = (first.min(own), second.min(first.max(own)));
    }
    let [a, b, c, d] = first.to_array();
    let runner_up = a.min(b).max(c.min(d)).min(a.max(b)).min(c.max(d));
    [first.min_element(), runner_up.min(second.min_element())]
}

impl Cells {
    /// The distances to the nearest point and to the next.
    #[inline]
    pub fn nearest(&self) -> [f32; 2] {
        least_two(self.distances_squared).map(f32::sqrt)
    }

    /// Each cell is a tilted plate, joined to the next by a bevel about that wide.
    #[inline]
    pub fn plates(&self, nearest: f32, bevel: f32) -> f32 {
        let (mut sum, mut weights) = (Vec4::ZERO, Vec4::ZERO);
        for (&distance_squared, &height) in self.distances_squared.iter().zip(&self.heights) {
            let weight = (nearest * nearest + bevel - distance_squared).max(Vec4::ZERO);
            (sum, weights) = (sum + weight * weight * height, weights + weight * weight);
        }
        sum.element_sum() / weights.element_sum()
    }
}
