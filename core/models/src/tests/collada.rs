use glam::{vec2, vec3};
use limelight_world::Beam;
use limelight_world::model::Image;

use super::*;

/// Two copies of an L-shaped floor of 12 square units, in half metres with Z up.
pub const ROOM: &str = include_str!("fixtures/room.dae");
/// A square, doubled by its bind shape, whose top edge follows a joint.
pub const RIG: &str = include_str!("fixtures/rig.dae");

fn line_of(text: &str) -> Option<usize> {
    ROOM.lines().position(|line| line.contains(text)).map(|index| index + 1)
}

#[test]
fn units_axes_and_instances_place_a_concave_floor() {
    let model = read("a.dae", ROOM).unwrap();
    assert_eq!((model.metres_per_unit, model.parts.len()), (0.5, 1));
    assert_near(bounds(&model, "", 0.0).min, [0., 0., -2.]);
    assert_near(bounds(&model, "", 0.0).max, [2., 3., 0.]);
    assert_near(facing(&model), [0., 6., 0.]);
    assert!(triangles(&model, "", 0.0).iter().all(|&[a, b, c]| (b - a).cross(c - a).y > 0.0));
    assert_eq!(
        model.notes,
        [
            "1 line is not read.",
            "1 ambient light is not read.",
            "1 animation of something other than a transform or a morph is not read.",
        ]
    );
    let sideways = read("a.dae", ROOM.replace("Z_UP", "X_UP")).unwrap();
    assert_near(bounds(&sideways, "", 0.0).max, [0., 2., 3.]);
}

#[test]
fn cameras_lights_and_effects_are_converted() {
    let model = read("a.dae", ROOM).unwrap();
    assert!((node(&model, "eye").1.fov_deg.unwrap() - 53.1301).abs() < 1e-3);
    let light = model.pose(&[], 0.0).lights().next().unwrap();
    assert_eq!(light.beam, Beam::Spot { inner_deg: 24.0, outer_deg: 30.0 });
    assert_near(light.position, [0., 0., 4.]);
    assert_near(light.direction, [0., 0., -1.]);
    assert_near(light.candela, [200., 100., 0.]);
    let (name, material) = &model.materials[0];
    assert_eq!(
        (&**name, material.specular, material.shininess),
        ("Oak", vec3(0.1, 0.2, 0.3), 50.0)
    );
    assert_eq!((material.maps, material.cutoff), ([Some(0), None, Some(1), None, None, None], 0.0));
    let dents = Image::Embedded(b"\x89PNG"[..].into());
    assert_eq!(model.images, [Image::File("C:/old maps/wood.jpg".into()), dents]);
    assert_eq!(model.parts[0].mesh.vertices[0].uv, vec2(0.5, 0.75));
}

#[test]
fn single_members_are_animated_through_whole_turns_and_along_curves() {
    for cell in ["(0)(3)", "(3)(0)", "(3)"] {
        let model = read("a.dae", ROOM.replace("(0)(3)", cell)).unwrap();
        let posed = |clip, name, time_s| {
            model.pose(&model.clips_named(clip), time_s).nodes[node(&model, name).0].clone()
        };
        assert_eq!(model.clips[0].duration_s(), 1.0);
        assert_near(posed("Spin", "upper", 0.75).rotation * Vec3::X, [0., -1., 0.]);
        // Level tangents a third of the way along make it 720 (3t² - 2t³).
        assert_near(posed("Animation", "lower", 1.5).translation, [112.5, 0., 0.]);
    }
}

#[test]
fn a_skin_finds_its_own_joints_and_holds_unweighted_vertices_still() {
    let model = read("a.dae", RIG).unwrap();
    assert_eq!(model.notes, [""; 0]);
    assert_near(facing(&model), [0., 0., 4.]);
    assert_near(bounds(&model, "", 0.0).min, [0., 0., 0.]);
    assert_near(bounds(&model, "Animation", 1.5).max, [2., 2., 12.]);
    assert_near(bounds(&model, "Animation", 2.0).max, [2., 6., 16.]);
}

#[test]
fn faults_have_their_line() {
    for (good, bad, at, cause) in [
        ("0 0 0  4 0 0", "0 0,5 0  4 0 0", "0 4 0  0", "\"0,5\" is not a valid number"),
        ("  4 0 0<", "<", "id=\"points-array", "15 numbers are too few for 6 rows"),
        ("4 0 5 0</p>", "4 0 6 0</p>", "<polylist", "uses vertex 6, but the mesh has 6"),
        ("4 0 5 0</p>", "4 0</p>", "<polylist", "have 6 corners, but it lists 5"),
        ("url=\"#floor\"", "url=\"#flor\"", "url=\"#floor\"", "no <geometry> \"#flor\""),
        ("</polylist>", "</poly>", "</polylist>", "the XML is malformed"),
    ] {
        assert_refused(read("a.dae", ROOM.replace(good, bad)), line_of(at), cause);
    }
}
