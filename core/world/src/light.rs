use bytemuck::{Pod, Zeroable};
use glam::{Vec3, vec3};

/// A light is faded out by the distance at which it gives this little.
const FAINTEST_LUX: f32 = 0.25;

/// A point of light.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Light {
    pub position: Vec3,
    pub range_m: f32,
    /// For each of red, green and blue.
    pub candela: Vec3,
    /// 1 if it shines only below the horizon, else 0.
    downward: f32,
}

impl Light {
    pub fn point(position: Vec3, candela: Vec3) -> Self {
        Self {
            position,
            range_m: (candela.max_element() / FAINTEST_LUX).sqrt(),
            candela,
            downward: 0.0,
        }
    }

    /// A lantern with a flat glass: its flux spreads evenly over the lower hemisphere.
    pub fn street(position: Vec3, lumens: f32, color: Vec3) -> Self {
        let light = Self::point(position, color * lumens / std::f32::consts::TAU);
        // Level ground gets the cube of the cosine, which is under 1% by five heights away.
        Self { range_m: light.range_m.min(5.0 * position.y.max(3.0)), downward: 1.0, ..light }
    }
}

/// The linear sRGB colour of a black body, at a luminance of 1, from the fit to the Planckian
/// locus by Kang and others (2002), which holds from 1667 K to 25000 K.
pub fn kelvin_to_rgb(kelvin: f64) -> Vec3 {
    let cubic = |[a, b, c, d]: [f64; 4], t: f64| ((a * t + b) * t + c) * t + d;
    let kelvin = kelvin.clamp(1667.0, 25000.0);
    let x_fit = if kelvin <= 4000.0 {
        [-0.2661239, -0.2343589, 0.8776956, 0.179910]
    } else {
        [-3.0258469, 2.1070379, 0.2226347, 0.240390]
    };
    let y_fit = match kelvin {
        ..=2222.0 => [-1.1063814, -1.34811020, 2.18555832, -0.20219683],
        ..=4000.0 => [-0.9549476, -1.37418593, 2.09137015, -0.16748867],
        _ => [3.0817580, -5.87338670, 3.75112997, -0.37001483],
    };
    let x = cubic(x_fit, 1000.0 / kelvin);
    let y = cubic(y_fit, x);
    let xyz = vec3((x / y) as f32, 1.0, ((1.0 - x - y) / y) as f32);
    let rows = [
        vec3(3.2406, -1.5372, -0.4986),
        vec3(-0.9689, 1.8758, 0.0415),
        vec3(0.0557, -0.2040, 1.0570),
    ];
    Vec3::from(rows.map(|row| row.dot(xyz).max(0.0)))
}

#[test]
fn a_tungsten_lamp_has_the_colour_of_illuminant_a() {
    // CIE illuminant A is 2856 K, with XYZ (1.0985, 1, 0.3558).
    assert!(kelvin_to_rgb(2856.0).abs_diff_eq(vec3(1.845, 0.826, 0.233), 0.02));
}
