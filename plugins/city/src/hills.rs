//! Stands the city on a terrain: buildings rise with it, and streets are laid over it.

use std::collections::HashMap;

use glam::Vec3Swizzles;
use limelight_derive::Keyed;
use limelight_geometry::rounded;
use limelight_world::Mesh;
use limelight_world::city::{Building, City, District, Role};
use limelight_world::terrain::Terrain;

/// No edge of a street's triangles is longer, so that they follow the ground.
const LONGEST_EDGE_M: f32 = 4.0;
/// Streets are drawn this far over the terrain, which would otherwise show through them between their corners.
const PAVING_M: f32 = 0.06;

pub fn settle((city, terrain): &(Keyed<City>, Keyed<Terrain>)) -> City {
    let buildings = city.whole.buildings.iter().map(|own| match own.role {
        Role::Model => own.clone(),
        _ => Keyed::new(raised(own, terrain)),
    });
    let whole = District { buildings: buildings.collect(), ..District::clone(&city.whole) };
    // Nothing has moved in plan, so it is as far within the limits as it was.
    let sorted = crate::tiles::sort(city.grid, whole).unwrap_or_default();
    City { terrain: Some(terrain.clone()), ..sorted }
}

/// Its heights count from the highest ground at its corners, and its walls reach down to the lowest.
fn raised(building: &Building, terrain: &Terrain) -> Building {
    let heights = || {
        building
            .footprint
            .rings()
            .iter()
            .flatten()
            .map(|&corner| rounded(terrain.height(corner), 2))
    };
    let [lowest_m, highest_m] =
        [f64::min, f64::max].map(|pick| heights().reduce(pick).unwrap_or(0.0));
    let ground_m = if building.base_m > 0.0 { highest_m } else { lowest_m };
    Building {
        ground_m,
        base_m: ground_m + building.base_m,
        top_m: highest_m + building.top_m,
        ..building.clone()
    }
}

/// An edge is halved by its own length alone, so the triangles on both sides of it agree.
pub fn drape(mesh: &mut Mesh, terrain: &Terrain) {
    let (mut open, mut middles) =
        (std::mem::take(&mut mesh.indices).as_chunks::<3>().0.to_vec(), HashMap::new());
    while let Some(corners) = open.pop() {
        let length = |[a, b, _]: &[u32; 3]| {
            mesh.vertices[*a as usize]
                .position
                .xz()
                .distance(mesh.vertices[*b as usize].position.xz())
        };
        let turns = [0, 1, 2].map(|turn| [0, 1, 2].map(|corner| corners[(corner + turn) % 3]));
        let [a, b, c] =
            turns.into_iter().max_by_key(|own| length(own).to_bits()).unwrap_or(corners);
        if length(&[a, b, c]) <= LONGEST_EDGE_M {
            mesh.indices.extend(corners);
            continue;
        }
        let middle = *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
            let [mut middle, other] = [a, b].map(|own| mesh.vertices[own as usize]);
            middle.position = middle.position.midpoint(other.position);
            mesh.vertices.push(middle);
            mesh.vertices.len() as u32 - 1
        });
        open.extend([[a, middle, c], [middle, b, c]]);
    }
    for vertex in &mut mesh.vertices {
        let place = vertex.position.xz().as_dvec2();
        vertex.position.y += terrain.height(place) as f32 + PAVING_M;
        if vertex.normal().y > 0.9 {
            vertex.set_normal(terrain.normal(place, LONGEST_EDGE_M.into()));
        }
    }
}
