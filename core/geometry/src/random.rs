/// SplitMix64 (Steele, Lea and Flood, 2014), seeded from a name. Projects depend on its exact
/// numbers, which a library's generator does not promise to keep.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn named(name: &str) -> Self {
        name.bytes().fold(Self(0), |mut random, byte| Self(random.bits() ^ u64::from(byte)))
    }

    /// Far quicker than a name.
    pub fn numbered(numbers: [u32; 3]) -> Self {
        numbers.into_iter().fold(Self(0), |mut own, number| Self(own.bits() ^ u64::from(number)))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// In the cube from -1 to 1.
    pub fn vector(&mut self) -> glam::Vec3 {
        [(); 3].map(|()| self.between(-1.0, 1.0) as f32).into()
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.bits() as usize % N]
    }
}

/// One of that many unit vectors, which the golden angle spreads evenly from the top down.
pub fn even_direction(number: u32, count: u32) -> glam::Vec3 {
    let y = 1.0 - (2 * number + 1) as f32 / count as f32;
    let (sin, cos) = (number as f32 * std::f32::consts::PI * (3.0 - 5_f32.sqrt())).sin_cos();
    (glam::vec3(cos, 0.0, sin) * (1.0 - y * y).sqrt()).with_y(y)
}
