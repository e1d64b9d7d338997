//! From batches to triangles in the world, each with how it looks.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use limelight_derive::Keyed;
use limelight_world::{Aabb, Batch, Instance, Material, Slot};

use crate::rays::Triangle;

/// Of two faces in one plane, a model's front is seen rather than a back, since games double faces
/// to show both sides. What we generate is closed, so there the back is seen, and tells a sample
/// between two party walls that it is indoors.
const DELAY_M: f32 = 0.001;
const LAYER_DELAY_M: f32 = 0.0002;
/// A face near the tile is cut down to this, so that its patches can grow with their distance.
const LONGEST_EDGE_M: f32 = 32.0;
/// A cut-out face is kept or dropped in pieces about this large, and at most so many.
const CUTOUT_M: f32 = 0.3;
const MOST_CUTOUT_HALVINGS: u32 = 8;

#[derive(Clone, Copy)]
pub struct Face<'a> {
    pub triangle: Triangle,
    pub uvs: [Vec2; 3],
    pub color: Vec3,
    /// Luminances: at all times, and more at night.
    pub glow: [Vec3; 2],
    pub material: Option<&'a Keyed<Material>>,
    /// A kerb or a marking, which parts no room from another.
    pub lies_on_ground: bool,
}

/// The faces of one instance, relative to an origin.
pub fn faces_of<'a>(
    batch: &'a Batch,
    instance: &'a Instance,
    origin: Vec3,
    region: Aabb,
) -> impl Iterator<Item = Face<'a>> {
    let mut matrix = instance.world_from_model();
    matrix.translation -= glam::Vec3A::from(origin);
    let order = if matrix.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    batch.mesh.indices.as_chunks::<3>().0.iter().filter_map(move |indices| {
        let vertices = order.map(|corner| &batch.mesh.vertices[indices[corner] as usize]);
        let corners = vertices.map(|vertex| matrix.transform_point3(vertex.position));
        let delay_m = match (&batch.material, vertices[0].layers_above()) {
            (Some(_), 0) => -DELAY_M,
            (_, layers) => DELAY_M + LAYER_DELAY_M * f32::from(layers),
        };
        let triangle = Triangle { corners, delay_m };
        if !Aabb::of(corners).touches(region) || !triangle.normal().length_squared().is_normal() {
            return None;
        }
        let (color, glow) = match &batch.material {
            Some(material) => {
                let colors = vertices.map(|vertex| vertex.mean_paint(instance).albedo);
                (
                    material.color * colors.iter().sum::<Vec3>() / 3.0,
                    [material.emissive, Vec3::ZERO],
                )
            }
            None => {
                let paint = vertices[0].mean_paint(instance);
                (paint.albedo, [paint.glow, paint.night_glow])
            }
        };
        Some(Face {
            triangle,
            uvs: vertices.map(|vertex| vertex.uv),
            color,
            glow,
            material: batch.material.as_ref(),
            lies_on_ground: !batch.casts_shadow,
        })
    })
}

impl Face<'_> {
    fn plain(corners: [Vec3; 3], color: Vec3, delay_m: f32) -> Self {
        Self {
            triangle: Triangle { corners, delay_m },
            uvs: [Vec2::ZERO; 3],
            color,
            glow: [Vec3::ZERO; 2],
            material: None,
            lies_on_ground: false,
        }
    }

    pub fn is_double_sided(&self) -> bool {
        self.material.is_some_and(|own| own.double_sided)
    }

    pub fn center(&self) -> Vec3 {
        self.triangle.corners.iter().sum::<Vec3>() / 3.0
    }

    /// The corner that its longest edge starts from, and that edge.
    pub fn longest_edge(&self) -> (usize, Vec3) {
        let corners = &self.triangle.corners;
        let edges = [0, 1, 2].map(|from| (from, corners[(from + 1) % 3] - corners[from]));
        let longer = |a: (usize, Vec3), b: (usize, Vec3)| {
            if b.1.length_squared() > a.1.length_squared() { b } else { a }
        };
        longer(longer(edges[0], edges[1]), edges[2])
    }

    fn halves(&self) -> [Self; 2] {
        let from = self.longest_edge().0;
        let to = (from + 1) % 3;
        [from, to].map(|moved| {
            let mut half = *self;
            half.triangle.corners[moved] =
                self.triangle.corners[from].midpoint(self.triangle.corners[to]);
            half.uvs[moved] = self.uvs[from].midpoint(self.uvs[to]);
            half
        })
    }

    fn uv_at(&self, point: Vec3) -> Vec2 {
        let ([a, b, c], normal) = (self.triangle.corners, self.triangle.normal());
        let share = |from: Vec3, to: Vec3| (from - point).cross(to - point).dot(normal);
        let shares = vec3(share(b, c), share(c, a), share(a, b)) / normal.length_squared();
        self.uvs[0] * shares.x + self.uvs[1] * shares.y + self.uvs[2] * shares.z
    }

    /// The mean colour of one of its maps over some points.
    pub fn mapped(&self, slot: Slot, points: &[Vec3]) -> Vec3 {
        let Some(material) = self.material else { return Vec3::ONE };
        material.maps[slot as usize].as_ref().map_or(Vec3::ONE, |map| {
            let at = |&point: &Vec3| material.map_from_uv.transform_point2(self.uv_at(point));
            let colors = points.iter().map(|point| map.color(at(point), material.wrap));
            colors.sum::<Vec3>() / points.len() as f32
        })
    }

    fn is_solid_at_center(&self, material: &Material) -> bool {
        let uv = material.map_from_uv.transform_point2(self.uvs.iter().sum::<Vec2>() / 3.0);
        let texel = |slot: Slot| {
            let map = material.maps[slot as usize].as_ref();
            map.map_or(glam::Vec4::ONE, |map| map.texel(uv, material.wrap))
        };
        let mask = texel(Slot::Opacity);
        material.opacity * texel(Slot::Color).w * mask.x * mask.w >= material.shadow_cutoff()
    }
}

/// Collects faces, cut to the sizes that a bake needs.
pub struct Faces<'a> {
    pub all: Vec<Face<'a>>,
    /// The ground that is being baked for.
    focus: Aabb,
}

impl<'a> Faces<'a> {
    pub fn new(focus: Aabb) -> Self {
        Self { all: Vec::new(), focus }
    }

    /// In plan.
    pub fn distance_m(&self, face: &Face) -> f32 {
        let own = Aabb::of(face.triangle.corners);
        (own.min - self.focus.max).max(self.focus.min - own.max).xz().max(Vec2::ZERO).length()
    }

    pub fn add(&mut self, face: Face<'a>) {
        self.add_piece(face, MOST_CUTOUT_HALVINGS);
    }

    fn add_piece(&mut self, face: Face<'a>, halvings_left: u32) {
        let (edge_m, distance_m) = (face.longest_edge().1.length(), self.distance_m(&face));
        let cutout = face.material.filter(|own| own.shadow_cutoff() > 0.0);
        if edge_m > LONGEST_EDGE_M.max(distance_m).max(face.center().y.abs() / 16.0) {
            face.halves().into_iter().for_each(|half| self.add_piece(half, halvings_left));
        } else if cutout.is_some()
            && halvings_left > 0
            && edge_m > CUTOUT_M * (1.0 + distance_m / 4.0)
        {
            face.halves().into_iter().for_each(|half| self.add_piece(half, halvings_left - 1));
        } else if cutout.is_none_or(|material| face.is_solid_at_center(material)) {
            self.all.push(face);
        }
    }

    fn add_quad(&mut self, [a, b, c, d]: [Vec3; 4], color: Vec3, delay_m: f32) {
        for face in [[a, b, c], [a, c, d]].map(|corners| Face::plain(corners, color, delay_m)) {
            if face.triangle.normal().length_squared().is_normal() {
                self.add(face);
            }
        }
    }

    /// Level ground to the horizon, under all that lies in its plane.
    pub fn add_ground(&mut self, height_m: f32, color: Vec3) {
        const HORIZON_M: f32 = 32_768.0;
        let corners = [vec2(-1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0), vec2(1.0, -1.0)];
        let corners = corners.map(|own| vec3(own.x * HORIZON_M, height_m, own.y * HORIZON_M));
        self.add_quad(corners, color, DELAY_M + 27.0 * LAYER_DELAY_M);
    }

    pub fn add_box(&mut self, bounds: Aabb, color: Vec3) {
        const SIDES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corners = bounds.corners();
        for side in SIDES {
            self.add_quad(side.map(|index| corners[index]), color, -DELAY_M);
        }
    }
}
