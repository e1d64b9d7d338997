//! Triangles in one eight-wide tree, with eight to a leaf. obvhs builds a binary tree, which is
//! then collapsed.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use limelight_world::Aabb;
use obvhs::BvhBuildParams;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2;

use super::lanes::Lanes;

/// X, Y and Z of eight.
type Vectors = [Lanes; 3];

/// Marks a child that is a leaf.
pub(super) const LEAF: u32 = 1 << 31;
/// Boxes are grown by this much, which is more than any triangle's delay.
const MARGIN_M: f32 = 0.008;
/// Below this, nodes are split by count, so that a ray's stack has a known size.
const DEEPEST: usize = 10;

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub corners: [Vec3; 3],
    /// A ray meets its front this much later, which settles which of two in one plane is seen.
    pub delay_m: f32,
}

impl Triangle {
    /// As long as twice its area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Node {
    /// The least corners, then the greatest.
    pub(super) corners: [Vectors; 2],
    pub(super) children: [u32; 8],
}

/// An unused lane has edges of no length.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Leaf {
    pub(super) corner: Vectors,
    pub(super) edges: [Vectors; 2],
    pub(super) delays_m: Lanes,
    pub(super) numbers: [u32; 8],
}

pub struct Soup {
    pub triangles: Vec<Triangle>,
    /// The first is the root.
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
}

/// A run of the triangles in the binary tree's order, and that tree's node for it, if it has one.
#[derive(Clone, Copy)]
struct Part {
    node: Option<usize>,
    first: usize,
    count: usize,
    bounds: Aabb,
}

struct Builder<'a> {
    binary: &'a Bvh2,
    /// Of the triangles under each node of the binary tree.
    counts: Vec<usize>,
    order: Vec<u32>,
    soup: Soup,
}

impl Soup {
    pub fn new(triangles: Vec<Triangle>) -> Self {
        let boxes: Vec<_> = triangles.iter().zip(0..).map(shaken_box).collect();
        let settings = BvhBuildParams { max_prims_per_leaf: 1, ..BvhBuildParams::fast_build() };
        let binary = &build_bvh2(&boxes, settings, &mut Default::default());
        let soup = Self { triangles, nodes: Vec::new(), leaves: Vec::new() };
        let mut builder =
            Builder { binary, counts: vec![0; binary.nodes.len()], order: Vec::new(), soup };
        builder.flatten();
        let root = (!builder.order.is_empty()).then(|| builder.part(0, 0));
        builder.add_node(root.into_iter().collect(), 0);
        builder.soup
    }

    /// Whether the test holds for a triangle whose own box touches this one. It stops at the first.
    pub fn any_near(&self, bounds: Aabb, mut test: impl FnMut(usize, &Triangle) -> bool) -> bool {
        self.any_under(0, bounds, &mut test)
    }

    fn any_under(
        &self,
        child: u32,
        bounds: Aabb,
        test: &mut impl FnMut(usize, &Triangle) -> bool,
    ) -> bool {
        if child & LEAF != 0 {
            return self.leaves[(child & !LEAF) as usize].numbers.iter().any(|&number| {
                let triangle = self.triangles.get(number as usize);
                triangle.is_some_and(|own| {
                    Aabb::of(own.corners).touches(bounds) && test(number as usize, own)
                })
            });
        }
        let Node { corners: [min, max], children } = &self.nodes[child as usize];
        let touches = |lane: usize| {
            (0..3).fold(true, |all, axis| {
                all & (min[axis].0[lane] <= bounds.max[axis])
                    & (bounds.min[axis] <= max[axis].0[lane])
            })
        };
        (0..8).any(|lane| touches(lane) && self.any_under(children[lane], bounds, test))
    }
}

impl Builder<'_> {
    /// Lists the triangles depth first, and counts them.
    fn flatten(&mut self) {
        let mut waiting = vec![(0, None); self.binary.nodes.len().min(1)];
        while let Some((index, begun_at)) = waiting.pop() {
            let node = &self.binary.nodes[index];
            let first = node.first_index as usize;
            if node.is_leaf() {
                self.counts[index] = node.prim_count as usize;
                self.order.extend(&self.binary.primitive_indices[first..][..self.counts[index]]);
            } else if let Some(begun_at) = begun_at {
                self.counts[index] = self.order.len() - begun_at;
            } else {
                waiting.extend([(index, Some(self.order.len())), (first + 1, None), (first, None)]);
            }
        }
    }

    fn part(&self, node: usize, first: usize) -> Part {
        let own = self.binary.nodes[node].aabb();
        let bounds = Aabb { min: own.min.into(), max: own.max.into() };
        Part { node: Some(node), first, count: self.counts[node], bounds }
    }

    fn halves(&self, part: Part, depth: usize) -> [Part; 2] {
        let node = part.node.map(|node| &self.binary.nodes[node]);
        if let Some(node) = node.filter(|own| !own.is_leaf() && depth < DEEPEST) {
            let left = self.part(node.first_index as usize, part.first);
            return [left, self.part(node.first_index as usize + 1, part.first + left.count)];
        }
        let half = part.count / 2;
        [(part.first, half), (part.first + half, part.count - half)].map(|(first, count)| {
            let numbers = self.order[first..][..count].iter();
            let corners = numbers.flat_map(|&own| self.soup.triangles[own as usize].corners);
            Part { node: None, first, count, bounds: Aabb::of(corners) }
        })
    }

    fn add_node(&mut self, mut parts: Vec<Part>, depth: usize) -> u32 {
        let weight = |part: &Part| {
            let size = part.bounds.size();
            if depth < DEEPEST {
                size.dot(Vec3::new(size.y, size.z, size.x))
            } else {
                part.count as f32
            }
        };
        while parts.len() < 8 {
            let divisible = (0..parts.len()).filter(|&index| parts[index].count > 8);
            let largest =
                divisible.max_by(|&a, &b| weight(&parts[a]).total_cmp(&weight(&parts[b])));
            let Some(largest) = largest else { break };
            let halves = self.halves(parts.swap_remove(largest), depth);
            parts.extend(halves);
        }
        let index = self.soup.nodes.len();
        let corners = [1e30, -1e30].map(|far| [Lanes([far; 8]); 3]);
        self.soup.nodes.push(Node { corners, children: [0; 8] });
        for (lane, part) in parts.into_iter().enumerate() {
            let child = if part.count <= 8 {
                self.add_leaf(part)
            } else {
                self.add_node(vec![part], depth + 1)
            };
            let (node, bounds) = (&mut self.soup.nodes[index], part.bounds.grown(MARGIN_M));
            node.children[lane] = child;
            put(&mut node.corners[0], lane, bounds.min);
            put(&mut node.corners[1], lane, bounds.max);
        }
        index as u32
    }

    fn add_leaf(&mut self, part: Part) -> u32 {
        let mut leaf = Leaf { numbers: [u32::MAX; 8], ..Leaf::zeroed() };
        for (lane, &number) in self.order[part.first..][..part.count].iter().enumerate() {
            let Triangle { corners: [a, b, c], delay_m } = self.soup.triangles[number as usize];
            put(&mut leaf.corner, lane, a);
            put(&mut leaf.edges[0], lane, b - a);
            put(&mut leaf.edges[1], lane, c - a);
            (leaf.delays_m.0[lane], leaf.numbers[lane]) = (delay_m, number);
        }
        self.soup.leaves.push(leaf);
        LEAF | (self.soup.leaves.len() - 1) as u32
    }
}

/// obvhs makes a chain of equal boxes, as deep as they are many, so each is moved a little.
fn shaken_box((triangle, number): (&Triangle, u32)) -> obvhs::aabb::Aabb {
    const SHAKE_M: f32 = 0.001;
    let shares =
        [0xD1B5_4A33, 0xABC9_8389, 0x8CB9_2BA7].map(|step| number.wrapping_mul(step) as f32);
    let (own, up) = (Aabb::of(triangle.corners), Vec3::from(shares) * (SHAKE_M / u32::MAX as f32));
    obvhs::aabb::Aabb::new((own.min + up - SHAKE_M).into(), (own.max + up).into())
}

fn put(vectors: &mut Vectors, lane: usize, vector: Vec3) {
    (0..3).for_each(|axis| vectors[axis].0[lane] = vector[axis]);
}
