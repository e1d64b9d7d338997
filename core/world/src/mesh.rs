use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec3, Vec4, vec2, vec3};
use limelight_geometry::{Polygon, Segment, lift};
use serde::Serialize;

use crate::Aabb;

/// Detail that the renderer draws without a texture. The shader has the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pattern {
    #[default]
    Plain = 0,
    /// Windows, from `uv` in bays and storeys.
    Facade = 1,
    Paving = 2,
    Grass = 3,
    /// Mown grass.
    Turf = 4,
    Water = 5,
    /// Glass that takes no tint, and gives off its instance's glow only at night.
    Pane = 6,
}

/// Of surfaces that lie in one plane, the higher layer shows, at any distance.
/// They run to 27. The default is no layer, which shows over them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layer(u8);

impl Layer {
    pub const GROUND: Self = Self(1);
    pub const COVER: Self = Self(2);
    pub const COURSE: Self = Self(5);
    pub const STREET: Self = Self(21);

    pub const fn above(self, steps: u8) -> Self {
        Self(self.0 + steps)
    }
}

/// How a surface looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finish {
    pub srgb: [u8; 3],
    pub pattern: Pattern,
    pub layer: Layer,
    /// Whether it gives off its instance's glow.
    pub glows: bool,
    /// Varies the pattern.
    pub seed: u8,
}

impl Finish {
    pub fn new(srgb: [u8; 3]) -> Self {
        Self { srgb, ..Self::default() }
    }

    pub fn pattern(self, pattern: Pattern) -> Self {
        Self { pattern, ..self }
    }

    pub fn layer(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize)]
pub struct Vertex {
    pub position: Vec3,
    normal: [i16; 4],
    /// All zero where there is none.
    tangent: [i8; 4],
    /// Multiplies the colour and the opacity.
    pub srgb: [u8; 4],
    /// Pattern, layer, glow and seed.
    pub finish: [u8; 4],
    pub uv: Vec2,
}

impl Vertex {
    /// White, with no pattern and no tangent.
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        let mut vertex = Self { position, srgb: [255; 4], uv, ..Self::zeroed() };
        vertex.set_normal(normal);
        vertex
    }

    pub fn finished(self, finish: Finish) -> Self {
        let [red, green, blue] = finish.srgb;
        Self {
            srgb: [red, green, blue, 255],
            finish: [finish.pattern as u8, finish.layer.0, finish.glows.into(), finish.seed],
            ..self
        }
    }

    /// How many layers would show over it.
    pub fn layers_above(&self) -> u8 {
        if self.finish[1] == 0 { 0 } else { 28_u8.saturating_sub(self.finish[1]) }
    }

    pub fn glows(&self) -> bool {
        self.finish[2] != 0
    }

    pub fn normal(&self) -> Vec3 {
        Vec4::from(self.normal.map(f32::from)).truncate() / 32767.0
    }

    pub fn set_normal(&mut self, normal: Vec3) {
        self.normal = (normal.normalize_or(Vec3::Y).extend(0.0) * 32767.0)
            .round()
            .to_array()
            .map(|part| part as i16);
    }

    /// As in glTF: the bitangent is the normal crossed with it, times `w`.
    pub fn tangent(&self) -> Option<Vec4> {
        (self.tangent[3] != 0).then(|| Vec4::from(self.tangent.map(f32::from)) / 127.0)
    }

    pub fn set_tangent(&mut self, tangent: Vec4) {
        let unit = tangent.truncate().normalize_or(Vec3::X).extend(tangent.w.signum());
        self.tangent = (unit * 127.0).round().to_array().map(|part| part as i8);
    }
}

/// Triangles, counter-clockwise from outside.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Mesh {
    /// It looks at every vertex.
    pub fn bounds(&self) -> Aabb {
        Aabb::of(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.vertices) + size_of_val(&*self.indices)
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let corners = self.indices.as_chunks::<3>().0.iter();
        corners.map(|corners| corners.map(|index| self.vertices[index as usize].position))
    }

    fn vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2, finish: Finish) {
        self.vertices.push(Vertex::new(position, normal, uv).finished(finish));
    }

    /// `uv` gives the first corner's coordinates and the third's.
    pub fn quad(&mut self, corners: [Vec3; 4], [from, to]: [Vec2; 2], finish: Finish) {
        let first = self.vertices.len() as u32;
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y);
        for (corner, uv) in
            corners.into_iter().zip([from, vec2(to.x, from.y), to, vec2(from.x, to.y)])
        {
            self.vertex(corner, normal, uv, finish);
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
    }

    /// A level polygon that faces up, or down.
    pub fn level(&mut self, polygon: &Polygon, height: f64, faces_up: bool, finish: Finish) {
        let first = self.vertices.len();
        for &point in polygon.rings().iter().flatten() {
            self.vertex(
                lift(point, height).as_vec3(),
                if faces_up { Vec3::Y } else { Vec3::NEG_Y },
                Vec2::ZERO,
                finish,
            );
        }
        let points: Vec<DVec2> = polygon.rings().concat();
        for &[a, b, c] in polygon.triangulate().as_chunks().0 {
            let [p, q, r] = [a, b, c].map(|index| points[index as usize]);
            let order =
                if ((q - p).perp_dot(r - p) < 0.0) == faces_up { [a, b, c] } else { [a, c, b] };
            self.indices.extend(order.map(|index| first as u32 + index));
        }
    }

    /// An upright face on a polygon's edge, facing out.
    pub fn wall(
        &mut self,
        Segment(a, b): Segment,
        [base, top]: [f64; 2],
        uv: [Vec2; 2],
        finish: Finish,
    ) {
        let corners = [(b, base), (a, base), (a, top), (b, top)];
        self.quad(corners.map(|(point, height)| lift(point, height).as_vec3()), uv, finish);
    }

    /// A flat band along a segment.
    pub fn strip(&mut self, segment: Segment, width: f64, height: f64, finish: Finish) {
        let side = segment.direction().perp() * width / 2.0;
        let corners = [segment.0 + side, segment.1 + side, segment.1 - side, segment.0 - side];
        self.quad(corners.map(|point| lift(point, height).as_vec3()), [Vec2::ZERO; 2], finish);
    }

    pub fn cuboid(&mut self, center: Vec3, size: Vec3, finish: Finish) {
        for axis in 0..3 {
            for sign in [1.0, -1.0] {
                let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * size / 2.0);
                let (face, u) = (center + out * sign, u * sign);
                self.quad(
                    [face - u - v, face + u - v, face + u + v, face - u + v],
                    [Vec2::Y, Vec2::X],
                    finish,
                );
            }
        }
    }

    /// Turns a profile of (radius, height), from the bottom up, about the vertical through `center`.
    /// The surface is smooth, except at a repeated point.
    pub fn lathe(&mut self, center: Vec3, profile: &[Vec2], sides: u32, finish: Finish) {
        let first = self.vertices.len() as u32;
        for (row, &point) in profile.iter().enumerate() {
            let (before, after) =
                (profile[row.saturating_sub(1)], profile[(row + 1).min(profile.len() - 1)]);
            let normal = -((point - before).normalize_or_zero()
                + (after - point).normalize_or_zero())
            .perp()
            .normalize_or(Vec2::X);
            for side in 0..=sides {
                let uv =
                    vec2(side as f32 / sides as f32, 1.0 - row as f32 / (profile.len() - 1) as f32);
                let (sin, cos) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
                let turned = |flat: Vec2| vec3(flat.x * cos, flat.y, -flat.x * sin);
                self.vertex(center + turned(point), turned(normal), uv, finish);
            }
            if before != point {
                let upper = first + row as u32 * (sides + 1);
                let lower = upper - (sides + 1);
                for (side, next) in (0..sides).map(|side| (side, side + 1)) {
                    self.indices.extend([
                        lower + side,
                        lower + next,
                        upper + next,
                        lower + side,
                        upper + next,
                        upper + side,
                    ]);
                }
            }
        }
    }

    /// `radii` are across and up.
    pub fn ellipsoid(&mut self, center: Vec3, radii: Vec2, sides: u32, finish: Finish) {
        let rows = sides / 2;
        let point =
            |row: u32| Vec2::from_angle((row as f32 / rows as f32 - 0.5) * TAU / 2.0) * radii;
        self.lathe(center, &(0..=rows).map(point).collect::<Vec<_>>(), sides, finish);
    }
}

#[test]
fn solids_face_outward_and_enclose_their_volume() {
    let volume = |build: &dyn Fn(&mut Mesh)| {
        let mut mesh = Mesh::default();
        build(&mut mesh);
        mesh.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f32>()
    };
    let finish = Finish::default();
    assert!(
        (volume(&|mesh| mesh.cuboid(Vec3::ONE, vec3(2.0, 3.0, 4.0), finish)) - 24.0).abs() < 1e-4
    );
    assert!(
        (volume(&|mesh| mesh.ellipsoid(Vec3::ONE, Vec2::ONE, 96, finish)) - 4.18879).abs() < 0.02
    );
    let prism = |mesh: &mut Mesh| {
        let square = Polygon::rectangle(limelight_geometry::Bounds::around(DVec2::ONE, 2.0));
        mesh.level(&square, 1.0, false, finish);
        mesh.level(&square, 3.0, true, finish);
        square.edges().for_each(|edge| mesh.wall(edge, [1.0, 3.0], [Vec2::ZERO; 2], finish));
    };
    assert!((volume(&prism) - 32.0).abs() < 1e-4);
}
