//! Trees made of one card, each a metre tall.

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use limelight_geometry::{Random, even_direction};
use limelight_world::{Finish, Mesh, Vertex, srgb};

use crate::bake::flat_mesh;
use crate::trim::SQUARE;
use crate::tube::tube;

const BARK: [u8; 3] = [104, 97, 90];
const CROWN_CENTER: Vec3 = vec3(0.0, 0.6, 0.0);
const CROWN_RADII: Vec3 = vec3(0.38, 0.4, 0.38);
const LIMBS: u32 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Tree {
    Broadleaf,
    Conifer,
}

/// Where a card's foot is, which way its top and its face are, and how high it is.
struct Bough {
    foot: Vec3,
    way: Vec3,
    facing: Vec3,
    size: f32,
}

impl Tree {
    /// It goes into the ground, so that it stands on a slope too.
    pub fn trunk(self) -> Mesh {
        let (mut mesh, finish) = (Mesh::default(), Finish::new(BARK));
        let top = if self == Self::Broadleaf { 0.75 } else { 0.95 };
        tube(
            &mut mesh,
            &[(Vec3::Y * -0.06, 0.026), (Vec3::Y * 0.1, 0.017), (Vec3::Y * top, 0.003)],
            5,
            finish,
        );
        for limb in (0..LIMBS - 2).filter(|_| self == Self::Broadleaf) {
            let end = CROWN_CENTER + even_direction(limb + 1, LIMBS) * CROWN_RADII * 0.65;
            tube(
                &mut mesh,
                &[(Vec3::Y * (0.36 - 0.035 * limb as f32), 0.009), (end, 0.002)],
                3,
                finish,
            );
        }
        mesh
    }

    /// Many small cards with that outline, or with none a few large squares, for the distance.
    pub fn crown(self, outline: Option<&[Vec2]>) -> Mesh {
        let (card, mut random) = (flat_mesh(outline.unwrap_or(&SQUARE)), Random::named("crown"));
        let (count, mut mesh) = (if outline.is_some() { 130 } else { 28 }, Mesh::default());
        for number in 0..count {
            let Bough { foot, way, facing, size } = match self {
                Self::Broadleaf => spreading(number, count, &mut random),
                Self::Conifer => drooping(number, count, &mut random),
            };
            let facing =
                facing.reject_from_normalized(way).normalize_or(way.any_orthonormal_vector());
            let matrix = Affine3A::from_cols(
                (way.cross(facing) * size).into(),
                (way * size).into(),
                facing.into(),
                foot.into(),
            );
            let first = mesh.vertices.len() as u32;
            mesh.vertices.extend(
                card.vertices
                    .iter()
                    .map(|own| self.shaded(matrix.transform_point3(own.position), own.uv)),
            );
            // Both ways round, since the back of a two-sided face would have its normal turned inward.
            for &[a, b, c] in card.indices.as_chunks().0 {
                mesh.indices.extend([a, b, c, a, c, b].map(|own| first + own));
            }
        }
        mesh
    }

    /// The normals are those of the crown as a whole, which is how a tree is lit from any distance.
    fn shaded(self, position: Vec3, uv: Vec2) -> Vertex {
        let out = match self {
            Self::Broadleaf => (position - CROWN_CENTER) / CROWN_RADII,
            Self::Conifer => position.with_y(0.0) / conifer_radius(position.y),
        };
        let shade = Vec3::splat(srgb::from_linear(0.55 + 0.45 * out.length().min(1.0)));
        let normal = out.clamp_length_max(1.0) + Vec3::Y * 0.7;
        let mut vertex = Vertex::new(position, normal, uv);
        vertex.srgb = srgb::bytes(shade.extend(1.0));
        vertex
    }
}

fn spreading(number: u32, count: u32, random: &mut Random) -> Bough {
    let size = 1.25 / (count as f32).powf(0.3);
    let out = (even_direction(number, count + count / 8) + random.vector() * 0.2).normalize();
    let way = (out + random.vector() * 0.9 + Vec3::Y * 0.2).normalize_or(out);
    let lumps = 0.1 * (4.0 * out.x + 1.0).sin() * (3.5 * out.y).cos() + 0.08 * (4.5 * out.z).sin();
    let depth = (1.0 - size) * (random.between(0.75, 1.15) as f32 + lumps);
    let middle = CROWN_CENTER + out * CROWN_RADII * depth;
    Bough { foot: middle - way * size / 2.0, way, facing: out + random.vector() * 0.8, size }
}

fn conifer_radius(height: f32) -> f32 {
    0.04 + 0.27 * (1.0 - height).max(0.0)
}

/// The last ones stand up, as the tip.
fn drooping(number: u32, count: u32, random: &mut Random) -> Bough {
    let out = even_direction(number, count).with_y(0.0).normalize();
    let share = 1.0 - (1.0 - number as f32 / count as f32).powf(0.75);
    if number + 2 >= count {
        return Bough { foot: Vec3::Y * 0.82, way: Vec3::Y, facing: out, size: 0.18 };
    }
    let height = 0.24 + 0.74 * share;
    let way = (out - Vec3::Y * (0.75 - 0.5 * share) + random.vector() * 0.15).normalize();
    // With few cards, those that lay flat would leave gaps when they are seen from the side.
    let least_roll = if count < 64 { 0.9 } else { 0.0 };
    let roll = Quat::from_axis_angle(
        way,
        (random.between(least_roll, 1.3) * random.pick([-1.0, 1.0])) as f32,
    );
    let size = conifer_radius(height)
        * (0.75 + 4.8 / (count as f32).sqrt())
        * random.between(0.85, 1.1) as f32;
    Bough { foot: Vec3::Y * height, way, facing: roll * Vec3::Y, size }
}
