//! Ambient occlusion, baked into a model.

use limelight_derive::Keyed;
use limelight_world::library::{Library, Shape};
use limelight_world::{Slot, Wrap, srgb};

use super::*;

/// A floor of 20 x 20 m in the left half of its map, and a wall as wide and 100 m high along X = 0.
const CORNER: &str = "v 0 0 -10\nv 0 0 10\nv 20 0 10\nv 20 0 -10\nv 0 100 -10\nv 0 100 10\n\
    vt 0 0\nvt 0 1\nvt 0.5 1\nvt 0.5 0\nvt 0.6 0\nvt 0.6 1\nvt 1 1\nvt 1 0\n\
    f 1/1 2/2 3/3 4/4\nf 1/5 5/6 6/7 2/8\n";

fn shape(folder: &Folder) -> Shape {
    let project = folder.open("p");
    let library = project.snapshot().channel::<Keyed<Library>>().unwrap();
    library.find("corner.obj").unwrap().contents(None).0.remove(0)
}

#[test]
fn a_wall_hides_its_closed_form_of_the_floors_view() {
    let folder = Folder::project();
    folder.write("corner.obj", CORNER);
    folder.run("import p corner.obj");
    folder.run(r#"set p assets/corner.obj {"occlusion":"texture","occlusion_reach":4,"occlusion_size":128}"#);
    let map = shape(&folder).material.unwrap().maps[Slot::Occlusion as usize].clone().unwrap();
    for column in [0, 3, 6, 9, 20] {
        // Seen from above, the rays that meet the wall in reach fill a segment of the unit disc.
        let share = ((column as f32 + 0.5) * 20.0 / 64.0 / 4.0).min(1.0);
        let expected =
            1.0 - (share.acos() - share * (1.0 - share * share).sqrt()) / std::f32::consts::PI;
        let found = map.texel(glam::vec2((column as f32 + 0.5) / 128.0, 0.5), [Wrap::Clamp; 2]).x;
        assert!((found - expected).abs() < 0.02, "{column}: {found} against {expected}");
    }

    // With both faces over the whole map, it goes to the vertices.
    folder.write("p/sources/corner.obj", CORNER.replace("1/5 5/6 6/7 2/8", "1/1 5/2 6/3 2/4"));
    assert!(folder.ask("get p assets/corner.obj/notes").to_string().contains("overlap"));
    let shape = shape(&folder);
    let floor = shape.mesh.vertices.iter().filter(|own| own.normal().y > 0.9);
    let openness: Vec<_> = floor
        .map(|own| (own.position.x, srgb::to_linear(f32::from(own.srgb[0]) / 255.0)))
        .collect();
    assert!(
        openness.len() == 4
            && openness.iter().all(|&(x, own)| if x > 10.0 {
                own > 0.98
            } else {
                (0.8..0.95).contains(&own)
            }),
        "{openness:?}"
    );
}
