//! The triangles that are baked, and what is seen of them.

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, uvec2, vec3};
use limelight_derive::Keyed;
use limelight_trace::raster::{Raster, shares};
use limelight_world::library::Shape;
use limelight_world::{Aabb, Instance, Material, Mesh, Slot, Texture, Vertex, srgb};
use serde::Serialize;

/// The side of the picture from which an extent is measured.
const MEASURING_SIDE: u32 = 1024;

/// One mesh of a branch, where it stands in the card's space.
#[derive(Clone, Serialize)]
pub struct Piece {
    pub mesh: Keyed<Mesh>,
    pub mesh_bounds: Aabb,
    pub card_from_mesh: Affine3A,
    pub material: Keyed<Material>,
    /// Specular, roughness and subsurface, in place of the numbers and of the colour map's blue.
    pub srs: Option<Keyed<Texture>>,
    pub specular: f32,
    /// Multiplies the blue. It is zero for bark.
    pub subsurface: f32,
    /// Its normal map has green down.
    pub flips_green: bool,
}

impl Piece {
    /// With plain numbers.
    pub fn new(mesh: Keyed<Mesh>, material: Material) -> Self {
        Self {
            mesh_bounds: mesh.bounds(),
            mesh,
            card_from_mesh: Affine3A::IDENTITY,
            material: Keyed::new(material),
            srs: None,
            specular: 0.5,
            subsurface: 0.0,
            flips_green: false,
        }
    }

    pub fn placed(&self, matrix: Affine3A) -> Self {
        Self { card_from_mesh: matrix * self.card_from_mesh, ..self.clone() }
    }

    pub fn shape(&self) -> Shape {
        let (material, instance) = (Some(self.material.clone()), Instance::at(self.card_from_mesh));
        Shape { mesh: self.mesh.clone(), mesh_bounds: self.mesh_bounds, material, instance }
    }

    pub fn bounds(pieces: &[Self]) -> Aabb {
        pieces
            .iter()
            .map(|own| own.mesh_bounds.placed(own.card_from_mesh))
            .fold(Aabb::default(), Aabb::union)
    }
}

pub(crate) struct Face<'a> {
    pub corners: [Vec3; 3],
    /// In its maps.
    uvs: [Vec2; 3],
    vertices: [&'a Vertex; 3],
    piece: &'a Piece,
    /// Its vertices' normals are not used.
    is_flat: bool,
}

/// At one point. The normal faces the camera.
pub(crate) struct Surface {
    pub color: Vec3,
    pub normal: Vec3,
    pub srs: Vec3,
}

fn mixed<T: std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(
    [a, b, c]: [T; 3],
    weights: Vec3,
) -> T {
    a * weights.x + b * weights.y + c * weights.z
}

/// Tree generators bend leaves' normals out from the crown. On a card those would face sideways.
fn has_bent_normals(mesh: &Mesh) -> bool {
    let agreement = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|index| &mesh.vertices[index as usize]);
        let plane =
            (b.position - a.position).cross(c.position - a.position).normalize_or(a.normal());
        [a, b, c].map(|own| own.normal().dot(plane).abs()).iter().sum::<f32>()
    };
    // A tube of three sides has 0.5.
    mesh.indices.as_chunks().0.iter().map(agreement).sum::<f32>() < 0.45 * mesh.indices.len() as f32
}

impl Face<'_> {
    /// The nearest first, so that little is tested only to be drawn over.
    pub fn all(pieces: &[Piece]) -> Vec<Face<'_>> {
        let of_pieces = pieces.iter().flat_map(|piece| {
            let is_flat = has_bent_normals(&piece.mesh);
            piece.mesh.indices.as_chunks::<3>().0.iter().map(move |corners| {
                let vertices = corners.map(|index| &piece.mesh.vertices[index as usize]);
                let corners =
                    vertices.map(|own| piece.card_from_mesh.transform_point3(own.position));
                let uvs = vertices.map(|own| piece.material.map_from_uv.transform_point2(own.uv));
                Face { corners, uvs, vertices, piece, is_flat }
            })
        });
        let mut faces: Vec<_> = of_pieces.collect();
        faces.sort_by(|a, b| b.corners[0].z.total_cmp(&a.corners[0].z));
        faces
    }

    fn texel(&self, slot: Slot, uv: Vec2) -> Option<Vec4> {
        let material = &self.piece.material;
        Some(material.maps[slot as usize].as_ref()?.blended(uv, material.wrap))
    }

    fn is_solid(&self, weights: Vec3) -> bool {
        let uv = mixed(self.uvs, weights);
        let masked = self.texel(Slot::Opacity, uv).map_or(1.0, |own| own.x * own.w);
        masked * self.texel(Slot::Color, uv).map_or(1.0, |own| own.w) >= self.piece.material.cutoff
    }

    /// Of its plane, toward the camera.
    pub fn facing(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Z);
        normal * normal.z.signum()
    }

    pub fn point(&self, weights: Vec3) -> Vec3 {
        mixed(self.corners, weights)
    }

    /// The matrices that carry its normals and its tangents to the card.
    pub fn matrices(&self) -> [Mat3; 2] {
        let matrix = Mat3::from(self.piece.card_from_mesh.matrix3);
        [matrix.inverse().transpose(), matrix]
    }

    pub fn surface(&self, weights: Vec3, [of_normals, of_tangents]: [Mat3; 2]) -> Surface {
        let (piece, material, uv) = (self.piece, &*self.piece.material, mixed(self.uvs, weights));
        let picture = material.maps[Slot::Color as usize].as_ref();
        let texel = picture.map_or(Vec4::ONE, |own| own.blended_srgb(uv, material.wrap));
        let painted = mixed(self.vertices.map(|own| srgb::color_to_linear(own.srgb)), weights);

        let smooth =
            (of_normals * mixed(self.vertices.map(Vertex::normal), weights)).normalize_or(Vec3::Z);
        let smooth = if self.is_flat { self.facing() } else { smooth };
        let normal = self.texel(Slot::Normal, uv).map_or(smooth, |texel| {
            let [right, up] = self.tangents(weights, smooth, of_tangents);
            let bump = texel.truncate() * 2.0 - 1.0;
            let up = if piece.flips_green { -up } else { up };
            ((right * bump.x + up * bump.y) * material.normal_strength + smooth * bump.z)
                .normalize_or(smooth)
        });
        let normal = normal * smooth.dot(self.facing()).signum();

        let finish = self.texel(Slot::Finish, uv).filter(|_| !material.blinn_phong);
        let roughness = material.lobe_roughness() * finish.map_or(1.0, |own| own.y);
        let blue = if picture.is_some() {
            texel.z
        } else {
            srgb::from_linear(material.color.z * painted.z)
        };
        let srs = piece.srs.as_ref().map(|own| own.blended(uv, material.wrap).truncate());
        let srs = srs.unwrap_or(vec3(piece.specular, roughness, blue));
        Surface {
            color: srgb::color_to_linear(srgb::bytes(texel)) * material.color * painted,
            normal: normal.with_z(normal.z.max(0.0)),
            srs: srs.with_z((srs.z * piece.subsurface).min(1.0)),
        }
    }

    /// To the right and up in its normal map. Without tangents of its own, they follow its UVs.
    fn tangents(&self, weights: Vec3, normal: Vec3, matrix: Mat3) -> [Vec3; 2] {
        let (right, up) = if let [Some(a), Some(b), Some(c)] = self.vertices.map(Vertex::tangent) {
            let right = matrix * mixed([a, b, c], weights).truncate();
            (right, normal.cross(right) * a.w * matrix.determinant().signum())
        } else {
            let [along, across] = [1, 2].map(|own| self.corners[own] - self.corners[0]);
            let [first, second] = [1, 2].map(|own| self.uvs[own] - self.uvs[0]);
            let turn = first.perp_dot(second).signum();
            (
                (along * second.y - across * first.y) * turn,
                (along * second.x - across * first.x) * turn,
            )
        };
        [right, up].map(|own| own.reject_from_normalized(normal).normalize_or_zero())
    }
}

/// Which face is seen at each pixel, where alpha does not cut it away.
pub(crate) fn draw<'a>(
    faces: impl Iterator<Item = (usize, &'a Face<'a>)>,
    page_from_card: Affine3A,
    size: UVec2,
) -> Raster {
    let mut raster = Raster::new(size);
    for (number, face) in faces {
        let (corners, is_cut) = (
            face.corners.map(|own| page_from_card.transform_point3(own)),
            face.piece.material.cutoff > 0.0,
        );
        raster.draw_where(number, corners, [Vec2::ZERO, Vec2::MAX], |pixel, _| {
            !is_cut || face.is_solid(shares(corners, pixel))
        });
    }
    raster
}

/// From a square about a centre to a picture of that side, with y down.
pub(crate) fn page_from_square(center: Vec2, radius: f32, side: u32) -> Affine3A {
    let (half, scale) = (side as f32 / 2.0, side as f32 / 2.0 / radius);
    Affine3A::from_translation(vec3(half, half, 0.0))
        * Affine3A::from_scale(vec3(scale, -scale, scale))
        * Affine3A::from_translation(-center.extend(0.0))
}

/// The least and greatest x and y of what shows, in or out of the square.
pub fn extent(pieces: &[Piece]) -> Option<[Vec2; 2]> {
    let bounds = Piece::bounds(pieces);
    let page = page_from_square(
        bounds.center().xy(),
        bounds.size().xy().max_element() / 2.0,
        MEASURING_SIDE,
    );
    let raster = draw(Face::all(pieces).iter().enumerate(), page, UVec2::splat(MEASURING_SIDE));
    let pixels =
        (0..MEASURING_SIDE.pow(2)).map(|own| uvec2(own % MEASURING_SIDE, own / MEASURING_SIDE));
    let seen = Aabb::of(
        pixels.filter(|&own| raster.at(own).is_some()).map(|own| own.as_vec2().extend(0.0) + 0.5),
    );
    (!seen.is_empty())
        .then(|| seen.grown(0.5).placed(page.inverse()))
        .map(|own| [own.min.xy(), own.max.xy()])
}
